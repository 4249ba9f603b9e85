"""Weighs what a question may be after: by its cues, and by the examples that it is like."""

import re
from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.routing.question import Mention, NoNames, Question, read_question
from levelsense.routing.tokens import Sort
from levelsense.routing.vocabulary import lines_of, stem_of, vocabulary

_STAND_INS = {"A": "A_1", "B": "B_1", "C": "Camera_1", "P": "1,2,3", "Z": "0..1,0..1", "F": "f.glb"}
_POLITE = (
    r"(?:(?:please|pls|now|ok|hey|just|(?:can|could|would|will) you"
    r"|i (?:want|need) (?:you )?to) (?:, )?)*"
)
_OPENINGS = {
    "asks": re.compile(
        r"(?:^|[,.:] )(?:what|which|where|how|who|why|is|are|does|did|any|list|show)\b"
    ),
    "whether": re.compile(
        r"(?:^|[,.:] )(?:is|are|does|do|can|could|would|will|has) |\b(?:whether|yes or no)\b"
    ),
    "order": re.compile(
        rf"^{_POLITE}(?!(?:what|which|where|how|who|why|is|are|does"
        rf"|did|can|could|any|i|my|the|if|we|"
        r"there|in|on|of|from|tell|find|list|show|give|count|check"
        r"|name|confirm|verify)\b)[a-z]+ (?!of\b)"
    ),
}
_ABOUT_SPACE = {
    *("room", "cave", "terrain", "opening", "lighting", "volume", "screen", "picture", "walk"),
    *("plan", "notes", "pattern", "audio", "logic", "engine", "somewhere", "assembly"),
}
_IDLE = {"howto", "or", "more", "extreme", "check", "distance", "size"}  # as common in talk of anything
_UNTELLING = {"the", "a", "an", "please", "?", ".", "!", ","}
_WEIGHTS = {"word": 1.0, "pair": 0.7, "cue": 1.6, "cues": 0.6}
_RIDGE = 0.3


class Rule(NamedTuple):
    weight: float
    wanted: list[set[str]]  # one of each
    unwanted: set[str]


def is_a_subject(mention: Mention) -> bool:
    """`The rooms` and `the terrain` say what is asked, more than of what."""
    return (
        not mention.head
        or mention.is_a_name
        or _ABOUT_SPACE.isdisjoint(vocabulary().cues_in([mention.head]))
    )


def _shape(mention: Mention) -> str:
    if mention.is_a_camera:
        return "cam"
    return (
        mention.sort
        if mention.sort in (Sort.POINT, Sort.BOX)
        else ("one", "kind")[mention.is_a_kind]
    )


def telling(question: Question) -> list[Mention]:
    """Beside names, and things that are known, other nouns are more often talk."""
    things = [each for each in question.mentions if is_a_subject(each)]
    written = [each for each in things if each.sort is not Sort.WORD]
    picked = question.after("which|what|how many|closest|nearest")
    kept = written if len(written) > 1 else [each for each in things if each.is_known] or things
    return [each for each in things if each in kept or each is picked]


def cues_of(question: Question) -> set[str]:
    """Those of its words, and those of its form."""
    things = telling(question)
    places = [each for each in things if not each.is_a_kind and each.is_known]
    cues = {*question.cues, *map(_shape, things)}
    cues.add("pair" if len(places) > 1 else "single" if places else "kinds" if things else "none")
    sorts = [each.sort for each in things]
    if not any(each.is_known for each in question.mentions):
        cues.add("strange" if question.cues <= _IDLE else "abstract")
    cues.update({Sort.NAME} & {*sorts})
    cues.update(f"{sort}s" for sort in (Sort.NAME, Sort.POINT) if sorts.count(sort) > 1)
    cues.update(e.sort for e in question.parts if e.sort in (Sort.FILE, Sort.IMAGE, Sort.FIGURE))
    return cues | {name for name, pattern in _OPENINGS.items() if pattern.search(question.frame)}


def _features(question: Question) -> dict[str, float]:
    words, things = ["^"], telling(question)
    for part in question.parts:
        if isinstance(part, Mention):
            words.append(f"<{_shape(part)}>" if part in things else part.head)
        elif part.text not in _UNTELLING:
            words.append(stem_of(part.text) if part.sort is Sort.WORD else f"<{part.sort}>")
    cues = sorted(cues_of(question))
    groups = {
        "word": words[1:],
        "pair": map(" ".join, pairwise([*words, "$"])),
        "cue": cues,
        "cues": map(" ".join, combinations(cues, 2)),
    }
    return {f"{group} {each}": _WEIGHTS[group] for group, found in groups.items() for each in found}


class Intents:
    """Ridge regression over the examples. They are few, so it is solved for when first needed."""

    def __init__(self, examples: list[tuple[str, str]], rules: dict[str, list[Rule]]) -> None:
        self._rules, self.names = rules, list(rules)
        self.examples = [read_question(text, NoNames()) for _, text in examples]
        self.labels = np.array([[e == name for e in rules] for name, _ in examples], np.float32)
        rows = [*map(_features, self.examples)]
        counts = Counter(feature for row in rows for feature in row)
        self._columns = {feature: index for index, feature in enumerate(counts)}
        self._rarities = np.log(len(rows) / np.array([*counts.values()], np.float32)) + 1
        table = np.zeros((len(rows), len(counts)), np.float32)
        for values, row in zip(table, rows, strict=True):
            columns, weights = self._vector(row)
            values[columns] = weights
        shared = table[:, [count > 1 for count in counts.values()]]  # the rest liken no two
        likeness = shared @ shared.T
        np.fill_diagonal(likeness, 1 + _RIDGE)
        self._weights = table.T @ np.linalg.solve(likeness, self.labels)

    def _vector(self, features: dict[str, float]) -> tuple[list[int], Array]:
        """Of unit length, less the share of what no example has."""
        known = [each for each in features if each in self._columns]
        columns = [self._columns[each] for each in known]
        weights = self._rarities[columns] * [features[each] for each in known]
        unknown = sum(4 * value**2 for each, value in features.items() if each not in self._columns)
        return columns, weights / np.sqrt(weights @ weights + unknown)

    def scores(self, question: Question) -> Array:
        """One for each of `names`: about 1 for an example's own intent, and more with a rule."""
        columns, weights = self._vector(_features(question))
        scores: Array = weights @ self._weights[columns]
        cues = cues_of(question)
        for index, rules in enumerate(self._rules.values()):
            met = [
                rule.weight
                for rule in rules
                if cues.isdisjoint(rule.unwanted) and all(cues & each for each in rule.wanted)
            ]
            scores[index] += max(met, default=0)
        return scores


def read_intents() -> tuple[list[tuple[str, str]], dict[str, list[Rule]]]:
    examples, rules, name = list[tuple[str, str]](), defaultdict[str, list[Rule]](list), ""
    for line in lines_of("intents.txt"):
        if line.startswith("["):
            name = line.strip("[]")
        elif line.startswith("+"):
            weight, *cues = line.split()
            wanted = [set(each.split("|")) for each in cues if each[0] != "!"]
            rules[name].append(Rule(float(weight), wanted, {e[1:] for e in cues if e[0] == "!"}))
        else:
            spelt = re.sub(r"\b[ABCPZF]\b", lambda found: _STAND_INS[found[0]], line)
            examples += [(name, each) for each in spelt.split(" | ")]
    return examples, rules


@cache
def intents() -> Intents:
    return Intents(*read_intents())
