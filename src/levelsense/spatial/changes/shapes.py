"""Whether two objects have one shape, although their meshes are stored differently."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, area_normals, lengths, transform_points
from levelsense.scene.columns import Scene

_SAME = 0.0005  # of its diagonal: compression shifts vertices by less
_SAME_AREA = 0.02
_STILL = np.eye(4)[:3]


class Shape(NamedTuple):
    """In the world."""

    points: Array
    area: float
    pose: Array


def shape_of(scene: Scene, row: int) -> Shape:
    meshes, points, area = scene.meshes, [], 0.0
    for instance in scene.visible_instances(row):
        mesh, placed = scene.instances.meshes[instance], scene.instances.transforms[instance]
        start, stop = meshes.vertex_starts[mesh : mesh + 2]
        points.append(transform_points(placed, meshes.positions[start:stop]))
        area += lengths(area_normals(*meshes.corners(mesh, placed).swapaxes(0, 1))).sum() / 2
    return Shape(np.concatenate(points), float(area), scene.pivot(row))


def way_back(old: Shape, new: Shape, slack: float) -> tuple[Array | None, float]:
    """The motion (3, 4) that lays the new shape on the old. Or None, and how far they differ."""
    from scipy.spatial import KDTree

    tree, gaps = KDTree(old.points), []
    tolerance = slack + _SAME * np.linalg.norm(np.ptp(old.points, axis=0))
    for motion in _likely_motions(old, new):
        points = transform_points(motion, new.points)
        there, back = tree.query(points)[0], KDTree(points).query(old.points)[0]
        gaps.append(float(max(np.max(there), np.max(back))))
        scales = np.linalg.svd(motion[:, :3], compute_uv=False)
        least, most = new.area * scales[1] * scales[2], new.area * scales[0] * scales[1]
        if gaps[-1] <= tolerance and least * (1 - _SAME_AREA) <= old.area <= most * (
            1 + _SAME_AREA
        ):
            return motion, 0.0
    return None, min(gaps[:2])


def _likely_motions(old: Shape, new: Shape) -> Iterator[Array]:
    yield _STILL
    linear = old.pose[:, :3] @ np.linalg.pinv(new.pose[:, :3])
    yield np.column_stack([linear, old.pose[:, 3] - linear @ new.pose[:, 3]])
    # The rest are for motions that an exporter baked into the vertices.
    yield np.column_stack([np.eye(3), old.points.min(axis=0) - new.points.min(axis=0)])
    if len(old.points) == len(new.points):
        to, start = old.points.mean(axis=0), new.points.mean(axis=0)
        left, spreads, right = np.linalg.svd((old.points - to).T @ (new.points - start))
        left[:, 2] *= np.sign(np.linalg.det(left @ right))
        linear = left @ right * spreads.sum() / max(np.square(new.points - start).sum(), 1e-30)
        yield np.column_stack([linear, to - linear @ start])
