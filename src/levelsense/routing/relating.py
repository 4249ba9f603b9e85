"""How a question has what it seeks stand to an anchor, and whether it denies that."""

import re

from levelsense.routing.omissions import STOREY
from levelsense.routing.question import Mention
from levelsense.routing.slots import WIND, Slots, relation_in, wind_called
from levelsense.routing.things import Thing

_HELD = (
    r"on|upon|atop|top of|(?:attached|fixed|fastened|stuck|screwed"
    r"|bolted|glued|nailed|anchored|connected) to"
    r"|(?:hang\w*|hung|suspended) (?:from|on)"
)
# The anchor is the subject of these, as in `what is #0 on`.
TURNED = {
    "supporting": rf"#\d+ (?:\w+ ){{0,4}}?(?:{_HELD}|supported by"
    rf"|held (?:up )?by)(?: (?:what|which)\b[^#]*| \W.*|$)"
    r"|(?:on|upon|over|to|from)(?: top of)? (?:what|which) (?:\w+ |#\d+ ){0,2}(?:is|does)"
    r"|(?:supports?|supporting|holds?|holding|carries|carrying"
    r"|keeps?|bears)(?: up)? #\d+(?! in its)"
    rf"|#\d+ holding it|^#\d+ support|it (?:{_HELD})(?: \W|$)|(?:weight|base|surface) of #\d+",
    "containing": r"#\d+ (?:\w+ ){0,2}?(?:in|inside)(?: of)?(?: what)?(?: \W.*"
    r"|$)|in (?:what|which) .* is"
    r"|contains #\d+(?! in its)",
    "on": (
        r"(?:does|is) #\d+ (?:carry|carrying|support|supporting|hold up"
        r"|holding up|bear)|#\d+ .*on (?:it|top)|remov\w+ #\d+"
    ),
    "inside": (
        r"#\d+ (?:contain|hold|holding|have in(?:side)?)(?: it)?(?: \W.*"
        r"|$)|open #\d+|in its #|in its interior|#\d+ empty"
    ),
    "under": r"#\d+ (?:cover|covering)|lift #\d+",
    "visible_from": r"#\d+ see",
}
OF_A_VIEWER = r"behind|in front of|left of|right of|opposite"
_DENIED = (
    r"(?<!no )(?<!not )(?:(?:more|f[au]rther) than|at least|over)(?= \d)|beyond|outside"
    r"|(?<!or )(?<!i am )(?<!i do )not(?! (?:hidden|sure|know|more|f[au]rther|count|includ)\w*)"
    r"|without|(?<!not )hidden from|invisible|out of sight|(?:with|has|have) no"
)
_IN_AN_AREA = f"(?:at|on) #|{STOREY} of"


def relation_to(slots: Slots, anchor: Mention, thing: Thing, sought: Mention | None) -> str | None:
    if "sight" in slots.cues or slots.says("view of|hidden from|not hidden|invisible"):
        return "visible_from"
    if wind := slots.says(rf"({WIND})(?:wards?|ern)?"):
        return wind_called(wind[1])
    if slots.metres() is not None or slots.after(OF_A_VIEWER):
        return "near"
    if slots.after("outside(?: of)?") is anchor:
        return "inside"
    if sought and slots.says(
        r"(?:has|have|with|without)(?: no)? #\d+ (?:\w+ )?(?:on|in|inside) (?:it|them|top)"
    ):
        return "supporting" if slots.says("on (?:it|them|top)") else "containing"
    if not sought and "fixed" in slots.cues and not relation_in(slots.before(anchor)):
        return "supporting"
    turned = next((name for name, pattern in TURNED.items() if slots.says(pattern)), None)
    said = relation_in(slots.before(anchor))
    if turned and (not sought or not said or slots.says("(?:on|upon|to|from) (?:what|which)")):
        return turned
    later = relation_in(slots.behind(anchor))
    relation = later if later and said == "holding" else said or later  # `has a cup next to it`
    is_an_area = thing.is_a_place and relation in ("on", "beside") and slots.says(_IN_AN_AREA)
    return "inside" if is_an_area else relation


def is_denied(slots: Slots, anchor: Mention, sought: Mention | None) -> bool:
    """Only in the clause that leads to the anchor, or between it and what is sought."""
    gaps = [slots.before(anchor), *([slots.behind(anchor)] if slots.says(r"#\d+ \w+ not") else [])]
    said = " ".join([re.split(r"[,.;:?!]", gaps[0])[-1], *(e.partition(",")[0] for e in gaps[1:])])
    return bool(sought and re.search(rf"\b(?:{_DENIED})\b", said))
