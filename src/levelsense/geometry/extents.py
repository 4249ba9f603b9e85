"""Exact bounds of placed meshes, from their vertices and not from their boxes."""

import numpy as np

from levelsense.arrays import Array, group_rows

_BATCH = 60_000  # products at a time, which stay in the processor's cache
_WORTH_A_HULL = 100_000_000  # products
_WORTH_AN_OUTLINE = 500  # rows
_ROWS = 4096
_NOISE = 1e-7  # radians of tilt, which is no more than float32 leaves of none
_TURNS = np.exp(-2j * np.pi * np.arange(16) / 16)  # each brings a direction round to the east


def extents_along(
    positions: Array, vertex_starts: Array, meshes: Array, directions: Array
) -> Array:
    """The least and greatest dot product (N, 2, K) of a mesh's vertices with K directions.

    Row `i` takes the mesh `meshes[i]` and `directions[i]`, which is (K, 3) in the mesh's space.
    """
    count = directions.shape[1]
    extents = np.empty((len(meshes), 2, count))
    is_common = np.bincount(meshes)[meshes] > _WORTH_AN_OUTLINE
    for group, rows in group_rows(2 * meshes + (is_common & _are_square(directions))):
        mesh, is_upright = divmod(group, 2)
        points = positions[vertex_starts[mesh] : vertex_starts[mesh + 1]].astype(np.float64)
        if is_upright:
            points = _outline(points)
        elif len(rows) > 100 and len(rows) * len(points) * count > _WORTH_A_HULL:
            points = _hull(points)
        size = max(_BATCH // (len(points) * count), 1)
        for start in range(0, len(rows), size):
            part = rows[start : start + size]
            flat = directions[part].reshape(-1, 3)
            # numpy reduces quickly only while the longer side of the table is contiguous.
            products = (flat @ points.T).T if len(points) > len(flat) else points @ flat.T
            extents[part, 0] = products.min(axis=0).reshape(-1, count)
            extents[part, 1] = products.max(axis=0).reshape(-1, count)
    return extents


def world_bounds(positions: Array, vertex_starts: Array, meshes: Array, transforms: Array) -> Array:
    """The least and greatest corner (N, 2, 3) of each placed mesh."""
    bounds = extents_along(positions, vertex_starts, meshes, transforms[:, :, :3])
    bounds += transforms[:, None, :, 3]
    return bounds


def _are_square(directions: Array) -> Array:
    """Whether all of a row's directions are level or plumb, as those of an upright thing are."""
    result = np.empty(len(directions), bool)
    for start in range(0, len(result), _ROWS):
        x, y, z = np.abs(directions[start : start + _ROWS].T)
        level = x + y
        result[start : start + _ROWS] = (np.minimum(level, z) <= _NOISE * (level + z)).all(axis=0)
    return result


def _outline(points: Array) -> Array:
    """The lowest, the highest, and those that may be outermost when seen from above."""
    plan = points[:, 0] + 1j * points[:, 1]
    corners = np.array([(plan * turn).real.argmax() for turn in _TURNS])
    is_kept = np.zeros(len(points), bool)
    # Whatever is within the polygon of these corners is outermost in no direction.
    for start, stop in zip(plan[corners], np.roll(plan[corners], -1), strict=True):
        is_kept |= ((plan - start) * (stop - start).conjugate()).imag < 0
    is_kept[[*corners, points[:, 2].argmin(), points[:, 2].argmax()]] = True
    return points[is_kept]


def _hull(points: Array) -> Array:
    from scipy.spatial import ConvexHull

    points = np.unique(points, axis=0)
    # Joggling lets flat meshes through; the points that are kept are the exact ones.
    return points[ConvexHull(points, qhull_options="QJ").vertices] if len(points) > 8 else points
