"""The separate areas of a level: those with a wide, empty band between them."""

import numpy as np

from levelsense.arrays import Array
from levelsense.level.revision import Revision
from levelsense.spatial.extent import Part
from levelsense.spatial.survey import survey_of

_LEAST_GAP = 0.15  # of the longer side of them all
_LEAST_SHARE, _LEAST_OBJECTS = 0.05, 10
_MOST_SAMPLED = 5000


def areas_of(level: Revision, rows: Array) -> list[Array]:
    """Boxes (2, 2) on the plan, the fullest first; none where all is of a piece."""
    rows = rows[:: len(rows) // _MOST_SAMPLED + 1]
    boxes = level.scene.objects.bounds[rows[survey_of(level).parts[rows] < Part.BACKDROP], :, :2]
    least = max(_LEAST_OBJECTS, _LEAST_SHARE * len(boxes))
    if len(boxes) < 2 * least:
        return []
    gap = _LEAST_GAP * np.ptp(boxes.reshape(-1, 2), axis=0).max()
    parts = [part for band in _split(boxes, 0, gap) for part in _split(band, 1, gap)]
    parts = sorted((each for each in parts if len(each) >= least), key=len, reverse=True)
    around = [np.stack([each[:, 0].min(axis=0), each[:, 1].max(axis=0)]) for each in parts]
    return around if len(around) > 1 else []


def are_in(area: Array, level: Revision, rows: Array) -> Array:
    x, y = (column[rows] for column in level.scene.objects.positions[:2])
    return (area[0, 0] <= x) & (x <= area[1, 0]) & (area[0, 1] <= y) & (y <= area[1, 1])


def _split(boxes: Array, axis: int, gap: float) -> list[Array]:
    boxes = boxes[np.argsort(boxes[:, 0, axis])]
    reached = np.maximum.accumulate(boxes[:-1, 1, axis])
    return np.split(boxes, np.flatnonzero(boxes[1:, 0, axis] - reached > gap) + 1)
