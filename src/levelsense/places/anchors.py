"""What an anchor's text means: one place, or every thing that some words count."""

from contextlib import suppress

import numpy as np

from levelsense.arrays import Array
from levelsense.catalog.natures import Nature, natures_of
from levelsense.catalog.words import words_of
from levelsense.errors import ArgumentError
from levelsense.level.revision import Revision
from levelsense.places.called import objects_called
from levelsense.places.loose import loosely_called
from levelsense.places.phrases import Phrase, parse_phrase
from levelsense.places.remarks import remark
from levelsense.places.resolve import Place, look_up, resolve
from levelsense.places.traces import groups_called, members_of_group
from levelsense.places.words import ARTICLE, PLAIN_WORDS, one_thing
from levelsense.spatial.bodies import bodies_of
from levelsense.spatial.relations.anchors import Anchor

_MOST_GROUPS = 64


def phrase_in(level: Revision, text: str) -> Phrase | None:
    """None too where the text is a name that happens to hold a relation: `Sign on post`."""
    if " " not in text:
        return None
    handles, rows = level.scene.objects.handles, objects_called(level, text).rows
    if len(rows) and set(words_of(text)) <= set(words_of(handles.name(rows[0]))):
        return None
    return None if len(level.scene.sites.handles.rows(text, exact=False)) else parse_phrase(text)


def anchor_at(level: Revision, place: Place) -> Anchor:
    bodies = bodies_of(level)
    if place.members is not None and len(place.members):  # an empty room is its middle
        return Anchor(bodies, place.members, sets=(place.members,) * (place.object is None))
    return Anchor(bodies, np.empty(0, np.int64), place.centre)


def read_anchor(level: Revision, text: str) -> Place | Anchor:
    """A place, where it names one; but lower-case words mean all that they count."""
    is_plain = PLAIN_WORDS.fullmatch(text)
    with suppress(ArgumentError):  # many things have that name, and words may still count them
        if place := look_up(level, text):
            is_of_objects = is_plain and len(level.scene.objects.handles.rows(text, exact=False))
            return (is_of_objects and _by_words(level, text)) or place
    if article := ARTICLE.match(text):
        return read_anchor(level, text[article.end() :])
    return _by_words(level, text) or resolve(level, text)


def _by_words(level: Revision, words: str) -> Anchor | None:
    bodies = bodies_of(level)
    rows = objects_called(level, words).rows
    if words.casefold() == "ground":  # which is seldom called so
        overhead = [objects_called(level, each).rows for each in ("ceiling", "roof")]
        rows = np.union1d(
            rows, np.setdiff1d(np.flatnonzero(bodies.is_ground), np.concatenate(overhead))
        )
    elif len(one := one_thing(level, words)) and not _is_built_of(level, np.setdiff1d(rows, one)):
        return Anchor(bodies, one)
    if len(rows):
        return Anchor(bodies, rows, is_one_thing=len(rows) == 1)
    if not (sets := _groups_called(level, words)):
        return _loosely(level, words)
    rows = np.unique(np.concatenate(sets))
    return Anchor(bodies, rows, is_one_thing=len(sets) == 1, sets=tuple(sets))


def _loosely(level: Revision, words: str) -> Anchor | None:
    if not (loose := loosely_called(level, words)):
        return None
    remark(loose.remark)
    if loose.head:
        return _by_words(level, loose.head)
    return Anchor(bodies_of(level), loose.rows, is_one_thing=len(loose.rows) == 1)


def _is_built_of(level: Revision, rows: Array) -> bool:
    """A `Floor_Tile` is floor too, where a `Table_Lamp` is no table."""
    scene = level.scene
    assets = [scene.assets[each] for each in np.unique(scene.objects.assets[rows])]
    return bool(assets) and Nature.STRUCTURE in natures_of(assets)


def _groups_called(level: Revision, words: str) -> list[Array]:
    sites = groups_called(level, words)
    if len(sites) > _MOST_GROUPS:
        raise ArgumentError(f"{len(sites)} groups are called {words!r}; give the handle of one")
    return [members_of_group(level.scene, site) for site in sites]
