"""Judges sizes, distances, positions, routes and findings."""

import numpy as np

from levelsense.arrays import lengths, to_point
from levelsense.facts.audit import audit_of
from levelsense.facts.openings import OUTSIDE
from levelsense.facts.route import route_between
from levelsense.facts.verdicts import Measured
from levelsense.gates.claims import COMPARED, Claim
from levelsense.gates.outcome import Outcome, UndecidedError
from levelsense.gates.relations import others_of
from levelsense.level.revision import Revision
from levelsense.places.anchors import anchor_at
from levelsense.places.resolve import Place, look_up, resolve
from levelsense.spatial.audit.cases import Severity, usual_kinds
from levelsense.spatial.relations.standing import standing_of

_USUAL_REACH = 0.01  # metres from the point that a thing is claimed to be at
_MOST_NAMED = 3

_LEVEL = 0.01  # metres


def size(level: Revision, claim: Claim, subject: Place) -> Outcome:
    assert claim.range
    value, rule = _size_of(level, claim.word, subject)
    miss = claim.range.miss(value)
    change = f"make its {claim.word} {abs(miss):.3f} m {'more' if miss > 0 else 'less'}"
    return Outcome(not miss, {claim.word: value}, f"{claim.range.said()}, {rule}", change)


def larger(level: Revision, claim: Claim, subject: Place) -> Outcome:
    word, sign = COMPARED[claim.word]
    if word == "elevation":
        return _higher(claim, sign, subject, resolve(level, claim.other))
    own, other = (_size_of(level, word, each)[0] for each in (subject, resolve(level, claim.other)))
    threshold = f"its {word} is {'more' if sign > 0 else 'less'} than that of {claim.other}"
    measured: Measured = {word: own, f"other_{word}": other}
    return Outcome(sign * (own - other) > 1e-4, measured, threshold, f"change its {word}")


def _higher(claim: Claim, sign: int, subject: Place, other: Place) -> Outcome:
    (base, top), (other_base, other_top) = subject.box[:, 2].tolist(), other.box[:, 2].tolist()
    rises = sign * np.array([base - other_base, top - other_top])
    if not np.isfinite(rises).all():
        raise UndecidedError("a box without heights is neither higher nor lower")
    if rises.min() < -_LEVEL and rises.max() > _LEVEL:
        raise UndecidedError(
            f"one spans z={base:.2f}..{top:.2f} m and the other {other_base:.2f}..{other_top:.2f} m"
            "; 'taller than' compares sizes, and 'above' asks if it is straight over it"
        )
    measured: Measured = {"base_up": base - other_base, "top_up": top - other_top}
    threshold = f"its base or top is {claim.word} than {claim.other}'s, and neither is the reverse"
    return Outcome(bool(rises.max() > _LEVEL), measured, threshold, "change its z")


def _size_of(level: Revision, word: str, subject: Place) -> tuple[float, str]:
    if subject.beside:
        raise UndecidedError("find_opening and describe_region give the sizes of ways and stairs")
    if subject.space and word == "height":
        if (height := subject.space.room.height) is None:
            raise UndecidedError(f"{subject.handle} has no roof")
        return float(height), "from floor to ceiling"
    is_one = subject.object is not None
    sides = level.scene.objects.sizes[subject.object] if is_one else np.ptp(subject.box, axis=0)
    if not (np.isfinite(sides).all() and sides.any()):
        raise UndecidedError(f"{subject.handle} has no size")
    width, depth, height = map(float, sides)
    return {
        "width": (width, "from its left to its right" if is_one else "from west to east"),
        "depth": (depth, "from its front to its back" if is_one else "from south to north"),
        "height": (height, "from its lowest point to its highest"),
        "length": (max(width, depth), "along its longer side"),
    }[word]


def distance(level: Revision, claim: Claim, subject: Place) -> Outcome:
    assert claim.range
    other = others_of(level, claim.other)
    standing = standing_of(anchor_at(level, subject), anchor_at(level, other))
    gap, threshold = standing.distance, f"{claim.range.said()}, from surface to surface"
    if not (miss := claim.range.miss(gap)):
        return Outcome(True, {"gap": gap}, threshold)
    change = (
        f"move it {abs(miss):.3f} m {'farther from' if miss > 0 else 'nearer to'} {other.handle}"
    )
    offset = (standing.points[0] - standing.points[1]) * (miss / gap) if gap > 1e-6 else None
    return Outcome(False, {"gap": gap}, threshold, change, offset)


def position(level: Revision, claim: Claim, subject: Place) -> Outcome:
    """Engines give an object's pivot and our replies its centre, so a claim may mean either."""
    goal, points = resolve(level, claim.other).centre, {"centre": subject.centre}
    if subject.object is not None:
        points["pivot"] = level.scene.pivot(subject.object)[:, 3]
        if claim.other.casefold().startswith("native:"):
            del points["centre"]
    name = min(points, key=lambda each: lengths(goal - points[each]))
    offset, reach = goal - points[name], _USUAL_REACH if claim.length is None else claim.length
    measured: Measured = {name: to_point(points[name]), "off": float(lengths(offset))}
    threshold = f"its {' or '.join(points)} is within {reach:g} m"
    holds = bool(lengths(offset) <= reach + 1e-5)
    return Outcome(holds, measured, threshold, "move it", None if holds else offset)


def reachable(level: Revision, claim: Claim, subject: Place) -> Outcome:
    is_outside = claim.other.casefold() == OUTSIDE
    start = look_up(level, claim.other) if is_outside else resolve(level, claim.other)
    route = route_between(level, start, subject, np.empty(0, np.int64))
    if route.reachable is None:
        raise UndecidedError(route.doubt)
    radius, height, step = route.player
    threshold = f"a player of {2 * radius:g}×{height:g} m, who steps {step:g} m, can walk there"
    if route.reachable:
        sizes = {"length": route.length, "narrowest": route.narrowest}
        return Outcome(True, {k: v for k, v in sizes.items() if v is not None}, threshold)
    measured: Measured = {"blocked_by": route.blocked_by[:_MOST_NAMED]}
    for barrier in route.barriers[:1]:
        measured |= {"barrier": barrier.kind, "at": barrier.position}
        if barrier.amount is not None:
            measured["slope_angle" if barrier.kind == "slope" else "amount"] = barrier.amount
    return Outcome(False, measured, threshold, "open a way there; find_path lists every barrier")


def findings(level: Revision, claim: Claim, subject: Place) -> Outcome:
    audit = audit_of(level, subject, usual_kinds(level.scene), Severity.WARNING)
    if not audit.objects:
        raise UndecidedError(f"no object is in {subject.handle}, so nothing was checked")
    if audit.verdict == "NOT_EVALUATED":
        raise UndecidedError("there was no time to check every room; give a smaller place")
    worst = [each for each in audit.findings.first(_MOST_NAMED) if each.severity != "info"]
    measured: Measured = {
        "objects": audit.objects,
        "errors": audit.counts["error"],
        "warnings": audit.counts["warning"],
        "findings": [each.handle for each in worst],
    }
    told = "; ".join(f"{each.kind} {', '.join(each.handles[:2])}" for each in worst)
    threshold = "the audit has no error and no warning"
    return Outcome(not audit.failed, measured, threshold, f"mend: {told}. audit gives the fixes")
