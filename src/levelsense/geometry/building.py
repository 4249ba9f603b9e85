"""Builds trees on every core: the trunks of the large ones first, and then all that is left."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, aligned_empty
from levelsense.geometry.threads import in_chunks, in_parts
from levelsense.geometry.tree_build import (
    CHILDREN,
    LAYERS,
    NODE_WORDS,
    gather_layers,
    grow,
    new_work,
)

_LEAST_GRAIN = 4096  # items, below which a thread costs more than it saves
_BRANCHES = 16


class Trees(NamedTuple):
    nodes: Array  # (nodes * NODE_WORDS,) float32
    roots: Array  # (trees,) int32
    leaves: Array  # (leaves, leaf size) int32 item indices, padded with -1


def build_trees(
    bounds_of: Callable[[slice], tuple[Array, Array]],
    starts: Array,
    leaf_size: int,
    layers: Array | None = None,
) -> Trees:
    """One tree for each run of items between consecutive `starts`.

    With a leaf size of 1 a leaf is the item itself, and `leaves` is empty.
    """
    count = int(starts[-1])
    boxes, items = _boxes(bounds_of, count), np.arange(count, dtype=np.int32)
    runs = np.zeros((len(starts) - 1, 4), np.int64)
    runs[:, 1], runs[:, 2] = starts[:-1], starts[1:]
    grain = max(count // _BRANCHES, _LEAST_GRAIN)
    is_large = np.diff(starts) > grain
    trunks, branches = _grown(boxes, items, runs[is_large], leaf_size, grain)

    rest = np.concatenate([branches, runs[~is_large]])
    order = np.argsort(rest[:, 1], kind="stable")
    parts: dict[int, Trees] = {}

    def grow_part(start: int, stop: int) -> None:
        # The last part also takes the empty runs at the very end.
        first, last = np.searchsorted(rest[order, 1], [start, stop + (stop == count)])
        parts[start] = _grown(boxes, items, rest[order[first:last]], leaf_size, 0)[0]

    in_parts(grow_part, count, _LEAST_GRAIN)
    nodes, grown, leaves = _joined([trunks, *(parts[start] for start in sorted(parts))])
    roots, others = np.empty(len(runs), np.int32), np.empty(len(rest), np.int32)
    roots[is_large], others[order] = np.split(grown, [len(trunks.roots)])
    words = nodes.view(np.int32)
    words[branches[:, 0]], roots[~is_large] = np.split(others, [len(branches)])
    if layers is not None:
        gather_layers(words.reshape(-1, NODE_WORDS), layers.astype(np.int32))
    return Trees(nodes, roots, leaves)


def _boxes(bounds_of: Callable[[slice], tuple[Array, Array]], count: int) -> Array:
    boxes = np.zeros((count, 8), np.float32)

    def fill(part: slice) -> None:
        some, (lows, highs) = boxes[part], bounds_of(part)
        some[:, 0:3], some[:, 4:7] = lows, -highs
        # Rounding to float32, and the tolerance of the triangle test, must not poke out of a box.
        sizes = -(some[:, 0:3] + some[:, 4:7]).sum(axis=1, keepdims=True)
        some -= np.abs(some) * np.float32(2**-22) + sizes * np.float32(2**-20)

    in_chunks(fill, count)
    return boxes


def _grown(
    boxes: Array, items: Array, runs: Array, leaf_size: int, grain: int
) -> tuple[Trees, Array]:
    """The trees, and the branches that were left."""
    count = int((runs[:, 2] - runs[:, 1]).sum())
    # A node is full, or holds more than one leaf's items. Pages that stay unused cost nothing.
    capacity = count // (leaf_size + 1) + count // 7 + len(runs)
    nodes = np.empty(capacity * NODE_WORDS, np.float32)
    leaves = np.empty((count if leaf_size > 1 else 0, leaf_size), np.int32)
    left = np.empty((count // 2 if grain else 0, 4), np.int64)
    work = new_work(boxes, items)
    used, filled, count = grow(work, runs, grain, nodes, nodes.view(np.int32), leaves, left)
    roots = runs[:, 0].astype(np.int32)
    return Trees(nodes[: used * NODE_WORDS], roots, leaves[:filled]), left[:count]


def _joined(parts: list[Trees]) -> Trees:
    """End to end. Their children and roots are renumbered in place."""
    node_count = leaf_count = 0
    for nodes, roots, leaves in parts:
        children = nodes.view(np.int32).reshape(-1, NODE_WORDS)[:, CHILDREN:LAYERS]
        children += np.where(children < 0, np.int32(-leaf_count), np.int32(node_count)) * (
            children != 0
        )
        roots += node_count
        node_count, leaf_count = node_count + len(children), leaf_count + len(leaves)
    all_nodes, all_roots, all_leaves = zip(*parts, strict=True)
    joined = np.concatenate(all_nodes, out=aligned_empty(node_count * NODE_WORDS, np.float32))
    return Trees(joined, np.concatenate(all_roots), np.concatenate(all_leaves))
