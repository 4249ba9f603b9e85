"""What can be seen from where. Glass and the clear parts of leaves hide nothing."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.spatial.bodies import Bodies
from levelsense.spatial.samples import inner_points
from levelsense.spatial.support import THICKEST_MAT, is_flat, is_shallow

if TYPE_CHECKING:
    from levelsense.geometry.world import Filter

SPOTS = 20  # on the thing that is looked at
_EYES = 5
_GLASS = 0.6  # the opacity below which one can make out what is behind


class Sight(NamedTuple):
    shares: Array  # (N,) of the spots, seen from at least one eye
    blockers: Array  # (N, SPOTS): what hides each spot from the first eye, or -1 where it is seen
    head_shares: Array  # (N,) seen from the first eye


class _SeeThrough(NamedTuple):
    only: "Filter"


def eyes_of(bodies: Bodies, rows: Array) -> Array:
    """Points (N, E, 3) in the upper half of each object; the first is where a head would be."""
    eyes = inner_points(bodies, rows, _EYES)
    eyes[..., 2] = np.maximum(eyes[..., 2], bodies.centres[rows, 2:])
    eyes[:, 0] = bodies.centres[rows] + (0, 0, 0.4) * bodies.sizes[rows]
    return eyes


def look(bodies: Bodies, eyes: Array, ignored: Array, spots: Array, own: Array) -> Sight:
    """From eyes (E, 3), through the objects `ignored`, at things' spots (N, K, 3).

    `own` (N, 2) is the instances of each thing, which do not hide it.
    """
    only = bodies.level.remembered(_SeeThrough, lambda: _see_through(bodies)).only
    only = only._replace(ignore=bodies.instances(ignored)[0])
    ends, owns = spots.reshape(-1, 3), own.repeat(spots.shape[1], axis=0)
    blockers = bodies.owners(bodies.world.cast(eyes[0], ends - eyes[0], 1, only=only, own=owns))
    head_shares = (blockers < 0).reshape(spots.shape[:2]).mean(axis=1)
    if len(hidden := np.flatnonzero(blockers >= 0)) and len(eyes) > 1:
        starts, asked = eyes[1:].repeat(len(hidden), axis=0), np.tile(hidden, len(eyes) - 1)
        runs, owns = ends[asked] - starts, owns[asked]
        blocked = bodies.world.blocked(starts, runs, 1, only=only, own=owns, are_in_order=True)
        blockers[asked[~blocked]] = -1
    blockers = blockers.reshape(spots.shape[:2])
    return Sight((blockers < 0).mean(axis=1), blockers, head_shares)


def look_at_objects(bodies: Bodies, eyes: Array, ignored: Array, rows: Array) -> Sight:
    return look(bodies, eyes, ignored, spots_on(bodies, rows, eyes[0]), bodies.parts[rows])


def trays_between(bodies: Bodies, a: int, b: int) -> Array:
    """The shallow things that the higher of two lies on: they hide neither from the other."""
    upper = max(a, b, key=lambda row: bodies.bounds[row, 0, 2])
    box = bodies.bounds[[upper]]
    box[0, :, 2] = box[0, 0, 2] - THICKEST_MAT * bodies.metre, box[0, 0, 2]
    rows = bodies.around(box, bodies.slacks[upper])[1]
    return rows[(is_shallow(bodies, rows) | is_flat(bodies, rows)) & (rows != a) & (rows != b)]


def spots_on(bodies: Bodies, rows: Array, eye: Array) -> Array:
    """Spread over each object, with one where it is nearest, lest a vast thing be missed."""
    spots = inner_points(bodies, rows, SPOTS)
    nearest = bodies.nearest_on(rows, np.tile(eye, (len(rows), 1))).points
    inward = bodies.centres[rows] - nearest
    shares = np.minimum(0.15, 0.15 * bodies.metre / np.maximum(lengths(inward), 1e-9))
    spots[:, 0] = nearest + shares[:, None] * inward
    return spots


def _see_through(bodies: Bodies) -> _SeeThrough:
    from levelsense.level.textures import surfaces_of
    from levelsense.scene.surfaces import has_cutouts, seen_through

    materials = bodies.scene.materials
    is_glass = np.array(
        [each.alpha == "blend" and each.opacity < _GLASS for each in materials], bool
    )
    if not (is_glass.any() or has_cutouts(bodies.scene)):
        return _SeeThrough(bodies.drawn)
    cutouts = seen_through(bodies.scene, is_glass, surfaces_of(bodies.level))
    return _SeeThrough(bodies.drawn._replace(cutouts=cutouts))
