import re
from collections.abc import Iterator
from typing import Annotated

from msgspec import Meta

from levelsense.catalog.how import How
from levelsense.catalog.superlatives import MEASURES, Superlative, superlative_in
from levelsense.errors import ArgumentError
from levelsense.facts.extremes import find_by_shape, find_extreme
from levelsense.facts.ranking import Ranked
from levelsense.facts.related import FoundRelated, search_related
from levelsense.facts.search import Found, FoundEach, search
from levelsense.gsdl.budget import DEFAULT_BUDGET
from levelsense.gsdl.document import Document
from levelsense.level.revision import Revision
from levelsense.phrasing.paging import Request
from levelsense.phrasing.ranking import phrase_ranked
from levelsense.phrasing.related import phrase_related
from levelsense.phrasing.search import phrase_each, phrase_found
from levelsense.places.anchors import phrase_in
from levelsense.places.called import objects_called
from levelsense.places.loose import shortened
from levelsense.places.phrases import ANCHOR_IS, Phrase, relation_called, subject_of
from levelsense.places.remarks import remark
from levelsense.places.resolve import resolve_region
from levelsense.places.traces import names_a_site
from levelsense.tools.arguments import Characters, Page, Radius, Where
from levelsense.tools.declaration import tool

_WHAT = "Like 'oak', 'tallest tree', 'cup on a desk'; * is anything."
_RELATION = "beside, near, on, under, inside, between, closest, visible_from, north, not_on..."
_MOST_KINDS = 8
_FAULT = re.compile(
    r"\b(floating|hovering|sunk(?:en)?|buried|duplicated?s?|tipped|misplaced|stray|clipping|"
    r"intersecting|overlapping|z.?fighting)\b",
    re.IGNORECASE,
)


Answered = Found | FoundEach | FoundRelated | Ranked


def _phrase(found: Answered, request: Request) -> Iterator[Document]:
    if isinstance(found, FoundEach):
        return phrase_each(found, request)
    if isinstance(found, Ranked):
        return phrase_ranked(found, request)
    return (
        phrase_found(found, request) if isinstance(found, Found) else phrase_related(found, request)
    )


@tool(_phrase)
def find(
    level: Revision,
    what: Annotated[str, Meta(description=_WHAT, max_length=200)],
    relation: Annotated[str | None, Meta(description=_RELATION, max_length=200)] = None,
    anchor: Annotated[str | None, Meta(description=ANCHOR_IS, max_length=1000)] = None,
    region: Where = None,
    limit: Annotated[int | None, Meta(description="Most matches to list.", ge=0)] = None,
    within: Annotated[
        float | None, Meta(description="Most metres from the anchor.", ge=0, le=10**7)
    ] = None,
    radius: Radius = None,
    budget: Characters = DEFAULT_BUDGET,
    page: Page = 1,
) -> Answered:
    """Count and locate things by name or relation: how many crates, is there a car, what is on
    the desk."""
    place, what = resolve_region(level, region, radius), what.strip()
    if best := _superlative(level, what, relation, anchor):
        what, relation = best.what, None if best.word == (relation or "").casefold() else relation
    phrase = _asked(level, what, relation, anchor, within)
    subject = phrase.what if phrase else _subject(level, what)
    if (short := shortened(level, subject)) and short.is_safe:
        remark(short.remark)
        subject = short.head
        phrase = phrase and phrase._replace(what=subject)
    if best:
        best = best._replace(what=subject, limit=limit or best.limit)
        if ranked := find_extreme(level, best, place, phrase):
            return ranked
    is_counted = len(objects_called(level, subject).rows) > 0
    if phrase and is_counted:
        return search_related(level, phrase, place, limit, is_later_page=page > 1)
    found = search(level, subject if phrase or is_counted else what, place, limit)
    if not (is_counted or found.fixtures or found.groups.count):
        if not phrase and (shapes := find_by_shape(level, subject, place)):
            return shapes
        _refuse_faults(subject)
        if kinds := _listed(level, subject):
            if phrase or best:
                raise ArgumentError(
                    f"ask that of one kind at a time: {', '.join(map(repr, kinds))}"
                )
            return FoundEach([search(level, each, place, limit) for each in kinds])
    elif phrase:
        raise ArgumentError(
            f"relations are measured on objects, and {phrase.what!r} names only groups or things "
            "without pixels; find it alone for their handles, and give those to relate"
        )
    return found


def _superlative(
    level: Revision, what: str, relation: str | None, anchor: str | None
) -> Superlative | None:
    """None too where the word is part of a name, as in `Highest_Tower`."""
    word = (relation or "").casefold()
    best = Superlative(word, what) if word in MEASURES else superlative_in(what)
    if best is None or (best.is_of_pairs and anchor):
        return None
    is_a_name = best.what != what and How.NAME in objects_called(level, what).ways
    return None if is_a_name else best


def _asked(
    level: Revision, what: str, relation: str | None, anchor: str | None, within: float | None
) -> Phrase | None:
    """Models often send the whole phrase and its parts too; the parts then have the last word."""
    name, phrase = relation and relation_called(relation), phrase_in(level, what)
    if phrase and _is_described_so(level, what, phrase.anchor):
        phrase = None
    within = phrase.within if phrase and within is None else within
    if within is not None and (relation or "").strip().casefold() == "within":
        name = "near"
    if not (phrase or name or anchor or within is not None):
        return None
    name = name or (phrase.relation if phrase else "near")
    if phrase and name != phrase.relation:
        raise ArgumentError(f"what already says {phrase.relation}; give one relation at a time")
    phrase = phrase or Phrase(_subject(level, what), name, "")
    if not (anchor := (anchor or phrase.anchor).strip()):
        _refuse_faults(what)
        raise ArgumentError(f"{name} needs an anchor. {ANCHOR_IS}")
    return phrase._replace(anchor=anchor, within=within)


def _is_described_so(level: Revision, what: str, anchor: str) -> bool:
    """`chest with iron bands` may be a description, where no bands are there to measure from."""
    return (
        f" with {anchor}" in what
        and not len(objects_called(level, anchor).rows)
        and bool({How.DESCRIPTION, How.MODEL_LABELLED} & set(objects_called(level, what).ways))
    )


def _refuse_faults(words: str) -> None:
    if fault := _FAULT.search(words):
        raise ArgumentError(
            f"nothing is named {words!r}, and find does not measure {fault[0]!r}; "
            "audit finds what floats, is sunk, intersects or is misplaced"
        )


def _listed(level: Revision, words: str) -> list[str]:
    """Nothing is called `barrels and crates`, and yet their count is not 0."""
    kinds = [*dict.fromkeys(filter(None, re.split(r",? (?:and|or|&) |\s*[,;]\s*", words)))]
    if len(kinds) > _MOST_KINDS:
        raise ArgumentError(f"find takes {_MOST_KINDS} kinds at a time")
    is_any = any(len(objects_called(level, e).rows) or names_a_site(level, e) for e in kinds)
    return kinds if len(kinds) > 1 and is_any else []


def _subject(level: Revision, what: str) -> str:
    return what if len(objects_called(level, what).rows) else subject_of(what)
