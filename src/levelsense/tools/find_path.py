import re
from typing import TYPE_CHECKING, Annotated

import numpy as np
from msgspec import Meta

from levelsense.arrays import Array
from levelsense.errors import ArgumentError
from levelsense.level.revision import Revision
from levelsense.phrasing.route import phrase_route
from levelsense.places.called import objects_called
from levelsense.places.resolve import look_up, resolve
from levelsense.tools.declaration import tool

if TYPE_CHECKING:
    from levelsense.facts.route import Route

_IGNORE = "Things to walk through, like a closed gate: names or words, with semicolons."


@tool(phrase_route)
def find_path(
    level: Revision,
    start: Annotated[str, Meta(description="Name, x,y,z or outside.")],
    end: Annotated[str, Meta(description="Another.")],
    ignore: Annotated[str | None, Meta(description=_IGNORE, max_length=2000)] = None,
) -> "Route":
    """Whether the player can walk from one place to another: how far, through which rooms, and the
    narrowest point; or what cuts the way off."""
    from levelsense.facts.detours import route_or_opened
    from levelsense.facts.route import end_called

    return route_or_opened(
        level, end_called(level, start), end_called(level, end), _ignored(level, ignore or "")
    )


def _ignored(level: Revision, text: str) -> Array:
    parts = (
        [text] if text and ";" not in text and _is_a_name(level, text) else re.split("[;,]", text)
    )
    rows = [_objects(level, part.strip()) for part in parts if part.strip()]
    return np.unique(np.concatenate([np.empty(0, np.int64), *rows]))


def _is_a_name(level: Revision, text: str) -> bool:
    return len(level.scene.objects.handles.rows(text, exact=False)) > 0


def _objects(level: Revision, text: str) -> Array:
    if len(named := level.scene.objects.handles.rows(text, exact=False)):
        return named
    if not look_up(level, text) and len(called := objects_called(level, text).rows):
        return called
    if (members := resolve(level, text).members) is None:
        raise ArgumentError(f"{text!r} is no object, so it cannot be ignored; give names")
    return members
