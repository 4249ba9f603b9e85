"""Builds eight-wide bounding volume trees by the binned surface area heuristic.

A node is 64 words: eight least and eight greatest values for each axis in turn, eight children,
and eight layer masks. A child is a node's index, or the complement of a leaf's.

While building, a box is eight floats: its least corner, a blank, its greatest corner negated, and
a blank. The union of two boxes is then a single minimum.
"""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.geometry.kernel import kernel, step
from levelsense.geometry.lanes import Lanes, lane, load8, store

NODE_WORDS = 64
CHILDREN = 48
LAYERS = 56

# Below this depth ranges are halved whatever it costs, which bounds a traversal's stack.
_HALVING_DEPTH = 40
STACK_SIZE = 8 * (_HALVING_DEPTH + 32)
_BINS = 16
_SAMPLE = 1024  # triangles, which are enough to choose where to cut a longer range
_BY_SIZE = 3  # a fourth way to split, which parts a ground plane from the pebbles on it
_EMPTY = _BINS * 8  # where the scratch boxes keep a box that holds nothing
_SLOTS = _EMPTY + 8  # and where they keep the eight children of the node being filled


class _Work(NamedTuple):
    boxes: Array  # (items * 8,) float32, reordered along with `items`
    items: Array
    scratch: Array
    counts: Array  # (_BINS,)
    costs: Array  # (_BINS,)
    ranges: Array  # (8, 2): the items of each child of the node being filled
    pending: Array  # (STACK_SIZE, 4): node, start, stop, depth


def new_work(boxes: Array, items: Array) -> _Work:
    """One thread's. Threads share the boxes and the items, and reorder their own runs of them."""
    return _Work(
        boxes.ravel(),
        items,
        np.full(_SLOTS + 64, np.inf, np.float32),
        np.empty(_BINS, np.int64),
        np.empty(_BINS),
        np.empty((8, 2), np.int64),
        np.empty((STACK_SIZE, 4), np.int64),
    )


@kernel
def grow(
    work: _Work, runs: Array, grain: int, nodes: Array, words: Array, leaves: Array, left: Array
) -> tuple[int, int, int]:
    """A tree for each run (root, start, stop, depth), whose root is filled in.

    A branch of at most `grain` items is not grown, but put in `left` with the word that must name
    it. Gives how many nodes, leaves and such branches there are.
    """
    pending, leaf_size = work.pending, leaves.shape[1]
    node_count = leaf_count = left_count = 0
    for tree in range(len(runs)):
        runs[tree, 0] = node_count
        _defer(pending, 0, node_count, runs[tree, 1], runs[tree, 2], runs[tree, 3])
        node_count += 1
        waiting = 1
        while waiting:
            waiting -= 1
            row, depth = pending[waiting, 0] * NODE_WORDS, pending[waiting, 3]
            children = _divide(work, pending[waiting, 1], pending[waiting, 2], leaf_size, depth)
            for slot in range(8):
                box = _SLOTS + slot * 8 if slot < children else _EMPTY
                for axis in range(3):
                    nodes[row + axis * 16 + slot] = work.scratch[box + axis]
                    nodes[row + axis * 16 + 8 + slot] = -work.scratch[box + 4 + axis]
                words[row + LAYERS + slot] = -1 if slot < children else 0
                words[row + CHILDREN + slot] = 0
            for slot in range(children):
                start, stop = work.ranges[slot, 0], work.ranges[slot, 1]
                if grain >= stop - start > leaf_size:
                    _defer(left, left_count, row + CHILDREN + slot, start, stop, depth + 1)
                    left_count += 1
                elif stop - start > leaf_size:
                    words[row + CHILDREN + slot] = node_count
                    _defer(pending, waiting, node_count, start, stop, depth + 1)
                    node_count += 1
                    waiting += 1
                elif leaf_size == 1:
                    words[row + CHILDREN + slot] = ~work.items[start]
                else:
                    words[row + CHILDREN + slot] = ~leaf_count
                    for place in range(leaf_size):
                        inside = start + place < stop
                        leaves[leaf_count, place] = work.items[start + place] if inside else -1
                    leaf_count += 1
    return node_count, leaf_count, left_count


@step
def _defer(pending: Array, place: int, node: int, start: int, stop: int, depth: int) -> None:
    pending[place, 0], pending[place, 1] = node, start
    pending[place, 2], pending[place, 3] = stop, depth


@step
def _divide(work: _Work, start: int, stop: int, leaf_size: int, depth: int) -> int:
    """Part a range among up to eight children, always splitting the one that rays hit most."""
    if start == stop:
        return 0
    _set_child(work, 0, start, stop)
    for children in range(1, 8):
        widest, widest_area = -1, -1.0
        for slot in range(children):
            size = work.ranges[slot, 1] - work.ranges[slot, 0]
            area = _area(load8(work.scratch, _SLOTS + slot * 8))
            if size > leaf_size and area > widest_area:
                widest, widest_area = slot, area
        if widest < 0:
            return children
        start, stop = work.ranges[widest, 0], work.ranges[widest, 1]
        middle = (start + stop) // 2
        if depth < _HALVING_DEPTH and stop - start > 2:
            middle = _split(work, start, stop, leaf_size)
        _set_child(work, widest, start, middle)
        _set_child(work, children, middle, stop)
    return 8


@step
def _set_child(work: _Work, slot: int, start: int, stop: int) -> None:
    work.ranges[slot, 0], work.ranges[slot, 1] = start, stop
    box = load8(work.scratch, _EMPTY)
    for item in range(start, stop):
        box = min(box, load8(work.boxes, item * 8))
    store(work.scratch, _SLOTS + slot * 8, box)


@step
def _area(box: Lanes) -> float:
    x = float(lane(box, 0) + lane(box, 4))
    y = float(lane(box, 1) + lane(box, 5))
    z = float(lane(box, 2) + lane(box, 6))
    return x * y + y * z + z * x


@step
def _key(boxes: Array, item: int, axis: int) -> float:
    box = load8(boxes, item * 8)
    if axis == _BY_SIZE:
        return _area(box)
    at = np.uint64(item * 8 + axis)
    return float(boxes[at] - boxes[at + np.uint64(4)])


@step
def _split(work: _Work, start: int, stop: int, leaf_size: int) -> int:
    """Reorder a range about its cheapest cut, and return where the second part starts."""
    boxes, items = work.boxes, work.items
    best_cost, best_axis, best_bin, best_low, best_scale = np.inf, -1, 0, 0.0, 0.0
    bins = min(_BINS, stop - start)
    # Triangles are much alike, but a sample of instances could miss the ground.
    sample = start, stop, (stop - start) // _SAMPLE | 1 if leaf_size > 1 else 1
    for axis in range(4):
        low, high = np.inf, -np.inf
        for item in range(*sample):
            key = _key(boxes, item, axis)
            low, high = (key if key < low else low), (key if key > high else high)
        if high - low > 1e-30:
            scale = bins * (1 - 1e-9) / (high - low)
            cost, first_right = _cheapest_cut(work, sample, axis, low, scale, bins, leaf_size)
            if cost < best_cost:
                best_cost, best_axis, best_bin = cost, axis, first_right
                best_low, best_scale = low, scale
    if best_axis < 0:
        return (start + stop) // 2
    middle = start
    for item in range(start, stop):
        # Swapping every item costs less than a branch that cannot be predicted.
        goes_left = (_key(boxes, item, best_axis) - best_low) * best_scale < best_bin
        box = load8(boxes, item * 8)
        store(boxes, item * 8, load8(boxes, middle * 8))
        store(boxes, middle * 8, box)
        items[item], items[middle] = items[middle], items[item]
        middle += goes_left
    return middle


@step
def _cheapest_cut(
    work: _Work,
    sample: tuple[int, int, int],
    axis: int,
    low: float,
    scale: float,
    bins: int,
    leaf: int,
) -> tuple[float, int]:
    scratch, counts, costs = work.scratch, work.counts, work.costs
    empty = load8(scratch, _EMPTY)
    for index in range(bins):
        store(scratch, index * 8, empty)
        counts[index] = 0
    for item in range(*sample):
        index = int((_key(work.boxes, item, axis) - low) * scale)
        store(scratch, index * 8, min(load8(scratch, index * 8), load8(work.boxes, item * 8)))
        counts[index] += 1
    # A leaf costs the same to test whether it is full or not. The end bins are never empty.
    per_leaf = 1 / leaf
    box, count = empty, 0
    for index in range(bins - 1, 0, -1):
        box, count = min(box, load8(scratch, index * 8)), count + counts[index]
        costs[index] = _area(box) * np.ceil(count * per_leaf)
    box, count = empty, 0
    best_cost, first_right = np.inf, 0
    for index in range(bins - 1):
        box, count = min(box, load8(scratch, index * 8)), count + counts[index]
        cost = _area(box) * np.ceil(count * per_leaf) + costs[index + 1]
        if cost < best_cost:
            best_cost, first_right = cost, index + 1
    return best_cost, first_right


@kernel
def gather_layers(nodes: Array, layers: Array) -> None:
    """Give each child the layers of all below it. Children come after their parents."""
    for node in range(len(nodes) - 1, -1, -1):
        for slot in range(8):
            child = nodes[node, CHILDREN + slot]
            mask = layers[~child] if child < 0 else 0
            if child > 0:
                for below in range(8):
                    mask |= nodes[child, LAYERS + below]
            nodes[node, LAYERS + slot] = mask
