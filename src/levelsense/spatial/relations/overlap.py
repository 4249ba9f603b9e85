"""How deep two objects are in each other, by how far one must move to come free.

That needs no closed mesh and no sound normals, and it gives the remedy as well.
"""

from collections.abc import Callable

import numpy as np

from levelsense.arrays import Array, least_of_each, lengths, translations
from levelsense.spatial.bodies import DOWN, UP, Bodies, Pairs, among, floats
from levelsense.spatial.contact import slack, tolerances
from levelsense.spatial.samples import surface_points
from levelsense.spatial.support import rests_on

_STEPS = 4
_ROUNDS = 3
_SPOTS = 24  # on a surface, that speak for all of it
_LEAST_SHRUNK = 0.3  # of each side
_MAT = 0.15  # metres of height, up to which a thing is stood on rather than stood beside


def is_in_solid(bodies: Bodies, rows: Array, points: Array) -> Array:
    """Whether an object turns only the backs of its faces to each point (N, 3)."""
    from levelsense.spatial.probes import around

    is_in = np.empty(len(rows), bool)
    bodies.probe(around.in_solid, rows, floats(points), is_in)
    return is_in


def is_all_in(bodies: Bodies, pairs: Pairs) -> Array:
    """Whether `a` is wholly in the solid of `b`."""
    points = surface_points(bodies, pairs.a, _SPOTS)
    points += 0.02 * (bodies.centres[pairs.a, None] - points)
    return np.all(
        is_in_solid(bodies, pairs.b.repeat(_SPOTS), points.reshape(-1, 3)).reshape(-1, _SPOTS),
        axis=1,
    )


def is_deeper_than(bodies: Bodies, pairs: Pairs, depths: Array) -> Array:
    """Whether no move of this length parts them."""
    pairs = bodies.lesser_first(pairs)
    stuck = _is_stuck(bodies, pairs, translations(UP * depths[:, None]))
    # Shrinking frees what fits snugly on several sides.
    stuck = among(stuck, _is_stuck, bodies, pairs, _shrinking(bodies, pairs.a, depths))
    return among(stuck, _is_stuck_every_way, bodies, pairs, depths)


def would_be_in(bodies: Bodies, pairs: Pairs, offsets: Array, margins: Array) -> Array:
    """Whether `a`, if it were so moved, would be in `b` by more than the margin."""
    moves = _shrinking(bodies, pairs.a, margins)
    moves[..., 3] += offsets
    return _is_stuck(bodies, pairs, moves)


def way_out(bodies: Bodies, pairs: Pairs) -> Array:
    """The shortest move (N, 3) of `a`, of those tried, that frees it; NaN where none does.

    Things that stand side by side are parted sideways, since the floor is in the way.
    """
    ways, is_sideways = _ways(bodies, pairs), _stand_side_by_side(bodies, pairs)
    ways[is_sideways, :2] = np.nan
    lesser, greater = bodies.lesser_first(pairs)
    longest = bodies.longest[lesser]
    thickness = np.minimum(bodies.sizes[greater, :2].min(axis=1), 4 * longest)
    return shortest_move(
        ways,
        1.05 * longest + is_sideways * thickness / 2,
        lambda pair, offsets: _is_stuck(bodies, pairs.take(pair), translations(offsets)),
    )


def shortest_move(ways: Array, reaches: Array, is_stuck: Callable[[Array, Array], Array]) -> Array:
    """Along any of the ways (N, K, 3) that are not NaN. `is_stuck` takes indices and offsets."""
    result = np.full((len(ways), 3), np.nan)
    is_way = np.isfinite(ways[..., 0])
    owner, ways = np.nonzero(is_way)[0], ways[is_way]
    low, span = np.zeros(len(owner)), reaches[owner] / _STEPS
    asked, is_held, is_kept = np.arange(len(owner)), np.ones(len(result), bool), low > 0
    for _ in range(_STEPS):  # each goes on by steps, until some of its ways free it
        if len(asked):
            freed = asked[~is_stuck(owner[asked], ways[asked] * (low + span)[asked, None])]
            is_kept[freed], is_held[owner[freed]] = True, False
            asked = asked[is_held[owner[asked]]]
            low[asked] += span[asked]
    if not is_kept.any():
        return result
    for _ in range(_ROUNDS):  # the last step is divided, and its parts are tried at once
        owner, ways, low, span = owner[is_kept], ways[is_kept], low[is_kept], span[is_kept] / _STEPS
        moves = (low[:, None] + span[:, None] * np.arange(1, _STEPS))[..., None] * ways[:, None]
        stuck = is_stuck(owner.repeat(_STEPS - 1), moves.reshape(-1, 3)).reshape(-1, _STEPS - 1)
        steps, fewest = stuck.cumprod(axis=1).sum(axis=1), np.full(len(result), _STEPS)
        np.minimum.at(fewest, owner, steps)
        low, is_kept = low + span * steps, steps == fewest[owner]
    best = least_of_each(owner, low)
    result[owner[best]] = (ways * (low + span)[:, None])[best]
    return result


def coincide(bodies: Bodies, pairs: Pairs) -> Array:
    """Whether each has its surface where the other has."""
    tolerance = tolerances(bodies, pairs)
    apart = np.abs(bodies.bounds[pairs.a] - bodies.bounds[pairs.b]).max(axis=(1, 2))
    same = among(apart <= tolerance, _lies_along, bodies, pairs, tolerance)
    return among(same, _lies_along, bodies, pairs.swapped, tolerance)


def _lies_along(bodies: Bodies, pairs: Pairs, tolerance: Array) -> Array:
    points = surface_points(bodies, pairs.a, _SPOTS)
    distances = bodies.nearest_on(pairs.b.repeat(_SPOTS), points.reshape(-1, 3)).distances
    return distances.reshape(-1, _SPOTS).max(axis=1) <= 1.5 * tolerance


def _is_stuck(bodies: Bodies, pairs: Pairs, moves: Array) -> Array:
    """Surfaces also stop crossing when one is pushed wholly into the other."""
    from levelsense.spatial.probes import around

    hair = 1e-3 * tolerances(bodies, pairs)
    is_stuck = bodies.gaps(pairs, hair, moves=moves, any_will_do=True).distances < np.inf
    bodies.probe(around.swallowed, pairs, floats(moves), is_stuck)
    return is_stuck


def _is_stuck_every_way(bodies: Bodies, pairs: Pairs, depths: Array) -> Array:
    offsets = _ways(bodies, pairs)[:, 1:] * depths[:, None, None]
    each = pairs.take(np.arange(len(depths)).repeat(offsets.shape[1]))
    stuck = _is_stuck(bodies, each, translations(offsets.reshape(-1, 3)))
    return np.all(stuck.reshape(offsets.shape[:2]), axis=1)


def _stand_side_by_side(bodies: Bodies, pairs: Pairs) -> Array:
    """The lesser stands on some third thing, and neither is a floor or a mat."""
    lesser, greater = bodies.lesser_first(pairs)
    place, others = bodies.around(bodies.bounds[lesser], slack(bodies, lesser))
    is_third = (others != lesser[place]) & (others != greater[place])
    is_bearer = among(is_third, rests_on, bodies, Pairs(lesser[place], others))
    stands = np.bincount(place, is_bearer, len(lesser)) > 0
    is_low = bodies.sizes[np.stack(pairs), 2].min(axis=0) < _MAT * bodies.metre
    return stands & ~is_low & ~bodies.is_ground[greater]


def _ways(bodies: Bodies, pairs: Pairs) -> Array:
    """Up, down, along the sides of either, and straight away (N, 11, 3)."""
    away = (bodies.centres[pairs.a] - bodies.centres[pairs.b]) * (1, 1, 0)
    away[~away.any(axis=1), 0] = 1
    sides = np.concatenate([bodies.axes(each)[:, :2] for each in pairs], axis=1)
    upright = np.broadcast_to([UP, DOWN], (len(away), 2, 3))
    return np.concatenate(
        [upright, sides, -sides, (away / lengths(away)[:, None])[:, None]], axis=1
    )


def _shrinking(bodies: Bodies, rows: Array, depths: Array) -> Array:
    factors = np.maximum(
        1 - 2 * depths[:, None] / np.maximum(bodies.sizes[rows], 1e-9), _LEAST_SHRUNK
    )
    axes, centres = bodies.axes(rows), bodies.centres[rows, :, None]
    linear = axes.mT @ (factors[..., None] * axes)
    return np.concatenate([linear, centres - linear @ centres], axis=2)
