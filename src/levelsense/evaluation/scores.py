"""The figures of a run. One that has nothing to be worked out from is None, and never 0."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean
from typing import get_args

from msgspec import Struct

from levelsense.evaluation.bank.records import Absent, Unanswerable
from levelsense.evaluation.plan import BASELINE
from levelsense.evaluation.records import UNCOUNTED, About, Outcome, Run, Trace

_Z = 1.959964  # for 95%
_UNFINISHED = "no_answer", "timeout", "crashed"


class Scores(Struct, kw_only=True):
    """Rates are from 0 to 1, and costs are means for a question."""

    asked: int
    scored: int
    outcomes: dict[str, int]
    accuracy: float | None
    interval: tuple[float, float] | None
    completion: float | None
    right_tool: float | None
    denial: float | None  # accuracy where the truth is that there is none, or no telling
    confidently_wrong: float | None
    admitted: float | None
    invented: int  # answers with a name that was made up
    calls: float | None
    total_calls: int
    failed_calls: int
    reply_characters: float | None
    schema_characters: int | None
    tokens_read: float | None
    tokens_written: float | None
    tokens_are_estimates: bool
    seconds: float | None
    mean_latency: float | None
    worst_latency: float | None
    timeouts: int


class Summary(Struct):
    label: str
    cautions: list[str]
    about: About
    overall: Scores
    categories: dict[str, Scores]
    splits: dict[str, Scores]


def summary_of(run: Run) -> Summary:
    overall = scores_of(run.traces)
    return Summary(
        label_of(run.about),
        _cautions(run, overall),
        run.about,
        overall,
        scores_by(run.traces, lambda each: each.category),
        scores_by(run.traces, lambda each: each.split),
    )


def label_of(about: About) -> str:
    if about.agent == "reference":
        return "The reference calls: a ceiling, not a model's accuracy"
    if about.agent == "router":
        return "The router alone, with no model"
    if about.server == BASELINE:
        return f"{about.name}, with one-actor-a-call tools: a stand-in, not Epic's server"
    return f"{about.name}, with levelsense's {about.server} tools"


def scores_by(traces: Sequence[Trace], key: Callable[[Trace], str]) -> dict[str, Scores]:
    return {
        name: scores_of([each for each in traces if key(each) == name])
        for name in sorted(set(map(key, traces)))
    }


def rates_of(traces: Iterable[Trace]) -> dict[str, float]:
    """How often each question was right, by its edition. Repeats are not fresh evidence."""
    tries: dict[str, list[bool]] = {}
    for each in traces:
        if each.outcome not in UNCOUNTED:
            tries.setdefault(each.edition or each.id, []).append(each.outcome == "right")
    return {key: fmean(each) for key, each in tries.items()}


def scores_of(traces: Sequence[Trace]) -> Scores:
    # A question with no reference call took no work, and would only thin the costs.
    run = [
        e
        for e in traces
        if e.outcome != "not_run" and (e.steps or e.tokens or e.outcome != "not_scored")
    ]
    scored = [each for each in run if each.outcome not in UNCOUNTED]
    counts, rates = Counter(each.outcome for each in traces), rates_of(scored)
    steps = [step for each in run for step in each.steps]
    tokens = [each.tokens for each in run if each.tokens]
    accuracy = _mean(rates.values())
    denials = (each for each in scored if isinstance(each.expected, Absent | Unanswerable))
    return Scores(
        asked=len(traces),
        scored=len(scored),
        outcomes={each: counts[each] for each in get_args(Outcome)},
        accuracy=accuracy,
        interval=None if accuracy is None else wilson(accuracy, len(rates)),
        completion=_mean(each.outcome not in _UNFINISHED for each in run),
        right_tool=_mean(each.is_right_tool for each in run if each.is_right_tool is not None),
        denial=_mean(each.outcome == "right" for each in denials),
        confidently_wrong=_mean(each.outcome == "wrong" for each in scored),
        admitted=_mean(each.outcome == "admitted" for each in scored),
        invented=sum(bool(each.invented) for each in run),
        calls=_mean(len(each.steps) for each in run),
        total_calls=len(steps),
        failed_calls=sum(each.is_error for each in steps),
        reply_characters=_mean(sum(len(step.reply) for step in each.steps) for each in run),
        schema_characters=max((each.schema_characters for each in run), default=None),
        tokens_read=_mean(each.read for each in tokens),
        tokens_written=_mean(each.written for each in tokens),
        tokens_are_estimates=any(each.is_estimate for each in tokens),
        seconds=_mean(each.seconds for each in run),
        mean_latency=_mean(each.seconds for each in steps),
        worst_latency=max((each.seconds for each in steps), default=None),
        timeouts=counts["timeout"],
    )


def wilson(rate: float, count: int) -> tuple[float, float]:
    """The 95% score interval."""
    shrink = 1 + _Z**2 / count
    middle = (rate + _Z**2 / (2 * count)) / shrink
    reach = _Z * math.sqrt(rate * (1 - rate) / count + (_Z / (2 * count)) ** 2) / shrink
    return max(middle - reach, 0.0), min(middle + reach, 1.0)


def _mean(values: Iterable[float]) -> float | None:
    return fmean(listed) if (listed := list(values)) else None


def _cautions(run: Run, scores: Scores) -> list[str]:
    about, cautions = run.about, []
    planned, was_run = about.questions * about.repeats, scores.asked - scores.outcomes["not_run"]
    if was_run < planned:
        why = about.stopped or next((e.reason for e in run.traces if e.outcome == "not_run"), "")
        cautions.append(
            f"Only {was_run} of {planned} were run, and the rest count for nothing: {why}"
        )
    reasons = Counter(each.reason for each in run.traces if each.outcome == "not_scored")
    return cautions + [f"{count} not scored: {reason}" for reason, count in reasons.most_common(3)]
