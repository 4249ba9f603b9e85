"""The gap between two objects, each of any number of parts."""

from collections.abc import Callable

import numpy as np

from levelsense.arrays import Array
from levelsense.geometry.distances import closest_between_meshes, new_stack
from levelsense.geometry.kernel import kernel, step
from levelsense.geometry.vectors import dot, row_of, set_row
from levelsense.spatial.probes.points import column_of
from levelsense.spatial.probes.probe import Probe

Room = tuple[Array, Array, Array, Array, Array]


def with_room(function: Callable[..., None]) -> Callable[..., None]:
    """Gives a kernel what `closest_between_meshes` reads and writes, for one pair of parts."""

    def call(probe: Probe, *arguments: object) -> None:
        meshes, transforms = np.empty((2, 1), np.int32), np.empty((2, 1, 3, 4))
        function(
            probe, (meshes, transforms, np.empty(1), np.empty((2, 1, 3)), new_stack()), *arguments
        )

    return call


@step
def _between_boxes(boxes: Array, a: int, b: int, move: Array) -> tuple[float, float]:
    """The gap between two parts' boxes, the first moved; and how far apart their centres are."""
    low, high, gap, apart = row_of(boxes[a], 0), row_of(boxes[a], 1), 0.0, 0.0
    for axis in range(3):
        x, y, z = row = row_of(move, axis)
        sizes = abs(x), abs(y), abs(z)
        middle = (dot(row, high) + dot(row, low)) / 2 + move[axis, 3]
        offset = abs(middle - (boxes[b, 0, axis] + boxes[b, 1, axis]) / 2)
        spans = dot(sizes, high) - dot(sizes, low) + boxes[b, 1, axis] - boxes[b, 0, axis]
        gap, apart = gap + max(offset - spans / 2, 0.0) ** 2, apart + offset**2
    return np.sqrt(gap), np.sqrt(apart)


@step
def _girth(boxes: Array, part: int) -> float:
    return float(sum(row_of(boxes[part], 1)) - sum(row_of(boxes[part], 0)))


@with_room
@kernel
def gaps(
    probe: Probe,
    room: Room,
    firsts: Array,
    seconds: Array,
    asked: tuple[Array, Array, Array, bool],
    found: tuple[Array, Array],
    start: int,
    stop: int,
) -> None:
    """Fill distances (N,) and points (2, N, 3). One reach, or one move, holds for every pair."""
    (boxes, reaches, moves, any_will_do), (distances, ends) = asked, found
    (meshes, transforms, square, points, stack), shapes = room, probe.shapes
    for pair in range(start, stop):
        move, reach = moves[min(pair, len(moves) - 1)], reaches[min(pair, len(reaches) - 1)]
        of_a, of_b = shapes.parts[firsts[pair]], shapes.parts[seconds[pair]]
        across = of_b[1] - of_b[0]
        count, likeliest, least = (of_a[1] - of_a[0]) * across, 0, np.inf
        # The likeliest two parts go first, and set a bound that spares most of the others.
        for turn in range(count if count > 1 else 0):
            gap, apart = _between_boxes(
                boxes, of_a[0] + turn // across, of_b[0] + turn % across, move
            )
            if gap + 2e-3 * apart < least:
                likeliest, least = turn, gap + 2e-3 * apart
        square[0], distances[pair] = reach**2, np.inf
        for side in range(2):
            set_row(ends[side], pair, (np.nan, np.nan, np.nan))
        for turn in range(likeliest, likeliest + count):
            a, b = of_a[0] + turn % count // across, of_b[0] + turn % across
            if _between_boxes(boxes, a, b, move)[0] ** 2 > square[0]:
                continue
            # The search runs in the first mesh's frame, where the greater's boxes should be tight.
            side, before = int(_girth(boxes, a) < _girth(boxes, b)), square[0]
            meshes[side, 0], meshes[1 - side, 0] = shapes.placed[a], shapes.placed[b]
            for row in range(3):
                for axis in range(4):
                    moved = dot(row_of(move, row), column_of(shapes.transforms[a], axis))
                    transforms[side, 0, row, axis] = moved + move[row, 3] * (axis == 3)
                    transforms[1 - side, 0, row, axis] = shapes.transforms[b, row, axis]
            placings = (meshes[0], meshes[1]), (transforms[0], transforms[1])
            closest_between_meshes(
                shapes.meshes,
                placings[0],
                placings[1],
                any_will_do,
                (square, points[0], points[1]),
                stack,
                np.int64(0),  # type: ignore[arg-type]
                np.int64(1),  # type: ignore[arg-type]
            )
            if square[0] < before:
                distances[pair] = np.sqrt(square[0])
                set_row(ends[0], pair, row_of(points[side], 0))
                set_row(ends[1], pair, row_of(points[1 - side], 0))
                if any_will_do or square[0] == 0:
                    break
