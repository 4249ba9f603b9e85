"""The widest lane that doors and furniture leave through a doorway."""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.spatial.bodies import UP
from levelsense.spatial.space.openings import Opening
from levelsense.spatial.space.plan import Plan

_FINE, _DEEP, _NOTABLE = 0.01, 0.2, 0.15  # metres
_HEIGHTS = np.array([0.6, 1.0, 1.5])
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
    rises = np.minimum(_HEIGHTS * metre, 0.9 * opening.height) - opening.height / 2
    across = np.outer(offsets, np.cross(opening.outward, UP))
    starts = (opening.middle - ahead + across[:, None] + rises[:, None] * UP).reshape(-1, 3)
    hard, shell = (plan.world.cast(starts, 2 * ahead, 1, only=e) for e in (plan.hard, plan.shell))
    met = np.where(shell["instance"] < 0, hard["instance"], -1).reshape(len(offsets), -1)
    edges = np.flatnonzero(np.pad((met >= 0).any(axis=1), 1, constant_values=True))
    width = float((np.diff(edges).max() - 1) * _FINE * metre)
    return (
        Lane(width, np.unique(met[met >= 0])) if width < opening.width - _NOTABLE * metre else None
    )
