"""The level and its sides, as they follow "in": "the level", "the north", "the east of Village"."""

import re

import numpy as np

from levelsense.level.revision import Revision
from levelsense.places.resolve import Place, look_up, resolve, whole_level
from levelsense.places.spelling import spell_box
from levelsense.places.whole import LEVEL

_SIDE = re.compile(
    r"(?:the\s+)?(?=north|south|east|west)(?P<y>north|south)?[ _-]?(?P<x>east|west)?(?:ern)?"
    r"(?:\s+(?:part|half|side|end|quarter|corner|area))?(?:\s+of\s+(?P<whole>.+))?",
    re.IGNORECASE,
)


def part_of_level(level: Revision, text: str) -> Place | None:
    """A side is a half, and one such as the north-east a quarter."""
    if " " in text and LEVEL.fullmatch(text):  # a word alone may be a name
        return whole_level(level)
    if not (side := _SIDE.fullmatch(text)) or look_up(level, text):
        return None
    is_of_level = not side["whole"] or LEVEL.fullmatch(side["whole"])
    whole = whole_level(level) if is_of_level else resolve(level, side["whole"])
    box = np.stack([np.floor(whole.box[0] * 10), np.ceil(whole.box[1] * 10)]) / 10
    box[:, 2] = -np.inf, np.inf
    for axis, way in enumerate((side["x"], side["y"])):
        if way:
            box[int(way.casefold() in ("south", "west")), axis] = box[:, axis].mean().round(2)
    return Place(spell_box(box), box)
