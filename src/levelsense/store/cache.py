"""The user's cache folder. Everything in it can be rebuilt, so failing to write is no error."""

import logging
import os
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

import platformdirs

from levelsense.editors.shared.files import write_atomically
from levelsense.store import bundles

Record = TypeVar("Record")

MOST_BYTES = 10 * 2**30
MOST_PART_BYTES = 2**30
MOST_CAPTURE_BYTES = 256 * 2**20
_SLACK = 64  # a folder is trimmed each time that this part of its limit has been written

_untrimmed: dict[Path, int] = {}  # bytes


def folder(name: str) -> Path:
    root = os.environ.get("LEVELSENSE_CACHE") or platformdirs.user_cache_dir("levelsense", False)
    return Path(root).absolute() / name


def fetch(name: str, kind: type[Record], where: str = "levels") -> Record | None:
    path = folder(where) / f"{name}.bundle"
    with suppress(OSError):
        os.utime(path)  # the least recently used go first
    return bundles.load(path, kind)


def keep(name: str, record: object, where: str = "levels") -> None:
    most_bytes = MOST_BYTES if where == "levels" else MOST_PART_BYTES
    try:
        keep_file(where, f"{name}.bundle", bundles.encode(record), most_bytes)
    except OSError as error:
        _warn_once(error.strerror)
    except UnicodeError:
        _warn_once("the name of one of its files is not UTF-8")


@cache
def _warn_once(cause: str) -> None:
    logging.getLogger("levelsense").warning("not cached, so the next start is slow too: %s", cause)


def keep_file(kind: str, name: str, chunks: list[bytes | memoryview], most_bytes: int) -> Path:
    """Readers see the whole file or none of it."""
    path = folder(kind) / name
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    # A look at every file costs more than a small picture does, once there are thousands.
    if _untrimmed.get(path.parent, most_bytes) > most_bytes // _SLACK:
        _trim(path.parent, most_bytes, (path.suffix, ".partial"))
        _untrimmed[path.parent] = 0
    _untrimmed[path.parent] = _untrimmed.get(path.parent, 0) + sum(map(len, chunks))
    try:
        write_atomically(path, chunks)
    except PermissionError:
        # Windows will not replace a file that stays mapped, and such a one has the same content.
        if not path.exists():
            raise
    return path


def forget(prefix: str) -> None:
    for path in folder("levels").glob(f"{prefix}*.bundle"):
        with suppress(OSError):  # Windows refuses while another process has it mapped
            path.unlink()


def _trim(directory: Path, most_bytes: int, suffixes: tuple[str, ...]) -> None:
    """Delete the oldest of our files until the rest fit."""
    files = []
    for entry in os.scandir(directory):
        with suppress(OSError):
            if entry.name.endswith(suffixes):
                files.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
    total = 0
    for _, size, path in sorted(files, reverse=True):
        total += size
        if total > most_bytes:
            with suppress(OSError):
                Path(path).unlink()
