"""What would spoil a game, found from the empty space and from where the player can walk."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from levelsense.arrays import Array, box_around, group_rows, lengths
from levelsense.spatial.audit.cases import Cases, Severity, Why
from levelsense.spatial.audit.scope import Scope
from levelsense.spatial.bodies import DOWN, GROW, UP
from levelsense.spatial.neighbours import components
from levelsense.spatial.relations.overlap import is_in_solid
from levelsense.spatial.space.capsule import GIVE
from levelsense.spatial.space.spaces import Site, Space, spaces_of
from levelsense.spatial.walking.areas import InRoom
from levelsense.spatial.walking.ends import AtPoint, solids_at
from levelsense.spatial.walking.ground import EAST, NORTH, Ground
from levelsense.spatial.walking.search import reached_from
from levelsense.spatial.walking.walker import walker_of

_NOBODY = np.empty(0, np.int64)
_AROUND_A_START = 70.0  # metres each way, searched for holes
_AROUND_A_BLOCK = 10.0  # and for a better start
_LEAST_FLOOR = 8.0  # square metres, to start on
_WIDEST_HOLE = 8.0


class Play:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.bodies, level = scope, scope.bodies, scope.bodies.level
        self.walker, self.metre = walker_of(level), scope.bodies.metre
        self.box = box_around(self.bodies.bounds, scope.rows) + GROW * self.metre
        self.starts = self._starts_in(None if scope.has.all() else self.box)
        self.unmeasured_sites = 0  # that a check needed, and had no time for

    def _starts_in(self, box: Array | None) -> dict[int, Array]:
        scene = self.bodies.scene
        found = scene.fixtures_in(box, "player_start").tolist()
        return {index: scene.fixture_box(index).mean(axis=0) for index in found}

    @cached_property
    def _spaces(self) -> list[Space]:
        spaces, self.unmeasured_sites = spaces_of(self.bodies.level).within(self.box)
        return spaces

    def _sites(self) -> Iterator[Site]:
        _ = self._spaces  # which measures them
        return spaces_of(self.bodies.level).measured(self.box)

    def _objects(self, instances: Array) -> Array:
        rows = self.bodies.scene.instances.objects[instances]
        return np.unique(rows[rows >= 0])

    def _event(
        self, rows: Array, severity: Severity, amount: float, place: Array, **more: Array | int
    ) -> Cases:
        lead = rows[self.bodies.girths[rows].argmax()] if len(rows) else 0
        why = Why.EDGE_OF_THE_WORLD if severity == Severity.INFO else Why.ON_ITS_OWN
        return Cases.of(
            rows, severity, why, amount, weights=2 * self.metre, events=lead, places=place, **more
        )

    def blocked_starts(self) -> Cases:
        return Cases.joined(
            *(self._blocked_start(index, point) for index, point in self.starts.items())
        )

    def _blocked_start(self, index: int, point: Array) -> Cases:
        """Engines put a start's pivot at the player's feet, or at its middle."""
        ground = self.walker.ground(self._box_around(point, _AROUND_A_BLOCK), _NOBODY)
        capsule, start = ground.capsule, point + UP * 0.05 * self.metre
        drop = capsule.world.cast(start, DOWN, 0.65 * capsule.player.height, only=capsule.only)[
            "distance"
        ][0]
        feet = start + DOWN * drop if np.isfinite(drop) else point
        chest = feet + UP * capsule.axis[0]
        solids = solids_at(self.bodies, chest)
        touch = capsule.clearances(feet[None], -0.02 * self.metre)
        rows = np.union1d(solids, self._objects(touch.instances[touch.instances >= 0]))
        if not len(rows):
            return Cases.joined()
        move = self._way_out(ground, feet, solids)
        return self._event(
            rows,
            Severity.ERROR,
            float(np.nan_to_num(lengths(move))),
            point,
            fixtures=index,
            moves=move,
        )

    def _way_out(self, ground: Ground, feet: Array, solids: Array) -> Array:
        """To the nearest stand on a broad floor that is in none of these solids; or NaN."""
        patches = ground.patches(np.arange(len(ground.feet)))
        sizes = np.bincount(patches, minlength=1)
        least = min(_LEAST_FLOOR * (self.metre / ground.cell) ** 2, sizes.max())
        places = ground.feet[sizes[patches] >= least]
        for row in solids:
            chests = places + UP * ground.capsule.axis[0]
            places = places[~is_in_solid(self.bodies, np.full(len(places), row), chests)]
        offsets = places - feet
        return offsets[lengths(offsets * (1, 1, 3)).argmin()] if len(places) else np.full(3, np.nan)

    def _box_around(self, point: Array, metres: float) -> Array:
        reach = np.array([metres, metres, np.inf]) * self.metre
        return np.clip(point + GROW * reach, *self.walker.limits)

    def sealed_rooms(self) -> Cases:
        """That hold things, and that no doorway or stairs lead to, be the doors open or shut."""
        cases, starts = [], np.array([*self._starts_in(None).values()]).reshape(-1, 3)
        for site in self._sites():
            count = len(site.plan.rooms) + 1  # the outside is the last
            ways = [
                each.rooms for each in site.openings.found if each.obstacle in (None, "blocked")
            ]
            ways += [site.ends_of(each) for each in site.flights]
            suites = components(count, *(np.array(ways, int).reshape(-1, 2).T % count))
            homes = site.plan.rooms_at(starts + UP * 0.3 * self.metre)
            known = suites[[-1, *homes]]
            for space in site.spaces:
                if (
                    suites[space.index] not in known
                    and self._is_furnished(space)
                    and not self._can_be_walked_to(space, starts)
                ):
                    cases.append(
                        self._event(
                            space.contents, Severity.WARNING, space.room.area, space.room.middle
                        )
                    )
        return Cases.joined(*cases)

    def _is_furnished(self, space: Space) -> bool:
        """A torch that pokes through its wall does not count."""
        beyond = (self.bodies.bounds[space.contents] - space.room.box) * GROW
        is_low = self.bodies.bounds[space.contents, 0, 2] < space.room.middle[2] + 0.5 * self.metre
        return bool(((beyond[..., :2] <= 0).all(axis=(1, 2)) & is_low).any())

    def _can_be_walked_to(self, space: Space, starts: Array) -> bool:
        """By a drop or a way that is no doorway, which only a walk from a start can show."""
        room = InRoom(space.room.box, space)
        near = starts[lengths(starts - space.room.middle) < 100 * self.metre]
        attempts = (
            self.walker.attempt(AtPoint.of(each, may_fall=True), room, space.site.plan.leaves)
            for each in near[:2]
        )
        return any(each.walk is not None and len(each.walk.stands) for each in attempts)

    def blocked_doorways(self) -> Cases:
        cases = []
        for space in self._spaces:
            for each in space.openings:
                rows = np.intersect1d(self._objects(each.blockers), space.site.plan.furniture)
                if each.obstacle == "blocked" and each.rooms[0] == space.index:
                    cases.append(self._event(rows, Severity.WARNING, each.width, each.middle))
        return Cases.joined(*cases)

    def unclimbable(self) -> Cases:
        """Stairs whose steps are too high. The amount is their height."""
        step, cases = self.walker.player.step * self.metre, []
        for site in self._sites():
            for flight in site.flights:
                if flight.riser > step + GIVE * self.metre:
                    cases.append(
                        self._event(
                            self._objects(flight.instances),
                            Severity.WARNING,
                            flight.riser,
                            flight.middle,
                        )
                    )
        return Cases.joined(*cases)

    def holes(self) -> Cases:
        """Where the player can step off into nothing, doors open. The amount is a span."""
        centre = next(iter(self.starts.values()), self.box.mean(axis=0))
        box = self._box_around(centre, _AROUND_A_START)
        ground = self.walker.ground(box, self.walker.suspects(box).leaves)
        stands, points = _brinks(ground, self._reached(ground))
        cases = []
        # Joined along the floor, so that a hole is not one with the edge beyond its wall.
        near = ground.around(stands, 1.2 * self.metre)
        edges = np.unique(ground.patches(near)[np.searchsorted(near, stands)], return_inverse=True)
        for _, rows in group_rows(edges[1]) if len(stands) else ():
            feet = ground.feet[stands[rows]]
            span = float(lengths(np.ptp(feet, axis=0)))
            severity = Severity.WARNING if span < _WIDEST_HOLE * self.metre else Severity.INFO
            place = points[rows].mean(axis=0) if severity == Severity.WARNING else points[rows[0]]
            cases.append(
                self._event(self._objects(ground.floors[stands[rows[:1]]]), severity, span, place)
            )
            cases[-1].events[:] = len(self.bodies) + len(cases)  # one floor may have several
        return Cases.joined(*cases)

    def _reached(self, ground: Ground) -> Array:
        """With no start, the largest room, or else the largest floor, is where the game is."""
        ends = (
            AtPoint.of(each, may_fall=True).stands(self.bodies, ground)
            for each in self.starts.values()
        )
        homes = np.concatenate([_NOBODY, *ends])
        if not len(ground.feet):
            return np.zeros(0, bool)
        if not len(homes) and self._spaces:
            space = max(self._spaces, key=lambda each: each.room.area)
            homes = InRoom(space.room.box, space).stands(self.bodies, ground)
        if not len(homes):
            patches = ground.patches(np.arange(len(ground.feet)))
            homes = np.flatnonzero(patches == np.bincount(patches).argmax())[:1]
        return reached_from(ground, homes)


def _brinks(ground: Ground, is_reached: Array) -> tuple[Array, Array]:
    """Stands from which the capsule can walk out over nothing and fall; and where it would."""
    capsule = ground.capsule
    stands, way = np.nonzero((ground.moves < 0) & is_reached[:, None])
    ways = np.column_stack([EAST, NORTH, np.zeros(8)])[way]
    offsets = ways / lengths(ways)[:, None] * (capsule.radius + ground.cell)
    kept = ~capsule.world.blocked(
        ground.feet[stands] + offsets + UP * capsule.axis[0], DOWN, only=capsule.only
    )
    for share, lift in (0.5, 0), (1, 0), (1, -capsule.axis[0]):
        kept[kept] = capsule.fits((ground.feet[stands] + share * offsets + UP * lift)[kept])
    return stands[kept], (ground.feet[stands] + offsets)[kept]
