"""Measures and viewpoints that a question may ask for, and that its call does not carry."""

from collections.abc import Iterator
from typing import NamedTuple

from levelsense.catalog.superlatives import superlative_in
from levelsense.facts.guidance import Call
from levelsense.routing.finding import ranked_noun
from levelsense.routing.slots import WIND, Slots

STAIRS = r"stairs?|stair(?:case|way|well)s?|steps|ramps?|flights?"
STRIPS = (
    r"(?:road|street|alley|alleyway|lane|path|trail|track|racetrack|circuit|river|stream|canal)s?"
)
STANDING = r"(?:stand|stands|standing|stood) (?:\w+ )?(?:at|in|on|by|near|beside|next to)"
_SIZED = ("find", "expand")


class _Measure(NamedTuple):
    wording: str
    remark: str
    lacking: tuple[str, ...] | None = None  # the tools that do not carry it; None for all


_MEASURES = (
    _Measure(
        rf"(?:how (?:wide|long|narrow|broad)|width|length) (?:\w+ ){{0,3}}(?:{STRIPS})"
        rf"|(?:{STRIPS}) (?:width|length)",
        "a size is of the box round a thing, so the width and length of a winding one are not "
        "measured; capture_view mode=plan draws it to scale",
        _SIZED,
    ),
    _Measure(
        r"how (?:sharp|tight) .*(?:corner|bend|turn|curve)s?|curvature|turning radius"
        r"|(?:sharpest|tightest) (?:corner|bend|turn|curve)",
        "bends are not measured; capture_view mode=plan draws them to scale",
    ),
    _Measure(
        r"how many (?:steps|treads|risers) (?:does|do|has|have|in|on|are (?:there )?(?:in|on))",
        "the steps of a flight are not counted",
    ),
    _Measure(
        r"(?:areas?|places?|parts?|spots?) .*(?:reach|get to)\w*"
        r"|(?:unreach|inaccess)\w+ (?:area|place)s?",
        "sealed_room finds only rooms that hold things and have no way in; find_path tests a place",
        ("audit",),
    ),
    _Measure(
        r"how thick|thickness",
        "thickness is not measured, though of one straight piece it is the least side of its box",
        ("describe_region", "find_opening", "status"),
    ),
    _Measure(
        r"average|median|mean (?:height|width|size|distance)",
        "no average is worked out; the rows give each one",
        (*_SIZED, "relate"),
    ),
    _Measure(
        r"(?:wall|surface) area|(?<!trigger )(?<!blocking )volume of",
        "surfaces and volumes are not measured, only boxes and the floors of rooms",
        (*_SIZED, "describe_region", "status"),
    ),
    _Measure(
        r"(?:percent\w*|share|fraction|how much) of .*(?:walkable|reachable|accessible)"
        r"|walkable area",
        "the walkable share is not measured; describe_region channels=spaces gives floor areas",
    ),
    _Measure(
        r"how many (?:\w+ )?(?:ways|routes|paths)|(?:another|other|alternat\w+|second) "
        r"(?:way|route|path)s?",
        "find_path gives only the shortest way, and counts no others",
        ("find_path",),
    ),
    _Measure(
        r"how long (?:\w+ ){1,3}take|how many (?:seconds|minutes)",
        "time is not measured; divide the length by the player's speed",
        ("find_path",),
    ),
    _Measure(
        r"wheelchair|\d \w+ (?:tall|wide|high) (?!enough)[a-z]+ (?:\w+ )?(?:fit|get|pass|walk|go)",
        "the verdict is for the player of the settings; compare the widths and heights yourself",
        ("find_path", "find_opening"),
    ),
    _Measure(
        r"(?:clearance|space|room) (?:\w+ ){0,2}(?:in front of|around|round|behind)",
        "free space by a thing is not measured; find what=* relation=closest gives the gaps",
        ("describe_region", "find_opening", "expand"),
    ),
    _Measure(
        r"(?:enough )?(?:room|space) for an?",
        "whether a new thing would fit is not measured; capture_view mode=plan shows free floor",
        ("describe_region", "find", "find_opening"),
    ),
    _Measure(
        r"symmetr\w+|centred|centered|snapped to (?:the |a )?grid|off (?:the )?grid",
        "symmetry, centring and snapping are not checked; capture_view mode=plan shows the layout",
        ("describe_region", "audit", "status", "find"),
    ),
    _Measure(
        r"(?:no|without|lacks?|missing) (?:a )?colli(?:sion|der)s?",
        "nothing lists objects by their collision; expand gives that of one",
        ("audit", "find", "describe_region"),
    ),
    _Measure(
        r"(?:materials?|textures?) (?:\w+ ){0,3}most|(?:commonest|most \w+) (?:material|texture)s?",
        "this counts assets and not materials; describe_region channels=style gives the palette",
        ("describe_region", "find"),
    ),
    _Measure(
        r"(?:which|what) rooms? (?:has|have|holds?|contains?) the (?:most|fewest)",
        "rooms are not ranked by that; find with a room as its region counts a kind there",
        ("describe_region",),
    ),
    _Measure(
        r"edge of the (?:map|level|world)",
        "the level's edge is no place; compare the position with the box that status gives",
        (*_SIZED, "relate"),
    ),
    _Measure(
        r"how far apart are the \w+s$",
        "spacing is not in this; find 'two closest' and the kind gives the least",
        ("find",),
    ),
    _Measure(
        rf"(?:face|faces|facing) (?:{WIND})",
        "find does not choose by the way a thing faces; expand and find_opening state that",
        ("find",),
    ),
)


def unmeasured(slots: Slots, call: Call) -> Iterator[str]:
    arguments = call.arguments or {}
    if call.tool is None:
        return
    for measure in _MEASURES:
        if call.tool in (measure.lacking or [call.tool]) and slots.reads(measure.wording):
            yield measure.remark
    if call.tool == "find" and (best := superlative_in(what := str(arguments.get("what")))):
        given = str(arguments).casefold()
        spare = [
            e.text for e in slots.subjects() if slots.exists(e) and e.text.casefold() not in given
        ]
        if best.is_of_triangles and spare:
            yield f"this leaves out {spare[0]!r}; give it as region, or as a relation's anchor"
        noun = ranked_noun(slots, best.word)
        if noun and best.what != "*" and noun[:4] not in what.casefold():
            yield f"this ranks by {what!r}, and measures no {noun}"
    has_a_viewpoint = {"eye", "anchor", "a", "start", "claims"} & arguments.keys()
    if not has_a_viewpoint and arguments.get("mode") != "plan" and _sets_a_viewpoint(slots, call):
        yield "the question's viewpoint is left out; capture_view takes one as eye and look_at"


def _sets_a_viewpoint(slots: Slots, call: Call) -> bool:
    if call.tool == "capture_view":
        return bool(slots.reads(rf"{STANDING}|(?:looking|facing|from the) (?:{WIND})|eye level"))
    is_of_sight = slots.reads(r"(?:see|seen|visible|view) (?:\w+ ){0,3}from(?! above)")
    return call.tool in ("describe_region", "status") and bool(is_of_sight)
