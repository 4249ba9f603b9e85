"""Files that two processes share. Windows neither replaces nor deletes one that is open."""

import os
import sys
import time
import uuid
from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform == "win32":
    import msvcrt
else:
    import fcntl

DOCUMENT = "snapshot.json"
HEARTBEAT, LOCK, REQUESTS, REPLIES = "heartbeat.json", "editor.lock", "requests", "replies"
UNREAL_FOLDER = Path("Saved", "Levelsense")  # below the project
_LOCKED_BYTES = 2**30  # on Windows, past the end of the empty file


def user_folder() -> Path:
    """Holds the bridges of editors that have no project folder."""
    if chosen := os.environ.get("LEVELSENSE_EDITORS"):
        return Path(chosen)
    base = Path.home() / ("AppData/Local" if sys.platform == "win32" else ".cache")
    return base / "levelsense" / "editors"


def write_atomically(path: Path, chunks: Iterable[bytes | memoryview], tries: int = 20) -> None:
    """Readers see the whole file or none of it, whenever the writer dies."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{uuid.uuid4().hex[:16]}.partial")
    try:
        with partial.open("xb") as file:
            file.writelines(chunks)
        patiently(lambda: partial.replace(path), tries)
    finally:
        remove(partial)


def patiently(rename: Callable[[], object], tries: int) -> None:
    """A reader or a virus scanner may have the file for a moment, or any file in the folder."""
    for _ in range(tries - 1):
        with suppress(PermissionError):
            rename()
            return
        time.sleep(0.005)
    rename()


def remove(path: Path) -> None:
    """What cannot go now is swept later."""
    with suppress(OSError):
        path.unlink()


def sweep(folder: Path, seconds: float, keep: Container[str] = ()) -> None:
    """Delete the files that are older than this."""
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.name not in keep and entry.stat().st_mtime < time.time() - seconds:
                    Path(entry.path).unlink()


def claim(folder: Path, request: str) -> bool:
    """True for only one caller: the editor, to apply an edit, or its client, to withdraw it."""
    try:
        (folder / REQUESTS / f"{request}.claim").touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


def hold(folder: Path) -> BinaryIO | None:
    """Become the folder's one editor, until the file is closed or the process dies."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    file = (folder / LOCK).open("ab")
    try:
        if sys.platform == "win32":
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, _LOCKED_BYTES)
        else:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        file.close()
        return None
    return file


def is_held(folder: Path) -> bool:
    """Whether an editor runs, however busy it is."""
    try:
        file = (folder / LOCK).open("rb", buffering=0)
    except OSError:
        return False
    with file:
        try:
            if sys.platform == "win32":
                # Its locks are never shared, so each who asks tries a byte of their own.
                file.seek(uuid.uuid4().int % _LOCKED_BYTES)
                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
                msvcrt.locking(file.fileno(), msvcrt.LK_UNLCK, 1)
            else:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError:
            return True
    return False
