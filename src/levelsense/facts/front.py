"""Which way one object faces."""

import numpy as np

from levelsense.arrays import Array
from levelsense.level.revision import Revision

GUESSED = "its front is a guess, by glTF's convention; a picture shows the truth"


def front_of(level: Revision, row: int) -> tuple[Array, str] | None:
    """A level unit vector, and whether its `shape` or a `convention` tells it."""
    from levelsense.spatial.bodies import bodies_of
    from levelsense.spatial.relations.facing import fronts, may_have_backs

    rows = np.array([row])
    if not may_have_backs(level.scene, rows)[0]:
        return None
    (direction,), (by_shape,) = fronts(bodies_of(level), rows)
    return (direction, "shape" if by_shape else "convention") if direction.any() else None
