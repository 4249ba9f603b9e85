"""Stores what an object draws: its triangles, and a material for each of their slots."""

from typing import Any, NamedTuple

import numpy as np

from ..shared.records import Blob, Skipped
from ..shared.store import Store
from .columns import column
from .materials import PLAIN, Look, Materials, Needs

SURFACES = ("MESH", "CURVE", "SURFACE", "FONT", "META")


class Model(NamedTuple):
    mesh: Blob | None  # None if it has no face
    name: str
    materials: tuple[Blob | None, ...]
    skipped: tuple[Skipped, ...]
    uses: tuple[int, ...]  # the session_uid of each material


def is_plain(thing: Any) -> bool:
    """Whether the object draws its mesh as it is, as every other such user of the mesh does."""
    return (
        thing.type == "MESH"
        and not thing.modifiers
        and not (thing.data.shape_keys or thing.data.is_editmode)
        and thing.parent_type not in ("ARMATURE", "LATTICE")
    )


class Meshes:
    def __init__(self, store: Store) -> None:
        self.materials = Materials(store)
        # By the session_uid of a plain object's mesh, or else of the object.
        self.stored: dict[int, dict[tuple[Needs, ...], Blob | None]] = {}
        self._store = store

    def plain(self, thing: Any) -> Model:
        mesh, worn = thing.data, [slot.material for slot in thing.material_slots]
        looks, known = self._looks(worn), self.stored.setdefault(mesh.session_uid, {})
        if (needs := tuple(look.needs for look in looks)) not in known:
            known[needs] = _store_mesh(mesh, needs, self._store, passing=False)
        return _model(known[needs], mesh.name, worn, looks)

    def evaluated(self, thing: Any, *, remember: bool) -> Model:
        """With its modifiers, shape keys and pose."""
        original, worn = thing.original, [slot.material for slot in thing.material_slots]
        looks = self._looks(worn)
        known = self.stored.setdefault(original.session_uid, {}) if remember else {}
        if (needs := tuple(look.needs for look in looks)) not in known:
            known.clear()  # a passing blob that no item uses is deleted
            try:
                mesh = thing.to_mesh()
                known[needs] = mesh and _store_mesh(mesh, needs, self._store, passing=True)
            finally:
                thing.to_mesh_clear()
        return _model(known[needs], (original if remember else thing).data.name, worn, looks)

    def _looks(self, worn: list[Any]) -> list[Look]:
        return [self.materials.look(each) for each in worn] or [PLAIN]


def _model(mesh: Blob | None, name: str, worn: list[Any], looks: list[Look]) -> Model:
    return Model(
        mesh,
        name,
        tuple(look.blob for look in looks) if worn else (),
        tuple(each for look in looks for each in look.skipped),
        tuple(each.original.session_uid for each in worn if each),
    )


def _store_mesh(mesh: Any, needs: tuple[Needs, ...], store: Store, *, passing: bool) -> Blob | None:
    if not len(mesh.polygons):
        return None
    corners = column(mesh.loop_triangles, "loops", np.int32, 3)
    points = column(mesh.attributes[".corner_vert"].data, "value", np.int32)
    slots = np.zeros(len(corners), np.int32)
    if by_face := mesh.attributes.get("material_index"):
        faces = column(mesh.loop_triangle_polygons, "value", np.int32)
        slots = column(by_face.data, "value", np.int32)[faces].clip(0, len(needs) - 1)
    normals = None
    if mesh.normals_domain != "FACE":
        normals = column(mesh.corner_normals, "vector", np.float32, 3)
    uvs, colors = _uvs_and_colors(mesh, needs, points, corners, slots)

    # One corner speaks for each point. Those that disagree with it get vertices of their own.
    own = np.arange(len(points))
    speakers = np.zeros(len(mesh.vertices), np.int64)
    speakers[points] = own
    chosen = speakers[points]
    for values in normals, uvs, colors:
        if values is not None:
            chosen = np.where((values == values[chosen]).all(axis=1), chosen, own)
    used = np.zeros(len(points), bool)
    used[chosen] = True
    return store.mesh(
        column(mesh.attributes["position"].data, "vector", np.float32, 3)[points[used]],
        (used.cumsum() - 1)[chosen][corners],
        slots,
        *(None if values is None else values[used] for values in (normals, uvs, colors)),
        passing=passing,
    )


def _uvs_and_colors(
    mesh: Any, needs: tuple[Needs, ...], points: Any, corners: Any, slots: Any
) -> tuple[Any, Any]:
    """For each corner, as its material takes them. None where there are none."""
    uvs = colors = None
    rendered = next((each for each in mesh.uv_layers if each.active_render), mesh.uv_layers.active)
    painted = mesh.color_attributes
    for need in dict.fromkeys(needs):
        own = corners[np.array([each == need for each in needs])[slots]].ravel()
        if layer := mesh.uv_layers.get(need.uvs) or rendered:
            uvs = np.zeros((len(points), 2), np.float32) if uvs is None else uvs
            mapping = np.reshape(need.mapping, (2, 3))
            moved = column(layer.uv, "vector", np.float32, 2)[own] @ mapping[:, :2].T
            uvs[own] = (moved + mapping[:, 2]) * (1, -1) + (0, 1)
        if need.colors is not None and (
            paint := painted.get(need.colors or painted.default_color_name)
        ):
            colors = np.ones((len(points), 4), np.float32) if colors is None else colors
            rows = own if paint.domain == "CORNER" else points[own]
            colors[own] = column(paint.data, "color", np.float32, 4)[rows]
    return uvs, colors
