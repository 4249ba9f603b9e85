"""Finds the answer in an agent's last words, and makes a plain value of it."""

import re
from collections.abc import Iterable
from enum import Enum
from typing import Any, NamedTuple

from levelsense.evaluation import figures
from levelsense.evaluation.bank.records import (
    Absent,
    Choice,
    Expected,
    Names,
    Number,
    Point,
    Unanswerable,
    YesNo,
)

_LABEL = re.compile(
    r"(?:^[\s>#*_`-]*(?i:(?:final |the )?answer)|\bANSWER)[*_` ]*[:\uff1a][ \t]*", re.MULTILINE
)
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
_LATEX = re.compile(r"\\(?:boxed|text|mathrm)\{([^{}]*)\}")
_DRESSING = re.compile(r"[*`$]|\\[()\[\], ]|\\(?=_)|(?<!\w)__|__(?!\w)|</?answer>")
_ASIDE = re.compile(r"\([^()]*\)")
_DOUBT = re.compile(r"\b(?:or|either|maybe|possibly|perhaps|alternatively|depends)\b", re.I)
_ADMISSION = re.compile(
    r"^(?:unknown\b|unanswerable|unsure|unclear|uncertain|undetermined|n/a|cannot$)|\bnot sure\b"
    r"|(?:cannot|can'?t|can not|unable to|not able to|could ?n[o']t|(?:im|not )possible to"
    r"|no way to|do ?n[o']t) (?:be )?(?:tell|told|know|determin|answer|say|measur)"
    r"|(?:not enough|insufficient) (?:information|data)",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    r"^(?:no|none|nothing|nowhere|zero|false|\[\]|0(?!\.\d|,\s*-?\d|\d|\s*[ck]?m(?:et\w+)?\b))(?!\w)"
    r"|\b(?:is|are|has|have|contains|found|there's) (?:no|none|0)\b|\bnot (?:found|present)\b"
    r"|(?:n't|\bnot) (?:exist|(?:have |contain |find )?any)\b",
    re.IGNORECASE,
)
_TRUTH = re.compile(r"\W*(?:(yes|true|pass|correct)|no|false|fail|incorrect)\b", re.IGNORECASE)
_BOTH = re.compile(r"\b(?:yes\W+(?:or |and )?no|no\W+(?:or |and )?yes)\W*$|maybe|depends", re.I)
_WINDS = {"N": "north", "S": "south", "E": "east", "W": "west"}
_KEY = r"(?:\.[bcdfghjkmnpqstxz]{4,16})?"  # what makes a handle of a name
_IDENTIFIER = re.compile(r"(?<![\w.])[^\W\d_][\w]*(?:_[\w]+|\.\d{3}|(?<=[a-z]{3})\d+)(?!\w)")
_PARTS = re.compile(r"[,;\n]|\band\b")
_TAKEN = "\0"
_SHORT = 200


class Unclear(Enum):
    ADMITTED = "admitted"
    HEDGED = "hedged"
    UNREADABLE = "no_answer"


class LevelNames(NamedTuple):
    """Casefolded."""

    objects: frozenset[str]
    every: frozenset[str]

    @classmethod
    def of(cls, objects: Iterable[str], others: Iterable[str] = ()) -> "LevelNames":
        own = frozenset(each.casefold() for each in objects) - {""}
        return cls(own, own | {each.casefold() for each in others})


def final_answer(said: str) -> str:
    """After the last label. With none, a reply is taken whole only if it is one short line."""
    labels = list(_LABEL.finditer(said))
    if not labels:
        return _bare(said) if "\n" not in said.strip() and len(said) <= _SHORT else ""
    lines = [each for each in said[labels[-1].end() :].split("\n") if _bare(each)]
    kept = lines[:1]
    for line in lines[1:]:
        if not (_BULLET.match(line) or kept[-1].rstrip().endswith(",")):
            break
        kept.append(line)
    return ", ".join(_bare(_BULLET.sub("", e, 1) if _BULLET.match(e) else e) for e in kept)


def is_admission(answer: str) -> bool:
    return bool(_ADMISSION.search(_ASIDE.sub("", answer).strip()))


def value_of(answer: str, expected: Expected, question: str, names: LevelNames) -> Any:
    """For `is_right`, or else an `Unclear`. The expected value itself decides nothing here."""
    if is_admission(answer):
        return "cannot" if isinstance(expected, Unanswerable) else Unclear.ADMITTED
    main = _ASIDE.sub(" ", answer).strip() or answer.strip("()")
    is_nothing = bool(_NOTHING.search(main))
    if any(map(_DOUBT.match, (each[1:].lstrip() for each in _ASIDE.findall(answer)))):
        return Unclear.HEDGED
    match expected:
        case Number(unit=unit):
            found = figures.amounts_in(main, unit, question)
            return _one(found or {0.0} if is_nothing else found, figures.is_a_bound(main, question))
        case Point():
            point = figures.coordinates_in(answer)
            if len(point) == 3 or is_nothing:
                return point
            return Unclear.HEDGED if len(point) > 3 else Unclear.UNREADABLE
        case YesNo():
            if _BOTH.search(main):
                return Unclear.HEDGED
            if truth := _TRUTH.match(main):
                return bool(truth[1])
            return False if is_nothing else Unclear.UNREADABLE
        case Choice(choices=choices):
            chosen = _chosen(main, choices)
            return _one(chosen, bool(re.search(r"(?i)^not\b|\bor\b", main))) if chosen else main
        case Names(value, allowed):
            return _named(answer, {e.casefold() for e in (*value, *allowed)}, question, names)
        case Absent() if is_nothing:
            is_hedged = re.search(r"(?i)^\w+\W+or\b|maybe|possibly|perhaps", main)
            return Unclear.HEDGED if is_hedged else []
    return "something"


def invented_in(answer: str, listed: Iterable[str], names: LevelNames, read: str) -> list[str]:
    """Names that are neither the level's nor in anything that the agent has `read`."""
    read, said = read.casefold(), {each.casefold(): each for each in listed}
    said |= {each.casefold(): each for each in _IDENTIFIER.findall(answer)}
    return [
        spelt
        for name, spelt in said.items()
        if not (
            _word(name).search(read)
            or any(name in e and _word(name).search(e) for e in names.every)
        )
    ]


def _bare(line: str) -> str:
    line = "".join(each if each.isprintable() else " " for each in line)
    line = _DRESSING.sub("", _LATEX.sub(r"\1", _LATEX.sub(r"\1", line)))
    return (
        line.replace("\u2019", "'").strip().removeprefix("<").removesuffix(">").rstrip(".").strip()
    )


def _one(values: set[Any], is_hedged: bool = False) -> Any:
    if not values:
        return Unclear.UNREADABLE
    return Unclear.HEDGED if is_hedged or len(values) > 1 else next(iter(values))


def _word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(name)}{_KEY}(?!\w|\.\d)")


def _taken(text: str, names: Iterable[str]) -> tuple[str, set[str]]:
    """The text with a mark for each name, and those names. A longer one hides those in it."""
    for name in sorted((each for each in names if each in text), key=len, reverse=True):
        text = _word(name).sub(f"{_TAKEN}{name.encode().hex()}{_TAKEN}", text)
    text = _ASIDE.sub(" ", text)
    marks = re.compile(f"{_TAKEN}([0-9a-f]+){_TAKEN}")
    return marks.sub(_TAKEN, text), {bytes.fromhex(each).decode() for each in marks.findall(text)}


def _compass(text: str) -> str:
    if re.fullmatch("(?i)[ns]?[ew]?", text):
        text = text.upper()
    text = re.sub(r"\b(?:[NS][EW]?|[EW])\b", lambda m: "".join(map(_WINDS.__getitem__, m[0])), text)
    return re.sub(r"(north|south)[\s_\u2010-\u2013-]+(east|west)", r"\1\2", text.casefold())


def _chosen(answer: str, choices: tuple[str, ...]) -> set[str]:
    spellings = {_compass(each): each for each in choices}
    winner = re.split(r"\bthan\b|, not\b", _compass(answer).replace("gray", "grey"))[0]
    known = {key.replace("gray", "grey"): each for key, each in spellings.items()}
    return {known[each] for each in _taken(winner, known)[1]}


def _named(answer: str, wanted: set[str], question: str, names: LevelNames) -> Any:
    rest, found = _taken(answer.casefold(), names.objects | wanted)
    if _DOUBT.search(rest):
        return Unclear.HEDGED
    if _NOTHING.match(rest):
        return []
    # In a sentence, the names that the question gave are not part of the answer.
    if any(part.count(_TAKEN) > 1 and re.search(r"\w", part) for part in _PARTS.split(rest)):
        found -= _taken(question.casefold(), found)[1] - wanted
    parts = [each.strip(" \"'[].") for each in _PARTS.split(rest) if _TAKEN not in each]
    strangers = [each for each in parts if each[:1].isalpha() and len(each.split()) <= 2]
    return sorted({*found, *strangers, *_IDENTIFIER.findall(rest)}) or [answer]
