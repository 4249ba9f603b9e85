"""Says a claim in plain words again, in the forms that `verify` reads."""

import re

from levelsense.errors import ArgumentError
from levelsense.gates.claims import COMPARED, SIZES, parse_claims
from levelsense.gsdl.values import encode
from levelsense.places.phrases import METRES
from levelsense.routing.question import Mention, read_question
from levelsense.routing.slots import WIND, Plan, Slots, plan, relation_in, wind_called
from levelsense.routing.things import Thing
from levelsense.routing.tokens import Sort

_NUMBER, _UNIT = r"\d+(?:\.\d+)?", rf"(?: (?:{'|'.join(METRES)})\b)?"
_LEAST = r"at least|no (?:less|fewer) than|minimum(?: of)?"
_MOST = r"at most|no (?:more|taller|wider) than|up to|maximum(?: of)?"
_RANGE = re.compile(
    rf"(?:(?P<least>{_LEAST})|(?P<most>{_MOST})|(?P<over>over|above"
    rf"|(?:more|taller|wider|longer) than|>)"
    rf"|(?P<under>under|below|(?:less|fewer|shorter) than|<)|(?P<about>about|roughly|around))? ?"
    rf"(?<![#\d.])(?P<first>{_NUMBER})(?P<unit>{_UNIT})"
    rf"(?: (?:(?P<slack>±)|to|and|\.\.|-?) ?(?P<second>{_NUMBER})(?P<last>{_UNIT}))?"
)
_BOUNDS = {"least": "at least ", "most": "at most ", "over": "over ", "under": "under "}
_OPPOSITES = {"over": "at most", "at most": "over", "under": "at least", "at least": "under"}
_DENIAL = r"not|no longer|never|no more(?! than)|stopped"
_CLAUSES = re.compile(r"[;\n]+|,? and (?:that |also )?(?=(?:the )?[\w.]+ (?:is|are|exists|has)\b)")
_FAULTS = {"floating", "sunk", "duplicate", "tipped", "wrong"}


def verify(slots: Slots) -> Plan | None:
    clauses = [each for each in _CLAUSES.split(slots.question.text) if each.strip()]
    parts = [Slots(read_question(e, slots.things), slots.things, False) for e in clauses]
    claims = [_claim(each) for each in parts]
    if len(claims) > 1 and not all(claims):
        claims = [_claim(slots)] if ";" not in slots.question.text else [slots.question.text]
    if unsettled := next((each for each in claims if isinstance(each, Thing)), None):
        return plan("verify", claims=unsettled)
    if not all(claims):
        return None
    text = "; ".join(map(str, claims))
    try:
        parse_claims(text)
    except ArgumentError:
        return None
    return plan("verify", claims=text)


def _claim(slots: Slots) -> str | Thing | None:
    """A thing, where the words fit several and the claim is of one."""
    figures = _range(slots)
    sized = slots.says("|".join([*SIZES, *SIZES.values(), *COMPARED]))
    kind = next((e for e in slots.subjects() if e.is_a_kind and e.is_known), None)
    kind = slots.after(r"(?<![#.])\d+|no|number of") or kind or next(iter(slots.subjects()), None)
    is_a_count = figures and not sized and not slots.says("|".join(METRES))
    if (
        kind
        and kind.sort is Sort.WORD
        and (is_a_count or slots.after("are no|is no|has no") is kind)
    ):
        place = slots.place(each for each in slots.subjects(kind) if slots.exists(each))
        where = f" in {encode(place.text)}" if place and place.is_a_place else ""
        return None if place and not where else f"{kind.text} count {figures or 0}{where}"
    found = slots.places(1 if figures and sized else 2)
    if not found:
        return "no findings" if _FAULTS & slots.cues else None
    if unsettled := next((t for m, t in found[:1] if t.many > 1 and not m.is_a_kind), None):
        return unsettled
    a, b = [*(_spelt(slots, *each) for each in found), ""][:2]
    is_of_none = slots.after("no|none of") is found[0][0] and not _FAULTS & slots.cues
    no = "not " * bool((slots.says(_DENIAL) and not slots.says("or not")) or is_of_none)
    a = f"every {a}" if is_of_none and found[0][1].many > 1 else a
    if figures and slots.says("within") and figures[0].isdigit():
        figures = f"at most {figures}"
    if figures and no and not (figures := _opposite(figures)):
        return None
    if figures and sized:
        if found[0][1].many > 1 and not a.startswith("every "):  # `any trees over 12 m tall`
            return None
        size = COMPARED[sized[0]][0] if sized[0] in COMPARED else SIZES.get(sized[0], sized[0])
        return f"{a} {size} {figures}"
    if _FAULTS & slots.cues and (not b or "floating" in slots.cues):
        return f"no findings in {a}" if no or slots.says("no|nothing") else None
    if slots.says("seated|sitting|sits") and (
        not b or found[1][0].head in ("chair", "bench", "stool")
    ):
        return f"{a} {no}seated" + f" on {b}" * bool(b)
    if "intersecting" in slots.cues or slots.says("clear"):
        is_clear = bool(no or slots.says("clear|fixed|resolved|free of"))
        return f"{a} {'not ' * (not is_clear)}clear" + f" of {b}" * bool(b)
    if not b:
        return f"{a} {no}exists" if slots.says(r"exists?|there|present|still in") else None
    return _between_two(slots, found[1][0], a, b, no, figures)


def _between_two(
    slots: Slots, second: Mention, a: str, b: str, no: str, figures: str
) -> str | None:
    is_from = slots.after("from") is second
    if figures:
        return f"{a} distance to {b} {figures}"
    if compared := slots.says("|".join(COMPARED)):
        return f"{a} {no}{compared[0]} than {b}"
    if "walk" in slots.cues:
        return f"{a} {no}reachable from {b}" if is_from else f"{b} {no}reachable from {a}"
    if {"sight", "hide", "screen"} & slots.cues:
        no = "not " * (bool(no) != ("hide" in slots.cues))
        seen = "in view" if second.is_a_camera else "visible"
        return (
            f"{a} {no}{seen} from {b}"
            if is_from or second.is_a_camera
            else f"{b} {no}visible from {a}"
        )
    if wind := slots.says(WIND):
        return f"{a} {no}{wind_called(wind[0]).replace('_', '-')} of {b}"
    relation = relation_in(slots.before(second))
    return relation and f"{a} {no}{relation.replace('_', ' ')} {b}"


def _spelt(slots: Slots, mention: Mention, thing: Thing) -> str:
    if mention.sort in (Sort.POINT, Sort.BOX):
        return thing.text
    if thing.many == 1:
        return encode(thing.text)
    is_every = slots.after("every|each|all|all of") is mention
    return "every " * is_every + thing.text.casefold()


def _opposite(figures: str) -> str:
    """Nothing, where it is no single bound."""
    bound = next((each for each in _OPPOSITES if figures.startswith(each)), None)
    return figures.replace(bound, _OPPOSITES[bound]) if bound else ""


def _range(slots: Slots) -> str:
    if not (found := _RANGE.search(slots.question.frame.replace(" -", " - "))):
        return ""
    unit = found["last"] or found["unit"]
    if found["second"]:
        first = found["first"] + (found["unit"] if found["unit"] != unit else "")
        return f"{first}{'±' if found['slack'] else '..'}{found['second']}{unit}"
    if found["about"] and unit:
        return f"{found['first']}±{float(found['first']) / 10:g}{unit}"
    bound = next((said for name, said in _BOUNDS.items() if found[name]), "")
    return f"{bound}{found['first']}{unit}"
