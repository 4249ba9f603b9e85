"""A small GLB writer.

Callers speak our frame: metres, right-handed, +Z up, +Y north. Our (x, y, z) is written as
glTF's (x, z, -y). Materials, meshes, skins and nodes are known by their glTF indices.
"""

import io
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike
from PIL.Image import Image

from levelsense.arrays import Array, Point
from levelsense.demo.glb_file import GlbFile, Json, stated

_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963
_LIGHTS, _INSTANCING = "KHR_lights_punctual", "EXT_mesh_gpu_instancing"


@dataclass(frozen=True)
class Part:
    """The triangles of a mesh that share a material. Having no normals, they are shaded flat."""

    positions: Array  # (V, 3)
    triangles: Array  # (T, 3), anticlockwise from outside
    material: int | None = None
    uvs: Array | None = None  # (V, 2), with (0, 0) at the picture's top left
    colors: Array | None = None  # (V, 3) or (V, 4), linear
    joints: Array | None = None  # (V,), the one joint of the skin that each vertex follows


class GlbWriter:
    """Collects a level, and writes it as one binary glTF file.

    An unturned node faces north. `yaw` turns it in compass degrees, clockwise from above, and
    `pitch` raises its front, in degrees. Colours are linear.
    """

    def __init__(self) -> None:
        self._file = GlbFile()
        self._lights: list[Json] = []
        self._roots: list[int] = []
        self._extensions: set[str] = set()

    def texture(self, name: str, picture: Image) -> int:
        """Embeds a picture as a PNG."""
        encoded = io.BytesIO()
        picture.save(encoded, "PNG", compress_level=3)
        view = self._file.view(encoded.getvalue())
        image = self._file.add(
            "images", {"name": name, "mimeType": "image/png", "bufferView": view}
        )
        return self._file.add("textures", {"name": name, "source": image})

    def material(
        self,
        name: str,
        color: Point = (0.8, 0.8, 0.8),
        *,
        opacity: float = 1.0,
        alpha: Literal["opaque", "mask", "blend"] = "opaque",
        texture: Image | None = None,
        emissive: Point = (0.0, 0.0, 0.0),
        roughness: float = 1.0,
        double_sided: bool = False,
        extras: Json | None = None,
    ) -> int:
        """A material whose `color` and `opacity` multiply its `texture`."""
        surface: Json = {
            "baseColorFactor": [*map(float, color), float(opacity)],
            "metallicFactor": 0.0,
            "roughnessFactor": roughness,
        }
        if texture is not None:
            surface["baseColorTexture"] = {"index": self.texture(name, texture)}
        material = {
            "name": name,
            "pbrMetallicRoughness": surface,
            "emissiveFactor": [*map(float, emissive)],
            "alphaMode": alpha.upper(),
            "doubleSided": double_sided,
            "extras": extras,
        }
        return self._file.add("materials", material)

    def mesh(self, name: str, parts: Sequence[Part]) -> int:
        """A mesh with one primitive for each part."""
        primitives = [self._primitive(part) for part in parts]
        return self._file.add("meshes", {"name": name, "primitives": primitives})

    def skin(self, name: str, joints: Sequence[int], bind_positions: ArrayLike) -> int:
        """A skin whose `joints` (nodes, root first) were bound unturned at these points (J, 3)."""
        inverses = np.tile(np.eye(4).ravel(), (len(joints), 1))
        inverses[:, 12:15] = -_vectors(bind_positions)  # glTF stores matrices column by column
        matrices = self._file.accessor(inverses)
        skin = {"name": name, "joints": list(joints), "inverseBindMatrices": matrices}
        return self._file.add("skins", skin)

    def node(
        self,
        name: str,
        mesh: int | None = None,
        *,
        at: ArrayLike = (0.0, 0.0, 0.0),
        yaw: float = 0.0,
        pitch: float = 0.0,
        scale: ArrayLike = 1.0,
        parent: int | None = None,
        extras: Json | None = None,
        skin: int | None = None,
    ) -> int:
        """An object, or an empty when it has no mesh. Its pose is relative to its parent."""
        node = {
            "name": name,
            "mesh": mesh,
            "skin": skin,
            "translation": _vectors(at).tolist() if np.any(at) else None,
            "rotation": _rotations(yaw, pitch).tolist() if yaw or pitch else None,
            "scale": _scales(scale).tolist() if np.any(np.not_equal(scale, 1)) else None,
            "extras": extras,
        }
        index = self._file.add("nodes", node)
        if parent is None:
            self._roots.append(index)
        else:
            self._file.tables["nodes"][parent].setdefault("children", []).append(index)
        return index

    def animation(
        self,
        name: str,
        tracks: Sequence[tuple[int, Literal["at", "yaw", "pitch", "scale"], ArrayLike, ArrayLike]],
        interpolation: Literal["LINEAR", "STEP"] = "LINEAR",
    ) -> int:
        """Each track is a node, what of its pose changes, the keys' seconds, and their values."""
        channels, samplers = [], list[Json]()
        for node, part, times, values in tracks:
            keys = np.asarray(values, float)
            if part == "at":
                path, keys = "translation", _vectors(keys)
            elif part == "scale":
                path, keys = "scale", _scales(keys.reshape(len(keys), -1))
            else:
                turns = [(each, 0.0) if part == "yaw" else (0.0, each) for each in keys]
                path, keys = "rotation", np.array([_rotations(*each) for each in turns])
            channels.append({"sampler": len(samplers), "target": {"node": node, "path": path}})
            seconds = self._file.accessor(np.reshape(times, (-1, 1)), bounded=True)
            output = self._file.accessor(keys)
            samplers.append({"input": seconds, "output": output, "interpolation": interpolation})
        return self._file.add(
            "animations", {"name": name, "channels": channels, "samplers": samplers}
        )

    def scatter(
        self,
        name: str,
        mesh: int,
        positions: ArrayLike,
        yaws: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        parent: int | None = None,
    ) -> int:
        """One node that copies a mesh to `positions` (N, 3). `scales` is (N,) or (N, 3)."""
        translations = _vectors(positions)
        attributes = {"TRANSLATION": self._file.accessor(translations)}
        if yaws is not None:
            attributes["ROTATION"] = self._file.accessor(_rotations(yaws, 0.0))
        if scales is not None:
            rows = np.reshape(scales, (len(translations), -1))
            attributes["SCALE"] = self._file.accessor(_scales(rows))
        node = self.node(name, mesh, parent=parent)
        self._extend(node, _INSTANCING, {"attributes": attributes})
        return node

    def light(
        self,
        name: str,
        kind: Literal["point", "spot", "sun"] = "point",
        *,
        color: Point = (1.0, 1.0, 1.0),
        intensity: float = 1.0,
        range: float | None = None,
        angle: float = 90.0,
        **pose: Any,
    ) -> int:
        """A light on a new node, posed as in `node`, shining the way the node faces.

        `intensity` is in lux for a sun, and otherwise in candela. `angle` is a spot's whole cone.
        """
        light = {
            "name": name,
            "type": "directional" if kind == "sun" else kind,
            "color": list(color),
            "intensity": intensity,
            "range": range,
            "spot": {"outerConeAngle": np.radians(angle / 2)} if kind == "spot" else None,
        }
        self._lights.append(stated(light))
        node = self.node(name, **pose)
        self._extend(node, _LIGHTS, {"light": len(self._lights) - 1})
        return node

    def camera(self, name: str, *, angle: float = 60.0, aspect: float = 16 / 9, **pose: Any) -> int:
        """A camera on a new node, posed as in `node`, whose view is `angle` degrees wide."""
        vertical = 2 * np.arctan(np.tan(np.radians(angle / 2)) / aspect)
        lens = {"yfov": vertical, "aspectRatio": aspect, "znear": 0.1, "zfar": 1000.0}
        camera = self._file.add(
            "cameras", {"name": name, "type": "perspective", "perspective": lens}
        )
        node = self.node(name, **pose)
        self._file.tables["nodes"][node]["camera"] = camera
        return node

    def to_bytes(self) -> bytes:
        # glTF forbids empty lists.
        header = {
            "asset": {"version": "2.0", "generator": "levelsense"},
            "extensionsUsed": sorted(self._extensions) or None,
            "extensions": {_LIGHTS: {"lights": self._lights}} if self._lights else None,
            "scene": 0,
            "scenes": [stated({"nodes": self._roots or None})],
        }
        return self._file.to_bytes(header)

    def _primitive(self, part: Part) -> Json:
        columns = {
            "POSITION": _vectors(part.positions),
            "TEXCOORD_0": part.uvs,
            "COLOR_0": part.colors,
        }
        attributes = {
            name: self._file.accessor(values, target=_VERTEX_BUFFER, bounded=name == "POSITION")
            for name, values in stated(columns).items()
        }
        if part.joints is not None:
            weights = np.tile([1, 0, 0, 0], (len(part.joints), 1))
            joints = weights * part.joints[:, None]
            attributes["JOINTS_0"] = self._file.accessor(joints, "<u2", _VERTEX_BUFFER)
            attributes["WEIGHTS_0"] = self._file.accessor(weights, target=_VERTEX_BUFFER)
        indices = self._file.accessor(np.reshape(part.triangles, (-1, 1)), "<u4", _INDEX_BUFFER)
        return stated({"attributes": attributes, "indices": indices, "material": part.material})

    def _extend(self, node: int, extension: str, content: Json) -> None:
        self._extensions.add(extension)
        self._file.tables["nodes"][node]["extensions"] = {extension: content}


def _vectors(ours: ArrayLike) -> Array:
    """Points (..., 3) in glTF's axes."""
    return np.asarray(ours, float)[..., [0, 2, 1]] * (1, 1, -1)


def _scales(ours: ArrayLike) -> Array:
    """Uniform or per-axis scales as (..., 3), in glTF's axes."""
    return (np.ones(3) * np.asarray(ours))[..., [0, 2, 1]]


def _rotations(yaw: ArrayLike, pitch: float) -> Array:
    """glTF quaternions (..., 4), xyzw, that pitch about east and then yaw about up."""
    turn, tilt = -np.radians(yaw) / 2, np.radians(pitch) / 2
    cosine, sine = np.cos(turn), np.sin(turn)
    return np.stack(
        [cosine * np.sin(tilt), sine * np.cos(tilt), -sine * np.sin(tilt), cosine * np.cos(tilt)],
        axis=-1,
    )
