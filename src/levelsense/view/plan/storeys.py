"""Which rooms a plan lays open, and how high its cut runs over each part of the map."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import ndimage

from levelsense.arrays import Array
from levelsense.level.revision import Revision
from levelsense.spatial.bodies import bodies_of
from levelsense.spatial.space.spaces import Space
from levelsense.spatial.terrain.land import land_of
from levelsense.view.plan.sheet import Grid, Sheet

# All in metres.
CUT = 1.2  # above the floor
STOREY = 1.9  # between floors
_SAME_FLOOR = (-0.6, 1.18)  # a dip or a table does not move the cut
_LEDGE = 0.3  # by which the cut clears the edge of a higher floor
_EAVES = 1.5  # round the rooms, within which the ground is cut too
_TERRACE = 0.5
_STACKED = 0.3  # the share of a room that lies over or under another storey's


class Storey(NamedTuple):
    spaces: list[Space]
    hidden: list[Space]  # above or below those
    floor: float  # the commonest, and the only one where there are no rooms


class Cut(NamedTuple):
    grid: Grid
    heights: Array
    rooms: Array  # the nearest of the storey's spaces
    gaps: Array  # how far off it is


def storey_among(spaces: Sequence[Space], wanted: Space | None) -> Storey:
    """One room of each stack: level with the wanted one, or else with the site's main floor.

    A sheet shows more than its subject, so every room of these spaces' sites is taken.
    """
    shown, hidden = list[Space](), list[Space]()
    for site in dict.fromkeys(space.site for space in spaces):
        rooms = list(dict.fromkeys([*site.spaces, *(each for each in spaces if each.site is site)]))
        kept = _unstacked(rooms, floor_of(wanted) if wanted and wanted.site is site else None)
        shown += kept
        hidden += [each for each in rooms if each not in kept]
    return Storey(shown, hidden, floor_of(wanted) if wanted else _main_floor(shown))


def floor_of(space: Space) -> float:
    return float(space.room.middle[2])


def _main_floor(spaces: list[Space]) -> float:
    """The lowest of the floors that have most room."""
    floors, areas = np.array([(floor_of(each), each.room.area) for each in spaces]).T
    sums = (np.abs(floors[:, None] - floors) < STOREY / 2 * spaces[0].site.plan.metre) @ areas
    lowest = floors[sums >= 0.7 * sums.max()].min()
    return float(floors[np.argmax(areas * (np.abs(floors - lowest) < 0.5))])


def _unstacked(spaces: list[Space], asked: float | None) -> list[Space]:
    plan = spaces[0].site.plan
    height, step = _main_floor(spaces) if asked is None else asked, STOREY * plan.metre
    taken = np.full(plan.lattice.cuts.shape[:2], np.nan)
    kept, is_upstairs = [], False
    for space in sorted(spaces, key=lambda each: abs(floor_of(each) - height)):
        x, y, _ = plan.floors.cells[space.room.spots].T
        rises = taken[x, y] - floor_of(space)
        if (np.abs(rises) > step).mean() < _STACKED:
            kept.append(space)
            taken[x, y] = floor_of(space)
        else:
            is_upstairs |= bool((rises > step).any())
    # From upstairs, a yard or a low wing is seen from above.
    lowest = height - step if is_upstairs and asked is not None else -np.inf
    return [each for each in spaces if each in kept and floor_of(each) > lowest]


def cut_over(level: Revision, storey: Storey, sheet: Sheet) -> Cut:
    metre = bodies_of(level).metre
    steps = [each.site.plan.lattice.step for each in storey.spaces]
    grid = sheet.grid(1.02 * max([sheet.scale, *steps]))
    floors, rooms = np.full(grid.shape, np.inf), np.full(grid.shape, -1, np.int32)
    for index, space in enumerate(storey.spaces):
        x, y, z = _floor_points(space, sheet.box).T
        np.minimum.at(floors, grid.cells(x, y), z)
        rooms[grid.cells(x, y)] = index
    if (rooms < 0).all():
        flat = np.full(grid.shape, storey.floor + CUT * metre)
        return Cut(grid, flat, rooms, np.full(grid.shape, np.inf))
    gaps, nearest = ndimage.distance_transform_edt(rooms < 0, grid.cell, return_indices=True)
    floors, rooms = floors[tuple(nearest)], rooms[tuple(nearest)]
    # The cut clears the edge of a higher floor, but never by rising through a ceiling.
    heights = np.array([each.room.height or np.inf for each in storey.spaces])
    ledges = ndimage.maximum_filter(floors, 2 * int(np.ceil(_LEDGE * metre / grid.cell)) + 1)
    floors = np.minimum(ledges, floors + (heights - (CUT + _LEDGE) * metre).clip(0)[rooms])
    # Away from the rooms it rides over the ground, in steps, since a level run takes one ray.
    ground = np.rint(_ground(level, grid) / (_TERRACE * metre)) * _TERRACE * metre
    is_hill = (gaps > _EAVES * metre) & (ground > floors + _TERRACE * metre)
    return Cut(grid, np.where(is_hill, ground, floors) + CUT * metre, rooms, gaps)


def _floor_points(space: Space, box: Array) -> Array:
    plan = space.site.plan
    points = plan.lattice.points(plan.floors.cells[space.room.spots])
    rises = (points[:, 2] - floor_of(space)) / plan.metre
    points[(_SAME_FLOOR[0] < rises) & (rises < _SAME_FLOOR[1]), 2] = floor_of(space)
    return points[((box[0] <= points) & (points <= box[1])).all(axis=1)]


def _ground(level: Revision, grid: Grid) -> Array:
    """Its height near each cell, which is only known on a grid of its own."""
    if (land := land_of(level)) is None:
        return np.full(grid.shape, -np.inf)
    heights = ndimage.maximum_filter(np.nan_to_num(land.field.heights, nan=-np.inf), 5)
    own = land.field.grid
    corner = np.array([own.west, own.south])
    box = np.stack([corner, corner + own.cell * np.array([own.columns, own.rows])])
    return Grid(box, own.shape).resampled(heights[::-1], grid)
