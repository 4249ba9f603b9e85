"""Which objects have their surfaces in one place."""

import numpy as np

from levelsense.arrays import Array
from levelsense.spatial.bodies import Bodies, Pairs, among
from levelsense.spatial.contact import joined, slack
from levelsense.spatial.relations.overlap import coincide

_SKEW = (0.8414, 0.5403, 0.0123)  # a unit vector along which no grid is laid
_MARGIN = 1.4  # times the slack, between the centres of copies
_STRIP, _MOST_STRIPS = 16.0, 10_000  # metres wide


def copy_links(bodies: Bodies, rows: Array) -> Pairs:
    """Enough pairs of copies to join up each heap of them."""
    along, north = bodies.centres[rows] @ _SKEW, bodies.centres[rows, 1]
    if not len(rows):
        return Pairs(rows, rows)
    # In strips that lie end to end, few things are level with each other however wide the world.
    width = max(_STRIP * bodies.metre, np.ptp(north) / _MOST_STRIPS)
    strips, length = (north - north.min()) / width, np.ptp(along) + width
    is_on_a_seam = np.abs(strips - strips.round()) * width <= _MARGIN * bodies.slacks.max()
    return joined(
        _links_along(bodies, rows, along + np.floor(strips) * length),
        _links_along(bodies, rows[is_on_a_seam], (along + strips.round() * length)[is_on_a_seam]),
    )


def _links_along(bodies: Bodies, rows: Array, along: Array) -> Pairs:
    """Sorted along a skew line, things in one place follow each other."""
    order = np.argsort(along)
    rows, along, margins = rows[order], along[order], _MARGIN * slack(bodies, rows[order])
    asked, found, step = np.arange(len(rows)), [Pairs(rows[:0], rows[:0])], 1
    while len(asked := asked[asked + step < len(rows)]):
        asked = asked[along[asked + step] - along[asked] <= margins[asked]]
        near = asked[
            np.abs(bodies.centres[rows[asked], 0] - bodies.centres[rows[asked + step], 0])
            <= margins[asked]
        ]
        pairs = Pairs(rows[near], rows[near + step])
        is_copy = _are_copies(bodies, pairs)
        found.append(pairs.take(is_copy))
        # One link is enough, so a heap of a thousand copies is not half a million pairs.
        asked, step = (
            np.setdiff1d(asked, near[is_copy], assume_unique=True) if is_copy.any() else asked,
            step + 1,
        )
    return joined(*found)


def _are_copies(bodies: Bodies, pairs: Pairs) -> Array:
    a, b = bodies.bounds[pairs.a], bodies.bounds[pairs.b]
    # Two coins, one upon the other, are closer than a touch.
    most = np.minimum(
        0.25 * (a[:, 1] - a[:, 0]) + 1e-3 * bodies.metre, slack(bodies, pairs.a)[:, None]
    )
    may = np.all(np.abs(a - b) <= most[:, None], axis=(1, 2))
    may = among(may, _have_as_many_triangles, bodies, pairs)
    return among(may, coincide, bodies, pairs)


def _have_as_many_triangles(bodies: Bodies, pairs: Pairs) -> Array:
    return np.equal(*map(bodies.triangles, pairs))
