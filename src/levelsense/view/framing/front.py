"""The side that a thing is to be seen from."""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.catalog.natures import Nature, kinds_of, natures_of
from levelsense.spatial.bodies import Bodies
from levelsense.spatial.relations.facing import fronts
from levelsense.view.framing.shot import shares_of

_FRONTLESS = (Nature.STRUCTURE, Nature.FITTING, Nature.ROCK, Nature.PLANT, Nature.TREE)
_FLUSH = 0.3  # metres
_MOST_PARTS = 200
_EDGE_ON = 6.0  # depth over width, from which a thing is a sheet, and faces sideways


class Front(NamedTuple):
    direction: Array
    source: str  # shape, convention or opening
    is_two_sided: bool = False
    faces: int | None = None  # the object that stands before it
    is_binding: bool = True
    is_mere_shape: bool = False  # a high part of something that is not known for a seat

    def angles(self, offsets: Array) -> Array:
        """Degrees from the front to each offset (N, 3)."""
        cosines = offsets @ self.direction / lengths(offsets)
        cosines = np.abs(cosines) if self.is_two_sided else cosines
        return np.degrees(np.arccos(cosines.clip(-1, 1)))


def front_of(bodies: Bodies, row: int, spots: Array) -> Front | None:
    """Only a seat's back is sure. Any other front that is hard against something is a bad guess."""
    (direction,), (by_shape,) = fronts(bodies, np.array([row]))
    asset, (width, depth, _) = (
        bodies.scene.assets[bodies.scene.objects.assets[row]],
        bodies.sizes[row],
    )
    if not direction.any() and (side := _side_of_handles(bodies, row)) is not None:
        return Front(side, "shape", is_mere_shape=True)
    if not direction.any() or (
        natures_of([asset])[0] in _FRONTLESS if by_shape else depth > _EDGE_ON * width
    ):
        return None
    ahead = spots @ direction
    hits = bodies.world.cast(spots, direction, only=bodies.drawn, own=bodies.parts[row])
    gaps, owners = (ahead + hits["distance"] - ahead.max()) / bodies.metre, bodies.owners(hits)
    is_sure = by_shape and "seat" in kinds_of([asset])[0]
    is_binding = bool(is_sure or (gaps < _FLUSH).mean() < 0.6)
    if by_shape and not is_binding:
        return None
    faces = next(iter(shares_of(owners[gaps < 10 * _FLUSH], 1)), None)
    source = "shape" if by_shape else "convention"
    return Front(direction, source, False, faces, is_binding, bool(by_shape and not is_sure))


def _side_of_handles(bodies: Bodies, row: int) -> Array | None:
    """Of a unit whose doors and drawers are objects of their own."""
    scene, rows = bodies.scene, np.array([row])
    near = bodies.around(bodies.bounds[rows], _FLUSH / 3 * bodies.metre)[1]
    if len(near) > _MOST_PARTS:
        return None
    kinds = kinds_of([scene.assets[each] for each in scene.objects.assets[near]])
    handles = near[[not each.isdisjoint(("handle", "knob")) for each in kinds]]
    axis = bodies.sizes[row, :2].argmin()
    across, depth = bodies.axes(rows)[0, axis], bodies.sizes[row, axis]
    offsets = (bodies.centres[handles[handles != row]] - bodies.centres[row]) @ across
    sides = [each for each in (1, -1) if len(offsets) > 1 and (each * offsets > depth / 3).all()]
    return sides[0] * across if sides else None
