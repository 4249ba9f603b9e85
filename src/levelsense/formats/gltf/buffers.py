"""Buffers and their views as bytes, each loaded once and only when it is needed."""

import numpy as np

from levelsense.arrays import Array
from levelsense.errors import LevelError
from levelsense.formats.gltf.files import (
    Files,
    UnavailableError,
    inline_bytes,
    is_inline,
)
from levelsense.formats.gltf.schema import Document, Meshopt, View, pick
from levelsense.formats.lfs import LFS_POINTER
from levelsense.formats.limits import check_limit


class Buffers:
    def __init__(self, document: Document, binary: memoryview | None, files: Files) -> None:
        self._document = document
        self._binary = binary
        self._files = files
        self._buffers: dict[int, Array] = {}
        self._views: dict[int, Array] = {}
        self._unpacked = 0

    def view(self, index: int) -> Array:
        """A buffer view's bytes (uint8), decompressed."""
        if index not in self._views:
            view = pick(self._document.buffer_views, index, "buffer view")
            packed = view.extensions.meshopt or view.extensions.older_meshopt
            data = self._slice(packed or view, index)
            if packed:
                from levelsense.formats.gltf import meshopt  # numba is slow to import

                self._unpacked += packed.count * packed.byte_stride
                check_limit("bytes once decompressed", self._unpacked)
                data = meshopt.decode(data, packed)
            self._views[index] = data
        return self._views[index]

    def _slice(self, view: View | Meshopt, index: int) -> Array:
        if view.buffer not in self._buffers:
            self._buffers[view.buffer] = self._load(view.buffer)
        data = self._buffers[view.buffer]
        end = view.byte_offset + view.byte_length
        if end > len(data):
            raise LevelError(
                f"its buffer view {index} ends at byte {end:,} of a buffer that has {len(data):,}"
            )
        return data[view.byte_offset : end]

    def _load(self, index: int) -> Array:
        buffer = pick(self._document.buffers, index, "buffer")
        if buffer.uri is None:
            if index > 0 or self._binary is None:
                raise LevelError(f"its buffer {index} has neither a URI nor a binary chunk")
            return np.frombuffer(self._binary, np.uint8)
        if is_inline(buffer.uri):
            return inline_bytes(buffer.uri)
        data = self._files.read_buffer(buffer.uri, buffer.byte_length)
        if data[: len(LFS_POINTER)].tobytes() == LFS_POINTER:
            raise UnavailableError(f"{buffer.uri!r} is a Git LFS pointer; run `git lfs pull`")
        if len(data) < buffer.byte_length:
            raise LevelError(
                f"its buffer {buffer.uri!r} is truncated: "
                f"it should have {buffer.byte_length:,} bytes and has {len(data):,}"
            )
        return data
