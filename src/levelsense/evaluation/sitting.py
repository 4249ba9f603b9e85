"""Puts questions to an agent, level by level, so that only one level is in memory."""

import time
from collections.abc import Generator
from pathlib import Path
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from levelsense import progress
from levelsense.agent.toolbox import open_toolbox
from levelsense.errors import LevelsenseError
from levelsense.evaluation.agents.ending import Answerer
from levelsense.evaluation.bank.records import Level, Question
from levelsense.evaluation.judge import Judge
from levelsense.evaluation.marking import mark
from levelsense.evaluation.plan import Plan
from levelsense.evaluation.records import Trace
from levelsense.evaluation.venue import Venue, open_venue

Due: TypeAlias = dict[Level, list[tuple[Question, Trace]]]  # each with a trace to fill in


class Panel(NamedTuple):
    answerer: Answerer
    judge: Judge


def traces_of(plan: Plan, due: Due, panel: Panel, folder: Path) -> Generator[Trace, None, None]:
    with open_toolbox(folder / "server.log") as toolbox:
        for level, asked in due.items():
            left = list(asked)
            try:
                with open_venue(level, plan, toolbox) as venue:
                    while left:
                        _put(*left[0], venue, panel, plan.timeout)
                        yield left.pop(0)[1]
            except LevelsenseError as error:
                yield from (replace(trace, reason=str(error)) for _, trace in left)


def _put(question: Question, trace: Trace, venue: Venue, panel: Panel, seconds: float) -> None:
    meter, started = venue.meter(), time.monotonic()
    progress.report(f"asking {question.id}")
    ending = panel.answerer.ask(question, meter, started + seconds)
    trace.seconds, trace.steps = time.monotonic() - started, list(meter.steps)
    if meter.failure:
        venue.mend()
        ending = ending._replace(outcome="crashed", reason=meter.failure)
    trace.tokens, trace.is_right_tool = ending.tokens, ending.is_right_tool
    trace.schema_characters = len(meter.schema)
    mark(trace, ending, venue.names, panel.judge, meter.schema)
