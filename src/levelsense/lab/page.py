"""The morning's page. It is one file, runs no script, and loads nothing."""

import base64
import io
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple, get_args

from PIL import Image

from levelsense.lab.evidence import PICTURE_ERRORS
from levelsense.lab.folder import inside
from levelsense.lab.journal import (
    Attempt,
    Capture,
    Check,
    Gate,
    Outcome,
    Step,
    handed_on,
)
from levelsense.lab.judge import Review
from levelsense.pages.document import badge, call_item, document
from levelsense.pages.markup import Child, Markup, tag

KIND = "lab"
_THUMBNAIL = 480, 480
NOT_RUN = "NOT_RUN"


class Story(NamedTuple):
    id: str
    question: str
    claims: str
    attempts: list[Attempt]
    is_retired: bool = False  # the queue no longer asks this, or what it was built on
    undone: str | None = None

    @property
    def result(self) -> str:
        return self.attempts[-1].result if self.attempts else NOT_RUN

    @property
    def reason(self) -> str:
        if not self.attempts:
            return "the night has not come to it"
        if self.undone and self.result == "PASS":
            return f"later work undid it. {self.undone}"
        last = self.attempts[-1]
        is_idle = last.held_before and last.result == "PASS"
        return "the claims already held before any work" if is_idle else last.reason


class Page(NamedTuple):
    folder: Path
    reviews: dict[int, Review]

    def whole(self, title: str, stories: list[Story], attempts: list[Attempt]) -> str:
        counts = Counter(each.result for each in stories if not each.is_retired)
        kinds = [*get_args(Outcome), *[NOT_RUN] * bool(counts[NOT_RUN])]
        tiles = [tag(f"div.{k}.n{counts[k]}", tag("b", str(counts[k])), _words(k)) for k in kinds]
        retired = {e.number for story in stories if story.is_retired for e in story.attempts}
        passed = handed_on([each for each in attempts if each.number not in retired])
        return document(
            KIND,
            title,
            tag("p.quiet", _totals(attempts)),
            tag("div.tiles", tiles),
            tag("table.index", [_row(*each) for each in enumerate(stories)]),
            passed and tag("p", "The last pass left the level in ", tag("code", passed)),
            [self._section(*each) for each in enumerate(stories)],
            tag("p.quiet", "Every result is the gates'. What is in italics, a model wrote."),
        )

    def _section(self, index: int, story: Story) -> Markup:
        last = story.attempts[-1] if story.attempts else None
        review = self.reviews.get(last.number) if last else None
        return tag(
            "section",
            tag("h2", _badge(story.result), story.id),
            tag("p.question", story.question),
            tag("p", tag("code", story.claims)),
            story.undone and tag("p.review", tag("b", "Later work undid it: "), story.undone),
            _review(review) if review else None,
            [self._attempt(each, is_open=each is last) for each in story.attempts[::-1]],
            id=f"e{index}",
        )

    def _attempt(self, attempt: Attempt, *, is_open: bool) -> Markup:
        facts: dict[str, Child] = {
            "Hypothesis": attempt.hypothesis and tag("i", attempt.hypothesis),
            "Changed": ", ".join(attempt.changes),
            "Ended": attempt.ending,
            "Last words": attempt.said and tag("i", attempt.said),
            "Lesson": tag("i", attempt.lesson)
            if attempt.lesson not in ("", attempt.reason)
            else "",
            "Copy": attempt.level and tag("code", attempt.level),
        }
        name = f"Strategy {attempt.strategy}, attempt {attempt.attempt}"
        checks = [_check(gate, each) for gate in attempt.gates for each in gate.checks]
        steps = tag("ol", map(_step, attempt.steps))
        return tag(
            "details.attempt",
            tag("summary", _badge(attempt.result), tag("b", name), tag("span", attempt.reason)),
            tag("div.gates", map(_gate, attempt.gates)) if checks else None,
            tag("div.pictures", map(self._picture, attempt.captures)),
            tag("table.checks", checks),
            tag("dl", [(tag("dt", key), tag("dd", said)) for key, said in facts.items() if said]),
            tag("details", tag("summary", "Steps"), steps) if attempt.steps else None,
            tag("p.quiet", f"Line {attempt.number} · {_totals([attempt])}"),
            **{"open": ""} if is_open else {},
        )

    def _picture(self, capture: Capture) -> Markup:
        try:
            with Image.open(inside(self.folder, capture.path) or "", formats=["PNG"]) as whole:
                picture, encoded = whole.convert("RGB"), io.BytesIO()
        except PICTURE_ERRORS:
            return tag("figure", tag("figcaption", f"{capture.shows}: the picture is missing"))
        picture.thumbnail(_THUMBNAIL)
        picture.save(encoded, "JPEG", quality=82)
        source = f"data:image/jpeg;base64,{base64.b64encode(encoded.getbuffer()).decode()}"
        image = tag("img", src=source, alt=capture.shows, title=capture.path)
        return tag("figure", image, tag("figcaption", capture.shows))


def _row(index: int, story: Story) -> Markup:
    reason = "the queue has changed since" if story.is_retired else story.reason
    cells = _badge(story.result), tag("a", story.id, href=f"#e{index}"), story.question[:200]
    return tag("tr", [tag("td", each) for each in cells], tag("td.quiet", reason[:240]))


def _review(review: Review) -> Markup:
    if not review.model:
        return tag("p.review", tag("b", "Not reviewed: "), review.text)
    source = "the evidence and its picture" if review.saw_picture else "the written evidence"
    return tag("p.review", tag("b", f"{review.model}, on {source}: "), tag("i", review.text))


def _gate(gate: Gate) -> Markup:
    said = _words(gate.verdict) if gate.checks else "not asked"
    return tag("div", tag("b", gate.gate), said, **{"class": gate.verdict * bool(gate.checks)})


def _check(gate: Gate, check: Check) -> Markup:
    measured = ", ".join(f"{_words(k)} {_value(v)}" for k, v in check.measured.items() if v != [])
    notes = [
        ("Wanted: ", check.threshold),
        ("Change: ", check.change),
        ("Why: ", check.reason),
        ("Seen: ", check.said and tag("i", check.said)),
    ]
    return tag(
        "tr",
        tag("td", _badge(check.verdict)),
        tag("td", check.claim, tag("div.quiet", "design" if check.is_design else gate.gate)),
        tag("td", measured, [tag("div.quiet", label, said) for label, said in notes if said]),
    )


def _step(step: Step) -> Markup:
    return call_item(step.tool, step.arguments, step.reply, step.is_error)


def _totals(attempts: list[Attempt]) -> str:
    seconds = sum(each.metrics.seconds for each in attempts)
    tokens = sum(each.metrics.tokens_read + each.metrics.tokens_written for each in attempts)
    calls = sum(each.metrics.calls for each in attempts)
    parts = [
        *(each.started.replace("T", " ").replace("+00:00", " UTC") for each in attempts[:1]),
        *sorted({each.model for each in attempts}),
        f"{seconds / 60:,.0f} min" if seconds > 120 else f"{seconds:.0f} s",
        f"{calls:,} tool call{'s' * (calls != 1)}",
        *[f"{tokens:,} tokens"] * bool(tokens),
    ]
    return " · ".join(parts)


def _badge(verdict: str) -> Markup:
    return badge(_words(verdict), verdict)


def _words(name: str) -> str:
    return name.replace("_", " ").lower()


def _value(value: Any) -> str:
    if isinstance(value, list):
        return f"({', '.join(map(_value, value))})"
    return f"{round(value, 3) + 0.0:,}" if isinstance(value, float) else str(value)
