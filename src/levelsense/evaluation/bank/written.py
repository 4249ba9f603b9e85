"""The short form in which people write questions about their own levels."""

import math
import re
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from levelsense.errors import ArgumentError, check_keys
from levelsense.evaluation.bank.records import (
    Absent,
    Bank,
    Call,
    Choice,
    Expected,
    Level,
    Names,
    Number,
    Point,
    Preparation,
    Prose,
    Question,
    Reading,
    Record,
    Split,
    Unanswerable,
    YesNo,
)

MOST_QUESTIONS = 5000
_Words = Annotated[str, Meta(min_length=1, max_length=4000)]
_WORDS: dict[str, Expected] = {
    **dict.fromkeys(("yes", "true"), YesNo(True)),
    **dict.fromkeys(("no", "false"), YesNo(False)),
    "none": Absent(),
    "cannot": Unanswerable(),
}
_LIKE_A_NUMBER = re.compile(r"[-+]?\d[\d.,\s-]*(?:[ck]?m|%)?")


class _Shared(Record, frozen=True, kw_only=True):
    """May be said once, at the top of the file."""

    level: _Words | None = None
    unit: str | float | None = None
    needs: tuple[Preparation, ...] = ()
    category: _Words = "own"
    split: Split = "dev"


class _File(_Shared, frozen=True, kw_only=True):
    about: str = ""
    question: Annotated[tuple[dict[str, Any], ...], Meta(max_length=MOST_QUESTIONS)] = ()


class _Entry(_Shared, frozen=True, kw_only=True):
    id: str | int
    text: _Words
    answer: bool | float | str | list[str | float] | None = None
    tolerance: Annotated[float, Meta(ge=0)] | None = None
    allowed: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()
    rubric: _Words | None = None
    tools: tuple[str, ...] = ()
    calls: Annotated[tuple[Call, ...], Meta(max_length=2)] = ()
    read: str | Reading | None = None


def bank_from(document: dict[str, Any]) -> Bank:
    check_keys(document, _File.__struct_fields__)
    file = msgspec.convert(document, _File)
    shared = {key: document[key] for key in _Shared.__struct_fields__ if key in document}
    questions = []
    for number, own in enumerate(file.question, 1):
        fields = {"id": number} | shared | own
        try:
            check_keys(fields, _Entry.__struct_fields__)
            questions.append(_question(msgspec.convert(fields, _Entry)))
        except (ArgumentError, msgspec.ValidationError) as error:
            cause = str(error).replace("$.", "")
            raise ArgumentError(f"question {str(fields['id'])!r:.60}: {cause}") from error
    return Bank(tuple(questions), file.about)


def _question(entry: _Entry) -> Question:
    if entry.level is None:
        raise ArgumentError('it has no level; put level = "keep.glb" at the top of the file')
    return Question(
        id=str(entry.id),
        category=entry.category,
        split=entry.split,
        text=entry.text.strip(),
        level=Level(entry.level, None if entry.unit is None else str(entry.unit), entry.needs),
        expected=_expected(entry),
        calls=entry.calls,
        tools=entry.tools or tuple(each.tool for each in entry.calls[:1]),
        reading=Reading(entry.read) if isinstance(entry.read, str) else entry.read,
    )


def _expected(entry: _Entry) -> Expected:
    if (entry.answer is None) == (entry.rubric is None):
        raise ArgumentError("give either an answer, or a rubric for a judge")
    match entry.answer:
        case None:
            return Prose(str(entry.rubric))
        case answer if entry.choices:
            if answer not in entry.choices:
                raise ArgumentError(f"its answer must be one of its choices, not {answer!r:.60}")
            return Choice(str(answer), entry.choices)
        case bool(truth):
            return YesNo(truth)
        case float(number) if math.isfinite(number):
            return Number(number, entry.tolerance or 0)
        case str(text) if _LIKE_A_NUMBER.fullmatch(text.strip()):
            raise ArgumentError(f"write {text!r:.40} with no quotes or unit, like 1.5 or [1, 2, 0]")
        case str(text) if text.strip():
            return _WORDS.get(text.strip().casefold()) or Names((text,), entry.allowed)
        case []:
            return Names((), entry.allowed) if entry.allowed else Absent()
        case [float(x), float(y), float(z)] if math.isfinite(x + y + z):
            return Point((x, y, z), 1 if entry.tolerance is None else entry.tolerance)
        case list(names) if all(isinstance(each, str) for each in names):
            return Names(tuple(map(str, names)), entry.allowed)
    raise ArgumentError("its answer must be a number, true or false, a name, names, or [x, y, z]")
