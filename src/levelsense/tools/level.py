"""The Python interface, and the list of tools in the order that clients see them."""

import os
from typing import TYPE_CHECKING, Any

from levelsense.level.mirror import Mirror
from levelsense.tools.audit import audit
from levelsense.tools.capture_view import capture_view
from levelsense.tools.compare import compare
from levelsense.tools.declaration import Tool
from levelsense.tools.describe_region import describe_region
from levelsense.tools.expand import expand
from levelsense.tools.find import find
from levelsense.tools.find_opening import find_opening
from levelsense.tools.find_path import find_path
from levelsense.tools.fly_to import fly_to
from levelsense.tools.guide import guide
from levelsense.tools.place import place
from levelsense.tools.relate import relate
from levelsense.tools.remember import remember
from levelsense.tools.reply import Answer
from levelsense.tools.search_atlas import search_atlas
from levelsense.tools.status import status
from levelsense.tools.verify import verify

if TYPE_CHECKING:
    from levelsense.tools.editor import LiveEditor


class Level:
    """A level that follows its files or its editor: each call answers about it as it is now."""

    def __init__(
        self,
        level: str | os.PathLike[str],
        unit: str | float | None = None,
        *,
        allow_edits: bool = False,
    ) -> None:
        self.mirror = Mirror(level, unit, allow_edits=allow_edits)
        self.mirror.revision()

    @property
    def editor(self) -> "LiveEditor | None":
        """None where the level is not open in an editor."""
        from levelsense.tools.editor import LiveEditor

        return LiveEditor(self.mirror) if self.mirror.revision().editor else None

    def ask(self, question: str) -> Answer:
        """`guide`, and under `answer` the reply to its call. It changes nothing."""
        given = {"question": question, "run": True}
        return Answer(guide.call(self.mirror, given, opens_files=True))

    status = status
    guide = guide
    describe_region = describe_region
    expand = expand
    find = find
    relate = relate
    compare = compare
    audit = audit
    find_opening = find_opening
    find_path = find_path
    capture_view = capture_view
    fly_to = fly_to
    verify = verify
    place = place
    search_atlas = search_atlas
    remember = remember


TOOLS: dict[str, Tool[Any]] = {
    name: each for name, each in vars(Level).items() if isinstance(each, Tool)
}
