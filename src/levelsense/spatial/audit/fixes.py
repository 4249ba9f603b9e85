"""Keeps a move only if it makes no new fault, and finds what must move along."""

import numpy as np
from msgspec.structs import replace

from levelsense.arrays import Array, lengths, spread, translations
from levelsense.catalog.natures import Nature, Trait
from levelsense.spatial.audit.cases import Cases, Severity
from levelsense.spatial.audit.intersecting import least_depths
from levelsense.spatial.audit.scope import Scope, keys_of
from levelsense.spatial.bodies import Pairs
from levelsense.spatial.contact import joined, slack, tolerances
from levelsense.spatial.relations.overlap import shortest_move, would_be_in
from levelsense.spatial.support import bearers_of, rests_on

_TALLEST_STACK = 8
_ANGLES = np.radians(np.arange(16) * 22.5)
_HEADINGS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), np.zeros(16)])
_FARTHEST = 1.5  # of its longest side, that a thing is moved beyond what would just free it


def with_safe_moves(scope: Scope, cases: Cases, *, may_slide: bool) -> tuple[Cases, Pairs]:
    """The cases, and each object that moves with what it carries. `may_slide` tries other ways."""
    asked = np.flatnonzero((cases.severities < Severity.INFO) & np.isfinite(cases.moves[:, 0]))
    movers = _Movers(scope, cases.take(asked), may_slide)
    offsets, moves = cases.moves[asked], cases.moves.copy()
    is_unsafe = movers.are_unsafe(np.arange(len(asked)), offsets)
    unsafe = np.flatnonzero(np.isin(cases.events[asked], cases.events[asked[is_unsafe]]))
    moves[asked[unsafe]] = movers.detours(unsafe, offsets[unsafe]) if may_slide else np.nan
    return replace(cases, moves=moves), movers.riders


class _Movers:
    def __init__(self, scope: Scope, cases: Cases, may_slide: bool) -> None:
        self.scope, self.cases, self.may_slide = scope, cases, may_slide
        self.riders = _riders(scope, np.unique(cases.rows))
        self._is_loose = scope.is_hard & ~scope.are(Nature.STRUCTURE)
        self._is_solid = scope.is_hard | scope.is_floor
        self._is_house = scope.have(Trait.HOUSE)
        every = np.arange(len(cases.rows))
        case, rows = self._parties(every)
        self._together = keys_of(cases.events[case], rows)
        # What it is in already is no new fault, unless that is what it is being freed from.
        _, before = self._collisions(every, np.zeros((len(every), 3)))
        faults = keys_of(cases.rows, cases.others) if may_slide else rows[:0]
        self._excused = np.setdiff1d(keys_of(*before), faults)

    def are_unsafe(self, chosen: Array, offsets: Array) -> Array:
        """Whether each chosen case would end up in something, or slide off what it stands on."""
        place, pairs = self._collisions(chosen, offsets)
        is_new = ~np.isin(keys_of(*pairs), self._excused)
        result = np.bincount(place, is_new, len(chosen)) > 0
        return result | ~self._keep_their_footing(chosen, offsets) if self.may_slide else result

    def detours(self, chosen: Array, offsets: Array) -> Array:
        """The shortest safe moves along the floor, or NaN."""
        bodies, (rows, others) = self.scope.bodies, self._pairs(chosen)
        ways = _HEADINGS @ bodies.axes(others)
        reaches = lengths(offsets) + _FARTHEST * bodies.longest[rows]

        def is_stuck(place: Array, offsets: Array) -> Array:
            result = would_be_in(bodies, self._pairs(chosen[place]), offsets, np.zeros(len(place)))
            result[~result] = self.are_unsafe(chosen[place[~result]], offsets[~result])
            return result

        return shortest_move(ways, reaches, is_stuck)

    def _pairs(self, chosen: Array) -> Pairs:
        return Pairs(self.cases.rows[chosen], self.cases.others[chosen])

    def _parties(self, chosen: Array) -> tuple[Array, Array]:
        """The objects that move for the chosen cases, after the place of each among those."""
        rows = self.cases.rows[chosen]
        place, riders = _matches(self.riders, rows)
        return np.concatenate([np.arange(len(rows)), place]), np.concatenate([rows, riders])

    def _collisions(self, chosen: Array, offsets: Array) -> tuple[Array, Pairs]:
        bodies, (place, rows) = self.scope.bodies, self._parties(chosen)
        party, b = bodies.around(bodies.bounds[rows] + offsets[place, None], 0.0, self._is_solid)
        place, a = place[party], rows[party]
        # Walls are built to overlap, and trees to stand in things.
        matters = self._is_loose[a] | (self.scope.is_hard[a] & self._is_loose[b])
        matters |= self._is_house[a] & self._is_house[b]
        matters &= ~np.isin(keys_of(self.cases.events[chosen[place]], b), self._together)
        place, pairs = place[matters], Pairs(a, b).take(matters)
        margins = np.where(
            self.scope.is_floor[pairs.b],
            least_depths(bodies, pairs.a) / 2,  # ground is uneven
            tolerances(bodies, pairs),
        )
        is_in = would_be_in(bodies, pairs, offsets[place], margins)
        return place[is_in], pairs.take(is_in)

    def _keep_their_footing(self, chosen: Array, offsets: Array) -> Array:
        """Each still touches a floor, or what bore it. What stood on nothing passes."""
        bodies, rows = self.scope.bodies, self.cases.rows[chosen]
        bearings, reaches = bearers_of(bodies, np.unique(rows)), slack(bodies, rows)
        place, others = bodies.around(bodies.bounds[rows] + offsets[:, None], reaches)
        may_bear = np.isin(keys_of(rows[place], others), keys_of(*bearings))
        may_bear |= self.scope.is_floor[others]
        place, pairs = place[may_bear], Pairs(rows[place], others).take(may_bear)
        moves = translations(offsets[place])
        gaps = bodies.gaps(pairs, tolerances(bodies, pairs), moves=moves, any_will_do=True)
        touches = np.bincount(place, np.isfinite(gaps.distances), len(rows)) > 0
        return touches | ~np.isin(rows, bearings.a)


def _riders(scope: Scope, rows: Array) -> Pairs:
    """The objects, as `a`, with all that is stacked on them and on nothing else."""
    bodies, layer = scope.bodies, Pairs(rows, rows)
    found, may_ride = (
        [Pairs(rows[:0], rows[:0])],
        ~(scope.is_floor | scope.is_on_floor | scope.is_spare),
    )
    for _ in range(_TALLEST_STACK):
        tops = np.unique(layer.b)
        near = bodies.neighbours(tops, slack(bodies, tops), may_ride)
        near = near.take(rests_on(bodies, near.swapped))
        borne, counts = np.unique(bearers_of(bodies, np.unique(near.b)).a, return_counts=True)
        place, riders = _matches(near.take(np.isin(near.b, borne[counts == 1])), layer.b)
        if not len(place):
            break
        found.append(layer := Pairs(layer.a[place], riders))
    return joined(*found)


def _matches(pairs: Pairs, rows: Array) -> tuple[Array, Array]:
    """Each `b` whose `a` is one of the rows, after that row's place."""
    a, b = pairs.take(np.argsort(pairs.a, kind="stable"))
    starts, stops = np.searchsorted(a, rows), np.searchsorted(a, rows, "right")
    chosen, place = spread(starts, stops - starts)
    return place, b[chosen]
