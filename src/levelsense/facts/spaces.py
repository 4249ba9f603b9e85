"""Facts about the rooms, storeys and stairs of a region."""

from collections import Counter
from itertools import groupby
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, overlapping, to_point, top
from levelsense.catalog.natures import Nature
from levelsense.facts.listing import Listing
from levelsense.facts.openings import OUTSIDE, count_windows, handles_of_instances
from levelsense.facts.things import corners
from levelsense.level.revision import Revision
from levelsense.places.called import objects_called
from levelsense.places.resolve import Place
from levelsense.scene.frame import compass_point
from levelsense.scene.handles import WHOLE_LEVEL
from levelsense.spatial.space.flights import Flight
from levelsense.spatial.space.spaces import Site, Space, spaces_of
from levelsense.spatial.space.storeys import Floor, storeys_of
from levelsense.spatial.survey import survey_of

_MOST_ASSETS = 8
_FIGURE = 10  # times as notable as a prop of its size


class Connection(Struct):
    to: str
    by: str  # the opening, the flight of stairs, `floor` or `drop`
    passable: bool | None
    floor_beyond: bool = True
    obstacle: str | None = None
    width: float | None = None
    height: float | None = None
    blocked_by: list[str] = []


class SpaceFacts(Struct, kw_only=True):
    handle: str
    kind: str
    area: float
    height: float | None  # None without a roof
    storey: int
    position: Point  # on its floor
    bounds: tuple[Point, Point]
    objects: int
    contents: dict[str, int]  # the assets that there is most to see of
    openings: dict[str, int]
    whole_windows: int
    connects: list[Connection]


class Storey(Struct):
    number: int
    floor: float
    floor_range: tuple[float, float]
    spaces: list[str]
    area: float


class FlightFacts(Struct, kw_only=True):
    handle: str
    kind: str
    rise: float
    width: float
    slope: float | None  # None where it winds
    riser: float | None
    up: str
    foot: Point
    head: Point
    spaces: tuple[str, str]
    objects: list[str]


class Spaces(NamedTuple):
    spaces: Listing[SpaceFacts]
    kinds: dict[str, int]
    storeys: list[Storey]
    flights: list[FlightFacts]
    unmeasured_sites: int


def space_facts(level: Revision, place: Place) -> Spaces:
    every, box = spaces_of(level), None if place.handle == WHOLE_LEVEL else place.box
    found, unmeasured = ([place.space], 0) if place.space else every.within(box)
    sites = {space.site for space in found}
    floors = {space: floor for site in sites for space, floor in storeys_of(site).items()}
    floors = {space: floors.get(space, Floor(space.site.index, 0, 0)) for space in found}
    storeyed = {floor[:2] for floor in floors.values() if floor.number}
    found.sort(
        key=lambda space: (
            floors[space] if floors[space][:2] in storeyed else (space.site.index, np.inf),
            space.room.kind == "pit",
            -space.room.area,
        )
    )
    storeys = [
        _storey(floor.number, list(own))
        for floor, own in groupby(
            (each for each in found if each.room.kind != "pit"), floors.__getitem__
        )
        if floor[:2] in storeyed
    ]
    flights = [
        _flight(level, site, flight)
        for site in every.measured(box)
        for flight in site.flights
        if every.sites.holding(flight.middle) == site.index
        and (box is None or overlapping(flight.box[None], box)[0])
    ]
    listing = Listing(
        range(len(found)), lambda index: _space(level, found[index], floors[found[index]].number)
    )
    return Spaces(
        listing, dict(Counter(each.room.kind for each in found)), storeys, flights, unmeasured
    )


def _storey(number: int, spaces: list[Space]) -> Storey:
    floors = [float(each.room.middle[2]) for each in spaces]
    areas, handles = [each.room.area for each in spaces], [each.handle for each in spaces]
    floor = float(np.quantile(floors, 0.5, weights=areas, method="inverted_cdf"))
    return Storey(number, floor, (min(floors), max(floors)), handles, sum(areas))


def _space(level: Revision, space: Space, storey: int) -> SpaceFacts:
    scene, room, site, survey = level.scene, space.room, space.site, survey_of(level)
    assets = scene.objects.assets[space.contents]
    worths = np.where(spaces_of(level).solids.natures[space.contents] == Nature.FIGURE, _FIGURE, 1)
    counts = np.bincount(assets)
    sizes = np.bincount(assets, worths * survey.largest_sides[space.contents] ** 2)
    connects = [
        Connection(
            other.handle if (other := space.beyond(each)) else OUTSIDE,
            site.handle(each.kind, each.middle, each.width),
            None if survey.unit_doubt else not each.obstacle,
            bool(other or each.has_floor_beyond),
            None if survey.unit_doubt else each.obstacle,
            each.width,
            each.height,
            handles_of_instances(level, each.blockers),
        )
        for each in space.openings
        if each.kind in ("entrance", "passage")
    ]
    for flight in site.flights:
        ends = _ends(site, flight)
        if space.handle in ends and OUTSIDE not in ends and ends[0] != ends[1]:
            connects.append(
                Connection(
                    ends[ends[0] == space.handle],
                    site.handle(flight.kind, flight.middle, flight.width),
                    None,
                )
            )
    for pairs, by, passable in (
        (site.plan.landings, "floor", None),
        (site.plan.brinks, "drop", False),
    ):
        beside = [Space(site, each).handle for each in pairs[pairs[:, 0] == space.index, 1]]
        listed = {each.to for each in connects}
        connects += [Connection(each, by, passable) for each in beside if each not in listed]
    return SpaceFacts(
        whole_windows=count_windows(level, [e for e in space.openings if e.kind == "window"]),
        handle=space.handle,
        kind=room.kind,
        area=room.area,
        height=room.height,
        storey=storey,
        position=to_point(room.middle),
        bounds=corners(room.box),
        objects=len(assets),
        contents={
            scene.assets[each].name: int(counts[each])
            for each in top(sizes, _MOST_ASSETS)
            if counts[each]
        },
        openings=dict(Counter(each.kind for each in space.openings)),
        connects=connects,
    )


def _ends(site: Site, flight: Flight) -> tuple[str, str]:
    """The spaces at its foot and at its head."""
    foot, head = (
        Space(site, room).handle if room >= 0 else OUTSIDE for room in site.ends_of(flight)
    )
    return foot, head


def _flight(level: Revision, site: Site, flight: Flight) -> FlightFacts:
    return FlightFacts(
        handle=site.handle(flight.kind, flight.middle, flight.width),
        kind=flight.kind,
        rise=float(flight.head[2] - flight.foot[2]),
        width=flight.width,
        slope=flight.slope or None,
        riser=flight.riser or None,
        up=compass_point(flight.head - flight.foot),
        foot=to_point(flight.foot),
        head=to_point(flight.head),
        spaces=_ends(site, flight),
        objects=handles_of_instances(level, _built_first(level, flight.instances)[:3]),
    )


def _built_first(level: Revision, instances: Array) -> Array:
    """A rug may cover more of the steps than is left bare."""
    rows = level.scene.instances.objects[instances]
    is_stairs = np.isin(rows, objects_called(level, "stairs").rows)
    is_built = spaces_of(level).solids.natures[rows] == Nature.STRUCTURE
    return instances[np.lexsort((~is_built, ~is_stairs))]
