"""What went badly in an episode, and which missing capability that points to."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from levelsense.evaluation.bank.records import Unanswerable
from levelsense.evaluation.improving.episodes import Episode, Move
from levelsense.progress import NOT_READY

WEIGHTS = {
    "wrong": 5,
    "low rating": 4,
    "unanswered": 3,
    "unrouted": 3,
    "failure": 2,
    "long chain": 2,
    "retry": 1,
}
LOW_RATING = 2
LONGEST_CHAIN = 3  # guide, and the two calls that a question should need
ROUTING = "Route questions"  # the table parts these by their words

_UNROUTED = re.compile(r"^guide none\b(?! or\b)", re.MULTILINE)
_COMPILING = f"{NOT_READY}: compiling"  # happens once, whatever the tool
_VALUES = re.compile(r"""(?<!\w)'[^']*'|"[^"]*"|\S*[\d/\\]\S*""")


class Sign(NamedTuple):
    name: str
    capability: str


def signs_of(episode: Episode) -> set[Sign]:
    made = [each for each in episode.moves if not each.reply.startswith(_COMPILING)]
    moves = [each for each in made if not each.reply.startswith(NOT_READY)]
    return {*_of_failures(made), *_of_effort(moves), *_of_result(episode, moves)}


def _of_failures(moves: list[Move]) -> Iterator[Sign]:
    for move, following in pairwise([*moves, None]):
        if move and move.is_error:
            yield Sign("failure", capability := _remedy(move))
            if following and following.tool == move.tool:
                yield Sign("retry", capability)


def _remedy(move: Move) -> str:
    if move.reply.startswith(NOT_READY):
        return f"Answer {move.tool} in time"
    if move.reply.startswith("there is no tool"):
        return f"A tool called {move.tool:.40}"
    if wanted := re.search(r"has no argument '(\w{1,40})'", move.reply):
        return f"An argument of {move.tool} called {wanted[1]}"
    cause = _VALUES.sub("…", re.split(r";|\. ", move.reply)[0])[:70]
    return f"Fewer errors of {move.tool:.40}: {cause}"


def _of_effort(moves: list[Move]) -> Iterator[Sign]:
    answered = [each for each in moves if not each.is_error]
    for first, second in pairwise(answered):
        # Two calls with other arguments may be two parts of a question.
        if first[:2] == second[:2] or (first.tool == second.tool and _found_nothing(first)):
            yield Sign("retry", f"Have {first.tool} answer at the first try")
    if len(answered) > LONGEST_CHAIN:
        yield Sign("long chain", f"One call in place of {_chain(answered)}")


def _found_nothing(move: Move) -> bool:
    return bool(re.search(r"^matches count 0\b", move.reply, re.MULTILINE))


def _chain(moves: list[Move]) -> str:
    """Chains that lean on the same tool have the same cure, however they begin."""
    tool, count = Counter(each.tool for each in moves).most_common(1)[0]
    if count > 2:
        return f"many of {tool}"
    return ", ".join(name for name, _ in groupby(each.tool for each in moves))


def _of_result(episode: Episode, moves: list[Move]) -> Iterator[Sign]:
    trace, last = episode.trace, moves[-1].tool if moves else "no tool"
    is_unrouted = any(each.tool == "guide" and _UNROUTED.search(each.reply) for each in moves)
    if trace is None:
        capability = ROUTING if is_unrouted else f"Better answers from {last}"
        if episode.rating and episode.rating.score <= LOW_RATING:
            yield Sign("low rating", capability)
    else:
        is_unrouted &= not isinstance(trace.expected, Unanswerable)
        verb = "Route" if is_unrouted or trace.is_right_tool is False else "Answer"
        capability = f"{verb} questions of {'/'.join(filter(None, [trace.category, trace.kind]))}"
        if trace.outcome not in ("right", "not_scored"):
            yield Sign("wrong" if trace.outcome == "wrong" else "unanswered", capability)
    if is_unrouted:
        yield Sign("unrouted", capability)
