"""The enclosed spaces of a level, worked out a site at a time, when they are asked about."""

import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from levelsense import progress
from levelsense.arrays import Array, box_gaps, lengths, overlapping
from levelsense.catalog.natures import Nature
from levelsense.level.revision import Revision
from levelsense.scene.handles import mix
from levelsense.spatial.bodies import GROW, UP
from levelsense.spatial.samples import COMPASS
from levelsense.spatial.space.dividing import Divider
from levelsense.spatial.space.flights import Flight, Flights, flights_in
from levelsense.spatial.space.openings import Opening
from levelsense.spatial.space.patches import Openings
from levelsense.spatial.space.plan import Division, Plan, Room
from levelsense.spatial.space.sites import sites_of
from levelsense.spatial.space.solids import solids_of

SECONDS = 18.0  # after which a question says which sites it has left out
_WELL = 4.5  # square metres, up to which a roofless hollow is as much a void as a roofed one
_KEPT_POINTS = 250_000_000  # of lattices, which bounds the memory


class Site:
    def __init__(self, spaces: "Spaces", index: int) -> None:
        self.index, self._sites = index, spaces.sites
        solids, box = spaces.solids, spaces.sites.boxes[index]
        self._level = solids.bodies.level
        division = self._level.of_part(index, Division, lambda: Divider(solids, box).division())
        self.plan = Plan(solids, division)
        self._digits = spaces.digits[index]
        self._are_own: dict[int, bool] = {}

    @cached_property
    def openings(self) -> Openings:
        return Openings(self.plan)

    @cached_property
    def holders(self) -> Array:
        """The room that each of the plan's objects is in, or -1 for walls and what is outside."""
        plan, bodies = self.plan, self.plan.solids.bodies
        rows, metre = plan.rows, plan.metre
        # The middle of a crate is in no air, so the air round it tells.
        reaches = lengths(bodies.sizes[rows, :2]) / 2 + 0.15 * metre
        starts = bodies.centres[rows] + UP * np.clip(
            0.3 * metre - bodies.sizes[rows, 2:] / 2, 0, None
        )
        rooms = self._rooms_round(starts, reaches)
        votes = ((rooms[:, :, None] == rooms[:, None]) & (rooms[:, None] >= 0)).sum(axis=2)
        own, most = plan.rooms_at(starts), rooms[np.arange(len(rows)), votes.argmax(axis=1)]
        is_thing = ~np.isin(
            plan.solids.natures[rows], (Nature.STRUCTURE, Nature.ROCK, Nature.UNKNOWN)
        )
        is_thing &= (plan.solids.natures[rows] != Nature.FITTING) | (
            bodies.girths[rows] < 2 * metre
        )
        is_held = votes.max(axis=1) >= np.where(is_thing, 2, 6)
        result = np.where(
            np.isin(rows, plan.furniture) & (own >= 0), own, np.where(is_held, most, -1)
        )
        is_paving = (plan.solids.natures[rows] == Nature.STRUCTURE) & (
            bodies.sizes[rows, 2] < 0.5 * bodies.longest[rows]
        )
        is_floor = bodies.is_ground[rows] & (bodies.longest[rows] > 1.5 * metre) & ~is_thing
        is_part = (
            np.isin(rows, plan.leaves) | is_floor | (is_paving & (bodies.sizes[rows, 2] < metre))
        )
        return np.where(is_part, -1, result)

    def _rooms_round(self, starts: Array, reaches: Array) -> Array:
        """The rooms (N, 8) all round the plan's objects; but none that a wall parts one from."""
        plan, offsets = self.plan, reaches[:, None, None] * COMPASS
        points, inward = (starts[:, None] + offsets).reshape(-1, 3), -offsets.reshape(-1, 3)
        rooms = plan.rooms_at(points)
        asked = np.flatnonzero(rooms >= 0)
        shares = plan.world.cast(points[asked], inward[asked], 1, only=plan.shell)["distance"]
        met = points[asked] + np.minimum(shares, 1)[:, None] * inward[asked]
        boxes = plan.solids.bodies.bounds[plan.rows[asked // 8]] + GROW * 0.02 * plan.metre
        rooms[asked[((met < boxes[:, 0]) | (met > boxes[:, 1]))[:, :2].any(axis=1)]] = -1
        return rooms.reshape(-1, 8)

    @cached_property
    def flights(self) -> list[Flight]:
        return self._level.of_part(
            self.index, Flights, lambda: Flights(flights_in(self.plan))
        ).found

    def way(self, handle: str) -> tuple[Array, tuple[int, int]] | None:
        """The box and the two rooms of the opening or the flight that has this handle."""
        if handle.startswith(("stairs", "ramp")):
            for flight in self.flights:
                if self.handle(flight.kind, flight.middle, flight.width) == handle:
                    return flight.box, self.ends_of(flight)
            return None
        for each in self.openings.as_known():
            if self.handle(each.kind, each.middle, each.width) == handle:
                return each.box, each.rooms
        return None

    def ends_of(self, flight: Flight) -> tuple[int, int]:
        """The rooms at a flight's foot and at its head; -1 is the outside."""
        return self._ends[id(flight)]

    @cached_property
    def _ends(self) -> dict[int, tuple[int, int]]:
        return {id(flight): self._rooms_at_ends(flight) for flight in self.flights}

    def _rooms_at_ends(self, flight: Flight) -> tuple[int, int]:
        ring = self.plan.metre * (0.3 * UP + 0.9 * COMPASS)
        rooms = (self.plan.rooms_at(end + ring) for end in (flight.foot, flight.head))
        lower, upper = (each[each >= 0] for each in rooms)
        below = int(np.bincount(lower).argmax()) if len(lower) > 2 else -1
        others = upper[upper != below]
        if len(others):
            return below, int(np.bincount(others).argmax())
        return below, below if len(upper) > 2 else -1

    @property
    def every_space(self) -> list["Space"]:
        return [Space(self, index) for index in range(len(self.plan.rooms))]

    @cached_property
    def spaces(self) -> list["Space"]:
        return [each for each in self.every_space if each.is_listed]

    def is_own(self, index: int) -> bool:
        """Whether a room is this site's, and no void with no way in and nothing in it."""
        if index not in self._are_own:
            middle = self.plan.rooms[index].middle + UP * self.plan.metre
            self._are_own[index] = self._sites.holding(middle) == self.index and self._is_real(
                index
            )
        return self._are_own[index]

    def _is_real(self, index: int) -> bool:
        """Whether any room that it leads to is plainly one. The outside is."""
        suite = [index]
        for own in suite:
            room = self.plan.rooms[own]
            if room.height is None and room.area > _WELL * self.plan.metre**2:
                return True
            if self._is_furnished(own):
                return True
            for other in self._beyond(own):
                if other < 0 or not (room.is_sealed_solid or other == own):
                    return True
                if other not in suite:
                    suite.append(other)
        return False

    def _beyond(self, index: int) -> Iterator[int]:
        """The rooms that it has a way to, the cheapest to measure first."""
        yield from self.beside(index)
        yield from self.openings.beyond(index)
        for ends in self._ends.values():
            if index in ends and min(ends) >= 0:
                yield ends[ends[0] == index]

    def beside(self, index: int) -> list[int]:
        pairs = np.concatenate([self.plan.landings, self.plan.brinks])
        return np.setdiff1d(pairs[(pairs == index).any(axis=1)], index).tolist()

    def _is_furnished(self, index: int) -> bool:
        held, room = self.plan.rows[self.holders == index], self.plan.rooms[index]
        if not room.is_sealed_solid:
            # What reaches the ceiling is more of its walls.
            heights = self.plan.solids.bodies.sizes[held, 2]
            return bool((heights < 0.8 * (room.height or np.inf)).any())
        # Only what stands wholly within shows that this is no block with a torch stuck in it.
        boxes = self.plan.solids.bodies.bounds[np.intersect1d(held, self.plan.furniture)]
        return bool(((boxes - room.box) * GROW <= 0)[..., :2].all(axis=(1, 2)).any())

    def handle(self, word: str, point: Array, size: float) -> str:
        """From where and how large it is, so that no edit gives it to another."""
        values = (round(each / self.plan.metre * 2) for each in (*point.tolist(), size))
        return f"{word}_{self._digits}{_code(int(self._sites.codes[self.index]), *values):04d}"


@dataclass(frozen=True)
class Space:
    site: Site
    index: int

    @property
    def room(self) -> Room:
        return self.site.plan.rooms[self.index]

    @property
    def handle(self) -> str:
        return self.site.handle(self.room.kind, self.room.middle, self.room.area**0.5)

    @property
    def openings(self) -> list[Opening]:
        return self.site.openings.of(self.index)

    @property
    def is_listed(self) -> bool:
        return self.site.is_own(self.index)

    @property
    def contents(self) -> Array:
        return self.site.plan.rows[self.site.holders == self.index]

    @property
    def beside(self) -> list["Space"]:
        """Those that a floor or a drop leads to or from."""
        return [Space(self.site, each) for each in self.site.beside(self.index)]

    def beyond(self, opening: Opening) -> "Space | None":
        other = opening.rooms[opening.rooms[0] == self.index]
        return Space(self.site, other) if other >= 0 else None


def spaces_of(level: Revision) -> "Spaces":
    return level.remembered(Spaces, lambda: Spaces(level))


class Spaces:
    def __init__(self, level: Revision) -> None:
        self.solids, self.sites, self._lock = solids_of(level), sites_of(level), threading.Lock()
        self.digits = _site_code(self.sites.codes)
        self._kept, self._measured = dict[int, Site](), set[int]()

    def site(self, index: int) -> Site:
        with self._lock:
            site = self._kept.pop(index) if index in self._kept else Site(self, index)
            self._kept[index] = site
            self._measured.add(index)
            while sum(each.plan.lattice.cuts.size for each in self._kept.values()) > _KEPT_POINTS:
                del self._kept[next(iter(self._kept))]
            return site

    def _touching(self, box: Array | None) -> Array:
        cores = self.sites.cores
        return np.arange(len(cores)) if box is None else np.flatnonzero(overlapping(cores, box))

    def measured(self, box: Array | None) -> Iterator[Site]:
        """The sites that touch the box, of those that there has been time for."""
        return (self.site(each) for each in self._touching(box).tolist() if each in self._measured)

    def within(self, box: Array | None) -> tuple[list[Space], int]:
        """Those that reach into the box, and how many sites there was no time for."""
        asked, found, deadline = self._touching(box), list[Space](), time.monotonic() + SECONDS
        for done, index in enumerate(asked.tolist()):
            if time.monotonic() > deadline:
                return found, len(asked) - done
            progress.report(f"measuring empty space, {100 * done // len(asked)}%")
            site = self.site(index)
            found += site.spaces if box is None else _reaching_into(site, box)
        return found, 0

    def at(self, point: Array) -> Space | None:
        """A point on the floor, or close by a wall, counts."""
        metre = self.solids.metre
        if (index := self.sites.holding(point)) is None:
            return None
        site = self.site(index)
        offsets = np.vstack([(0, 0, 0), 0.2 * UP, 0.25 * COMPASS + 0.1 * UP]) * metre
        rooms, plan = site.plan.rooms_at(point + offsets), site.plan
        is_seen = ~plan.world.blocked(point + offsets[1] / 20, offsets, 1, only=plan.shell)
        for room in rooms[(rooms >= 0) & is_seen].tolist():
            if not plan.rooms[room].is_sealed_solid or site.is_own(room):
                return Space(site, room)
        return None

    def handles_at(self, points: Array) -> list[str | None]:
        """Along a walk, on which a sill or a grating between floors is of the room before."""
        result: list[str | None] = [None] * len(points)
        owners, is_between = self.sites.holders(points), np.zeros(len(points), bool)
        for index in np.unique(owners[owners >= 0]).tolist():
            site, asked = self.site(index), np.flatnonzero(owners == index)
            rooms = site.plan.rooms_at(points[asked])
            handles = {room: Space(site, room).handle for room in set(rooms.tolist()) - {-1}}
            for place, room in zip(asked.tolist(), rooms.tolist(), strict=True):
                result[place] = handles.get(room)
            is_between[asked] = site.plan.are_between_floors(points[asked])
        for place in np.flatnonzero(is_between[1:]).tolist():
            result[place + 1] = result[place]
        return result

    def nearest(self, point: Array, most_sites: int = 24) -> tuple[Space, float] | None:
        best: tuple[Space, float] | None = None
        gaps = box_gaps(self.sites.cores, at := np.stack([point, point]))
        for index in np.argsort(gaps)[:most_sites].tolist():
            if best and gaps[index] > best[1]:
                break
            spaces = [(e, float(box_gaps(e.room.box, at))) for e in self.site(index).every_space]
            # Telling a room from a void is slow, so it stops at the first room.
            nearer = (each for each in spaces if not best or each[1] < best[1])
            best = next((e for e in sorted(nearer, key=lambda e: e[1]) if e[0].is_listed), best)
        return best

    def sites_called(self, digits: str) -> Iterator[Site]:
        """Those that a handle with these digits may belong to."""
        for index in np.flatnonzero(self.digits == digits[:-4]).tolist():
            yield self.site(index)


@lru_cache(maxsize=2**14)
def _code(site: int, *values: int) -> int:
    own = np.array([site], np.uint64)
    for value in np.array(values, np.int64).view(np.uint64):
        own = mix(own + value)
    return int(own[0]) % 10_000


def _site_code(codes: Array) -> Array:
    digits = len(str(len(codes))) if len(codes) > 1 else 0
    return (
        np.strings.zfill((codes % np.uint64(10**digits)).astype(str), digits)
        if digits
        else np.array([""] * len(codes))
    )


def _reaching_into(site: Site, box: Array) -> list[Space]:
    plan = site.plan
    if not plan.rooms:
        return []
    middle = plan.rooms_at(np.nan_to_num(box).mean(axis=0)[None])[0]

    def has_floor_in_it(room: Room) -> bool:
        if box_gaps(room.box, box) > 0:
            return False
        points = plan.lattice.points(plan.floors.cells[room.spots]) + UP * 0.5 * plan.metre
        return bool(((points >= box[0]) & (points <= box[1])).all(axis=1).any())

    spaces = site.every_space
    return [e for e in spaces if (e.index == middle or has_floor_in_it(e.room)) and e.is_listed]
