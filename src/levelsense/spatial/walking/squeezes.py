"""The tightest places along a walk."""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.spatial.bodies import UP
from levelsense.spatial.space.chords import across
from levelsense.spatial.walking.ground import Ground

WIDEST = 6.0  # metres; a wider way has no narrowest point
_ALIKE = 0.001  # metres


class Squeeze(NamedTuple):
    amount: float
    position: Array
    instances: Array


def narrowest(ground: Ground, feet: Array) -> Squeeze | None:
    """The shortest line from side to side that the walk crosses."""
    capsule = ground.capsule
    points = np.concatenate([feet + UP * height for height in capsule.axis])
    for widest in 2.0, WIDEST:
        chords = across(capsule.world, capsule.only, points, capsule.metre, widest * capsule.metre)
        order = _least_first(chords.widths / capsule.metre, np.arange(len(points)) % len(feet))
        for best in order[: np.isfinite(chords.widths).sum()]:
            if chords.widths[best] >= 1.9 * capsule.radius and _is_crossed(
                chords.ends[best], feet, capsule.player.height
            ):
                position = np.append(chords.middles[best, :2], feet[best % len(feet), 2])
                return Squeeze(float(chords.widths[best]), position, chords.instances[best])
    return None


def _least_first(metres: Array, steps: Array) -> Array:
    """Along an even passage the earliest step wins, and not one that a CPU's rounding favours."""
    return np.lexsort((steps, np.floor((metres - metres.min(initial=WIDEST)) / _ALIKE)))


def _is_crossed(chord: Array, feet: Array, height: float) -> bool:
    run = chord[1] - chord[0]
    offsets = feet - chord[0]
    sides, along = offsets @ np.cross(UP, run) > 0, offsets @ run / lengths(run) ** 2
    is_there = (along > 0) & (along < 1) & (offsets[:, 2] < 0) & (offsets[:, 2] > -height)
    return bool(((sides[1:] != sides[:-1]) & is_there[1:]).sum() % 2)


def lowest(ground: Ground, feet: Array) -> Squeeze | None:
    """The least headroom, sought in the upright plane of the walk, so that thin lintels count."""
    capsule, height = ground.capsule, ground.capsule.player.height
    roofs = capsule.world.cast(feet + UP * height / 2, UP, only=capsule.only)
    heights, met = roofs["distance"] + height / 2, roofs["instance"]
    runs = np.diff(feet, axis=0, append=feet[-1:]) * (1, 1, 0)
    rises = height + capsule.metre * np.arange(0.01, 1.6, 0.02)
    hits = capsule.world.cast(
        (feet[:, None] + UP * rises[:, None]).reshape(-1, 3),
        runs.repeat(len(rises), axis=0),
        1,
        only=capsule.only,
    ).reshape(len(feet), -1)
    first = (hits["instance"] >= 0).argmax(axis=1)
    edges = hits["instance"][np.arange(len(feet)), first]
    is_lower = (edges >= 0) & (rises[first] < heights - 0.03 * capsule.metre)
    heights, met = (
        np.where(is_lower, rises[first] - 0.01 * capsule.metre, heights),
        np.where(is_lower, edges, met),
    )
    best = _least_first(heights / capsule.metre, np.arange(len(feet)))[0]
    return (
        Squeeze(float(heights[best]), feet[best], met[best, None])
        if np.isfinite(heights[best])
        else None
    )
