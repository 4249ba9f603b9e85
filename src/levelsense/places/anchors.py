"""What an anchor's text means: one place, or every thing that some words count."""

import re
from contextlib import suppress

import numpy as np

from levelsense.arrays import Array, box_around
from levelsense.catalog.pieces import are_one_thing
from levelsense.catalog.words import words_of
from levelsense.errors import ArgumentError
from levelsense.gsdl.values import encode
from levelsense.level.revision import Revision
from levelsense.places.called import catalog_of, objects_called
from levelsense.places.phrases import Phrase, parse_phrase
from levelsense.places.resolve import Place, look_up, resolve
from levelsense.spatial.bodies import bodies_of
from levelsense.spatial.relations.anchors import Anchor

_ARTICLE = re.compile(r"(?:an?|the|some|any|two|both)\s+(?:two\s+)?", re.IGNORECASE)
_PLAIN_WORDS = re.compile(r"[a-z ]+")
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
    is_plain = _PLAIN_WORDS.fullmatch(text)
    with suppress(ArgumentError):  # many things have that name, and words may still count them
        if place := look_up(level, text):
            is_of_objects = is_plain and len(level.scene.objects.handles.rows(text, exact=False))
            return (is_of_objects and _by_words(level, text)) or place
    if article := _ARTICLE.match(text):
        return read_anchor(level, text[article.end() :])
    return _by_words(level, text) or resolve(level, text)


def one_place(level: Revision, text: str) -> Place:
    """A place; or an asset, or plain words, that count exactly one object."""
    if place := look_up(level, text):
        return place
    objects, spelt = level.scene.objects, text.strip().casefold()
    assets = [
        index for index, each in enumerate(level.scene.assets) if each.name.casefold() == spelt
    ]
    words = text[article.end() :] if (article := _ARTICLE.match(text)) else text
    if (is_plain := _PLAIN_WORDS.fullmatch(words)) or assets:
        handles = objects.handles
        rows = (
            objects_called(level, words).rows
            if is_plain
            else np.flatnonzero(np.isin(objects.assets, assets))
        )
        if len(rows) == 1:
            return resolve(level, handles.handle(rows[0]))
        if are_one_thing(level.scene, rows):
            return Place(words, box_around(objects.bounds, rows), rows)
        if len(rows) and not len(level.scene.sites.handles.rows(words, exact=False)):
            examples = ", ".join(encode(handles.handle(row)) for row in rows[:5])
            raise ArgumentError(
                f"{text!r} counts {len(rows)} objects; give one handle, such as {examples}"
            )
    return resolve(level, words)


def _by_words(level: Revision, words: str) -> Anchor | None:
    bodies = bodies_of(level)
    rows = objects_called(level, words).rows
    if words.casefold() == "ground":  # which is seldom called so
        overhead = [objects_called(level, each).rows for each in ("ceiling", "roof")]
        rows = np.union1d(
            rows, np.setdiff1d(np.flatnonzero(bodies.is_ground), np.concatenate(overhead))
        )
    if len(rows):
        return Anchor(bodies, rows, is_one_thing=len(rows) == 1 or are_one_thing(level.scene, rows))
    if not (sets := _groups_called(level, words)):
        return None
    rows = np.unique(np.concatenate(sets))
    return Anchor(bodies, rows, is_one_thing=len(sets) == 1, sets=tuple(sets))


def _groups_called(level: Revision, words: str) -> list[Array]:
    scene = level.scene
    sites = np.flatnonzero(
        np.isin(scene.sites.handles.name_ids, catalog_of(level).sites.matching(words))
    )
    sites = sites[sites >= len(scene.fixtures)]
    if len(sites) > _MOST_GROUPS:
        raise ArgumentError(f"{len(sites)} groups are called {words!r}; give the handle of one")
    return [
        np.flatnonzero(scene.nodes.below(scene.sites.nodes[site])[scene.objects.nodes])
        for site in sites
    ]
