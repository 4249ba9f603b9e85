"""Chooses the anchor: the salient object that a person would give directions from."""

import numpy as np

from levelsense.arrays import Array, overlapping, top
from levelsense.level.revision import Revision
from levelsense.scene.columns import Scene
from levelsense.spatial.areas import are_in, areas_of
from levelsense.spatial.extent import corners_of
from levelsense.spatial.survey import survey_of

_CANDIDATES = 64
_ASIDE = 0.25  # the weight of one outside the main area
_ENVELOPE = 0.7  # of the level's width and depth
_PLAIN = 0.1  # of the level's triangles; with more, what spans the level is the level itself
_HIGH = 10.0  # metres over most things' feet
_MOST_BEARERS, _MOST_TRIANGLES = 8, 200_000


def anchor_of(level: Revision, rows: Array) -> int | None:
    """Where there is a choice, nothing that wraps the level or hangs in its sky."""
    survey, bounds = survey_of(level), level.scene.objects.bounds
    best = rows[top(survey.saliences[rows], _CANDIDATES)]
    if not len(best := best[survey.saliences[best] > 0]):
        return None
    weights = survey.saliences[best]
    if areas := areas_of(level, rows):
        weights = weights * np.where(are_in(areas[0], level, best), 1, _ASIDE)
    spans = np.ptp(bounds[best, :, :2], axis=1)
    wraps = (spans > _ENVELOPE * np.ptp(survey.box[:, :2], axis=0)).all(axis=1)
    feet = np.median(bounds[rows[:: len(rows) // 1000 + 1], 0, 2])
    for each in np.argsort(-weights, kind="stable"):
        is_high = bounds[best[each], 0, 2] > feet + _HIGH
        is_a_shell = wraps[each] and _triangles(level.scene, best[each]) < _PLAIN * survey.triangles
        if not is_a_shell and not (is_high and _is_aloft(level.scene, best[each])):
            return int(best[each])
    return int(best[weights.argmax()])


def _triangles(scene: Scene, row: int) -> int:
    meshes = scene.instances.meshes[scene.visible_instances(row)]
    return int(np.diff(scene.meshes.triangle_starts)[meshes].sum())


def _is_aloft(scene: Scene, row: int) -> bool:
    """No triangle of another is near the middle of its base. Rays would have to load numba."""
    low, high = scene.objects.bounds[row]
    middle = np.append((low + high)[:2] / 2, low[2])
    base = middle + np.outer((-1, 1), 0.25 * (high - low))
    others = np.setdiff1d(np.flatnonzero(overlapping(scene.objects.bounds, base)), row)
    if len(others) > _MOST_BEARERS:
        return False
    triangles = (corners_of(scene, each, most=_MOST_TRIANGLES) for each in others.tolist())
    boxes = (np.stack([each.min(axis=1), each.max(axis=1)], axis=1) for each in triangles)
    return not any(overlapping(each, base).any() for each in boxes)
