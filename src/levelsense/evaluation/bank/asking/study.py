"""A furnished level, as those who ask about it see it."""

import random
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from levelsense.evaluation.bank.kits import nouns, oracle
from levelsense.evaluation.bank.kits.layout import Claim, District, Item, Layout, Thing
from levelsense.evaluation.bank.kits.verdicts import COMPASS, Judge
from levelsense.evaluation.bank.kits.views import View
from levelsense.evaluation.bank.records import Names

WINDS = {letters: word.replace("_", "-") for letters, word in COMPASS.items()}
_NOUNS = (
    *("barrel", "bottle", "box", "candle", "chair", "column", "flower", "mushroom"),
    *("plate", "pot", "table", "torch", "tree"),
)
_MOST_PAIRS = 200


def names(things: Iterable[Thing]) -> tuple[str, ...]:
    return tuple(sorted(each.name for each in things))


def noun_slots(noun: str) -> dict[str, str]:
    return {"thing": noun, "things": noun + ("es" if noun.endswith(("x", "ch")) else "s")}


def pair_slots(a: Thing, b: Thing) -> dict[str, str]:
    return {"a": a.name, "b": b.name}


class Study:
    """Each method that lists things gives them in a new, seeded order."""

    def __init__(self, layout: Layout) -> None:
        self.layout, self.judge = layout, Judge(layout)
        self.random = random.Random(f"bank {layout.seed}")
        self.faulty = {each for fault in layout.faults for each in fault.things}

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        items = list(items)
        return self.random.sample(items, len(items))

    def props(self) -> list[Thing]:
        """Loose things with no fault planted in them, and that are not shut in."""
        odd = self.faulty.union(self.layout.excused)
        return self.shuffled(each for each in self.layout.having("prop", "tree") if each not in odd)

    def pairs(self) -> Iterator[tuple[Thing, Thing]]:
        props = self.props()
        for _ in range(_MOST_PAIRS):
            a, b = self.random.sample(props, 2)
            yield a, b

    def claims(self, *cases: str) -> list[Claim]:
        return self.shuffled(each for each in self.layout.claims if each.case in cases)

    def nouns(self) -> list[tuple[str, list[Thing], list[Thing]]]:
        """Each with the several things that it surely names, and all that it might."""
        return self.shuffled(each for each in self._nouns if len(each[1]) > 1)

    def plain_nouns(self) -> list[tuple[str, list[Thing]]]:
        """Those that anyone would count alike."""
        return [(noun, sure) for noun, sure, might in self.nouns() if sure == might]

    def apart(self) -> Iterator[tuple[str, list[Thing], list[Thing], Thing]]:
        """A noun as `nouns` gives it, and a thing of another kind to measure from."""
        for anchor in self.props()[:30]:
            for noun, sure, might in self.nouns()[:2]:
                if anchor not in might:
                    yield noun, sure, might, anchor

    def views(self) -> list[View]:
        return self.shuffled(self._views)

    def box(self, district: District) -> str:
        corners = self.layout.to_world(np.column_stack([district.box, np.zeros(2)]))
        (x0, y0, _), (x1, y1, _) = corners.min(axis=0), corners.max(axis=0)
        return f"{x0:.0f}..{x1:.0f},{y0:.0f}..{y1:.0f}"

    @cached_property
    def _views(self) -> list[View]:
        mesh = oracle.merged(self.layout.things)
        return [View(self.layout, camera, mesh) for camera in self.layout.cameras]

    @cached_property
    def _nouns(self) -> list[tuple[str, list[Thing], list[Thing]]]:
        found = [(noun, *nouns.named(self.layout, noun)) for noun in _NOUNS]
        # One piece that shows several barrels is one or several, as one likes.
        return [
            (noun, [each for each in sure if "stack" not in each.piece.name], might)
            for noun, sure, might in found
        ]


def judged(verdicts: dict[Thing, bool | None], sure: Iterable[Thing]) -> Names:
    """What must be named, and what may be because people could disagree."""
    must = {each for each in sure if verdicts[each]}
    may = {each for each, verdict in verdicts.items() if verdict is not False}
    return Names(names(must), names(may - must))
