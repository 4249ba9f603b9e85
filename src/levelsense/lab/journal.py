"""The journal: one line an attempt. It is the user's data, so its format only ever grows."""

import os
from pathlib import Path
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct

from levelsense.editors.shared.files import write_atomically
from levelsense.errors import ArgumentError
from levelsense.files import numbered_lines

FORMAT = 1
FILE = "journal.jsonl"
GATES = "structural", "geometric", "capture", "vision"
INTERRUPTED = "the lab was stopped during this attempt"
NOT_GIVEN = "what is given does not hold"

Outcome: TypeAlias = Literal["PASS", "FAIL", "NOT_EVALUATED", "BLOCKED"]

_MOST_BYTES = 2**30


class Check(Struct, kw_only=True, omit_defaults=True):
    claim: str
    verdict: str
    measured: dict[str, Any] = {}
    threshold: str | None = None
    change: str | None = None
    reason: str | None = None
    said: str | None = None
    is_design: bool = False


class Gate(Struct):
    gate: str
    verdict: str = "NOT_EVALUATED"
    checks: list[Check] = []  # none where no claim needs it


class Step(Struct, kw_only=True):
    tool: str
    arguments: dict[str, Any]
    reply: str
    is_error: bool
    has_edited: bool = False
    seconds: float


class Capture(Struct):
    path: str  # from the journal's folder
    shows: str  # before, after, step 3, or a gate


class Metrics(Struct, kw_only=True):
    seconds: float = 0.0
    turns: int = 0
    calls: int = 0
    tokens_read: int = 0
    tokens_written: int = 0
    changed: int = 0  # objects and fixtures


class Attempt(Struct, kw_only=True):
    format: int = FORMAT
    number: int  # counts the lines of a night
    experiment: str
    edition: str
    strategy: int
    attempt: int
    result: Outcome = "BLOCKED"
    reason: str = INTERRUPTED
    started: str
    model: str
    question: str
    claims: str
    look: str | None = None
    hypothesis: str = ""
    steps: list[Step] = []
    ending: str = ""
    said: str = ""
    gates: list[Gate] = msgspec.field(default_factory=lambda: list(map(Gate, GATES)))
    held_before: bool = False  # the claims passed before any work
    changes: list[str] = []
    metrics: Metrics = msgspec.field(default_factory=Metrics)
    captures: list[Capture] = []
    start: str | None = None  # the copy that it began from
    level: str | None = None  # the copy that it left, from the journal's folder
    lesson: str = ""


class _Head(Struct):
    format: int


def handed_on(attempts: list[Attempt]) -> str | None:
    """The copy that the last pass left."""
    return next((e.level for e in reversed(attempts) if e.result == "PASS" and e.level), None)


def read_journal(path: Path) -> list[Attempt]:
    return [_attempt(path, *each) for each in numbered_lines(path, _MOST_BYTES)]


def _attempt(path: Path, number: int, line: str) -> Attempt:
    try:
        if (version := msgspec.json.decode(line, type=_Head).format) > FORMAT:
            raise ArgumentError(
                f"{path} has format {version}, and this levelsense reads up to {FORMAT}; "
                "upgrade levelsense. The file was not changed"
            )
        return msgspec.json.decode(line, type=Attempt)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ArgumentError(
            f"{path}, line {number} is damaged ({error}); restore or delete that line"
        ) from None


class Journal:
    """For the one lab that holds the night's lock.

    An attempt is in the draft file until its line is safely on disk, so a kill loses none.
    """

    def __init__(self, folder: Path) -> None:
        self._path, self._draft = folder / FILE, folder / "attempt.json"
        draft = self._draft.read_bytes() if self._draft.exists() else b""
        self._path.touch()
        self._mend(draft)
        self.attempts = read_journal(self._path)
        if draft and (left := _attempt(self._draft, 1, draft.decode())).number >= self.next_number:
            self.add(left)
        self.drop_draft()

    @property
    def next_number(self) -> int:
        return max((each.number for each in self.attempts), default=0) + 1

    def draft(self, attempt: Attempt) -> None:
        write_atomically(self._draft, [msgspec.json.encode(attempt)])

    def add(self, attempt: Attempt) -> None:
        self.draft(attempt)
        with self._path.open("ab") as file:
            file.write(msgspec.json.encode(attempt) + b"\n")
            file.flush()
            os.fsync(file.fileno())
        self.attempts.append(attempt)
        self.drop_draft()

    def drop_draft(self) -> None:
        self._draft.unlink(missing_ok=True)

    def _mend(self, draft: bytes) -> None:
        """A line that a kill cut short goes only if the draft has all of it."""
        whole, newline, tail = self._path.read_bytes().rpartition(b"\n")
        if tail and draft.startswith(tail):
            os.truncate(self._path, len(whole + newline))
        elif tail:
            read_journal(self._path)  # so that what cannot be read is left as it is
            with self._path.open("ab") as file:
                file.write(b"\n")
