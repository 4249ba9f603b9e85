"""Facts about a walk from one place to another."""

import math
from collections.abc import Iterator
from itertools import groupby

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, lengths, to_point, top
from levelsense.catalog.natures import Nature
from levelsense.errors import ArgumentError
from levelsense.facts.level_ends import end_of_level
from levelsense.facts.openings import OUTSIDE, handles_of_instances
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place, look_up, resolve
from levelsense.scene.frame import compass_point
from levelsense.spatial.bodies import GROW, UP
from levelsense.spatial.space.spaces import spaces_of
from levelsense.spatial.survey import survey_of
from levelsense.spatial.walking.areas import InRoom, Outside
from levelsense.spatial.walking.barriers import barriers_of
from levelsense.spatial.walking.ends import AtPoint, End, Touching
from levelsense.spatial.walking.pinches import Barrier
from levelsense.spatial.walking.search import corners_of, length_of
from levelsense.spatial.walking.squeezes import Squeeze, lowest, narrowest
from levelsense.spatial.walking.walker import Attempt, Walker, walker_of

_MOST_LANDMARKS = 4
_MOST_BARRIERS = 4
_ONE_BARRIER = 2.0  # metres
_NEARBY = 30.0  # metres, within which a landmark has few of its kind


class Spot(Struct, kw_only=True):
    kind: str
    amount: float | None
    position: Point
    objects: list[str]


class Opened(Struct, kw_only=True):
    """The same walk, through the doors and gates that barred it."""

    doors: list[str]
    reachable: bool | None
    length: float | None
    narrowest: float | None
    barriers: list[Spot]


class Route(Struct, kw_only=True):
    start: str
    end: str
    reachable: bool | None  # withheld while the unit is in doubt, or where the search was cut
    way_found: bool
    doubt: str | None = None
    starts_at: Point | None = None
    ends_at: Point | None = None
    caveats: list[Spot] = []  # how those differ from what was asked
    start_side: str | None = None  # of a start that is a door or a gate
    length: float | None = None
    climb: float | None = None
    narrowest: float | None = None
    headroom: float | None = None
    squeezes: list[Spot] = []
    leaps: list[Spot] = []
    via: list[str] = []
    waypoints: list[Point] = []
    native_waypoints: list[Point] = []
    blocked_by: list[str] = []
    barriers: list[Spot] = []
    if_opened: Opened | None = None
    ignored: int
    geometry: str
    player: Point  # radius, height and step


def end_called(level: Revision, text: str) -> Place | None:
    """None for the outside, unless the author has called something so."""
    if (place := look_up(level, text)) or text.strip().casefold() == OUTSIDE:
        return place
    return end_of_level(level, text) or resolve(level, text)


def route_between(level: Revision, start: Place | None, end: Place | None, ignored: Array) -> Route:
    """None is the outside."""
    walker, player = walker_of(level), level.settings.player
    names = [each.handle if each else OUTSIDE for each in (start, end)]
    first, last = _end(level, start, end, is_start=True), _end(level, end, start, is_start=False)
    attempt = walker.attempt(first, last, ignored)
    if not len(attempt.starts):
        raise _no_start(names[0], _spot(level, *first.lack(walker.bodies, attempt.ground)))
    is_found = attempt.walk is not None and len(attempt.walk.stands) > 0
    has_colliders = walker.solids.has_colliders(walker.solids.objects_in(attempt.ground.box))
    route = Route(
        start=names[0],
        end=names[1],
        reachable=is_found,
        way_found=is_found,
        ignored=len(ignored),
        geometry="collision" if has_colliders else "drawn",
        player=(player.radius, player.height, player.step),
    )
    if attempt.walk is None:
        _explain(route, level, [last.lack(walker.bodies, attempt.ground)])
    elif is_found:
        _describe(route, level, attempt, attempt.walk.stands)
        route.caveats = list(_caveats(walker, attempt, attempt.walk.stands, first, last))
        if start and start.object not in ignored:
            foot = attempt.ground.feet[attempt.walk.stands[0]]
            route.start_side = _side_of_door(walker, attempt, start, foot)
    else:
        _explain(route, level, barriers_of(walker, attempt, attempt.walk, ignored))
    if not (is_found or attempt.is_conclusive):
        route.reachable, route.doubt = (
            None,
            f"only {np.ptp(attempt.ground.box[:, 0]):.0f} m square round them was searched",
        )
    if survey_of(level).unit_doubt:
        route.reachable, route.doubt = (
            None,
            "the player was scaled to the likely unit; set the unit",
        )
    return route


def _end(level: Revision, place: Place | None, other: Place | None, *, is_start: bool) -> End:
    if place is None:
        if other is None:
            raise ArgumentError(f"both ends are {OUTSIDE!r}; give a point or a name for one")
        return Outside.of(spaces_of(level), _end(level, other, None, is_start=False).box)
    if place.space is not None:
        return InRoom(place.box, place.space)
    if place.members is not None:
        return Touching(place.box, place.members)
    if (place.box[0] == place.box[1]).all():
        return AtPoint(place.box, may_fall=is_start)
    return End(np.where(np.isfinite(place.box), place.box, survey_of(level).bounds))


def _no_start(name: str, lack: Spot) -> ArgumentError:
    if lack.kind == "no_outside":
        return ArgumentError(
            f"there is no floor {OUTSIDE} the building to stand on. Start from a point or a room"
        )
    cause = (
        f"it is inside the solid {lack.objects[0]!r}"
        if lack.objects
        else "it is too tight or steep, or has no floor"
    )
    return ArgumentError(
        f"the player has nowhere to stand at {name!r}: {cause}. Start from a point on a floor"
    )


def _caveats(
    walker: Walker, attempt: Attempt, stands: Array, first: End, last: End
) -> Iterator[Spot]:
    ground = attempt.ground
    if isinstance(first, AtPoint):
        fall = float(first.box[0, 2] - ground.feet[stands[0], 2])
        if fall > ground.capsule.player.height:
            yield Spot(kind="start_aloft", amount=fall, position=to_point(first.box[0]), objects=[])
    if isinstance(last, AtPoint):
        short = float(np.hypot(*(last.box[0] - ground.feet[stands[-1]])[:2]))
        if short > ground.capsule.radius + ground.cell:
            yield Spot(kind="end_short", amount=short, position=to_point(last.box[0]), objects=[])
    for kind, end, stand in ("start_below", first, stands[0]), ("end_below", last, stands[-1]):
        if isinstance(end, Touching):
            above = end.top_over(walker.bodies, ground, stand)
            if above is not None:
                height = float(above[2] - ground.feet[stand, 2])
                yield Spot(kind=kind, amount=height, position=to_point(above), objects=[])


def _side_of_door(walker: Walker, attempt: Attempt, door: Place, foot: Array) -> str | None:
    """A walk from a shut door begins on whichever side suits it, and so never has to pass it."""
    suspects, row = walker.suspects(attempt.ground.box), door.object
    if row is None or row not in np.union1d(suspects.leaves, suspects.gates):
        return None
    across = walker.bodies.axes(np.array([row]))[0, walker.bodies.sizes[row, :2].argmin()]
    return compass_point(across * np.sign(across @ (foot - door.centre)))


def _spot(
    level: Revision, kind: str, position: Array, amount: float | None, instances: Array
) -> Spot:
    return Spot(
        kind=kind,
        amount=amount,
        position=to_point(position),
        objects=handles_of_instances(level, instances),
    )


def _describe(route: Route, level: Revision, attempt: Attempt, stands: Array) -> None:
    ground, scene = attempt.ground, level.scene
    feet, corners = ground.feet[stands], ground.feet[corners_of(ground, stands)]
    route.length, route.climb = length_of(ground, stands), float(feet[-1, 2] - feet[0, 2])
    route.waypoints = list(map(to_point, corners))
    route.starts_at, route.ends_at = to_point(feet[0]), to_point(feet[-1])
    route.native_waypoints = list(map(scene.frame.native, corners))
    squeezes: dict[str, Squeeze | None] = {
        "narrowest": narrowest(ground, feet),
        "headroom": lowest(ground, feet),
    }
    route.narrowest, route.headroom = (each and each.amount for each in squeezes.values())
    route.squeezes = [
        _spot(level, kind, each.position, each.amount, each.instances)
        for kind, each in squeezes.items()
        if each
    ]
    steps, player = np.diff(feet, axis=0), ground.capsule.player
    is_drop = steps[:, 2] < -1.01 * max(player.step, 1.5 * ground.cell)
    for index in np.flatnonzero(
        is_drop | (lengths(steps[:, :2]) > player.radius + 1.5 * ground.cell)
    ):
        kind, amount = (
            ("drop", -steps[index, 2]) if is_drop[index] else ("jump", lengths(steps[index, :2]))
        )
        route.leaps.append(_spot(level, kind, feet[index], float(amount), stands[:0]))
    route.via = _via(level, feet, (route.start, route.end))


def _via(level: Revision, feet: Array, ends: tuple[str, str]) -> list[str]:
    """The spaces that it leads through, with the most salient things that it passes."""
    spaces, metre = spaces_of(level), spaces_of(level).solids.metre
    places = np.arange(0, len(feet), 4)
    passed = spaces.handles_at(feet[places] + UP * metre)
    named = [
        (int(next(group)[0]), name)
        for name, group in groupby(zip(places, passed, strict=True), lambda each: each[1])
    ]
    bodies, saliences = spaces.solids.bodies, survey_of(level).saliences
    place, rows = bodies.around(
        feet[places, None] + UP * metre + GROW * metre * np.array([2, 2, 0.5])
    )
    rows, first = np.unique(rows, return_index=True)
    is_thing = (
        ~np.isin(spaces.solids.natures[rows], (Nature.STRUCTURE, Nature.FITTING))
        | ~np.array([each is not None for each in passed])[place[first]]
    )
    around = np.stack([feet.min(axis=0), feet.max(axis=0)]) + GROW * _NEARBY * metre
    assets = level.scene.objects.assets
    nearby, counts = np.unique(assets[bodies.around(around[None])[1]], return_counts=True)
    is_thing &= (saliences[rows] > 0) & np.isin(assets[rows], nearby[counts <= 4])
    rows, first = rows[is_thing], first[is_thing]
    for each in top(saliences[rows], _MOST_LANDMARKS):
        if (handle := level.scene.objects.handles.handle(rows[each])) not in ends:
            named.append((int(places[place[first[each]]]), handle))
    has_rooms = any(passed)
    return [
        name or OUTSIDE for _, name in sorted(named, key=lambda each: each[0]) if name or has_rooms
    ]


def _explain(route: Route, level: Revision, barriers: list[Barrier]) -> None:
    found: list[Spot] = []
    for new in (_spot(level, *each) for each in barriers):
        # One merged mesh may bar the way in several places.
        if not any(
            (old.kind, old.objects) == (new.kind, new.objects)
            and math.dist(old.position, new.position) < _ONE_BARRIER
            for old in found
        ):
            found.append(new)
    route.barriers = found[:_MOST_BARRIERS]
    route.blocked_by = list(dict.fromkeys(name for each in route.barriers for name in each.objects))
