"""Words that count many things, as one place."""

import numpy as np

from levelsense.arrays import box_around, overlapping
from levelsense.level.revision import Revision
from levelsense.places.called import objects_called
from levelsense.places.loose import loosely_called
from levelsense.places.place import Place, of_set
from levelsense.places.remarks import remark
from levelsense.places.words import ARTICLE, PLAIN_WORDS


def together(level: Revision, text: str) -> Place | None:
    """All that the words count, with the parts among them that bear their name."""
    words = (text[article.end() :] if (article := ARTICLE.match(text)) else text).strip()
    if not PLAIN_WORDS.fullmatch(words):
        return None
    called, bounds = objects_called(level, words), level.scene.objects.bounds
    if len(called.rows):
        rows = called.rows[overlapping(bounds[called.rows], box_around(bounds, called.wholes.rows))]
    elif loose := loosely_called(level, words):
        rows = loose.rows
        remark(loose.remark)
        if loose.head:
            return together(level, loose.head)
    else:
        return None
    remark(f"{words!r} is taken as {len(rows)} objects together")
    return of_set(level.scene, words, rows)


def is_compact_from(group: Place, other: Place) -> bool:
    """Whether it is no wider than it is far, so that the answer is much the same for each."""
    gaps = np.maximum(group.box[0] - other.box[1], other.box[0] - group.box[1]).clip(0)
    return bool(np.linalg.norm(np.ptp(group.box, axis=0)) <= np.linalg.norm(gaps))
