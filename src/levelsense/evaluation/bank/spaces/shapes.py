"""Meshes, as a pair of points and triangles."""

from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull

from levelsense.arrays import Array

Mesh: TypeAlias = tuple[Array, Array]
Rectangle: TypeAlias = tuple[float, ...]  # x0, y0, x1, y1


def joined(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(points) for points, _ in meshes)])
    triangles = [each + start for (_, each), start in zip(meshes, starts, strict=False)]
    return np.vstack([points for points, _ in meshes]), np.vstack(triangles)


def flipped(mesh: Mesh) -> Mesh:
    return mesh[0], mesh[1][:, ::-1]


def sheet(corners: Sequence[Any]) -> Mesh:
    """One face of a convex polygon."""
    fan = [(0, index, index + 1) for index in range(1, len(corners) - 1)]
    return np.array(corners, float), np.array(fan)


def hull(points: ArrayLike) -> Mesh:
    """The closed convex solid round these points, facing outward."""
    points = np.array(points, float)
    found = ConvexHull(points)
    a, b, c = points[found.simplices].transpose(1, 0, 2)
    outward = (np.cross(b - a, c - a) * found.equations[:, :3]).sum(axis=1) > 0
    return points, np.where(outward[:, None], found.simplices, found.simplices[:, ::-1])


def box(*limits: float) -> Mesh:
    """From x0, y0, x1, y1, z0, z1: a box, or a sheet that faces up when it has no height."""
    x0, y0, x1, y1, z0, z1 = limits
    plan = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    if z0 == z1:
        return sheet([(x, y, z0) for x, y in plan])
    return hull([(x, y, z) for x, y in plan for z in (z0, z1)])


def around(outer: Rectangle, hole: Rectangle) -> list[Rectangle]:
    """The four rectangles that are left of one when a hole is cut in it."""
    (x0, y0, x1, y1), (a0, b0, a1, b1) = outer, hole
    parts = (x0, y0, a0, y1), (a1, y0, x1, y1), (a0, y0, a1, b0), (a0, b1, a1, y1)
    return [each for each in parts if each[2] - each[0] > 1e-6 and each[3] - each[1] > 1e-6]


def terrain(xs: Array, ys: Array, height: Callable[[Array, Array], Array]) -> Mesh:
    x, y = np.meshgrid(xs, ys, indexing="ij")
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    triangles = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    return np.stack([x, y, height(x, y)], axis=-1).reshape(-1, 3), triangles


def contour(values: Array, origin: Array, step: float) -> Mesh:
    """The surface where a sampled field is zero, facing its positive side (surface nets)."""
    quads, crossings = [], []
    for axis, (along, u, v) in enumerate(np.roll(np.eye(3, dtype=int), -k, 0) for k in range(3)):
        starts = np.argwhere(np.diff(values < 0, axis=axis))
        starts = starts[((starts - u - v) >= 0).all(axis=1)]
        here, there = values[tuple(starts.T)], values[tuple((starts + along).T)]
        cells = np.stack([starts - u - v, starts - v, starts, starts - u], axis=1)
        cells[here >= 0] = cells[here >= 0, ::-1]
        quads.append(np.ravel_multi_index(cells.T, values.shape).T)
        crossings.append(starts + np.outer(here / (here - there), along))
    _, corners, counts = np.unique(np.vstack(quads), return_inverse=True, return_counts=True)
    corners = corners.reshape(-1, 4)
    points = np.zeros((len(counts), 3))
    np.add.at(points, corners, np.vstack(crossings)[:, None])
    return origin + step * points / counts[:, None], corners[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)


def kept(mesh: Mesh, wanted: Callable[[Array], Array]) -> Mesh:
    """The triangles whose middles `wanted` accepts."""
    points, triangles = mesh
    triangles = triangles[wanted(points[triangles].mean(axis=1))]
    used, renumbered = np.unique(triangles, return_inverse=True)
    return points[used], renumbered.reshape(-1, 3)
