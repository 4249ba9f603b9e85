"""Words for the whole level."""

import re

from levelsense.catalog.words import words_of
from levelsense.level.revision import Revision
from levelsense.places.called import is_plainly_called
from levelsense.places.place import Place, whole_level
from levelsense.places.remarks import remark
from levelsense.places.traces import names_a_site

LEVEL = re.compile(
    r"(?:(?:the|this)\s+)?(?:(?:whole|entire|full|current)[\s_]+)?(?:level|map|scene|world)"
    r"|every(?:thing|where)|anywhere|all",
    re.IGNORECASE,
)


def as_whole_level(level: Revision, text: str) -> Place | None:
    """A map may lie on a table, and a level may be named after a thing in it: those come first."""
    is_its_name = words_of(text) == words_of(level.name) != ()
    if not (is_its_name or LEVEL.fullmatch(text)):
        return None
    may_be_a_thing = is_its_name or text.casefold() == "map"
    if may_be_a_thing and (is_plainly_called(level, text) or names_a_site(level, text)):
        return None
    if not text.casefold().endswith(("level", "scene")):
        remark(f"{text!r} is taken as the whole level")
    return whole_level(level)
