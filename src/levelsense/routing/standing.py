"""Where the eye is of a player who stands somewhere."""

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.level.revision import Revision
from levelsense.spatial.bodies import GROW, UP
from levelsense.spatial.space.spaces import spaces_of
from levelsense.spatial.walking.walker import walker_of

_EYE = 0.93  # of the player's height
_REACHES = 8.0, 30.0  # metres
_LEAST_FLOOR = 0.1  # of the largest; less is a table or a ledge


def eye_near(level: Revision, point: Array, *, has_height: bool) -> Array | None:
    """With no height, on the floor of the lowest room there, or else on the widest floor."""
    walker = walker_of(level)
    for reach in _REACHES:
        box = point + GROW * reach * walker.metre
        box[:, 2] = walker.limits[:, 2]
        ground = walker.ground(box.clip(*walker.limits), np.empty(0, np.int64))
        if len(stands := ground.stands_in(box)):
            break
    else:
        return None
    feet, rise = ground.feet[stands], UP * _EYE * ground.capsule.player.height
    gaps = lengths((feet - point) * (1, 1, 3 * has_height))
    _, pieces, sizes = np.unique(ground.pieces[stands], return_inverse=True, return_counts=True)
    wide = [each for each in np.argsort(-sizes) if sizes[each] >= _LEAST_FLOOR * sizes.max()]
    nearest = [np.where(pieces == each, gaps, np.inf).argmin() for each in wide]
    if has_height:
        return feet[min(nearest, key=lambda each: gaps[each])] + rise
    rooms = {each: spaces_of(level).at(feet[each] + rise) for each in nearest}
    indoors = [each for each, space in rooms.items() if space and space.room.kind != "pit"]
    return feet[min(indoors, key=lambda each: feet[each, 2], default=nearest[0])] + rise
