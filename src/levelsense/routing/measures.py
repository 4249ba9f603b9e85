"""Questions whose wording names one measure, which settles the call whatever they are like."""

import numpy as np

from levelsense.routing.finding import LONE_VAGUE
from levelsense.routing.slots import WIND, Plan, Slots, plan
from levelsense.routing.unmeasured import STAIRS, STANDING, STRIPS
from levelsense.routing.views import MIDDLE, view
from levelsense.spatial.survey import survey_of

_SPOT = r"(?:place|point|spot|area|ground|floor|platform)"
_OTHER_INTENTS = {"verify", "remember", "engine"}
_MAP = {"mode": "plan", "lod": 3}
# What is measured only at a given place: its wording, its name, the nearest call, and what to do.
_NOT_LEVEL_WIDE = (
    (
        r"(?:long|short)(?:est)? (?:sight ?lines?|lines? of sight|views?)"
        r"|how long (?:\w+ ){1,2}sight ?lines",
        "sightlines are",
        Plan("capture_view", _MAP, "pick two points on this map, and relate tests the line"),
    ),
    (
        rf"(?:narrow|tight|wid)est (?:{STRIPS}|gap|spot|place)|choke ?points?",
        "the widths of ways and gaps are",
        Plan("capture_view", _MAP, "find_path between two points of this map measures one way"),
    ),
    (
        rf"(?:high|low|f[au]rth)est (?:(?:walkable|reachable|accessible) {_SPOT}"
        rf"|(?:{_SPOT} )?(?:\w+ ){{0,3}}(?:can|could) (?:\w+ )?(?:walk|reach|get|climb|stand|go))"
        r"|how high can (?:\w+ ){1,2}(?:walk|get|climb|go)",
        "where the player can get to is",
        Plan("describe_region", {"channels": "spaces"}, "find_path tests one place"),
    ),
    (
        r"(?:lowest|least|minimum|smallest) (?:head ?room|clearance)",
        "headroom is",
        Plan("capture_view", _MAP, "find_path between two points of this map gives the least"),
    ),
    (r"symmetr\w+", "symmetry is", Plan("capture_view", _MAP, "judge it from this map")),
    (
        r"dead ends",
        "dead ends are",
        Plan("describe_region", {"channels": "spaces"}, "a room that connects to one other is one"),
    ),
    (
        r"(?:biggest|largest|most) (?:empty|open|free|clear) (?:area|space|ground|spot)",
        "free floor is",
        Plan("describe_region", {"channels": "terrain"}, "outdoors, see a flat's clear_across"),
    ),
)


def measure_call(slots: Slots) -> Plan | None:
    if _OTHER_INTENTS & slots.cues:
        return None
    fillers = _flights, _triangles, _end_to_end, _front, _volume, _standing, _middle
    return next(filter(None, (each(slots) for each in fillers)), None)


def nearest_call(slots: Slots) -> Plan | None:
    """For a measure of the whole level that no tool takes. With a place, find_path may."""
    if _OTHER_INTENTS & slots.cues or slots.reads("^note"):
        return None
    for wording, name, nearest in _NOT_LEVEL_WIDE:
        if slots.reads(wording) and not _has_a_place(slots):
            return nearest._replace(why=f"{name} not measured level-wide; {nearest.why}")
    return None


def _has_a_place(slots: Slots) -> bool:
    place = slots.after("from|to|between|and|of|at")
    return bool(place and slots.exists(place))


def _flights(slots: Slots) -> Plan | None:
    is_of_a_climb = slots.reads(
        r"how steep|steep(?:ness|est)|(?:slope|angle|gradient|incline|pitch|rise) of"
        r"|how (?:high|much|far) .*(?:climb|rise|go up)s?|how many (?:steps|treads) do(?:es)?"
    )
    if "unclimbable" in slots.cues:
        return None
    if not (is_of_a_climb and slots.reads(STAIRS)) or slots.says(r"from #\d+ to"):
        return None
    why = "each flight has its rise and slope"
    region = slots.region()
    is_a_place = region and region.is_a_place
    return plan("describe_region", why, region=region if is_a_place else None, channels="spaces")


def _triangles(slots: Slots) -> Plan | None:
    is_ranked = slots.reads(
        r"(?:most|highest|biggest|largest) (?:\w+ )?(?:triangles?|tris?|poly\w*|vert(?:ex|ices|s))"
        rf"|(?:heaviest|densest|most (?:detailed|complex)) (?:{LONE_VAGUE})"
    )
    if not is_ranked:
        return None
    kind = slots.after("which|what|poly|detailed|complex|heaviest")
    if kind and slots.exists(kind):
        return plan("find", what=f"{kind.text} with the most triangles")
    return plan(
        "find", what="most detailed" if slots.reads("detailed|complex") else "most triangles"
    )


def _end_to_end(slots: Slots) -> Plan | None:
    if not slots.reads(
        r"one (?:end|side) (?:of the (?:map|level|world) )?to the other|end to end"
        r"|(?:walk|run|get) across the (?:whole )?(?:map|level)|cross the (?:whole )?(?:map|level)"
    ) or any(slots.exists(each) and each.head != "player" for each in slots.subjects()):
        return None
    across, along = np.ptp(survey_of(slots.things.level).box[:, :2], axis=0)
    start, end = ("west", "east") if across >= along else ("south", "north")
    why = "these are the ends of the level's longer side"
    return plan("find_path", why, start=f"{start} end", end=f"{end} end")


def _front(slots: Slots) -> Plan | None:
    asked = slots.says(
        r"(?:which|what) (?:way|direction) (?:does|is) #0 (?:fac|look|point)\w*(?= \?|$)"
    )
    if not asked or slots.question.mentions[0].head in ("door", "window", "entrance", "opening"):
        return None
    return plan("expand", "read faces, and not yaw", handle=slots.place(slots.question.mentions))


def _volume(slots: Slots) -> Plan | None:
    """Which is no trigger volume."""
    thing = slots.reads("the volume of") and slots.after("of")
    if not thing or (found := slots.things.meant(thing)).many != 1 or found.is_a_place:
        return None
    return plan("expand", handle=found)


def _middle(slots: Slots) -> Plan | None:
    if not slots.reads(rf"^what (?:is|s) (?:in|at) {MIDDLE}(?: of the (?:map|level|scene))?$"):
        return None
    low, high = survey_of(slots.things.level).box
    spans = (
        f"{a:z.1f}..{b:z.1f}"
        for a, b in zip((2 * low + high) / 3, (low + 2 * high) / 3, strict=True)
    )
    return plan("describe_region", "the middle third", region=",".join([*spans][:2]), lod=2)


def _standing(slots: Slots) -> Plan | None:
    is_placed = slots.reads(rf"{STANDING}|from {MIDDLE}")
    is_aimed = slots.reads(rf"(?:look|looks|looking|facing) (?:to the |due )?(?:{WIND})")
    return (
        view(slots) if is_placed and is_aimed and slots.reads("see|sees|view|look like") else None
    )
