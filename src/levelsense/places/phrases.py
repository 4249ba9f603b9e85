"""Takes a plain phrase apart: "the chest next to some stairs", "barrels within 5 m of the well"."""

import re
from typing import NamedTuple

from levelsense.errors import ArgumentError, nearest
from levelsense.spatial.relations.bearings import WINDS
from levelsense.spatial.relations.table import RANKINGS, RELATIONS

ANYTHING = "*"
NOT = "not_"  # before a relation's name
_MOST_RELATIONS = 8  # each is a search of its own
ANCHOR_IS = "What the relation is to: words, a name or a point; for between, 'A and B'."


def _spelling(words: str) -> str:
    return " ".join(re.split(r"[\s_-]+", words.strip().casefold()))


WORDINGS = {
    _spelling(wording): name
    for name, relation in RELATIONS.items()
    for wording in (name, *filter(None, relation.wordings.split(",")))
}
_WINDS = {said.removesuffix(" of"): name for said, name in WORDINGS.items() if name in WINDS}
# On their own these are more often part of a name, as in "north wall" or "roof support".
_ONLY_AS_NAMES = {
    *_WINDS,
    "left",
    "right",
    "support",
    "visible",
    "attached",
    "against wall",
    "faces",
}
_OF_A_VIEWER = (
    *("behind", "in front of", "opposite", "across from"),
    *("left", "right", "left of", "right of"),
)
_NOTS = ("not", "isn't", "aren't", "cannot", "can't")
_OUTSIDE = ("outside", "outside of")
_BEYOND = ("more than", "at least", "farther than", "further than", "beyond")
_DENIALS = (*_NOTS, *_OUTSIDE, *_BEYOND, "without", "far from", "away from", "except")
_SAID = sorted({*WORDINGS, *_OF_A_VIEWER, *_DENIALS} - _ONLY_AS_NAMES, key=len, reverse=True)
_ANY_SAID = "|".join(each.replace(" ", "[ _-]+") for each in _SAID)
METRES = {
    **dict.fromkeys(("m", "meter", "meters", "metre", "metres"), 1.0),
    **dict.fromkeys(("cm", "centimeter", "centimeters", "centimetre", "centimetres"), 0.01),
    "mm": 0.001,
    "km": 1000.0,
    "ft": 0.3048,
    "foot": 0.3048,
    "feet": 0.3048,
}
_AT_MOST = r"within|(?:less|closer|nearer|no more|no f[au]rther) than|under|at most|up to"
# A bare number is a length only after such words, since names hold numbers too.
_LENGTH = (
    rf"(?:(?P<most>{_AT_MOST})\s+)?(?P<length>\d+(?:\.\d+)?)\s*"
    rf"(?P<unit>(?:{'|'.join(METRES)})\b)?(?(unit)|(?(most)|(?!)))(?:\s+away)?"
)
_RELATION = re.compile(
    rf"(?:^|(?<=\s))(?:{_LENGTH}\s+(?:to the\s+)?)?"
    rf"(?:(?P<said>{_ANY_SAID})|(?(length)(?:of|from|to)|(?!)))\s+(?=\S)",
    re.IGNORECASE,
)
_LAST_LENGTH = re.compile(rf",?\s+(?=(?:{_AT_MOST})\s){_LENGTH}$", re.IGNORECASE)
_NUMBERS = ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
_COUNT = rf"(?:[1-9]\d{{0,3}}|{'|'.join(_NUMBERS)})"
_COUNTED = re.compile(rf"({_COUNT})\s+(.+)", re.IGNORECASE)
_SUPERLATIVE = re.compile(
    rf"(?P<count>{_COUNT}\s+)?(?P<said>closest|nearest|farthest|furthest)\s+"
    r"(?!(?:to|from|away|the|an?)\s)(?P<what>.+?)(?:\s+(?:away\s+)?(?:to|from)\s+(?P<anchor>.+))?",
    re.IGNORECASE,
)
_NO_SUBJECT = re.compile(r"what(?:'s|\s+is)\s+(?:closest|nearest|farthest|furthest)", re.IGNORECASE)
_TURNED = re.compile(
    r"(?:what|which)(?:'s|\s+(?P<what>.*?)\s*\b(?:is|are|does|do))\s+"
    rf"(?P<anchor>.+?)\s+(?P<said>{_ANY_SAID})",
    re.IGNORECASE,
)
_CONVERSES = {
    **dict.fromkeys(("on", "hanging_from", "attached_to"), "supporting"),
    "inside": "containing",
    "containing": "inside",
    "supporting": "on",
    "holding": "on",
    "under": "above",
    "below": "above",
    "above": "below",
    **{
        name: name for name in ("beside", "near", "touching", "intersecting", "closest", "farthest")
    },
}
_OPENING = re.compile(
    r"(?:(?:find|list|show|count|me|which|what(?:'s)?|where(?:'s)?|how many|is|are|there|"
    r"an?|the|all|any|some|every)(?:\s+|$))*",
    re.IGNORECASE,
)
_LINKING = re.compile(
    r"(?:(?:^|\s+)(?:that|which|is|are|there|lies?|lying|sits?|sitting|stands?|standing|resting|"
    r"rests?|placed|located|seated|leaning|can be|directly|right|just|to the))*\s*$",
    re.IGNORECASE,
)
_TRAILING = re.compile(r"\s+(on|in|inside)(?: top of)?\s+(?:it|them|top)$", re.IGNORECASE)
_VAGUE = {"", "thing", "things", "object", "objects", "anything", "everything", "something"}


class Phrase(NamedTuple):
    what: str
    relation: str
    anchor: str
    within: float | None = None
    limit: int | None = None  # of the closest or farthest

    @property
    def is_denied(self) -> bool:
        return self.relation.startswith(NOT)

    @property
    def affirmed(self) -> "Phrase":
        return self._replace(relation=self.relation.removeprefix(NOT))


def denial_of(relation: str) -> str:
    if relation in RANKINGS or relation.startswith(NOT):
        raise ArgumentError(f"find cannot take 'not' with {relation}; ask what is so")
    return NOT + relation


def relation_called(words: str) -> str:
    spelling = _spelling(words)
    if spelling in _OUTSIDE:
        return denial_of("inside")
    if spelling.startswith("not "):
        return denial_of(relation_called(spelling.removeprefix("not ")))
    if name := WORDINGS.get(spelling) or _WINDS.get(spelling):
        return name
    if spelling.removeprefix("to the ").removeprefix("on the ") in _OF_A_VIEWER:
        raise ArgumentError(
            f"there is no relation {words!r}, since it depends on where one stands; "
            "ask beside or near, and each match gives its compass direction"
        )
    near = dict.fromkeys(WORDINGS[each] for each in nearest(spelling, WORDINGS, closeness=0.7))
    guess = f"; did you mean {' or '.join(list(near)[:2])}?" if near else "."
    raise ArgumentError(f"there is no relation {words!r:.60}{guess} Give {', '.join(RELATIONS)}")


def subject_of(words: str) -> str:
    """What is asked for, without the question round it."""
    bare = _LINKING.sub("", _without_opening(words), count=1)
    return ANYTHING if bare.casefold() in _VAGUE else bare


def parse_phrase(text: str) -> Phrase | None:
    """None where the text holds no relation. The anchor may be a phrase in its turn."""
    # The patterns take cubic time over a run of spaces.
    text = re.sub(r"\s{3,}", " ", text).strip().rstrip("?.").rstrip()
    if len(_RELATION.findall(text)) > _MOST_RELATIONS:
        raise ArgumentError(f"a phrase has at most {_MOST_RELATIONS} relations; ask in steps")
    if last := _LAST_LENGTH.search(text):
        rest = text[: last.start()]
        before = parse_phrase(rest) or Phrase(subject_of(rest), "near", "")
        return before._replace(within=_metres(last))
    phrase = _turned(text) or _superlative(text) or _in_order(text)
    if phrase and phrase.relation in RANKINGS and (counted := _COUNTED.fullmatch(phrase.what)):
        word = counted[1].casefold()
        count = _NUMBERS.index(word) + 1 if word in _NUMBERS else int(word)
        return phrase._replace(what=subject_of(counted[2]), limit=count)
    return phrase


def _turned(text: str) -> Phrase | None:
    """As in "what is the chessboard on"."""
    if not (found := _TURNED.fullmatch(text)):
        return None
    if not (converse := _CONVERSES.get(relation_called(found["said"]))):
        raise ArgumentError(f"find cannot end on {found['said']!r}; put the anchor after it")
    return Phrase(subject_of(found["what"] or ""), converse, subject_of(found["anchor"]))


def _superlative(text: str) -> Phrase | None:
    """As in "the 3 closest trees to the gate"."""
    if _NO_SUBJECT.match(text) or not (found := _SUPERLATIVE.fullmatch(_without_opening(text))):
        return None
    if _RELATION.search(found["what"]):
        raise ArgumentError(f"{found['said']} cannot take another relation; give one at a time")
    what = subject_of((found["count"] or "") + found["what"])
    return Phrase(what, relation_called(found["said"]), found["anchor"] or "")


def _in_order(text: str) -> Phrase | None:
    if not (found := _RELATION.search(text)):
        return None
    what, anchor = subject_of(text[: found.start()]), text[found.end() :]
    said = found["said"] or "near"
    is_beyond = _spelling(said) == "over" and re.match(_LENGTH, anchor, re.IGNORECASE)
    if (_spelling(said) in _DENIALS and _spelling(said) not in _OUTSIDE) or is_beyond:
        return _denied(what, said, anchor)
    relation = relation_called(said)
    if relation == "holding" and (where := _TRAILING.search(anchor)):
        relation = "supporting" if where[1].casefold() == "on" else "containing"
        anchor = anchor[: where.start()]
    return Phrase(what, relation, anchor, _metres(found) if found["length"] else None)


def _denied(what: str, said: str, rest: str) -> Phrase:
    """`rest` is what follows `not` or `more than`, and must begin with a relation or a length."""
    so = _in_order(rest.removeprefix("be "))
    is_a_distance = so and so.within is not None and so.relation == "near"
    is_read = _spelling(said) in _NOTS or (_spelling(said) in (*_BEYOND, "over") and is_a_distance)
    if not (so and so.what == ANYTHING and is_read):
        raise ArgumentError(
            f"find cannot take {said!r} here; it takes 'not' before a relation, as in 'not on a "
            "table', and 'more than 10 m from'"
        )
    return so._replace(what=what, relation=denial_of(so.relation))


def _metres(found: re.Match[str]) -> float:
    return float(found["length"]) * METRES[(found["unit"] or "m").casefold()]


def _without_opening(text: str) -> str:
    return _OPENING.sub("", text.strip(), count=1)
