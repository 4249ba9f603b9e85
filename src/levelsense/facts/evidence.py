"""What is told of each match of a search by relation. Only those that are listed are measured."""

import math
from typing import Any, TypeAlias

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.places.phrases import Phrase
from levelsense.scene.frame import compass_point
from levelsense.spatial.bodies import Pairs
from levelsense.spatial.relations.anchors import POINT, Anchor
from levelsense.spatial.relations.hits import Hits
from levelsense.spatial.relations.table import RELATIONS

Told: TypeAlias = tuple[int, dict[str, Any]]  # an object's row, and its fields

_BLOCK = 20  # matches that are measured at once


class Evidence:
    def __init__(self, phrase: Phrase, anchor: Anchor, hits: Hits) -> None:
        self._phrase, self._anchor, self._hits = phrase, anchor, hits
        self._blocks: dict[int, list[Told]] = {}
        self._nearest: tuple[Pairs, Array] | None = None

    def of_rank(self, rank: int) -> Told:
        block, place = divmod(rank, _BLOCK)
        if block not in self._blocks:
            stop = min((block + 1) * _BLOCK, len(self._hits.measures))
            self._blocks[block] = self._of_ranks(np.arange(block * _BLOCK, stop))
        return self._blocks[block][place]

    def of_any(self, index: int) -> Told:
        """By its place among the hits, whatever its rank."""
        if len(self._hits.measures) > _BLOCK:
            return self._of_hits(np.array([index]))[0]
        every = map(self.of_rank, range(len(self._hits.measures)))
        return next(each for each in every if each[0] == self._hits.pairs.a[index])

    def _of_ranks(self, ranks: Array) -> list[Told]:
        if (unranked := self._hits.unranked) is None:
            return self._of_hits(ranks)
        nearest = self._nearest
        if nearest is None or len(nearest[1]) <= ranks[-1]:
            count = max(int(ranks[-1]) + 1, 8 * len(nearest[1]) if nearest else 0)
            nearest = self._nearest = self._anchor.nearest_of(unranked, count, touch_alike=True)
        return self._told(nearest[0].take(ranks), nearest[1][ranks], nearest[1][ranks])

    def _of_hits(self, chosen: Array) -> list[Told]:
        pairs = self._hits.pairs.take(chosen)
        distances = distances_of(self._phrase, self._anchor, pairs)
        return self._told(pairs, distances, self._hits.measures[chosen])

    def _told(self, pairs: Pairs, distances: Array, measures: Array) -> list[Told]:
        phrase, anchor, name_each = self._phrase, self._anchor, self._hits.names
        centres, heights = anchor.bodies.centres, anchor.bodies.sizes[:, 2]
        names = name_each(pairs) if name_each else np.full(len(distances), phrase.relation)
        is_of_one = not phrase.is_denied and phrase.relation != "between"
        has_direction = is_of_one and RELATIONS[phrase.relation].takes_a_point
        offsets, is_whole = centres[pairs.a] - centres[pairs.b], pairs.b == POINT
        if is_whole.any():
            offsets[is_whole] = centres[pairs.a[is_whole]] - anchor.centre
        # Things that share their heights are level, wherever their centres are.
        shared = heights[pairs.a] + np.where(is_whole, 0, heights[pairs.b])
        are_steep = 2 * np.abs(offsets[:, 2]) > np.maximum(lengths(offsets[:, :2]), shared)
        columns = names, pairs.b, distances, offsets, are_steep, measures
        fields = [
            {
                "relation": name,
                "anchor": anchor_name(phrase, anchor, part),
                "distance": None if math.isnan(distance) else distance,
                "direction": compass_point(offset) if has_direction else None,
                "rise": offset[2] if has_direction and is_steep else None,
                "visible": 1 - measure if phrase.relation == "visible_from" else None,
            }
            for name, part, distance, offset, is_steep, measure in zip(
                *(each.tolist() for each in columns), strict=True
            )
        ]
        return list(zip(pairs.a.tolist(), fields, strict=True))


def distances_of(phrase: Phrase, anchor: Anchor, pairs: Pairs) -> Array:
    """NaN where no one part of the anchor is concerned."""
    distances = np.full(len(pairs.a), np.nan)
    is_known = (pairs.b != POINT) | (anchor.point is not None and "between" not in phrase.relation)
    if is_known.any():
        distances[is_known] = anchor.gaps(pairs.take(is_known)).distances
    return distances


def anchor_name(phrase: Phrase, anchor: Anchor, part: int) -> str:
    return phrase.anchor if part == POINT else anchor.bodies.scene.objects.handles.handle(part)
