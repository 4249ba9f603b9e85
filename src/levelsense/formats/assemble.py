"""From what a reader found to a Scene, in the same way for every format."""

import numpy as np

from levelsense import progress
from levelsense.arrays import Array, starts_of, to_point
from levelsense.formats.axes import Conversion
from levelsense.formats.grouping import Grouping, group_meshes
from levelsense.formats.hierarchy import Hierarchy
from levelsense.formats.objects import build_objects, identify
from levelsense.formats.packing import FARTHEST, Packed, mend_transforms, reach_too_far
from levelsense.formats.reuse import Measurer
from levelsense.formats.sites import fixtures_of_empties, sites_of
from levelsense.formats.source import Role, Source, Use
from levelsense.scene.columns import Instances, Layer, Nodes, Scene
from levelsense.scene.records import Fixture, Skipped
from levelsense.settings import LevelSettings


def assemble(source: Source, settings: LevelSettings, measurer: Measurer | None = None) -> Scene:
    """Takes the source's arrays over: it cannot be used again."""
    progress.report(f"measuring {len(source.placements.nodes):,} meshes")
    conversion = Conversion(source, settings)
    measurer = measurer or Measurer()
    packed = measurer.pack(source.meshes, conversion)
    sound, losses = _sound_rows(source, packed, conversion.unit)
    tree = Hierarchy(source, _first_rows(source, sound))
    grouping = group_meshes(tree)
    identities = identify(tree, grouping, packed)
    fixtures = [
        *(
            each
            for each in source.fixtures
            if each.kind != "light" or not source.nodes.roles[each.node] & Role.HIDDEN
        ),
        *_mesh_volumes(tree, grouping),
        *fixtures_of_empties(source, source.placements.nodes),
    ]
    fixtures = [conversion.fixture(each) for each in fixtures if each.node not in tree.unimported]
    nodes = Nodes(
        names=source.nodes.names,
        ids=source.nodes.ids,
        parents=source.nodes.parents,
        transforms=conversion.transforms(
            np.nan_to_num(source.nodes.transforms).clip(-FARTHEST, FARTHEST)
        ),
        extras=source.nodes.extras,
        joints=source.nodes.roles & Role.JOINT != 0,
        skeletons=source.nodes.skeletons,
    )
    instances, owners, copies = _instances(source, grouping, sound, packed, conversion, measurer)
    objects = build_objects(
        packed.meshes, instances, nodes.transforms, owners, copies, identities, measurer
    )
    is_foliage = np.array([asset.kind == "Foliage" for asset in identities.assets], bool)
    owned = slice(objects.instance_starts[-1])
    instances.layers[owned] |= is_foliage[objects.assets[instances.objects[owned]]] * np.uint8(
        Layer.FOLIAGE
    )
    undrawn = {
        "hidden": grouping.hidden,
        "collider": list(grouping.colliders),
        "spare_lod": grouping.spare_lods,
    }
    return Scene(
        format=source.format,
        generator=source.generator,
        frame=conversion.frame,
        meshes=packed.meshes,
        instances=instances,
        objects=objects,
        assets=identities.assets,
        nodes=nodes,
        sites=sites_of(nodes, objects, fixtures),
        slot_materials=np.array([each for row in source.palettes for each in row], np.int32),
        materials=source.materials,
        textures=source.textures,
        fixtures=fixtures,
        skipped=sorted(source.skipped, key=lambda e: -1 if e.node is None else e.node) + losses,
        undrawn={
            cause: [nodes.names[tree.head(node)] for node in each]
            for cause, each in undrawn.items()
            if each
        },
        unknown=conversion.boxes(source.unknown.clip(-FARTHEST, FARTHEST)),
        coarse=conversion.boxes(source.coarse),
        clips=source.clips,
    )


def _sound_rows(source: Source, packed: Packed, unit: float) -> tuple[Array, list[Skipped]]:
    """The placements that can be measured, and what is lost with the rest."""
    placements = source.placements
    damaged, vanished = mend_transforms(placements.transforms)
    damaged |= reach_too_far(packed, placements.meshes, placements.transforms, unit)
    reason = "some of its vertices are not finite numbers"
    placed = np.intersect1d(packed.damaged, placements.meshes).tolist() if packed.damaged else []
    losses = [Skipped(kind="geometry", name=source.meshes[e].name, reason=reason) for e in placed]
    for node in np.unique(placements.nodes[damaged]).tolist():
        reason = "its transform is not made of finite numbers, or is enormous"
        losses.append(
            Skipped(kind="geometry", name=source.nodes.names[node], reason=reason, node=node)
        )
    for node in np.unique(placements.nodes[vanished]).tolist():
        reason = "it is scaled to nothing"
        losses.append(
            Skipped(kind="feature", name=source.nodes.names[node], reason=reason, node=node)
        )
    return np.flatnonzero(~damaged & ~vanished & (packed.rows[placements.meshes] >= 0)), losses


def _first_rows(source: Source, sound: Array) -> dict[int, int]:
    """The first sound placement of each node that has one."""
    rows = np.full(len(source.nodes.names), len(source.placements.nodes))
    np.minimum.at(rows, source.placements.nodes[sound], sound)
    carriers = np.flatnonzero(rows < len(source.placements.nodes))
    return dict(zip(carriers.tolist(), rows[carriers].tolist(), strict=True))


def _mesh_volumes(tree: Hierarchy, grouping: Grouping) -> list[Fixture]:
    """Meshes that mark a volume, and colliders that belong to nothing that can be seen."""
    stated = {each.node for each in tree.source.fixtures if each.kind == "volume"}
    walls = {
        node: "blocking"
        for node, owner in grouping.colliders.items()
        if owner < 0 and node not in stated
    }
    volumes = []
    for node, purpose in (grouping.volumes | walls).items():
        low, high = tree.mesh_boxes[tree.source.placements.meshes[tree.first_rows[node]]]
        box = to_point(low), to_point(high)
        volumes.append(Fixture(node=node, kind="volume", type=purpose, box=box))
    return volumes


def _instances(
    source: Source,
    grouping: Grouping,
    sound: Array,
    packed: Packed,
    conversion: Conversion,
    measurer: Measurer,
) -> tuple[Instances, Array, Array]:
    """The instances in their final order, with each one's object as a node and a copy number."""
    placements, count = source.placements, len(source.nodes.names)
    owner_of, layers_of = np.full(count, count, np.int32), np.zeros(count, np.uint8)
    drawn, colliders = np.array(list(grouping.drawn), np.int64), list(grouping.colliders)
    owner_of[drawn] = list(grouping.drawn.values())
    owner_of[colliders] = [count if each < 0 else each for each in grouping.colliders.values()]
    # What is drawn collides, unless the author gave its object a collider.
    has_collider = np.isin(owner_of[drawn], owner_of[[] if source.is_literal else colliders])
    layers_of[drawn] = np.where(has_collider, Layer.VISIBLE, Layer.VISIBLE | Layer.COLLIDES)
    layers_of[colliders] = Layer.COLLIDES
    layers_of[[node for node, kind in grouping.volumes.items() if kind == "blocking"]] = (
        Layer.COLLIDES
    )

    layers = layers_of[placements.nodes]
    if placements.uses is not None:
        # A collision shape collides wherever its node has any part in the level.
        is_shape = (placements.uses == Use.COLLIDES) & (layers != 0)
        layers = np.where(is_shape, np.uint8(Layer.COLLIDES), layers & placements.uses)

    rows = sound[layers[sound] != 0]
    carriers = placements.nodes[rows]
    keys = owner_of[carriers].astype(np.int64) << 32 | placements.copies[rows] + 1
    unseen = layers[rows] & Layer.VISIBLE == 0
    if unseen.any():  # a collider whose copy of the object was dropped belongs to nothing
        keys[unseen & ~np.isin(keys, keys[~unseen])] = count << 32
    order = np.argsort(keys * 2 + unseen, kind="stable")
    rows, carriers, keys = rows[order], carriers[order], keys[order]
    owners = (keys >> 32).astype(np.int32)
    objects = np.where(owners < count, np.cumsum(np.diff(keys, prepend=-1) != 0) - 1, -1)

    meshes = packed.rows[placements.meshes[rows]]
    placements.transforms = placements.transforms.take(rows, axis=0)  # frees the reader's copy
    transforms = placements.transforms = conversion.transforms(placements.transforms)
    bounds = measurer.extents(packed.meshes, meshes, transforms[:, :, :3])
    bounds += transforms[:, None, :, 3]
    instances = Instances(
        meshes=meshes,
        transforms=transforms,
        bounds=bounds,
        layers=layers[rows],
        palettes=starts_of([len(each) for each in source.palettes]).astype(np.int32)[
            placements.palettes[rows]
        ],
        objects=objects.astype(np.int32),
        nodes=carriers,
        placements=rows.astype(np.int32),
    )
    return instances, owners, placements.copies[rows]
