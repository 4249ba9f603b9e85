"""Reads a level between exports. Half of one, or a new buffer under old JSON, may well be valid."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

from levelsense import progress
from levelsense.errors import LevelError
from levelsense.formats.source import Source
from levelsense.level import stamps

QUIET_SECONDS = 0.5  # without a write, after which an export is taken to have ended
_BETWEEN_FILES = 3  # times as long, for a level of several files
_PATIENCE_SECONDS = 20.0
_TRIES = 3  # however long a reading takes


def read_when_quiet(
    file: Path, others: Iterable[bytes], read: Callable[[], Source], *, is_sealed: bool
) -> tuple[Source, stamps.Stamps]:
    """`others` are the files that it was last known to name. A sealed file tells if it is cut."""
    quiet = 0.0 if is_sealed else QUIET_SECONDS
    deadline, tries = time.monotonic() + _PATIENCE_SECONDS, 0
    known: list[bytes | Path] = [file, *others]
    while tries < _TRIES or time.monotonic() < deadline:
        started, before = time.time_ns(), stamps.stamps_of(known)
        if _is_being_written(before, started, quiet):
            if time.monotonic() > deadline:
                break
            progress.report(f"waiting for the export of {file.name} to end")
            time.sleep(QUIET_SECONDS / 20)
            continue
        progress.report(f"reading {file.name}")
        tries += 1
        try:
            source = read()
        except LevelError:
            # While a file is being emptied, its size is ahead of its times.
            time.sleep(quiet * any(each and each[0] == 0 for each in before.values()))
            if stamps.are_current(before):
                raise
            continue
        now = stamps.stamps_of(known := [file, *source.files])
        if stamps.are_current(before) and not _is_being_written(now, started, quiet):
            return source, now
    raise LevelError("it keeps changing while it is read; ask again when the export has ended")


def _is_being_written(files: stamps.Stamps, since_ns: int, seconds: float) -> bool:
    """A share's clock may be a little ahead of ours."""
    is_several = sum(map(bool, files.values())) > 1
    quiet = int(seconds * 1e9) * (_BETWEEN_FILES if is_several else 1)
    return stamps.changed_between(files, since_ns - quiet, time.time_ns() + quiet)
