"""What does hold, where the relation that was asked for does not."""

from levelsense.arrays import Array
from levelsense.spatial.bodies import Pairs
from levelsense.spatial.relations.anchors import POINT, Anchor
from levelsense.spatial.relations.hits import Query
from levelsense.spatial.relations.table import RELATIONS
from levelsense.spatial.relations.verdicts import NAMES, Verdicts

_MOST_THINGS = 200  # more would take longer than the search itself
_LOOSER = ("on", "touching", "near")


def looser_counts(anchor: Anchor, rows: Array, asked: str, within: float | None) -> dict[str, int]:
    """How many of the things stand in each of a few other relations to the anchor."""
    if not 0 < len(rows) <= _MOST_THINGS or not 0 < len(anchor.rows) <= _MOST_THINGS:
        return {}
    query = Query(rows, anchor, within)
    counts = {name: len(RELATIONS[name].find(query).measures) for name in _LOOSER if name != asked}
    return {name: count for name, count in counts.items() if count}


def relations_of(anchor: Anchor, pairs: Pairs) -> list[list[str]]:
    """For each pair, as `relate` names them."""
    known = pairs.b != POINT
    verdicts = Verdicts(anchor.bodies, pairs.take(known))
    held = iter(
        [name for name in NAMES if getattr(verdicts, name)[at]] for at in range(known.sum())
    )
    return [next(held) if each else [] for each in known]
