"""Chains of nearby points, in numpy alone: importing a tree library takes longer than this runs."""

from collections.abc import Iterator

import numpy as np

from levelsense.arrays import Array, spread

_SAMPLES = 64
_BATCH = 8192  # points at a time, whose pairs stay in the processor's cache
_FEW = 100  # points, up to which every pair is quicker to try than to find
_MOST_CELLS = 2**20 - 4  # along an axis, so that three fit one integer
_ASKEW = np.array([0.8414, 0.5403, 0.0123])  # no grid or row of a level runs square to this


def usual_spacing(points: Array) -> float:
    """The median distance from a point (3, N) to its nearest neighbour, from a sample."""
    count = points.shape[1]
    ordered = points.take(np.argsort(_ASKEW @ points), axis=1)
    # In any direction's order, a nearest neighbour is seldom more than a few rows of points away.
    reach, spacings = 4 * int(count**0.5) + 64, []
    for index in range(0, count, -(-count // _SAMPLES)):
        around = ordered[:, max(index - reach, 0) : index + reach] - ordered[:, index, None]
        spacings.append(np.partition(np.einsum("ij,ij->j", around, around), 1)[1])
    return float(np.median(spacings)) ** 0.5


def chains(points: Array, link: float) -> Array:
    """A label for each point (3, N), shared by all that steps of about `link` or less can join."""
    points = points - points.min(axis=1, keepdims=True)
    link = max(link, 3 * points.max() / _MOST_CELLS)
    # One point stands for its small cell, which bounds the pairs however dense a heap is.
    small, cell_of = np.unique(_cells(points, link / 3), return_inverse=True)
    first = np.full(len(small), len(cell_of))  # `return_index` would sort several times slower
    np.minimum.at(first, cell_of, np.arange(len(cell_of)))
    cells = _cells(points.take(first, axis=1), link)
    order = np.argsort(cells)
    labels = np.empty(len(first), np.int64)
    labels[order] = components(
        len(first), *_pairs(points.take(first[order], axis=1), cells[order], link)
    )
    return labels[cell_of]


def _cells(points: Array, size: float) -> Array:
    x, y, z = (points / size).astype(np.int64) + 1
    return x << 42 | y << 21 | z


def _pairs(points: Array, cells: Array, link: float) -> tuple[Array, Array]:
    """Each pair within `link`, once. `cells` are sorted, so a column of three is one run."""
    if len(cells) <= _FEW:
        is_near = sum(np.square(axis[:, None] - axis) for axis in points) <= link**2
        first, second = np.nonzero(np.triu(is_near, 1))
        return first, second
    found = (
        pairs
        for start in range(0, len(cells), _BATCH)
        for pairs in _from(start, points, cells, link)
    )
    firsts, seconds = zip(*found, strict=True)
    return np.concatenate(firsts), np.concatenate(seconds)


def _from(start: int, points: Array, cells: Array, link: float) -> Iterator[tuple[Array, Array]]:
    """The pairs that begin in one batch of the points."""
    own = cells[start : start + _BATCH]
    rows = np.arange(len(own)) + start
    near = cells[start : np.searchsorted(cells, own[-1] + (1 << 42) + (1 << 21) + 2)]
    for east, north in (0, 0), (0, 1), (1, -1), (1, 0), (1, 1):
        middles = own + ((east << 42) + (north << 21))
        starts = np.searchsorted(near, middles - 1) + start if east or north else rows + 1
        b, a = spread(starts, np.searchsorted(near, middles + 2) + start - starts)
        a += start
        is_near = sum(np.square(axis.take(a) - axis.take(b)) for axis in points) <= link**2
        yield a[is_near].astype(np.int32), b[is_near].astype(np.int32)


def components(count: int, a: Array, b: Array) -> Array:
    """For each of so many things, the lowest one that a chain of links from `a` to `b` reaches."""
    roots = np.arange(count, dtype=np.int32)
    while len(a):
        np.minimum.at(roots, np.maximum(a, b), np.minimum(a, b))
        while ((higher := roots[roots]) != roots).any():
            roots = higher
        a, b = roots[a], roots[b]
        a, b = a[a != b], b[a != b]
    return roots
