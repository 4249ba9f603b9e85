"""Runs a phrase: reads its anchor, which may be a phrase too, and searches by its relation."""

import re

import numpy as np

from levelsense.arrays import Array, centred_in
from levelsense.errors import ArgumentError
from levelsense.gsdl.values import encode
from levelsense.level.revision import Revision
from levelsense.places.anchors import anchor_at, phrase_in, read_anchor
from levelsense.places.called import objects_called
from levelsense.places.phrases import ANCHOR_IS, Phrase
from levelsense.places.quarters import part_of_level
from levelsense.places.resolve import Place
from levelsense.places.spelling import spell_box
from levelsense.scene.handles import WHOLE_LEVEL
from levelsense.spatial.bodies import Pairs, bodies_of
from levelsense.spatial.relations import insides, search
from levelsense.spatial.relations.anchors import POINT, Anchor
from levelsense.spatial.relations.hits import Hits, Query
from levelsense.spatial.relations.table import RELATIONS

_MOST_THINGS = 32  # as the anchor of a relation that is measured from each in turn
_WALLS = ("wall", "fence", "hedge")


def run_phrase(level: Revision, phrase: Phrase, rows: Array, wanted: int) -> tuple[Anchor, Hits]:
    anchor, hits = try_phrase(level, phrase, rows, wanted)
    if hits.unmeasured:
        raise ArgumentError(f"time ran out with {hits.unmeasured} unmeasured; give a region")
    return anchor, hits


def try_phrase(level: Revision, phrase: Phrase, rows: Array, wanted: int) -> tuple[Anchor, Hits]:
    """For a caller that allows for the things that there was no time for."""
    if phrase.is_denied:
        return _the_rest(level, phrase.affirmed, rows)
    relation = RELATIONS[phrase.relation]
    if not phrase.anchor:
        raise ArgumentError(f"{phrase.relation} needs an anchor. {ANCHOR_IS}")
    if phrase.relation == "between":
        first, second = _two_anchors(level, phrase.anchor)
        return first, relation.find(Query(rows, first, second=second))
    is_in = phrase.relation == "inside"
    meant = (is_in and part_of_level(level, phrase.anchor)) or _meaning(level, phrase.anchor)
    if (
        is_in
        and isinstance(meant, Place)
        and (meant.members is None or meant.handle == WHOLE_LEVEL)
    ):
        return _in_box(level, meant, rows)
    anchor = meant if isinstance(meant, Anchor) else anchor_at(level, meant)
    if anchor.point is not None and not relation.takes_a_point:
        able = ", ".join(name for name, each in RELATIONS.items() if each.takes_a_point)
        raise ArgumentError(
            f"{phrase.relation} needs an object as its anchor; a point takes {able}"
        )
    if anchor.count > _MOST_THINGS and not relation.takes_many:
        raise _too_many(
            level, phrase.anchor, anchor, f"{phrase.relation} takes {_MOST_THINGS} at most"
        )
    if not len(rows) or not anchor.can_be_measured:
        return anchor, Hits.ranked([])
    query = Query(rows, anchor, phrase.within, wanted)
    if phrase.relation == "on" and _are_all(level, anchor, "ceiling"):
        return anchor, search.on(query, is_overhead=True)
    if is_in and not (anchor.sets or anchor.is_one_thing) and _are_all(level, anchor, *_WALLS):
        return anchor, insides.inside_together(query)
    return anchor, relation.find(query)


def _the_rest(level: Revision, phrase: Phrase, rows: Array) -> tuple[Anchor, Hits]:
    anchor, hits = run_phrase(level, phrase, rows, 1)
    is_itself = anchor.is_one_thing and not anchor.sets
    rest = np.setdiff1d(rows, np.union1d(hits.pairs.a, anchor.rows if is_itself else rows[:0]))
    rule = f"these FAIL the rule: {hits.rule or RELATIONS[phrase.relation].rule}"
    return anchor, Hits(Pairs(rest, np.full(len(rest), POINT)), np.zeros(len(rest)), rule=rule)


def _are_all(level: Revision, anchor: Anchor, *words: str) -> bool:
    rows = np.concatenate([objects_called(level, word).rows for word in words])
    return bool(np.isin(anchor.rows, rows).all())


def _meaning(level: Revision, text: str) -> Place | Anchor:
    if inner := phrase_in(level, text):
        things = objects_called(level, inner.what).wholes.rows
        if not len(things):
            read_anchor(level, inner.what)  # which refuses it, with the nearest names
        rows = np.sort(run_phrase(level, inner, things, inner.limit or 1)[1].pairs.a)
        return Anchor(bodies_of(level), rows, is_one_thing=len(rows) == 1)
    return read_anchor(level, text)


def _in_box(level: Revision, place: Place, rows: Array) -> tuple[Anchor, Hits]:
    if (place.box[0] == place.box[1]).all():
        raise ArgumentError("nothing is inside a point; use near, or give a box or an object")
    if place.handle == WHOLE_LEVEL:
        rule = "it is anywhere in the level"
    else:
        rule = f"its centre is in {spell_box(place.box)}"
        rows = rows[centred_in(level.scene.objects.positions[:, rows], place.box)]
    hits = Hits(Pairs(rows, np.full(len(rows), POINT)), np.zeros(len(rows)), rule=rule)
    return Anchor(bodies_of(level), rows[:0]), hits


def _two_anchors(level: Revision, text: str) -> tuple[Anchor, Anchor]:
    parts = re.split(r"\s+and\s+|\s*;\s*", text, maxsplit=1, flags=re.IGNORECASE)
    if len(parts) == 1 and text.count(",") == 1:
        parts = text.split(",")
    anchors = []
    for part in map(str.strip, parts):
        meant = _meaning(level, part)
        anchor = meant if isinstance(meant, Anchor) else anchor_at(level, meant)
        if anchor.count != 2 // len(parts):
            raise _too_many(level, part, anchor, "between takes two things, as 'A and B'")
        anchors += anchor.things()
    return anchors[0], anchors[1]


def _too_many(level: Revision, text: str, anchor: Anchor, limit: str) -> ArgumentError:
    examples = ", ".join(encode(level.scene.objects.handles.handle(row)) for row in anchor.rows[:5])
    advice = f"; give handles, such as {examples}" if anchor.count > 1 else ""
    return ArgumentError(f"{limit}, and {text!r} stands for {anchor.count}{advice}")
