from typing import Annotated

from msgspec import Meta

from levelsense.facts.framing import SavedView, Viewpoint, viewpoint_of
from levelsense.level.revision import Revision
from levelsense.phrasing.framing import phrase_viewpoint
from levelsense.places.resolve import resolve
from levelsense.tools.declaration import tool


@tool(phrase_viewpoint)
def fly_to(
    level: Revision,
    target: Annotated[str, Meta(description="Name, x,y,z or box.")],
) -> Viewpoint | SavedView:
    """A camera that shows a thing, room or finding whole and unblocked; or FAIL, and why.
    Moves a live viewport."""
    # Both load numba.
    from levelsense.facts.flight import fly, fly_back
    from levelsense.view.framing.search import frame

    place = resolve(level, target)
    if place.aim:
        return fly_back(level, place.centre, *place.aim)
    if level.editor:
        return fly(level, level.editor, place)
    return viewpoint_of(level, place, frame(level, place))
