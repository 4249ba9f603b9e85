"""The arguments of `find`: what is sought, from where, and in what order."""

import re

from levelsense.catalog.heads import LINKS
from levelsense.catalog.superlatives import MEASURES
from levelsense.places.phrases import ANYTHING, NOT
from levelsense.routing.features import is_a_subject, telling
from levelsense.routing.omissions import BY_SIZE, EXCEPT, ORDINAL
from levelsense.routing.question import Mention
from levelsense.routing.relating import OF_A_VIEWER, TURNED, is_denied, relation_to
from levelsense.routing.slots import WIND, Plan, Slots, plan, relation_in
from levelsense.routing.things import is_a_space
from levelsense.routing.tokens import Sort

_CLOSEST = (
    r"closest|nearest|most (?:near|close)|(?:least|less|shortest"
    r"|smallest|min|minimum) (?:far|distance|distant)|first|soonest|how close"
)
_FARTHEST = (
    r"f[au]rthest|remotest|longest way|as far .*as possible|most (?:far|distant|remote)|(?:greatest"
    r"|longest|biggest|largest|max|maximum) distance"
)
_VAGUE = (
    r"(?:any|some|every|no)thing|things?|objects?|props?|items?"
    r"|stuff|mesh(?:es)?|contents|loot|surface"
)
LONE_VAGUE = r"(?:thing|object|prop|item|asset|model|actor|piece|one)s?|mesh(?:es)?"
_ASKING = rf"(?:^|[,.:] )(?:\w+ ){{0,3}}?(?:what|which|{_VAGUE})"
_NO_THINGS = ("compass", "crow", "loot")
_TALLEST = (
    r"(?:\w+est|most|max|maximum) height|most (?:tall|high)|stands highest"
    r"|tops|taller than (?:all|any|the rest)"
)
_ORDERS = dict.fromkeys(("tall", "high"), ("tallest", "shortest")) | {
    "wide": ("widest", "narrowest")
}
_NO_NOUNS = (
    "up|here|there|is|are|and|or|that|which|overall|around|first|within|close|next|you|i|we|it"
    "|point|part|(?:structure|landmark|feature|element|instance)s?|[a-z]+ing"
)
_MOST_RANKED = 20
_NO_VIEWER = "which side that is depends on where one stands, so each match gives its direction"


def find(slots: Slots) -> Plan | None:
    told = telling(slots.question)
    spare = slots.after(EXCEPT)
    mentions = [e for e in slots.question.mentions if e in told or not is_a_subject(e)]
    mentions = [each for each in mentions if each is not spare and each.head not in _NO_THINGS]
    is_between_names = len(told) == 2 and all(each.sort is not Sort.WORD for each in told)
    if is_between_names and not slots.says(f"between|which (?:{_VAGUE})|what is (?:on|in)|flank"):
        return None
    sought = None if is_between_names else _sought(slots, mentions)
    what = sought.text if sought else ANYTHING
    others = [each for each in mentions if each.text != what]
    if sought and is_a_subject(sought) and not slots.exists(sought._replace(extreme="")):
        return plan("find", what=what)
    if slots.says(r"(?:closest|nearest) (?:together|to each other|to one another|pair)"):
        return plan("find", what=f"two closest {what}")
    ranking = "farthest" if slots.says(_FARTHEST) else "closest" if slots.says(_CLOSEST) else None
    count = slots.says(rf"(\d{{1,3}}) (?:closest|nearest|f[au]rthest|{'|'.join(MEASURES)}|#\d+)")
    limit = int(count[1]) if count else None
    if ordinal := slots.says(ORDINAL):
        limit = 2 if ordinal[1] in ("second", "2nd") else 3
    if sought and (sized := slots.says(BY_SIZE)):
        return plan("find", what=f"{_MOST_RANKED} {_first_by(sized)} {what}")
    if not ranking and (word := superlative(slots)):
        if not sought and (noun := ranked_noun(slots, word)):
            why = f"{noun!r} is no object or room, and only those are ranked; name a kind of thing"
            return Plan(None, {}, why)
        what = f"{limit or ''} {word} {what if sought else 'thing'}".strip()
    if (is_between_names or ("between" in slots.cues and not ranking)) and len(
        pair := slots.places(2, others)
    ) == 2:
        ends = [thing for _, thing in pair]
        anchor = (
            next((e for e in ends if e.many != 1), None) or f"{ends[0].text} and {ends[1].text}"
        )
        return plan("find", what=what, relation="between", anchor=anchor)
    if sought and (bare := slots.says(r"(?:with|has|have) nothing (on|in)")):
        holding = "supporting" if bare[1] == "on" else "containing"
        return plan("find", what=what, relation=NOT + holding, anchor=ANYTHING)
    area = _area(slots, sought) if len(others) > 1 else None
    if not (found := slots.places(1, [each for each in others if each is not area])):
        return _anywhere(slots, what, ranking)
    mention, thing = found[0]
    relation = ranking or relation_to(slots, mention, thing, sought)
    relation = relation or ("closest" if "distance" in slots.cues else None)
    is_talk = mention.sort is Sort.WORD and not (relation or thing.is_a_place)
    is_the_level = not thing.many and relation in ("inside", "holding")  # `in the dungeon`
    if what == ANYTHING and relation == "inside" and (is_the_level or thing.is_a_place):
        return plan("describe_region", region=None if is_the_level else thing, lod=2)
    if is_talk or is_the_level or not (thing.many or mention.is_known):
        return _anywhere(slots, what, None)
    is_not = not ranking and is_denied(slots, mention, sought)
    is_a_region = mention.sort is Sort.BOX or is_a_space(thing)
    if relation in ("inside", "between", None) and is_a_region and not is_not:
        return plan("find", what=what, region=thing)
    relation = relation or ("inside" if thing.is_a_place else "near")
    if mention.sort is Sort.POINT and relation in ("inside", "on"):
        relation = "near"
    return plan(
        "find",
        _NO_VIEWER * bool(slots.after(OF_A_VIEWER)),
        what=what,
        relation=NOT * is_not + relation,
        anchor=thing._replace(many=min(thing.many, 1)),  # an anchor may be many things
        region=area and slots.things.meant(area),
        within=slots.metres() if relation not in ("inside", "on") else None,
        limit=limit if ranking else None,
    )


def spread(slots: Slots) -> Plan | None:
    """Which part of the level some things are in."""
    kinds = [each for each in slots.subjects() if each.is_known and each.head != "compass"]
    return plan("find", what=kinds[0].text) if kinds else None


def ranked_noun(slots: Slots, word: str) -> str | None:
    """What is ranked where it is no thing, as in `the longest jump`."""
    found = slots.reads(rf"{word} (?:single |\w+ (?={LONE_VAGUE}))?([a-z]+)") or slots.reads(
        rf"which ([a-z]+) (?:is|are) (?:the )?{word}"
    )
    is_a_thing = found and re.fullmatch(f"{LONE_VAGUE}|{_VAGUE}|{_NO_NOUNS}", found[1])
    return found[1] if found and not (is_a_thing or found[1] in LINKS) else None


def _area(slots: Slots, sought: Mention | None) -> Mention | None:
    """As in `barrels in the village near the well`."""
    area = slots.after(r"#\d+ (?:in|inside)")
    is_of_sought = sought and slots.behind(sought) in ("in", "inside")
    return area if area and is_of_sought and slots.things.meant(area).is_a_place else None


def _first_by(sized: re.Match[str]) -> str:
    """The order that puts first those of which `taller than 3 m` is true."""
    if sized["way"]:
        return f"{sized['way']}est"
    most, least = _ORDERS.get(sized["size"], ("largest", "smallest"))
    return least if sized["bound"] in ("under", "less than", "at most") else most


def _sought(slots: Slots, mentions: list[Mention]) -> Mention | None:
    """None for anything at all."""
    words = [each for each in mentions if each.sort is Sort.WORD]
    picked = slots.after(
        "which(?: one)?(?: of(?: all)?)?|whichever|what|how many|how much"
        "|closest|nearest|f[au]rthest|most \\w+"
    )
    if picked in words:
        return picked
    # Beside a thing that is there, `a key` or `a guard` is only the reason for asking.
    present = [each for each in words if slots.exists(each)]
    if present and len(mentions) > 2:
        mentions = [each for each in mentions if each in present or each.sort is not Sort.WORD]
        words = present
    if not mentions:
        return None
    lead = slots.question.frame.partition("#")[0]
    is_vague = re.search(_ASKING, lead) and (
        relation_in(lead) or slots.says(rf"{WIND}|see") or slots.after(OF_A_VIEWER)
    )
    if is_vague or (re.search(rf"\b(?:{_VAGUE})\b", lead) and relation_in(lead)):
        return None
    kinds = [each for each in words if each.is_a_kind]
    if len(mentions) == 1 and any(map(slots.says, TURNED.values())) and slots.says("what|which"):
        return None
    if len(mentions) > 1 and (kinds or words):
        is_first = mentions[0] in words and not relation_in(lead) and not lead.endswith("from ")
        return mentions[0] if is_first else (kinds or words)[0]
    is_an_anchor = (slots.says(f"what|which|{_VAGUE}") or mentions[0].sort is Sort.NAME) and (
        relation_in(slots.question.frame) or slots.says("see|visible")
    )
    return (
        None
        if (is_an_anchor and not kinds) or mentions[0].sort in (Sort.POINT, Sort.BOX)
        else mentions[0]
    )


def _anywhere(slots: Slots, what: str, ranking: str | None) -> Plan | None:
    if ranking and slots.says("closest|nearest|f[au]rthest"):
        anchor = slots.asker()
        if anchor.many == 1:
            why = f"no place was given, so it is measured from {anchor.text}"
            return plan("find", why, what=what, relation=ranking, anchor=anchor)
    if what == ANYTHING:
        return None
    side = slots.says(rf"(?:in|on|to) the ({WIND})(?:ern)?")
    return plan(
        "find",
        what=what,
        region=slots.things.side(side[1]) if side and "or" not in slots.cues else None,
    )


def superlative(slots: Slots) -> str | None:
    if slots.says(_TALLEST):
        return "tallest"
    return found[0] if (found := slots.says("|".join(MEASURES))) else None
