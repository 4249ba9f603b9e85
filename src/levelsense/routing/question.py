"""A question, taken apart into the things that it mentions and the words round them."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from levelsense.catalog.superlatives import MEASURES
from levelsense.places.editor import SELECTION
from levelsense.routing.nouns import (
    DEFINITE,
    INDEFINITE,
    Names,
    Nouns,
    is_in_lexicon,
    is_picking,
    is_plural,
)
from levelsense.routing.tokens import Sort, Token, tokens_of
from levelsense.routing.vocabulary import stem_of, vocabulary

START = "player start"

_START = re.compile(r"(?:player ?)?(?:start|spawn|starting)(?: point| position| location)?")
SIDE = re.compile(
    r"(?P<wind>(?:north|south) ?(?:east|west)|north|south|east|west)(?:ern)? (?:half|quarter|part)"
    r"(?: of (?P<whole>.+))?"
)
_THE_LEVEL = ("level", "map", "scene", "world")
_LIKE_A_CAMERA = re.compile(r"(?i)(?:^|[\W_]|cine)cam(?:era)?(?![a-z])|^camera|@view")


class Mention(NamedTuple):
    sort: Sort
    text: str
    is_a_kind: bool = False  # `crates` or `a crate`, and not `the crate`
    is_known: bool = True  # to the lexicon or the level
    is_a_camera: bool = False
    extreme: str = ""  # `tallest`
    is_a_name: bool = False  # spelt as the level spells it

    @property
    def head(self) -> str:
        return stem_of(self.text.casefold().rpartition(" ")[2]) if self.sort is Sort.WORD else ""


@dataclass(frozen=True)
class Question:
    text: str
    parts: list[Token | Mention]

    @cached_property
    def mentions(self) -> list[Mention]:
        return [each for each in self.parts if isinstance(each, Mention)]

    @cached_property
    def frame(self) -> str:
        """In lower case, with `#0` for the first mention: `how far is #0 from #1`."""
        numbers = iter(range(len(self.parts)))
        said = [f"#{next(numbers)}" if isinstance(e, Mention) else e.text for e in self.parts]
        return re.sub(r"\b(?:the|an?) (?=#)", "", " ".join(said))

    @cached_property
    def cues(self) -> frozenset[str]:
        stems = [e.head if isinstance(e, Mention) else stem_of(e.text) for e in self.parts]
        # Within a thing's words only a whole phrase counts, and its last word; or `cave entrance`.
        words = [word for each in self.parts for word in each.text.casefold().split()]
        phrases = vocabulary().cues_in([*map(stem_of, words)], least_words=2)
        return frozenset({*vocabulary().cues_in(stems), *phrases, *({"cave"} & {*words})})

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.search(rf"(?<![\w#])(?:{pattern})(?!\w)", self.frame)

    def reads(self, pattern: str) -> re.Match[str] | None:
        """As `says`, but with the words of its things, unless those are names."""
        words = (
            "#" if isinstance(e, Mention) and (e.sort is not Sort.WORD or e.is_a_name) else e.text
            for e in self.parts
        )
        return re.search(rf"(?<!\w)(?:{pattern})(?!\w)", " ".join(words).casefold().rstrip(" ?."))

    def after(self, pattern: str) -> Mention | None:
        """The mention that follows some words."""
        found = self.says(rf"(?:{pattern}) #(?P<at>\d+)")
        return self.mentions[int(found["at"])] if found else None

    def written(self, sort: Sort) -> str | None:
        return next((each.text for each in self.parts if each.sort is sort), None)


def read_question(text: str, names: Names) -> Question:
    nouns, parts, at = Nouns(tokens_of(text, names.has), names), list[Token | Mention](), 0
    while at < len(nouns.tokens):
        found = _side_at(nouns, at, names) or _thing_at(nouns, at, names)
        part, at = found or (nouns.tokens[at], at + 1)
        parts.append(part)
    return Question(text, parts)


def _thing_at(nouns: Nouns, at: int, names: Names) -> tuple[Mention, int] | None:
    return _written_at(nouns, at, names) or _described_at(nouns, at, names)


def _side_at(nouns: Nouns, at: int, names: Names) -> tuple[Mention, int] | None:
    """`The north half of the village` is a box, whatever walls are called North."""
    for stop in at + 3, at + 2:
        if SIDE.fullmatch(said := " ".join(map(nouns.text, range(at, stop)))):
            start = stop + 1 + (nouns.text(stop + 1) in DEFINITE)
            if nouns.text(stop) == "of" and nouns.text(start) in _THE_LEVEL:
                return Mention(Sort.BOX, said), start + 1
            is_of = nouns.text(stop) == "of" and start < len(nouns.tokens)
            if is_of and (whole := _thing_at(nouns, start, names)):
                return Mention(Sort.BOX, f"{said} of {whole[0].text}"), whole[1]
            return Mention(Sort.BOX, said), stop
    return None


def _written_at(nouns: Nouns, at: int, names: Names) -> tuple[Mention, int] | None:
    """A place that needs no search, and where it ends."""
    token, before = nouns.tokens[at], nouns.text(at - 1)
    if token.sort in (Sort.POINT, Sort.BOX):
        return Mention(token.sort, token.text), at + 1
    # An author may call a group `Lookout` or `Main`, which only its capital tells from a word.
    is_capital = token.written.istitle() and len(token.text) > 1 and before not in ("", *".?!")
    is_a_word = vocabulary().knows(token.text) and not is_in_lexicon(token.text)
    if token.sort is Sort.NAME or (is_capital and is_a_word and names.has(token.written)):
        is_a_camera = names.is_a_camera(token.written) or bool(_LIKE_A_CAMERA.search(token.written))
        return Mention(Sort.NAME, token.written, is_a_camera=is_a_camera), at + 1
    if token.text in ("selection", "selected"):
        return Mention(Sort.NAME, SELECTION), nouns.end_of_phrase(at + 1)
    for stop in at + 3, at + 2, at + 1:
        said = " ".join(map(nouns.text, range(at, stop)))
        is_a_noun = said not in ("start", "spawn", "starting") or before in ("the", "from", "at")
        if _START.fullmatch(said) and is_a_noun:
            return Mention(Sort.WORD, START), stop
    return None


def _described_at(nouns: Nouns, at: int, names: Names) -> tuple[Mention, int] | None:
    if (stop := nouns.end_of_phrase(at)) == at:
        return None
    tokens, before = nouns.tokens[at:stop], nouns.text(at - 1)
    words = [each.text for each in tokens]
    if (number := nouns.text(stop)).isdigit():  # `barrel 7`
        endings = (mark + number.zfill(digits) for mark in ("_", ".", "") for digits in (1, 2, 3))
        if name := next(filter(names.has, ("_".join(words) + each for each in endings)), None):
            return Mention(Sort.NAME, name), stop + 1
    text = " ".join(each.written if names.has(each.written) else each.text for each in tokens)
    is_definite = before in DEFINITE or nouns.text(at - 2) == "the" or names.has(text)
    is_definite |= before in ("from", "to")  # `route from sofa to fridge`
    return Mention(
        Sort.WORD,
        text,
        is_a_kind=is_plural(words[-1])
        or is_picking(before)
        or before in INDEFINITE
        or not is_definite,
        is_known=any(map(nouns.is_a_thing, words)),
        is_a_camera=words[-1] in ("camera", "cam") or names.is_a_camera(text),
        extreme=before if before in MEASURES else "",
        is_a_name=not text.islower() and names.has(text),
    ), stop
