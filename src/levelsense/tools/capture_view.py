import time
from typing import Annotated

from msgspec import Meta

from levelsense.arrays import Array
from levelsense.errors import ArgumentError, did_you_mean
from levelsense.facts import viewpoints
from levelsense.facts.plan import PlanView
from levelsense.facts.view import View
from levelsense.gsdl.budget import DEFAULT_BUDGET
from levelsense.level.revision import Revision
from levelsense.phrasing.view.reply import phrase_picture, rows_within
from levelsense.places.anchors import read_anchor
from levelsense.places.resolve import Place, has_heading
from levelsense.tools.arguments import Characters, Page
from levelsense.tools.declaration import tool
from levelsense.tools.plans import Show, plan_view
from levelsense.tools.questions import with_opinion

_MODES = ("shaded", "labeled", "mask", "depth", "normal", "plan", "editor")
_SPELLINGS = {"labelled": "labeled", "normals": "normal"}


@tool(phrase_picture)
def capture_view(
    level: Revision,
    eye: Annotated[str | None, Meta(description="x,y,z, a camera or @view.")] = None,
    look_at: Annotated[str | None, Meta(description="x,y,z or a name.")] = None,
    fov: Annotated[float | None, Meta(description="Degrees across.", ge=1, le=170)] = None,
    size: Annotated[str | None, Meta(description=f"Like {viewpoints.SIZE}.")] = None,
    target: Annotated[str | None, Meta(description="A name to frame, in place of eye.")] = None,
    mode: Annotated[str | None, Meta(description="|".join(_MODES))] = None,
    lod: Annotated[
        int | None, Meta(description="3: sentence. 2: assets. 0: all.", ge=0, le=3)
    ] = None,
    pixel: Annotated[str | None, Meta(description="x,y to identify.")] = None,
    question: Annotated[
        str | None, Meta(description="For a vision model to answer.", max_length=2000)
    ] = None,
    quality: Annotated[str | None, Meta(description="draft|final")] = None,
    show: Show = None,
    budget: Characters = DEFAULT_BUDGET,
    page: Page = 1,
) -> View | PlanView:
    """A picture or a map, with the objects in it. Default: aerial view."""
    started = time.monotonic()
    mode = _one_of("mode", mode or ("plan" if show else "shaded"), _MODES)
    is_final = _one_of("quality", quality or "draft", ("draft", "final")) == "final"
    if mode not in ("shaded", "labeled"):
        _refuse(f"mode={mode} has only one quality", quality=is_final)
    if mode == "plan":
        cause = "a plan looks straight down on its target"
        _refuse(cause, eye=eye, fov=fov, look_at=target and look_at)
        _refuse("a plan's reply says where each pixel is", pixel=pixel)
        plan = plan_view(
            level, target or look_at, show, viewpoints.parse_size(size) if size else None
        )
        plan.is_brief = lod == 3
        return with_opinion(plan, question, page, started) if question else plan
    _refuse("only mode=plan has overlays", show=show)
    if mode == "editor" and not level.editor:
        raise ArgumentError("mode=editor needs a live editor, and this level has none; drop mode")
    sides = viewpoints.parse_size(size or viewpoints.SIZE)
    spot = viewpoints.parse_pixel(pixel, *sides) if pixel else None
    lod = lod if lod is not None else 3 if pixel else 1
    sought = None
    if target and eye and not look_at and has_heading(level, eye):
        aim, sought = viewpoints.aim_from(level, eye, None, fov, sides), _sought(level, target)
    elif target:
        _refuse("target chooses its own camera", eye=eye, look_at=look_at)
        aim = viewpoints.aim_at_target(level, target, fov, sides)
    else:
        aim = viewpoints.aim_from(level, eye, look_at, fov, sides)

    # This loads numba, which no other tool should wait for.
    from levelsense.facts.seeing.capture import Wishes, capture

    subject = aim.subject.object if aim.subject else None
    wishes = Wishes(mode, is_final, lod, rows_within(lod, budget), page, subject, spot, sought)
    view = capture(level, aim.camera, wishes)
    view.framing, view.is_fov_assumed = aim.framing, aim.is_fov_assumed
    view.verdict = aim.framing.verdict if aim.framing else None
    return with_opinion(view, question, page, started) if question else view


def _sought(level: Revision, target: str) -> tuple[str, Array]:
    found = read_anchor(level, target)
    return target, found.rows(level.scene) if isinstance(found, Place) else found.rows


def _one_of(name: str, given: str, valid: tuple[str, ...]) -> str:
    word = given.strip().casefold()
    if (word := _SPELLINGS.get(word, word)) not in valid:
        guess = did_you_mean(word, valid)
        raise ArgumentError(f"there is no {name} {given!r:.60}{guess} Give {', '.join(valid)}")
    return word


def _refuse(cause: str, **arguments: object) -> None:
    if given := [name for name, value in arguments.items() if value]:
        raise ArgumentError(f"{cause}; drop {' and '.join(given)}")
