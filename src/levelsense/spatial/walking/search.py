"""The shortest way over a ground, pulled straight."""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, box_around, lengths
from levelsense.geometry.kernel import kernel, step
from levelsense.spatial.walking.ground import EAST, NORTH, Ground


class Walk(NamedTuple):
    stands: Array  # in order; none if there is no way
    reached: Array  # a mask of all that the search came to


def shortest_walk(ground: Ground, starts: Array, goals: Array, costs: Array | None = None) -> Walk:
    """`costs`, by stand, multiply the length of each move onto it."""
    count, feet = len(ground.feet), ground.feet
    is_goal, spent, previous = (
        np.zeros(count, bool),
        np.full(count, np.inf),
        np.full(count, -1, np.int32),
    )
    is_goal[goals] = True
    goal_box = box_around(np.stack([feet[goals]] * 2, axis=1))
    heap = (np.empty(count + 1), np.empty(count + 1, np.int32), np.zeros(count, np.int32))
    costs = np.ones(0) if costs is None else costs
    stand = _search(
        ground.moves, feet, costs, starts.astype(np.int32), is_goal, goal_box, spent, previous, heap
    )
    stands = []
    while stand >= 0:
        stands.append(stand)
        stand = previous[stand]
    return Walk(np.array(stands[::-1], np.int32), np.isfinite(spent))


def reached_from(ground: Ground, starts: Array) -> Array:
    return shortest_walk(ground, np.unique(starts), starts[:0]).reached


def leading_to(ground: Ground, goals: Array) -> Array:
    """A mask of the stands from which there is a way to any of these. A drop leads only down."""
    count = len(ground.feet)
    leads, queue = np.zeros(count, bool), np.empty(count, np.int32)
    leads[goals] = True
    lists = np.full(count, -1, np.int32), np.empty(ground.moves.size, np.int32)
    _flood_back(ground.moves.reshape(-1), lists, queue, leads)
    return leads


def corners_of(ground: Ground, stands: Array) -> Array:
    """Those of a walk's stands between which one can go straight."""
    is_corner = np.zeros(len(stands), bool)
    _pull(ground.moves, ground.columns, ground.shape[1], stands, is_corner)
    return stands[is_corner]


def length_of(ground: Ground, stands: Array) -> float:
    """Straight between the corners on the map, and up and down as the ground goes."""
    corners = np.flatnonzero(np.isin(stands, corners_of(ground, stands)))
    level = lengths(np.diff(ground.feet[stands[corners], :2], axis=0))
    steps = np.diff(ground.feet[stands], axis=0)
    stepped = np.diff(np.append(0, np.cumsum(lengths(steps[:, :2])))[corners])
    # Over a few cells, stairs rise like a ramp.
    heights = np.convolve(np.pad(ground.feet[stands, 2], 2, "edge"), np.ones(5) / 5, "valid")
    sloped = np.diff(
        np.append(0, np.cumsum(np.hypot(lengths(steps[:, :2]), np.diff(heights))))[corners]
    )
    return float((level * sloped / np.maximum(stepped, 1e-12)).sum())


@step
def _sift_up(heap: tuple[Array, Array, Array], place: int, key: float, stand: int) -> None:
    """The heap counts from one, and knows each stand's place in it."""
    keys, stands, places = heap
    while place > 1 and keys[place >> 1] > key:
        keys[place], stands[place] = keys[place >> 1], stands[place >> 1]
        places[stands[place]] = place
        place >>= 1
    keys[place], stands[place], places[stand] = key, stand, place


@step
def _take_least(heap: tuple[Array, Array, Array], size: int) -> int:
    keys, stands, places = heap
    least, place = stands[1], 1
    while 2 * place < size:  # the gap sinks to the bottom, and the last entry fills it
        child = 2 * place + (2 * place + 1 < size and keys[2 * place + 1] < keys[2 * place])
        keys[place], stands[place] = keys[child], stands[child]
        places[stands[place]] = place
        place = child
    if size > 1:
        _sift_up(heap, place, keys[size], stands[size])
    places[least] = -1
    return least


@step
def _distance_to(box: Array, feet: Array, stand: int) -> float:
    x = max(box[0, 0] - feet[stand, 0], feet[stand, 0] - box[1, 0], 0.0)
    y = max(box[0, 1] - feet[stand, 1], feet[stand, 1] - box[1, 1], 0.0)
    return np.sqrt(x * x + y * y)


@kernel
def _search(
    moves: Array,
    feet: Array,
    costs: Array,
    starts: Array,
    is_goal: Array,
    goal_box: Array,
    spent: Array,
    previous: Array,
    heap: tuple[Array, Array, Array],
) -> int:
    """A*. Returns the goal that it came to, or -1."""
    places, size = heap[2], 0
    for stand in starts:
        spent[stand], size = 0.0, size + 1
        _sift_up(heap, size, _distance_to(goal_box, feet, stand), stand)
    while size:
        stand = _take_least(heap, size)
        size -= 1
        if is_goal[stand]:
            return stand
        for way in range(8):
            other = moves[stand, way]
            if other < 0 or places[other] < 0:
                continue
            x, y = feet[other, 0] - feet[stand, 0], feet[other, 1] - feet[stand, 1]
            length = np.sqrt(x * x + y * y + (feet[other, 2] - feet[stand, 2]) ** 2)
            total = spent[stand] + length * (costs[other] if len(costs) else 1.0)
            if total < spent[other]:
                spent[other], previous[other] = total, stand
                size += places[other] == 0
                place = places[other] if places[other] else size
                _sift_up(heap, place, total + _distance_to(goal_box, feet, other), other)
    return -1


@kernel
def _flood_back(moves: Array, lists: tuple[Array, Array], queue: Array, leads: Array) -> None:
    (firsts, nexts), size = lists, 0
    for move in range(len(moves)):  # each stand gets a linked list of the moves onto it
        if moves[move] >= 0:
            nexts[move], firsts[moves[move]] = firsts[moves[move]], move
    for stand in range(len(leads)):
        if leads[stand]:
            queue[size], size = stand, size + 1
    while size:
        size -= 1
        move = firsts[queue[size]]
        while move >= 0:
            if not leads[move // 8]:
                leads[move // 8], queue[size], size = True, move // 8, size + 1
            move = nexts[move]


@step
def _is_straight(moves: Array, columns: Array, depth: int, start: int, end: int) -> bool:
    (x, y), (end_x, end_y) = divmod(columns[start], depth), divmod(columns[end], depth)
    count, stand = max(abs(end_x - x), abs(end_y - y)), start
    for turn in range(1, count + 1):
        wanted = (
            (x + round((end_x - x) * turn / count)) * depth + y + round((end_y - y) * turn / count)
        )
        onward = -1
        for way in range(8):
            if columns[stand] + EAST[way] * depth + NORTH[way] == wanted:
                onward = moves[stand, way]
        if onward < 0 or columns[onward] != wanted:
            return False
        stand = onward
    return stand == end


@kernel
def _pull(moves: Array, columns: Array, depth: int, stands: Array, is_corner: Array) -> None:
    corner, is_corner[0] = 0, True
    while corner < len(stands) - 1:
        farthest = corner + 1
        for index in range(corner + 2, len(stands)):
            if _is_straight(moves, columns, depth, stands[corner], stands[index]):
                farthest = index
            elif index > farthest + 8:
                break
        corner, is_corner[farthest] = farthest, True
