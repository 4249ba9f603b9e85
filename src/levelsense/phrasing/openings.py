"""The ways into a space, those for the player first."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Class, Names, Number, Portion, Text, fields
from levelsense.phrasing import measures
from levelsense.phrasing.paging import Request, page_of

if TYPE_CHECKING:
    from levelsense.facts.openings import FoundOpenings, OpeningFacts

_SUBJECT = "openings"
_FEW = 5  # which are each given their frame and a camera
_MOST_SPACES = 6


def opening_lines(
    opening: "OpeningFacts", *, in_full: bool = True, between: bool = True
) -> list[Line]:
    verdict = {True: "passable", False: "impassable", None: "passable_unknown"}[opening.passable]
    is_a_way = opening.kind in ("entrance", "passage")
    sizes = {
        "width": measures.length(opening.width),
        "clear_width": None
        if opening.clear_width is None
        else measures.length(opening.clear_width),
        "narrowed_by": Names(tuple(opening.narrowed_by[:3])) if opening.narrowed_by else None,
        "length" if opening.kind == "skylight" else "height": measures.length(opening.height),
        "sill": measures.length(opening.sill) if opening.sill > 0.05 * opening.height else None,
    }
    details = fields(
        why=Text(opening.obstacle) if opening.obstacle and is_a_way else None,
        blocked_by=Names(tuple(opening.blocked_by[:3])) if opening.blocked_by else None,
        **sizes,
        at=measures.point(opening.position, 1),
        faces=None if opening.kind == "skylight" else opening.facing,
        between=Names(opening.spaces) if between else None,
        floor_beyond="none" if is_a_way and not opening.floor_beyond else None,
        framed_by=Names(tuple(opening.framed_by[:3])) if in_full else None,
        evidence=Class(opening.evidence),
        eye=measures.point(opening.camera.eye, 1) if in_full else None,
    )
    return [say(opening.handle, "opening", Class(verdict), details)]


def phrase_openings(found: "FoundOpenings", request: Request) -> Iterator[Document]:
    if not found.spaces:
        yield Document(_nowhere(found))
        return
    spaces, (radius, height, _) = found.spaces[:_MOST_SPACES], found.player
    summary = fields(
        passable=None if found.passable is None else Number(found.passable),
        chinks=Number(found.chinks, is_estimate=True) if found.chinks else None,
        player=measures.size((2 * radius, 2 * radius, height)),
        geometry=found.geometry,
    )
    cut = Portion(len(spaces), len(found.spaces)) if len(spaces) < len(found.spaces) else None
    panes = found.counts.get("window", 0)
    has_panes = found.whole_windows < panes
    counts = found.counts | ({"window": found.whole_windows} if has_panes else {})
    lines: list[Line] = [
        say(_SUBJECT, "count", Number(sum(counts.values())), measures.tally(counts), summary),
        say(_SUBJECT, "of", Names(tuple(spaces)), cut),
        *_unfinished(found),
    ]
    if has_panes:
        words = f"these have {panes} panes, and each row below is one pane"
        lines.append(say("windows", "count", Number(found.whole_windows), Text(words)))
    if found.open_to:
        way = Text("across a floor or a drop, with no doorway")
        lines.append(say(_SUBJECT, "connects", Names(tuple(found.open_to)), way))
    elif not found.openings and len(found.kinds) <= 2:
        lines.append(say(_SUBJECT, "none", Text(f"no {' or '.join(found.kinds)} was found")))
    elif not found.openings and all(each.startswith("yard") for each in found.spaces):
        words = "it has no framed way in, and no roof; find_path tells if it can be walked into"
        lines.append(say(_SUBJECT, "none", Text(words)))
    elif not found.openings:
        lines.append(say(_SUBJECT, "none", Text("it is sealed: no gap of 30 cm or more leads out")))
    grades = {each.evidence: each.evidence_reason for each in found.openings.first(40)}
    notes = [
        say(grade, "rule", Text(reason)) for grade, reason in grades.items() if grade != "strong"
    ]
    # Windows wait for a later page, so that they do not bury the doors.
    ways = found.counts.get("entrance", 0) + found.counts.get("passage", 0)
    most = max(ways, _FEW) if ways and len(found.openings) - ways > 2 * _FEW else 80
    if most < 80 and found.at is None:
        kind = max(("window", "skylight"), key=lambda each: found.counts.get(each, 0))
        call = request.call("find_opening", at=f"{kind}s")
        notes.append(say(_SUBJECT, "next", Text(f"{call} lists those alone")))
    for in_full in (True, False)[len(found.openings) > _FEW :]:
        phrase = partial(
            opening_lines,
            in_full=in_full,
            between=len(found.spaces) > 1 or "passage" in found.counts,
        )
        _, rows = page_of(request, _SUBJECT, found.openings, phrase, Document(lines + notes), most)
        yield Document([*lines, *rows, *notes])
    yield Document([lines[0], say(_SUBJECT, "cut", Text("the openings are over the budget"))])


def _unfinished(found: "FoundOpenings") -> list[Line]:
    advice = (
        f"time ran out with {found.unmeasured_sites} built-up sites unmeasured; give a place as at"
    )
    return [say(_SUBJECT, "cut", Text(advice))] if found.unmeasured_sites else []


def _nowhere(found: "FoundOpenings") -> list[Line]:
    what = {
        "everywhere": f"no {found.at or 'enclosed space'} was found; "
        "one needs a floor, walls and 1.5 m of headroom",
        "open_air": "that place is in the open air, and in no enclosed space",
        "under_cover": "that place is under cover, but not walled enough to be an enclosed space",
        "no_floor": "that place has no floor beneath it, and a space is measured from its floor",
        "none_within": "that has no enclosed space within it that a way leads into",
        "solid": "that place is inside a solid",
    }[found.standing]
    lines: list[Line] = [say(_SUBJECT, "none", Text(what), found.solid), *_unfinished(found)]
    if nearest := found.nearest:
        where = fields(
            d=measures.length(nearest.distance),
            dir=nearest.direction,
            at=measures.point(nearest.position, 1),
        )
        lines.append(say(nearest.handle, "is", Text("the nearest enclosed space"), where))
    return lines
