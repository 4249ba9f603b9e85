"""Primitives compressed with KHR_draco_mesh_compression."""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.errors import LevelError
from levelsense.formats.gltf.schema import Draco

# The binding widens integers, signed ones to floats, but normalising needs their true type.
_INTEGER_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4"}


class _Decoded(NamedTuple):
    triangles: Array
    attributes: dict[int, Array]


def decompress(data: Array, draco: Draco, count: int, owner: str) -> tuple[Array, dict[str, Array]]:
    """The triangles (T, 3), and each attribute (V, width) by its glTF name.

    `count` is how many vertices the file says that there are.
    """
    from levelsense.formats import apart  # most files never need it

    most = apart.Allowance()
    allowance = apart.Allowance(
        min(20 + count / 20_000, most.seconds), min(2**29 + 2048 * count, most.memory)
    )
    try:
        triangles, by_id = apart.call(f"{__name__}:decode", _Decoded, allowance, data.data)
    except (LevelError, apart.StoppedError):
        raise LevelError(
            f"its {owner} has Draco data that cannot be decoded; export it again"
        ) from None
    for name, unique_id in draco.attributes.items():
        if unique_id not in by_id:
            raise LevelError(f"its {owner} has no {name!r} in its Draco data")
    return triangles, {name: by_id[unique_id] for name, unique_id in draco.attributes.items()}


def decode(data: bytes) -> _Decoded:
    import DracoPy

    try:
        mesh = DracoPy.decode(data)
        by_id = {
            item["unique_id"]: item["data"].astype(_INTEGER_TYPES.get(item["data_type"], "f4"))
            for item in mesh.attributes
        }
        return _Decoded(np.asarray(mesh.faces, np.uint32).reshape(-1, 3), by_id)
    except Exception as error:  # the binding raises many types, all of which mean the same
        raise LevelError(str(error)) from error
