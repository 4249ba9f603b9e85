"""What to do about a task, a question or a symptom."""

from typing import Any

from msgspec import Struct

from levelsense.facts.notes import Noted, noted
from levelsense.level.notes import notes_of
from levelsense.level.revision import Revision
from levelsense.notes.search import lessons

_MOST_OF_A_KIND = 2


class Call(Struct):
    tool: str | None  # None where no tool can answer
    arguments: dict[str, Any] | None
    why: str | None = None


class Route(Struct, kw_only=True):
    call: Call
    is_sure: bool
    then: Call | None = None  # takes a handle from the first call's reply
    runner_up: Call | None = None


class Guidance(Struct, kw_only=True):
    tool: str | None
    arguments: dict[str, Any] | None
    why: str | None
    is_sure: bool
    then: Call | None
    runner_up: Call | None
    recipes: list[Noted]
    failures: list[Noted]
    searched: int  # recipes and failures
    not_run: str | None = None  # why, if that was asked for


def guidance_for(level: Revision, question: str, route: Route) -> Guidance:
    notes = [each for each in notes_of(level) if each.kind in ("recipe", "failure")]
    found = lessons(notes, question)
    recipes, failures = (
        [noted(level, note) for note in [n for n in found if n.kind == kind][:_MOST_OF_A_KIND]]
        for kind in ("recipe", "failure")
    )
    return Guidance(
        tool=route.call.tool,
        arguments=route.call.arguments,
        why=route.call.why,
        is_sure=route.is_sure,
        then=route.then,
        runner_up=route.runner_up,
        recipes=recipes,
        failures=failures,
        searched=len(notes),
    )
