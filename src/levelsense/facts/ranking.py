"""Facts about the most and the least: the tallest tree, the darkest room, the closest pair."""

from collections.abc import Callable
from typing import Any

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, to_point, top
from levelsense.catalog.superlatives import TIED, Superlative, box_measure
from levelsense.errors import ArgumentError
from levelsense.facts.listing import Listing
from levelsense.facts.things import placed_fields
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place


class Rank(Struct, kw_only=True):
    handle: str
    name: str
    position: Point
    value: float
    size: Point | None = None
    other: str | None = None  # of a pair
    copies: int | None = None  # of an asset, which the value counts together


class Measure(Struct):
    name: str
    unit: str
    rule: str


class Ranked(Struct, kw_only=True):
    what: str
    superlative: str
    measure: Measure
    considered: int
    left_out: int = 0  # that have no such measure, or that there was no time for
    tied: int  # that share the first one's value, with itself
    total: int
    matches: Listing[Rank]
    runner_up: Rank | None


def ranked(
    asked: Superlative, measure: Measure, values: Array, fields: Callable[[int], dict[str, Any]]
) -> Ranked:
    """`values` has NaN for what cannot be measured. `fields` describes one by its index."""
    known, count = np.flatnonzero(~np.isnan(values)), asked.limit or 1
    merits = values[known] * asked.sign
    order = top(merits, count + 1)
    margin = TIED * (abs(merits[order[0]]) if len(order) and measure.unit != "m" else 1)

    def rank(at: int) -> Rank:
        return Rank(**fields(int(known[at])), value=float(values[known[at]]))

    return Ranked(
        what=asked.what,
        superlative=asked.word,
        measure=measure,
        considered=len(values),
        left_out=len(values) - len(known),
        tied=int(np.count_nonzero(merits >= merits.max(initial=-np.inf) - margin)),
        total=len(order[:count]),
        matches=Listing(order[:count], rank),
        runner_up=rank(order[count]) if len(order) > count else None,
    )


def rank_objects(level: Revision, asked: Superlative, rows: Array) -> Ranked:
    objects = level.scene.objects
    if asked.is_of_pairs:
        return _closest_pairs(level, asked, rows)
    measure, values = _of_boxes(asked, objects.bounds[rows], objects.sizes[rows])
    return ranked(asked, measure, values, lambda at: _fields(level, int(rows[at])))


def rank_sets(asked: Superlative, sets: list[Place]) -> Ranked:
    if asked.is_of_pairs:
        raise ArgumentError(f"{asked.what!r} names groups; relate measures between two of them")
    boxes = np.array([each.box for each in sets])
    sizes = np.ptp(boxes, axis=1)
    return ranked(
        asked,
        *_of_boxes(asked, boxes, sizes),
        lambda at: {
            "handle": sets[at].handle,
            "name": sets[at].handle,
            "position": to_point(sets[at].centre),
            "size": to_point(sizes[at]),
        },
    )


def _fields(level: Revision, row: int) -> dict[str, Any]:
    placed = placed_fields(level.scene, row)
    return {key: placed[key] for key in ("handle", "name", "position", "size")}


def _of_boxes(asked: Superlative, boxes: Array, sizes: Array) -> tuple[Measure, Array]:
    if found := box_measure(asked, boxes, sizes):
        return Measure(found.name, found.unit, found.rule), found.values
    raise ArgumentError(
        f"only rooms rank as {asked.word}; ask for '{asked.word} room', or compare two things"
    )


def _closest_pairs(level: Revision, asked: Superlative, rows: Array) -> Ranked:
    from levelsense.spatial.bodies import bodies_of
    from levelsense.spatial.relations.anchors import Anchor

    if len(rows) < 2:
        raise ArgumentError(f"a pair takes two, and {asked.what!r} counts {len(rows)}")
    wanted = min(2 * (asked.limit or 1) + 2, len(rows))  # a pair may be met from both ends
    pairs, gaps = Anchor(bodies_of(level), rows, is_one_thing=False).closest(rows, wanted)
    ends, first = np.unique(np.sort(np.column_stack(pairs)), axis=0, return_index=True)
    handles = level.scene.objects.handles
    found = ranked(
        asked,
        Measure("gap", "m", "from each to its nearest neighbour, surface to surface"),
        gaps[first],
        lambda at: {**_fields(level, ends[at, 0]), "other": handles.handle(ends[at, 1])},
    )
    found.considered = len(rows)
    if found.tied == len(first) and wanted < len(rows):
        found.measure.rule += "; more pairs may be tied"
    return found
