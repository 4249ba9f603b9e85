"""Which of two things is over the other, from plumb lines through the lesser one."""

from functools import cached_property

import numpy as np

from levelsense.arrays import Array
from levelsense.spatial.bodies import UP, Bodies, Pairs
from levelsense.spatial.contact import tolerances
from levelsense.spatial.probes.rules import COVERED, PLUMB_WEIGHTS


class Stacking:
    def __init__(self, bodies: Bodies, pairs: Pairs) -> None:
        from levelsense.spatial.probes.plumb import plumb

        self._bodies, self._pairs = bodies, bodies.lesser_first(pairs)
        lines = len(pairs.a), len(PLUMB_WEIGHTS)
        self._found = np.empty(lines[0], np.int8), np.empty((*lines, 3)), np.empty((*lines, 2))
        bodies.probe(plumb, self._pairs, self._found, smallest=64)
        to_b = np.where(self._pairs.a == pairs.a, self._found[0], -self._found[0])
        self.a_is_higher: Array = to_b < 0
        self.b_is_higher: Array = to_b > 0

    @cached_property
    def is_direct(self) -> Array:
        """Mostly covered, with no floor between."""
        bodies, result = self._bodies, self._found[0] != 0
        pairs, (ways, middles, spans) = self._pairs.take(result), (e[result] for e in self._found)
        spans = np.where(ways[:, None] > 0, spans[..., 0], spans[..., 1])
        pair, line = np.nonzero(np.isfinite(spans))
        ray, hits = bodies.world.crossings(
            middles[pair, line],
            UP * ways[pair, None],
            np.maximum(spans[pair, line] - 3 * tolerances(bodies, pairs)[pair], 0),
            only=bodies.drawn,
            own=bodies.parts[pairs.a[pair]],
        )
        between = bodies.owners(hits)
        is_floor = np.zeros(len(pair), bool)
        is_floor[
            ray[(between >= 0) & bodies.is_ground[between] & (between != pairs.b[pair[ray]])]
        ] = True
        unfloored = np.bincount(pair, PLUMB_WEIGHTS[line] * ~is_floor, len(ways))
        result[result] = unfloored >= COVERED * (np.isfinite(middles[..., 2]) @ PLUMB_WEIGHTS)
        return result
