"""Puts our files into a user's project. It replaces only those that nobody has changed."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from levelsense.editors.shared.files import write_atomically
from levelsense.errors import ArgumentError

RECORD = "installed.json"  # a digest of each file that was written


def install_files(folder: Path, wanted: dict[str, bytes]) -> int:
    """Gives how many files changed. Nothing is written unless all of them may be."""
    try:
        known = _record(folder)
        record = json.dumps({name: _digest(data) for name, data in wanted.items()}, indent=1)
        changes: dict[str, bytes | None] = {}
        for name in sorted(wanted.keys() | known.keys()):
            data, old = wanted.get(name), _digest_of(folder / name)
            if old not in (None, known.get(name), data is not None and _digest(data)):
                if data is None:
                    continue  # no longer ours to need, and no longer ours to delete
                raise ArgumentError(
                    f"{folder / name} was changed, or is not levelsense's; move it away, and "
                    "install again"
                )
            if old != (None if data is None else _digest(data)):
                changes[name] = data
        if _digest_of(folder / RECORD) != _digest(record.encode()):
            changes[RECORD] = record.encode()  # last, so that an interrupted run can be repeated
        for name in changes:
            _check_is_writable(folder / name, folder)
        for name, data in changes.items():
            if data is None:
                (folder / name).unlink()
            else:
                write_atomically(folder / name, [data])
    except OSError as error:
        raise ArgumentError(f"cannot install into {folder}: {error.strerror}") from error
    return len(changes)


def _record(folder: Path) -> dict[str, str]:
    """It came with the project, so it is believed only about its own folder."""
    with suppress(FileNotFoundError, ValueError, AttributeError, RecursionError):
        entries = json.loads((folder / RECORD).read_bytes()).items()
        return {name: each for name, each in entries if _is_inside(folder / name, folder)}
    return {}


def _check_is_writable(path: Path, folder: Path) -> None:
    if not _is_inside(path, folder):
        raise ArgumentError(f"{path} is a link out of its folder; remove it, and install again")
    if path.exists() and not (path.stat().st_mode & 0o200 and os.access(path, os.W_OK)):
        raise ArgumentError(f"{path} is read-only; check it out, and install again")


def _is_inside(path: Path, folder: Path) -> bool:
    return path.resolve().is_relative_to(folder.resolve())


def _digest_of(path: Path) -> str | None:
    return _digest(path.read_bytes()) if path.exists() else None


def _digest(data: bytes) -> str:
    """Version control may change the line endings."""
    return hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]
