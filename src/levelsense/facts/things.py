"""Facts about one object, or one thing without pixels."""

from typing import Any

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, to_point
from levelsense.facts.listing import Listing
from levelsense.level.descriptions import NO_DESCRIPTIONS, Descriptions
from levelsense.scene.columns import Layer, Scene
from levelsense.scene.frame import heading_of


class Placed(Struct, kw_only=True):
    handle: str
    name: str
    asset: str
    position: Point
    bounds: tuple[Point, Point]
    size: Point  # width, depth and height, turned with it
    yaw: float


class Native(Struct, kw_only=True):
    """For acting on an answer through the source engine's own tools."""

    engine: str
    axes: str
    id: str
    pivot: Point
    position: Point


class ObjectDetail(Placed, kw_only=True):
    pivot: Point
    asset_path: str | None
    asset_count: int
    description: str | None  # of its asset
    described_by: str | None
    triangles: int
    materials: list[str]
    groups: list[str]
    has_collider: bool
    collides: bool
    guessed: list[str]  # what the editor could not state of its materials
    extras: Any
    native: Native
    faces: str | None = None  # a compass point, for a thing with a front
    front_from: str | None = None


class FixtureDetail(Struct, kw_only=True):
    handle: str
    name: str
    kind: str
    type: str | None
    position: Point
    bounds: tuple[Point, Point] | None
    heading: float | None
    pitch: float | None
    color: Point | None
    intensity: float | None
    intensity_unit: str | None
    range: float | None
    angle: float | None
    native: Native


def corners(box: Array) -> tuple[Point, Point]:
    return to_point(box[0]), to_point(box[1])


def heading_and_pitch(direction: Array) -> tuple[float, float]:
    east, north, up = direction
    return float(heading_of(east, north)), float(np.degrees(np.arctan2(up, np.hypot(east, north))))


def placed_fields(scene: Scene, row: int) -> dict[str, Any]:
    objects = scene.objects
    return {
        "handle": objects.handles.handle(row),
        "name": objects.handles.name(row),
        "asset": scene.assets[objects.assets[row]].name,
        "position": to_point(objects.positions[:, row]),
        "bounds": corners(objects.bounds[row]),
        "size": to_point(objects.sizes[row]),
        "yaw": float(objects.yaws[row]),
    }


def placed_listing(scene: Scene, rows: Array) -> Listing[Placed]:
    return Listing(
        rows,
        lambda row: Placed(**placed_fields(scene, row)),
        lambda: scene.objects.handles.longest(rows),
    )


def object_detail(
    scene: Scene, row: int, descriptions: Descriptions = NO_DESCRIPTIONS
) -> ObjectDetail:
    objects, instances, meshes = scene.objects, scene.instances, scene.meshes
    asset, node, pivot = (
        scene.assets[objects.assets[row]],
        int(objects.nodes[row]),
        scene.pivot(row)[:, 3],
    )
    triangles, materials = 0, list[int]()
    for each in scene.visible_instances(row):
        slots = meshes.slots[slice(*meshes.triangle_starts[instances.meshes[each] :][:2])]
        triangles += len(slots)
        materials += scene.slot_materials[instances.palettes[each] + np.unique(slots)].tolist()
    layers = instances.layers[slice(*objects.instance_starts[row : row + 2])]
    return ObjectDetail(
        **placed_fields(scene, row),
        pivot=to_point(pivot),
        asset_path=asset.path or None,
        asset_count=int(np.count_nonzero(objects.assets == objects.assets[row])),
        **descriptions.fields(objects.assets[row]),
        triangles=triangles,
        materials=list(
            dict.fromkeys(filter(None, (scene.materials[each].name for each in materials)))
        ),
        groups=_groups_above(scene, node),
        has_collider=bool((layers & Layer.VISIBLE == 0).any()),
        collides=bool((layers & Layer.COLLIDES).any()),
        guessed=sorted({field for each in materials for field in scene.materials[each].guessed}),
        extras=scene.nodes.extras.get(node),
        native=_native(scene, scene.source_id(row), pivot, objects.positions[:, row]),
    )


def fixture_detail(scene: Scene, index: int) -> FixtureDetail:
    fixture, box = scene.fixtures[index], scene.fixture_box(index)
    transform, direction = scene.nodes.transforms[fixture.node], scene.fixture_direction(index)
    heading, pitch = (None, None) if direction is None else heading_and_pitch(direction)
    return FixtureDetail(
        handle=scene.sites.handles.handle(index),
        name=scene.sites.handles.name(index),
        kind=fixture.kind,
        type=fixture.type or None,
        position=to_point(box.mean(axis=0)),
        bounds=corners(box) if fixture.box else None,
        heading=heading,
        pitch=pitch,
        color=fixture.color,
        intensity=fixture.intensity,
        intensity_unit=fixture.intensity_unit or None,
        range=fixture.range,
        angle=fixture.angle,
        native=_native(scene, scene.nodes.ids[fixture.node], transform[:, 3], box.mean(axis=0)),
    )


def fixture_listing(scene: Scene, indices: Array) -> Listing[FixtureDetail]:
    return Listing(indices, lambda index: fixture_detail(scene, index))


def _native(scene: Scene, source_id: str, pivot: Array, position: Array) -> Native:
    frame = scene.frame
    return Native(
        engine=frame.engine,
        axes=frame.axes,
        id=source_id,
        pivot=frame.native(pivot),
        position=frame.native(position),
    )


def _groups_above(scene: Scene, node: int) -> list[str]:
    """Groups, and the objects that this one is attached to, outermost first."""
    names = []
    while (node := int(scene.nodes.parents[node])) >= 0:
        for nodes, handles in (
            (scene.sites.nodes, scene.sites.handles),
            (scene.objects.nodes, scene.objects.handles),
        ):
            names += [handles.handle(row) for row in np.flatnonzero(nodes == node)[:1]]
    return names[::-1]
