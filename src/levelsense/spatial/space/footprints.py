"""Many boxes on the map: which stand together, and which hold a point."""

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, box_around, spread
from levelsense.geometry.kernel import kernel
from levelsense.spatial.joining import root_of

_MOST_CELLS = 4096  # along a side


def huddles(boxes: Array, reaches: Array | float, cell: float) -> Array:
    """Labels from 0, shared by boxes whose reaches meet, give or take a cell."""
    reaches = np.reshape(reaches, (-1, 1))
    whole, margin = box_around(boxes)[:, :2], reaches.max(initial=0) + cell
    cell = max(cell, (np.ptp(whole, axis=0).max() + 2 * margin) / _MOST_CELLS)
    low, high = (
        ((each - (whole[0] - margin)) / cell).astype(np.int32)
        for each in (boxes[:, 0, :2] - reaches, boxes[:, 1, :2] + reaches)
    )
    roots = np.arange(len(boxes), dtype=np.int32)
    _join(low, high, np.zeros([each.max(initial=0) + 1 for each in high.T], np.int32), roots)
    return (np.cumsum(roots == np.arange(len(roots))) - 1)[roots]


@kernel
def _join(low: Array, high: Array, latest: Array, roots: Array) -> None:
    """Each cell keeps the latest box on it, counted from 1."""
    for box in range(len(roots)):
        for x in range(low[box, 0], high[box, 0] + 1):
            for y in range(low[box, 1], high[box, 1] + 1):
                if latest[x, y]:
                    a, b = root_of(roots, box), root_of(roots, latest[x, y] - 1)
                    roots[max(a, b)] = min(a, b)
                latest[x, y] = box + 1
    for box in range(len(roots)):
        roots[box] = root_of(roots, box)


def boxes_around(boxes: Array, labels: Array) -> Array:
    """One for each label."""
    result = np.full((2, 3, labels.max(initial=-1) + 1), np.inf)
    result[1] = -np.inf
    for axis in range(3):
        np.minimum.at(result[0, axis], labels, boxes[:, 0, axis].astype(float))
        np.maximum.at(result[1, axis], labels, boxes[:, 1, axis].astype(float))
    return np.ascontiguousarray(result.transpose(2, 0, 1))


def cells_under(ranges: Array) -> tuple[Array, Array]:
    """Every cell (K, 2) in some ranges of cells (N, 2, 2), and the range that each is in."""
    counts = ranges[:, 1] - ranges[:, 0] + 1
    turns, rows = spread(np.zeros(len(ranges), int), counts[:, 0] * counts[:, 1])
    return ranges[rows, 0] + np.column_stack(np.divmod(turns, counts[rows, 1])), rows


class Atlas(Struct):
    """Boxes, filed under the cells of the map that they touch."""

    boxes: Array
    cell: float
    keys: Array  # sorted
    rows: Array

    @classmethod
    def of(cls, boxes: Array, cell: float) -> "Atlas":
        cell = max(cell, float(np.ptp(boxes[..., :2], axis=1).max(initial=0)) / 256)
        cells, rows = cells_under((boxes[..., :2] // cell).astype(np.int64))
        order = np.argsort(_keys(cells), kind="stable")
        return cls(boxes, cell, _keys(cells)[order], rows[order])

    def first_round(self, boxes: Array) -> Array:
        """For each of some other boxes, the first that it lies wholly in, or -1."""
        keys = _keys((boxes[:, 0, :2] // self.cell).clip(-(2**30), 2**30).astype(np.int64))
        starts = np.searchsorted(self.keys, keys)
        filed, asked = spread(starts, np.searchsorted(self.keys, keys, "right") - starts)
        outer, inner = self.boxes[self.rows[filed]], boxes[asked]
        is_in = ((outer[:, 0] <= inner[:, 0]) & (inner[:, 1] <= outer[:, 1])).all(axis=1)
        held, first = np.unique(asked[is_in], return_index=True)
        result = np.full(len(boxes), -1)
        result[held] = self.rows[filed[is_in][first]]
        return result


def _keys(cells: Array) -> Array:
    return (cells[:, 0] << 32) + cells[:, 1]
