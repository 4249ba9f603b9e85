"""Which part of the world a call is about, from the places among its arguments."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from levelsense.arrays import Array, box_around
from levelsense.errors import LevelsenseError
from levelsense.level.revision import Revision
from levelsense.places.resolve import POINT_RADIUS, resolve
from levelsense.places.words import namesakes
from levelsense.scene.handles import WHOLE_LEVEL

_CONFINING = ("region", "handle", "a", "b")
# A view, a route or a room goes on from these for as far as the level does.
_STARTING = ("at", "start", "end", "target", "eye", "look_at", "anchor")
_WORLD = np.array([[-np.inf] * 3, [np.inf] * 3])


def ambiguity(level: Revision, arguments: Mapping[str, Any]) -> dict[str, str]:
    """As a reply's header has it."""
    texts = (arguments.get(name) for name in (*_CONFINING, *_STARTING) if name != "handle")
    found = [words for text in texts if text and (words := namesakes(level, text.strip()))]
    return {"ambiguous": "; ".join(found)} if found else {}


class Scope(NamedTuple):
    focus: Array  # (2, 3): round the places that are named
    reach: Array  # (2, 3): nothing outside it bears on the answer

    @property
    def ground(self) -> Array:
        """The focus, at any height."""
        return np.column_stack([self.focus[:, :2], _WORLD[:, 2]])


EVERYWHERE = Scope(_WORLD, _WORLD)


def scope_of(level: Revision, arguments: Mapping[str, Any]) -> Scope:
    """It is worked out only for a level with parts that are unknown or coarse."""
    if not (len(level.scene.unknown) or len(level.scene.coarse)):
        return EVERYWHERE
    named, places = [each for each in (*_CONFINING, *_STARTING) if arguments.get(each)], []
    for name in named:
        with suppress(LevelsenseError):  # the tool itself says what is wrong with it
            places.append(resolve(level, arguments[name]))
    if not places or len(places) < len(named) or any(e.handle == WHOLE_LEVEL for e in places):
        return EVERYWHERE
    margin = max(POINT_RADIUS, arguments.get("radius") or 0) * np.array([[-1], [1]])
    focus = box_around(np.array([each.box for each in places])) + margin
    may_hold_an_anchor = " " in arguments.get("what", "").strip()
    is_confined = set(named) <= set(_CONFINING) and not may_hold_an_anchor
    return Scope(focus, focus if is_confined else _WORLD)
