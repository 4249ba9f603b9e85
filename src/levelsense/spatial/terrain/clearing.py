"""The widest circle of a flat on which nothing stands."""

import numpy as np
from scipy import ndimage

from levelsense.arrays import Array
from levelsense.level.revision import Revision
from levelsense.spatial.bodies import UP, bodies_of
from levelsense.spatial.extent import Part
from levelsense.spatial.survey import survey_of
from levelsense.spatial.terrain.land import STEEP, Heightfield

_ANKLE, _HEAD = 0.1, 2.0  # metres; what lies between these heights is in the way
_SKIN = 0.01  # metres


def widest_clearing(
    level: Revision, field: Heightfield, rows: Array, columns: Array
) -> tuple[int, float]:
    """Which of the flat's cells is its middle, and its diameter."""
    is_content = survey_of(level).parts == Part.CONTENT
    is_content[field.objects[rows, columns]] = False
    boxes = level.scene.objects.bounds[is_content]
    first = np.array([rows.min(), columns.min()])
    cells = rows - first[0], columns - first[1]
    is_free = np.zeros((cells[0].max() + 1, cells[1].max() + 1), bool)
    is_free[cells] = field.inclines[rows, columns] < STEEP
    heights = field.heights[rows, columns]
    is_in_the_way = (boxes[:, 1, 2] > heights.min() + _ANKLE * field.metre) & (
        boxes[:, 0, 2] < heights.max() + _HEAD * field.metre
    )
    grid = field.grid
    corners = (boxes[is_in_the_way][:, :, 1::-1] - (grid.south, grid.west)) / grid.cell - first
    is_free &= ~_covered(corners, is_free.shape)
    is_free[cells] &= ~_under_the_grounds_own(level, field, rows, columns)
    room = ndimage.distance_transform_edt(np.pad(is_free, 1))[1:-1, 1:-1][cells]
    return int(room.argmax()), max(2 * float(room.max()) - 1, 0) * grid.cell


def _under_the_grounds_own(
    level: Revision, field: Heightfield, rows: Array, columns: Array
) -> Array:
    """A tent may be merged into the ground's mesh, and then has no box."""
    owners, heights = field.objects[rows, columns], field.heights[rows, columns]
    feet = np.column_stack([*field.grid.centres(rows, columns), heights + _SKIN * field.metre])
    is_under = level.scene.objects.bounds[owners, 1, 2] > feet[:, 2]
    if is_under.any():
        hits = bodies_of(level).cast_at(owners[is_under], feet[is_under, None], UP)
        is_under[is_under] = hits["distance"][:, 0] < _HEAD * field.metre
    return is_under


def _covered(corners: Array, shape: tuple[int, ...]) -> Array:
    """The cells that rectangles (N, 2, 2) reach into, by summing marks at their corners."""
    low, high = np.floor(corners[:, 0]), np.floor(corners[:, 1]) + 1
    (south, west), (north, east) = (each.clip(0, shape).astype(int).T for each in (low, high))
    marks = np.zeros((shape[0] + 1, shape[1] + 1), np.int32)
    for at, sign in (
        ((south, west), 1),
        ((south, east), -1),
        ((north, west), -1),
        ((north, east), 1),
    ):
        np.add.at(marks, at, sign)
    return marks.cumsum(axis=0).cumsum(axis=1)[:-1, :-1] > 0
