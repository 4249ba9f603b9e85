"""Draws a plan, and gathers its facts."""

from itertools import cycle

import numpy as np

from levelsense.arrays import Array, lengths, overlapping
from levelsense.facts.listing import Listing
from levelsense.facts.plan import OVERLAYS, OtherStorey, PlanView, Shown
from levelsense.facts.plan_marks.answers import mark_findings, mark_route, mark_target
from levelsense.facts.plan_marks.marker import Marker
from levelsense.facts.plan_marks.rooms import mark_flights, mark_openings, mark_rooms
from levelsense.facts.plan_marks.things import (
    mark_clusters,
    mark_landforms,
    mark_landmarks,
)
from levelsense.facts.plan_subject import subject_of
from levelsense.facts.route import Route, route_between
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place, whole_level
from levelsense.places.spelling import spell_box
from levelsense.scene.columns import Objects
from levelsense.spatial.space.sites import sites_of
from levelsense.spatial.space.spaces import Space
from levelsense.view.captures import save_capture
from levelsense.view.plan import inks
from levelsense.view.plan.drawing import Drawing
from levelsense.view.plan.paint import painted
from levelsense.view.plan.sampling import samples_of
from levelsense.view.plan.sheet import Sheet
from levelsense.view.plan.storeys import CUT, STOREY, Storey

_FROM_ABOVE, _WHEN_CUT = {"landmarks", "clusters"}, {"landmarks", "rooms", "openings"}
_ROUTE_POINTS = 80


def draw_plan(
    level: Revision,
    place: Place | None,
    asked: set[str] | None,
    ends: tuple[Place | None, Place | None] | None,
    size: tuple[int, int] | None,
) -> PlanView:
    """With no overlays `asked` for, it has those that suit it. `ends` are a route's."""
    route = route_between(level, *ends, np.empty(0, int)) if ends else None
    walk = _walk(route, ends) if route and ends else np.empty((0, 3))
    must_open = not {"rooms", "openings"}.isdisjoint(asked or ())
    known = walk[np.isfinite(walk).all(axis=1)]
    box, storey, unmeasured = subject_of(level, place, known, must_open=must_open)
    suited = _WHEN_CUT if storey else {"landmarks"} if route else _FROM_ABOVE
    overlays = suited if asked is None else asked
    sheet, spaces = Sheet.around(box, size), storey.spaces if storey else []
    samples = samples_of(level, sheet, storey, box[1, 2])
    ground, interval = painted(level, sheet, samples, _tints(spaces) if "rooms" in overlays else [])

    marker = Marker(level, Drawing(sheet, ground), samples)
    if (
        place
        and not place.space
        and (np.ptp(place.box, axis=0) < 0.5 * np.ptp(box, axis=0))[:2].all()
    ):
        mark_target(marker, place)
    walked = mark_route(marker, route, walk) if route else None
    if "findings" in overlays:
        mark_findings(
            marker, Place(spell_box(sheet.box), sheet.box) if place or route else whole_level(level)
        )
    _mark_layout(marker, spaces, overlays, is_asked=asked is not None)
    if "landmarks" in overlays and interval and not storey:
        mark_landforms(marker)

    cut, cut_range = _cuts(marker, storey) if storey else (None, None)
    picture = marker.drawing.finished(
        place.handle if place else level.name, _remark(cut, cut_range, interval)
    )
    (west, south), (east, north) = sheet.box[:, :2].tolist()
    return PlanView(
        image=str(save_capture(picture)),
        width=sheet.width,
        height=sheet.height,
        covers=((west, south), (east, north)),
        metres_per_pixel=sheet.scale,
        origin=(sheet.west, sheet.north),
        cut=cut,
        cut_range=cut_range,
        contour_interval=interval,
        other_storeys=_other_storeys(storey, sheet.box, marker.bodies.metre) if storey else [],
        overlays=[each for each in OVERLAYS if each in overlays],
        marks=marker.marks,
        left_out=dict(+marker.left_out),
        route=walked,
        may_hold_rooms=not (storey or must_open)
        and bool(overlapping(sites_of(level).cores, sheet.box).any()),
        unmeasured_sites=max(unmeasured, marker.unmeasured_sites),
        sky_pixels=sheet.width * sheet.height - int(marker.pixels.sum()),
        objects=_listing(level.scene.objects, marker.seen, marker.pixels),
    )


def _mark_layout(
    marker: Marker, spaces: list[Space], overlays: set[str], *, is_asked: bool
) -> None:
    if "rooms" in overlays and spaces:
        mark_rooms(marker, spaces)
    if "openings" in overlays:
        mark_openings(marker, spaces, numbered=is_asked)
        mark_flights(marker, spaces)
    if "landmarks" in overlays:
        mark_landmarks(marker)
    if "clusters" in overlays:
        mark_clusters(marker, only_plain=not is_asked)


def _tints(spaces: list[Space]) -> list[inks.Color | None]:
    """A yard keeps the colours of its ground."""
    colors = cycle(inks.ROOMS)
    return [None if each.room.kind == "yard" else next(colors) for each in spaces]


def _walk(route: Route, ends: tuple[Place | None, Place | None]) -> Array:
    """Points close together along the way; or where there is none, its ends and its barriers."""
    if not route.way_found:
        start, end = (
            each.centre if each and np.isfinite(each.box).all() else np.full(3, np.nan)
            for each in ends
        )
        return np.array([start, *(each.position for each in route.barriers), end])
    corners = np.array(route.waypoints)
    along = np.append(0, np.cumsum(lengths(np.diff(corners, axis=0))))
    stops = np.sort(np.append(along, np.linspace(0, along[-1], _ROUTE_POINTS)))
    return np.column_stack([np.interp(stops, along, each) for each in corners.T])


def _cuts(marker: Marker, storey: Storey) -> tuple[float, tuple[float, float] | None]:
    """Over the main floor; and the lowest and the highest, where they are far apart."""
    samples, metre = marker.samples, marker.bodies.metre
    cut, is_room = storey.floor + CUT * metre, samples.rooms >= 0
    if samples.cut_heights is None or not is_room.any():
        return cut, None
    # A bump in a cave's floor is not worth a word, but the smallest room is.
    usual = np.quantile(samples.cut_heights[is_room][::7], (0.05, 0.95)) + samples.datum
    shown = np.flatnonzero(np.bincount(samples.rooms[is_room]))
    cuts = [*usual, *(storey.spaces[each].room.middle[2] + CUT * metre for each in shown)]
    return cut, (float(min(cuts)), float(max(cuts))) if np.ptp(cuts) > 0.3 * metre else None


def _remark(
    cut: float | None, cut_range: tuple[float, float] | None, interval: float | None
) -> str:
    words = "from above" if cut is None else f"cut at z = {cut:z.1f} m"
    if cut_range:
        words = f"cut over each floor, z = {cut_range[0]:z.1f} to {cut_range[1]:z.1f} m"
    return f"{words}, contours every {interval:g} m" if interval else words


def _other_storeys(storey: Storey, box: Array, metre: float) -> list[OtherStorey]:
    found: list[OtherStorey] = []
    for space in sorted(
        storey.hidden, key=lambda each: (each.room.kind == "yard", -each.room.area)
    ):
        floor = float(space.room.middle[2])
        is_new = all(abs(floor - each.floor) > STOREY * metre for each in found)
        if is_new and overlapping(space.room.box[None], box)[0]:
            found.append(OtherStorey(floor, space.handle))
    return sorted(found, key=lambda each: each.floor)


def _listing(objects: Objects, seen: Array, pixels: Array) -> Listing[Shown]:
    handles = objects.handles
    return Listing(
        seen[np.argsort(-pixels[seen], kind="stable")],
        lambda row: Shown(handles.handle(row), handles.name(row), int(pixels[row])),
        lambda: handles.longest(seen),
    )
