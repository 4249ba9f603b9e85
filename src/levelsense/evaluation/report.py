"""The pages of a run, and of two runs side by side."""

from pathlib import Path

import msgspec

from levelsense.editors.shared.files import write_atomically
from levelsense.evaluation import wording
from levelsense.evaluation.comparing import Change, Comparison
from levelsense.evaluation.folder import REPORT, SUMMARY
from levelsense.evaluation.records import UNCOUNTED, About, Run, Trace
from levelsense.evaluation.scores import Scores, summary_of
from levelsense.pages.document import badge, call_item, check_is_free, document, write_page
from levelsense.pages.markup import Child, Markup, tag

_TONES = {"right": "PASS", "wrong": "FAIL", "not_scored": "BLOCKED", "not_run": "BLOCKED"}
_MOST_STEPS, _LONGEST_REPLY = 20, 4000  # on the page; the traces have everything


def write_report(run: Run, folder: Path) -> None:
    summary = summary_of(run)
    write_atomically(folder / SUMMARY, [msgspec.json.format(msgspec.json.encode(summary))])
    parts = {"By category": summary.categories}
    parts |= {"By split": summary.splits} if len(summary.splits) > 1 else {}
    worst_first = sorted(
        run.traces,
        key=lambda e: (e.outcome == "right", e.outcome in UNCOUNTED, e.outcome != "wrong"),
    )
    page = document(
        "eval",
        summary.label,
        tag("p.quiet", _about(run.about)),
        _cautions(summary.cautions),
        _tiles(summary.overall, run.about),
        _figures(summary.overall),
        [_section(title, _scored(each)) for title, each in parts.items() if each],
        _section(
            "Questions",
            tag("p.quiet", wording.outcomes_of(summary.overall)),
            map(_trace, worst_first),
        ),
    )
    write_page(folder / REPORT, page)


def write_comparison(comparison: Comparison, output: Path) -> None:
    a, b, kind = comparison.a, comparison.b, "eval compare"
    check_is_free(output, kind)
    changes = {"Worse in B": comparison.worse, "Better in B": comparison.better}
    page = document(
        kind,
        "Two runs, side by side",
        [
            tag("p", tag("b", f"{name}: {each.label}. "), tag("span.quiet", _about(each.about)))
            for name, each in (("A", a), ("B", b))
        ],
        _cautions(comparison.warnings),
        tag("p.question", wording.verdict_of(comparison)),
        _section("Overall", _table([["", "A", "B"], *wording.all_figures(a.overall, b.overall)])),
        _section("By category", _table(wording.paired_rows(a.categories, b.categories))),
        [_section(title, tag("table", map(_change, e))) for title, e in changes.items() if e],
    )
    write_page(output, page)


def _about(about: About) -> str:
    repeats = f" × {about.repeats}" * (about.repeats > 1)
    judge = f" Prose was judged by {about.judge}." * bool(about.judge)
    limits = f"each within {about.timeout:g} s and {about.calls} calls."
    when = f"levelsense {about.version}, {about.started[:16].replace('T', ' ')} UTC."
    return f"{about.bank} Asked: {about.questions}{repeats}, {limits}{judge} {when}"


def _cautions(lines: list[str]) -> Child:
    return tag("div.review", [tag("div", each) for each in lines]) if lines else None


def _section(title: str, *children: Child) -> Markup:
    return tag("section", tag("h2", title), *children)


def _tiles(scores: Scores, about: About) -> Markup:
    wrong, is_ceiling = scores.outcomes["wrong"], about.agent == "reference"
    tiles = [
        (
            "BLOCKED",
            wording.percent(scores.accuracy),
            "ceiling" if is_ceiling else "accuracy",
            f"95% interval {wording.interval(scores)}",
        ),
        ("FAIL" if wrong else "n0", str(wrong), "confidently wrong", f"of {scores.scored} scored"),
        ("n0", wording.amount(scores.calls, 1), "calls", "a question"),
        ("n0", wording.amount(scores.reply_characters), "reply characters", "a question"),
        ("n0", wording.duration(scores.seconds), "time", "a question"),
    ]
    return tag(
        "div.tiles",
        [tag(f"div.{tone}", tag("b", big), name, tag("small", e)) for tone, big, name, e in tiles],
    )


def _figures(scores: Scores) -> Markup:
    sections = [_section(e, _table([[], *wording.figure_rows(e, scores)])) for e in wording.FIGURES]
    return tag("div.columns", sections)


def _table(rows: "list[list[str]] | list[list[Child]]") -> Markup:
    heads, *body = rows
    return tag(
        "div.scroll",
        tag(
            "table.figures",
            tag("tr", [tag("th", each) for each in heads]) if heads else None,
            [tag("tr", [tag("td", each) for each in row]) for row in body],
        ),
    )


def _scored(parts: dict[str, Scores]) -> Markup:
    bars = ["", *map(_bar, parts.values())]
    rows: list[list[Child]] = [
        [*row[:3], bar, *row[3:]]
        for row, bar in zip(wording.category_rows(parts), bars, strict=True)
    ]
    return _table(rows)


def _bar(scores: Scores) -> Child:
    if scores.accuracy is None or scores.interval is None:
        return None
    low, high = scores.interval
    span = tag("span", style=f"left:{low:.1%};width:{high - low:.1%}")
    return tag("span.bar", span, tag("span", style=f"left:{scores.accuracy:.1%}"))


def _trace(trace: Trace) -> Markup:
    facts: dict[str, Child] = {
        "Expected": wording.expected_words(trace.expected),
        "Answer": trace.answer,
        "Why": trace.reason,
        "Invented": ", ".join(trace.invented),
        "Last words": tag("pre", trace.said) if trace.said and trace.tokens else None,
        "Question": f"{trace.id} ({trace.category}, {trace.split}), in {trace.level}",
    }
    steps = [
        call_item(
            each.tool,
            each.arguments,
            each.reply[:_LONGEST_REPLY] + "…" * (len(each.reply) > _LONGEST_REPLY),
            each.is_error,
            tag("span.quiet", f" {wording.duration(each.seconds)}"),
        )
        for each in trace.steps[:_MOST_STEPS]
    ]
    more = len(trace.steps) - len(steps)
    calls = "1 call" if len(trace.steps) == 1 else f"{len(trace.steps)} calls"
    return tag(
        "details.attempt",
        tag(
            "summary",
            badge(trace.outcome.replace("_", " "), _TONES.get(trace.outcome, "NOT_EVALUATED")),
            badge("invented", "FAIL") if trace.invented else None,
            trace.question,
            tag("span.quiet", f" {calls}, {wording.duration(trace.seconds)}"),
        ),
        tag("dl", [(tag("dt", key), tag("dd", value)) for key, value in facts.items() if value]),
        tag("ol", steps),
        tag("p.quiet", f"and {more} more calls, which traces.jsonl has") if more else None,
    )


def _change(change: Change) -> Markup:
    rates = f"{wording.percent(change.a)} → {wording.percent(change.b)}"
    tone = "PASS" if change.b > change.a else "FAIL"
    where = tag("span.quiet", f" {change.id}")
    return tag("tr", tag("td", badge(rates, tone)), tag("td", change.question, where))
