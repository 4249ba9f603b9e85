"""Where each mesh stands in the world."""

import numpy as np

from levelsense.arrays import Array, starts_of
from levelsense.formats.gltf.accessors import Accessors
from levelsense.formats.gltf.files import UnavailableError
from levelsense.formats.gltf.hierarchy import Hierarchy
from levelsense.formats.gltf.instancing import Copies
from levelsense.formats.gltf.meshes import Meshes, Model
from levelsense.formats.gltf.primitives import TRIANGLES
from levelsense.formats.gltf.schema import Document, Node, pick
from levelsense.formats.gltf.skins import Pose, read_pose
from levelsense.formats.limits import check_limit
from levelsense.formats.source import Placements


def place_meshes(
    document: Document,
    hierarchy: Hierarchy,
    accessors: Accessors,
    meshes: Meshes,
    colliders: dict[int, Model],
) -> Placements:
    _check_promises(document, hierarchy)
    models: dict[int, Model] = {}
    frames: dict[int, Array] = {}
    copies: dict[int, Copies] = {}
    for row, node in enumerate(hierarchy.described):
        if node.mesh is None:
            continue
        try:
            pose = skin_pose(document, hierarchy, accessors, node)
            instancing = node.extensions.instancing
            instances = Copies(instancing, accessors) if instancing else None
        except UnavailableError as error:
            meshes.report_loss(node.mesh, row, str(error))
            continue
        if model := meshes.model(node.mesh, row, node.weights, pose.joints if pose else None):
            models[row] = model
            if pose:
                frames[row] = pose.frame
            if instances:
                copies[row] = instances
    return _tabulate(hierarchy.nodes.transforms, models | colliders, frames, copies)


def _check_promises(document: Document, hierarchy: Hierarchy) -> None:
    """Any number of meshes and poses can share an accessor, so a small file may unfold hugely."""
    triangles = 0
    for mesh, _ in {(node.mesh, node.weights) for node in hierarchy.described}:
        for each in () if mesh is None else pick(document.meshes, mesh, "mesh").primitives:
            corners = each.attributes.get("POSITION") if each.indices is None else each.indices
            if corners is not None and each.mode >= TRIANGLES:
                count = pick(document.accessors, corners, "accessor").count
                triangles += count // 3 if each.mode == TRIANGLES else count - 2
    check_limit("stored triangles", triangles)


def skin_pose(
    document: Document, hierarchy: Hierarchy, accessors: Accessors, node: Node
) -> Pose | None:
    if node.skin is None or node.mesh is None:
        return None
    primitives = pick(document.meshes, node.mesh, "mesh").primitives
    if not any("JOINTS_0" in primitive.attributes for primitive in primitives):
        return None
    return read_pose(pick(document.skins, node.skin, "skin"), hierarchy, accessors)


def _tabulate(
    node_transforms: Array,
    models: dict[int, Model],
    frames: dict[int, Array],
    copies: dict[int, Copies],
) -> Placements:
    """One placement for each node of `models`, or one for each of its copies."""
    counts = [copies[row].count if row in copies else 1 for row in models]
    check_limit("placements", sum(counts))

    def column(values: list[int]) -> Array:
        return np.repeat(np.array(values, np.int32), counts)

    nodes = column(list(models))
    placements = Placements(
        nodes=nodes,
        meshes=column([model.mesh for model in models.values()]),
        palettes=column([model.palette for model in models.values()]),
        transforms=node_transforms[nodes],
        copies=np.full(len(nodes), -1, np.int32),
    )
    starts = np.zeros(len(node_transforms), np.int64)
    starts[list(models)] = starts_of(counts)[:-1]
    for row in frames.keys() - copies.keys():
        placements.transforms[starts[row]] = frames[row]
    for row, instances in copies.items():
        span = slice(starts[row], starts[row] + instances.count)
        instances.place(frames.get(row, node_transforms[row]), placements.transforms[span])
        placements.copies[span] = np.arange(instances.count, dtype=np.int32)
    return placements
