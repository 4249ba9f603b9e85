"""The part of a large ground round the end that is shut in, where its barrier most likely is."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.spatial.bodies import GROW
from levelsense.spatial.walking.ground import Ground
from levelsense.spatial.walking.search import Walk, leading_to, reached_from
from levelsense.spatial.walking.walker import Attempt

LEAST_STANDS = 100_000  # a ground of fewer is quick enough whole
_MARGINS = 4.0, 12.0  # metres
_RIM = 1.0  # metres, which no stride crosses


class Cut(NamedTuple):
    attempt: Attempt  # the far end is wherever its side crosses the rim
    walk: Walk
    inner: Array  # (2, 3): within the rim
    shut_in: int  # which end: 0 for the start, 1 for the goal

    def leaks(self, eased: Ground, starts: Array, goals: Array) -> bool:
        """Whether the end that was shut in now gets to the rim, and so perhaps round about."""
        side = leading_to(eased, goals) if self.shut_in else reached_from(eased, starts)
        return not _are_in(eased.feet[side], self.inner).all()


def cuts_of(attempt: Attempt, walk: Walk) -> Iterator[Cut]:
    """Ever larger ones, while they are a small share of the whole."""
    ground, metre = attempt.ground, attempt.ground.capsule.metre
    if len(ground.feet) < LEAST_STANDS:
        return
    sides = walk.reached, leading_to(ground, attempt.goals)
    shut_in = int(sides[1].sum() < sides[0].sum())
    feet = ground.feet[sides[shut_in]]
    for margin in _MARGINS:
        box = np.stack([feet.min(axis=0), feet.max(axis=0)]) + GROW * margin * metre
        part, stands = _cropped(ground, box)
        if 2 * len(stands) > len(ground.feet):
            return
        inner = box - GROW * _RIM * metre
        ends = [np.isin(stands, each) for each in (attempt.starts, attempt.goals)]
        ends[1 - shut_in] |= sides[1 - shut_in][stands] & ~_are_in(part.feet, inner)
        if all(each.any() for each in ends):
            local = Walk(walk.stands, walk.reached[stands])
            starts, goals = map(np.flatnonzero, ends)
            yield Cut(Attempt(part, starts, goals, local), local, inner, shut_in)


def _are_in(feet: Array, box: Array) -> Array:
    return np.all((feet >= box[0]) & (feet <= box[1]), axis=1)


def _cropped(ground: Ground, box: Array) -> tuple[Ground, Array]:
    """On the same grid; and which of the ground's stands it has."""
    box = np.clip(box, *ground.box)
    low, last = ((box[:, :2] - ground.box[0, :2]) / ground.cell).astype(int)
    box[:, :2] = ground.box[0, :2] + np.stack([low, last + 0.5]) * ground.cell
    shape, heights = last - low + 1, ground.feet[:, 2]
    first, stop = ground.column_starts[np.array([low[0], last[0] + 1]) * ground.shape[1]]
    x, y = np.divmod(ground.columns[first:stop], ground.shape[1])
    is_kept = (y >= low[1]) & (y <= last[1])
    is_kept &= (heights[first:stop] >= box[0, 2]) & (heights[first:stop] <= box[1, 2])
    stands = first + np.flatnonzero(is_kept)
    places = np.full(len(heights) + 1, -1, np.int32)  # the last is for no move
    places[stands] = np.arange(len(stands))
    return replace(
        ground,
        box=box,
        shape=(shape[0], shape[1]),
        columns=((x - low[0]) * shape[1] + y - low[1])[is_kept],
        feet=ground.feet[stands],
        floors=ground.floors[stands],
        slopes=ground.slopes[stands],
        moves=places[ground.moves[stands]],
    ), stands
