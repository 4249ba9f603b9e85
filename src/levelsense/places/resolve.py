"""The one reader of every argument that names a place or a thing. It never guesses unsaid."""

import re
from dataclasses import replace

import numpy as np

from levelsense.errors import ArgumentError
from levelsense.level.notes import notes_of
from levelsense.level.revision import Revision
from levelsense.notes.records import plain_name
from levelsense.places.editor import SELECTION, VIEW, in_editor
from levelsense.places.entrances import as_entrance
from levelsense.places.measured import (
    members_of_assembly,
    members_of_cluster,
    of_empty_space,
    of_finding,
)
from levelsense.places.names import by_name
from levelsense.places.place import POINT_RADIUS, Place, at_point, inside, of_set, whole_level
from levelsense.places.spelling import parse_coordinates, spell_box
from levelsense.places.spots import box_of, thing_of
from levelsense.places.unknown import unknown
from levelsense.places.whole import as_whole_level
from levelsense.places.words import ARTICLE, by_words, one_thing
from levelsense.scene.handles import FIELD, SOME_REGION, WHOLE_LEVEL
from levelsense.spatial.layout import lay_out
from levelsense.spatial.set_handles import ASSEMBLY, parse_set_handle

__all__ = [
    "POINT_RADIUS",
    "VIEW",
    "Place",
    "by_a_note",
    "in_the_level",
    "inside",
    "look_up",
    "resolve",
    "resolve_region",
    "whole_level",
]

_LONGEST = 1000
_MOST_NESTED = 8


def resolve_region(level: Revision, text: str | None, radius: float | None = None) -> Place:
    """The space that a place takes up, grown by `radius`, whatever is in it."""
    place = resolve(level, text) if text else whole_level(level)
    if place.handle == WHOLE_LEVEL or (place.space and not radius):
        return place
    if radius is None:
        radius = POINT_RADIUS if (place.box[0] == place.box[1]).all() else 0.0
    box = place.box + np.array([[-radius], [radius]])
    if radius or place.members is not None or place.fixture is not None:
        box = np.stack([np.floor(box[0] * 100), np.ceil(box[1] * 100)]) / 100 + 0.0
    return Place(spell_box(box), box)


def resolve(level: Revision, text: str) -> Place:
    if place := look_up(level, text):
        return place
    words = _bare(text)
    if article := ARTICLE.match(words):
        return resolve(level, words[article.end() :])
    if place := as_whole_level(level, words) or as_entrance(level, words) or by_words(level, words):
        return place
    _refuse_several(level, words)
    raise unknown(level, words)


def _refuse_several(level: Revision, text: str) -> None:
    parts = re.split(r"\s*[,;]\s*(?:and )?| and ", text)
    if 1 < len(parts) <= _MOST_NESTED and all(
        each[:1].isalpha() and (in_the_level(level, each) or one_thing(level, each).size)
        for each in map(_bare, parts)
    ):
        raise ArgumentError(
            f"{text!r} is {len(parts)} places, and this takes one. Ask of each in turn; "
            f"relate a={parts[0]} b={parts[1]} measures between two"
        )


def look_up(level: Revision, text: str) -> Place | None:
    """None where nothing is called so, without the long search for the nearest names."""
    return in_the_level(level, text) or by_a_note(level, _bare(text))


def has_heading(level: Revision, text: str) -> bool:
    """As a camera has, so that it needs nothing to look at."""
    if text.strip().casefold() == VIEW:
        return True
    fixture = place.fixture if (place := look_up(level, text)) else None
    return fixture is not None and level.scene.fixture_direction(fixture) is not None


def by_a_note(level: Revision, text: str) -> Place | None:
    for note in notes_of(level):
        if note.spot and (plain_name(text) or "") in (note.handle, plain_name(note.name)):
            if thing := thing_of(level, note.spot, in_the_level):
                return thing
            box = box_of(level.scene, note.spot)
            if note.spot.asset:
                raise ArgumentError(
                    f"{text!r} is a note on {note.spot.handle}, which is gone; "
                    f"it stood in {spell_box(box.round(2))}"
                )
            if not any(note.spot.size):
                spot, point = note.spot, at_point(box[0].round(6))
                aim = spot.look_at and (level.scene.frame.ours(spot.look_at), spot.fov or 70.0)
                return replace(point, aim=aim)
            return Place(spell_box(box := box.round(6)), box)
    return None


def in_the_level(level: Revision, text: str) -> Place | None:
    """By the level's own names, and not by those of notes."""
    if len(text) > _LONGEST:
        raise ArgumentError(f"a place is at most {_LONGEST} characters; use its handle")
    bare = _bare(text)
    place = by_name(level.scene, text) or by_name(level.scene, bare) or _derived(level, bare)
    if place or (
        place := of_empty_space(level, bare.casefold()) or of_finding(level, bare.casefold())
    ):
        return place
    coordinates = parse_coordinates(bare, level.scene.frame)
    if coordinates is None:
        return None
    if coordinates.ndim == 1:
        return at_point(coordinates)
    return Place(spell_box(coordinates), coordinates)


def _bare(text: str) -> str:
    bare = text.strip()
    return bare[1:-1] if len(bare) > 2 and bare[0] == bare[-1] in "\"'" else bare


def _derived(level: Revision, text: str) -> Place | None:
    """What our own replies name: the level, clusters, assemblies, the field, and `SET@PLACE`."""
    scene, spelt = level.scene, text.casefold()
    if spelt == WHOLE_LEVEL.casefold():
        return whole_level(level)
    if spelt == SOME_REGION.casefold():
        raise ArgumentError(f"{SOME_REGION} only labels a region in its own reply; give its box")
    if spelt in (VIEW, SELECTION):
        return in_editor(level, spelt)
    head, cut, tail = text.partition("@")
    handle = parse_set_handle(head)
    if not (handle or head.casefold() == FIELD) or text.count("@") > _MOST_NESTED:
        return None
    if (within := in_the_level(level, tail) if cut else whole_level(level)) is None:
        raise unknown(level, _bare(tail))
    if not handle:
        return of_set(scene, inside(FIELD, within), lay_out(level, within.rows(scene)).field)
    members = (members_of_assembly if handle.sort == ASSEMBLY else members_of_cluster)(
        level, handle
    )
    if members is None:
        return None
    if cut:
        members = np.intersect1d(members, within.rows(scene), assume_unique=True)
    return of_set(scene, inside(str(handle), within), members)
