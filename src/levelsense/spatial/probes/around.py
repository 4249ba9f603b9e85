"""Whether an object is all round a point: as a solid, a container or a room."""

import numpy as np

from levelsense.arrays import Array
from levelsense.geometry.kernel import kernel, routine, step
from levelsense.geometry.vectors import Vector, along, minus, row_of, scaled
from levelsense.spatial.probes.points import placed
from levelsense.spatial.probes.probe import Columns, Probe, cast, centre, lesser_first
from levelsense.spatial.probes.rules import ALL_WAYS, STANDPOINT, WALLED

_ASKEW = np.array([[1, 0.1, 0.07], [0.1, 1, 0.07], [0.07, 0.1, 1]])
_SIDES = len(ALL_WAYS) - 2


@step
def _is_in_solid(probe: Probe, row: int, point: Vector) -> bool:
    for turn in range(6):
        way = scaled(row_of(_ASKEW, turn >> 1), 1.0 - 2 * (turn & 1))
        if not cast(probe, row, point, way, np.inf)[1]:
            return False
    return True


@kernel
def in_solid(probe: Probe, rows: Array, points: Array, is_in: Array, start: int, stop: int) -> None:
    for index in range(start, stop):
        is_in[index] = _is_in_solid(probe, rows[index], row_of(points, index))


@kernel
def swallowed(
    probe: Probe, a: Array, b: Array, moves: Array, is_stuck: Array, start: int, stop: int
) -> None:
    """Add to `is_stuck` the pairs of which one is wholly in the other, once `a` is moved."""
    for pair in range(start, stop):
        if not is_stuck[pair]:
            lesser, greater = lesser_first(probe.of, a[pair], b[pair])
            shift = minus(placed(moves[pair], centre(probe.of, a[pair])), centre(probe.of, a[pair]))
            point = along(centre(probe.of, lesser), shift, 1.0 if lesser == a[pair] else -1.0)
            is_stuck[pair] = _is_in_solid(probe, greater, point)


@routine
def _is_enclosed(probe: Probe, row: int, point: Vector) -> bool:
    lids = misses = 0
    for turn in range(len(ALL_WAYS)):
        is_met = cast(probe, row, point, row_of(ALL_WAYS, turn), np.inf)[0] < np.inf
        if turn < 2:
            lids += is_met
        elif (misses := misses + (not is_met)) > _SIDES * (1 - WALLED[lids]):
            return False
    return True


@step
def _may_hold(of: Columns, a: int, b: int, point: Vector) -> bool:
    for axis in range(3):
        if not of.bounds[b, 0, axis] <= point[axis] <= of.bounds[b, 1, axis]:
            return False
    is_wider = of.sizes[a, 0] * of.sizes[a, 1] < of.sizes[b, 0] * of.sizes[b, 1]
    return bool(is_wider and of.girths[a] < 1.2 * of.girths[b] and not of.is_foliage[b])


@kernel
def inside(probe: Probe, inner: Array, outer: Array, is_in: Array, start: int, stop: int) -> None:
    of = probe.of
    for pair in range(start, stop):
        a, b, is_in[pair] = inner[pair], outer[pair], False
        x, y, z = centre(of, a)
        z -= STANDPOINT * of.sizes[a, 2]
        if not _may_hold(of, a, b, (x, y, z)):
            continue
        # Inside the ground is buried or in a cave: not in a hollow, nor half sunk.
        z = of.bounds[a, 1, 2] if of.is_ground[b] else z
        if cast(probe, b, (x, y, z), (0.0, 0.0, 1.0), np.inf)[0] < np.inf:
            is_in[pair] = _is_enclosed(probe, b, (x, y, z))
        elif not of.is_ground[b] and _is_enclosed(probe, b, (x, y, z)):
            # The rim round a lid makes no container of it.
            rise = min(0.15 * min(row_of(of.sizes, b)), 0.5 * of.metre)
            is_in[pair] = _is_enclosed(probe, b, (x, y, of.bounds[a, 0, 2] + rise))
