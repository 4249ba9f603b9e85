"""The words that questions are made of, from the text files beside this."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.resources import files

from levelsense.catalog.lexicon import lexicon
from levelsense.catalog.slips import is_slip
from levelsense.catalog.words import words_of
from levelsense.notes.search import root_of

_LONGEST_WORDING = 5
# Without their endings, these would be other words.
_WHOLE = {
    "note",
    "noted",
    "finding",
    "opening",
    "heading",
    "bearing",
    "pointing",
    "lighting",
    "site",
    "here",
}
_WHOLE |= {
    "grounded",
    "framing",
    "framed",
    "connected",
    "scaled",
    "scattered",
    "doubled",
    "programming",
}


def lines_of(name: str) -> list[str]:
    text = files("levelsense.routing").joinpath(name).read_text(encoding="utf-8")
    lines = text.replace("\n  ", " ").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


@lru_cache(maxsize=16384)
def stem_of(word: str) -> str:
    """A thing keeps its ending, so that a `plane` is no plan, nor a `building` a verb."""
    singular = "".join(words_of(word)) or word
    is_whole = singular in lexicon().senses or singular in _WHOLE
    return singular if is_whole else root_of(singular)


class Vocabulary:
    def __init__(self) -> None:
        listed = dict(line.split(": ", 1) for line in lines_of("cues.txt"))
        self.never, self.doubtful, plain, self.foreign = (
            frozenset(listed.pop(f"({name})").split())
            for name in ("never", "doubtful", "plain", "foreign")
        )
        self._cues: dict[tuple[str, ...], list[str]] = defaultdict(list)
        spelt = {*self.never, *self.doubtful, *plain}
        for cue, wordings in listed.items():
            for wording in map(str.split, wordings.split(",")):
                self._cues[tuple(map(stem_of, wording))].append(cue)
                spelt.update(wording)
        examples = [line for line in lines_of("intents.txt") if line[0] not in "[+"]
        spelt.update(re.findall(r"\b[a-z]{2,}\b", " ".join(examples)))
        self._stems = frozenset(map(stem_of, spelt))
        self._by_initial: dict[str, list[str]] = defaultdict(list)
        for word in sorted(spelt):
            forms = [word, f"{word}s"]
            if word not in self.never:
                forms += [word.removesuffix("e") + ending for ending in ("ing", "ed")]
            self._by_initial[word[0]] += forms

    def knows(self, word: str) -> bool:
        return stem_of(word) in self._stems

    def corrected(self, word: str, caution: int) -> str:
        near = (e for e in self._by_initial.get(word[0], ()) if abs(len(e) - len(word)) < 2)
        return next((each for each in near if is_slip(word, each, caution=caution)), word)

    def cues_in(self, stems: Sequence[str], least_words: int = 1) -> Iterator[str]:
        for start in range(len(stems)):
            for stop in range(start + least_words, min(start + _LONGEST_WORDING, len(stems)) + 1):
                yield from self._cues.get(tuple(stems[start:stop]), ())


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()
