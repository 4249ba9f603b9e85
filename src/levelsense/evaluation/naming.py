"""The names in an answer."""

import re
from collections.abc import Iterable
from typing import NamedTuple

_KEY = r"(?:\.[bcdfghjkmnpqstxz]{4,16})?"  # what makes a handle of a name
IDENTIFIER = re.compile(r"(?<![\w.])[^\W\d_]\w{0,200}(?:_\w{1,200}|\.\d{3}|(?<=[a-z]{3})\d+)(?!\w)")
TAKEN = "\0"
ASIDE = re.compile(r"\([^()]*\)")


class LevelNames(NamedTuple):
    """Casefolded."""

    objects: frozenset[str]
    every: frozenset[str]

    @classmethod
    def of(cls, objects: Iterable[str], others: Iterable[str] = ()) -> "LevelNames":
        own = frozenset(each.casefold() for each in objects) - {""}
        return cls(own, own | {each.casefold() for each in others})


def invented_in(answer: str, listed: Iterable[str], names: LevelNames, read: str) -> list[str]:
    """Names that are neither the level's nor in anything that the agent has `read`."""
    read, said = read.casefold(), {each.casefold(): each for each in listed}
    said |= {each.casefold(): each for each in IDENTIFIER.findall(answer)}
    return [
        spelt
        for name, spelt in said.items()
        if not (
            _word(name).search(read)
            or any(name in e and _word(name).search(e) for e in names.every)
        )
    ]


def _word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(name)}{_KEY}(?!\w|\.\d)")


def taken(text: str, names: Iterable[str]) -> tuple[str, set[str]]:
    """The text with a mark for each name, and those names. A longer one hides those in it."""
    for name in sorted((each for each in names if each in text), key=len, reverse=True):
        text = _word(name).sub(f"{TAKEN}{name.encode().hex()}{TAKEN}", text)
    text = ASIDE.sub(" ", text)
    marks = re.compile(f"{TAKEN}([0-9a-f]+){TAKEN}")
    return marks.sub(TAKEN, text), {bytes.fromhex(each).decode() for each in marks.findall(text)}
