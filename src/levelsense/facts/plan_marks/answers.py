"""What was asked about: a target, a route, and an audit's findings."""

import numpy as np

from levelsense.arrays import Array
from levelsense.facts.audit import audit_of
from levelsense.facts.plan import PlanRoute
from levelsense.facts.plan_marks.marker import MOST_PINS, Marker
from levelsense.facts.route import Route
from levelsense.places.resolve import Place
from levelsense.spatial.audit.cases import usual_kinds
from levelsense.spatial.bodies import UP
from levelsense.view.plan import inks


def mark_target(marker: Marker, place: Place) -> None:
    middle, drawing = place.box.mean(axis=0), marker.drawing
    drawing.corners(place.box)
    drawing.legend["target"] = inks.TARGET
    name = place.handle if np.ptp(place.box, axis=0).any() else "here"
    marker.add(place.handle, "target", drawing.label_thing(middle, name, inks.TARGET), middle)


def mark_route(marker: Marker, route: Route, walk: Array) -> PlanRoute:
    """Where there is no way, the `walk` is only its ends and its barriers."""
    drawing, is_hidden = marker.drawing, np.zeros(0, bool)
    for barrier in route.barriers:
        if marker.is_on_map(point := np.array(barrier.position)):
            drawing.legend["barrier"] = inks.ALARM
            label = drawing.pin(point, inks.ALARM, beside=True)
            marker.add(barrier.kind, "barrier", label, point, objects=barrier.objects[:3])
    for handle, kind, point in (route.start, "start", walk[0]), (route.end, "end", walk[-1]):
        if np.isfinite(point).all() and marker.is_on_map(point):
            marker.add(handle, kind, drawing.label_thing(point, kind, inks.ROUTE), point)
    if route.way_found:
        is_hidden = marker.are_hidden((walk[1:] + walk[:-1]) / 2 + UP * 0.5 * marker.bodies.metre)
        drawing.route(walk, is_hidden)
        drawing.keep_clear(walk)
        drawing.legend["route"] = inks.ROUTE
    return PlanRoute(
        start=route.start,
        end=route.end,
        reachable=route.reachable,
        length=route.length,
        blocked_by=route.blocked_by,
        is_partly_hidden=bool(is_hidden.any()),
    )


def mark_findings(marker: Marker, place: Place) -> None:
    """Errors and warnings, each where its worst event is."""
    audit = audit_of(marker.level, place, usual_kinds(marker.level.scene), None)
    marker.unmeasured_sites = audit.unmeasured_sites
    marker.left_out["findings"] = faults = audit.counts["error"] + audit.counts["warning"]
    for each in audit.findings.first(min(faults, MOST_PINS)):
        points = (np.array(event.position) for event in each.events)
        if (point := next(filter(marker.is_on_map, points), None)) is None:
            continue
        color = inks.ALARM if each.severity == "error" else inks.WARNING
        is_hidden = bool(marker.are_hidden(point[None])[0])
        marker.drawing.legend[each.severity] = color
        marker.left_out["findings"] -= 1
        marker.add(
            each.handle,
            "finding",
            marker.drawing.pin(point, color, is_hollow=is_hidden, beside=True),
            point,
            severity=each.severity,
            count=each.count,
            objects=each.handles[:3],
            is_hidden=is_hidden,
        )
