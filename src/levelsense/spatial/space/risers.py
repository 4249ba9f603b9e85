"""The sudden rises between one level patch of floor and the next."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from levelsense.arrays import Array, lengths, spread
from levelsense.spatial.bodies import DOWN
from levelsense.spatial.neighbours import components
from levelsense.spatial.space.floors import EAST, NORTH

if TYPE_CHECKING:
    from levelsense.spatial.space.plan import Plan

_LOWEST, _HIGHEST = 0.06, 0.85  # metres; more than a player climbs, so that such stairs are found
_NARROWEST, _DEEPEST_TREAD = 0.55, 1.6
_MOST_TILT = np.radians(15)
_WAYS = np.column_stack([EAST, NORTH])


class Risers(NamedTuple):
    lower: Array  # the tread before each
    upper: Array
    feet: Array  # (N, 3): the middle of its lower edge
    rises: Array
    ways: Array  # (N, 2): up the stairs, and as long as the riser is wide
    instances: Array  # of the upper tread


def risers_in(plan: "Plan") -> Risers:
    links, metre = plan.floors.links, plan.metre
    points = plan.lattice.points(plan.floors.cells)
    hits = plan.world.cast(points, DOWN, only=plan.shell)
    points[:, 2] -= np.minimum(hits["distance"], plan.lattice.step)
    normals = plan.solids.bodies.scene.normals_at(hits)
    is_level = np.append(np.abs(normals[:, 2]) > np.cos(_MOST_TILT), False)
    gradients = -normals[:, :2] / np.where(is_level[:-1], normals[:, 2], 1)[:, None]

    def jumps(a: Array, b: Array) -> Array:
        """The rise that the tilt of the two spots does not explain."""
        offsets = points[b] - points[a]
        return (
            offsets[:, 2] - np.einsum("ni,ni->n", gradients[a] + gradients[b], offsets[:, :2]) / 2
        )

    # A spot on a rounded nose is stepped over.
    onward = np.where(is_level[links] | (links < 0), links, links[links, np.arange(4)])
    a, side = np.nonzero(is_level[:-1, None] & is_level[onward])
    b = onward[a, side]
    rises = jumps(a, b)
    is_flat = np.abs(rises) < _LOWEST * metre
    # A narrow tread that lies askew holds together only at the corners of its cells.
    c, corner = a[~is_flat], links[b[~is_flat], (side[~is_flat] + 1) % 4]
    is_corner = is_level[corner] & (np.abs(jumps(c, corner)) < _LOWEST * metre)
    treads = components(
        len(points), np.append(a[is_flat], c[is_corner]), np.append(b[is_flat], corner[is_corner])
    ).astype(np.int64)

    is_rise = ~is_flat & (rises > 0) & (rises < _HIGHEST * metre)
    a, b, side, rises = (each[is_rise] for each in (a, b, side, rises))
    _, first, riser = np.unique(treads[a] << 32 | treads[b], return_index=True, return_inverse=True)

    def totals(values: Array) -> Array:
        return np.column_stack([np.bincount(riser, each, len(first)) for each in values.T])

    edges = np.column_stack([(points[a, :2] + points[b, :2]) / 2, points[a, 2], rises])
    means = totals(edges) / np.bincount(riser)[:, None]
    found = Risers(
        treads[a[first]],
        treads[b[first]],
        means[:, :3],
        means[:, 3],
        totals(_WAYS[side]) * plan.lattice.step,  # the two ends of a tread cancel out
        hits["instance"][b[first]],
    )
    return Risers(*(each[lengths(found.ways) >= _NARROWEST * metre] for each in found))


def runs_of(risers: Risers, metre: float) -> Array:
    """A label for each, shared by those that follow each other as the steps of a flight do."""
    starts = np.searchsorted(risers.lower, risers.upper)
    b, a = spread(starts, np.searchsorted(risers.lower, risers.upper, "right") - starts)
    widths = lengths(risers.ways)
    ways, offsets = risers.ways / widths[:, None], (risers.feet[b] - risers.feet[a])[:, :2]
    goings = np.einsum("ni,ni->n", ways[a] + ways[b], offsets) / 2
    asides = np.sqrt(np.maximum(lengths(offsets) ** 2 - goings**2, 0))
    follows = (np.einsum("ni,ni->n", ways[a], ways[b]) > 0.75) & (goings > 0)
    follows &= (goings < _DEEPEST_TREAD * metre) & (asides < np.maximum(widths[a], widths[b]) / 2)
    follows &= np.abs(np.log(risers.rises[a] / risers.rises[b])) < np.log(1.5)
    return components(len(widths), a[follows], b[follows])
