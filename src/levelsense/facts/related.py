"""Facts about the things that stand in a relation to an anchor."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, lengths, to_point
from levelsense.catalog.how import How
from levelsense.catalog.natures import Nature, natures_of
from levelsense.errors import ArgumentError
from levelsense.facts.evidence import Evidence, anchor_name, distances_of
from levelsense.facts.listing import Listing
from levelsense.facts.misses import looser_counts, relations_of
from levelsense.facts.search import Match, Way, matched_ways
from levelsense.facts.things import placed_fields
from levelsense.level.revision import Revision
from levelsense.places.called import objects_called
from levelsense.places.phrases import ANYTHING, Phrase
from levelsense.places.questions import try_phrase
from levelsense.places.resolve import Place
from levelsense.scene.handles import WHOLE_LEVEL
from levelsense.spatial.bodies import Bodies, Pairs
from levelsense.spatial.contact import contacts_of
from levelsense.spatial.extent import Part
from levelsense.spatial.relations.anchors import POINT, Anchor
from levelsense.spatial.relations.bearings import WINDS
from levelsense.spatial.relations.hits import Hits, Query, Rejection
from levelsense.spatial.relations.table import RANKINGS, RELATIONS
from levelsense.spatial.survey import survey_of

_MOST_REJECTED = 4
_MOST_FAMILIES = 24
_MOST_BORNE = 100
_TIE = 0.001  # metres
_NOT_OF_NEIGHBOURS = (*RANKINGS, *WINDS, "between", "visible_from")
_REMEMBERED = 4  # searches, for their later pages


class Related(Match, kw_only=True):
    relation: str
    anchor: str
    distance: float | None  # from surface to surface
    direction: str | None  # as seen from the anchor
    rise: float | None  # of its centre over the anchor's, where it is steeply up or down
    visible: float | None  # the share that is seen, for visible_from


class Rejected(Struct, kw_only=True):
    handle: str
    name: str
    position: Point
    anchor: str
    distance: float | None
    reason: str
    blocked_by: str | None
    relations: list[str]  # that do hold, where nothing matched


class FoundRelated(Struct, kw_only=True):
    what: str
    relation: str
    anchor: str
    anchors: int  # things that the anchor stands for
    rule: str
    considered: int
    unmeasured: int  # left when the time ran out, so that the total is only a least count
    total: int
    tallies: dict[str, int]  # for inside a set: members, within_walls, and the like
    limit: int | None
    matches: Listing[Related]
    matched: list[Way]
    rejected: list[Rejected]
    families: dict[str, int]  # of the matches, in their order
    instead: dict[str, int]  # where nothing matched: other relations, and how many they hold for
    bearers: dict[str, int]  # for not_on: the families that the matches are on


class _Searches(deque[tuple[object, FoundRelated]]):
    pass


class _Natures(NamedTuple):
    of_assets: Array


def search_related(
    level: Revision, phrase: Phrase, place: Place, limit: int | None, *, is_later_page: bool
) -> FoundRelated:
    searches = level.remembered(_Searches, lambda: _Searches(maxlen=_REMEMBERED))
    key = phrase, place.handle, limit
    if not (found := is_later_page and dict(searches.copy()).get(key)):
        found = _search(level, phrase, place, phrase.limit if limit is None else limit)
        searches.append((key, found))
    return found


def _search(level: Revision, phrase: Phrase, place: Place, limit: int | None) -> FoundRelated:
    scene, called = level.scene, objects_called(level, phrase.what).wholes
    rows = called.rows
    if place.handle != WHOLE_LEVEL:
        rows = np.intersect1d(rows, place.rows(scene), assume_unique=True)
    is_ranking = phrase.relation in RANKINGS
    if is_ranking and phrase.what == ANYTHING:  # or else the floor is always the closest
        rows = rows[survey_of(level).parts[rows] != Part.GROUND]
    phrase = _from_one(level, phrase)
    anchor, hits = try_phrase(level, phrase, rows, (limit or 1) + 1)
    if phrase.relation == "farthest" and len(rows) and np.isin(rows, anchor.rows).all():
        raise ArgumentError("the things are all part of the anchor; give one handle as the anchor")
    if phrase.relation == "visible_from":
        hits = _most_prominent_first(level, anchor, hits)
    rejections = hits.rejected
    if is_ranking:  # the runner-up shows by how much the winner wins
        kept = np.arange(len(hits.measures)) < (limit or 1)
        listed = set(zip(*hits.pairs.take(kept), strict=True))
        last = hits.measures[kept].max(initial=-np.inf)
        rejections = [
            Rejection(a, b, "tied with it" if abs(gap - last) < _TIE else "the next")
            for a, b, gap in zip(*hits.pairs.take(~kept), hits.measures[~kept], strict=True)
            if (b, a) not in listed
        ]
        hits = Hits(hits.pairs.take(kept), hits.measures[kept], unmeasured=hits.unmeasured)
    elif (
        not (len(hits.measures) or rejections)
        and len(rows)
        and anchor.can_be_measured
        and phrase.relation != "between"
        and not phrase.is_denied
    ):
        nearest = anchor.closest(rows, 1)[0]
        rejections = [Rejection(a, b, "the closest") for a, b in zip(*nearest, strict=True)]
    found, handles = hits.pairs.a, scene.objects.handles
    evidence = Evidence(phrase, anchor, hits)

    def match(key: int) -> Related:
        """By its rank; or, if negative, by its place in `found`, which needs no ranking."""
        row, fields = evidence.of_rank(key) if key >= 0 else evidence.of_any(~key)
        return Related(**placed_fields(scene, row), matched=called.how(row), **fields)

    is_a_miss = not (len(found) or phrase.is_denied) and phrase.relation not in _NOT_OF_NEIGHBOURS
    within = "" if phrase.within is None else f"; here within {phrase.within:g} m"
    within += "; the ground is left out" * (is_ranking and phrase.what == ANYTHING)
    return FoundRelated(
        what=phrase.what,
        relation=phrase.relation,
        anchor=phrase.anchor,
        anchors=anchor.count,
        rule=(hits.rule or RELATIONS[phrase.relation].rule) + within,
        considered=len(rows),
        unmeasured=hits.unmeasured,
        total=len(found),
        tallies=hits.tallies,
        limit=limit,
        matches=Listing(
            range(len(found))[:limit],
            match,
            lambda: ~int((found == handles.longest(found)).argmax()),
        ),
        matched=matched_ways(level, called, found),
        rejected=_rejected(phrase, anchor, rejections, is_explained=is_a_miss),
        families=_families(level, found),
        instead=looser_counts(anchor, rows, phrase.relation, phrase.within) if is_a_miss else {},
        bearers=_bearers(anchor.bodies, found) if phrase.relation == "not_on" else {},
    )


def _bearers(bodies: Bodies, rows: Array) -> dict[str, int]:
    """Or torches on columns would read as so many faults, for not being on a wall."""
    if not 0 < len(rows) <= _MOST_BORNE:
        return {}
    around = np.unique(contacts_of(bodies, rows).b)
    others = Anchor(bodies, np.setdiff1d(around, rows))
    if not len(others.rows):
        return {}
    return _families(bodies.level, RELATIONS["on"].find(Query(rows, others)).pairs.b)


def _from_one(level: Revision, phrase: Phrase) -> Phrase:
    """A viewer called `character` is the one of that name, and not all that are of its kind."""
    if RELATIONS[phrase.affirmed.relation].takes_many:
        return phrase
    words, handles = phrase.anchor.removeprefix("the "), level.scene.objects.handles
    if len(own := handles.rows(words, exact=False)) != 1:
        return phrase
    ways = objects_called(level, words).ways
    is_alone = np.count_nonzero(ways == How.NAME) == 1 < len(ways)
    return phrase._replace(anchor=handles.handle(own[0])) if is_alone else phrase


def _most_prominent_first(level: Revision, anchor: Anchor, hits: Hits) -> Hits:
    """By apparent size; but the walls and floors, which are always in sight, come last."""
    bodies, (rows, viewers) = anchor.bodies, hits.pairs
    eyes = np.where((viewers == POINT)[:, None], anchor.centre, bodies.centres[viewers])
    faces = np.sort(bodies.sizes[rows], axis=1)[:, 1:].prod(axis=1)
    areas = faces / np.maximum(lengths(bodies.centres[rows] - eyes), 1e-6) ** 2
    natures = level.remembered(_Natures, lambda: _Natures(natures_of(level.scene.assets))).of_assets
    is_setting = natures[level.scene.objects.assets[rows]] == Nature.STRUCTURE
    is_setting |= np.isin(survey_of(level).parts[rows], (Part.GROUND, Part.BACKDROP))
    order = np.lexsort((-(1 - hits.measures) * areas, is_setting | np.isin(rows, anchor.rows)))
    return replace(hits, pairs=hits.pairs.take(order), measures=hits.measures[order])


def _families(level: Revision, rows: Array) -> dict[str, int]:
    survey = survey_of(level)
    families, firsts, counts = np.unique(
        survey.families[level.scene.objects.assets[rows]], return_index=True, return_counts=True
    )
    order = np.argsort(firsts)[:_MOST_FAMILIES]
    return {survey.family_names[families[at]]: int(counts[at]) for at in order}


def _rejected(
    phrase: Phrase, anchor: Anchor, rejections: list[Rejection], *, is_explained: bool
) -> list[Rejected]:
    objects, kept = anchor.bodies.scene.objects, rejections[:_MOST_REJECTED]
    pairs = Pairs(*np.array([each[:2] for each in kept], int).reshape(-1, 2).T)
    held = relations_of(anchor, pairs) if is_explained and kept else [[] for _ in kept]
    return [
        Rejected(
            handle=objects.handles.handle(each.row),
            name=objects.handles.name(each.row),
            position=to_point(objects.positions[:, each.row]),
            anchor=anchor_name(phrase, anchor, each.part),
            distance=None if np.isnan(distance) else float(distance),
            reason=each.reason,
            blocked_by=objects.handles.handle(each.blocker) if each.blocker >= 0 else None,
            relations=relations,
        )
        for each, distance, relations in zip(
            kept, distances_of(phrase, anchor, pairs), held, strict=True
        )
    ]
