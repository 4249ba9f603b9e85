"""The kinds of question, and the ways in which people ask them."""

from functools import cache
from importlib.resources import files

import msgspec

from levelsense.evaluation.bank.records import Record, Split

SAMPLE_SLOTS = {
    "a": "barrel_small.003",
    "b": "table_medium.001",
    "thing": "barrel",
    "things": "barrels",
    "other": "table",
    "absent": "car",
    "absents": "cars",
    "camera": "Camera_Gate",
    "point": "12.5,-40,1",
    "start": "3,8.5,0",
    "end": "-14,22,3.2",
    "box": "0..20,-10..15",
    "other_box": "30..50,-10..15",
    "direction": "north-east",
    "n": "5",
    "low": "0.7",
    "high": "0.9",
    "place": "a tent by a campfire",
}


class Kind(Record, frozen=True):
    category: str
    tools: tuple[str, ...]


class Example(Record, frozen=True):
    """A phrasing with `SAMPLE_SLOTS` filled in, for trying a router without a level."""

    kind: str
    category: str
    tools: tuple[str, ...]
    text: str


@cache
def kinds() -> dict[str, Kind]:
    groups = msgspec.toml.decode(_text("kinds"), type=dict[str, dict[str, tuple[str, ...]]])
    return {
        name: Kind(category, tools)
        for category, group in groups.items()
        for name, tools in group.items()
    }


@cache
def templates(split: Split) -> dict[str, list[str]]:
    """By kind, with slots in braces."""
    return msgspec.toml.decode(_text(split), type=dict[str, list[str]])


def examples(split: Split) -> list[Example]:
    return [
        Example(name, kind.category, kind.tools, template.format_map(SAMPLE_SLOTS))
        for name, kind in kinds().items()
        for template in templates(split)[name]
    ]


def _text(name: str) -> str:
    return files(__package__).joinpath(f"{name}.toml").read_text("utf-8")
