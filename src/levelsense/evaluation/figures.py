"""Numbers, as models write them."""

import re

from levelsense.settings import UNITS

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_VALUES = {word: value for value, word in enumerate(_SMALL.split())}
_VALUES |= {word: 10 * value for value, word in enumerate(_TENS.split(), 2)}
_SPELT = re.compile(
    rf"\b(?:({_TENS.replace(' ', '|')})[ -](?=(?:{'|'.join(_SMALL.split()[1:10])})\b))?"
    rf"({'|'.join(_VALUES)})\b"
)
_LENGTHS = {
    r"mm|millimet(?:er|re)s?": UNITS["mm"],
    r"cm|centimet(?:er|re)s?|uu|unreal units": UNITS["cm"],
    r"km|kilomet(?:er|re)s?": UNITS["km"],
    r"m|met(?:er|re)s?": UNITS["m"],
    r"ft|feet|foot": UNITS["ft"],
    r"inch(?:es)?": UNITS["in"],
    r"yd|yards?": 3 * UNITS["ft"],
}
_AMOUNT = re.compile(
    r"(?<![\w.])([-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)"
    rf"(?:\s*({'|'.join(_LENGTHS)}|%|percent|hundred|thousand|million|k)(?!\w))?"
)
_ASKED_IN = re.compile(rf"\b(?:in|how many) ({'|'.join(_LENGTHS)})\b")
_MULTIPLES = {"hundred": 100, "k": 1e3, "thousand": 1e3, "million": 1e6}
_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}(?:[, \u202f\u00a0]\d{3})+(?!\d)")
_DECIMAL_COMMA = re.compile(rf"(?<=\d),(?=\d+\s*(?:{'|'.join(_LENGTHS)})\b)")
_ALTERNATIVES = re.compile(r"(\w+) (?:or|to) (\w+)")
_BOUND = re.compile(
    r"(?:at (?:least|most)|(?:more|less|fewer) than|up to|over|under|[<>≤≥]=?)\s*\d+"
    r"|\d\s*(?:\+|or (?:more|less|fewer))"
)


def amounts_in(text: str, unit: str, question: str) -> set[float]:
    """In `unit`. One that the question gave in the same words is an echo, and is left out."""
    text, question = _plain(text), _plain(question)
    unit = unit or next(iter(_ASKED_IN.findall(question)), "m")  # a written bank states none
    found = list(_AMOUNT.finditer(text))
    own = [each for each in found if not _is_echo(text, each, question)]
    # Beside digits, a word is seldom an amount: `the two are 3 m apart`.
    words = " ".join(map(" ".join, _ALTERNATIVES.findall(text))) if own else text
    own = [*own, *_AMOUNT.finditer(_SPELT.sub(_digits, _AMOUNT.sub("", words)))] or found
    return {float(f"{_converted(each, unit):.6e}") if each[2] else float(each[1]) for each in own}


def is_a_bound(text: str, question: str) -> bool:
    """As in `at least 3`, which is true of many levels."""
    return any(each not in _plain(question) for each in _BOUND.findall(_plain(text)))


def coordinates_in(text: str) -> list[float]:
    """In metres. A unit after the last is that of all three."""
    found = list(_AMOUNT.finditer(re.sub(r"[)\]]", "", text.casefold().replace("−", "-"))))
    shared = _metres_in(found[-1][2]) if found else None
    return [float(each[1]) * (_metres_in(each[2]) or shared or 1) for each in found]


def _plain(text: str) -> str:
    text = text.casefold().replace("−", "-")
    return _DECIMAL_COMMA.sub(".", _THOUSANDS.sub(lambda m: re.sub(r"\D", "", m[0]), text))


def _digits(found: re.Match[str]) -> str:
    return str(_VALUES.get(found[1], 0) + _VALUES[found[2]])


def _is_echo(text: str, amount: re.Match[str], question: str) -> bool:
    before = re.search(r"[^\W\d]+ $", text[max(amount.start() - 40, 0) : amount.start()])
    if not before or before[0] in ("or ", "to ", "and "):
        return False
    return bool(re.search(rf"\b{re.escape(before[0] + amount[1])}(?!\.?\d)", question))


def _metres_in(unit: str | None) -> float | None:
    return next((each for name, each in _LENGTHS.items() if re.fullmatch(name, unit or "")), None)


def _converted(amount: re.Match[str], unit: str) -> float:
    value, given = float(amount[1]), amount[2]
    if given in ("%", "percent"):
        return value if unit in ("%", "percent") else value / 100
    if (metres := _metres_in(given)) and (wanted := _metres_in(unit.casefold())):
        return value * metres / wanted
    return value * _MULTIPLES.get(given, 1)
