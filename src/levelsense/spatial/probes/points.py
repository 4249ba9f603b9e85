"""An object's outermost points, and the grid over its plan."""

import numpy as np

from levelsense.arrays import Array
from levelsense.geometry.kernel import kernel, routine, step
from levelsense.geometry.lanes import int_at, lane, load8_double, lowest_bit, sharing_bits
from levelsense.geometry.rays import corners_of
from levelsense.geometry.tree_build import CHILDREN, LAYERS, NODE_WORDS
from levelsense.geometry.trees import PACK_TRIANGLES, PACK_WORDS, MeshTrees
from levelsense.geometry.vectors import Vector, dot, row_of, set_row
from levelsense.spatial.probes.probe import Probe, centre
from levelsense.spatial.probes.rules import CELLS, COMPASS, GRID, TIPS

_LEAN = 0.04  # a foot may lie higher than the lowest by this share of the height, if far out


@step
def placed(transform: Array, point: Vector) -> Vector:
    return (
        dot(row_of(transform, 0), point) + transform[0, 3],
        dot(row_of(transform, 1), point) + transform[1, 3],
        dot(row_of(transform, 2), point) + transform[2, 3],
    )


@step
def column_of(transform: Array, axis: int) -> Vector:
    return transform[0, axis], transform[1, axis], transform[2, axis]


@step
def _farthest_corner(meshes: MeshTrees, mesh: int, way: Vector, stack: Array) -> Vector:
    """Boxes that reach no farther than the best corner so far are never opened."""
    farthest, best, depth = -np.inf, (0.0, 0.0, 0.0), 1
    stack[0] = meshes.roots[mesh]
    while depth:
        depth -= 1
        child = stack[depth]
        if child < 0:
            at = ~child * PACK_WORDS
            for corner in range(3):
                x, y, z = corners_of(meshes.packs, at + 12 * corner)
                reaches = dot((x, y, z), way)
                for slot in range(4):
                    is_used = int_at(meshes.packs, at + PACK_TRIANGLES + slot) >= 0
                    if lane(reaches, slot) > farthest and is_used:
                        farthest = lane(reaches, slot)
                        best = lane(x, slot), lane(y, slot), lane(z, slot)
            continue
        row = child * NODE_WORDS
        x = load8_double(meshes.nodes, row + 8 * (way[0] > 0))
        y = load8_double(meshes.nodes, row + 16 + 8 * (way[1] > 0))
        z = load8_double(meshes.nodes, row + 32 + 8 * (way[2] > 0))
        reaches, likeliest = dot((x, y, z), way), -np.inf
        beyond = (farthest < reaches) & sharing_bits(meshes.nodes, row + LAYERS, -1)
        while beyond:
            slot = lowest_bit(beyond)
            beyond &= beyond - 1
            stack[depth] = int_at(meshes.nodes, row + CHILDREN + slot)
            if lane(reaches, slot) < likeliest:
                stack[depth], stack[depth - 1] = stack[depth - 1], stack[depth]
            likeliest, depth = max(likeliest, lane(reaches, slot)), depth + 1
    return best


@routine
def _farthest(
    meshes: MeshTrees, placings: tuple[Array, Array], parts: Array, way: Vector, stack: Array
) -> Vector:
    farthest, best = -np.inf, (0.0, 0.0, 0.0)
    for instance in range(parts[0], parts[1]):
        transform = placings[1][instance]
        x, y, z = column_of(transform, 0), column_of(transform, 1), column_of(transform, 2)
        own_way = dot(x, way), dot(y, way), dot(z, way)
        point = placed(transform, _farthest_corner(meshes, placings[0][instance], own_way, stack))
        if dot(point, way) > farthest:
            farthest, best = dot(point, way), point
    return best


@step
def _outermost(probe: Probe, row: int, way: Vector) -> Vector:
    shapes, stack = probe.shapes, probe.scratch.walk[0]
    placings = shapes.placed, shapes.transforms
    return _farthest(shapes.meshes, placings, shapes.parts[row], way, stack)


@routine
def set_tips(probe: Probe, row: int, up: float, points: Array) -> None:
    """Eight points round its very top or bottom."""
    lean = max(_LEAN * probe.of.sizes[row, 2] / max(probe.of.longest[row], 1e-9), 1e-4)
    east = north = 0.0
    for tip in range(TIPS):
        way = COMPASS[tip, 0] * lean, COMPASS[tip, 1] * lean, up
        set_row(points, tip, _outermost(probe, row, way))
        east, north = east + points[tip, 0] / TIPS, north + points[tip, 1] / TIPS
    # A little inward, so that a ray from one does not graze whatever stands flush beside it.
    for tip in range(TIPS):
        points[tip, 0] += 0.02 * (east - points[tip, 0])
        points[tip, 1] += 0.02 * (north - points[tip, 1])


@routine
def set_grid(probe: Probe, row: int, points: Array) -> Vector:
    """Points over its plan, at half its height. Gives the centre of its turned box."""
    yaw = np.radians(np.float64(probe.of.yaws[row]))
    cos, sin, (width, depth, _) = np.cos(yaw), np.sin(yaw), row_of(probe.of.sizes, row)
    east, north, height = (cos, -sin, 0.0), (sin, cos, 0.0), centre(probe.of, row)[2]
    x = dot(_outermost(probe, row, east), east) - width / 2
    y = dot(_outermost(probe, row, north), north) - depth / 2
    for cell in range(CELLS):
        across, along = x + GRID[cell, 0] * width, y + GRID[cell, 1] * depth
        set_row(points, cell, (across * cos + along * sin, along * cos - across * sin, height))
    return x * cos + y * sin, y * cos - x * sin, height


@kernel
def outermost(probe: Probe, rows: Array, ways: Array, points: Array, start: int, stop: int) -> None:
    for index in range(start, stop):
        for turn in range(ways.shape[1]):
            set_row(points[index], turn, _outermost(probe, rows[index], row_of(ways[index], turn)))


@kernel
def tips(probe: Probe, rows: Array, up: float, points: Array, start: int, stop: int) -> None:
    for index in range(start, stop):
        set_tips(probe, rows[index], up, points[index])


@kernel
def grids(probe: Probe, rows: Array, points: Array, centres: Array, start: int, stop: int) -> None:
    for index in range(start, stop):
        set_row(centres, index, set_grid(probe, rows[index], points[index]))
