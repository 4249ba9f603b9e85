"""What a search by relation is asked, and what it gives back."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from levelsense import progress
from levelsense.arrays import Array, least_of_each
from levelsense.spatial.bodies import Pairs
from levelsense.spatial.contact import joined
from levelsense.spatial.relations.anchors import Anchor

SECONDS = 20.0  # after which a search says what it has left unmeasured
_AT_A_TIME = 8192
MOST_REJECTED = 64


class Query(NamedTuple):
    rows: Array
    anchor: Anchor
    within: float | None = None  # metres, in place of the usual reach
    wanted: int = 1  # of the closest or farthest
    second: Anchor | None = None  # for between


class Rejection(NamedTuple):
    row: int
    part: int
    reason: str
    blocker: int = -1


@dataclass
class Hits:
    """`pairs.b` is the part of the anchor that each thing has its relation to, where known."""

    pairs: Pairs
    measures: Array  # by which they rank, the least first
    rejected: list[Rejection] = field(default_factory=list)
    unmeasured: int = 0
    rule: str | None = None  # in place of the relation's usual one
    tallies: dict[str, int] = field(default_factory=dict)  # counts that must be told apart
    names: Callable[[Pairs], Array] | None = None  # of the relation of some pairs, if it varies
    # Where they rank by their gaps: every true pair. `pairs` is then only in the order of boxes.
    unranked: Pairs | None = None

    @classmethod
    def ranked(cls, found: list["Hits"], unmeasured: int = 0) -> "Hits":
        """Each thing once, with its best measure."""
        nothing = np.empty(0, np.int64)
        pairs = joined(Pairs(nothing, nothing), *(each.pairs for each in found))
        measures = np.concatenate([np.empty(0), *(each.measures for each in found)])
        is_distinct = (np.diff(pairs.a) > 0).all()
        best = np.arange(len(measures)) if is_distinct else least_of_each(pairs.a, measures)
        best = best[np.argsort(measures[best], kind="stable")]
        rejected = [one for each in found for one in each.rejected]
        is_hit: Iterable[bool] = (
            np.isin([each.row for each in rejected], pairs.a) if rejected else []
        )
        kept = {each.row: each for each, hit in zip(rejected, is_hit, strict=True) if not hit}
        unmeasured += sum(each.unmeasured for each in found)
        return cls(pairs.take(best), measures[best], list(kept.values()), unmeasured)


def in_time(pairs: Pairs, measure: Callable[[Pairs], Hits]) -> Hits:
    found, deadline = list[Hits](), time.monotonic() + SECONDS
    for start in range(0, len(pairs.a), _AT_A_TIME):
        if start:
            progress.report(f"measuring relations, {100 * start // len(pairs.a)}%")
            if time.monotonic() > deadline:
                return Hits.ranked(found, len(np.unique(pairs.a[start:])))
        found.append(measure(Pairs(*(each[start : start + _AT_A_TIME] for each in pairs))))
    return Hits.ranked(found)


def by_gap(
    anchor: Anchor, pairs: Pairs, judge: Callable[[Pairs], tuple[Array, list[Rejection]]]
) -> Hits:
    """Those that a judge keeps. Gaps are slow to measure, so that waits until some are listed."""
    true = [Pairs(pairs.a[:0], pairs.b[:0])]

    def measure(some: Pairs) -> Hits:
        is_kept, rejected = judge(some)
        true.append(some.take(is_kept))
        return Hits(true[-1], anchor.box_gaps(true[-1]), rejected)

    return replace(in_time(pairs, measure), unranked=joined(*true))
