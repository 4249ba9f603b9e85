"""A plan: how to read it, and what its marks stand for."""

from collections import Counter
from collections.abc import Iterator

from levelsense.facts.plan import Mark, PlanRoute, PlanView
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Box, Class, Names, Number, Size, Text, Vector, fields
from levelsense.phrasing import measures
from levelsense.phrasing.paging import Request, shortened

_SUBJECT = "view"
_MANY_MARKS = 30  # beyond which openings are only counted
_MOST_STOREYS = 6
_UNMARKED = "have no mark: off the map, too many, or not plain to see"
_OPENINGS = ("entrance", "passage", "window", "skylight")
_KEYS = {
    ("cluster",): "coloured outlines or dots are clusters",
    ("entrance", "passage"): "amber bars are doorways, red if impassable",
    ("window",): "blue bars are windows",
    ("skylight",): "dashed rings are skylights",
    ("stairs", "ramp"): "arrows point up stairs",
    ("finding",): "red pins are errors, brown warnings, hollow if covered or on another storey",
}


def phrase_plan(view: PlanView, request: Request) -> Iterator[Document]:
    digits = 0 if view.metres_per_pixel >= 0.5 else 1 if view.metres_per_pixel >= 0.01 else 2
    spans = tuple((Number(a, digits), Number(b, digits)) for a, b in zip(*view.covers, strict=True))
    interval = view.contour_interval
    summary = fields(
        covers=Box(spans, "m"),
        cut_z="none" if view.cut is None else None if view.cut_range else measures.length(view.cut),
        size=Size((Number(view.width), Number(view.height)), "px"),
        contours=measures.significant(interval, 1, "m") if interval else None,
    )
    (west, north), scale = view.origin, view.metres_per_pixel
    rule = (
        f"north is up; the pixel (u, v) from the top left is at "
        f"x = {west:z.12g} + {scale:g}u, y = {north:z.12g} - {scale:g}v metres"
    )
    lines: list[Line] = [
        say(_SUBJECT, "image", Text(view.image)),
        say(_SUBJECT, "plan", summary),
        say(_SUBJECT, "plan", Text(rule)),
    ]
    if view.cut_range:
        low, high = map(measures.length, view.cut_range)
        lines.append(
            say(_SUBJECT, "plan", Text("the cut follows the floors"), fields(from_z=low, to_z=high))
        )
    lines += _cautions(view)
    if view.route:
        lines.append(_route(view.route))
    kinds = {each.kind for each in view.marks}
    keys = ["dark is what the cut passes through"] * (view.cut is not None)
    keys += [words for some, words in _KEYS.items() if kinds.intersection(some)]
    if keys:
        lines.append(say(_SUBJECT, "marks", Text("; ".join(keys))))
    lines += [
        say(
            _SUBJECT,
            "next",
            Text(f"the same call with target={each.target} for the storey at z={each.floor:z.1f}"),
        )
        for each in view.other_storeys[:_MOST_STOREYS]
    ]
    if view.may_hold_rooms:
        lines.append(say(_SUBJECT, "next", Text("the same call with show=rooms cuts it open")))
    # A number means nothing without its line, whereas a name can be read off the picture.
    marks = sorted(view.marks, key=lambda each: (not _number(each), each.kind in _OPENINGS))
    folded = _OPENINGS if len(marks) > _MANY_MARKS else ("window",)
    left = (each.kind for each in marks if each.kind in folded and not each.label)
    rest = Counter(kind.replace("window", "window_pane") for kind in left)
    listed = [each for each in marks if each.kind not in folded or each.label]
    lines += [_mark(each, digits) for each in listed if not view.is_brief]
    if rest and not view.is_brief:
        lines.append(say(_SUBJECT, "rest", measures.tally(rest), Text("find_opening lists them")))
    yield from shortened(_SUBJECT, lines)


def _cautions(view: PlanView) -> Iterator[Line]:
    if not len(view.objects):
        yield say(_SUBJECT, "none", Text("nothing is drawn on this ground"))
    kinds = {each.kind for each in view.marks}
    if "findings" in view.overlays and "finding" not in kinds and "findings" not in view.left_out:
        yield say(_SUBJECT, "none", Text("audit's default checks find no error or warning here"))
    if view.cut is None and {"rooms", "openings"} & {*view.overlays}:
        yield say(_SUBJECT, "none", Text("no space here has a floor, walls and headroom"))
    if view.left_out:
        yield say(_SUBJECT, "cut", measures.tally(view.left_out), Text(_UNMARKED))
    if view.unmeasured_sites:
        advice = f"time ran out with {view.unmeasured_sites} built-up sites unopened; give a target"
        yield say(_SUBJECT, "cut", Text(advice))


def _route(route: PlanRoute) -> Line:
    details = fields(
        start=route.start,
        end=route.end,
        length=None if route.length is None else Number(route.length, 1, "m", is_estimate=True),
        blocked_by=Names(tuple(route.blocked_by[:4])) if route.blocked_by else None,
    )
    dashes = ", dashed where covered or on another storey" * route.is_partly_hidden
    verdict = {True: "reachable", False: "unreachable", None: "undecided"}[route.reachable]
    drawn = None if route.length is None else Text(f"the blue line{dashes}")
    return say("path", "route", Class(verdict), details, drawn)


def _number(mark: Mark) -> Number | None:
    is_number = mark.label and mark.label.isdigit() and mark.label != mark.handle
    return Number(int(mark.label or 0)) if is_number else None


def _mark(mark: Mark, digits: int) -> Line:
    details = fields(
        at=Vector(tuple(Number(each, digits) for each in mark.position[:2]), "m"),
        count=Number(mark.count) if mark.count and mark.count > 1 else None,
        area=None if mark.area is None else Number(mark.area, 0, "m²", is_estimate=True),
        width=None if mark.width is None else measures.length(mark.width),
        passable="no" if mark.passable is False and mark.kind in _OPENINGS[:2] else None,
        hidden="yes" if mark.is_hidden else None,
        objects=Names(tuple(mark.objects)) if mark.objects else None,
    )
    kind = None if mark.handle.split("_")[0] == mark.kind else mark.severity or mark.kind
    return say(mark.handle, "marks", _number(mark), kind, details)
