"""Whether a given answer is the expected one."""

import math
import re
from typing import Any

from levelsense.evaluation.bank.records import (
    Absent,
    Choice,
    Expected,
    Names,
    Number,
    Point,
    Prose,
    Unanswerable,
    YesNo,
)

_NUMBER = re.compile(r"(?<![\w.])[-+]?\d+(?:\.\d+)?")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_METRES = {"mm": 0.001, "cm": 0.01, "km": 1000}
_TRUTHS = {"yes": True, "true": True, "pass": True, "no": False, "false": False, "fail": False}
_NOTHING = {"no", "none", "nothing", "false", "0"}
_CANNOT = {"cannot", "unknown", "unanswerable"}
_COMPASS = {
    "n": "north", "ne": "northeast", "e": "east", "se": "southeast",
    "s": "south", "sw": "southwest", "w": "west", "nw": "northwest",
}  # fmt: skip


def is_right(expected: Expected, given: Any) -> bool | None:
    """`given` is a JSON value, or a bare answer as text. None means that only a judge can tell."""
    match expected:
        case Number(value, tolerance, unit):
            number = _number(given, unit)
            return number is not None and abs(number - value) <= tolerance + 1e-9
        case Names(value, allowed):
            said, wanted = _names(given), _names(value)
            return bool(said) and wanted <= said <= wanted | _names(allowed)
        case YesNo(value):
            return _TRUTHS.get(_first_word(given)) is value
        case Choice(value):
            return _plain(given) == _plain(value)
        case Point(value, radius):
            point = numbers_in(str(given))
            return len(point) == 3 and math.dist(point, value) <= radius
        case Absent():
            return given == [] or (given is not None and _first_word(given) in _NOTHING)
        case Unanswerable():
            return _first_word(given) in _CANNOT
        case Prose():
            return None


def numbers_in(text: str) -> list[float]:
    return [float(each) for each in _NUMBER.findall(text.replace("−", "-"))]


def _number(given: Any, unit: str) -> float | None:
    """Two numbers are a hedge, and no answer."""
    if isinstance(given, int | float) and not isinstance(given, bool):
        return given
    if not isinstance(given, str):
        return None
    numbers = numbers_in(_THOUSANDS.sub("", given))
    if len(numbers) != 1:
        return 0 if not numbers and _first_word(given) == "none" else None
    other = re.search(r"\d\s*(mm|cm|km)\b", given)
    return numbers[0] * (_METRES[other[1]] if other and unit == "m" else 1)


def _names(given: Any) -> set[str]:
    parts = given if isinstance(given, list | tuple) else re.split(r"[,;\n]| and ", str(given))
    return {str(each).strip(" \t\"'`*[].").casefold() for each in parts} - {""}


def _first_word(given: Any) -> str:
    found = re.search(r"\w+(?:\.\d+)?", str(given).casefold())
    return found[0] if found else ""


def _plain(given: Any) -> str:
    letters = re.sub(
        r"[\s_\"'`*]|(?<=[a-z])-|\.$",
        "",
        str(given).casefold().removeprefix("the ").removeprefix("a "),
    )
    return _COMPASS.get(letters, letters)
