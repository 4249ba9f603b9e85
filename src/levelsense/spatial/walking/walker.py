"""Finds a walk, measuring no more of the level than it must."""

import threading
from dataclasses import dataclass

import numpy as np

from levelsense.arrays import Array, box_around, lengths
from levelsense.errors import ArgumentError
from levelsense.level.revision import Revision
from levelsense.settings import Player
from levelsense.spatial.bodies import GROW
from levelsense.spatial.space.capsule import Capsule
from levelsense.spatial.space.solids import solids_of
from levelsense.spatial.walking.ends import End
from levelsense.spatial.walking.ground import Ground, ground_of
from levelsense.spatial.walking.search import Walk, leading_to, length_of, shortest_walk
from levelsense.spatial.walking.suspects import Suspects, suspects_in

MOST_CELLS = 3_000_000
_FEW_CELLS = 120_000  # a level of no more is measured whole
_MARGIN = 12.0  # metres
_KEPT_GROUNDS, _KEPT_STANDS = 48, 8_000_000


@dataclass
class Attempt:
    ground: Ground
    starts: Array
    goals: Array
    walk: Walk | None  # None where one end has nowhere to stand
    is_conclusive: bool = True
    shows_the_cause: bool = True  # of there being no way; or else a wider ground may


def walker_of(level: Revision) -> "Walker":
    return level.remembered(Walker, lambda: Walker(level))


class Walker:
    def __init__(self, level: Revision) -> None:
        self.solids, self.player = solids_of(level), level.settings.player
        self.bodies, self.metre = self.solids.bodies, self.solids.metre
        self.cell = self.player.radius * self.metre / 1.75
        self.limits = self.bodies.box + GROW * self.metre * 0.53
        self._grounds: list[tuple[Player, bytes, Ground]] = []
        self._suspects: dict[bytes, Suspects] = {}
        self._lock = threading.Lock()

    def ground(
        self, box: Array, ignored: Array, player: Player | None = None, *, exactly: bool = False
    ) -> Ground:
        """One that covers the box, or with `exactly` one on that very grid."""
        player = player or self.player
        key = (player, ignored.astype(np.int64).tobytes())
        with self._lock:
            for index, (*kept_key, ground) in enumerate(self._grounds):
                beyond = (box - ground.box) * GROW
                if tuple(kept_key) == key and (
                    not beyond.any() if exactly else (beyond <= 0).all()
                ):
                    self._grounds.insert(0, self._grounds.pop(index))
                    return ground
            only = self.solids.without(
                np.union1d(ignored, self.solids.soft(self.solids.objects_in(box)))
            )
            ground = ground_of(
                self.solids, Capsule.of(self.bodies.world, only, player, self.metre), box, self.cell
            )
            sizes = np.cumsum([len(each.feet) for *_, each in self._grounds])
            kept = min(_KEPT_GROUNDS, int(np.searchsorted(sizes, _KEPT_STANDS - len(ground.feet))))
            self._grounds = [(*key, ground), *self._grounds[:kept]]
            return ground

    def suspects(self, box: Array) -> Suspects:
        if (key := box.tobytes()) not in self._suspects:
            self._suspects[key] = suspects_in(self.solids, box)
        return self._suspects[key]

    def attempt(self, start: End, end: End, ignored: Array) -> Attempt:
        both = np.clip(box_around(np.stack([start.box, end.box])), *self.limits)
        apart = float(lengths(np.ptp(both[:, :2], axis=0)))
        margin = max(_MARGIN * self.metre, 0.2 * apart)
        if self._cells(box := self._around(both, margin)) > MOST_CELLS:
            raise ArgumentError(
                f"those are {apart:.0f} m apart, and one search covers about "
                f"{MOST_CELLS**0.5 * self.cell:.0f} m square; ask for the route in stages"
            )
        while True:
            attempt = self._on(self.ground(box, ignored), start, end)
            margin = 2.5 * max(margin, float(((attempt.ground.box - both) * GROW)[:, :2].min()))
            box = self._around(both, margin)
            if (attempt.is_conclusive and attempt.shows_the_cause) or self._cells(box) > MOST_CELLS:
                return attempt

    def _on(self, ground: Ground, start: End, end: End) -> Attempt:
        starts, goals = start.stands(self.bodies, ground), end.stands(self.bodies, ground)
        if not (len(starts) and len(goals)):
            return Attempt(ground, starts, goals, None)
        walk, is_open = shortest_walk(ground, starts, goals), self._is_at_an_open_edge(ground)
        if len(walk.stands):
            # A way round the outside could only be shorter if the edge is near enough.
            ends = ground.feet[walk.stands[[0, -1]]]
            edge = ground.feet[is_open & walk.reached]
            shortest = (lengths(edge - ends[0]) + lengths(edge - ends[1])).min(initial=np.inf)
            return Attempt(
                ground, starts, goals, walk, shortest > 0.9 * length_of(ground, walk.stands)
            )
        if not (is_open & walk.reached).any():
            return Attempt(ground, starts, goals, walk)
        leads = leading_to(ground, goals)
        # A table top is out of reach at once, but the floor below it may be reached from afar.
        below = ground.moves[leads]
        shows_the_cause = (
            walk.reached[below[below >= 0]].any()
            or not np.isin(ground.pieces[is_open], ground.pieces[goals]).any()
        )
        return Attempt(ground, starts, goals, walk, not leads[is_open].any(), bool(shows_the_cause))

    def _is_at_an_open_edge(self, ground: Ground) -> Array:
        result = np.zeros(len(ground.feet), bool)
        for axis in range(2):
            low, high = ground.box[:, axis]
            result |= (low > self.limits[0, axis]) & (ground.feet[:, axis] < low + 1.5 * self.cell)
            result |= (high < self.limits[1, axis]) & (
                ground.feet[:, axis] > high - 2.5 * self.cell
            )
        return result

    def _around(self, box: Array, margin: float) -> Array:
        if self._cells(self.limits) <= _FEW_CELLS:
            return self.limits
        # In coarse steps, so that the next question nearby finds the ground already measured.
        snap = 8 * self.metre
        grown = (
            np.stack([np.floor((box[0] - margin) / snap), np.ceil((box[1] + margin) / snap)]) * snap
        )
        grown = np.clip(grown + 0.037 * self.metre, *self.limits)
        grown[:, 2] = self.limits[:, 2]
        return grown

    def _cells(self, box: Array) -> float:
        return float(np.prod(np.ptp(box[:, :2], axis=0) / self.cell))
