"""Runs the gates in order. None passes once an earlier one has not."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache, partial
from typing import NamedTuple

from levelsense.errors import ArgumentError
from levelsense.facts.verdicts import Check, Gate, Verification, worst
from levelsense.gates import capture, clearance, existence, figures, measures, relations, structure
from levelsense.gates.claims import Claim
from levelsense.gates.outcome import Judge, UndecidedError, check_of, undecided
from levelsense.gates.refusals import Refusal, follow_handles, refusal_of
from levelsense.gates.spans import over_time
from levelsense.gates.vision import Viewing
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place, resolve, whole_level
from levelsense.spatial.survey import survey_of

JUDGES: dict[str, Judge] = {
    "relation": relations.relation,
    "seated": figures.seated,
    "standing": figures.standing,
    "before": figures.before,
    "knee_room": figures.knee_room,
    "clear": clearance.clear,
    "size": measures.size,
    "larger": measures.larger,
    "distance": measures.distance,
    "position": measures.position,
    "reachable": measures.reachable,
    "findings": measures.findings,
    "in_view": capture.in_view,
    "luminance": capture.luminance,
}
_OF_A_PICTURE = ("in_view", "luminance")
_IN_METRES = ("size", "distance", "position", "knee_room")
_SECONDS = 20.0
_MOST_QUESTIONS = 5


class _Look(NamedTuple):
    view: Claim
    subject: Place
    questions: list[str]
    standing: Refusal | None


def run_gates(
    level: Revision, claims: list[Claim], look: str | None, grace: float = 0.0
) -> Verification:
    """`grace` is more seconds, for a caller that no client is waiting for."""
    follow_handles(level)
    claims = [structure.as_meant(level, each) for each in claims]
    return _Run(level, claims, look, time.monotonic() + grace).verification()


def questions_in(look: str | None, claims: list[Claim]) -> list[str]:
    questions = [each.strip() for each in re.findall(r"[^?;\n]*\w[^?;\n]*\??", look or "")]
    if len(questions) > _MOST_QUESTIONS:
        raise ArgumentError(f"look takes at most {_MOST_QUESTIONS} questions, the chief one first")
    if look and claims[0].fault:
        raise ArgumentError(claims[0].fault)
    if look and (not questions or not claims[0].subject or claims[0].quantifier):
        raise ArgumentError(
            "look is a question about the first claim's subject; "
            "begin with a claim about one thing, like Table_1 exists"
        )
    return questions


class _Run:
    def __init__(
        self, level: Revision, claims: list[Claim], look: str | None, started: float
    ) -> None:
        self._level, self._claims, self._started = level, claims, started
        self._questions = questions_in(look, claims)
        self._gates: list[Gate] = []
        self._subjects = cache(partial(structure.subjects_of, level))

    def verification(self) -> Verification:
        claims = self._claims
        named = [each for each in claims if each.subject or each.fault]
        geometric = [c for c in claims if c.form in JUDGES and c.form not in _OF_A_PICTURE]
        pictured = [each for each in claims if each.form in _OF_A_PICTURE]
        self._gate("structural", [each.text for each in named], lambda: self._structure(named))
        is_sound = all(each.verdict != "FAIL" for each in self._gates)
        self._gate("geometric", [c.text for c in geometric], lambda: map(self._judged, geometric))
        looks = self._looks() if is_sound else []
        views = [each.view for each in looks] or [_best_view(claims[0].subject)][
            : bool(self._questions)
        ]
        pictured += [view for view in views if view not in pictured]
        self._gate("capture", [c.text for c in pictured], lambda: map(self._judged, pictured))
        asked = [*self._questions, *(each.standing.question for each in looks if each.standing)]
        self._gate("vision", list(dict.fromkeys(asked)), lambda: self._vision(looks))
        verdict = worst(each.verdict for each in self._gates)
        return Verification(verdict=verdict, failed=verdict != "PASS", gates=self._gates)

    def _gate(self, name: str, claims: list[str], run: Callable[[], Iterator[Check]]) -> None:
        if not claims:
            return
        stopped = next((each for each in self._gates if each.verdict == "FAIL"), None)
        # A model is asked only about a picture that is known to show its target.
        if name == "vision" and self._gates[-1].verdict != "PASS":
            stopped = stopped or self._gates[-1]
        reason = self._level.staleness or (stopped and f"the {stopped.gate} gate did not pass")
        checks = [undecided(each, reason) for each in claims] if reason else list(run())
        self._gates.append(Gate(gate=name, verdict=worst(c.verdict for c in checks), checks=checks))

    def _structure(self, claims: list[Claim]) -> Iterator[Check]:
        others = [each for each in claims if each.form not in existence.FORMS and not each.fault]
        for claim in claims:
            if claim.fault:
                yield undecided(claim.text, claim.fault)
            elif claim.form in existence.FORMS:
                yield over_time(self._level, claim, existence.existence_check)
        faults = [check for each in others if (check := self._names_check(each))]
        yield from faults
        if others and not faults:
            names = {name for c in others for name in (c.subject, c.other, c.aim) if name}
            yield Check(
                claim="all that is named exists", verdict="PASS", measured={"names": len(names)}
            )

    def _names_check(self, claim: Claim) -> Check | None:
        return structure.names_check(self._level, claim, self._subjects)

    def _subjects_in(self, level: Revision, claim: Claim) -> list[Place]:
        if not claim.subject:
            return [whole_level(level)]
        return (
            self._subjects(claim) if level is self._level else structure.subjects_of(level, claim)
        )

    def _judged(self, claim: Claim) -> Check:
        return over_time(self._level, claim, self._judged_in)

    def _judged_in(self, level: Revision, claim: Claim) -> Check:
        has_metres = claim.form in _IN_METRES or claim.length is not None
        if has_metres and (doubt := survey_of(level).unit_doubt):
            return undecided(
                claim.text, f"the unit is in doubt; set it, as with --unit {doubt.likely}"
            )
        try:
            subjects = self._subjects_in(level, claim)
        except ArgumentError as error:  # it is not there at this moment
            return undecided(claim.text, str(error))
        checks = [self._of_one(level, claim, subject) for subject in subjects]
        is_hopeful = any(each.verdict == "PASS" for each in checks)
        if is_hopeful and structure.touches_the_unknown(level, claim, subjects):
            return undecided(claim.text, "what the editor has not loaded may bear on it; load that")
        if not claim.quantifier:
            return checks[0]
        order = ["PASS", "NOT_EVALUATED", "FAIL"][:: 1 if claim.quantifier == "any" else -1]
        check, subject = min(
            zip(checks, subjects, strict=True), key=lambda c: order.index(c[0].verdict)
        )
        passed = sum(each.verdict == "PASS" for each in checks)
        check.measured = {
            "passed": passed,
            "of": len(checks),
            "such_as": subject.handle,
            **check.measured,
        }
        return check

    def _of_one(self, level: Revision, claim: Claim, subject: Place) -> Check:
        if time.monotonic() > self._started + _SECONDS:
            return undecided(claim.text, "this call's time ran out; ask this claim again")
        try:
            return check_of(level, claim, subject, JUDGES[claim.form](level, claim, subject))
        except (UndecidedError, ArgumentError) as error:
            return undecided(claim.text, str(error))

    def _looks(self) -> list[_Look]:
        """The first subject, if there are questions, and any other against which a no stands."""
        looks: dict[str, _Look] = {}
        for claim in self._claims:
            questions = self._questions if claim is self._claims[0] else []
            try:
                subjects = self._subjects(claim) if claim.subject else []
            except ArgumentError:  # it is only counted, or claimed not to exist
                if questions:
                    raise
                continue
            for each in subjects:
                if (standing := refusal_of(self._level, each.handle)) or questions:
                    look = _Look(self._view_of(claim, each), each, questions, standing)
                    looks.setdefault(each.handle, look)
            with suppress(ArgumentError):  # as for a point, or words for many things
                other = resolve(self._level, claim.other) if claim.other else None
                if other and (standing := refusal_of(self._level, other.handle)):
                    look = _Look(_best_view(other.handle), other, [], standing)
                    looks.setdefault(other.handle, look)
        return list(looks.values())

    def _view_of(self, about: Claim, subject: Place) -> Claim:
        views = (c for c in self._claims if c.form == "in_view" and not (c.is_denied or c.times))
        own = (each for each in views if each.subject == about.subject and not each.quantifier)
        return next(own, _best_view(subject.handle))

    def _vision(self, looks: list[_Look]) -> Iterator[Check]:
        for view, subject, questions, standing in looks:
            camera = capture.camera_for(self._level, view, subject)
            yield from Viewing(self._level, subject, camera, self._started).checks(
                questions, standing
            )


def _best_view(subject: str) -> Claim:
    return Claim(f"{subject} in view", "in_view", subject)
