"""Judges a claim at a time in the level's animation, or all through a span of it."""

from collections.abc import Callable

import numpy as np

from levelsense.arrays import Array
from levelsense.errors import ArgumentError
from levelsense.facts.verdicts import Check
from levelsense.gates.claims import ALWAYS, Claim
from levelsense.gates.outcome import undecided
from levelsense.level.moments import span_of
from levelsense.level.revision import Revision
from levelsense.level.sampling import sample_times
from levelsense.places.resolve import resolve

_OF_TWO_THINGS = ("clear", "distance", "position", "seated")  # no third can change them


def over_time(level: Revision, claim: Claim, judge: Callable[[Revision, Claim], Check]) -> Check:
    """It fails at the first moment at which it is not so."""
    if claim.times is None or (claim.times == ALWAYS and not level.scene.clips):
        return judge(level, claim)
    try:
        start, end = (
            span_of(level.scene.clips, claim.clip) if claim.times == ALWAYS else claim.times
        )
        times, is_dense = sample_times(level, start, end, claim.clip, _watched(level, claim))
    except ArgumentError as error:
        return undecided(claim.text, str(error))
    for seconds in times:
        check = judge(level.at(seconds, claim.clip), claim)
        if check.verdict != "PASS":
            break
    if check.verdict == "PASS" and not is_dense:
        return undecided(claim.text, "too much moves to follow it all; claim a shorter span")
    check.measured = {"time": float(seconds), **check.measured}
    if check.verdict == "PASS" and len(times) > 1:
        check.measured = {"moments": len(times), **check.measured}
    return check


def _watched(level: Revision, claim: Claim) -> Array | None:
    if claim.form not in _OF_TWO_THINGS or claim.quantifier or not claim.other:
        return None
    places = (resolve(level, each) for each in (claim.subject, claim.other))
    return np.concatenate([each.rows(level.scene) for each in places])
