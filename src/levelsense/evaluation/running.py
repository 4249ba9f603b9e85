"""Puts each question to an agent, and keeps what happens."""

import random
import time
from collections.abc import Callable, Generator
from contextlib import ExitStack, closing
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from msgspec.structs import replace

from levelsense import progress
from levelsense.agent.toolbox import Toolbox, open_toolbox
from levelsense.errors import ArgumentError, LevelsenseError
from levelsense.evaluation import folder as folders
from levelsense.evaluation.agents.choice import answerer_for, settled
from levelsense.evaluation.agents.ending import Answerer
from levelsense.evaluation.bank.records import Level, Question
from levelsense.evaluation.choosing import Chosen, banks_in, choose, generated
from levelsense.evaluation.judge import Judge
from levelsense.evaluation.marking import mark
from levelsense.evaluation.plan import Plan
from levelsense.evaluation.records import About, Run, Trace
from levelsense.evaluation.report import write_report
from levelsense.evaluation.venue import Venue, open_venue

INTERRUPTED = "it was interrupted"
_MOST_FAILURES = 3  # in a row, before the agent is taken to be down
_MUST_MATCH = "agent", "name", "server", "judge", "digest", "timeout", "calls"


def run(plan: Plan, folder: Path, tell: Callable[[Trace, About], None] | None = None) -> Run:
    """Goes on with a run that the folder holds. Ctrl-C ends it early, as `about.stopped` says."""
    plan = settled(plan)
    banks = [bank for path in plan.banks for bank in banks_in(path.expanduser())]
    if banks:
        choose(plan, banks)  # bad input leaves no folder behind
    answerer, judge = answerer_for(plan), Judge()
    try:
        with folders.holding(folder) as earlier:
            if plan.seed is None:
                fresh = 0 if banks else random.randrange(1, 100_000)
                plan = plan._replace(seed=earlier.about.seed if earlier else fresh)
            if earlier and not banks and (folder / "bank").is_dir():
                _check_match(earlier.about, replace(earlier.about, seed=plan.seed), folder)
                banks = banks_in(folder / "bank")
            banks = banks or generated(folder / "bank", plan.seed or 0, plan.split, plan.kits)
            about = _about(plan, chosen := choose(plan, banks), answerer, judge)
            if earlier:
                _check_match(earlier.about, about, folder)
                about.started = earlier.about.started
                about.repeats = max(about.repeats, earlier.about.repeats)
            done = {
                (e.id, e.repeat)
                for e in (earlier.traces if earlier else [])
                if e.outcome != "not_run"
            }
            folders.write_about(folder, replace(about, stopped="it has not ended"))
            try:
                with (
                    open_toolbox(folder / "server.log") as toolbox,
                    closing(_traces(plan, chosen, done, toolbox, answerer, judge, about)) as traces,
                ):
                    for trace in traces:
                        folders.add_trace(folder, trace)
                        if tell:
                            tell(trace, about)
            except KeyboardInterrupt:
                about.stopped = INTERRUPTED
            folders.write_about(folder, about)
            write_report(result := folders.read_run(folder), folder)
            return result
    except OSError as error:
        raise ArgumentError(
            f"cannot write in {folder}: {error.strerror}; make room or give another --output"
        ) from error


def _about(plan: Plan, chosen: Chosen, answerer: Answerer, judge: Judge) -> About:
    return About(
        agent=plan.agent or "router",
        name=answerer.name,
        server=plan.server,
        judge=judge.name,
        bank=chosen.about,
        digest=chosen.digest,
        seed=plan.seed or 0,
        questions=len(chosen.questions),
        repeats=plan.repeats,
        timeout=plan.timeout,
        calls=plan.calls,
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        version=version("levelsense"),
    )


def _check_match(earlier: About, now: About, folder: Path) -> None:
    for key in "seed", *_MUST_MATCH:
        if getattr(earlier, key) != getattr(now, key):
            what = {"digest": "bank or choice of questions", "name": "agent"}.get(key, key)
            raise ArgumentError(
                f"{folder} holds a run with another {what}; give the same options to go on with "
                "it, or a new folder with --output"
            )


def _traces(
    plan: Plan,
    chosen: Chosen,
    done: set[tuple[str, int]],
    toolbox: Toolbox,
    answerer: Answerer,
    judge: Judge,
    about: About,
) -> Generator[Trace, None, None]:
    """Level by level, so that only one is in memory."""
    due: dict[Level, list[tuple[Question, Trace]]] = {}
    for each in chosen.questions:
        for repeat in range(1, about.repeats + 1):
            if (each.id, repeat) not in done:
                trace = _blank(each, repeat, chosen.editions[each.id])
                due.setdefault(each.level, []).append((each, trace))
    failures = 0
    for level, asked in due.items():
        with ExitStack() as held:
            try:
                venue = held.enter_context(open_venue(level, plan, toolbox))
            except LevelsenseError as error:
                yield from (replace(trace, reason=str(error)) for _, trace in asked)
                continue
            for question, trace in asked:
                try:
                    _put(question, trace, venue, answerer, judge, plan.timeout)
                except LevelsenseError as error:
                    trace.outcome, trace.reason = "not_run", str(error)
                yield trace
                failures = failures + 1 if trace.outcome == "not_run" else 0
                if failures == _MOST_FAILURES:
                    about.stopped = f"{failures} questions in a row were not run: {trace.reason}"
                    return


def _blank(question: Question, repeat: int, edition: str) -> Trace:
    return Trace(
        id=question.id,
        repeat=repeat,
        edition=edition,
        category=question.category,
        kind=question.kind,
        split=question.split,
        level=Path(question.level.path).name,
        question=question.text,
        expected=question.expected,
        tools=question.tools,
    )


def _put(
    question: Question, trace: Trace, venue: Venue, answerer: Answerer, judge: Judge, seconds: float
) -> None:
    meter, started = venue.meter(), time.monotonic()
    progress.report(f"asking {question.id}")
    ending = answerer.ask(question, meter, started + seconds)
    trace.seconds, trace.steps = time.monotonic() - started, list(meter.steps)
    if meter.failure:
        venue.mend()
        ending = ending._replace(outcome="crashed", reason=meter.failure)
    trace.tokens, trace.is_right_tool = ending.tokens, ending.is_right_tool
    trace.schema_characters = len(meter.schema)
    mark(trace, ending, venue.names, judge, meter.schema)
