"""The RCC-8 relation, where a thing's region includes whatever it encloses."""

from levelsense.spatial.bodies import GROW
from levelsense.spatial.contact import tolerances
from levelsense.spatial.relations.overlap import is_all_in
from levelsense.spatial.relations.verdicts import Verdicts


def topology_of(verdicts: Verdicts) -> str:
    """Of one pair."""
    if verdicts.coincides[0]:
        return "EQ"
    for name, each in ("TPP", verdicts), ("TPPi", verdicts.converse):
        if _is_part(each):
            return name if verdicts.touches[0] else f"N{name}"
    if verdicts.intersects[0] or not verdicts.is_outside[0]:
        return "PO"
    return "EC" if verdicts.touches[0] else "DC"


def _is_part(verdicts: Verdicts) -> bool:
    bodies, pair = verdicts.bodies, verdicts.pairs
    if not verdicts.inside[0]:
        return False
    if ((bodies.bounds[pair.a] - bodies.bounds[pair.b]) * GROW).max() > tolerances(bodies, pair)[0]:
        return False
    return not verdicts.intersects[0] or bool(is_all_in(bodies, pair)[0])
