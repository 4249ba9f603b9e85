"""Which of two things is over the other, from plumb lines through the lesser one."""

import numpy as np

from levelsense.arrays import Array
from levelsense.geometry.kernel import kernel, step
from levelsense.geometry.vectors import row_of, set_row
from levelsense.spatial.probes.points import set_grid, set_tips
from levelsense.spatial.probes.probe import Columns, Probe, cast, end_of, tolerance_of
from levelsense.spatial.probes.rules import CELLS, COVERED, PLUMB_WEIGHTS, TIPS

_CROSSED = 0.15  # which is enough where all of one is higher than all of the other
_UP, _DOWN = (0.0, 0.0, 1.0), (0.0, 0.0, -1.0)


@step
def _share_a_plan(of: Columns, a: int, b: int) -> bool:
    for axis in range(2):
        if of.bounds[a, 0, axis] > of.bounds[b, 1, axis]:
            return False
        if of.bounds[b, 0, axis] > of.bounds[a, 1, axis]:
            return False
    return True


@step
def _beyond(of: Columns, row: int, up: float) -> float:
    return end_of(of, row, up) + up * float(of.longest[row])


@kernel
def plumb(
    probe: Probe,
    lessers: Array,
    greaters: Array,
    found: tuple[Array, Array, Array],
    start: int,
    stop: int,
) -> None:
    """Fill in the way to the greater one: 1 for up, -1 for down, or 0.

    Where it is not 0, each line (N, K) gets its middle in the lesser one, or NaN if it misses it;
    and its span (N, K, 2) from there, up and down, to the greater one.
    """
    of, (ways, middles, spans), points = probe.of, found, probe.scratch.points
    for pair in range(start, stop):
        lesser, greater, ways[pair] = lessers[pair], greaters[pair], 0
        if not _share_a_plan(of, lesser, greater):
            continue
        set_grid(probe, lesser, points)
        set_tips(probe, lesser, -1.0, points[CELLS:])
        for foot in range(TIPS // 2):
            set_row(points, CELLS + foot, row_of(points, CELLS + 2 * foot))
        for line in range(len(PLUMB_WEIGHTS)):
            below = points[line, 0], points[line, 1], _beyond(of, greater, -1.0)
            if cast(probe, greater, below, _UP, np.inf)[0] < np.inf:
                break
        else:
            continue
        whole = roofed = floored = 0.0
        low, high = _beyond(of, lesser, -1.0), _beyond(of, lesser, 1.0)
        for line in range(len(PLUMB_WEIGHTS)):
            x, y, weight = points[line, 0], points[line, 1], PLUMB_WEIGHTS[line]
            bottom = low + cast(probe, lesser, (x, y, low), _UP, np.inf)[0]
            top = high - cast(probe, lesser, (x, y, high), _DOWN, np.inf)[0]
            middle, over, under = (x, y, (bottom + top) / 2), np.inf, np.inf
            if abs(middle[2]) < np.inf:
                over, is_back_over = cast(probe, greater, middle, _UP, np.inf)
                under, is_back_under = cast(probe, greater, middle, _DOWN, np.inf)
                over, under = (np.inf, np.inf) if is_back_over and is_back_under else (over, under)
                roofed += weight * (over < np.inf)
                floored += weight * (under < np.inf)
                whole += weight
            set_row(middles[pair], line, middle)
            spans[pair, line, 0], spans[pair, line, 1] = over, under
        whole, tolerance = max(whole, 1e-9), tolerance_of(of, lesser, greater)
        is_all_lower = end_of(of, lesser, 1.0) <= end_of(of, greater, -1.0) + tolerance
        is_all_higher = end_of(of, lesser, -1.0) >= end_of(of, greater, 1.0) - tolerance
        if roofed / whole >= (_CROSSED if is_all_lower else COVERED):
            ways[pair] = 1
        elif floored / whole >= (_CROSSED if is_all_higher else COVERED):
            ways[pair] = -1
