"""Brings any set of objects down to about a dozen names."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import numpy as np

from levelsense.arrays import Array, box_around, top
from levelsense.level.revision import Revision
from levelsense.spatial.clusters import LEAST_MEMBERS, clusters_of
from levelsense.spatial.extent import Part
from levelsense.spatial.landmark import anchor_of
from levelsense.spatial.survey import survey_of

MOST_CLUSTERS = 10
MOST_LANDMARKS = 5
_DEEP = 1.0  # metres under the ground
_PATCH = 0.03  # of the level's plan

Orientation = Literal["aligned", "grid", "mixed", "scattered", "none"]


class Layout(NamedTuple):
    """Each object is in exactly one of these."""

    landmarks: Array  # the most salient of the objects in none of these clusters
    clusters: dict[int, Array]  # members by cluster, the weightiest first
    field: Array


def lay_out(level: Revision, rows: Array) -> Layout:
    survey, clusters = survey_of(level), clusters_of(level)
    assets, loose = level.scene.objects.assets, len(clusters.counts)
    is_stowed = are_stowed(level, rows)
    labels = np.where(is_stowed, loose, clusters.labels[rows])
    counts = np.bincount(labels, minlength=loose + 1)[:loose]
    # Many small things and a few large ones both deserve a name.
    lengths = np.bincount(labels, survey.largest_sides[rows], loose + 1)[:loose]
    weights = np.where(counts >= LEAST_MEMBERS, np.sqrt(lengths), 0)
    chosen = _varied(weights, lambda best: clusters.families[best], MOST_CLUSTERS).tolist()

    place_of = np.full(loose + 1, len(chosen), np.uint8)
    place_of[chosen] = np.arange(len(chosen))
    places = place_of[labels]
    rest = rows[places == len(chosen)]
    saliences = np.where(is_stowed[places == len(chosen)], 0, survey.saliences[rest])
    salient = _varied(saliences, lambda best: survey.families[assets[rest[best]]], MOST_LANDMARKS)
    members = {cluster: rows[places == place] for place, cluster in enumerate(chosen)}
    return Layout(rest[salient], members, np.delete(rest, salient))


def are_stowed(level: Revision, rows: Array) -> Array:
    """Those, like spare pieces, in a small patch under the ground that the anchor stands on."""
    survey, objects, none = survey_of(level), level.scene.objects, np.zeros(len(rows), bool)
    grounds = np.flatnonzero(np.isin(survey.parts, (Part.GROUND, Part.BACKDROP)))
    if not len(grounds):
        return none
    low, high = objects.bounds[grounds[objects.sizes[grounds, :2].prod(axis=1).argmax()]]
    is_under = objects.bounds[rows, 1, 2] < low[2] - _DEEP
    anchor = anchor_of(level, rows) if is_under.any() else None
    if anchor is None or objects.positions[2, anchor] < low[2]:
        return none
    box = box_around(objects.bounds, rows[is_under])[:, :2]
    is_covered = (low[:2] <= box[0]).all() and (box[1] <= high[:2]).all()
    is_small = np.ptp(box, axis=0).prod() < _PATCH * np.ptp(survey.box[:, :2], axis=0).prod()
    return is_under if is_covered and is_small else none


def _varied(weights: Array, families: Callable[[Array], Array], count: int) -> Array:
    """The weightiest, given that a family's second entry tells less than another's first."""
    best = top(weights, 20 * count)
    best = best[weights[best] > 0]
    kinds = families(best)
    repeats = np.tril(kinds[:, None] == kinds).sum(axis=1)
    return best[top(weights[best] / repeats**2, count)]


def orientation_of(yaws: Array) -> Orientation:
    """Aligned: four in five within 5° of one heading. Grid: likewise, but for quarter turns."""
    if not len(yaws):
        return "none"
    degrees = (
        np.bincount((yaws + np.float32(0.5)).astype(np.int16), minlength=720)
        .reshape(2, 360)
        .sum(axis=0)
    )

    def peak(counts: Array) -> float:
        return np.convolve(np.append(counts, counts[:10]), np.ones(11), "valid").max() / len(yaws)

    if peak(degrees) >= 0.8:
        return "aligned"
    square = peak(degrees.reshape(4, 90).sum(axis=0))
    return "grid" if square >= 0.8 else "mixed" if square >= 0.5 else "scattered"
