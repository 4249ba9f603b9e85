"""Calls whose answers tell which version they came from, and the judging of those answers."""

import re

from tests.crowd.versions import CYCLE

_NUMBER = r"~?(-?[\d.]+\d|\d)"


def _east(k):
    return 20 + k


def _height(k):
    return 10 + k


def _crates(k):
    return 3 + k


def _middle(k):
    return _height(k) / 2


_POSE = {r"Tower pose \[#": _east, r"Tower bound \[2.00×2.00×#": _height}
_COUNT = {"matches count #": _crates}
_LOCATED = {r"Tower located_at \[#": _east, r"Tower located_at \[\S+ \S+ #": _middle}

# A tool, its arguments, and for each pattern the number that stands at # in version k.
QUESTIONS = [
    ("status", {}, {"level count #": lambda k: 13 + k, r"level bbox .*-1.00\.\.#": _height}),
    (
        "describe_region",
        {"lod": 2},
        {"Crate count #": _crates, r"Tower count 1 \(size=#": _height},
    ),
    ("describe_region", {"lod": 1}, _LOCATED),
    ("describe_region", {"lod": 0, "region": "15..70,-5..5"}, _POSE),
    ("expand", {"handle": "Tower"}, _POSE),
    ("find", {"what": "crate"}, _COUNT),
    ("find", {"what": "tallest tower"}, _LOCATED),
    ("find", {"what": "crate", "relation": "on", "anchor": "Ground"}, _COUNT),
    ("guide", {"question": "How many crates are there?", "run": True}, _COUNT),
    (
        "relate",
        {"a": "Tower", "b": "Well"},
        {"Tower distance #": lambda k: _east(k) - 2, "centre_up=#": lambda k: _middle(k) - 0.5},
    ),
    ("compare", {"a": "Tower", "b": "Well"}, {r"compared height \(a=#": _height}),
    ("audit", {"checks": "floating"}, {r"\[Barrel\] \(gap=#": lambda k: 1 + k / 10}),
    ("find_opening", {}, {r"passable. \(width=#": lambda k: 1}),
    (
        "find_path",
        {"start": "3,0,0", "end": "Tower"},
        {r"only touched from below.*height=#": _height},
    ),
    (
        "capture_view",
        {"eye": "10,0,5", "look_at": "100,0,5", "size": "65x37", "pixel": "32,18"},
        {r"pixel hit Tower .*? point=\[#": lambda k: _east(k) - 1},
    ),
    ("fly_to", {"target": "Tower"}, {"Tower framed PASS.*visible=#": lambda k: 100}),
    (
        "verify",
        {"claims": "Tower height 1..2; Tower within 1 m of Well"},
        {r"\(height=#": _height, r"\(gap=#": lambda k: _east(k) - 2},
    ),
    (
        "place",
        {"object": "Barrel", "relation": "on", "anchor": "Tower", "dry_run": True},
        {r"placed \[#": _east, r"placed \[\S+ \S+ #": lambda k: _height(k) + 0.5},
    ),
    ("search_atlas", {"text": "well"}, {"place_# matched .*target=Well": lambda k: 1}),
    (
        "remember",
        {"text": "Seen from the road", "at": "Tower", "kind": "state"},
        {r"at=\[#": _east, r"at=\[\S+ \S+ #": _middle},
    ),
]


def verdict(facts, text, is_error, oldest, newest):
    """`oldest` was whole before the call began, and `newest` was begun before it ended."""
    if text.startswith("not ready yet"):
        return "not ready"
    if is_error:
        return "internal error" if "internal error" in text else "refused"
    found = [re.search(pattern.replace("#", _NUMBER), text) for pattern in facts]
    if not all(found):
        return "unreadable"
    fitting = {
        k
        for k in range(CYCLE)
        if all(abs(float(m[1]) - f(k)) < 0.04 for m, f in zip(found, facts.values(), strict=True))
    }
    if any(number % CYCLE in fitting for number in range(oldest, newest + 1)):
        return "right"
    return "stale" if fitting else "torn"
