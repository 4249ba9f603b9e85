"""What a kernel knows of the objects, and the ray that it casts at one of them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.geometry.kernel import kernel, routine, step
from levelsense.geometry.rays import CLOSEST, HIT, cross_instance, new_scratch, record_hit
from levelsense.geometry.sorted_ids import contains, target_rows
from levelsense.geometry.textures import NO_CUTOUTS
from levelsense.geometry.threads import in_parts
from levelsense.geometry.trees import InstanceTree, MeshTrees
from levelsense.geometry.vectors import Vector, row_of
from levelsense.spatial.probes.rules import CELLS, TIPS


class Shapes(NamedTuple):
    meshes: MeshTrees
    trees: tuple[InstanceTree, InstanceTree]  # the world's large one, and that of its edits
    stale: Array  # instances that are hidden in the large tree
    parts: Array  # (objects, 2): the first drawn instance of each, and one past its last
    placed: Array  # (instances,) meshes
    transforms: Array  # (instances, 3, 4)


class Columns(NamedTuple):
    """By object, as `Bodies` has them."""

    bounds: Array
    sizes: Array
    yaws: Array
    longest: Array
    girths: Array
    slacks: Array
    is_ground: Array
    is_foliage: Array
    is_flat: Array
    metre: float


class Scratch(NamedTuple):
    walk: tuple[Array, Array]
    hit: Array  # (1,): that of the last ray
    points: Array  # (CELLS + TIPS, 3)


class Probe(NamedTuple):
    shapes: Shapes
    of: Columns
    scratch: Scratch


def run(
    function: Callable[..., None], known: tuple[Shapes, Columns], *arguments: Any, smallest: int
) -> None:
    """Call a kernel on parts of its first argument's rows."""

    def work(start: int, stop: int) -> None:
        scratch = Scratch(new_scratch(), np.empty(1, HIT), np.empty((CELLS + TIPS, 3)))
        function(Probe(*known, scratch), *arguments, start, stop)

    in_parts(work, len(arguments[0]), smallest)


@routine
def _cast(
    shapes: Shapes, scratch: Scratch, row: int, start: Vector, way: Vector, reach: float
) -> None:
    record_hit(scratch.hit[0], np.inf, -1, -1, 0.0, 0.0, False)
    for which in range(2):
        tree = shapes.trees[which]
        first, stop = target_rows(tree.ids, shapes.parts, row)
        for at in range(first, stop):
            if which or not contains(shapes.stale, tree.ids[at]):
                line = start, way, reach
                found: tuple[Array, int] = scratch.hit, np.int32(0)  # type: ignore[assignment]
                reach = cross_instance(
                    shapes.meshes, tree, at, line, NO_CUTOUTS, CLOSEST, found, scratch.walk, 0
                )[0]


@step
def cast(probe: Probe, row: int, start: Vector, way: Vector, reach: float) -> tuple[float, bool]:
    """How far a ray goes to this object alone, and whether it meets the back of a face."""
    _cast(probe.shapes, probe.scratch, row, start, way, reach)
    return probe.scratch.hit[0].distance, probe.scratch.hit[0].is_back


@step
def centre(of: Columns, row: int) -> Vector:
    low, high = row_of(of.bounds[row], 0), row_of(of.bounds[row], 1)
    return (low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2


@step
def end_of(of: Columns, row: int, up: float) -> float:
    """The height of its top, or of its foot, as `up` is 1 or -1."""
    return float(of.bounds[row, 1 if up > 0 else 0, 2])


@step
def tolerance_of(of: Columns, a: int, b: int) -> float:
    return float(min(of.slacks[a], of.slacks[b]))


@step
def lesser_first(of: Columns, a: int, b: int) -> tuple[int, int]:
    return (a, b) if of.girths[a] <= of.girths[b] else (b, a)


@kernel
def cast_at(
    probe: Probe, rows: Array, rays: tuple[Array, Array, Array], hits: Array, start: int, stop: int
) -> None:
    """Fill `hits` (N, K). Origins and ways (N, K, 3), and reaches (N, K), are broadcast."""
    origins, ways, reaches = rays
    for index in range(start, stop):
        for turn in range(hits.shape[1]):
            origin = row_of(origins[min(index, len(origins) - 1)], min(turn, origins.shape[1] - 1))
            way = row_of(ways[min(index, len(ways) - 1)], min(turn, ways.shape[1] - 1))
            reach = reaches[min(index, len(reaches) - 1), min(turn, reaches.shape[1] - 1)]
            cast(probe, rows[index], origin, way, reach)
            hits[index, turn] = probe.scratch.hit[0]
