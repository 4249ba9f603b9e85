"""One primitive as a list of triangles and the vertices that they use."""

import numpy as np

from levelsense.arrays import Array
from levelsense.errors import LevelError
from levelsense.formats.gltf.accessors import Accessors, Values, check_indices
from levelsense.formats.gltf.draco import decompress
from levelsense.formats.gltf.files import UnavailableError
from levelsense.formats.gltf.schema import Primitive
from levelsense.formats.limits import check_limit

TRIANGLES, STRIP, FAN = 4, 5, 6


class Surface:
    """A decoded primitive. Attributes are read on demand, for the used vertices only.

    Primitives often share one long list of vertices, of which each uses a few.
    """

    def __init__(self, primitive: Primitive, accessors: Accessors, owner: str) -> None:
        self.primitive = primitive
        self.owner = owner
        self._accessors = accessors
        self._decompressed: dict[str, Array] = {}
        if "POSITION" not in primitive.attributes:
            raise UnavailableError("it has no vertex positions")
        triangles = None
        if draco := primitive.extensions.draco:
            data = accessors.buffers.view(draco.buffer_view)
            count = accessors.describe(primitive.attributes["POSITION"], "VEC3").count
            triangles, self._decompressed = decompress(data, draco, count, owner)
        self._stored_count = self._count_vertices()
        if triangles is None:
            triangles = _triangulate(self._corners(), primitive.mode)
        check_indices(triangles, self._stored_count, owner, "vertex")
        self.triangles, self._used = _drop_unused(triangles, self._stored_count)
        self.positions = self.floats("POSITION", "VEC3")

    def has(self, name: str) -> bool:
        return name in self.primitive.attributes

    def floats(self, name: str, *types: str) -> Array:
        return self._values(name, *types).floats(self._used)

    def integers(self, name: str, *types: str) -> Array:
        return self._values(name, *types).stored[self._used]

    def displacement(self, name: str, weights: tuple[float, ...]) -> Array:
        """What the morph targets add to an attribute (V, 3) at these weights."""
        total = np.zeros_like(self.positions)
        for target, weight in zip(self.primitive.targets, weights, strict=False):
            if weight and name in target:
                values = self._accessors.read(target[name], "VEC3", count=self._stored_count)
                total += weight * values.floats(self._used)
        return total

    def _count_vertices(self) -> int:
        if "POSITION" in self._decompressed:
            return len(self._decompressed["POSITION"])
        index = self.primitive.attributes["POSITION"]
        accessor = self._accessors.describe(index, "VEC3")
        if accessor.buffer_view is None and accessor.sparse is None:
            raise UnavailableError("its vertex positions have no data")
        check_limit("stored vertices", accessor.count)
        return len(self._accessors.read(index, "VEC3").stored)

    def _corners(self) -> Array:
        if self.primitive.indices is None:
            return np.arange(self._stored_count, dtype=np.int32)
        return self._accessors.read(self.primitive.indices, "SCALAR").stored[:, 0]

    def _values(self, name: str, *types: str) -> Values:
        index = self.primitive.attributes[name]
        if name not in self._decompressed:
            return self._accessors.read(index, *types, count=self._stored_count)
        accessor = self._accessors.describe(index, *types)
        stored = self._decompressed[name]
        if stored.shape != (self._stored_count, int(accessor.type[-1])):
            raise LevelError(f"its {self.owner} has Draco data of the wrong size for {name}")
        return Values(stored, accessor.normalized)


def _triangulate(corners: Array, mode: int) -> Array:
    count = len(corners) // 3 if mode == TRIANGLES else max(len(corners) - 2, 0)
    check_limit("stored triangles", count)
    if mode == TRIANGLES or count == 0:
        return corners[: 3 * count].reshape(-1, 3)
    if mode == FAN:
        return np.column_stack([corners[1:-1], corners[2:], np.full(count, corners[0])])
    strip = np.column_stack([corners[:-2], corners[1:-1], corners[2:]])
    strip[1::2] = strip[1::2][:, [0, 2, 1]]  # every second triangle of a strip runs backwards
    return strip


def _drop_unused(triangles: Array, count: int) -> tuple[Array, Array | slice]:
    """The triangles renumbered over the vertices that they use, and those vertices' rows."""
    is_used = np.zeros(count, bool)
    is_used[triangles] = True
    if is_used.all():
        return triangles.astype(np.int32), slice(None)
    used = np.flatnonzero(is_used)
    renumbered = np.empty(count, np.int32)
    renumbered[used] = np.arange(len(used))
    return renumbered[triangles], used
