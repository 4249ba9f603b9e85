"""Whether a few objects are the named pieces of one thing, as a chest's lid and base are."""

from levelsense.arrays import Array, box_gaps
from levelsense.catalog.words import words_of
from levelsense.scene.columns import Scene

_PIECES = frozenset(words_of("top bot bottom lid base body part piece"))
_MOST = 4
_SEAM = 0.02  # of the longest side among them


def are_one_thing(scene: Scene, rows: Array) -> bool:
    """Their names differ only by words for pieces, and each meets the largest."""
    if not 1 < len(rows) <= _MOST:
        return False
    names = [frozenset(words_of(scene.objects.handles.name(row))) for row in rows]
    if len(set(names)) < len(names) or len({each - _PIECES for each in names}) > 1:
        return False
    boxes, sizes = scene.objects.bounds[rows], scene.objects.sizes[rows]
    gaps = box_gaps(boxes, boxes[sizes.prod(axis=1).argmax()])
    return bool((gaps <= _SEAM * sizes.max()).all())
