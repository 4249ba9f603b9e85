from typing import Annotated

from msgspec import Meta

from levelsense.errors import ArgumentError
from levelsense.facts.framing import Viewpoint, viewpoint_of
from levelsense.level.revision import Revision
from levelsense.phrasing.framing import phrase_viewpoint
from levelsense.places.anchors import one_place
from levelsense.tools.declaration import tool


@tool(phrase_viewpoint)
def fly_to(
    level: Revision,
    target: Annotated[str, Meta(description="Name, x,y,z or box.")],
) -> Viewpoint:
    """A camera that shows a thing, room or finding whole and unblocked; or FAIL, and why.
    Moves a live viewport."""
    # Both load numba.
    from levelsense.facts.flight import fly
    from levelsense.view.framing.search import frame

    place = one_place(level, target)
    if place.aim:
        if level.editor:
            level.editor.set_camera(place.centre, *place.aim)
        moved = "the viewport is there now, and " * bool(level.editor)
        raise ArgumentError(
            f"{target!r} is a camera already, with nothing to frame; {moved}"
            "capture_view takes it as its eye"
        )
    if level.editor:
        return fly(level, level.editor, place)
    return viewpoint_of(level, place, frame(level, place))
