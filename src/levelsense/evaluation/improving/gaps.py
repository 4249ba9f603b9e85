"""Missing capabilities, the most costly first."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from levelsense.errors import printable
from levelsense.evaluation.improving.episodes import Episode
from levelsense.evaluation.improving.signs import ROUTING, WEIGHTS, signs_of

_FILLERS = frozenset(
    re.findall(
        r"\w+",
        "about and any anything are been can could does for from get give has have here how into "
        "its level long look make many map much not one please scene should show some tell than "
        "that the their them there these they thing this too use very was were what when where "
        "which who why will with would you your",
    )
)


class Gap(NamedTuple):
    capability: str
    score: int
    signs: dict[str, int]  # how many questions showed each
    episodes: list[Episode]  # the worst first


def gaps_of(episodes: Sequence[Episode]) -> list[Gap]:
    """A sign counts once for a question, however often a run or an agent repeated it."""
    signed = [(each, signs_of(each)) for each in episodes]
    topics = _topics([e for e, signs in signed if any(s.capability == ROUTING for s in signs)])
    found: dict[str, dict[str, tuple[Episode, set[str]]]] = {}
    for episode, signs in signed:
        for name, capability in signs:
            capability = topics[episode.id] if capability == ROUTING else capability
            found.setdefault(capability, {}).setdefault(episode.id, (episode, set()))[1].add(name)
    gaps = [_gap(capability, list(each.values())) for capability, each in found.items()]
    return sorted(gaps, key=lambda each: (-each.score, each.capability))


def table_of(gaps: Sequence[Gap]) -> list[str]:
    """Markdown, which also reads well enough at a terminal."""
    rows = [["Rank", "Score", "Missing", "Questions", "Signs", "Example"], ["---"] * 6]
    for rank, gap in enumerate(gaps, 1):
        signs = ", ".join(f"{name} {count}" for name, count in gap.signs.items())
        example = next((each.question for each in gap.episodes if each.question), "")
        example = example if len(example) <= 80 else f"{example[:79]}…"
        rows.append(
            [f"{rank}", f"{gap.score}", gap.capability, f"{len(gap.episodes)}", signs, example]
        )
    return [f"| {' | '.join(printable(e).replace('|', '¦') for e in row)} |" for row in rows]


def _gap(capability: str, cases: list[tuple[Episode, set[str]]]) -> Gap:
    counts = Counter(name for _, names in cases for name in names)
    cases.sort(key=lambda case: -sum(WEIGHTS[each] for each in case[1]))
    return Gap(
        capability,
        sum(WEIGHTS[name] * count for name, count in counts.items()),
        {name: counts[name] for name in WEIGHTS if counts[name]},
        [episode for episode, _ in cases],
    )


def _topics(episodes: list[Episode]) -> dict[str, str]:
    """By id. Each question goes under the word that it shares with the most others."""
    words = {each.id: _words(each.question) for each in episodes}
    counts = Counter(word for each in words.values() for word in each)
    return {
        key: f'{ROUTING} about "{max(sorted(each), key=lambda w: (counts[w], len(w)))}"'
        if each
        else ROUTING
        for key, each in words.items()
    }


def _words(question: str) -> set[str]:
    words = set(re.findall(r"[^\W\d_]{3,30}", question.casefold())) - _FILLERS
    return {re.sub(r"(?<=\w\w[^isu])s$", "", each) for each in words} - _FILLERS
