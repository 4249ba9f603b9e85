"""The arguments of `capture_view` for a plan."""

import re
from typing import Annotated

from msgspec import Meta

from levelsense.errors import ArgumentError, did_you_mean
from levelsense.facts.plan import OVERLAYS, PlanView
from levelsense.level.revision import Revision
from levelsense.places.resolve import resolve

_SHOW = "On a plan: clusters, rooms, openings, findings, route A to B."
Show = Annotated[str | None, Meta(description=_SHOW, max_length=2000)]

_OVERLAY = "|".join(f"{word}?" for word in OVERLAYS)
# A point has commas and a name may have spaces, so only known words end a route.
_ROUTE = re.compile(
    r"\b(?:route|path)[ :=]+(?:from )?(.+?) (?:to|->) (.+?)"
    rf"(?=(?:(?: ?[,;] ?| and )(?:{_OVERLAY}))*[,;]?$)",
    re.IGNORECASE,
)


def plan_view(
    level: Revision, target: str | None, show: str | None, size: tuple[int, int] | None
) -> PlanView:
    """With no size, the picture takes the shape of its subject."""
    # These load numba, which no other tool should wait for.
    from levelsense.facts.plan_drawing import draw_plan
    from levelsense.facts.route import end_called

    show = " ".join((show or "").split())
    words = re.findall(r"[^\s,;+]+", _ROUTE.sub("", show).casefold())
    overlays = {each for word in words if word != "and" for each in _overlays(word)}
    place, ends = resolve(level, target) if target else None, None
    if route := _ROUTE.search(show):
        ends = end_called(level, route[1]), end_called(level, route[2])
    return draw_plan(level, place, overlays if words else None, ends, size)


def _overlays(word: str) -> tuple[str, ...]:
    if word in ("all", "none"):
        return OVERLAYS if word == "all" else ()
    if (plural := f"{word.removesuffix('s')}s") in OVERLAYS:
        return (plural,)
    if word in ("route", "routes", "path"):
        raise ArgumentError("a route needs both ends; give show as: route START to END")
    guess = did_you_mean(word, OVERLAYS)
    raise ArgumentError(
        f"a plan cannot show {word!r:.60}{guess} "
        f"Give {', '.join(OVERLAYS)}, all, none, or a route as: route START to END"
    )
