"""The nodes of one scene, in the order of an outliner, with their world transforms."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, compose
from levelsense.errors import LevelError
from levelsense.formats.gltf.schema import Document, Node, Scene, pick
from levelsense.formats.gltf.transforms import from_columns, from_parts
from levelsense.formats.inheriting import at_or_below, inherit
from levelsense.formats.limits import check_limit
from levelsense.formats.source import Role, SourceNodes
from levelsense.scene.records import Skipped


class Hierarchy(NamedTuple):
    nodes: SourceNodes
    described: list[Node]  # the JSON of each row of `nodes`
    # By the file's own node index, since a skin may have joints outside the scene.
    file_parents: Array
    file_transforms: Array
    file_nodes: Array  # the file's own index of each row


def read_hierarchy(document: Document, scene: Scene | None, skipped: list[Skipped]) -> Hierarchy:
    nodes = document.nodes
    check_limit("nodes", len(nodes))
    parents = _parents(nodes)
    roots = _roots(nodes, parents, scene)
    parents[roots] = -1
    transforms = inherit(parents, local_transforms(nodes), compose)
    order = _depth_first(nodes, roots)
    if scene and len(order) < len(nodes):
        skipped.extend(_strays(document, parents))
    rows = np.full(len(nodes) + 1, -1, np.int32)  # the extra row maps "no parent" to itself
    rows[order] = np.arange(len(order))
    described = [nodes[index] for index in order]
    source_nodes = SourceNodes(
        names=[node.name or "" for node in described],
        ids=[f"nodes/{index}" for index in order],
        parents=rows[parents[order]],
        transforms=transforms[order],
        roles=_roles(document, parents)[order],
        extras={
            row: node.extras for row, node in enumerate(described) if node.extras not in (None, {})
        },
        skeletons=_skeletons(document, described, parents, rows),
    )
    return Hierarchy(source_nodes, described, parents, transforms, np.array(order, int))


def _node_indices(nodes: Sequence[Node], indices: Iterable[int]) -> Array:
    listed = list(indices)
    for extreme in (min(listed), max(listed)) if listed else ():
        pick(nodes, extreme, "node")
    return np.array(listed, np.int32)


def _parents(nodes: Sequence[Node]) -> Array:
    children = _node_indices(nodes, chain.from_iterable(node.children for node in nodes))
    shared = np.flatnonzero(np.bincount(children) > 1)
    if len(shared):
        raise LevelError(f"its node {shared[0]} has more than one parent")
    parents = np.full(len(nodes), -1, np.int32)
    parents[children] = np.repeat(np.arange(len(nodes)), [len(node.children) for node in nodes])
    # Whatever is left after climbing further than there are nodes is going round a cycle.
    ancestors = np.append(parents, -1)
    for _ in range(len(nodes).bit_length()):
        ancestors = ancestors[ancestors]
    if ancestors.max() >= 0:
        raise LevelError(f"its nodes form a cycle: node {ancestors.max()} is its own ancestor")
    return parents


def _roots(nodes: Sequence[Node], parents: Array, scene: Scene | None) -> list[int]:
    if scene is None:
        return np.flatnonzero(parents < 0).tolist()
    # Some exporters list a root's descendants too, which must not stand in the world twice.
    listed = _node_indices(nodes, dict.fromkeys(scene.nodes))
    reached = at_or_below(parents, listed)
    return listed[(parents[listed] < 0) | ~reached[parents[listed]]].tolist()


def _strays(document: Document, parents: Array) -> list[Skipped]:
    listed = chain.from_iterable(scene.nodes for scene in document.scenes)
    outside = np.flatnonzero(~at_or_below(parents, _node_indices(document.nodes, listed)))
    count = sum(document.nodes[index].mesh is not None for index in outside)
    reason = f"no scene of the file holds {count:,} of its mesh nodes"
    return [Skipped(kind="feature", name="nodes", reason=reason)] if count else []


def _depth_first(nodes: Sequence[Node], roots: list[int]) -> list[int]:
    order = []
    pending = roots[::-1]
    while pending:
        index = pending.pop()
        order.append(index)
        pending += nodes[index].children[::-1]
    return order


def _table(rows: Iterable[Iterable[float]], width: int) -> Array:
    return np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, width)


def local_parts(nodes: Sequence[Node]) -> tuple[Array, Array, Array]:
    return (
        _table([node.translation for node in nodes], 3),
        _table([node.rotation for node in nodes], 4),
        _table([node.scale for node in nodes], 3),
    )


def local_transforms(nodes: Sequence[Node]) -> Array:
    transforms = from_parts(*local_parts(nodes))
    matrices = {index: node.matrix for index, node in enumerate(nodes) if node.matrix}
    transforms[list(matrices)] = from_columns(_table(matrices.values(), 16))
    return transforms


def _skeletons(
    document: Document, described: list[Node], parents: Array, rows: Array
) -> dict[int, int]:
    """Skins that use parts of one skeleton, as a body and its shoes may, get the same top."""
    joints = set(_node_indices(document.nodes, _joints(document)).tolist())
    tops = {}
    for index, skin in enumerate(document.skins):
        own = rows[list(skin.joints)]
        # Rows are in depth-first order, so what is above the first and the last is above all.
        top, first = skin.joints[own.argmax()], own.min()
        while rows[top] > first >= 0:
            top = parents[top]
        if top >= 0 and first >= 0:
            while parents[top] in joints:
                top = parents[top]
            tops[index] = int(rows[top])
    return {row: tops[node.skin] for row, node in enumerate(described) if node.skin in tops}


def _joints(document: Document) -> Iterable[int]:
    return chain.from_iterable(skin.joints for skin in document.skins)


def _roles(document: Document, parents: Array) -> Array:
    hidden = np.array([not node.extensions.visibility.visible for node in document.nodes], bool)
    roles = np.zeros(len(parents), np.uint8)
    roles[inherit(parents, hidden, np.logical_or)] = Role.HIDDEN
    roles[_node_indices(document.nodes, _joints(document))] |= np.uint8(Role.JOINT)
    return roles
