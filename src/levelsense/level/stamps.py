"""Tells whether files have changed, without reading them."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import TypeAlias

import msgspec
import xxhash

# Size, times and identity: a copy can keep the modification time, but not all of these.
Stamp: TypeAlias = tuple[int, int, int, str] | None
Stamps: TypeAlias = dict[bytes, Stamp]  # by path, which need not be valid text


def stamp(path: str | bytes | Path) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116 (takes bytes)
    except (OSError, ValueError):
        return None
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, str(status.st_ino)


def stamps_of(paths: Iterable[str | bytes | Path]) -> Stamps:
    return {os.fsencode(path): stamp(path) for path in paths}


def are_current(stamps: Stamps) -> bool:
    return all(stamp(path) == known for path, known in stamps.items())


def changed_between(stamps: Stamps, start_ns: int, stop_ns: int) -> bool:
    return any(start_ns <= max(each[1:3]) <= stop_ns for each in stamps.values() if each)


def digest(*values: object) -> str:
    try:
        return xxhash.xxh3_64_hexdigest(msgspec.json.encode(values))
    except UnicodeError:  # a path that is not valid text
        return digest(ascii(values))


@cache
def code_digest() -> str:
    """Changes with our own code, so that no release reads what another one measured."""
    return digest(sorted(_sources(str(Path(__file__).parents[1]))))


def _sources(folder: str) -> Iterator[tuple[str, int, int]]:
    """By size and time, as Python knows them: to open hundreds of files is slow on Windows."""
    for entry in os.scandir(folder):
        if entry.name.endswith(".py"):
            yield entry.name, entry.stat().st_size, entry.stat().st_mtime_ns
        elif entry.name != "__pycache__" and entry.is_dir():
            yield from _sources(entry.path)
