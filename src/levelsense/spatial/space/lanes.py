"""The widest lane that doors and furniture leave through a doorway."""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.spatial.bodies import UP
from levelsense.spatial.space.openings import Opening
from levelsense.spatial.space.plan import Plan

_FINE, _DEEP, _NOTABLE = 0.01, 0.2, 0.15  # metres
_WIDEST = 6.0  # metres; a thing in a wider gap is only a thing in the room


class Lane(NamedTuple):
    width: float
    instances: Array  # that narrow it


def lane_through(plan: Plan, opening: Opening) -> Lane | None:
    """None where it is much the same as the frame."""
    metre, ahead = plan.metre, opening.outward * _DEEP * plan.metre
    if opening.obstacle or opening.is_rough or opening.width > _WIDEST * metre:
        return None
    offsets = np.arange(_FINE * metre / 2, opening.width, _FINE * metre) - opening.width / 2
    feet = (
        opening.middle + np.outer(offsets, np.cross(opening.outward, UP)) - UP * opening.height / 2
    )
    player = plan.solids.bodies.level.settings.player
    step, head = player.step * metre, min(player.height * metre, 0.98 * opening.height)
    # Level rays meet a thin leaf, and plumb ones a crate so deep that those lie inside it.
    through = [(feet - ahead + UP * rise, 2 * ahead) for rise in np.linspace(step, head, 5)[1:-1]]
    down = feet + UP * head, UP * (step - head)
    met = np.column_stack([_movables_met(plan, *rays) for rays in (*through, down)])
    edges = np.flatnonzero(np.pad((met >= 0).any(axis=1), 1, constant_values=True))
    width = float((np.diff(edges).max() - 1) * _FINE * metre)
    return (
        Lane(width, np.unique(met[met >= 0])) if width < opening.width - _NOTABLE * metre else None
    )


def _movables_met(plan: Plan, starts: Array, run: Array) -> Array:
    hard, shell = (plan.world.cast(starts, run, 1, only=each) for each in (plan.hard, plan.shell))
    return np.where(hard["distance"] < shell["distance"], hard["instance"], -1)
