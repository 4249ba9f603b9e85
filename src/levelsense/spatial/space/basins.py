"""A first, too fine division of the floors: at necks, under lintels, and where they climb."""

import numpy as np

from levelsense.arrays import Array
from levelsense.geometry.kernel import kernel, step
from levelsense.spatial.joining import root_of
from levelsense.spatial.neighbours import components
from levelsense.spatial.space.floors import OPEN, Floors
from levelsense.spatial.space.lattice import Lattice

_STRIDE = 0.6  # metres each way, over which a climb is judged
_RISER = 0.45  # metres
LEAST_FLIGHT = 0.55  # metres of rise


def flights_of(lattice: Lattice, floors: Floors, metre: float) -> tuple[Array, Array]:
    """For each spot, a label shared by one flight of stairs or a ramp, or -1; and its rise."""
    heights, spots = floors.cells[:, 2], np.arange(len(floors.cells))
    is_step = (floors.links >= 0) & (
        np.abs(heights[floors.links] - heights[:, None]) <= lattice.steps(_RISER * metre)
    )
    onward = np.where(is_step, floors.links, spots[:, None])
    ends = []
    for side in onward.T:
        reached = spots
        for _ in range(lattice.steps(_STRIDE * metre)):
            reached = side[reached]
        ends.append(heights[reached])
    climbs = np.hypot(ends[0] - ends[2], ends[1] - ends[3]) >= 2
    a, side = np.nonzero((is_step & climbs[:, None] & climbs[floors.links])[:, :2])
    labels = components(len(spots), a, floors.links[a, side])
    low, high = np.full(len(spots), 2**30), np.zeros(len(spots), int)
    np.minimum.at(low, labels, heights)
    np.maximum.at(high, labels, heights)
    rises = (high - low)[labels] * lattice.step
    # The level floor at either end is no part of it.
    is_flight = (rises >= LEAST_FLIGHT * metre) & (heights > low[labels]) & (heights < high[labels])
    return np.where(is_flight, labels, -1), rises


def basins_of(floors: Floors, sorts: Array) -> Array:
    """A label for each spot. Spots of different `sorts` never share one."""
    labels = np.full(len(sorts), -1, np.int32)
    _drain(floors, sorts.astype(np.int32), np.argsort(-floors.widths, kind="stable"), labels)
    return labels


@kernel
def _drain(floors: Floors, sorts: Array, order: Array, labels: Array) -> None:
    """From the widest spots down. A basin's root is its widest spot."""
    widths = floors.widths
    for spot in order:
        labels[spot], widest = spot, -1
        for side in range(4):
            other = _drained_neighbour(floors, sorts, labels, spot, side)
            if other >= 0 and (widest < 0 or widths[other] > widths[widest]):
                widest, labels[spot] = other, root_of(labels, other)
        for side in range(4):
            other = _drained_neighbour(floors, sorts, labels, spot, side)
            if other >= 0:
                a, b = root_of(labels, spot), root_of(labels, other)
                greater, lesser = (a, b) if widths[a] >= widths[b] else (b, a)
                if widths[spot] >= 0.9 * widths[lesser] - 0.6 or sorts[spot] >= 0:
                    labels[lesser] = greater
    for spot in order:
        labels[spot] = root_of(labels, spot)


@step
def _drained_neighbour(floors: Floors, sorts: Array, labels: Array, spot: int, side: int) -> int:
    other = floors.links[spot, side]
    is_open = floors.sides[spot, side] == OPEN or (other >= 0 and sorts[spot] >= 0)
    is_open &= abs(floors.cells[spot, 2] - floors.cells[other, 2]) <= 3 or sorts[spot] >= 0
    return other if is_open and labels[other] >= 0 and sorts[other] == sorts[spot] else -1
