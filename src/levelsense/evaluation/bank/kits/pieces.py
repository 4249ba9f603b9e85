"""The kits' pieces, read by trimesh and put in our frame: Z up, the front facing south."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import fcl
import numpy as np
import trimesh

from levelsense.arrays import Array, Point, to_point

FROM_GLTF = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


@dataclass(eq=False)
class Surface:
    vertices: Array
    faces: Array
    material: str
    color: Point = (1, 1, 1)
    texture: Any = None
    uvs: Array | None = None


@dataclass(eq=False)
class Piece:
    name: str
    surfaces: list[Surface]

    @cached_property
    def mesh(self) -> Any:
        parts = [(each.vertices, each.faces) for each in self.surfaces]
        return trimesh.Trimesh(*trimesh.util.append_faces(*zip(*parts, strict=True)), process=False)

    @cached_property
    def points(self) -> Array:
        return np.unique(self.mesh.vertices.view(np.ndarray), axis=0)

    @cache  # noqa: B019 (pieces live as long as the process)
    def tree(self, scale: float) -> Any:
        model = fcl.BVHModel()
        model.beginModel(len(self.mesh.vertices), len(self.mesh.faces))
        model.addSubModel(self.mesh.vertices * scale, self.mesh.faces)
        model.endModel()
        return model

    @cache  # noqa: B019
    def variant(self, name: str, stretch: Point = (1, 1, 1)) -> "Piece":
        """Another asset made from this one."""
        return Piece(name, [replace(s, vertices=s.vertices * stretch) for s in self.surfaces])

    def repainted(self, material: str, color: Point) -> "Piece":
        surfaces = [Surface(each.vertices, each.faces, material, color) for each in self.surfaces]
        return Piece(self.name, surfaces)


def box(size: Point, centre: Point) -> Any:
    return trimesh.creation.box(size).apply_translation(centre)


def ball(radius: float, centre: Point) -> Any:
    return trimesh.creation.icosphere(1, radius).apply_translation(centre)


def modelled(name: str, shapes: Sequence[Any], material: str, color: Point) -> Piece:
    """A piece that neither kit has."""
    mesh = trimesh.util.concatenate(shapes)
    return Piece(name, [Surface(np.array(mesh.vertices), np.array(mesh.faces), material, color)])


@cache
def load(folder: Path, name: str) -> Piece:
    """A piece by its file's name. `file/node` is one node of a file, about its own pivot."""
    file, _, node = name.partition("/")
    if not (paths := sorted(Path(folder).glob(f"{file}.*"))):
        raise ValueError(f"it has no piece {file}")
    scene = trimesh.load_scene(paths[0], process=False)
    surfaces = []
    for each in (
        [node] if node else sorted(scene.graph.nodes_geometry, key=lambda n: scene.graph[n][1])
    ):
        matrix, geometry = scene.graph[each]
        mesh = scene.geometry[geometry]
        vertices = trimesh.transform_points(mesh.vertices, matrix, translate=not node)
        surfaces.append(_surface(vertices @ FROM_GLTF.T, mesh))
    for surface in surfaces:
        if Path(folder).name == "kenney_nature":  # its pieces start 5 cm below their pivots
            surface.vertices[:, 2] += 0.05
        if name == "chair":  # the kit's chair looks along -X, not along glTF's front
            surface.vertices = surface.vertices[:, [1, 0, 2]] * (-1, 1, 1)
    return Piece(node or file, surfaces)


def _surface(vertices: Array, mesh: Any) -> Surface:
    material, faces = mesh.visual.material, np.array(mesh.faces)
    if material.baseColorTexture is not None:
        uvs = mesh.visual.uv * (1, -1) + (0, 1)
        return Surface(vertices, faces, material.name, texture=material.baseColorTexture, uvs=uvs)
    used, faces = np.unique(faces, return_inverse=True)
    color = (1, 1, 1) if material.baseColorFactor is None else material.baseColorFactor[:3] / 255
    return Surface(vertices[used], faces.reshape(-1, 3), material.name, to_point(np.asarray(color)))
