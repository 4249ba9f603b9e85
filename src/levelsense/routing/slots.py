"""What every intent fills its arguments from."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from levelsense.places.phrases import METRES, WORDINGS
from levelsense.routing.features import is_a_subject
from levelsense.routing.question import START, Mention, Question
from levelsense.routing.things import Thing, Things
from levelsense.routing.tokens import Sort

WIND = r"(?:north|south) ?(?:east|west)|north|south|east|west"
GROUND = {"ground", "floor", "terrain", "landscape", "air", "sky"}
LENGTH = rf"(?P<length>\d+(?:\.\d+)?) (?P<unit>{'|'.join(METRES)})"
_RELATIONS = {
    **WORDINGS,
    **dict.fromkeys(
        (
            "next",
            "adjacent",
            "side of",
            "neighbour",
            "neighbor",
            "neighbours",
            "neighbors",
            "neighbouring",
        ),
        "beside",
    ),
    **dict.fromkeys(
        ("close", "vicinity", "surround", "surrounds", "surrounding", "radius"), "near"
    ),
    **dict.fromkeys(("on top", "top of", "carry", "carries"), "on"),
    **dict.fromkeys(("into", "contents", "interior"), "inside"),
    **dict.fromkeys(("face", "pointing at", "pointed at", "turned towards"), "facing"),
    **dict.fromkeys(("mounted", "fixed", "fastened", "bolted"), "attached_to"),
    **dict.fromkeys(("hang", "hangs", "hanging", "dangling", "suspended"), "hanging_from"),
    **dict.fromkeys(
        ("intersect", "overlap", "clipping", "clips", "clip", "penetrate"), "intersecting"
    ),
}
_RELATION = re.compile(rf"\b(?:{'|'.join(sorted(_RELATIONS, key=len, reverse=True))})\b")
_WEAK = ("in", "at", "by", "with", "has", "have", "on", "into", "within")
_LINK = re.compile(r"(?:(?:that|which) )?(?:is |are )?(?:\w+ing |right |just |placed )?(.+)")
_PEOPLE = re.compile(
    r"guard|sniper|character|enemy|npc|person|archer|hero|someone|capsule|playtester"
)


class Plan(NamedTuple):
    """A call whose arguments may still be things. With no tool, `why` says that none can answer."""

    tool: str | None
    arguments: dict[str, Any]
    why: str = ""


def plan(tool: str, why: str = "", **arguments: Any) -> Plan:
    return Plan(tool, {key: each for key, each in arguments.items() if each is not None}, why)


def relation_in(words: str) -> str | None:
    """The most telling, where there are several: `is in contact next to`."""
    said = _RELATION.findall(words)
    said = [each for each in said if each not in _WEAK] or said[::-1]
    return _RELATIONS[said[0]] if said else None


def wind_called(words: str) -> str:
    return re.sub(r"(?<=th) ?(?=[ew])", "_", words)


class Slots:
    def __init__(self, question: Question, things: Things, allows_edits: bool) -> None:
        self.question, self.things, self.allows_edits = question, things, allows_edits
        self.says, self.reads, self.cues = question.says, question.reads, question.cues
        self._gaps = [each.strip() for each in re.split(r"#\d+", question.frame)]

    def before(self, mention: Mention) -> str:
        """The words since the mention before it."""
        return self._gaps[self._index(mention)]

    def behind(self, mention: Mention) -> str:
        return self._gaps[self._index(mention) + 1]

    def after(self, pattern: str) -> Mention | None:
        return self.question.after(pattern)

    def metres(self) -> float | None:
        found = self.says(LENGTH) or self.says(r"within (?P<length>\d+(?:\.\d+)?)(?P<unit>)")
        return found and round(float(found["length"]) * METRES[found["unit"] or "m"], 6)

    def subjects(self, *without: Mention | None) -> list[Mention]:
        """Less what only says what is asked, and words that are neither known nor needed."""
        left = [e for e in self.question.mentions if not any(e is each for each in without)]
        return [each for each in left if is_a_subject(each) or self.exists(each, is_exact=True)]

    def exists(self, mention: Mention, *, is_exact: bool = False) -> bool:
        if is_exact:
            return self.things.has(mention.text) or (
                not mention.is_a_kind and self.things.meant(mention).many == 1
            )
        return self.things.meant(mention).many > 0

    def places(
        self, count: int, among: Iterable[Mention] | None = None
    ) -> list[tuple[Mention, Thing]]:
        """At most so many, in order. Spare mentions describe the others, or are mere talk."""
        mentions = self.subjects() if among is None else list(among)
        found = [(each, self.things.meant(each)) for each in mentions]
        for pair in found[::-1]:
            is_talk = not pair[0].is_known or _PEOPLE.fullmatch(pair[0].head)
            if len(found) > count and is_talk and (pair[0].is_a_kind or not pair[1].many):
                found.remove(pair)
        for at in reversed(range(len(found) - 1)):
            (first, _), (second, anchor) = found[at : at + 2]
            if len(found) > count and (relation := self._describing(first, second)):
                found[at : at + 2] = [(first, self.things.narrowed(first, relation, anchor))]
        texts = [mention.text for mention, _ in found]
        found = [pair for at, pair in enumerate(found) if texts[at] not in texts[:at]]
        while len(found) > count:
            found.remove(min(found[::-1], key=lambda pair: _weight(*pair)))
        return found

    def place(self, among: Iterable[Mention] | None = None) -> Thing | None:
        return next((thing for _, thing in self.places(1, among)), None)

    def region(self) -> Thing | None:
        """What confines a question that would do without it. Words for many things do not."""
        confining = [
            each
            for each in filter(is_a_subject, self.question.mentions)
            if each.sort is not Sort.WORD
            or (each.is_known and not each.is_a_kind and each.head not in GROUND)
        ]
        found = [each for each in confining if self.things.meant(each).many == 1]
        if found:
            return self.place(found)
        if side := self.says(rf"in the (?P<wind>{WIND})(?:ern)?"):
            return self.things.side(side["wind"])
        named = self.after("in|inside|within|around|near|of|describe")
        return (
            self.things.meant(named)
            if named in confining and named and self.exists(named)
            else None
        )

    def start(self) -> Thing:
        return self.things.meant(Mention(Sort.WORD, START))

    def asker(self) -> Thing:
        """Where `here` is."""
        return self.things.camera() if self.things.level.editor else self.start()

    def _index(self, mention: Mention) -> int:
        return next(at for at, each in enumerate(self.question.mentions) if each is mention)

    def _describing(self, first: Mention, second: Mention) -> str | None:
        is_next = self._index(second) == self._index(first) + 1 and first.sort is Sort.WORD
        link = _LINK.fullmatch(self.before(second)) if is_next else None
        return _RELATIONS.get(link[0]) or _RELATIONS.get(link[1]) if link else None


def _weight(mention: Mention, thing: Thing) -> tuple[bool, ...]:
    return mention.sort is not Sort.WORD, thing.many == 1, not mention.is_a_kind, thing.many > 0
