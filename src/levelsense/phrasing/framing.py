"""Whether a camera shows its target, and if not, why."""

from collections.abc import Iterator
from math import floor

from levelsense.facts.framing import Framed, SavedView, Viewpoint
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Class, Names, Number, Tally, Text, fields
from levelsense.phrasing.camera import camera_lines
from levelsense.phrasing.measures import prose
from levelsense.phrasing.paging import Request
from levelsense.view.framing import shot

_NEEDS = {
    "free_space": "no free space was found for the camera",
    "in_room": "no view was found from inside its room",
    "whole": f"it must be all on screen, with a margin of {shot.MARGIN:.0%}",
    "visible": f"at least {shot.LEAST_VISIBLE:.0%} of it must be visible",
    "front": f"it must be seen within {shot.WIDEST_ANGLE:g}° of its front",
    "coverage": f"its box must cover {shot.LEAST_COVERAGE:.0%} of the frame",
}
_OF_A_ROOM = {"whole": f"{shot.LEAST_OF_A_ROOM:.0%} of a room must be on screen"}


def phrase_viewpoint(viewpoint: Viewpoint | SavedView, request: Request) -> Iterator[Document]:
    if isinstance(viewpoint, SavedView):
        verdict: list[Line] = [say("view", "remembered", Text("a saved camera, as it was saved"))]
        camera = camera_lines("view", viewpoint)
    else:
        verdict, camera = framed_lines(viewpoint), camera_lines("view", viewpoint, viewpoint.digits)
    editor: list[Line] = []
    if viewpoint.viewport_moved is not None:
        outcome, note = (
            "moved" if viewpoint.viewport_moved else "not_moved",
            viewpoint.viewport_note,
        )
        editor = [say("viewport", "editor", Class(outcome), prose(note) if note else None)]
    yield Document([*verdict, *camera, *editor])
    yield Document([verdict[0], camera[0], *editor])


def framed_lines(framed: Framed) -> list[Line]:
    angle, is_room = framed.front_angle, framed.margin is None
    measurements = fields(
        unmet=Names(tuple(framed.unmet)) if framed.unmet else None,
        shows=framed.shows,
        coverage=_percent(framed.coverage),
        visible=_percent(framed.visible),
        margin=None if framed.margin is None else _percent(framed.margin),
        on_screen=_percent(framed.on_screen) if is_room or "whole" in framed.unmet else None,
        off_its_front=None
        if angle is None
        else Number(angle, 0, "°", framed.front_from == "convention"),
        front_faces=framed.front_faces,
        room=None if is_room else framed.room,
    )
    lines: list[Line] = [say(framed.target, "framed", Class(framed.verdict), measurements)]
    if framed.blockers:
        shares = Tally({each.handle: _percent(each.share) for each in framed.blockers})
        lines.append(say(framed.target, "sight", fields(blocked_by=shares)))
    if framed.unmet:
        needs = "; ".join(
            (_NEEDS | _OF_A_ROOM if is_room else _NEEDS)[each] for each in framed.unmet
        )
        lines.append(say(framed.target, "rule", Text(f"{needs}. This view is the best attempt")))
    return lines


def _percent(share: float) -> Number:
    """Rounded down, so that a near miss never reads as the threshold."""
    return Number(floor(100 * share + 1e-9), 0, "%")
