"""Whether objects touch. Every tool takes its answer from here."""

import numpy as np

from levelsense import progress
from levelsense.arrays import Array
from levelsense.spatial.bodies import Bodies, Pairs

_AT_A_TIME = 50_000


def slack(bodies: Bodies, rows: Array) -> Array:
    """The widest gap that is still a touch."""
    return bodies.slacks[rows]


def tolerances(bodies: Bodies, pairs: Pairs) -> Array:
    return np.minimum(slack(bodies, pairs.a), slack(bodies, pairs.b))


def touching(bodies: Bodies, pairs: Pairs) -> Array:
    """Whether each pair's surfaces come within their tolerance, or cross."""
    result = np.zeros(len(pairs.a), bool)
    for start in range(0, len(result), _AT_A_TIME):
        if start:
            progress.report(f"finding contacts, {100 * start // len(result)}%")
        part = Pairs(*(each[start : start + _AT_A_TIME] for each in pairs))
        result[start : start + _AT_A_TIME] = bodies.are_within(part, tolerances(bodies, part))
    return result


def contacts_of(bodies: Bodies, rows: Array, wanted: Array | None = None) -> Pairs:
    """The objects, as `a`, with each other one that they touch, of those in the mask `wanted`."""
    if len(rows) > _AT_A_TIME:  # then neighbours follow each other, and find their nodes in cache
        from levelsense.geometry.world import by_place

        rows = rows[by_place(bodies.centres[rows])]
    pairs = bodies.neighbours(rows, slack(bodies, rows), wanted)
    is_mutual = bodies.mask(rows)[pairs.b] & (True if wanted is None else wanted[pairs.a])
    once = ~is_mutual | (pairs.a < pairs.b)
    pairs, is_mutual = pairs.take(once), is_mutual[once]
    touch = touching(bodies, pairs)
    return joined(pairs.take(touch), pairs.take(touch & is_mutual).swapped)


def joined(*several: Pairs) -> Pairs:
    return Pairs(*map(np.concatenate, zip(*several, strict=True)))
