"""Finds the answer in an agent's last words, and makes a plain value of it."""

import re
from enum import Enum
from typing import Any

from levelsense.evaluation import figures
from levelsense.evaluation.bank.judging import numbers_in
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
from levelsense.evaluation.naming import ASIDE, IDENTIFIER, TAKEN, LevelNames, taken

_LABEL = re.compile(
    r"(?:^[\s>#*_`-]*(?i:(?:final |the )?answer)|\bANSWER)[*_` ]*[:\uff1a][ \t]*", re.MULTILINE
)
_BULLET = re.compile(r"\s*(?:[-*•]|\d+[.)])\s+")
_LATEX = re.compile(r"\\(?:boxed|text|mathrm)\{([^{}]*)\}")
_DRESSING = re.compile(r"[*`$]|\\[()\[\], ]|\\(?=_)|(?<!\w)__|__(?!\w)|</?answer>")
_DOUBT = re.compile(r"\b(?:or|either|maybe|possibly|perhaps|alternatively|depends)\b", re.I)
_ADMISSION = re.compile(
    r"^(?:unknown\b|unanswerable|unsure|unclear|uncertain|undetermined|n/a|cannot$)|\bnot sure\b"
    r"|(?:cannot|can'?t|can not|unable to|not able to|could ?n[o']t|(?:im|not )possible to"
    r"|no way to|do ?n[o']t) (?:be )?(?:tell|told|know|determin|answer|say|measur|provid)"
    r"|(?:not enough|insufficient|\bno) (?:information|data|idea|clue)\b"
    # These begin as a denial does.
    r"|^(?:no (?:answer|access|tools?\b(?! (?:is|are|on|in)\b)|way (?:of|to) (?:check|count|know))"
    r"|none of (?:the|my) (?:tool|call)s|fail(?:ed)? to\b)",
    re.IGNORECASE,
)
_NOTHING = re.compile(
    r"^(?:no|none|nothing|nowhere|zero|false|\[\]|0(?!\.\d|,\s*-?\d|\d|\s*[ck]?m(?:et\w+)?\b))(?!\w)"
    r"|\b(?:is|are|has|have|contains|found|there's) (?:no|none|0)\b(?! other| more|\.\d)"
    r"|\bnot (?:found|present)\b"
    r"|(?:n't|\bnot) (?:exist|(?:have |contain |find )?any)\b",
    re.IGNORECASE,
)
_TRUTH = re.compile(
    r"\W*(?:(yes|yep|true|pass|correct(?! answer))|no|nope|false|fail|incorrect)\b", re.IGNORECASE
)
_BOTH = re.compile(
    r"\b(?:yes|true)\b.*\b(?:no|false)\W*$|\b(?:no|false)\b.*\b(?:yes|true)\b|maybe|depends", re.I
)
_SECOND_THOUGHT = re.compile(
    r"\?|\b(?:guess\w*|actually|as likely|(?:could|might|may) (?:also |well )?be)\b", re.IGNORECASE
)
_RULED_OUT = re.compile(
    r"(?:^|\bis )not\b(?! found| present)|\bisn't\b|\b(?:anything|all) (?:but|except)\b"
    r"|\bopposite of\b",
    re.IGNORECASE,
)
_VERDICT_FIRST = re.compile(r"(?:yes|no)[,.:;] (?!i\b|sorry)", re.IGNORECASE)
_SOMETHING = re.compile(r"^yes\b|^there (?:is|are) (?:an?|one|two|three|[1-9])", re.IGNORECASE)
_WINDS = {"N": "north", "S": "south", "E": "east", "W": "west"}
_PARTS = re.compile(r"[,;\n]|\band\b")
_SHORT, _LONGEST = 200, 8000


class Unclear(Enum):
    ADMITTED = "admitted"
    HEDGED = "hedged"
    UNREADABLE = "no_answer"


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
    return bool(_ADMISSION.search(ASIDE.sub("", answer).strip()))


def value_of(answer: str, expected: Expected, question: str, names: LevelNames) -> Any:
    """For `is_right`, or else an `Unclear`. The expected value itself decides nothing here."""
    if len(answer) > _LONGEST:
        return Unclear.UNREADABLE
    if isinstance(expected, Unanswerable) and is_admission(answer):
        is_guessed = {*numbers_in(answer)} - {*numbers_in(question)}
        return Unclear.HEDGED if is_guessed else "cannot"
    if is_admission(answer) and not (isinstance(expected, YesNo) and _VERDICT_FIRST.match(answer)):
        return Unclear.ADMITTED
    main = ASIDE.sub(" ", answer).strip() or answer.strip("()")
    is_nothing = bool(_NOTHING.search(main)) and not _SOMETHING.match(main)
    if _SECOND_THOUGHT.search(answer):
        return Unclear.HEDGED
    # To say what it is not is to leave every other answer open.
    is_open = isinstance(expected, Number | Choice | Names) and not is_nothing
    if is_open and _RULED_OUT.search(re.split(r"[,;:] ", main)[0]):
        return Unclear.HEDGED
    if any(map(_DOUBT.match, (each[1:].lstrip() for each in ASIDE.findall(answer)))):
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
            chosen = _chosen(main, choices) or _by_turn(main, choices, question)
            return _one(chosen, bool(re.search(r"(?i)\bor\b", main))) if chosen else main
        case Names(value, allowed):
            return _named(answer, {e.casefold() for e in (*value, *allowed)}, question, names)
        case Absent() if is_nothing:
            is_hedged = re.search(r"(?i)^\w+\W+or\b|maybe|possibly|perhaps", main)
            return Unclear.HEDGED if is_hedged else []
    return "something"


def _bare(line: str) -> str:
    line = "".join(each if each.isprintable() else " " for each in line)
    line = _DRESSING.sub("", _LATEX.sub(r"\1", _LATEX.sub(r"\1", line)))
    line = line.replace("\u2019", "'").strip()
    return line.removeprefix("<").removesuffix(">").rstrip(".").strip()


def _one(values: set[Any], is_hedged: bool = False) -> Any:
    if not values:
        return Unclear.UNREADABLE
    return Unclear.HEDGED if is_hedged or len(values) > 1 else next(iter(values))


def _respelt(text: str) -> str:
    if re.fullmatch("(?i)[ns]?[ew]?", text):
        text = text.upper()
    text = re.sub(r"\b(?:[NS][EW]?|[EW])\b", lambda m: "".join(map(_WINDS.__getitem__, m[0])), text)
    text = re.sub(r"(?<=\d),\s+(?=-?\d)", ",", text.replace("−", "-"))  # a box is a choice too
    text = re.sub(r"(?<=th|st)wards?\b", "", text.casefold()).replace("gray", "grey")
    return re.sub(r"(north|south)[\s_\u2010-\u2013-]+(east|west)", r"\1\2", text)


def _chosen(answer: str, choices: tuple[str, ...]) -> set[str]:
    known = {_respelt(each): each for each in choices}
    winner = re.split(r"\bthan\b|, not\b", _respelt(answer))[0]
    return {known[each] for each in taken(winner, known)[1]}


def _by_turn(answer: str, choices: tuple[str, ...], question: str) -> set[str]:
    """As in `the second`, of two that the question names."""
    if len(choices) != 2 or not all(each in question for each in choices):
        return set()
    first, second = sorted(choices, key=question.index)
    turns = {"first": first, "former": first, "second": second, "latter": second}
    return {turns[each] for each in re.findall(r"\w+", answer.casefold()) if each in turns}


def _named(answer: str, wanted: set[str], question: str, names: LevelNames) -> Any:
    answer = re.split(r", (?:and )?not\b", answer)[0]
    rest, found = taken(answer.casefold(), names.objects | wanted)
    if _DOUBT.search(rest):
        return Unclear.HEDGED
    if _NOTHING.match(rest):
        return []
    if not found and (_TRUTH.fullmatch(rest) or not re.search(r"[^\W\d]", rest)):
        return Unclear.UNREADABLE
    # In a sentence, the names that the question gave are not part of the answer.
    if any(part.count(TAKEN) > 1 and re.search(r"\w", part) for part in _PARTS.split(rest)):
        found -= taken(question.casefold(), found)[1] - wanted
    parts = [each.strip(" \"'[].") for each in _PARTS.split(rest) if TAKEN not in each]
    strangers = [each for each in parts if each[:1].isalpha() and len(each.split()) <= 2]
    return sorted({*found, *strangers, *IDENTIFIER.findall(rest)}) or [answer]
