"""Which objects are mere pieces of another, as a chest's lid is of its base."""

import numpy as np

from levelsense.arrays import Array, box_gaps, lengths
from levelsense.catalog.words import words_of
from levelsense.scene.columns import Scene

_PIECES = frozenset(words_of("top bot bottom lid base body part piece front back"))
_MOST = 256
_SEAM = 0.02  # of the longest side of the larger


def lesser_pieces(scene: Scene, rows: Array) -> Array:
    """Those that meet a larger one whose name differs only by numbers and a word for a piece.
    No thing has the same piece twice."""
    if not 1 < len(rows) <= _MOST:
        return rows[:0]
    objects = scene.objects
    names = [frozenset(words_of(objects.handles.name(row))) for row in rows]
    pieces = [each & _PIECES for each in names]
    if len(set(pieces)) == 1:
        return rows[:0]
    stems = [{word for word in each - _PIECES if not word.isdigit()} for each in names]
    boxes, sizes = objects.bounds[rows], objects.sizes[rows]
    middles = boxes.mean(axis=1)
    is_free, is_lesser = np.ones(len(rows), bool), np.zeros(len(rows), bool)
    for main in np.argsort(-sizes.prod(axis=1), kind="stable"):
        if not is_free[main]:
            continue
        is_free[main], held = False, {pieces[main]}
        near = np.flatnonzero(is_free & (box_gaps(boxes, boxes[main]) <= _SEAM * sizes[main].max()))
        for other in near[np.argsort(lengths(middles[near] - middles[main]))]:
            if stems[other] == stems[main] and pieces[other] not in held:
                is_free[other], is_lesser[other] = False, True
                held.add(pieces[other])
    return rows[is_lesser]
