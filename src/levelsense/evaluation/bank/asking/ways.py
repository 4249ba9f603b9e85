"""Rooms, openings and routes."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from levelsense.arrays import to_point
from levelsense.evaluation.bank.asking.drafts import Draft, call, spelled
from levelsense.evaluation.bank.records import Call, Names, Number, Point, Reading, YesNo
from levelsense.evaluation.bank.spaces.site import Opening, Place, Route, Site, Space

_ENTRANCES: dict[str, tuple[str, ...]] = {"kind": ("entrance",)}
_REACHED = Reading("reachable", sign=("route reachable",))


class Survey:
    """A building, a cave or a course, as those who ask about it see it."""

    def __init__(self, site: Site) -> None:
        self.site = site

    @cached_property
    def routes(self) -> list[Route]:
        return self.site.routes()

    def place(self, place: Place | str) -> str:
        return place if isinstance(place, str) else spelled(self.site.to_world(place))

    def within(self, space: Space) -> str:
        """At about waist height."""
        return self.place(tuple(np.add(space.spot, (0, 0, 1))))

    def openings(self, kind: str, space: Space | None = None) -> list[Opening]:
        return [each for each in self.site.openings if kind in each.kinds and space in each.rooms]


def room_count(survey: Survey) -> Iterator[Draft]:
    site = survey.site
    # A hut that stands apart is no room of the building.
    if site.theme == "building" and all(each.case != "round hut" for each in site.spaces):
        calls = call("describe_region", channels="spaces")
        yield Draft({}, Number(len(site.spaces)), calls, Reading("spaces", take="count"))


def entrance_count(survey: Survey) -> Iterator[Draft]:
    if survey.site.theme == "cave":
        expected = Number(len(survey.openings("entrance")))
        yield Draft({}, expected, call("find_opening", at="cave"), Reading("counts.entrance"))


def _sole_entrances(survey: Survey) -> Iterator[tuple[Opening, dict[str, str], tuple[Call]]]:
    """The chambers of a cave are one space."""
    for space in survey.site.spaces:
        ways = survey.openings("entrance", None if survey.site.theme == "cave" else space)
        if len(ways) == 1 and ways[0].kinds == ("entrance",):
            point = survey.within(space)
            yield ways[0], {"point": point}, call("find_opening", at=point)


def entrance_position(survey: Survey) -> Iterator[Draft]:
    for way, slots, calls in _sole_entrances(survey):
        middle = way.line.mean(axis=0)
        radius = way.reach + np.linalg.norm(way.line - middle, axis=1).max()
        expected = Point(to_point(survey.site.to_world(middle).round(2)), round(float(radius), 2))
        yield Draft(slots, expected, calls, Reading("openings.position", _ENTRANCES, "first"))


def entrance_width(survey: Survey) -> Iterator[Draft]:
    for way, slots, calls in _sole_entrances(survey):
        if way.width:
            expected = _between(way.width[0] - 0.1, way.width[1] + 0.1)
            yield Draft(slots, expected, calls, Reading("openings.width", _ENTRANCES, "first"))


def entrance_fits(survey: Survey) -> Iterator[Draft]:
    for way, slots, calls in _sole_entrances(survey):
        if way.passable is not None:
            sign = "entrance_", "opening passable"
            reading = Reading("openings.passable", _ENTRANCES, "first", sign=sign)
            yield Draft(slots, YesNo(bool(way.passable)), calls, reading)


def window_count(survey: Survey) -> Iterator[Draft]:
    for space in survey.site.spaces:
        if windows := survey.openings("window", space):
            point = survey.within(space)
            calls = call("find_opening", at=point)
            yield Draft({"point": point}, Number(len(windows)), calls, Reading("counts.window"))


def _between(least: float, most: float) -> Number:
    return Number(round(float(least + most) / 2, 2), round(float(most - least) / 2, 2), "m")


def _routes(survey: Survey) -> Iterator[tuple[Route, dict[str, str], tuple[Call]]]:
    for route in survey.routes:
        if not route.ignore:
            ends = {"start": survey.place(route.start), "end": survey.place(route.end)}
            yield route, ends, call("find_path", **ends)


def reachable(survey: Survey) -> Iterator[Draft]:
    for route, slots, calls in _routes(survey):
        yield Draft(slots, YesNo(route.reachable), calls, _REACHED)


def route_length(survey: Survey) -> Iterator[Draft]:
    for route, slots, calls in _routes(survey):
        if route.length:
            expected = _between(0.95 * route.length[0] - 0.3, 1.05 * route.length[1] + 0.3)
            yield Draft(slots, expected, calls, Reading("length"))


def route_blocker(survey: Survey) -> Iterator[Draft]:
    for route, slots, calls in _routes(survey):
        if route.blockers:
            yield Draft(slots, Names(allowed=route.blockers), calls, Reading("blocked_by.0"))


def narrowest(survey: Survey) -> Iterator[Draft]:
    for route, slots, calls in _routes(survey):
        if route.narrowest:
            expected = _between(route.narrowest - 0.1, route.narrowest + 0.1)
            yield Draft(slots, expected, calls, Reading("narrowest"))


def reachable_without(survey: Survey) -> Iterator[Draft]:
    """Where the way is too tight or too steep, no door helps."""
    doors = [each.blocked_by[0] for each in survey.site.openings if "closed door" in each.case]
    for route in survey.routes:
        is_hopeless = route.case.endswith(("narrow", "low", "crawl", "steps", "ramp"))
        if door := route.ignore or (doors[0] if doors and is_hopeless else None):
            ends = {"start": survey.place(route.start), "end": survey.place(route.end)}
            calls = call("find_path", **ends, ignore=door)
            yield Draft(ends | {"a": door}, YesNo(route.reachable), calls, _REACHED)
