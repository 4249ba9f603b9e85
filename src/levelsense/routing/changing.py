"""The arguments of the tools that change something: `place` and `remember`."""

import re
from typing import Any

from levelsense.routing.features import cues_of
from levelsense.routing.slots import WIND, Plan, Slots, plan, relation_in
from levelsense.routing.tokens import Sort

_EDITS_ARE_OFF = (
    "place does this, and is off until the user allows edits: start with --allow-edits, or in "
    "Python with allow_edits=True"
)
_PLACINGS = {name: name for name in ("on", "inside", "beside", "against", "facing")} | {
    "near": "beside"
}
_ORDER = re.compile(
    r"(?i)\W*(?:please\W+)?(?:(?:can|could) you\s+)?(?:remember(?: this)?"
    r"|(?:make|take|add|leave) a note|"
    r"note(?: to self| down)?|(?:jot|write)(?: this)? down|(?:don'?t|do not) forget|keep in mind|"
    r"record|log(?: this)?|save(?: my| this| the)?)(?: (?:progress|state|recipe|failure)(?=:))?"
    r"(?:.{0,80}?\bthat\b)?[\s:,]*"
)
_NAMING = re.compile(
    r"(?i)(?:call|name|label|mark|bookmark)\b.*(?:\bas|\d|\bthis(?: \w+)?)\s+(?P<name>\D.*)"
)
_ONLY_TRIED = (
    r"(?i)dry.?run|preview|pretend"
    r"|(?:not|n.t|without) (?:actually |really )?(?:mov|chang|sav|appl)\w+"
)
_KINDS = {"state": "progress|state|next :", "recipe": "recipe", "failure": "failure|failed"}


def place(slots: Slots) -> Plan | None:
    is_down = bool(slots.says("drop|snap|lower|settle|ground"))
    found = slots.places(2)
    if not found or ("order" not in cues_of(slots.question) and not slots.says("i want")):
        return None
    if not slots.allows_edits:
        return Plan(None, {}, _EDITS_ARE_OFF)
    thing = found[0][1]
    manner: dict[str, Any] = {
        "copy": bool(slots.says("copy|duplicate|another|clone")) or None,
        "dry_run": bool(re.search(_ONLY_TRIED, slots.question.text)) or None,
    }
    if len(found) == 1 or found[1][0].head in ("ground", "floor", "terrain"):
        if len(found) == 2 or is_down:
            return plan(
                "place",
                object=thing,
                relation="ground" if len(found) == 2 or slots.says("ground|floor") else "drop",
                **manner,
            )
        is_a_finding = slots.says("fix|mend") and re.fullmatch(r"[a-z_]+_\d{6}", thing.text)
        return plan("place", object=thing) if is_a_finding else None
    relation = _PLACINGS.get(relation_in(slots.before(found[1][0])) or "")
    relation = relation or ("beside" if slots.says(f"{WIND}|left of|right of") else None)
    if slots.says("seat|sit|seated") and relation in ("on", "inside"):
        relation = "seated"
    return (
        plan("place", object=thing, relation=relation, anchor=found[1][1], **manner)
        if relation
        else None
    )


def remember(slots: Slots) -> Plan | None:
    said = slots.question.text.strip()
    if found := re.fullmatch(r"(?i)(?:forget|delete)(?: the)?(?: note)? (\w+_\w+)\.?", said):
        return plan("remember", text=found[1], kind="delete")
    if "remember" not in slots.cues and not slots.says(r"^(?:remember|note|todo|log|record|save)"):
        return None
    order, naming = _ORDER.match(said), _NAMING.match(said)
    text = naming["name"] if naming else said[order.end() :] if order else said
    kind = next((kind for kind, words in _KINDS.items() if slots.says(words)), None)
    at = slots.place(
        each
        for each in slots.subjects()[:1]
        if each.sort is not Sort.WORD or slots.exists(each, is_exact=True)
    )
    if slots.says("this view") and slots.things.level.editor:
        at = slots.things.camera()
    return plan("remember", text=text, at=None if kind else at, kind=kind) if text else None
