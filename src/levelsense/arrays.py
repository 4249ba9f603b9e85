"""Array helpers that every layer uses. Docstrings give shapes and element types."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Point: TypeAlias = tuple[float, float, float]

ALIGNMENT = 64
CORNER_PICKS = np.indices((2, 2, 2)).reshape(3, -1).T  # by axis: 0 for the low side, 1 the high


def to_point(values: Array) -> Point:
    x, y, z = values.tolist()
    return (x, y, z)


def starts_of(lengths: Array | list[int]) -> Array:
    """Where each run starts when runs of these lengths lie end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def spread(starts: Array, counts: Array) -> tuple[Array, Array]:
    """Every index in the runs that have these starts and lengths, and the run that each is in."""
    runs = np.repeat(np.arange(len(counts)), counts)
    return np.arange(len(runs)) + (starts - starts_of(counts)[:-1])[runs], runs


def least_of_each(labels: Array, values: Array) -> Array:
    """For each label that occurs, in order, the index of its least value."""
    order = np.lexsort((values, labels))
    return order[np.diff(labels[order], prepend=-1) != 0]


def lengths(vectors: Array) -> Array:
    return np.sqrt(np.einsum("...i,...i->...", vectors, vectors))


def area_normals(a: Array, b: Array, c: Array) -> Array:
    """Square to the triangles with these corners, and as long as twice their areas."""
    return np.cross(b - a, c - a)


def box_gaps(a: Array, b: Array) -> Array:
    """The distance between boxes (..., 2, 3), which that between their contents never undercuts."""
    return lengths(
        np.maximum(np.maximum(a[..., 0, :] - b[..., 1, :], b[..., 0, :] - a[..., 1, :]), 0)
    )


def translations(offsets: Array) -> Array:
    """Affine transforms (N, 3, 4) that move by offsets (N, 3)."""
    return np.concatenate([np.broadcast_to(np.eye(3), (len(offsets), 3, 3)), offsets[..., None]], 2)


def compose(outer: Array, inner: Array) -> Array:
    """The affine transforms (..., 3, 4) that apply `inner`, then `outer`."""
    result = outer[..., :3] @ inner
    result[..., 3] += outer[..., 3]
    return result


def determinants(transforms: Array) -> Array:
    """Of affine transforms (N, 3, 4); many times quicker than LAPACK for so small a matrix."""
    a, b, c, _, d, e, f, _, g, h, i, _ = transforms.reshape(-1, 12).T
    return a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)


def transform_points(transform: Array, points: Array) -> Array:
    """Points (N, 3) moved by one affine transform (3, 4)."""
    return points @ transform[:, :3].T + transform[:, 3]


def transform_box(transforms: Array, boxes: Array) -> Array:
    """The upright boxes (..., 2, 3) around boxes that affine transforms have moved."""
    linear, halves = transforms[..., :3], np.diff(boxes, axis=-2) / 2
    centres = boxes.mean(axis=-2, keepdims=True) @ linear.mT + transforms[..., None, :, 3]
    return centres + halves @ np.abs(linear).mT * np.array([[-1], [1]])


def box_corners(boxes: Array) -> Array:
    """The eight corners (N * 8, 3) of each of the boxes (N, 2, 3)."""
    return boxes.reshape(-1, 2, 3)[:, CORNER_PICKS, [0, 1, 2]].reshape(-1, 3)


def group_rows(labels: Array) -> Iterator[tuple[int, Array]]:
    """Each label that occurs, with the rows that have it. Labels are not negative."""
    counts = np.bincount(labels)
    # numpy sorts 16-bit integers by radix, several times quicker than wider ones.
    order = np.argsort(labels.astype(np.min_scalar_type(len(counts))), kind="stable")
    starts = starts_of(counts).tolist()
    for label in np.flatnonzero(counts).tolist():
        yield label, order[starts[label] : starts[label + 1]]


def top(values: Array, count: int) -> Array:
    """The indices of the largest values, largest first; of equal values, the earliest."""
    if len(values) <= count:
        return np.argsort(-values, kind="stable")
    least = np.partition(values, -count)[-count]
    above = np.flatnonzero(values > least)
    above = above[np.argsort(-values[above], kind="stable")]
    return np.concatenate([above, np.flatnonzero(values == least)[: count - len(above)]])


def commonest_first(values: Array) -> Array:
    """Each value once; of equally common ones, the least first."""
    distinct, counts = np.unique(values, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")]


def box_around(boxes: Array, rows: Array | None = None) -> Array:
    """The box (2, 3) around boxes (N, 2, 3), or around some of them. Zeros where there are none."""
    flat = (boxes if rows is None else boxes.take(rows, axis=0)).reshape(-1, 6)
    if not len(flat):
        return np.zeros((2, 3))
    # numpy reduces long rows many times quicker than short ones, so blocks are folded first.
    whole = len(flat) // 256 * 256
    if whole:
        blocks = flat[:whole].reshape(-1, 256 * 6)
        folded = blocks.min(axis=0).reshape(-1, 6), blocks.max(axis=0).reshape(-1, 6)
        flat = np.concatenate([*folded, flat[whole:]])
    return np.stack([flat[:, :3].min(axis=0), flat[:, 3:].max(axis=0)])


def overlapping(boxes: Array, box: Array) -> Array:
    """Whether each of the boxes (N, 2, 3) touches the box."""
    touching = np.ones(len(boxes), bool)
    for axis in np.flatnonzero(np.isfinite(box).any(axis=0)):
        touching &= (boxes[:, 0, axis] <= box[1, axis]) & (boxes[:, 1, axis] >= box[0, axis])
    return touching


def centred_in(columns: Array, box: Array) -> Array:
    """The points (3, N) in the box or on its faces, to a hundredth of a millimetre."""
    inside = np.ones(columns.shape[1], bool)
    for column, low, high in zip(columns, box[0] - 1e-5, box[1] + 1e-5, strict=True):
        inside &= (column >= low) & (column <= high)
    return np.flatnonzero(inside)


def aligned_empty(count: int, dtype: type) -> Array:
    """An array that starts on a cache line."""
    size = count * np.dtype(dtype).itemsize
    raw = np.empty(size + ALIGNMENT, np.uint8)
    start = -raw.ctypes.data % ALIGNMENT
    return raw[start : start + size].view(dtype)
