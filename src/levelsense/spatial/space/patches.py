"""The openings of a site, each measured only when a room of its own is asked about."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain

import numpy as np

from levelsense import progress
from levelsense.arrays import Array, group_rows, lengths
from levelsense.spatial.neighbours import chains
from levelsense.spatial.space.air import FIRST_ROOM, OUTSIDE, UNCLAIMED, Meetings, meetings_of
from levelsense.spatial.space.openings import Opening, opening_at, skylights_of
from levelsense.spatial.space.plan import Plan

Pair = tuple[int, int]  # of rooms; the second is -1 for the outside

_BEYOND = 3.0  # metres by which an opening's surroundings may outreach twice its patch


class Openings:
    """A patch is an unbroken stretch over which the air of two rooms meets."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._measured: dict[Pair, dict[int, Opening]] = {}  # each by the number of its patch
        self._patches: dict[Pair, dict[int, Array]] = {}
        self._pairs: dict[int, list[Pair]] = {}  # by room
        if not plan.rooms:
            return
        outdoors = np.where(plan.is_indoors, UNCLAIMED, OUTSIDE)
        owners = np.where(plan.room_of >= 0, plan.room_of + FIRST_ROOM, outdoors)
        self._meetings = meetings = meetings_of(plan.lattice, plan.floors, owners, plan.metre)
        roomy = _patches(meetings, np.flatnonzero(meetings.is_roomy))
        for number, (pair, rows) in enumerate(chain(roomy, _slim_patches(plan, meetings))):
            self._patches.setdefault(pair, {})[number] = rows
        for pair in self._patches:
            for room in pair:
                self._pairs.setdefault(room, []).append(pair)

    @cached_property
    def found(self) -> list[Opening]:
        for done, pair in enumerate(self._patches):
            progress.report(f"measuring openings, {100 * done // len(self._patches)}%")
            self._between(pair)
        return self._in_order(self._patches) + self._skylights

    def of(self, room: int) -> list[Opening]:
        overhead = [each for each in self._skylights if room in each.rooms]
        return self._in_order(self._pairs.get(room, ())) + overhead

    def as_known(self) -> Iterator[Opening]:
        """All of them, but first those that are measured already."""
        yield from self._in_order([*self._measured]) + self._skylights
        yield from self.found

    def beyond(self, room: int) -> Iterator[int]:
        """The rooms that its openings lead to, measuring no more of them than are taken."""
        for pair in self._pairs.get(room, ()):
            if self._between(pair):
                yield pair[pair[0] == room]
        yield from (-1 for each in self._skylights if room in each.rooms)

    def chinks(self, room: int) -> int:
        """How many gaps to the outside it has that are no part of an opening."""
        meetings, metre = self._meetings, self._plan.metre
        rows = self._chinks[meetings.owners[self._chinks, 0] == room + FIRST_ROOM]
        points = self._plan.lattice.points(meetings.cells[rows])

        def are_clear_of(openings: list[Opening]) -> Array:
            is_clear = np.ones(len(points), bool)
            for each in openings:
                reach = 0.75 * np.hypot(each.width, each.height) + 0.5 * metre
                is_clear &= lengths(points - each.middle) > reach
            return is_clear

        is_chink = are_clear_of(self.of(room) + self._skylights)
        if is_chink.any():
            pairs, middles, reaches = self._spheres
            near = [
                pair
                for pair, middle, reach in zip(pairs, middles, reaches, strict=True)
                if lengths(points[is_chink] - middle).min() <= reach
            ]
            is_chink &= are_clear_of(self._in_order(near))
        return sum(1 for _ in _patches(meetings, rows[is_chink]))

    @cached_property
    def _chinks(self) -> Array:
        return np.flatnonzero(~self._meetings.is_roomy & (self._meetings.owners[:, 1] == OUTSIDE))

    @cached_property
    def _spheres(self) -> tuple[list[Pair], list[Array], list[float]]:
        """Round each patch: all that its opening could reach."""
        lattice, pairs, middles, reaches = self._plan.lattice, [], [], []
        for pair, patches in self._patches.items():
            for rows in patches.values():
                points = lattice.points(self._meetings.cells[rows])
                pairs.append(pair)
                middles.append(points.mean(axis=0))
                reaches.append(2 * lengths(np.ptp(points, axis=0)) + _BEYOND * self._plan.metre)
        return pairs, middles, reaches

    @cached_property
    def _skylights(self) -> list[Opening]:
        return list(skylights_of(self._plan)) if self._plan.rooms else []

    def _in_order(self, pairs: Iterable[Pair]) -> list[Opening]:
        numbered = {number: each for pair in pairs for number, each in self._between(pair).items()}
        return [numbered[number] for number in sorted(numbered)]

    def _between(self, pair: Pair) -> dict[int, Opening]:
        if pair in self._measured:
            return self._measured[pair]
        found: dict[int, Opening] = {}
        for number, rows in self._patches[pair].items():
            patch = Meetings(*(each[rows] for each in self._meetings))
            if opening := opening_at(self._plan, pair, patch):
                _add(found, number, opening, self._plan.metre)
        return self._measured.setdefault(pair, found)  # another thread may have been first


def _patches(meetings: Meetings, rows: Array) -> Iterator[tuple[Pair, Array]]:
    if not len(rows):
        return
    pairs = np.unique(meetings.owners[rows].astype(int) @ (1 << 16, 1), return_inverse=True)[1]
    points = meetings.cells[rows] + 0.0
    points[:, :2] += meetings.ways[rows] / 2
    points[:, 2] += pairs * (points[:, 2].max() + 9)
    for _, patch in group_rows(chains(points.T, 1.8)):
        first, second = meetings.owners[rows[patch[0]]].tolist()
        yield (first - FIRST_ROOM, second - FIRST_ROOM), rows[patch]


def _slim_patches(plan: Plan, meetings: Meetings) -> Iterator[tuple[Pair, Array]]:
    """A small window may fall on the lattice so that none of its points has room on all sides."""
    for pair, rows in _patches(meetings, np.flatnonzero(meetings.owners[:, 1] == OUTSIDE)):
        spans = np.ptp(meetings.cells[rows], axis=0)
        is_built = plan.rooms[pair[0]].kind not in ("cave", "yard")
        if is_built and spans[2] and spans[:2].any() and not meetings.is_roomy[rows].any():
            yield pair, rows


def _add(found: dict[int, Opening], number: int, new: Opening, metre: float) -> None:
    """Both ends of a tunnel lead to its one narrowest place."""
    for earlier, old in found.items():
        if lengths(old.middle - new.middle) < 0.45 * min(old.width, old.height) + 0.05 * metre:
            found[earlier] = min(old, new, key=lambda each: each.width)
            return
    found[number] = new
