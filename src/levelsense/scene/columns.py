"""The level as columns: metres, right-handed, +X east, +Y north, +Z up."""

from enum import IntFlag
from functools import cached_property
from typing import Any, Literal

import numpy as np
from msgspec import Struct

from levelsense.arrays import (
    Array,
    area_normals,
    lengths,
    overlapping,
    transform_box,
    transform_points,
)
from levelsense.scene.frame import Frame
from levelsense.scene.handles import Handles
from levelsense.scene.records import Clip, Fixture, Material, Skipped, Texture

_BATCH = 2**13


class Layer(IntFlag):
    VISIBLE = 1
    COLLIDES = 2
    FOLIAGE = 4


class Meshes(Struct, kw_only=True):
    """Every distinct mesh, end to end."""

    positions: Array  # (V, 3) float32
    normals: Array  # (V, 3) float32; a zero row means flat shading
    uvs: Array  # (V, 2) float32
    colors: Array  # (V, 4) uint8, linear
    triangles: Array  # (T, 3) int32, into all the vertices
    slots: Array  # (T,) int32
    areas: Array  # (meshes,) of their surfaces
    spreads: Array  # (meshes,): how far their triangles lie from their middle
    vertex_starts: Array  # (meshes + 1,)
    triangle_starts: Array  # (meshes + 1,)

    def corners(self, mesh: int, transform: Array, most: int | None = None) -> Array:
        """A placed mesh's triangles (T, 3, 3), or an even sample of at `most` so many."""
        start, stop = self.triangle_starts[mesh : mesh + 2]
        stride = -((start - stop) // most) if most else 1
        points = self.positions[self.triangles[start:stop:stride].ravel()]
        return transform_points(transform, points).reshape(-1, 3, 3)

    def area_normals(self, first: int = 0) -> Array:
        """Of the triangles from this one on, in batches that stay in the CPU's cache."""
        triangles = self.triangles[first:]
        normals = np.empty((len(triangles), 3), np.float32)
        for start in range(0, len(triangles), _BATCH):
            part = slice(start, start + _BATCH)
            normals[part] = area_normals(*self.positions.take(triangles[part].T, axis=0))
        return normals

    def triangles_used(self, meshes: Array) -> tuple[int, int]:
        """How many stored triangles belong to these meshes, and how many do not."""
        counts = np.diff(self.triangle_starts)
        used = int(counts[np.bincount(meshes, minlength=len(counts)) > 0].sum())
        return used, len(self.triangles) - used

    def begins_with(self, others: "Meshes") -> bool:
        """Whether its first meshes have the shapes of those others."""
        return self is others or all(
            np.array_equal(getattr(self, name)[: len(column)], column)
            for name in ("triangle_starts", "triangles", "positions")
            for column in [getattr(others, name)]
        )


class Instances(Struct, kw_only=True):
    """Placed meshes, ordered by object. Those of no object come last."""

    meshes: Array  # (N,) int32
    transforms: Array  # (N, 3, 4) float64
    bounds: Array  # (N, 2, 3) float64
    layers: Array  # (N,) uint8 of Layer
    palettes: Array  # (N,) int32: where its slots start in `Scene.slot_materials`
    objects: Array  # (N,) int32, or -1
    nodes: Array  # (N,) int32
    placements: Array  # (N,) int32: its row in what the reader found


class Objects(Struct, kw_only=True):
    """What an artist would click. Measures cover the visible meshes only."""

    handles: Handles
    assets: Array  # (N,) int32
    nodes: Array  # (N,) int32
    copies: Array  # (N,) int32: the index in its instancer, or -1
    instance_starts: Array  # (N + 1,); an object's first instance is a visible one
    bounds: Array  # (N, 2, 3) float64
    positions: Array  # (3, N) float64: centres of the bounds, by axis, so that they scan quickly
    sizes: Array  # (N, 3) float32: width, depth and height, turned with the object
    yaws: Array  # (N,) float32 compass degrees

    def __len__(self) -> int:
        return len(self.assets)


class Asset(Struct, kw_only=True):
    name: str
    path: str = ""  # the engine's own asset path
    kind: Literal["StaticMesh", "Foliage"] = "StaticMesh"
    is_nameless: bool = False  # a tool made its name, which says nothing of what it is
    shapes: int = 1  # more where objects of one name are not all copies of one mesh


class Nodes(Struct, kw_only=True):
    """The source's hierarchy. A parent comes before its children."""

    names: list[str]
    ids: list[str]
    parents: Array  # (N,) int32, -1 for a root
    transforms: Array  # (N, 3, 4) float64, node to world
    extras: dict[int, Any]
    joints: Array  # (N,) bool: whether it is a bone
    skeletons: dict[int, int]  # as in `SourceNodes`

    def below(self, node: int) -> Array:
        """Whether each node is this one or descends from it."""
        inside = np.zeros(len(self.parents) + 1, bool)  # the extra entry is every root's parent
        inside[node] = True
        while (fresh := inside[self.parents] & ~inside[:-1]).any():
            inside[:-1] |= fresh
        return inside[:-1]


class Sites(Struct, kw_only=True):
    """Named things that are not objects: the fixtures in their order, then the author's groups."""

    handles: Handles
    nodes: Array  # (S,) int32
    top_groups: Array  # (nodes,) int32: the site of the outermost group above each node, or -1


class Scene(Struct, kw_only=True, dict=True):
    format: str
    generator: str
    frame: Frame
    meshes: Meshes
    instances: Instances
    objects: Objects
    assets: list[Asset]
    nodes: Nodes
    sites: Sites
    slot_materials: Array  # (slots,) int32
    materials: list[Material]
    textures: list[Texture]
    fixtures: list[Fixture]
    skipped: list[Skipped]
    undrawn: dict[str, list[str]]  # names of meshes, by cause: hidden, collider, spare_lod
    unknown: Array  # (N, 2, 3): boxes round what the editor had not loaded
    coarse: Array  # (N, 2, 3): boxes round terrain that the editor has in more detail
    clips: list[Clip]

    def visible_instances(self, row: int) -> Array:
        rows = np.arange(*self.objects.instance_starts[row : row + 2])
        return rows[self.instances.layers[rows] & Layer.VISIBLE != 0]

    def pivot(self, row: int) -> Array:
        """An object's own transform (3, 4), which is not always that of its meshes."""
        first = self.objects.instance_starts[row : row + 1]
        carriers, owners = self.instances.nodes[first], self.objects.nodes[row : row + 1]
        return pivots(self.nodes.transforms, self.instances.transforms[first], carriers, owners)[0]

    def normals_at(self, hits: Array) -> Array:
        """Unit vectors square to the triangles that were hit, on either side of them."""
        corners = self.meshes.positions[self.meshes.triangles[hits["triangle"]]]
        linear = self.instances.transforms[hits["instance"], :, :3]
        sides = (corners[:, 1:] - corners[:, :1]) @ linear.mT
        normals = np.cross(sides[:, 0], sides[:, 1])
        return normals / np.maximum(lengths(normals), 1e-300)[:, None]

    def fixture_box(self, index: int) -> Array:
        """A volume's bounds (2, 3), or where any other fixture stands, twice."""
        fixture = self.fixtures[index]
        box = np.array(fixture.box or [[0] * 3] * 2, float)
        return transform_box(self.nodes.transforms[fixture.node], box)

    def fixture_direction(self, index: int) -> Array | None:
        fixture = self.fixtures[index]
        if fixture.forward is None or fixture.type in ("point", "sky"):
            return None
        direction = self.nodes.transforms[fixture.node, :, :3] @ fixture.forward
        return direction / length if (length := np.linalg.norm(direction)) else None

    def fixtures_in(self, box: Array | None, *kinds: str) -> Array:
        """Those of the kinds, if any are given, that touch the box. Sun and sky come first."""
        chosen = np.array([not kinds or each.kind in kinds for each in self.fixtures], bool)
        endless = np.array([each.type in ("sun", "sky") for each in self.fixtures], bool)
        if box is not None:
            chosen &= endless | overlapping(self._fixture_boxes, box)
        return np.concatenate([np.flatnonzero(chosen & endless), np.flatnonzero(chosen & ~endless)])

    @cached_property
    def _fixture_boxes(self) -> Array:
        return np.array([self.fixture_box(each) for each in range(len(self.fixtures))]).reshape(
            -1, 2, 3
        )

    def source_id(self, row: int) -> str:
        node, copy = self.objects.nodes[row], self.objects.copies[row]
        return self.nodes.ids[node] + (f"[{copy}]" if copy >= 0 else "")


def pivots(node_transforms: Array, placed: Array, carriers: Array, owners: Array) -> Array:
    """Where the `owners` stand, given that meshes on their `carriers` stand at `placed`."""
    apart = np.flatnonzero(carriers != owners)
    if not len(apart):
        return placed
    _, first, pair = np.unique(carriers[apart], return_index=True, return_inverse=True)
    square = np.tile(np.eye(4), (2, len(first), 1, 1))
    square[:, :, :3] = node_transforms[[carriers[apart[first]], owners[apart[first]]]]
    result = placed.copy()
    result[apart] = placed[apart] @ (np.linalg.pinv(square[0]) @ square[1])[pair]
    return result
