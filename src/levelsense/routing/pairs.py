"""The arguments of the tools that take two places: `relate`, `compare` and `find_path`."""

from levelsense.routing.finding import find
from levelsense.routing.question import Mention
from levelsense.routing.slots import GROUND, WIND, Plan, Slots, plan
from levelsense.routing.things import Thing
from levelsense.routing.tokens import Sort

OUTSIDE = "outside"
_FROM = (
    r"from|(?:stand|standing|stands|am|start|starts|starting|spawn|spawns"
    r"|someone|player) (?:\w+ )?(?:at|on|by|in)"
)
_IGNORED = (
    r"(?:ignor\w+|without|disregard\w*|remov\w+|delet\w+|treat\w*|unlock\w*|destroy\w*|minus|open"
    r"|opening|opened|take away|through) #(?P<at>\d+)",
    r"#(?P<at>\d+) (?:\w+ ){0,2}?(?:open|opened|removed|gone|deleted|destroyed|not exist|unlocked"
    r"|ignored|not there|out of the way|passable|away)",
)


def relate(slots: Slots) -> Plan | None:
    if rivals := _rivals(slots):
        return rivals
    found = slots.places(2)
    if len(found) == 1 and slots.says("(?:from|to) (?:me|here)|am i|where i am"):
        return plan("relate", a=found[0][1], b=slots.asker())
    if len(found) < 2:
        return None
    (first, a), (second, b) = found
    is_sight = bool({"sight", "hide"} & slots.cues) and "direction" not in slots.cues
    viewer = slots.after(_FROM) or slots.after("(?:face|turn|look) (?:when )?at(?= #\\d+ to)")
    # relate tells of a as seen from b, but of what a sees.
    if is_sight:
        is_turned = viewer is second or bool(
            slots.says(
                r"#0 (?:\w+ ){0,2}(?:seen|visible|exposed"
                r"|sight|view) (?:by|to|at|of) #1"
            )
            and not slots.says("have|has")
        )
    else:
        is_turned = viewer is first and bool({"direction", "compass"} & slots.cues)
        is_turned |= first.head in GROUND and slots.before(first).endswith(("off", "above"))
        is_turned |= "direction" in slots.cues and slots.before(second) in ("to", "->")
        is_turned |= bool(
            slots.says(r"side of #0|#0 (?:\w+ )?(?:support|hold|carry)\w*(?: up)? #1")
        )
    if is_turned:
        a, b = b, a
    if (
        min(a.many, b.many)
        and max(a.many, b.many) > 1
        and not {"distance", "direction", "rise"} & slots.cues
    ):
        return find(slots)
    if min(a.many, b.many) == 1 < max(a.many, b.many) and "distance" in slots.cues:
        many, one = (a, b) if a.many > 1 else (b, a)
        why = (
            f"{many.many} things are {many.text!r}; this gives the distance of each, nearest first"
        )
        return plan(
            "find", why, what=many.text, relation="closest", anchor=one, limit=min(many.many, 10)
        )
    return plan("relate", a=a, b=b)


def _rivals(slots: Slots) -> Plan | None:
    """`Which is closer to the well, the jetty or the tower` takes a call for each."""
    anchor = slots.after(r"(?:closer|nearer|f[au]rther)(?: away)? (?:to|from)")
    if not anchor or len(rivals := slots.places(2, slots.subjects(anchor))) < 2:
        return None
    return plan("relate", a=rivals[0][1], b=slots.things.meant(anchor))


def compare(slots: Slots) -> Plan | None:
    if rivals := _rivals(slots):
        return rivals
    things: list[Thing | None] = [thing for _, thing in slots.places(2)]
    if len(things) < 2 and (sides := slots.says(rf"({WIND})(?:ern)? .*?\b({WIND})(?:ern)?")):
        things = [slots.things.side(sides[1]), slots.things.side(sides[2])]
    if len(things) < 2:
        return None
    first, second = things
    if first and second and slots.says(r"(?:more|fewer|less) #\d+ (?:than|or)") and first.many > 1:
        return plan("describe_region", "its counts are by asset", lod=2)
    return plan("compare", a=first, b=second)


def changes(slots: Slots) -> Plan:
    if not (path := slots.question.written(Sort.FILE)):
        why = (
            "compare needs the older version as a file; ask again with its path, like old/keep.glb"
        )
        return Plan(None, {}, why)
    return plan("compare", a=slots.region(), against=path)


def path(slots: Slots) -> Plan | None:
    ignored = _ignored(slots)
    if not (ends := route_ends(slots, ignored)):
        return None
    ignore = ignored and slots.things.meant(ignored)
    if ignore and ignore.many > 1:
        ignore = ignore._replace(many=1)
    return plan("find_path", start=ends[0], end=ends[1], ignore=ignore)


def route_ends(slots: Slots, ignored: Mention | None = None) -> tuple[Thing, Thing] | None:
    mentions = slots.subjects(ignored)
    points = [each for each in mentions if each.sort is Sort.POINT]
    found = slots.places(2, points if len(points) == 2 else mentions)
    outside = Thing(OUTSIDE)
    if len(found) == 2:
        (_, start), (second, end) = found
        is_turned = slots.after(_FROM) is second
        return (end, start) if is_turned else (start, end)
    if not found:
        return None
    mention, thing = found[0]
    if mention.extreme and "walk" not in slots.cues:  # `the narrowest door` is no errand
        return None
    if slots.after(_FROM) is mention:
        return (thing, outside) if slots.says("outside|outdoors|out") else None
    if slots.says("outside|outdoors"):
        return outside, thing
    if slots.things.level.editor and slots.says("from here|from me"):
        return slots.things.camera(), thing
    start = slots.start()
    start = start if start.many else outside
    return start._replace(remark=f"no start was given, so it is {start.text}"), thing


def _ignored(slots: Slots) -> Mention | None:
    mentions = slots.subjects()
    names = [each for each in mentions if each.sort is Sort.NAME]
    if names and sum(each.sort is Sort.POINT for each in mentions) == 2:
        return None if slots.says(r"(?:via|past|by way of) #\d+") else names[0]
    for pattern in _IGNORED:
        if (found := slots.says(pattern)) and len(slots.subjects()) > 1:
            mention = slots.question.mentions[int(found["at"])]
            is_a_way = found[0].startswith("through") and not slots.says("if|could|ignor\\w+")
            if mention.sort not in (Sort.POINT, Sort.BOX) and not is_a_way:
                return mention
    return None
