"""What a question says and its call leaves out, so that the reply is to another question."""

import re
from collections.abc import Iterator

from levelsense.catalog.superlatives import MEASURES
from levelsense.catalog.words import words_of
from levelsense.facts.guidance import Call
from levelsense.places.phrases import NOT
from levelsense.routing.features import is_a_subject
from levelsense.routing.slots import GROUND, LENGTH, WIND, Slots, relation_in
from levelsense.spatial.relations.table import RANKINGS

EXCEPT = "apart from|other than|besides|except(?: for)?|excluding|not counting|that are not|but not"
BY_SIZE = (
    rf"(?P<way>tall|short|bigg|larg|small|wid|long|narrow)er than (?:{LENGTH}|#\d+)"
    r"|(?P<bound>over|under|(?:more|less) than|at (?:least|most)) [\d.]+ \w+ "
    r"(?P<size>tall|high|wide|long|big|across)"
)
STOREY = "(?:upper|lower|top|ground|first|second) (?:floor|storey)"
ORDINAL = rf"(second|third|2nd|3rd) (?:closest|nearest|f[au]rthest|{'|'.join(MEASURES)})"

_NOT = r"#\d+ (?:\w+ ){0,2}(?<!or )(?:not|without|nothing)(?! hidden| counting| more)"
_JOINING = r"(?:, )?(?:and|or|than)(?: from| to)?"
_CONFINED = ("find", "describe_region", "audit", "find_opening")
_ROUND = (
    r"avoid\w*|via|by way of|stopping at|"
    r"(?:without|not) (?:go|pass|cross|enter|us|tak|walk|touch)\w*(?: \w+)?"
)


def omissions(slots: Slots, call: Call) -> Iterator[str]:
    if call.tool in _CONFINED and (lost := _lost_place(slots, call)):
        yield f"nothing is called {lost!r}, so this is not confined to it"
    is_a_look_up = call.why and [*(call.arguments or {})] == ["what"]  # of an unsettled thing
    if call.tool == "find" and not is_a_look_up:
        yield from _of_find(slots, call)
    if call.tool in ("find", "relate", "compare") and (spare := _unused(slots, call)):
        yield f"{spare!r} is left out; ask about it in a second question"
    if call.tool == "audit" and slots.metres():
        yield "audit takes no distance; each finding says where it is"
    if call.tool == "find_path" and (place := slots.after(_ROUND)):
        yield f"find_path gives the shortest way, which may or may not pass {place.text!r}"
    if call.tool == "find_path" and slots.says(r"jump\w*|crouch\w*|swim\w*|crawl\w*|driv\w+"):
        yield "find_path is for the player of the settings, however the question has them move"
    if call.tool == "place" and slots.says(f"{LENGTH}|{WIND}|left of|right of|degrees"):
        yield "place takes no distance or direction, and chooses the spot itself"


def _of_find(slots: Slots, call: Call) -> Iterator[str]:
    arguments = call.arguments or {}
    relation = arguments.get("relation", "")
    if (spare := slots.after(EXCEPT)) and slots.exists(spare) and not relation:
        yield f"this counts {spare.text!r} too; find that as well, and subtract"
    elif slots.says(_NOT) and not relation.startswith(NOT):
        yield "the question's 'not' is left out; find takes it only before a relation"
    also = slots.after(r"#\d+ (?:and|or|,|than)(?: how many)?")
    if also and also.is_known and not relation and also.text not in arguments["what"]:
        yield f"find takes one kind at a time; then ask for {also.text!r}"
    if relation in RANKINGS and (wind := slots.says(WIND)):
        yield f"find takes one relation at a time, so {wind[0]!r} is left out"
    if slots.says(r"between [\d.]+ (?:\w+ )?and \d+|(?:above|below|z) \d+"):
        yield "find takes only a greatest distance, and no range or height"
    if slots.says(STOREY):
        yield "this is not confined to one storey; the rows give each height"
    if slots.says(BY_SIZE):
        yield "find leaves out no size, so its count is not the answer; read the sizes of the rows"
    if ordinal := slots.says(ORDINAL):
        yield f"the answer is the {ordinal[1]} row"


def _unused(slots: Slots, call: Call) -> str | None:
    """A thing of the level that a relation or an `or` brings in, and that the call never names."""
    said = f"{call.arguments} {call.why}".casefold()
    if call.tool == "find" and "anchor" not in (call.arguments or {}):
        return None
    for each in slots.subjects()[1:]:
        link, thing = slots.before(each), slots.things.meant(each)
        is_brought_in = re.fullmatch(_JOINING, link) or (
            len(link.split()) < 4 and relation_in(link) and not re.search(r"[,.?]", link)
        )
        is_named = each.text.casefold() in said or thing.text.casefold() in said
        if is_brought_in and thing.many and not is_named:
            return each.text
    return None


def _lost_place(slots: Slots, call: Call) -> str | None:
    """`How many beds are in the infirmary` must not pass for answered by a count of them all."""
    place = slots.after("in|inside|outside|within|near|around|by|at|of|does")
    if not place or place.is_a_kind or place.head in GROUND or slots.exists(place):
        return None
    is_asked_for = place.text in str(call.arguments) or (
        call.tool != "find" and not is_a_subject(place)
    )
    is_the_level = place.head in words_of(slots.things.level.name)
    return None if is_asked_for or is_the_level else place.text
