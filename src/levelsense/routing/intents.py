"""Weighs what a question may be after: by its cues, and by the examples that it is like."""

import re
from collections import Counter
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array
from levelsense.level import stamps
from levelsense.routing.features import cues_of, features_of
from levelsense.routing.nouns import NoNames
from levelsense.routing.question import Question, read_question
from levelsense.routing.vocabulary import lines_of
from levelsense.store import cache as store

_STAND_INS = {"A": "A_1", "B": "B_1", "C": "Camera_1", "P": "1,2,3", "Z": "0..1,0..1", "F": "f.glb"}
_RIDGE = 0.3
_RARITY_OF_THE_UNSEEN = 2.0


class Rule(NamedTuple):
    weight: float
    wanted: list[set[str]]  # one of each
    unwanted: set[str]

    def holds(self, cues: set[str]) -> bool:
        return cues.isdisjoint(self.unwanted) and all(cues & each for each in self.wanted)


class _Fit(Struct):
    """A ridge regression from the examples' features to their intents."""

    features: list[str]
    rarities: Array
    weights: Array  # (features, intents)


class Intents:
    def __init__(self, lines: list[str]) -> None:
        self.rules: dict[str, list[Rule]] = {}
        self._examples: list[tuple[int, str]] = []
        for line in lines:
            if line.startswith("["):
                rules = self.rules[line.strip("[]")] = []
            elif line.startswith("+"):
                weight, *cues = line.split()
                wanted = [set(each.split("|")) for each in cues if each[0] != "!"]
                rules.append(Rule(float(weight), wanted, {e[1:] for e in cues if e[0] == "!"}))
            else:
                spelt = re.sub(r"\b[ABCPZF]\b", lambda found: _STAND_INS[found[0]], line)
                self._examples += [(len(self.rules) - 1, each) for each in spelt.split(" | ")]
        self.names = list(self.rules)
        self.key = f"routing-{stamps.digest(stamps.code_digest(), lines, lines_of('cues.txt'))}"
        if (fit := store.fetch(self.key, _Fit)) is None:
            store.keep(self.key, fit := self._fitted())
        self._fit, self._columns = fit, {each: at for at, each in enumerate(fit.features)}

    @cached_property
    def examples(self) -> list[Question]:
        return [read_question(text, NoNames()) for _, text in self._examples]

    @property
    def labels(self) -> Array:
        """(examples, intents)"""
        return np.eye(len(self.names), dtype=np.float32)[[index for index, _ in self._examples]]

    def scores(self, question: Question) -> Array:
        """One for each of `names`: about 1 for an example's own intent, and more with a rule."""
        columns, values = _vector(features_of(question), self._columns, self._fit.rarities)
        cues = cues_of(question)
        bonuses = [
            max((rule.weight for rule in rules if rule.holds(cues)), default=0)
            for rules in self.rules.values()
        ]
        scores: Array = values @ self._fit.weights[columns] + bonuses
        return scores

    def _fitted(self) -> _Fit:
        rows = [*map(features_of, self.examples)]
        counts = Counter(feature for row in rows for feature in row)
        columns = {feature: index for index, feature in enumerate(counts)}
        rarities = np.log(len(rows) / np.array([*counts.values()], np.float32)) + 1
        table = np.zeros((len(rows), len(counts)), np.float32)
        for index, row in enumerate(rows):
            filled, values = _vector(row, columns, rarities)
            table[index, filled] = values
        shared = table[:, [count > 1 for count in counts.values()]]  # the rest liken no two
        likeness = shared @ shared.T
        np.fill_diagonal(likeness, 1 + _RIDGE)
        return _Fit([*counts], rarities, table.T @ np.linalg.solve(likeness, self.labels))


def _vector(
    features: dict[str, float], columns: dict[str, int], rarities: Array
) -> tuple[list[int], Array]:
    """Of unit length, less the share of what no example has."""
    filled = [columns[each] for each in features if each in columns]
    values = rarities[filled] * [value for each, value in features.items() if each in columns]
    unseen = _RARITY_OF_THE_UNSEEN * np.array([v for e, v in features.items() if e not in columns])
    return filled, values / np.sqrt(values @ values + unseen @ unseen)


@cache
def intents() -> Intents:
    return Intents(lines_of("intents.txt"))
