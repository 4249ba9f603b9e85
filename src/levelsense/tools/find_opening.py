import re
from typing import TYPE_CHECKING, Annotated

from msgspec import Meta

from levelsense.gsdl.budget import DEFAULT_BUDGET
from levelsense.level.revision import Revision
from levelsense.phrasing.openings import phrase_openings
from levelsense.places.resolve import look_up, resolve
from levelsense.tools.arguments import Characters, Page
from levelsense.tools.declaration import tool

if TYPE_CHECKING:
    from levelsense.facts.openings import FoundOpenings

_KIND = re.compile(r"(?:the |a |this )?(cave|room|corridor|yard)s?", re.IGNORECASE)
_AT = "x,y,z or a name, inside. Default: all spaces."


@tool(phrase_openings)
def find_opening(
    level: Revision,
    at: Annotated[str | None, Meta(description=_AT)] = None,
    budget: Characters = DEFAULT_BUDGET,
    page: Page = 1,
) -> "FoundOpenings":
    """Entrances, doorways, windows and skylights of a cave, room or building: their sizes, and
    whether the player fits."""
    from levelsense.facts.openings import find_openings, kinds_called

    if at and not look_up(level, at) and (kind := _KIND.fullmatch(at.strip())):
        return find_openings(level, None, kind[1].casefold())
    if at and not look_up(level, at) and (ways := kinds_called(at)):
        return find_openings(level, None, ways=ways)
    return find_openings(level, resolve(level, at) if at else None)
