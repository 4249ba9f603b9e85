"""Ranks the rooms of a place, and the ways into them."""

import re
import time
from typing import Any

import numpy as np

from levelsense import progress
from levelsense.arrays import Array, to_point
from levelsense.catalog.superlatives import MEASURES, Superlative
from levelsense.errors import ArgumentError
from levelsense.facts.openings import find_openings, kinds_called
from levelsense.facts.ranking import Measure, Ranked, ranked
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place
from levelsense.scene.handles import WHOLE_LEVEL
from levelsense.spatial.space.spaces import Space, spaces_of
from levelsense.view.style.look import look_of

_SECONDS = 15
_ROOMS = re.compile(r"(room|corridor|cave|yard|space|area|place)s?", re.IGNORECASE)
_LOOKS = {
    "light": Measure(
        "light", "", "0 to 100 on its floor, from the sky and lights, not from meshes"
    ),
    "clutter": Measure("clutter", "/m²", "loose props for its floor's area"),
}


def rank_spaces(level: Revision, asked: Superlative, place: Place) -> Ranked | None:
    """None where the words are for no rooms or openings, or the place has none."""
    if asked.is_of_pairs:
        return None
    if kinds := kinds_called(asked.what):
        return _rank_openings(level, asked, place, kinds)
    if not (said := _ROOMS.fullmatch(asked.what)):
        return None
    box, kind = None if place.handle == WHOLE_LEVEL else place.box, said[1].casefold()
    spaces, unmeasured = ([place.space], 0) if place.space else spaces_of(level).within(box)
    is_any = kind in ("space", "area", "place")
    if not (spaces := [each for each in spaces if is_any or each.room.kind == kind]):
        return None

    def fields(at: int) -> dict[str, Any]:
        handle = spaces[at].handle
        return {"handle": handle, "name": handle, "position": to_point(spaces[at].room.middle)}

    found = ranked(asked, *_of_rooms(level, asked, spaces), fields)
    found.left_out += unmeasured
    return found


def place_of(space: Space) -> Place:
    return Place(space.handle, space.room.box, space.contents, space=space)


def looks_of(level: Revision, spaces: list[Space], name: str) -> Array:
    """The light or the clutter of each; NaN where it has none, or the time ran out."""
    values, deadline = np.full(len(spaces), np.nan), time.monotonic() + _SECONDS
    for at, space in enumerate(spaces):
        if time.monotonic() < deadline:
            progress.report(f"room {at + 1} of {len(spaces)}")
            look = look_of(level, place_of(space), space.contents)
            value = look.clutter if name == "clutter" else look.light.level if look.light else None
            values[at] = np.nan if value is None else value
    return values


def _of_rooms(level: Revision, asked: Superlative, spaces: list[Space]) -> tuple[Measure, Array]:
    name, rooms = MEASURES[asked.word][0], [each.room for each in spaces]
    if name in _LOOKS:
        return _LOOKS[name], looks_of(level, spaces, name)
    middles = np.array([each.middle for each in rooms])
    sides = np.array([np.ptp(each.box[:, :2], axis=0) for each in rooms])
    heights = np.array([each.height for each in rooms], float)
    return {
        "size": (Measure("area", "m²", "of its floor"), np.array([each.area for each in rooms])),
        "height": (Measure("height", "m", "from floor to ceiling, if it has one"), heights),
        "length": (Measure("length", "m", "the longer side of its box"), sides.max(axis=1)),
        "width": (Measure("width", "m", "the shorter side of its box"), sides.min(axis=1)),
        "elevation": (Measure("floor_z", "m", "at its middle"), middles[:, 2]),
        "x": (Measure("x", "m", "of its middle"), middles[:, 0]),
        "y": (Measure("y", "m", "of its middle"), middles[:, 1]),
    }[name]


def _rank_openings(
    level: Revision, asked: Superlative, place: Place, kinds: tuple[str, ...]
) -> Ranked | None:
    found = find_openings(level, None if place.handle == WHOLE_LEVEL else place, ways=kinds)
    if not (openings := found.openings.first(len(found.openings))):
        return None
    width, height, x, y, z = np.array([(e.width, e.height, *e.position) for e in openings]).T
    measures = {
        "width": ("width", "m", width),
        "height": ("height", "m", height),
        "size": ("area", "m²", width * height),
        "elevation": ("z", "m", z),
        "x": ("x", "m", x),
        "y": ("y", "m", y),
    }
    if (measure := measures.get(MEASURES[asked.word][0])) is None:
        raise ArgumentError(f"openings do not rank as {asked.word}; find_opening lists them")

    def fields(at: int) -> dict[str, Any]:
        each = openings[at]
        return {"handle": each.handle, "name": each.handle, "position": each.position}

    name, unit, values = measure
    result = ranked(asked, Measure(name, unit, "of the clear opening"), values, fields)
    result.left_out += found.unmeasured_sites
    return result
