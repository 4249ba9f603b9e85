"""A stand-in, and not Epic's server: tools in its manner, which take one actor a call.

It reads the same level as our tools do, in the units and axes of the questions.
"""

from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from mcp.server.lowlevel import Server

from levelsense.agent.methods import MethodTools
from levelsense.agent.serving import server_of
from levelsense.arrays import Array, box_around
from levelsense.errors import ArgumentError
from levelsense.facts.things import object_detail
from levelsense.formats.edits import turn_and_scale
from levelsense.level.mirror import Mirror
from levelsense.scene.columns import Layer, Scene
from levelsense.tools.level import TOOLS

INSTRUCTIONS = (
    "These tools read one game level, an actor at a time. Lengths are metres; x is east, y north, "
    "z up. Find actors by a part of their label, then ask about each. Report only what you see."
)
_PAGE = 150
_Vector = Annotated[list[float], msgspec.Meta(min_length=3, max_length=3)]


class _Editor:
    """Each public method is a tool."""

    def __init__(self, mirror: Mirror) -> None:
        self._mirror = mirror

    def find_actors(self, name: str = "", page: int = 1) -> Any:
        """Labels of the actors whose label or mesh has this text in its name. Empty: all."""
        scene, text = self._scene(), name.casefold()
        objects, sites = scene.objects, scene.sites.handles
        labels = np.array([text in each.casefold() for each in objects.handles.names], bool)
        meshes = np.array([text in each.name.casefold() for each in scene.assets], bool)
        rows = np.flatnonzero(labels[objects.handles.name_ids] | meshes[objects.assets])
        others = [row for row in range(len(sites)) if text in sites.name(row).casefold()]
        start, total = (max(page, 1) - 1) * _PAGE, len(rows) + len(others)
        found = [objects.handles.handle(row) for row in rows[start : start + _PAGE]]
        found += map(sites.handle, others[max(start - len(rows), 0) :][: _PAGE - len(found)])
        return {"total": total, "pages": -(-total // _PAGE), "actors": found}

    def get_actor_transform(self, actor: str) -> Any:
        """An actor's location, scale, and rotation in degrees (yaw is anticlockwise)."""
        from scipy.spatial.transform import Rotation

        scene, row, is_object = self._actor(actor)
        placed = scene.pivot(row) if is_object else scene.nodes.transforms[scene.sites.nodes[row]]
        turn, scale = turn_and_scale(placed[:, :3])
        angles = Rotation.from_matrix(turn).as_euler("ZYX", degrees=True, suppress_warnings=True)
        yaw, pitch, roll = _rounded(angles)
        rotation = {"pitch": pitch, "yaw": yaw, "roll": roll}
        return {"location": _rounded(placed[:, 3]), "rotation": rotation, "scale": _rounded(scale)}

    def get_actor_bounds(self, actor: str) -> Any:
        """An actor's axis-aligned box in the world."""
        scene, row, is_object = self._actor(actor)
        if is_object:
            box = scene.objects.bounds[row]
        elif row < len(scene.fixtures):
            box = scene.fixture_box(row)
        else:
            is_below = scene.nodes.below(scene.sites.nodes[row])[scene.objects.nodes]
            box = box_around(scene.objects.bounds[is_below])
        return {"min": _rounded(box[0]), "max": _rounded(box[1])}

    def get_properties(self, actor: str) -> Any:
        """An actor's class, parent, mesh, triangle count, materials and tags."""
        scene, row, is_object = self._actor(actor)
        node = int((scene.objects if is_object else scene.sites).nodes[row])
        parent = scene.nodes.parents[node]
        shared = {"parent": scene.nodes.names[parent] if parent >= 0 else None}
        shared |= {"tags": scene.nodes.extras.get(node)}
        if is_object:
            return {"class": "mesh", **shared, **_looks(scene, row)}
        if row >= len(scene.fixtures):
            return {"class": "group", **shared}
        fixture, forward = scene.fixtures[row], scene.fixture_direction(row)
        own = {key: getattr(fixture, key) for key in ("type", "color", "intensity", "angle")}
        aim = {} if forward is None else {"forward": _rounded(forward)}
        return {"class": fixture.kind, **shared, **own, **aim}

    def trace_world(self, start: _Vector, end: _Vector) -> Any:
        """The distance from start to the first surface on the line to end, or null."""
        from levelsense.geometry.world import Filter

        if not 0 < (length := np.linalg.norm(line := np.subtract(end, start))) < np.inf:
            raise ArgumentError("start and end must be two different points")
        only = Filter(Layer.VISIBLE | Layer.COLLIDES)
        hit = self._mirror.revision().world.cast([start], [line / length], length, only=only)[0]
        return round(float(hit["distance"]), 3) if hit["instance"] >= 0 else None

    def capture_viewport(self, eye: _Vector, look_at: _Vector) -> Any:
        """A picture from a point."""
        camera = {"eye": ",".join(map(str, eye)), "look_at": ",".join(map(str, look_at))}
        return Path(str(TOOLS["capture_view"].call(self._mirror, camera).image)).read_bytes()

    def _scene(self) -> Scene:
        return self._mirror.revision().scene

    def _actor(self, label: str) -> tuple[Scene, int, bool]:
        """Its row, and whether that is among the objects or the sites."""
        scene = self._scene()
        for is_exact in True, False:
            for handles in scene.objects.handles, scene.sites.handles:
                if len(rows := handles.rows(label, exact=is_exact)) == 1:
                    return scene, int(rows[0]), handles is scene.objects.handles
        raise ArgumentError(f"no one actor is labelled {label!r:.80}; find_actors gives labels")


def _looks(scene: Scene, row: int) -> dict[str, Any]:
    detail = object_detail(scene, row)
    colors = {
        e.name: _rounded(np.array(e.color)) for e in scene.materials if e.name in detail.materials
    }
    mesh = scene.assets[scene.objects.assets[row]].name
    return {"mesh": mesh, "triangles": detail.triangles, "material_colors": colors}


def _rounded(values: Array) -> list[float]:
    return (np.round(values, 3) + 0.0).tolist()


def _mended(key: str, value: Any) -> Any:
    """Our own tools take a point as text too."""
    if isinstance(value, str) and key not in ("name", "actor", "page"):
        return [each.strip() for each in value.strip("[]() ").split(",")]
    return value


def baseline_server(mirror: Mirror) -> Server[Any]:
    return server_of("baseline stand-in", INSTRUCTIONS, MethodTools(_Editor(mirror), _mended))
