"""Judges how a character sits or stands, and whether one could sit at a table."""

import numpy as np

from levelsense.arrays import Array
from levelsense.facts.verdicts import Measured
from levelsense.gates import relations
from levelsense.gates.claims import Claim
from levelsense.gates.outcome import Outcome, UndecidedError
from levelsense.gates.relations import objects_of
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place, resolve
from levelsense.spatial.bodies import DOWN, bodies_of
from levelsense.spatial.figures import knee_room as knees
from levelsense.spatial.figures import posture
from levelsense.spatial.figures.figure import figure_of
from levelsense.spatial.figures.judgement import Check, Judgement


def seated(level: Revision, claim: Claim, subject: Place) -> Outcome:
    rows = objects_of(subject)
    seat = objects_of(resolve(level, claim.other)) if claim.other else _beneath(level, rows)
    return _outcome(posture.seated_on(level, rows, seat))


def standing(level: Revision, claim: Claim, subject: Place) -> Outcome:
    if claim.other and isinstance(figure_of(level, objects_of(subject)), str):
        return relations.relation(level, claim._replace(word="on"), subject)  # as a vase stands
    outcome = _outcome(posture.standing(level, objects_of(subject)))
    if not (outcome.holds and claim.other):
        return outcome
    return _both(outcome, relations.relation(level, claim._replace(word="on"), subject))


def before(level: Revision, claim: Claim, subject: Place) -> Outcome:
    where = relations.before(level, claim, subject)
    if not (where.holds and claim.word == "standing"):
        return where
    return _both(where, standing(level, claim._replace(other=""), subject))


def knee_room(level: Revision, claim: Claim, subject: Place) -> Outcome:
    return _outcome(knees.knee_room(level, objects_of(subject)))


def _both(first: Outcome, second: Outcome) -> Outcome:
    threshold = f"{first.threshold}; {second.threshold}"
    return second._replace(measured=first.measured | second.measured, threshold=threshold)


def _beneath(level: Revision, rows: Array) -> Array:
    """What is under its hips."""
    bodies, figure = bodies_of(level), figure_of(level, rows)
    if isinstance(figure, str):
        raise UndecidedError(figure)
    others = bodies.drawn._replace(ignore=figure.instances)
    owners = bodies.owners(bodies.world.cast(figure.pelvis, DOWN, only=others))
    if owners[0] < 0:
        raise UndecidedError("nothing is under its hips; name the seat")
    return owners


def _outcome(judgement: Judgement) -> Outcome:
    if judgement.unknown:
        raise UndecidedError(judgement.unknown)
    failure = judgement.failure
    measured: Measured = {
        each.name + "_angle" * (each.unit == "deg"): (float if each.unit else int)(each.value)
        for each in judgement.checks
        if np.isfinite(each.value) and (each.unit or each is failure)
    }
    if judgement.side:
        measured["side"] = judgement.side
    if not failure:
        limits = ", ".join(
            _limits(each)
            for each in judgement.checks
            if each.unit and (each.least, each.most) != (None, None)
        )
        return Outcome(True, measured, limits)
    change = "; ".join(filter(None, [failure.fault, failure.fix]))
    if failure.turn:
        change += f"; turn it {failure.turn:.0f}° clockwise about its hips"
    offset = np.array(failure.move) if failure.move and not failure.turn else None
    return Outcome(False, measured, _limits(failure), change, offset)


def _limits(check: Check) -> str:
    unit = {"m": " m", "deg": "°", "": ""}[check.unit]
    ends = (">=", check.least), ("<=", check.most)
    said = (f"{sign} {limit:.3g}{unit}" for sign, limit in ends if limit is not None)
    return f"{check.name} {' and '.join(said)}"
