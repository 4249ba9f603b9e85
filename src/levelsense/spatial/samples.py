"""Telling points of objects, from which rays are cast."""

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, lengths
from levelsense.level.revision import Revision
from levelsense.scene.columns import Meshes
from levelsense.spatial.bodies import Bodies, floats
from levelsense.spatial.probes import rules

COMPASS = rules.COMPASS


def outermost(bodies: Bodies, rows: Array, directions: Array) -> Array:
    """Each object's farthest vertex along each of its directions (N, K, 3)."""
    from levelsense.spatial.probes import points

    found = np.empty(directions.shape)
    bodies.probe(points.outermost, rows, floats(directions), found)
    return found


def tips(bodies: Bodies, rows: Array, way: Array) -> Array:
    """Eight points (N, 8, 3) round each object's very bottom or top, as `way` is down or up."""
    from levelsense.spatial.probes import points

    found = np.empty((len(rows), rules.TIPS, 3))
    bodies.probe(points.tips, rows, float(way[2]), found)
    return found


def turned_centres(bodies: Bodies, rows: Array) -> Array:
    """The centres of the boxes that are turned with the objects."""
    return _grids(bodies, rows)[1]


def plan_grid(bodies: Bodies, rows: Array) -> Array:
    """Points (N, 25, 3) spread over each object's plan, at half its height."""
    return _grids(bodies, rows)[0]


def _grids(bodies: Bodies, rows: Array) -> tuple[Array, Array]:
    from levelsense.spatial.probes import points

    found = np.empty((len(rows), rules.CELLS, 3)), np.empty((len(rows), 3))
    bodies.probe(points.grids, rows, *found)
    return found


class _RunningAreas(Struct):
    totals: Array  # (triangles + 1,): each mesh's triangles share a span of one


def running_areas(level: Revision) -> Array:
    def work_out() -> _RunningAreas:
        known = running_areas(level.posed_from.base) if level.posed_from else np.zeros(1)
        return _RunningAreas(
            np.append(known, known[-1] + _running_shares(level.scene.meshes, len(known) - 1))
        )

    return level.of_meshes(_RunningAreas, work_out).totals


def _running_shares(meshes: Meshes, first: int) -> Array:
    """From this triangle on."""
    starts = meshes.triangle_starts[meshes.triangle_starts >= first] - first
    areas = lengths(meshes.area_normals(first).astype(float)) + 1e-30
    wholes = np.add.reduceat(areas, starts[:-1])
    return np.cumsum(areas / np.repeat(wholes, np.diff(starts)))


def surface_points(bodies: Bodies, rows: Array, count: int) -> Array:
    """Points (N, count, 3) spread evenly over each object's surface, the same at every call."""
    return _spread_over(bodies, rows, count, np.empty((0, count, 3)))


def surface_with_normals(bodies: Bodies, rows: Array, count: int) -> tuple[Array, Array]:
    """The same points, and the unit vector out of the surface at each."""
    normals = np.empty((len(rows), count, 3))
    return _spread_over(bodies, rows, count, normals), normals


def _spread_over(bodies: Bodies, rows: Array, count: int, normals: Array) -> Array:
    from levelsense.spatial.probes.surface import spread_over

    meshes, points = bodies.scene.meshes, np.empty((len(rows), count, 3))
    shapes = meshes.positions, meshes.triangles, meshes.triangle_starts, meshes.areas
    bodies.probe(spread_over, rows, (*shapes, running_areas(bodies.level)), points, normals)
    return points


def inner_points(bodies: Bodies, rows: Array, count: int) -> Array:
    """Surface points drawn a little inward, clear of the floor and of any wall that they touch."""
    points = surface_points(bodies, rows, count)
    return points + 0.15 * (bodies.centres[rows, None] - points)
