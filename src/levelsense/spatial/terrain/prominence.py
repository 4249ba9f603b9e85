"""How far each summit stands above the ground that joins it to a higher one."""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.geometry.kernel import kernel
from levelsense.spatial.joining import root_of

_UNSEEN, _OUTSIDE = -1, 0  # the padded grid's first cell is outside


class Summit(NamedTuple):
    cell: tuple[int, int]
    closure: float  # above the lowest contour that closes round it without leaving the ground
    prominence: float  # above the pass to higher ground; infinite for the highest
    box: Array  # (2, 2): the first and last cell above that pass


def summits_of(heights: Array, least: float) -> list[Summit]:
    """Those with a closure of `least` or more, so that an edge, or a NaN, makes no summit."""
    padded = np.pad(heights, 1, constant_values=np.nan)
    flat, width = padded.ravel(), padded.shape[1]
    known = np.isfinite(flat)
    order = np.flatnonzero(known)[np.argsort(-flat[known])]
    places = np.column_stack(np.divmod(np.arange(len(flat), dtype=np.int32), width))
    closures, prominences = np.where(known, np.inf, 0), np.where(known, np.inf, 0)
    for beyond, drops in (_OUTSIDE, closures), (_UNSEEN, prominences):
        boxes = np.stack([places, places], axis=1)
        _flood(flat, order, width, np.where(known, _UNSEEN, beyond), boxes, drops)
    return [
        Summit((at // width - 1, at % width - 1), closures[at], prominences[at], boxes[at] - 1)
        for at in np.flatnonzero(closures >= least).tolist()
    ]


@kernel
def _flood(
    heights: Array, order: Array, width: int, parents: Array, boxes: Array, prominences: Array
) -> None:
    """Water falls. Where two islands meet the lower one ends, and the outside is above all."""
    for cell in order:
        parents[cell] = cell
        for around in range(9):
            neighbour = cell + (around // 3 - 1) * width + around % 3 - 1
            if parents[neighbour] == _UNSEEN:
                continue
            lower, higher = root_of(parents, cell), root_of(parents, neighbour)
            if lower == higher:
                continue
            if lower == _OUTSIDE or (higher != _OUTSIDE and heights[lower] > heights[higher]):
                lower, higher = higher, lower
            parents[lower], prominences[lower] = higher, heights[lower] - heights[cell]
            for axis in range(2):
                boxes[higher, 0, axis] = min(boxes[higher, 0, axis], boxes[lower, 0, axis])
                boxes[higher, 1, axis] = max(boxes[higher, 1, axis], boxes[lower, 1, axis])
