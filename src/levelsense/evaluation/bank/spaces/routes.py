"""Routes through a building. The rooms' connections say whether, and the plan says how far."""

from collections.abc import Iterator
from itertools import permutations

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from levelsense.evaluation.bank.spaces.building import Building
from levelsense.evaluation.bank.spaces.plan import Plan
from levelsense.evaluation.bank.spaces.shapes import Rectangle
from levelsense.evaluation.bank.spaces.site import HEIGHT, STEP, Place, Rooms, Route, Space
from levelsense.evaluation.bank.spaces.walls import Hole, Wall

DOOR_SETS_IT = 1.2  # no other gap on a ground floor is as narrow as this


def footprint(wall: Wall, a: float, b: float) -> Rectangle:
    half = wall.thickness / 2
    corners = wall.point(a, 0, -half)[:2], wall.point(b, 0, half)[:2]
    return *np.min(corners, axis=0), *np.max(corners, axis=0)


class Walker:
    def __init__(self, building: Building) -> None:
        self.building, self.site = building, building.site
        rooms = [each for each in self.site.spaces if each.case != "round hut"]
        outside = self.site.between(0, building.xs[-1]), -3, 0
        self.spots = {None: outside} | {each: each.spot for each in rooms}
        walls = [each for each in building.walls if set(each.rooms) <= set(self.spots)]
        self.doors = [hole for wall in walls for hole in wall.holes if hole.sill < STEP]
        ground = [each for each in walls if each.base == 0]
        solid = [plan for floor, plan in building.furniture if floor == building.plinth]
        solid += [each.plan for each in building.flights[:1]]
        self.gaps = {}  # the doorways of the ground floor that the capsule fits
        for wall in ground:
            holes = [each for each in wall.holes if each.fits]
            solid += [footprint(wall, *each) for each in wall.piers(holes)]
            for each in holes:
                self.gaps[each] = footprint(
                    wall, each.middle - each.span / 2, each.middle + each.span / 2
                )
        self.places = [each for each in self.spots.values() if each[2] < 1]
        self.places += [
            tuple(spot) for *_, front, behind in building.chests for spot in (front, behind)
        ]
        self.places += [tuple(each.opening.line[1]) for each in self.gaps]
        self.plan = Plan(solid, self.places)

    def linked(self, a: Space | None, b: Space | None, *also: Rooms) -> bool:
        """Whether two rooms are joined by open doors, good stairs and these further links."""
        sets = DisjointSet(self.spots)
        links = [each.opening.rooms for each in self.doors if each.opening.passable]
        links += [each.rooms for each in self.building.flights if each.climbable]
        for link in [*links, *also]:
            sets.merge(*link)
        return sets.connected(a, b)

    def distances(
        self, start: Place, opened: Hole | None = None, shut: Hole | None = None
    ) -> dict[Place, float]:
        closed = [gap for hole, gap in self.gaps.items() if hole.filling and hole is not opened]
        closed += [self.gaps[shut]] if shut else []
        found = self.plan.distances(self.places.index(tuple(start)), closed)
        return dict(zip(self.places, found.tolist(), strict=False))

    def measured(self, route: Route, opened: Hole | None = None) -> Route:
        """Adds the length, and the narrowest width if every route nearly as short shares it."""
        if route.start not in self.places or route.end not in self.places:
            return route
        out, back = self.distances(route.start, opened), self.distances(route.end, opened)
        route.length = (out[route.end],) * 2
        nearly = 1.15 * out[route.end] + 1.5
        middles = {each: tuple(each.opening.line[1]) for each in self.gaps}
        near = [hole for hole, at in middles.items() if out[at] + back[at] < nearly]
        door = min(near, key=lambda each: each.width, default=None)
        plain = door and door.width == door.span < DOOR_SETS_IT and door.height > HEIGHT
        if door and plain and self.distances(route.start, opened, door)[route.end] > nearly:
            route.narrowest = door.width
        return route

    def between(self, a: Space | None, b: Space | None) -> Iterator[Route]:
        start, end = self.spots[a], self.spots[b]
        storeys = round((end[2] - start[2]) / self.building.rise)
        if self.linked(a, b):
            low, high = sorted([start[2], end[2]])
            flights = self.building.flights
            used = {each.case for each in flights if low - 1 < each.rooms[0].spot[2] < high - 1}
            way = f"{'up' if storeys > 0 else 'down'} {' and '.join(sorted(used))}"
            yield self.measured(Route(way if storeys else "through doors", start, end, True))
        elif storeys >= 0:  # a player might get down what cannot be climbed
            cuts = [each for each in self.doors if self.linked(a, b, each.opening.rooms)]
            cases = {each.case for each in cuts}
            cases |= {each.case for each in self.building.flights if self.linked(a, b, each.rooms)}
            leaves = [each for each in cuts if each.filling]
            names = tuple(each.opening.blocked_by[0] for each in leaves)
            case = f"cut off by {cases.pop() if len(cases) == 1 else 'several things'}"
            yield Route(case, start, end, False, blockers=names * case.endswith("closed door"))
            if leaves:
                yield self.measured(Route("leaf ignored", start, end, True, names[0]), leaves[0])

    def to_chests(self) -> Iterator[Route]:
        for name, (room, other), front, behind in self.building.chests:
            start = (*behind[:2], behind[2] if other else 0)
            if self.linked(room, other):
                length = self.distances(tuple(behind))[tuple(front)]
                yield Route("round to a chest", start, name, True, length=(length - 2, length))
            else:
                yield Route("chest behind a wall", start, name, False)

    def routes(self) -> list[Route]:
        pairs = list(permutations(self.spots, 2))
        chosen = [pairs[index] for index in self.site.random.permutation(len(pairs))[:6]]
        return [*(route for pair in chosen for route in self.between(*pair)), *self.to_chests()]
