"""What bears a name without being an object of that name: groups, markers, parts and the lost."""

import numpy as np

from levelsense.arrays import Array
from levelsense.catalog.matching import NameIndex
from levelsense.level.revision import Revision
from levelsense.places.called import catalog_of
from levelsense.scene.columns import Scene


class Indexes:
    def __init__(self, scene: Scene) -> None:
        labels = enumerate(scene.fixtures)
        self.fixtures = NameIndex(
            [f"{scene.sites.handles.name(i)} [{f.type} {f.kind}]" for i, f in labels]
        )
        self.lost = NameIndex([each.name for each in scene.skipped if each.kind == "geometry"])
        self.undrawn = NameIndex([name for names in scene.undrawn.values() for name in names])


def indexes_of(level: Revision) -> Indexes:
    return level.remembered(Indexes, lambda: Indexes(level.scene))


def groups_called(level: Revision, what: str) -> Array:
    """As rows of the scene's sites."""
    names = level.scene.sites.handles.name_ids
    sites = np.flatnonzero(np.isin(names, catalog_of(level).sites.matching(what)))
    return sites[sites >= len(level.scene.fixtures)]


def names_a_site(level: Revision, what: str) -> bool:
    """Whether a group, or a thing without pixels, bears the words."""
    return bool(len(groups_called(level, what)) or indexes_of(level).fixtures.matching(what))


def members_of_group(scene: Scene, site: int) -> Array:
    return np.flatnonzero(scene.nodes.below(scene.sites.nodes[site])[scene.objects.nodes])


def groups_holding(scene: Scene, sites: Array, rows: Array) -> Array:
    """Those of the groups that hold any of the objects."""
    are_above, nodes = np.zeros(len(scene.nodes.parents), bool), scene.objects.nodes[rows]
    while len(sites) and len(nodes := np.unique(nodes[nodes >= 0])):
        are_above[nodes] = True
        nodes = scene.nodes.parents[nodes]
    return sites[are_above[scene.sites.nodes[sites]]]


class _Parts:
    """The meshes that hang below their object's own node."""

    def __init__(self, scene: Scene) -> None:
        instances = scene.instances
        owned = np.arange(scene.objects.instance_starts[-1])
        self.instances = owned[
            instances.nodes[owned] != scene.objects.nodes[instances.objects[owned]]
        ]
        self.nodes = np.unique(instances.nodes[self.instances])
        self.index = NameIndex([scene.nodes.names[node] for node in self.nodes.tolist()])


def with_parts_called(level: Revision, what: str) -> Array:
    instances, parts = level.scene.instances, level.remembered(_Parts, lambda: _Parts(level.scene))
    named = np.isin(instances.nodes[parts.instances], parts.nodes[parts.index.matching(what)])
    return np.unique(instances.objects[parts.instances[named]])
