"""The room that a target is in, and that the camera therefore has to be in."""

import numpy as np

from levelsense.arrays import Array
from levelsense.spatial.bodies import DOWN, GROW, UP, Bodies
from levelsense.spatial.space.spaces import Space, spaces_of

_HALL = 30.0  # square metres
_WALL = 0.6  # metres by which a thing may reach out of its room
_STREET = 12.0  # metres
_TURNS = np.radians(np.arange(32) * 11.25 + 3)
_LEVEL = np.column_stack([np.sin(_TURNS), np.cos(_TURNS), 0 * _TURNS])


def room_of(bodies: Bodies, rows: Array, box: Array) -> Space | None:
    """That which holds most of the objects, unless they reach well beyond it."""
    own = bodies.parts[rows[0]] if len(rows) == 1 else np.zeros(2, np.int32)
    if (index := _site_round(bodies, box, own)) is None:
        return None
    site = spaces_of(bodies.level).site(index)
    holders = site.holders[np.isin(site.plan.rows, rows)]
    if 2 * np.count_nonzero(holders >= 0) < len(rows):
        return None
    space = Space(site, int(np.bincount(holders[holders >= 0]).argmax()))
    is_its = len(rows) == 1 or _is_within(box, space.room.box, bodies.metre)
    return space if is_its and space.is_listed and _is_hollow(space) else None


def room_round(bodies: Bodies, box: Array) -> Space | None:
    if _site_round(bodies, box, np.zeros(2, np.int32)) is None:
        return None
    space = spaces_of(bodies.level).at(box.mean(axis=0))
    if space is None or not _is_within(box, space.room.box, bodies.metre):
        return None
    # A box round the whole of a room cannot be seen from within it.
    is_small = np.ptp(box, axis=0)[:2].prod() <= max(space.room.area / 3, 1.1 * bodies.metre**2)
    return space if is_small and _is_hollow(space) else None


def _site_round(bodies: Bodies, box: Array, own: Array) -> int | None:
    """A site takes long to measure, so none is given for what plainly stands in a street."""
    sites, centre, world = spaces_of(bodies.level).sites, box.mean(axis=0), bodies.world
    index = sites.holding(centre)
    if index is None or not _is_within(box, sites.boxes[index], bodies.metre):
        return None
    above, below = bodies.owners(world.cast(centre, [UP, DOWN], only=bodies.drawn, own=own))
    site_area = np.ptp(sites.boxes[index, :, :2], axis=0).prod()
    if above >= 0 or below < 0 or bodies.sizes[below, :2].prod() <= site_area:
        return index
    eye = np.append(centre[:2], min(centre[2], box[0, 2] + bodies.metre) + 0.5 * bodies.metre)
    is_walled = world.blocked(eye, _LEVEL, _STREET * bodies.metre, only=bodies.drawn, own=own)
    return index if is_walled.mean() > 0.75 else None


def _is_hollow(space: Space) -> bool:
    """A block with something lost in it is no room, although a hall may be one closed mesh."""
    room, metre = space.room, space.site.plan.metre
    return not room.is_sealed_solid or room.area > _HALL * metre**2 or bool(space.openings)


def _is_within(box: Array, outer: Array, metre: float) -> bool:
    return bool(((box - outer) * GROW <= _WALL * metre)[:, :2].all())
