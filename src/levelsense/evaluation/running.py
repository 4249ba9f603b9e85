"""Starts a run or goes on with it, and keeps what happens."""

from collections.abc import Callable, Iterable
from contextlib import closing
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

from msgspec.structs import replace

from levelsense.errors import ArgumentError
from levelsense.evaluation import folder as folders
from levelsense.evaluation.agents.choice import answerer_for, settled
from levelsense.evaluation.bank.records import Bank, Question
from levelsense.evaluation.choosing import Chosen, banks_in, choose, fresh_seed, generated
from levelsense.evaluation.judge import Judge
from levelsense.evaluation.plan import Plan
from levelsense.evaluation.records import About, Run, Trace
from levelsense.evaluation.report import write_report
from levelsense.evaluation.sitting import Due, Panel, traces_of
from levelsense.level.stamps import digest

_BANK = "bank"
INTERRUPTED = "it was interrupted"
_MOST_FAILURES = 3  # in a row, before the agent is taken to be down
_MUST_MATCH = (
    "agent",
    "seed",
    "name",
    "command",
    "version",
    "server",
    "judge",
    "digest",
    "timeout",
    "calls",
)


def run(plan: Plan, folder: Path, tell: Callable[[str], None] = lambda _: None) -> Run:
    """Goes on with a run that the folder holds. Ctrl-C ends it early, as `about.stopped` says."""
    plan = settled(plan)
    banks = banks_in(plan.banks)
    if banks:
        choose(plan, banks)  # so that bad input leaves no folder behind
    panel = Panel(answerer_for(plan), Judge())
    try:
        with folders.holding(folder) as earlier:
            plan = _seeded(plan, earlier)
            chosen = choose(plan, banks or _own_banks(plan, folder, earlier))
            about, done = _about(plan, chosen, panel), set[tuple[str, int]]()
            if earlier:
                about = _continued(earlier.about, about, folder)
                done = {(e.id, e.repeat) for e in earlier.traces if e.outcome != "not_run"}
            folders.write_about(folder, replace(about, stopped="it has not ended"))
            with closing(
                traces_of(plan, _due(chosen, about.repeats, done), panel, folder)
            ) as traces:
                about.stopped = _keep(traces, folder, len(done), about, tell)
            folders.write_about(folder, about)
            write_report(result := folders.read_run(folder), folder)
            return result
    except OSError as error:
        raise ArgumentError(
            f"cannot write in {folder}: {error.strerror}; make room or give another --output"
        ) from error


def _keep(
    traces: Iterable[Trace], folder: Path, done: int, about: About, tell: Callable[[str], None]
) -> str:
    """Says why it stopped early, if it did."""
    failures, total = 0, about.questions * about.repeats
    try:
        for number, trace in enumerate(traces, done + 1):
            folders.add_trace(folder, trace)
            why = f": {trace.reason}" * bool(trace.reason)
            tell(f"[{number} of {total}] {trace.id}: {trace.outcome}{why}")
            # A level that could not be served offered no tools, and says nothing of the agent.
            failures = failures + bool(trace.schema_characters) if trace.outcome == "not_run" else 0
            if failures == _MOST_FAILURES:
                return f"{failures} questions in a row were not run{why}"
    except KeyboardInterrupt:
        return INTERRUPTED
    return ""


def _about(plan: Plan, chosen: Chosen, panel: Panel) -> About:
    return About(
        agent=plan.agent or "router",
        name=plan.name or panel.answerer.name,
        command=digest(plan.command) if plan.command else "",
        server=plan.server,
        judge=panel.judge.name,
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


def _seeded(plan: Plan, earlier: Run | None) -> Plan:
    fresh = 0 if plan.banks else fresh_seed()
    seed = earlier.about.seed if earlier else fresh
    return plan._replace(seed=seed) if plan.seed is None else plan


def _own_banks(plan: Plan, folder: Path, earlier: Run | None) -> list[Bank]:
    if earlier and not (folder / _BANK).is_dir():
        raise _mismatch(folder, "bank")
    return (
        banks_in([folder / _BANK])
        if earlier
        else generated(folder / _BANK, plan.seed or 0, plan.split, plan.kits)
    )


def _continued(earlier: About, now: About, folder: Path) -> About:
    for key in _MUST_MATCH:
        if getattr(earlier, key) != getattr(now, key):
            raise _mismatch(folder, "bank or choice of questions" if key == "digest" else key)
    return replace(now, started=earlier.started, repeats=max(earlier.repeats, now.repeats))


def _mismatch(folder: Path, what: str) -> ArgumentError:
    return ArgumentError(
        f"{folder} holds a run with another {what}; give the same options to go on with it, "
        "or a new folder with --output"
    )


def _due(chosen: Chosen, repeats: int, done: set[tuple[str, int]]) -> Due:
    due: Due = {}
    for each in chosen.questions:
        for repeat in range(1, repeats + 1):
            if (each.id, repeat) not in done:
                trace = _blank(each, repeat, chosen.editions[each.id])
                due.setdefault(each.level, []).append((each, trace))
    return due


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
