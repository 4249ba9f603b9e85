"""Places by the handles that measurements give: spaces, clusters, assemblies and findings."""

import re
from dataclasses import replace

import numpy as np

from levelsense.arrays import Array
from levelsense.errors import ArgumentError
from levelsense.level.revision import Revision
from levelsense.places.place import Place, of_set
from levelsense.places.spelling import spell_box
from levelsense.spatial.clusters import clusters_of
from levelsense.spatial.set_handles import SetHandle

_OF_EMPTY_SPACE = re.compile(
    r"(?:room|corridor|cave|yard|pit|entrance|passage|window|skylight|stairs|ramp)_(\d{4,12})"
)
_LIKE_A_FINDING = re.compile(r"[a-z_]+_\d{6}")


def of_empty_space(level: Revision, handle: str) -> Place | None:
    """A room stands for what is in it, and an opening or a flight of stairs for its box."""
    if not (match := _OF_EMPTY_SPACE.fullmatch(handle)):
        return None
    from levelsense.spatial.space.spaces import spaces_of

    for site in spaces_of(level).sites_called(match[1]):
        for space in site.every_space:
            if space.handle == handle:
                return Place(handle, space.room.box, space.contents, space=space)
        if way := site.way(handle):
            box, rooms = way
            return Place(
                handle, box, beside=tuple(site.every_space[each] for each in rooms if each >= 0)
            )
    return None


def members_of_cluster(level: Revision, handle: SetHandle) -> Array | None:
    clusters = clusters_of(level)
    if not (kin := clusters.named(handle)):
        return None
    if clusters.handle(kin[0]) != str(handle):
        raise ArgumentError(
            f"there is no cluster {str(handle)!r}: the level may have changed. "
            f"Its kind now has {', '.join(map(clusters.handle, kin))}"
        )
    return np.flatnonzero(clusters.labels == kin[0])


def members_of_assembly(level: Revision, handle: SetHandle) -> Array | None:
    from levelsense.spatial.assemblies.finder import finder_of
    from levelsense.spatial.assemblies.kinds import KINDS

    if handle.slug not in KINDS:
        return None
    if not (assembly := finder_of(level).named(handle)):
        raise ArgumentError(
            f"there is no assembly {str(handle)!r}: the level may have changed. "
            "describe_region with channels=assemblies gives the current handles"
        )
    return assembly.members


def of_finding(level: Revision, handle: str) -> Place | None:
    if not _LIKE_A_FINDING.fullmatch(handle):
        return None
    from levelsense.spatial.audit.findings import cases_of_finding

    if (cases := cases_of_finding(level, handle)) is None:
        return None
    scene, worst = level.scene, np.unique(cases.rows[cases.events == cases.events[0]])
    if np.isnan(spot := cases.places[0]).any():
        focus = of_set(scene, scene.objects.handles.handle(cases.rows[0]), worst)
    else:
        box = (spot + np.array([[-1, -1, -0.5], [1, 1, 1.5]])).round(2)
        focus = Place(spell_box(box), box)
    return replace(of_set(scene, handle, np.unique(cases.rows)), focus=focus)
