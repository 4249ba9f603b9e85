"""One question and its calls, whether from the log or from a run."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from levelsense.evaluation.plan import BASELINE
from levelsense.evaluation.records import Run, Trace
from levelsense.usage.log import Call, Log, Rating


class Move(NamedTuple):
    tool: str
    arguments: str
    reply: str
    is_error: bool


class Episode(NamedTuple):
    id: str
    question: str  # empty if it is not known
    level: str
    moves: list[Move]
    rating: Rating | None = None
    trace: Trace | None = None  # of a bank's question


def episodes_of(log: Log | None, runs: Sequence[Run]) -> list[Episode]:
    """Nothing that is held out gets past this, even if someone also asked it in earnest."""
    traces = [each for run in runs for each in run.traces]
    held_out = {plain(each.question) for each in traces if each.split != "dev"}
    # The baseline's tools are not ours to mend.
    ours = [each for run in runs if run.about.server != BASELINE for each in run.traces]
    episodes = [_traced(each) for each in ours if each.outcome != "not_run"]
    episodes += _logged(log) if log else []
    return [each for each in episodes if plain(each.question) not in held_out]


def plain(question: str) -> str:
    return " ".join(question.casefold().split()).strip("?.! ")


def _traced(trace: Trace) -> Episode:
    moves = [
        Move(
            e.tool, json.dumps(e.arguments, ensure_ascii=False, sort_keys=True), e.reply, e.is_error
        )
        for e in trace.steps
    ]
    return Episode(trace.edition or trace.id, trace.question, trace.level, moves, trace=trace)


def _logged(log: Log) -> list[Episode]:
    ratings = {each.turn: each for each in log.ratings}  # a later one replaces an earlier
    turns: dict[str, list[Call]] = {}
    for call in log.calls:
        turns.setdefault(call.turn, []).append(call)
    return [
        Episode(
            turn,
            calls[0].question,
            calls[0].level,
            [Move(each.tool, each.arguments, each.reply, each.is_error) for each in calls],
            ratings.get(turn),
        )
        for turn, calls in turns.items()
    ]
