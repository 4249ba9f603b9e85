"""Which of many things stand in a relation to an anchor, best first."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.spatial.bodies import Bodies, Pairs, among
from levelsense.spatial.relations import nearness
from levelsense.spatial.relations.anchors import POINT, Anchor
from levelsense.spatial.relations.hits import MOST_REJECTED, Hits, Query, Rejection, by_gap, in_time
from levelsense.spatial.relations.sight import look_at_objects, trays_between
from levelsense.spatial.relations.verdicts import Verdicts
from levelsense.spatial.support import THICKEST_MAT


def by_verdicts(*names: str, margin: float = 0.0, plumb: bool = False) -> Callable[[Query], Hits]:
    """A search for any of these verdicts, among pairs whose boxes are within so many metres."""

    def search(query: Query) -> Hits:
        bodies = query.anchor.bodies

        def judge(pairs: Pairs) -> tuple[Array, list[Rejection]]:
            kept = Verdicts(bodies, pairs).any_of(*names)
            return kept if query.within is None else kept & bodies.are_within(
                pairs, query.within
            ), []

        pairs = query.anchor.pairs_with(query.rows, margin * bodies.metre, plumb=plumb)
        return by_gap(query.anchor, pairs, judge)

    return search


def on(query: Query, *, is_overhead: bool = False) -> Hits:
    """Or fixed to its side; and what hangs from a ceiling is on that, but not on a floor."""
    names = ["on", "attached_to", *["hangs_from"] * is_overhead]

    def name_each(pairs: Pairs) -> Array:
        verdicts = Verdicts(query.anchor.bodies, pairs)
        hangs = verdicts.only(~verdicts.on, "hangs_from")
        return np.select([verdicts.on, hangs], ["on", "hanging_from"], "attached_to")

    hits = by_verdicts(*names, margin=THICKEST_MAT, plumb=is_overhead)(query)
    return replace(hits, names=name_each)


def facing(query: Query) -> Hits:
    """Among the things that are near, since something lies in front of everything."""
    bodies, pairs = query.anchor.bodies, _close_pairs(query, nearness.NEAR)[0]

    def judge(pairs: Pairs) -> tuple[Array, list[Rejection]]:
        verdicts = Verdicts(bodies, pairs, within=query.within)
        return verdicts.facing & verdicts.near, []

    return by_gap(query.anchor, pairs, judge)


def _close_pairs(query: Query, times: float) -> tuple[Pairs, Callable[[Pairs], Array]]:
    """The pairs whose boxes are within so many times the reach of beside; and that reach."""
    anchor, girths = query.anchor, query.anchor.bodies.girths

    def reach(own: Array, other: Array | float) -> Array:
        if query.within is not None:
            return np.full(np.shape(own), query.within)
        return times * nearness.beside_reach(anchor.bodies, own, other)

    def reaches(pairs: Pairs) -> Array:
        return reach(girths[pairs.a], np.where(pairs.b == POINT, np.inf, girths[pairs.b]))

    largest = girths[query.rows].max(initial=0)
    widest = reach(largest, girths[anchor.rows].max() if len(anchor.rows) else np.inf)
    pairs = anchor.pairs_with(query.rows, float(widest))
    return pairs.take(anchor.box_gaps(pairs) <= reaches(pairs)), reaches


def near(query: Query, times: float = nearness.NEAR) -> Hits:
    anchor, (candidates, reaches) = query.anchor, _close_pairs(query, times)
    return by_gap(anchor, candidates, lambda pairs: (anchor.are_within(pairs, reaches(pairs)), []))


def beside(query: Query) -> Hits:
    if query.anchor.point is not None:
        return near(query, times=1)

    def judge(pairs: Pairs) -> tuple[Array, list[Rejection]]:
        verdicts = Verdicts(query.anchor.bodies, pairs, within=query.within)
        is_kept = verdicts.is_beside_unless_parted
        # Barriers are the dearest to find: of the pairs that fail anyway, only a few are asked.
        is_told = verdicts.is_close & (np.cumsum(verdicts.is_close & ~is_kept) <= MOST_REJECTED)
        barriers = verdicts.barriers_of(is_kept | is_told)
        is_kept = is_kept & (barriers < 0)
        return is_kept, list(_not_beside(verdicts, is_told & ~is_kept, barriers))

    return by_gap(query.anchor, _close_pairs(query, 1)[0], judge)


def _not_beside(verdicts: Verdicts, chosen: Array, barriers: Array) -> Iterator[Rejection]:
    for index in np.flatnonzero(chosen)[:MOST_REJECTED]:
        row, part = (int(each[index]) for each in verdicts.pairs)
        if (barrier := int(barriers[index])) >= 0:
            yield Rejection(row, part, "parted from it", barrier)
        else:
            is_level = verdicts.is_level[index]
            yield Rejection(row, part, "on, under or in it" if is_level else "at another height")


def visible_from(query: Query) -> Hits:
    """Ranked by the share that is hidden."""
    bodies, viewers = query.anchor.bodies, query.anchor.things()
    eyes = [each.eyes() for each in viewers]

    def seen_by(viewer: Anchor, eyes: Array, rows: Array) -> Hits:
        rows = rows[~np.isin(rows, viewer.rows)]
        pairs = Pairs(rows, np.full(len(rows), viewer.only_part))
        sight = look_at_objects(bodies, eyes, viewer.rows, rows)
        is_unsure = (sight.shares == 0) & (pairs.b != POINT)
        for each in np.flatnonzero(among(is_unsure, _are_stacked, bodies, pairs)):
            ignored = np.append(viewer.rows, trays_between(bodies, rows[each], viewer.only_part))
            sight.shares[each] = look_at_objects(bodies, eyes, ignored, rows[[each]]).shares[0]
        rejected = [
            Rejection(rows[each], viewer.only_part, "hidden", commonest(sight.blockers[each]))
            for each in np.flatnonzero(sight.shares == 0)[:MOST_REJECTED]
        ]
        return Hits(pairs.take(sight.shares > 0), 1 - sight.shares[sight.shares > 0], rejected)

    def measure(pairs: Pairs) -> Hits:
        return Hits.ranked(list(map(partial(seen_by, rows=pairs.a), viewers, eyes)))

    rows, unmeasured = _in_reach(query)
    everything = Pairs(rows, np.full(len(rows), POINT))
    gaps = Anchor(bodies, rows[:0], query.anchor.centre).box_gaps(everything)
    hits = in_time(everything.take(np.argsort(gaps)), measure)
    return replace(hits, unmeasured=hits.unmeasured + unmeasured)


def _in_reach(query: Query) -> tuple[Array, int]:
    """The rows that `within` leaves, and how many there was no time to tell of."""
    if query.within is None:
        return query.rows, 0
    close = near(query)
    return close.pairs.a, close.unmeasured


def _are_stacked(bodies: Bodies, pairs: Pairs) -> Array:
    is_close = bodies.box_gaps(pairs) <= THICKEST_MAT * bodies.metre
    return among(is_close, lambda *both: Verdicts(*both).any_of("on", "supports"), bodies, pairs)


def commonest(values: Array) -> int:
    distinct, counts = np.unique(values, return_counts=True)
    return int(distinct[counts.argmax()])


def closest(query: Query) -> Hits:
    pairs, distances = query.anchor.closest(query.rows, query.wanted)
    kept = distances <= (np.inf if query.within is None else query.within)
    return Hits(pairs.take(kept), distances[kept])


def farthest(query: Query) -> Hits:
    """From the nearest part of the anchor."""
    anchor, bodies = query.anchor, query.anchor.bodies
    rows, unmeasured = _in_reach(query)
    rows = rows[~np.isin(rows, anchor.rows)]
    # No surface is farther than the box's far corner is from any one point of the anchor.
    ceilings, boxes = np.full(len(rows), np.inf), bodies.bounds.take(rows, axis=0)
    for point in anchor.some_points():
        ceilings = np.minimum(ceilings, lengths(np.abs(boxes - point).max(axis=1)))
    order, found, done = np.argsort(-ceilings), Hits.ranked([]), 0
    while done < len(rows) and (
        done < query.wanted or ceilings[order[done]] > -found.measures[query.wanted - 1]
    ):
        pairs, distances = anchor.nearest_parts(rows[order[done : 2 * done + query.wanted + 3]])
        found, done = Hits.ranked([found, Hits(pairs, -distances)]), done + len(distances)
    kept = np.arange(min(query.wanted, len(found.measures)))
    return Hits(found.pairs.take(kept), found.measures[kept], unmeasured=unmeasured)
