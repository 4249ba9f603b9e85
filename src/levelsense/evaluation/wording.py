"""A run's figures in words, for the terminal and for the page alike."""

from collections.abc import Callable

from levelsense.evaluation.bank import records
from levelsense.evaluation.comparing import Comparison
from levelsense.evaluation.scores import Scores, Summary

NOTHING = "-"
_SIGNIFICANT = 0.05


def percent(rate: float | None) -> str:
    return NOTHING if rate is None else f"{rate:.1%}".replace(".0%", "%")


def interval(scores: Scores) -> str:
    return "{:.0%} to {:.0%}".format(*scores.interval) if scores.interval else NOTHING


def amount(value: float | None, digits: int = 0) -> str:
    return NOTHING if value is None else f"{value:,.{digits}f}"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NOTHING
    return f"{seconds * 1000:.0f} ms" if seconds < 0.9995 else f"{seconds:.1f} s"


def _tokens(scores: Scores, count: float | None) -> str:
    return f"~{amount(count)} (estimate)" if scores.tokens_are_estimates else amount(count)


FIGURES: dict[str, dict[str, Callable[[Scores], str]]] = {
    "Delivery": {
        "accuracy": lambda s: percent(s.accuracy),
        "its 95% interval": interval,
        "completion": lambda s: percent(s.completion),
        "right tool": lambda s: percent(s.right_tool),
        "right denials": lambda s: percent(s.denial),
        "confidently wrong": lambda s: percent(s.confidently_wrong),
        "admitted not knowing": lambda s: percent(s.admitted),
        "invented names": lambda s: amount(s.invented),
    },
    "Cost": {
        "calls a question": lambda s: amount(s.calls, 1),
        "calls in all": lambda s: amount(s.total_calls),
        "calls that failed": lambda s: amount(s.failed_calls),
        "reply characters a question": lambda s: amount(s.reply_characters),
        "schema characters": lambda s: amount(s.schema_characters),
        "tokens read a question": lambda s: _tokens(s, s.tokens_read),
        "tokens written a question": lambda s: _tokens(s, s.tokens_written),
    },
    "Speed": {
        "time a question": lambda s: duration(s.seconds),
        "mean call": lambda s: duration(s.mean_latency),
        "worst call": lambda s: duration(s.worst_latency),
        "timeouts": lambda s: amount(s.timeouts),
    },
}


def figure_rows(group: str, *scores: Scores) -> list[list[str]]:
    """Without those that no run has."""
    rows = [[name, *map(figure, scores)] for name, figure in FIGURES[group].items()]
    return [each for each in rows if set(each[1:]) != {NOTHING}]


def all_figures(*scores: Scores) -> list[list[str]]:
    return [row for group in FIGURES for row in figure_rows(group, *scores)]


def category_rows(parts: dict[str, Scores]) -> list[list[str]]:
    heads = ["", "right", "accuracy", "95% interval", "wrong", "calls", "characters", "time"]
    return [heads] + [
        [
            name,
            f"{each.outcomes['right']} of {each.scored}",
            percent(each.accuracy),
            interval(each),
            str(each.outcomes["wrong"]),
            amount(each.calls, 1),
            amount(each.reply_characters),
            duration(each.seconds),
        ]
        for name, each in parts.items()
    ]


def paired_rows(a: dict[str, Scores], b: dict[str, Scores]) -> list[list[str]]:
    heads = ["", "accuracy A", "B", "calls A", "B", "characters A", "B"]
    return [heads] + [
        [
            name,
            *(percent(each.accuracy) for each in pair),
            *(amount(each.calls, 1) for each in pair),
            *(amount(each.reply_characters) for each in pair),
        ]
        for name in filter(b.__contains__, a)
        for pair in [(a[name], b[name])]
    ]


def outcomes_of(scores: Scores) -> str:
    return ", ".join(f"{n} {name.replace('_', ' ')}" for name, n in scores.outcomes.items() if n)


def expected_words(expected: records.Expected) -> str:
    match expected:
        case records.Number(value, tolerance, unit):
            return f"{value:.10g}{f' ± {tolerance:g}' * bool(tolerance)} {unit}".strip()
        case records.Names(value, allowed):
            others = f" (and perhaps {', '.join(allowed)})" * bool(allowed)
            return f"{', '.join(value)}{others}" if value else f"any of {', '.join(allowed)}"
        case records.YesNo(value):
            return "yes" if value else "no"
        case records.Choice(value):
            return value
        case records.Point(value, radius):
            return f"within {radius:g} m of {', '.join(f'{each:g}' for each in value)}"
        case records.Prose(rubric):
            return rubric
    return "that there is none" if isinstance(expected, records.Absent) else "that it cannot tell"


def verdict_of(comparison: Comparison) -> str:
    better, worse = len(comparison.better), len(comparison.worse)
    counts = f"Of {comparison.paired} questions, B did better on {better} and worse on {worse}"
    if comparison.chance >= _SIGNIFICANT:
        return f"{counts}, which chance could explain (sign test, p = {comparison.chance:.2g})."
    winner = "B" if better > worse else "A"
    return f"{counts}, so {winner} is the more accurate (sign test, p = {comparison.chance:.2g})."


def summary_lines(summary: Summary) -> list[str]:
    if summary.overall.calls is None:
        return [summary.label, *summary.cautions]
    splits = summary.splits if len(summary.splits) > 1 else {}
    parts = summary.categories | {f"({name})": each for name, each in splits.items()}
    figures = all_figures(summary.overall)
    head = [summary.label, *filter(None, [summary.about.bank]), ""]
    tail = ["", outcomes_of(summary.overall), *summary.cautions]
    return [*head, *_aligned(category_rows(parts)), "", *_aligned(figures), *tail]


def comparison_lines(comparison: Comparison) -> list[str]:
    a, b = comparison.a, comparison.b
    figures = all_figures(a.overall, b.overall)
    return [
        *(f"A: {a.label}", f"B: {b.label}", ""),
        *(*_aligned(paired_rows(a.categories, b.categories)), ""),
        *(*_aligned([["", "A", "B"], *figures]), ""),
        verdict_of(comparison),
        *comparison.warnings,
    ]


def _aligned(rows: list[list[str]]) -> list[str]:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join([row[0].ljust(first), *map(str.rjust, row[1:], widths)]) for row in rows]
