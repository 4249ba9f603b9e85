"""Judges whether one thing keeps out of another."""

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.facts.verdicts import Measured
from levelsense.gates.claims import Claim
from levelsense.gates.outcome import Outcome
from levelsense.gates.relations import objects_of, others_of
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place
from levelsense.spatial.bodies import Bodies, Pairs, bodies_of
from levelsense.spatial.relations.anchors import Anchor
from levelsense.spatial.relations.overlap import is_in_solid, way_out
from levelsense.spatial.relations.verdicts import Verdicts

_MOST_NAMED = 5


def clear(level: Revision, claim: Claim, subject: Place) -> Outcome:
    """Resting on a thing is clear of it, unless a margin is asked for."""
    bodies, rows, margin = bodies_of(level), objects_of(subject), claim.length or 0.0
    other = others_of(level, claim.other) if claim.other else None
    if other and (other.members is None or other.space):
        return _clear_of_a_box(bodies, claim, rows, other)
    wanted = bodies.mask(other.rows(level.scene)) if other else np.ones(len(bodies), bool)
    wanted[rows] = False
    pairs = bodies.neighbours(rows, margin, wanted)
    verdicts = Verdicts(bodies, pairs)
    is_in = verdicts.any_of("intersects", "coincides") if len(pairs.a) else np.zeros(0, bool)
    if len(pairs.a):
        is_in |= _are_buried(bodies, pairs) | _are_buried(bodies, pairs.swapped)
    threshold = f"a gap of at least {margin:g} m" if margin else "neither is pushed into the other"
    names = [level.scene.objects.handles.handle(row) for row in pairs.b[is_in][:_MOST_NAMED]]
    if is_in.any():
        move = way_out(bodies, pairs.take(np.flatnonzero(is_in)[:1]))[0]
        if not lengths(move) > 0:
            return Outcome(False, {"in": names}, threshold, f"take it out of {names[0]}")
        measured: Measured = {"overlap": float(lengths(move)), "in": names}
        return Outcome(False, measured, threshold, f"move it out of {names[0]}", move)
    if not (other or margin):
        return Outcome(True, {"neighbours": len(pairs.a)}, threshold)
    if not other:  # it has to stand on something
        wanted[pairs.b[verdicts.any_of("on", "supports")] if len(pairs.a) else []] = False
    if not wanted.any():
        return Outcome(True, {"neighbours": 0}, threshold)
    nearest, (gap,) = Anchor(bodies, rows).closest(np.flatnonzero(wanted), 1)
    name = level.scene.objects.handles.handle(nearest.a[0])
    change = "" if claim.is_denied else f"move it {margin - gap:.3f} m farther from {name}"
    return Outcome(gap >= margin - 1e-5, {"gap": float(gap), "to": name}, threshold, change)


def _are_buried(bodies: Bodies, pairs: Pairs) -> Array:
    """Wholly within the other's solid, where no surfaces cross."""
    own, outer = bodies.bounds[pairs.a], bodies.bounds[pairs.b]
    result: Array = np.all((outer[:, 0] <= own[:, 0]) & (own[:, 1] <= outer[:, 1]), axis=1)
    result[result] = is_in_solid(bodies, pairs.b[result], bodies.centres[pairs.a[result]])
    return result


def _clear_of_a_box(bodies: Bodies, claim: Claim, rows: Array, space: Place) -> Outcome:
    """Of a doorway, a volume or a point. Boxes stand for both, which errs toward FAIL."""
    bounds = bodies.bounds[rows]
    apart = np.maximum(bounds[:, 0] - space.box[1], space.box[0] - bounds[:, 1])
    gap, margin = float(lengths(apart.clip(0)).min()), claim.length or 0.0
    holds = gap >= margin and bool((apart.max(axis=1) > -1e-3).all())
    threshold = f"its box keeps {margin:g} m from that of {space.handle}"
    return Outcome(
        holds, {"gap": gap}, threshold, "" if claim.is_denied else f"move it out of {space.handle}"
    )
