"""Runs the gates on copies, and sees to it that no copy leaves a design verdict behind."""

from contextlib import suppress
from pathlib import Path

import msgspec

from levelsense.editors.shared.files import write_atomically
from levelsense.errors import ArgumentError
from levelsense.facts.verdicts import Verification
from levelsense.gates.claims import parse_claims
from levelsense.gates.refusals import (
    Refusal,
    follow_handles,
    inherited,
    refusal_of,
    refusals_of,
    refuse,
)
from levelsense.gates.run import run_gates
from levelsense.gates.structure import subjects_of
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place, resolve

_GRACE = 300.0  # seconds: nobody waits, and a local vision model is slow


class Gatekeeper:
    """The gates keep one no for each path and thing. A night has many paths, and takes its edits
    back, so it remembers every no: its own, and those that stood against the user's level.
    """

    def __init__(self, folder: Path, original: Revision) -> None:
        self._file, self._original = folder / "refusals.json", original
        try:
            saved = self._file.read_bytes() if self._file.exists() else b"[]"
            self._known = msgspec.json.decode(saved, type=list[Refusal])
        except msgspec.DecodeError as error:
            raise ArgumentError(f"{self._file} is damaged ({error}); restore it") from error

    def verify(self, level: Revision, claims: str, look: str | None = None) -> Verification:
        self.impose(level, claims)
        verification = run_gates(level, parse_claims(claims), look, _GRACE)
        self.collect(level)
        return verification

    def collect(self, level: Revision) -> None:
        for found in [*refusals_of(self._original), *refusals_of(level)]:
            if found not in self._known:
                self._known.append(found)
                write_atomically(self._file, [msgspec.json.encode(self._known)])

    def impose(self, level: Revision, claims: str) -> None:
        """A thing that is as it was when refused, under any name, fails. If not, it is asked."""
        self.collect(level)
        if not self._known:
            return
        latest = {each.target: each for each in self._known}
        for refusal in [] if level.editor else latest.values():
            refuse(level, refusal)
        follow_handles(level)
        for thing in _named(level, claims):
            standing = refusal_of(level, thing.handle) or latest.get(thing.handle)
            if chosen := inherited(level, thing, self._known, standing):
                refuse(level, chosen)


def _named(level: Revision, claims: str) -> list[Place]:
    things: list[Place] = []
    for claim in parse_claims(claims):
        with suppress(ArgumentError):  # which the structural gate reports
            things += subjects_of(level, claim) if claim.subject else []
        with suppress(ArgumentError):
            things += [resolve(level, claim.other)] if claim.other else []
    return list({each.handle: each for each in things if each.members is not None}.values())
