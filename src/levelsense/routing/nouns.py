"""Tells which words of a question name things. A level's own words count as the lexicon's do."""

from collections.abc import Container
from typing import Protocol

from levelsense.catalog.lexicon import ENGLISH, Role, lexicon
from levelsense.catalog.superlatives import MEASURES
from levelsense.catalog.words import words_of
from levelsense.routing.tokens import Sort, Token
from levelsense.routing.vocabulary import vocabulary

DEFINITE = {"the", "this", "that", "my", "our", "its"}
INDEFINITE = {"a", "an", "any", "some", "many", "much", "no", "every", "each", "all", "which"}
_PICKING = {
    "what",
    "whichever",
    "first",
    "closest",
    "nearest",
    "farthest",
    "furthest",
    "remotest",
    *MEASURES,
}
_BEFORE_NOUNS = {"of", "for", "there", "find", "locate", "count", "have", "are"}
_AFTER_NOUNS = {"", "?", "count", "location", "position", "total", "anywhere"}
_VERBS = {"stand", "block", "rest", "face", "support", "cover", "bear", "sink", "mount", "fire"}
_PLURALS = {"people", "men", "women", "children", "furniture", "foliage", "vegetation"}
_STOREYS = {"upstairs", "downstairs"}
_SINGULARS = {"stairs", "steps", "ruins", "barracks", *_STOREYS}
_SIDES = {"north", "south", "east", "west", "left", "right", "top", "bottom", "high", "low", "back"}
_MISTAKEN = {"closet": "closest", "angel": "angle"}  # slips that are words themselves


class Names(Protocol):
    """What a level calls its things."""

    @property
    def words(self) -> Container[str]: ...
    def has(self, text: str) -> bool: ...
    def is_a_camera(self, text: str) -> bool: ...


class NoNames:
    words: frozenset[str] = frozenset()

    def has(self, text: str) -> bool:
        return False

    is_a_camera = has


def is_plural(word: str) -> bool:
    is_marked = word.endswith("s") and _singular(word) != word
    return word in _PLURALS or (is_marked and word not in _SINGULARS)


def is_picking(word: str) -> bool:
    """As `nearest` and `3` are, before a noun."""
    return word in _PICKING or word[:1].isdigit()


def is_in_lexicon(word: str) -> bool:
    senses = lexicon().senses.get(_singular(word))
    return bool(senses and senses[0].language == ENGLISH)


def _singular(word: str) -> str:
    return "".join(words_of(word))


class Nouns:
    def __init__(self, tokens: list[Token], names: Names) -> None:
        self.tokens, self._names = tokens, names
        self.tokens = [each._replace(text=self._meant(at)) for at, each in enumerate(tokens)]

    def text(self, at: int) -> str:
        return self.tokens[at].text if 0 <= at < len(self.tokens) else ""

    def is_a_thing(self, word: str) -> bool:
        return is_in_lexicon(word) or _singular(word) in self._names.words

    def end_of_phrase(self, start: int) -> int:
        """`start` itself, where no noun phrase begins there."""
        stop = start
        while self.is_a_noun(stop, is_first=stop == start):
            stop += 1
            if is_plural(self.text(stop - 1)) and self.text(stop) not in _STOREYS:
                break
        while stop > start and self._is_a_quality(self.text(stop - 1)):  # `is the tower tall`
            stop -= 1
        return stop

    def is_a_noun(self, at: int, *, is_first: bool = True) -> bool:
        if at >= len(self.tokens) or self.tokens[at].sort is not Sort.WORD:
            return False
        known, (before, word, after) = vocabulary(), map(self.text, (at - 1, at, at + 1))
        is_led = is_first and (before in DEFINITE | INDEFINITE or is_picking(before))
        if word in _SIDES:  # `the north tower`, where an author has used that word
            return is_led and word in self._names.words and self.is_a_noun(at + 1, is_first=False)
        follows_a_name = at > 0 and self.tokens[at - 1].sort in (Sort.NAME, Sort.POINT)
        if word in known.never or word in _PICKING or (follows_a_name and not is_plural(word)):
            return False
        if word in _STOREYS:
            return not is_first or (before in ("is", "or", "than") and self._names.has(word))
        if not known.doubtful.isdisjoint([word, _singular(word)]):
            return self.is_a_thing(word) and self._is_used_as_a_noun(at, is_first, is_led)
        if is_in_lexicon(word):
            return True
        if known.knows(word) or self.is_a_thing(word):
            return self.is_a_thing(word) and (is_led or not known.knows(word))
        if word.endswith(("ly", "ed", "ing")) and not is_led:
            return False
        if is_first and before in ("what", "that") and word.endswith("s"):
            return after in ("are", "do", "have", "can")
        if not at:  # where an order has its verb
            return is_plural(word) or after in _AFTER_NOUNS or self.is_a_thing(after)
        return is_led or not is_first or before in _BEFORE_NOUNS

    def _is_used_as_a_noun(self, at: int, is_first: bool, is_led: bool) -> bool:
        before, word, after = map(self.text, (at - 1, at, at + 1))
        if not is_first:
            return word in ("sign", "post", "light") or after in ("", "?") or is_plural(word)
        if before in ("that", "what", "which", "this") and (
            is_plural(word) or before in ("that", "what") or word == "can"
        ):
            return after in ("is", "are")
        is_an_end = before in ("from", "between", "distance") and after in ("to", "and", "->")
        is_an_end |= before == "to" and after in ("", "?") and word not in _VERBS
        return is_led or is_an_end or (is_plural(word) and _singular(word) not in _VERBS)

    def _is_a_quality(self, word: str) -> bool:
        senses = lexicon().senses.get(_singular(word))
        is_quality = bool(senses and senses[0].kind.role is Role.QUALITY)
        return is_quality and word not in _STOREYS and not self._names.has(word)

    def _meant(self, at: int) -> str:
        """Slips in the words round the things are put right. `find` sees to those in things."""
        known, word = vocabulary(), self.text(at)
        if self.tokens[at].sort is not Sort.WORD or known.knows(word):
            return word
        if word in _MISTAKEN and word not in self._names.words:
            is_misplaced = self.text(at + 1) == "to" or self.is_a_thing(self.text(at + 1))
            return _MISTAKEN[word] if is_misplaced else word
        if lexicon().knows(word) or self.is_a_thing(word):
            return word
        # `A drone` may well be meant, though it is nearly `done`.
        return known.corrected(word, caution=0 if self.text(at - 1) in INDEFINITE else -1)
