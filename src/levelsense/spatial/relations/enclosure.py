"""Whether something has a thing on all its sides: a solid, a container, a room or a yard."""

import numpy as np

from levelsense.arrays import Array, box_around, lengths
from levelsense.spatial.bodies import DOWN, Bodies, Pairs
from levelsense.spatial.probes.rules import ALL_WAYS, STANDPOINT, WALLED
from levelsense.spatial.support import is_shallow


def standpoints(bodies: Bodies, rows: Array) -> Array:
    """Low in each object, so that a sword which sticks out of its barrel is still in it."""
    return bodies.centres[rows] + DOWN * STANDPOINT * bodies.sizes[rows, 2:]


def is_inside(bodies: Bodies, pairs: Pairs) -> Array:
    from levelsense.spatial.probes import around

    return bodies.ask(around.inside, pairs)


def is_open(bodies: Bodies, pairs: Pairs) -> Array:
    """Whether `b`, which has `a` inside it, is as low as a tray or lacks a side like a bookcase."""
    hits = bodies.cast_at(pairs.b, standpoints(bodies, pairs.a)[:, None], ALL_WAYS[2:])
    return is_shallow(bodies, pairs.b) | ((hits["instance"] < 0).sum(axis=1) >= 3)


def are_inside_set(bodies: Bodies, points: Array, own: Array, members: Array) -> Array:
    """Whether the members together enclose each point (N, 3), the instances `own` (N, 2) aside."""
    box, result = box_around(bodies.bounds, members), np.zeros(len(points), bool)
    asked = np.flatnonzero(((points >= box[0]) & (points <= box[1])).all(axis=1))
    ray, hits = bodies.world.cast_through(
        points[asked].repeat(len(ALL_WAYS), axis=0),
        np.tile(ALL_WAYS, (len(asked), 1)),
        lengths(box[1] - box[0]),
        only=bodies.drawn,
        own=own[asked].repeat(len(ALL_WAYS), axis=0),
    )
    owners, met = bodies.owners(hits), np.zeros(len(asked) * len(ALL_WAYS), bool)
    is_sideways = ray % len(ALL_WAYS) >= 2
    met[ray[bodies.mask(members)[owners] & ~(bodies.is_ground[owners] & is_sideways)]] = True
    by_way = met.reshape(-1, len(ALL_WAYS))
    result[asked] = by_way[:, 2:].mean(axis=1) >= WALLED[by_way[:, :2].sum(axis=1)]
    return result
