"""Where each word of a query holds, known without an atlas: from names, rooms and terrain."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.atlas.wishes import Wish, wishes_in
from levelsense.facts.bands import grade
from levelsense.facts.room_ranking import looks_of, place_of
from levelsense.facts.spaces import space_facts
from levelsense.facts.terrain import terrain_facts
from levelsense.level.revision import Revision
from levelsense.places.called import catalog_of, objects_called
from levelsense.places.resolve import Place, resolve, whole_level
from levelsense.places.spelling import spell_box
from levelsense.spatial.space.spaces import Space, spaces_of

# What a place is wanted for is not yet there.
_PURPOSE = re.compile(r"\s(?:to (?:hide|put|place|build|spawn|add)|for (?:an?|another))\s.*", re.I)
_DEAD_END = re.compile(r"\bdead[ -]?ends?\b|\bcul[ -]de[ -]sac\b", re.IGNORECASE)
_ROOMS = {"room": "room", "hall": "room", "corridor": "corridor", "cave": "cave", "yard": "yard"}
_LANDFORMS = {
    **{each: each for each in ("hill", "hollow", "slope", "flat")},
    "hilltop": "hill",
    "valley": "hollow",
    **dict.fromkeys(("clearing", "square", "plaza", "arena", "field", "meadow"), "flat"),
    "mountain": "hill",
    "lake": "water",
    "pond": "water",
}
_LOOKS = {
    "dark": ("light", -1),
    "bright": ("light", 1),
    "empty": ("clutter", -1),
    "cluttered": ("clutter", 1),
}


class Clue(NamedTuple):
    word: str
    source: str  # asset, space or terrain
    boxes: Array  # (N, 2, 3), the best first; none where nothing is so
    place: Callable[[int], tuple[Place, str]]  # one of them, and how it fits
    is_unwanted: bool = False


def clues_in(level: Revision, text: str) -> Iterator[Clue]:
    """Words that tell of nothing measurable give no clue."""
    text, ends = _DEAD_END.subn(" ", _PURPOSE.sub("", text))
    if ends:
        yield _dead_ends(level)
    wishes = wishes_in(text, catalog_of(level).names.reader)
    has_landform = any(each.term.words[0] in _LANDFORMS for each in wishes)
    for wish in wishes:
        if not (has_landform and wish.term.words[0] == "ground") and (clue := _clue(level, wish)):
            yield clue._replace(is_unwanted=wish.is_unwanted)


def _clue(level: Revision, wish: Wish) -> Clue | None:
    word = " ".join(wish.term.words)
    if wish.style in _LOOKS:
        return _by_look(level, wish.text, *_LOOKS[wish.style])
    if word in _ROOMS:
        spaces = [each for each in _spaces(level) if each.room.kind == _ROOMS[word]]
        if spaces:
            return _of_spaces(wish.text, spaces, [each.handle for each in spaces])
    if word in _LANDFORMS and len((clue := _of_terrain(level, wish.text, _LANDFORMS[word])).boxes):
        return clue
    rows, objects = objects_called(level, wish.text).things.rows, level.scene.objects

    def place(at: int) -> tuple[Place, str]:
        return resolve(level, handle := objects.handles.handle(rows[at])), handle

    is_telling = len(rows) or wish.is_thing
    return Clue(wish.text, "asset", objects.bounds[rows], place) if is_telling else None


def _spaces(level: Revision) -> list[Space]:
    return spaces_of(level).within(None)[0]


def _of_spaces(word: str, spaces: list[Space], fits: list[str]) -> Clue:
    boxes = np.array([each.room.box for each in spaces]).reshape(-1, 2, 3)
    return Clue(word, "space", boxes, lambda at: (place_of(spaces[at]), fits[at]))


def _dead_ends(level: Revision) -> Clue:
    rooms = space_facts(level, whole_level(level)).spaces
    ways = {
        each.handle: {way.to for way in each.connects if way.floor_beyond and way.by != "drop"}
        for each in rooms.first(len(rooms))
    }
    spaces = [each for each in _spaces(level) if len(ways.get(each.handle, ())) == 1]
    fits = [f"it leads only to {min(ways[each.handle])}" for each in spaces]
    return _of_spaces("dead end", spaces, fits)


def _by_look(level: Revision, word: str, name: str, sign: int) -> Clue:
    """The third of the rooms that are most so, each with its band, which may say otherwise."""
    values = looks_of(level, spaces := _spaces(level), name)
    known = np.count_nonzero(~np.isnan(values))
    order = np.argsort(-sign * values)[: -(-known // 3)]
    fits = [
        f"number {rank} of {known} rooms by {name}, which is {grade(name, values[at])}"
        for rank, at in enumerate(order, 1)
    ]
    return _of_spaces(word, [spaces[at] for at in order], fits)


def _of_terrain(level: Revision, word: str, kind: str) -> Clue:
    boxes, fits = [], []
    for form in terrain_facts(level, whole_level(level)).features:
        if form.kind == kind:
            half = (form.clear_width or min(form.extent) / 2) / 2
            spot = np.array(form.clear_at or form.position)
            boxes.append((spot + half * np.array([[-1, -1, 0], [1, 1, 0.5]])).round(2) + 0.0)
            clear = f", clear for {form.clear_width:.1f} m across" if form.clear_width else ""
            fits.append(f"{kind} of {form.area:.0f} m²{clear}")

    def place(at: int) -> tuple[Place, str]:
        return Place(spell_box(boxes[at]), boxes[at]), fits[at]

    return Clue(word, "terrain", np.array(boxes).reshape(-1, 2, 3), place)
