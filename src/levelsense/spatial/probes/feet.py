"""Whether the foot of `a` meets a top of `b`; or, where `up` is 1, its top an underside."""

import numpy as np

from levelsense.arrays import Array
from levelsense.geometry.kernel import kernel, routine, step
from levelsense.geometry.vectors import Vector, row_of, set_row
from levelsense.spatial.probes.points import set_grid, set_tips
from levelsense.spatial.probes.probe import (
    Columns,
    Probe,
    cast,
    end_of,
    lesser_first,
    tolerance_of,
)
from levelsense.spatial.probes.rules import (
    CELLS,
    COMPASS,
    MOST_SUNK,
    NO,
    PERHAPS,
    THICKEST_MAT,
    TIPS,
    YES,
)


@routine
def _clearance(probe: Probe, a: int, b: int, point: Vector, up: float) -> float:
    """From a point of `a` to the face of `b` that is turned to it.

    Negative where the point has sunk into `b`, and infinite where `b` has no such face.
    """
    of, (x, y, z), tolerance = probe.of, point, tolerance_of(probe.of, a, b)
    # Two things on one floor do not hold each other up where their bottoms meet.
    if (end_of(of, b, up) - z) * up <= tolerance and not (of.is_ground[b] or of.is_flat[b]):
        return np.inf
    ahead, is_back = cast(probe, b, (x, y, z - up * tolerance), (0.0, 0.0, up), np.inf)
    if ahead <= 2 * tolerance and not is_back:
        return ahead - tolerance
    behind, is_inside = cast(probe, b, point, (0.0, 0.0, -up), np.inf)
    # Seen from inside a wall, its own bottom is no floor; but a sheet may face either way.
    gap = np.inf if is_back and is_inside else ahead - tolerance
    depth = max(MOST_SUNK * of.sizes[a, 2], tolerance)
    if gap <= tolerance:
        return gap
    if is_inside:
        return -behind if behind <= depth else gap
    if of.is_ground[b]:  # it may have gone right through a floor, and be outside it again
        through = cast(probe, b, (x, y, z - up * depth), (0.0, 0.0, up), depth)[0]
        return through - depth if through < np.inf else gap
    return gap


@routine
def _meets_with_tips(probe: Probe, a: int, b: int, up: float) -> bool:
    of, points, tolerance = probe.of, probe.scratch.points, tolerance_of(probe.of, a, b)
    set_tips(probe, a, up, points)
    flush, faced, is_met = 0, 0, False
    # On a slope or in soft ground no foot need be at the surface, but most are over it or in it.
    most = TIPS * (0.5 if of.is_ground[b] or of.girths[b] > of.girths[a] else 0.8)
    for tip in range(TIPS):
        gap = _clearance(probe, a, b, row_of(points, tip), up)
        flush, faced = flush + (abs(gap) <= tolerance), faced + (gap < np.inf)
        is_met |= gap <= tolerance
        if flush >= 2 or (is_met and faced > most and not of.is_foliage[b]):
            return True
    return False


@step
def _may_meet(of: Columns, a: int, b: int, up: float) -> bool:
    near_a, far_a = -up * end_of(of, a, up), -up * end_of(of, a, -up)
    near_b, far_b = -up * end_of(of, b, up), -up * end_of(of, b, -up)
    tolerance = tolerance_of(of, a, b)
    may = far_b >= near_a - tolerance and near_b < (near_a + far_a) / 2 + tolerance
    # A floor is not borne by what has sunk into it.
    return may and (far_b < far_a or not of.is_ground[a])


@kernel
def may_meet(
    probe: Probe, a: Array, b: Array, up: float, may: Array, start: int, stop: int
) -> None:
    for pair in range(start, stop):
        may[pair] = _may_meet(probe.of, a[pair], b[pair], up)


@kernel
def meet_with_tips(
    probe: Probe, uppers: Array, lowers: Array, up: float, answers: Array, start: int, stop: int
) -> None:
    """`PERHAPS` where they may still meet between the tips."""
    of, points = probe.of, probe.scratch.points
    for pair in range(start, stop):
        a, b, answers[pair] = uppers[pair], lowers[pair], NO
        if not _may_meet(of, a, b, up):
            continue
        # A shelf that is let into a wall is fixed to it, whatever ledge its brackets may meet.
        if (end_of(of, a, -up) - end_of(of, b, -up)) * up > 0 and not of.is_ground[b]:
            set_grid(probe, a, points)
            reach, across = of.sizes[a, 2] + 3 * tolerance_of(of, a, b), 0
            for cell in range(CELLS):
                across += cast(probe, b, row_of(points, cell), (0.0, 0.0, up), reach)[0] < np.inf
            if across <= 0.3 * CELLS:
                continue
        if _meets_with_tips(probe, a, b, up):
            answers[pair] = YES
        elif not of.is_foliage[b]:
            answers[pair] = PERHAPS


@step
def _give(of: Columns, a: int, b: int, is_standing: bool) -> float:
    """A rock in a pile, or a roof on its walls, is wedged in a little."""
    own, other, tolerance = of.sizes[a, 2], of.sizes[b, 2], tolerance_of(of, a, b)
    # What has sunk into a floor of tiles has too few of its feet in any one of them.
    is_floor = of.is_ground[b] or of.is_flat[b]
    bed = MOST_SUNK * own if is_floor else min(0.25 * own, 0.6 * other)
    give = max(0.25 * min(own, other), min(bed, THICKEST_MAT * of.metre) * is_standing)
    return tolerance if of.is_ground[a] else max(give, tolerance)


@kernel
def meet_between_tips(
    probe: Probe,
    uppers: Array,
    lowers: Array,
    up: float,
    contacts: Array,
    answers: Array,
    start: int,
    stop: int,
) -> None:
    """A plank on a trestle, a plate on a bottle, a figure on a chair."""
    of, points = probe.of, probe.scratch.points
    for pair in range(start, stop):
        a, b = uppers[pair], lowers[pair]
        tolerance, is_standing = tolerance_of(of, a, b), up < 0 and not of.is_ground[a]
        set_grid(probe, lesser_first(of, a, b)[0], points)
        for turn in range(TIPS):
            x = contacts[pair, 0] + 1.5 * tolerance * COMPASS[turn, 0]
            y = contacts[pair, 1] + 1.5 * tolerance * COMPASS[turn, 1]
            set_row(points, CELLS + turn, (x, y, 0.0))
        give, z = _give(of, a, b, is_standing), end_of(of, a, up) + up * tolerance
        broad = narrow = 0
        for column in range(CELLS + TIPS * (contacts[pair, 0] < np.inf)):
            x, y = points[column, 0], points[column, 1]
            depth, is_back = cast(probe, a, (x, y, z), (0.0, 0.0, -up), np.inf)
            if depth == np.inf:
                continue
            # Kit pieces often lack the face that they stand on.
            depth = tolerance if is_back and is_standing else depth
            if -give <= _clearance(probe, a, b, (x, y, z - up * depth), up) <= tolerance:
                # Higher up, a point or two is only a brush of branches or an elbow on a table.
                broad, narrow = broad + (column < CELLS), narrow + (depth <= tolerance + give)
        is_met = broad >= 0.16 * CELLS or (narrow >= 2 and not of.is_ground[a])
        # Nor does a wall rest on the rim of a stone that is bedded in it.
        answers[pair] = is_met and not _meets_with_tips(probe, b, a, up)


@kernel
def heights_over(probe: Probe, a: Array, b: Array, heights: Array, start: int, stop: int) -> None:
    """The least clearance of the feet of `a`."""
    points = probe.scratch.points
    for pair in range(start, stop):
        set_tips(probe, a[pair], -1.0, points)
        heights[pair] = np.inf
        for tip in range(TIPS):
            gap = _clearance(probe, a[pair], b[pair], row_of(points, tip), -1.0)
            heights[pair] = min(heights[pair], gap)
