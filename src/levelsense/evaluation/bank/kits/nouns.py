"""What people would call the pieces."""

import re

from levelsense.evaluation.bank.kits.layout import Layout, Thing

# Names that a word may also fairly match.
KIN = {
    "chest": "trunk|box|crate",
    "barrel": "keg",
    "box": "crate|chest|trunk",
    "crate": "box|chest|trunk",
    "chair": "stool",
    "stool": "chair",
    "trunk": "chest|box|crate",
    "rock": "stone",
    "stone": "rock",
    "candle": "torch|lantern",
    "lantern": "torch|candle",
    "tree": "stump|log",
    "stump": "log|tree",
    "log": "stump",
    "column": "pillar",
    "cup": "bottle|plate",
    "plate": "cup",
}


def word(thing: Thing) -> str:
    return thing.piece.name.split("_")[0]


def named(layout: Layout, what: str) -> tuple[list[Thing], list[Thing]]:
    """The things that a word surely names, and all that it might."""
    pattern = re.compile("|".join([what, KIN.get(what, what)]))
    might = [each for each in layout.things if pattern.search(each.piece.name)]
    return [each for each in might if word(each) == what], might
