"""The tables and the one buffer of a GLB file, in glTF's own terms."""

import json
import struct
from collections import defaultdict
from typing import Any, TypeAlias

import numpy as np

from levelsense.arrays import Array

Json: TypeAlias = dict[str, Any]

_COMPONENT_TYPES = {"<u2": 5123, "<u4": 5125, "<f4": 5126}
_ELEMENT_TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def stated(entry: Json) -> Json:
    return {key: value for key, value in entry.items() if value is not None}


class GlbFile:
    """Whatever is added is known by its index in its table."""

    def __init__(self) -> None:
        self.tables: defaultdict[str, list[Json]] = defaultdict(list)
        self._buffer = bytearray()

    def add(self, table: str, entry: Json) -> int:
        self.tables[table].append(stated(entry))
        return len(self.tables[table]) - 1

    def accessor(
        self, values: Array, dtype: str = "<f4", target: int | None = None, bounded: bool = False
    ) -> int:
        rows = np.asarray(values, dtype)
        accessor = {
            "bufferView": self.view(rows.tobytes(), target),
            "componentType": _COMPONENT_TYPES[dtype],
            "count": len(rows),
            "type": _ELEMENT_TYPES[rows.shape[1]],
            "min": rows.min(axis=0).tolist() if bounded else None,
            "max": rows.max(axis=0).tolist() if bounded else None,
        }
        return self.add("accessors", accessor)

    def view(self, data: bytes, target: int | None = None) -> int:
        offset = len(self._buffer)
        self._buffer += data + bytes(-len(data) % 4)
        view = {"buffer": 0, "byteOffset": offset, "byteLength": len(data), "target": target}
        return self.add("bufferViews", view)

    def to_bytes(self, header: Json) -> bytes:
        """`header` is the rest of the document."""
        buffers = [{"byteLength": len(self._buffer)}] if self._buffer else None  # none may be empty
        document = stated({**header, "buffers": buffers, **self.tables})
        text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        if self._buffer:
            chunks += struct.pack("<I4s", len(self._buffer), b"BIN\0") + self._buffer
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks
