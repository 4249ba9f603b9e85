"""Ranks assets by the triangles that they put into the level."""

from typing import Any

import numpy as np

from levelsense.arrays import Array, to_point
from levelsense.catalog.superlatives import Superlative
from levelsense.facts.ranking import Measure, Ranked, ranked
from levelsense.level.revision import Revision
from levelsense.places.phrases import ANYTHING
from levelsense.scene.columns import Layer

_USUAL = 5


def rank_by_triangles(level: Revision, asked: Superlative, rows: Array) -> Ranked:
    """Each asset goes by the first of its objects."""
    objects, instances = level.scene.objects, level.scene.instances
    drawn = (instances.layers & Layer.VISIBLE != 0) & (instances.objects >= 0)
    of_meshes = np.diff(level.scene.meshes.triangle_starts)[instances.meshes[drawn]]
    counts = np.bincount(instances.objects[drawn], of_meshes, len(objects))[rows]
    _, firsts, asset_of, copies = np.unique(
        objects.assets[rows], return_index=True, return_inverse=True, return_counts=True
    )

    def fields(at: int) -> dict[str, Any]:
        row = int(rows[firsts[at]])
        return {
            "handle": objects.handles.handle(row),
            "name": level.scene.assets[objects.assets[row]].name,
            "position": to_point(objects.positions[:, row]),
            "copies": int(copies[at]),
        }

    # What a level costs is a matter of all the copies; which crate is plainest is not.
    if asked.word == "most triangles" and asked.what == ANYTHING:
        values = np.bincount(asset_of, counts).astype(float)
        rule = f"as drawn, by asset with all its copies, of {counts.sum():.0f} in all"
        if len(rows) > len(firsts):
            one = objects.handles.handle(rows[counts.argmax()])
            rule += f"; of single objects, {one} with {counts.max():.0f}"
    else:
        values, rule = counts[firsts], "as drawn, of one copy of each asset"
    asked = asked._replace(limit=asked.limit or _USUAL)
    return ranked(asked, Measure("triangles", "", rule), values, fields)
