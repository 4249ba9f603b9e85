"""What holds what: resting on it, or reaching up to it."""

from functools import partial

import numpy as np

from levelsense.arrays import Array
from levelsense.spatial.bodies import DOWN, FLAT, UP, Bodies, Pairs, among
from levelsense.spatial.contact import slack, tolerances, touching
from levelsense.spatial.probes import rules

THICKEST_MAT = rules.THICKEST_MAT
_MOST_MATS = 4
_SHALLOW = 0.35  # height to width, of a tray or a dish with its rim


def rests_on(bodies: Bodies, pairs: Pairs) -> Array:
    """Whether `b` bears `a` from beneath."""
    return among(_touches_below(bodies, pairs), meets, bodies, pairs)


def reaches_up_to(bodies: Bodies, pairs: Pairs) -> Array:
    """Whether the top of `a` meets an underside of `b`."""
    touch = among(_may_meet(bodies, pairs, UP), touching, bodies, pairs)
    return among(touch, partial(meets, way=UP), bodies, pairs)


def bearers_of(bodies: Bodies, rows: Array, wanted: Array | None = None) -> Pairs:
    """The objects, as `a`, with each other one that they rest on."""
    pairs = bodies.neighbours(rows, slack(bodies, rows), wanted)
    return pairs.take(rests_on(bodies, pairs))


def stands(bodies: Bodies, rows: Array) -> Array:
    """Whether each object rests on anything at all."""
    return np.isin(rows, some_bearers_of(bodies, np.unique(rows)).a)


def some_bearers_of(bodies: Bodies, rows: Array) -> Pairs:
    """As `bearers_of`, but whatever has its feet on the ground is asked about nothing else."""
    pairs = bodies.neighbours(rows, slack(bodies, rows))
    pairs = pairs.take(_touches_below(bodies, pairs))
    firmly = among(bodies.is_ground[pairs.b], _meets_with_tips, bodies, pairs)
    return pairs.take(firmly | among(~np.isin(pairs.a, pairs.a[firmly]), meets, bodies, pairs))


def rests_through_flat_things(bodies: Bodies, pairs: Pairs) -> Array:
    """A cup on a saucer on a cloth is on the table; a cup on a table is not on the floor."""
    from levelsense.spatial.probes import feet

    heights = bodies.ask(feet.heights_over, pairs, of=float)
    result = np.zeros(len(heights), bool)
    asked = np.flatnonzero((heights > 0) & (heights <= THICKEST_MAT * bodies.metre))
    if not len(asked):
        return result
    uppers = pairs.a[asked]
    for _ in range(_MOST_MATS):
        place, mats = bodies.around(bodies.bounds[uppers], slack(bodies, uppers))
        asked, steps = asked[place], Pairs(uppers[place], mats)
        lifts = bodies.bounds[steps.a, 0, 2] - bodies.bounds[mats, 0, 2]
        is_low = is_shallow(bodies, mats) & (lifts <= FLAT * bodies.sizes[mats, :2].min(axis=1))
        is_mat = bodies.is_flat[mats] | is_low
        is_mat &= bodies.girths[mats] < 1.5 * bodies.girths[pairs.b[asked]]
        is_mat &= (mats != steps.a) & (mats != pairs.b[asked])
        is_mat = among(is_mat, rests_on, bodies, steps)
        asked, uppers = asked[is_mat], mats[is_mat]
        if not len(asked):
            break
        result[asked[rests_on(bodies, Pairs(uppers, pairs.b[asked]))]] = True
        asked, uppers = asked[~result[asked]], uppers[~result[asked]]
    return result


def is_flat(bodies: Bodies, rows: Array) -> Array:
    return bodies.is_flat[rows]


def is_shallow(bodies: Bodies, rows: Array) -> Array:
    """As a tray is, and not a low building."""
    width, depth, height = bodies.sizes[rows].T
    return height <= np.minimum(_SHALLOW * np.minimum(width, depth), THICKEST_MAT * bodies.metre)


def meets(bodies: Bodies, pairs: Pairs, way: Array = DOWN) -> Array:
    """Of pairs that touch: whether `a` rests on `b`, or going up, meets an underside of it."""
    from levelsense.spatial.probes import feet

    def between_tips(bodies: Bodies, pairs: Pairs) -> Array:
        contacts = bodies.gaps(pairs, 1.01 * tolerances(bodies, pairs)).points_a
        return bodies.ask(feet.meet_between_tips, pairs, float(way[2]), contacts)

    answers = bodies.ask(feet.meet_with_tips, pairs, float(way[2]), of=np.int8)
    return (answers == rules.YES) | among(answers == rules.PERHAPS, between_tips, bodies, pairs)


def _meets_with_tips(bodies: Bodies, pairs: Pairs) -> Array:
    from levelsense.spatial.probes import feet

    return bodies.ask(feet.meet_with_tips, pairs, -1.0, of=np.int8) == rules.YES


def _touches_below(bodies: Bodies, pairs: Pairs) -> Array:
    return among(_may_meet(bodies, pairs, DOWN), touching, bodies, pairs)


def _may_meet(bodies: Bodies, pairs: Pairs, way: Array) -> Array:
    from levelsense.spatial.probes import feet

    return bodies.ask(feet.may_meet, pairs, float(way[2]))
