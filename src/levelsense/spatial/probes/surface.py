"""Points that are spread evenly over an object's surface."""

import numpy as np

from levelsense.arrays import Array
from levelsense.geometry.kernel import kernel, step
from levelsense.geometry.vectors import along, cross, dot, minus, row_of, scaled, set_row
from levelsense.spatial.probes.points import placed
from levelsense.spatial.probes.probe import Probe


@step
def _determinant(transform: Array) -> float:
    return float(dot(row_of(transform, 0), cross(row_of(transform, 1), row_of(transform, 2))))


@step
def _area(probe: Probe, areas: Array, instance: int) -> float:
    scale = abs(_determinant(probe.shapes.transforms[instance])) ** (2 / 3)
    return float(areas[probe.shapes.placed[instance]] * scale + 1e-30)


@step
def _triangle_at(totals: Array, low: int, high: int, total: float) -> int:
    """The last one, of those from `low` and before `high`, that starts below this total."""
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if totals[middle] < total else (low, middle)
    return low


@kernel
def spread_over(
    probe: Probe,
    rows: Array,
    meshes: tuple[Array, Array, Array, Array, Array],
    points: Array,
    normals: Array,
    start: int,
    stop: int,
) -> None:
    """Fill `points` (N, K, 3), and `normals` if it has rows. In `totals` each mesh spans one."""
    (positions, triangles, starts, areas, totals), count = meshes, points.shape[1]
    for index in range(start, stop):
        instance, last = probe.shapes.parts[rows[index], 0], probe.shapes.parts[rows[index], 1] - 1
        whole, passed, area = 0.0, 0.0, _area(probe, areas, instance)
        for each in range(instance, last + 1):
            whole += _area(probe, areas, each)
        for turn in range(count):
            goal = whole * (turn + 0.5) / count
            while passed + area <= goal and instance < last:
                passed, instance = passed + area, instance + 1
                area = _area(probe, areas, instance)
            mesh, transform = probe.shapes.placed[instance], probe.shapes.transforms[instance]
            within = min(max((goal - passed) / area, 1e-6), 1 - 1e-6)
            corners = triangles[_triangle_at(totals, starts[mesh], starts[mesh + 1], mesh + within)]
            a = placed(transform, row_of(positions, corners[0]))
            side_u = minus(placed(transform, row_of(positions, corners[1])), a)
            side_v = minus(placed(transform, row_of(positions, corners[2])), a)
            # Two irrational steps fill a square evenly, and its far half is folded over.
            u, v = 0.5 + 0.7548776662 * (turn + 1), 0.5 + 0.5698402910 * (turn + 1)
            u, v = u - np.floor(u), v - np.floor(v)
            u, v = (1 - u, 1 - v) if u + v > 1 else (u, v)
            set_row(points[index], turn, along(along(a, side_u, u), side_v, v))
            if len(normals):
                normal = cross(side_u, side_v)
                scale = np.sign(_determinant(transform)) / (np.sqrt(dot(normal, normal)) + 1e-300)
                set_row(normals[index], turn, scaled(normal, scale))
