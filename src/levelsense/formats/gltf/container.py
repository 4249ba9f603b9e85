"""From a file's bytes to its JSON document and, in a GLB, its binary chunk."""

import codecs
import struct
from collections.abc import Iterable
from typing import TypeVar

import msgspec

from levelsense.errors import LevelError
from levelsense.formats.gltf.schema import Document, Header
from levelsense.formats.lfs import check_is_fetched

Parsed = TypeVar("Parsed")

_READ_EXTENSIONS = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "OMI_physics_body",
    "OMI_physics_shape",
}
# These families change how a surface is shaded or credited, never where it is.
_COSMETIC_FAMILIES = ("_materials_", "_texture_", "_techniques_", "_lights_", "_xmp", "_packing_")
_FILE_HEADER = struct.Struct("<4sII")
_CHUNK_HEADER = struct.Struct("<I4s")


def split(data: bytes) -> tuple[bytes, memoryview | None]:
    """Its JSON in UTF-8, and its binary chunk."""
    text, binary = _split_glb(memoryview(data)) if data.startswith(b"glTF") else (data, None)
    return _as_utf8(text), binary


def parse(data: bytes) -> tuple[Document, memoryview | None]:
    if not data:
        raise LevelError("it is empty")
    check_is_fetched(data)
    text, binary = split(data)
    if not text.startswith(b"{"):
        raise LevelError("it is not glTF: it starts with neither a GLB header nor a JSON object")
    try:
        document = _decode(text, Document)
    except LevelError:
        # Another version or an unknown extension explains a misfit better than the misfit does.
        _check_header(_decode(text, Header))
        raise
    _check_header(Header(document.asset, document.extensions_required))
    return document, binary


def unread_extensions(names: Iterable[str]) -> list[str]:
    """The extensions among these that we ignore although they are more than cosmetic."""
    return [
        name
        for name in names
        if name not in _READ_EXTENSIONS and not any(word in name for word in _COSMETIC_FAMILIES)
    ]


def _split_glb(data: memoryview) -> tuple[bytes, memoryview | None]:
    if len(data) < _FILE_HEADER.size:
        raise LevelError(f"it is truncated: it has only {len(data)} bytes")
    _, version, length = _FILE_HEADER.unpack_from(data)
    _check_version(str(version))
    if length > len(data):
        raise LevelError(
            f"it is truncated: its header promises {length:,} bytes and it has {len(data):,}"
        )
    chunks: dict[bytes, memoryview] = {}
    start = _FILE_HEADER.size
    while start + _CHUNK_HEADER.size <= length and b"BIN\0" not in chunks:
        size, kind = _CHUNK_HEADER.unpack_from(data, start)
        start += _CHUNK_HEADER.size
        if size > len(data) - start:
            raise LevelError(
                f"it is truncated: a chunk promises {size:,} bytes and has {len(data) - start:,}"
            )
        chunks.setdefault(kind, data[start : start + size])
        start += size
    if b"JSON" not in chunks:
        raise LevelError("it is a GLB without a JSON chunk; export it again")
    return bytes(chunks[b"JSON"]), chunks.get(b"BIN\0")


def _as_utf8(text: bytes) -> bytes:
    """Windows tools add byte order marks, and write names in the local code page."""
    if not text.isascii():
        wide = text.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        text = text.decode("utf-16" if wide else "utf-8-sig", errors="replace").encode()
    return text.lstrip().rstrip(b"\0")


def _decode(text: bytes, layout: type[Parsed]) -> Parsed:
    try:
        return msgspec.json.decode(text, type=layout, strict=False)
    except msgspec.ValidationError as error:
        raise LevelError(f"it is not valid glTF: {error}") from None
    except msgspec.DecodeError as error:
        if "truncated" in str(error):
            raise LevelError("it is truncated: its JSON stops before its end") from None
        raise LevelError(f"its {error}" if "JSON" in str(error) else f"its JSON: {error}") from None
    except RecursionError:
        raise LevelError("its JSON is nested too deeply") from None


def _check_header(header: Header) -> None:
    if header.asset is None:
        raise LevelError("it is JSON but not glTF: it has no `asset`")
    _check_version(str(header.asset.version))
    if unread := unread_extensions(header.extensions_required):
        raise LevelError(
            f"it requires {', '.join(map(repr, unread))}, which levelsense does not read; "
            "export it without"
        )


def _check_version(version: str) -> None:
    major = version.partition(".")[0]
    if major == "1":
        raise LevelError("it is glTF 1.0; export it as glTF 2.0")
    if major != "2":
        raise LevelError(f"it claims glTF version {version!r}; export it as glTF 2.0")
