"""A run's folder. A trace is on disk before the next question is asked."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
import msgspec

from levelsense.editors.shared.files import write_atomically
from levelsense.errors import ArgumentError
from levelsense.evaluation.records import FORMAT, About, Run, Trace

ABOUT, TRACES, SUMMARY, REPORT = "run.json", "traces.jsonl", "summary.json", "report.html"
_LOCK = "run.lock"
_MOST_BYTES = 2**30


class _Head(msgspec.Struct):
    format: int


def read_run(path: Path) -> Run:
    """From its folder, or any file in it. A later trace of a question replaces an earlier one."""
    path = path.expanduser()
    folder = path.parent if path.is_file() else path
    if not (folder / ABOUT).is_file():
        raise ArgumentError(f"{path} is not a run; give a folder that levelsense eval wrote")
    where = folder / ABOUT
    try:
        text = where.read_text("utf-8-sig")
        if (version := msgspec.json.decode(text, type=_Head).format) > FORMAT:
            raise ArgumentError(f"{folder} has format {version}; upgrade levelsense to read it")
        about, where = msgspec.json.decode(text, type=About), folder / TRACES
        if where.stat().st_size > _MOST_BYTES:
            raise ArgumentError(f"{where} is over 1 GiB, which no run is")
        traces = [msgspec.json.decode(each, type=Trace) for each in _lines(where)]
    except OSError as error:
        raise ArgumentError(f"cannot read {where}: {error.strerror}") from error
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        raise ArgumentError(f"{where} is damaged ({error}); restore it, or run anew") from None
    return Run(about, list({(each.id, each.repeat): each for each in traces}.values()))


def write_about(folder: Path, about: About) -> None:
    write_atomically(folder / ABOUT, [msgspec.json.format(msgspec.json.encode(about))])


def add_trace(folder: Path, trace: Trace) -> None:
    with (folder / TRACES).open("ab") as file:
        file.write(msgspec.json.encode(trace) + b"\n")
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def holding(folder: Path) -> Iterator[Run | None]:
    """Gives the run that the folder has already, if any."""
    if folder.is_dir() and any(folder.iterdir()) and not _is_ours(folder):
        raise ArgumentError(f"{folder} holds other files; give a new folder with --output")
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(folder / _LOCK, blocking=False):
            (traces := folder / TRACES).touch()
            earlier = read_run(folder) if (folder / ABOUT).exists() else None
            if traces.read_bytes()[-1:] not in (b"", b"\n"):
                write_atomically(traces, [each + b"\n" for each in _lines(traces)])
            yield earlier
    except filelock.Timeout:
        raise ArgumentError(f"another run is at work in {folder}; wait for it") from None


def _is_ours(folder: Path) -> bool:
    """Other programs have a traces.jsonl too. Ours stays empty until the run is described."""
    if not (traces := folder / TRACES).exists():
        return (folder / _LOCK).exists()
    return (folder / ABOUT).exists() or not traces.stat().st_size


def _lines(path: Path) -> list[bytes]:
    """Without a last line that a kill cut short."""
    *lines, tail = path.read_bytes().removeprefix(b"\xef\xbb\xbf").split(b"\n")
    try:
        msgspec.json.decode(tail)
    except (ValueError, msgspec.DecodeError):
        tail = b""
    return [each for each in (*lines, tail) if each.strip()]
