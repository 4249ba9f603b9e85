"""The two levels of the index: a tree for each mesh, and a tree over the instances."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, aligned_empty
from levelsense.geometry.building import build_trees
from levelsense.geometry.threads import in_chunks

# A pack is four triangles: four values for each coordinate of each corner, then their indices.
PACK_WORDS = 40
PACK_TRIANGLES = 36

# A record is one cache line: the inverse 3×3 in float32, the mesh's root, a float64 translation.
RECORD_WORDS = 16
RECORD_ROOT = 9
RECORD_TRANSLATION = 10


class MeshTrees(NamedTuple):
    nodes: Array
    roots: Array  # (meshes,) int32
    packs: Array  # (leaves * PACK_WORDS,) float32


class InstanceTree(NamedTuple):
    nodes: Array  # the root is node 0, and a leaf is a row of `records`
    records: Array  # (rows * RECORD_WORDS,) float32
    ids: Array  # (rows,) int32: the instance in each row


class Instances(NamedTuple):
    """Placed meshes. Transforms must be finite and invertible."""

    meshes: Array  # (N,) int32
    transforms: Array  # (N, 3, 4) float64
    bounds: Array  # (N, 2, 3) float64: least and greatest corner in the world
    layers: Array  # (N,) uint8 bit masks

    def take(self, rows: Array) -> "Instances":
        return Instances(*(column.take(rows, axis=0) for column in self))


def build_mesh_trees(positions: Array, triangles: Array, starts: Array) -> MeshTrees:
    """Trees over finite triangles (T, 3). Mesh `i` has those from `starts[i]` to the next start."""

    def corners_of(some: Array) -> Iterator[Array]:
        return (positions.take(some[..., corner], axis=0) for corner in range(3))

    def bounds_of(part: slice) -> tuple[Array, Array]:
        a, b, c = corners_of(triangles[part])
        return np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)

    nodes, roots, leaves = build_trees(bounds_of, starts, leaf_size=4)
    packs = aligned_empty(len(leaves) * PACK_WORDS, np.float32).reshape(-1, 10, 4)

    def pack(part: slice) -> None:
        corners = corners_of(triangles.take(leaves[part], axis=0))
        for first, corner in zip((0, 3, 6), corners, strict=True):
            packs[part, first : first + 3] = corner.transpose(0, 2, 1)
        packs[part, 0][leaves[part] < 0] = np.nan  # which no ray hits
        packs[part, 9] = leaves[part].view(np.float32)

    in_chunks(pack, len(leaves))
    return MeshTrees(nodes, roots, packs.ravel())


def build_instance_tree(
    meshes: MeshTrees, instances: Instances, ids: Array | None = None
) -> InstanceTree:
    count = len(instances.meshes)

    def bounds_of(part: slice) -> tuple[Array, Array]:
        return instances.bounds[part, 0], instances.bounds[part, 1]

    nodes = build_trees(bounds_of, np.array([0, count]), 1, instances.layers).nodes
    records = aligned_empty(count * RECORD_WORDS, np.float32).reshape(count, RECORD_WORDS)

    def record(part: slice) -> None:
        # The rows of an inverse are cross products of the columns: many times quicker than LAPACK.
        x, y, z = np.moveaxis(instances.transforms[part, :, :3], 2, 0)
        rows = np.hstack([np.cross(y, z), np.cross(z, x), np.cross(x, y)])
        records[part, :9] = rows / np.einsum("ij,ij->i", x, rows[:, :3])[:, None]
        records.view(np.int32)[part, RECORD_ROOT] = meshes.roots[instances.meshes[part]]
        records.view(np.float64)[part, RECORD_TRANSLATION // 2 :] = instances.transforms[part, :, 3]

    in_chunks(record, count)
    ids = np.arange(count) if ids is None else ids
    return InstanceTree(nodes, records.ravel(), ids.astype(np.int32))
