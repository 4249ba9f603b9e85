"""Takes an answer from a reply's JSON, and looks for it in the reply's text."""

import re
from typing import Any

from levelsense.evaluation.bank.judging import is_right, numbers_in
from levelsense.evaluation.bank.records import (
    Absent,
    Call,
    Choice,
    Expected,
    Names,
    Number,
    Point,
    Prose,
    Reading,
    Unanswerable,
    YesNo,
)


def filled(call: Call, earlier: dict[str, Any]) -> dict[str, Any]:
    """Its arguments, given the reply before."""
    return {
        name: read_answer(Reading(value[1:]), earlier) if str(value).startswith("$") else value
        for name, value in call.arguments.items()
    }


def read_answer(reading: Reading, reply: dict[str, Any]) -> Any:
    """None where the reply has nothing under the key."""
    value: Any = reply
    for key in reading.key.split("."):
        value = _under(value, key, reading.where)
    if value is None:
        return None
    if reading.has:
        return any(each in reading.has for each in _listed(value))
    if reading.take == "count":
        return len(_listed(value))
    if reading.take == "any":
        return bool(value)
    if reading.take == "first":
        value = next(iter(_listed(value)), None)
    if isinstance(value, str):
        return reading.means.get(value, value)
    return value * reading.scale if isinstance(value, int | float) and reading.scale != 1 else value


def _listed(value: Any) -> list[Any]:
    """A table stands for its keys."""
    return list(value) if isinstance(value, list | dict) else [value]


def _under(value: Any, key: str, where: dict[str, tuple[str, ...]]) -> Any:
    if not isinstance(value, list):
        return value.get(key) if isinstance(value, dict) else None
    if key.isdecimal():
        return value[int(key)] if int(key) < len(value) else None
    found: list[Any] = []
    for row in (each for each in value if isinstance(each, dict)):
        if all(any(v in wanted for v in _listed(row.get(k))) for k, wanted in where.items()):
            cell = row.get(key)
            are_names = isinstance(cell, list) and all(isinstance(each, str) for each in cell)
            found += _listed(cell) if are_names else [cell]
    return found


def is_in_text(expected: Expected, reading: Reading, given: Any, text: str) -> bool:
    """Whether one who had only the text could give this answer."""
    match expected:
        case Number():
            rounding = max(0.05 * abs(given), 0.01)
            alike = (each for each in _figures(text) if abs(each - given) <= rounding)
            return any(is_right(expected, each) for each in alike)
        case Names():
            return all(_has_word(text, str(each)) for each in _listed(given))
        case YesNo(value):
            lines = text.splitlines()
            return not reading.sign or value == any(
                all(words in line for words in reading.sign) for line in lines
            )
        case Choice():
            spellings = [word for word, meant in reading.means.items() if meant == given]
            return any(_has_word(text, each) for each in spellings or [given])
        case Point():
            return any(is_right(expected, each) for each in re.findall(r"\[[^\]]*\]m", text))
        case Absent():
            return _has_word(text, "none") or _has_word(text, "count 0")
        case Prose(_, mentions):
            return all(each in text for each in mentions)
        case Unanswerable():
            return False


def _figures(text: str) -> list[float]:
    """A size such as 2×3×1 is three."""
    return numbers_in(text.replace("×", " "))


def _has_word(text: str, word: str) -> bool:
    return re.search(rf"(?<![\w.]){re.escape(word)}(?!\w|\.\w)", text) is not None
