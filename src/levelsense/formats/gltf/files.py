"""What a URI may refer to: its own inline data, or a regular file by a relative path."""

import base64
import os
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes

import numpy as np

from levelsense.arrays import Array
from levelsense.editors.shared.reach import OUT_OF_REACH, Reach
from levelsense.errors import LevelError


class UnavailableError(Exception):
    """A part of the level cannot be had, and the rest can do without it. Holds the reason."""


def is_inline(uri: str) -> bool:
    return uri[:5].lower() == "data:"


def inline_bytes(uri: str) -> Array:
    header, _, payload = uri.partition(",")
    try:
        data = unquote_to_bytes(payload)
        if header.endswith(";base64"):
            data = base64.b64decode(data + b"==")  # some exporters leave the padding off
    except ValueError:
        raise LevelError("one of its data URIs is not valid base64") from None
    return np.frombuffer(data, np.uint8)


class Files:
    """The files around a level, and a record of those that were asked for."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder.absolute() if folder else None
        self._reach = Reach(folder) if folder else None
        self.asked: dict[Path, None] = {}

    def find(self, uri: str) -> Path:
        if self._folder is None or self._reach is None:
            raise UnavailableError(f"{uri!r} is a separate file, and the level has no folder")
        # Exporters that do not escape names leave a real percent sign as it is.
        spellings = [name.replace("\\", "/") for name in dict.fromkeys([unquote(uri), uri])]
        # Merely looking at a network path makes Windows sign in to that host.
        if spellings[0].startswith("/") or ":" in spellings[0] or "\0" in spellings[0]:
            raise UnavailableError(f"{uri!r} is not a relative path; only those are opened")
        paths = [Path(os.path.normpath(self._folder / name)) for name in spellings]
        found = next(filter(os.path.isfile, paths), None)
        self.asked[found or paths[0]] = None
        if found is None:
            raise UnavailableError(f"the file {spellings[0]!r} is missing")
        is_allowed = self._reach.holds(found)
        self.asked |= self._reach.grants
        if not is_allowed:
            raise UnavailableError(f"{uri!r} {OUT_OF_REACH}")
        return found

    def read_buffer(self, uri: str, length: int) -> Array:
        """At most `length` bytes of a buffer's file."""
        path = self.find(uri)
        try:
            return np.fromfile(path, np.uint8, min(length, path.stat().st_size))
        except OSError as error:
            raise UnavailableError(f"the file {uri!r} cannot be opened: {error.strerror}") from None
