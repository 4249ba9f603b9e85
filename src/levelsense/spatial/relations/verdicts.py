"""What `a` is to `b`, for any number of pairs. Each verdict is reached once, when asked for."""

from collections.abc import Callable, Iterator
from functools import cached_property, partial
from typing import TYPE_CHECKING

import numpy as np

from levelsense.arrays import Array, box_gaps
from levelsense.spatial import support
from levelsense.spatial.bodies import UP, Bodies, Pairs, among
from levelsense.spatial.contact import tolerances
from levelsense.spatial.relations import facing, hanging, nearness, overlap
from levelsense.spatial.relations.barriers import barriers
from levelsense.spatial.relations.enclosure import is_inside, is_open
from levelsense.spatial.relations.stacking import Stacking

if TYPE_CHECKING:
    from levelsense.geometry.world import Gaps

NAMES = (
    "on",
    "supports",
    "hangs_from",
    "attached_to",
    "inside",
    "contains",
    "under",
    "above",
    "below",
    "beside",
    "near",
    "against_wall",
    "facing",
    "touches",
    "intersects",
)


def _stands(bodies: Bodies, pairs: Pairs) -> Array:
    return hanging.stands(bodies, pairs.a)


class Verdicts:
    def __init__(self, bodies: Bodies, pairs: Pairs, *, within: float | None = None) -> None:
        """`within` overrides how close is beside or near."""
        self.bodies, self.pairs, self._within = bodies, pairs, within

    def _among(self, chosen: Array, test: Callable[..., Array], *more: Array) -> Array:
        return among(chosen, test, self.bodies, self.pairs, *more)

    def only(self, chosen: Array, name: str) -> Array:
        """Which pairs are chosen and have this verdict, which is spared the others."""
        if (count := np.count_nonzero(chosen)) == len(chosen):
            return np.array(getattr(self, name))
        result = chosen.copy()
        if count:
            some = Verdicts(self.bodies, self.pairs.take(chosen))
            vars(some).update({key: known[chosen] for key, known in self._known()})
            result[chosen] = getattr(some, name)
        return result

    def _known(self) -> Iterator[tuple[str, Array]]:
        return ((key, vars(self)[key]) for key in ("touches", "rests") if key in vars(self))

    def any_of(self, first: str, *others: str) -> Array:
        result: Array = getattr(self, first)
        for name in others:
            result = result | self.only(~result, name)
        return result

    @cached_property
    def converse(self) -> "Verdicts":
        converse = Verdicts(self.bodies, self.pairs.swapped)
        converse.converse, converse.touches = self, self.touches
        return converse

    @cached_property
    def gaps(self) -> "Gaps":
        return self.bodies.gaps(self.pairs)

    def _are_within(self, reach: Array) -> Array:
        if "gaps" in vars(self):
            return self.gaps.distances <= reach
        return self.bodies.are_within(self.pairs, reach)

    @cached_property
    def touches(self) -> Array:
        return self._are_within(tolerances(self.bodies, self.pairs))

    @cached_property
    def intersects(self) -> Array:
        depths = 1.01 * tolerances(self.bodies, self.pairs)
        return self._among(self.touches, overlap.is_deeper_than, depths)

    @cached_property
    def coincides(self) -> Array:
        return self._among(self.touches, overlap.coincide)

    @cached_property
    def inside(self) -> Array:
        return is_inside(self.bodies, self.pairs)

    @property
    def contains(self) -> Array:
        return self.converse.inside

    @cached_property
    def rests(self) -> Array:
        is_ground, asked = self.bodies.is_ground, self.touches
        if (may_bear := asked & is_ground[self.pairs.a] & ~is_ground[self.pairs.b]).any():
            asked = asked & ~self.converse.only(may_bear, "rests")
        rests = self._among(asked, support.meets)
        # A ceiling rests on a pillar, but not on the lamp that hangs from it.
        return rests & ~self._among(rests & ~is_ground[self.pairs.b], hanging.is_hung)

    @cached_property
    def _is_borne(self) -> Array:
        bodies, (a, b), tolerance = self.bodies, self.pairs, tolerances(self.bodies, self.pairs)
        feet = bodies.bounds[a, 0, 2]
        # No mat lies beneath what reaches lower than `b`, or between two things that are far apart.
        asked = ~self.rests & (feet > bodies.bounds[b, 0, 2] + tolerance)
        asked &= bodies.box_gaps(self.pairs) <= support.THICKEST_MAT * bodies.metre
        return self.rests | self._among(asked, support.rests_through_flat_things)

    @cached_property
    def on(self) -> Array:
        """A book is both in a bookcase and on it, but a coin in a chest is only in it."""
        held = self.only(self._is_borne, "inside")
        return (self._is_borne & ~held) | self._among(held, is_open)

    @property
    def supports(self) -> Array:
        return self.converse.on

    @cached_property
    def _is_on_or_under(self) -> Array:
        return self.on | self.supports

    @cached_property
    def _is_held(self) -> Array:
        """It touches `b`, and stands on nothing."""
        loose = self.touches & ~self.rests
        loose &= ~self.converse.only(loose, "rests")
        loose &= ~self._among(loose, hanging.is_underfoot)
        return loose & ~self._among(loose, _stands)

    @cached_property
    def hangs_from(self) -> Array:
        a, b = (self.bodies.bounds[each] for each in self.pairs)
        is_beneath = (a[:, 1, 2] < b[:, 1, 2]) & (box_gaps(a[..., :2], b[..., :2]) == 0)
        directly = self._among(self._is_held, partial(support.meets, way=UP))
        return directly | self._among(is_beneath & ~self.touches, hanging.hangs_by_links)

    @cached_property
    def attached_to(self) -> Array:
        """Held by a greater thing, or by one that stands."""
        girths, held = self.bodies.girths, self._is_held
        held = held & ~self.only(held, "hangs_from") & ~self.only(held, "inside")
        is_lesser = girths[self.pairs.a] < girths[self.pairs.b]
        held = (held & is_lesser) | self.converse._among(held & ~is_lesser, _stands)
        return held & ~self.converse.only(held, "hangs_from")

    @property
    def holds_up(self) -> Array:
        """In any way: as a table does a cup, a wall a torch, or a ceiling a lamp."""
        return self.converse.any_of("_is_borne", "hangs_from", "attached_to")

    @cached_property
    def _stacking(self) -> Stacking:
        return Stacking(self.bodies, self.pairs)

    @property
    def _is_stacked(self) -> Array:
        return self._stacking.a_is_higher | self._stacking.b_is_higher

    @cached_property
    def is_outside(self) -> Array:
        return ~self.inside & ~self.contains & ~self.coincides

    @cached_property
    def _is_clear(self) -> Array:
        return ~self._is_on_or_under & self.is_outside

    @cached_property
    def above(self) -> Array:
        return self.only(self._stacking.a_is_higher, "_is_clear")

    @cached_property
    def below(self) -> Array:
        return self.only(self._stacking.b_is_higher, "_is_clear")

    @cached_property
    def under(self) -> Array:
        return self.supports | (self.below & (self.below.any() and self._stacking.is_direct))

    @cached_property
    def beside_reach(self) -> Array:
        girths = self.bodies.girths
        reach = nearness.beside_reach(self.bodies, girths[self.pairs.a], girths[self.pairs.b])
        return reach if self._within is None else np.full(len(reach), self._within)

    @property
    def near_reach(self) -> Array:
        return self.beside_reach * (nearness.NEAR if self._within is None else 1)

    @cached_property
    def is_close(self) -> Array:
        """Close enough to be beside it, whatever else may speak against that."""
        return self._are_within(self.beside_reach)

    @cached_property
    def is_level(self) -> Array:
        return self._among(self.is_close, nearness.are_level)

    def barriers_of(self, chosen: Array) -> Array:
        """What parts each of the chosen pairs, or -1."""
        result = np.full(len(chosen), -1)
        if (asked := chosen & ~self.only(chosen, "rests")).any():
            result[asked] = barriers(self.bodies, self.pairs.take(asked))
            # A cloth does not part a cup from its table.
            result[self.only(result >= 0, "_is_on_or_under")] = -1
        return result

    @cached_property
    def barriers(self) -> Array:
        return self.barriers_of(self.is_close)

    @cached_property
    def _is_abreast(self) -> Array:
        result = self.only(~self.rests & ~self.converse.rests, "is_outside")
        return result & ~self.only(result, "_is_stacked")

    @cached_property
    def is_beside_unless_parted(self) -> Array:
        return self.only(self.is_level, "_is_abreast")

    @cached_property
    def beside(self) -> Array:
        result = self.is_beside_unless_parted
        return result & (self.barriers < 0) if result.any() else result

    @cached_property
    def near(self) -> Array:
        return self._are_within(self.near_reach)

    @cached_property
    def against_wall(self) -> Array:
        is_close = self._are_within(nearness.wall_reach(self.bodies, self.pairs.a))
        return self._among(is_close & ~self.converse.rests, nearness.is_wall_to)

    @cached_property
    def fronts(self) -> tuple[Array, Array]:
        return facing.fronts(self.bodies, self.pairs.a)

    @cached_property
    def facing_angles(self) -> Array:
        if not self.fronts[0].any():
            return np.full(len(self.pairs.a), np.nan)
        return facing.facing_angles(self.bodies, self.pairs, self.fronts[0])

    @cached_property
    def facing(self) -> Array:
        result = self.facing_angles <= facing.WIDEST_ANGLE
        if not result.any():
            return result
        # Whoever sits on a chair does not turn it from its table.
        is_parted = self.barriers >= 0
        sitters = Verdicts(self.bodies, Pairs(self.barriers.clip(0), self.pairs.a))
        return result & ~self.rests & ~self.inside & (~is_parted | sitters.only(is_parted, "on"))
