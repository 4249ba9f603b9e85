"""The ends of a level, as places to walk between."""

import re

import numpy as np

from levelsense.facts.room_ranking import place_of
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place
from levelsense.places.spelling import spell_box
from levelsense.spatial.space.spaces import spaces_of
from levelsense.spatial.survey import survey_of

_END = re.compile(r"(?:the )?(west|east|south|north)(?:ern)? end", re.IGNORECASE)
_SIDES = {"west": (0, 0), "east": (0, 1), "south": (1, 0), "north": (1, 1)}
_INDOORS = 0.6  # of a level's length that its rooms span
_STRIP = 0.1


def end_of_level(level: Revision, text: str) -> Place | None:
    """The farthest room that way, of a level made of rooms; or else its last tenth."""
    if not (found := _END.fullmatch(text.strip())):
        return None
    (axis, side), box = _SIDES[found[1].casefold()], survey_of(level).box.astype(float)
    length = np.ptp(box[:, axis])
    spaces, unmeasured = spaces_of(level).within(None)
    rooms = [] if unmeasured else [each for each in spaces if each.room.kind != "pit"]
    if rooms and np.ptp([each.room.box[:, axis] for each in rooms]) > _INDOORS * length:
        return place_of((min, max)[side](rooms, key=lambda each: each.room.middle[axis]))
    box[1 - side, axis] = box[side, axis] + (1, -1)[side] * _STRIP * length
    box[:, 2] = -np.inf, np.inf
    return Place(spell_box(box := box.round(1)), box)
