"""Places by the level's own names: objects, groups and things without pixels."""

import numpy as np

from levelsense.arrays import Array
from levelsense.errors import ArgumentError
from levelsense.gsdl.values import encode
from levelsense.places.place import Place, of_fixture, of_object, of_set
from levelsense.scene.columns import Scene
from levelsense.scene.handles import RESERVED, Handles, shown


def by_name(scene: Scene, text: str) -> Place | None:
    for exact in () if text.casefold() in RESERVED else (True, False):
        rows = scene.objects.handles.rows(text, exact=exact)
        if len(rows) > 1 and (copies := _instancer(scene, rows)):
            return copies
        if (row := _only(scene.objects.handles, text, rows)) is not None:
            return of_object(scene, row)
        sites = scene.sites.handles.rows(text, exact=exact)
        if (site := _only(scene.sites.handles, text, sites)) is not None:
            if site < len(scene.fixtures):
                return of_fixture(scene, site)
            members = scene.nodes.below(scene.sites.nodes[site])[scene.objects.nodes]
            return of_set(scene, scene.sites.handles.handle(site), np.flatnonzero(members))
    return None


def _instancer(scene: Scene, rows: Array) -> Place | None:
    """The copies that one node places all bear its name, which stands for them together."""
    nodes, name = scene.objects.nodes[rows], scene.objects.handles.name(rows[0])
    return of_set(scene, name, rows) if (nodes == nodes[0]).all() and shown(name) == name else None


def _only(handles: Handles, text: str, rows: Array) -> int | None:
    if len(rows) > 1:
        examples = ", ".join(encode(handles.handle(row)) for row in rows[:5])
        raise ArgumentError(
            f"{len(rows)} things are called {text!r}; give one handle, such as {examples}. "
            f"find lists them all"
        )
    return int(rows[0]) if len(rows) else None
