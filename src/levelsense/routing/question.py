"""A question, taken apart into the things that it mentions and the words round them."""

import re
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from levelsense.catalog.lexicon import ENGLISH, Role, lexicon
from levelsense.catalog.words import words_of
from levelsense.routing.tokens import Sort, Token, tokens_of
from levelsense.routing.vocabulary import stem_of, vocabulary

_DEFINITE = {"the", "this", "that", "my", "our", "its"}
_INDEFINITE = {"a", "an", "any", "some", "many", "much", "no", "every", "each", "all", "which"}
_DETERMINERS = {*_DEFINITE, *_INDEFINITE, "closest", "nearest", "farthest", "furthest"}
_BEFORE_NOUNS = {*_DETERMINERS, "of", "for", "there", "find", "locate", "count", "have", "are"}
_AFTER_NOUNS = {"?", "count", "location", "position", "total", "anywhere"}
_PICKING = re.compile(r"what|first|\w+(?:est|most)")
_VERBS = {"stand", "block", "rest", "face", "support", "cover", "bear", "sink", "mount", "fire"}
_PLURALS = {"people", "men", "women", "children", "furniture", "foliage", "vegetation"}
_SINGULARS = {"stairs", "steps", "ruins", "barracks", "upstairs", "downstairs"}
_START = re.compile(
    r"(?:player )?(?:start|spawn|starting)(?: point| position| location)?|playerstart"
)
_LIKE_A_CAMERA = re.compile(r"(?i)(?:^|[\W_]|cine)cam(?:era)?(?![a-z])|^cam(?:era)?[A-Z]|@view")
_MISTAKEN = {"closet": "closest", "angel": "angle"}
_SIDES = {"north", "south", "east", "west", "left", "right", "top", "bottom", "high", "low", "back"}
START, SELECTION = "player start", "@selection"


class Names(Protocol):
    """What a level calls its things."""

    @property
    def words(self) -> Container[str]: ...
    def has(self, text: str) -> bool: ...
    def is_a_camera(self, text: str) -> bool: ...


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
        cues = {*vocabulary().cues_in(stems)}
        return frozenset(cues | {"cave" for e in self.mentions if e.text.startswith("cave ")})

    def says(self, pattern: str) -> re.Match[str] | None:
        return re.search(rf"(?<![\w#])(?:{pattern})(?!\w)", self.frame)

    def after(self, pattern: str) -> Mention | None:
        """The mention that follows some words."""
        found = self.says(rf"(?:{pattern}) #(?P<at>\d+)")
        return self.mentions[int(found["at"])] if found else None

    def written(self, sort: Sort) -> str | None:
        return next((each.text for each in self.parts if each.sort is sort), None)


def read_question(text: str, names: Names) -> Question:
    tokens = _corrected(tokens_of(text, names.has), names)
    parts: list[Token | Mention] = []
    at = 0
    while at < len(tokens):
        mention, stop = _mention_at(tokens, at, names)
        parts.append(mention or tokens[at])
        at = stop if mention else at + 1
    return Question(text, parts)


def _is_a_thing(word: str, names: Names) -> bool:
    singular = "".join(words_of(word))
    return (
        bool((senses := lexicon().senses.get(singular)) and senses[0].language == ENGLISH)
        or singular in names.words
    )


def _corrected(tokens: list[Token], names: Names) -> list[Token]:
    known = vocabulary()
    for at, token in enumerate(tokens):
        word = token.text
        if token.sort is not Sort.WORD or known.knows(word):
            continue
        # `The closet barrel` is the closest, in a level that has no closet.
        is_misplaced = word in _MISTAKEN and word not in names.words
        if is_misplaced and at + 1 < len(tokens) and tokens[at + 1].sort is Sort.WORD:
            tokens[at] = token._replace(text=_MISTAKEN[word])
        elif not (lexicon().knows(word) or _is_a_thing(word, names)):
            # `A drone` may well be meant, though it is nearly `done`.
            caution = 0 if at and tokens[at - 1].text in _INDEFINITE else -1
            tokens[at] = token._replace(text=known.corrected(word, caution))
    return tokens


def _mention_at(tokens: list[Token], at: int, names: Names) -> tuple[Mention | None, int]:
    token, before = tokens[at], tokens[at - 1].text if at else ""
    if token.sort in (Sort.POINT, Sort.BOX):
        return Mention(token.sort, token.text), at + 1
    is_capital = token.sort is Sort.WORD and at and token.written.istitle() and len(token.text) > 1
    if token.sort is Sort.NAME or (
        is_capital
        and before not in ".?!:"
        and vocabulary().knows(token.text)
        and names.has(token.written)
        and not _is_a_thing(token.text, _NONE)
    ):
        is_a_camera = names.is_a_camera(token.written) or bool(_LIKE_A_CAMERA.search(token.written))
        return Mention(Sort.NAME, token.written, is_a_camera=is_a_camera), at + 1
    if token.text in ("selection", "selected"):
        return Mention(Sort.NAME, SELECTION), at + 1 + _is_noun(tokens, at + 1, names, True)
    for stop in at + 3, at + 2, at + 1:
        said = " ".join(each.text for each in tokens[at:stop])
        if _START.fullmatch(said) and (" " in said or before in ("the", "from", "to", "at")):
            return Mention(Sort.WORD, START), stop
    is_led = before in _DETERMINERS or before[:1].isdigit() or bool(_PICKING.fullmatch(before))
    stop = at
    while _is_noun(tokens, stop, names, is_led and stop == at, is_first=stop == at):
        stop += 1
        if _is_plural(tokens[stop - 1].text) and not _is_a_storey(tokens, stop):
            break
    while stop > at and _is_no_head(tokens[stop - 1].text, names):
        stop -= 1
    if stop == at:
        return None, at
    words = [each.text for each in tokens[at:stop]]
    if stop < len(tokens) and tokens[stop].sort is Sort.FIGURE:  # `barrel 7`
        spellings = (f"{'_'.join(words)}{end}" for end in _endings(tokens[stop].text))
        if name := next(filter(names.has, spellings), None):
            return Mention(Sort.NAME, name), stop + 1
    lead = [each.text for each in tokens[max(at - 4, 0) : at]]
    is_picked = bool(_PICKING.fullmatch(before)) or before[:1].isdigit()
    is_a_kind = _is_plural(words[-1]) or is_picked or before in _INDEFINITE
    is_a_kind |= (
        before not in _DEFINITE and not names.has(" ".join(words)) and "the" not in lead[-2:]
    )
    text = " ".join(
        each.written if names.has(each.written) else each.text for each in tokens[at:stop]
    )
    is_known = any(_is_a_thing(each, names) for each in words)
    extreme = before if "extreme" in vocabulary().cues_in([stem_of(before)]) else ""
    is_a_camera = words[-1] in ("camera", "cam") or names.is_a_camera(text)
    return Mention(
        Sort.WORD,
        text,
        is_a_kind,
        is_known,
        is_a_camera,
        extreme,
        not text.islower() and names.has(text),
    ), stop


def _is_noun(
    tokens: list[Token], at: int, names: Names, is_led: bool, *, is_first: bool = True
) -> bool:
    if at >= len(tokens) or tokens[at].sort is not Sort.WORD:
        return False
    known, word = vocabulary(), tokens[at].text
    if word in _SIDES:  # `the north tower`, where an author has used that word
        return is_led and word in names.words and _is_noun(tokens, at + 1, names, False)
    follows_a_name = at > 0 and tokens[at - 1].sort in (Sort.NAME, Sort.POINT)
    if word in known.never or (follows_a_name and not _is_plural(word)):
        return False
    if _is_a_storey(tokens, at) and not is_first:
        return True
    if "".join(words_of(word)) in known.doubtful or word in known.doubtful:
        following = tokens[at + 1].text if at + 1 < len(tokens) else ""
        ends_a_name = not is_first and (word in ("sign", "post", "light") or following in ("", "?"))
        is_a_verb = is_first and at and tokens[at - 1].text in ("that", "what", "which", "this")
        is_a_verb = (
            is_a_verb
            and (word.endswith("s") or tokens[at - 1].text == "that")
            and following not in ("is", "are")
        )
        is_led |= _is_plural(word) and word.removesuffix("s") not in _VERBS and not follows_a_name
        return _is_a_thing(word, names) and not is_a_verb and (is_led or ends_a_name)
    if _is_a_thing(word, _NONE):
        return True
    if known.knows(word):
        return is_led and _is_a_thing(word, names) and not _PICKING.fullmatch(word)
    if _is_a_thing(word, names):
        return True
    if word.endswith(("ly", "ed", "ing")) and not (is_led and is_first):
        return False
    if is_first and at and tokens[at - 1].text in ("what", "that") and word.endswith("s"):
        return at + 1 < len(tokens) and tokens[at + 1].text in ("are", "do", "have", "can")
    if not at:  # where an order has its verb
        following = tokens[1].text if len(tokens) > 1 else "?"
        return _is_plural(word) or following in _AFTER_NOUNS or _is_a_thing(following, names)
    return is_led or not is_first or (tokens[at - 1].text if at else "") in _BEFORE_NOUNS


def _endings(number: str) -> list[str]:
    return [f"{mark}{number.zfill(digits)}" for mark in ("_", ".", "") for digits in (1, 2, 3)]


def _is_plural(word: str) -> bool:
    is_marked = word.endswith("s") and "".join(words_of(word)) != word
    return word in _PLURALS or (is_marked and word not in _SINGULARS)


def _is_a_storey(tokens: list[Token], at: int) -> bool:
    return at < len(tokens) and tokens[at].text in ("upstairs", "downstairs")


def _is_no_head(word: str, names: Names) -> bool:
    """`Is the tower tall` mentions no tall."""
    senses = lexicon().senses.get("".join(words_of(word)))
    if not senses or word in ("upstairs", "downstairs"):
        return False
    return senses[0].kind.role is Role.QUALITY and not names.has(word)


class NoNames:
    words: frozenset[str] = frozenset()

    def has(self, text: str) -> bool:
        return False

    is_a_camera = has


_NONE = NoNames()
