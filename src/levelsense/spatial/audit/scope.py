"""The objects that an audit looks at, and what several checks need to know of them."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from levelsense import progress
from levelsense.arrays import Array, least_of_each, starts_of
from levelsense.catalog.natures import Nature, Trait, have_trait, kinds_of, natures_of
from levelsense.spatial.audit.copies import copy_links
from levelsense.spatial.bodies import Bodies, Pairs
from levelsense.spatial.contact import contacts_of
from levelsense.spatial.extent import Part
from levelsense.spatial.neighbours import components
from levelsense.spatial.survey import survey_of

SEVERAL = 3  # one or two of anything may be slips
_MOST_COPIES = 8  # in one place, that are paired with other things
_LEAST_FLOOR = 0.9  # metres across, for a flat thing whose name says nothing


class Scope:
    """Arrays have a value for every object of the level, whether or not it is in the scope."""

    def __init__(self, bodies: Bodies, rows: Array) -> None:
        scene = bodies.scene
        survey = survey_of(bodies.level)
        self.bodies, self.assets, self.parts = bodies, scene.objects.assets, survey.parts
        self.families = survey.families[self.assets]
        counts, natures = (
            np.bincount(self.assets, minlength=len(scene.assets)),
            natures_of(scene.assets),
        )
        self.copies, self.natures = counts[self.assets], natures[self.assets]
        self._asset_natures = natures
        # An object that is an asset by itself is judged with the commonest asset of its sort.
        sorts = np.unique(survey.families * len(Nature) + natures, return_inverse=True)[1]
        commonest = least_of_each(sorts, -counts)[sorts]
        self.kin = np.where(counts == 1, commonest, np.arange(len(counts)))[self.assets]
        self.rows = rows[self.parts[rows] != Part.BACKDROP]
        self.has = bodies.mask(self.rows)

    def are(self, *natures: Nature) -> Array:
        return np.isin(self._asset_natures, natures)[self.assets]

    def have(self, trait: Trait) -> Array:
        return have_trait(self._kinds, trait)[self.assets]

    @cached_property
    def _kinds(self) -> list[frozenset[str]]:
        return kinds_of(self.bodies.scene.assets)

    @cached_property
    def is_nameless(self) -> Array:
        return np.array([each.is_nameless for each in self.bodies.scene.assets], bool)[self.assets]

    @cached_property
    def is_hard(self) -> Array:
        """What nothing should be pushed into. Floors are judged apart."""
        return self.are(Nature.PROP, Nature.UNKNOWN, Nature.STRUCTURE) & ~self.is_floor

    @cached_property
    def is_floor(self) -> Array:
        """Ground, but for plates and coins, which are flat too."""
        is_small = self.bodies.longest < _LEAST_FLOOR * self.bodies.metre
        return (
            self.bodies.is_ground & ~self.are(Nature.PROP) & ~(is_small & self.are(Nature.UNKNOWN))
        )

    @cached_property
    def copy_links(self) -> Pairs:
        return copy_links(self.bodies, self.rows)

    @cached_property
    def is_spare(self) -> Array:
        """Of a heap of copies, all but the first few, which meet whatever the others do."""
        rows, result = np.union1d(*self.copy_links), np.zeros(len(self.bodies), bool)
        if len(rows) > _MOST_COPIES:
            heaps = components(len(result), *self.copy_links)[rows]
            order = np.argsort(heaps, kind="stable")
            ranks = np.arange(len(rows)) - np.searchsorted(heaps[order], heaps[order])
            result[rows[order[ranks >= _MOST_COPIES]]] = True
        return result

    @cached_property
    def floor_contacts(self) -> Pairs:
        """Of everything that is not a floor itself."""
        progress.report("finding what touches the ground")
        return contacts_of(
            self.bodies, self.rows[~self.is_floor[self.rows]], self.is_floor & ~self.is_spare
        )

    @cached_property
    def is_on_floor(self) -> Array:
        return self.bodies.mask(self.floor_contacts.a)

    @cached_property
    def kin_stand(self) -> Array:
        """Whether half of its kin or more touch a floor."""
        return 2 * self.tally(np.flatnonzero(self.is_on_floor)) >= self.siblings

    @cached_property
    def siblings(self) -> Array:
        """How many objects of its kin there are, itself included."""
        return self.tally(self.rows)

    def tally(self, rows: Array) -> Array:
        """How many of these rows are of each object's kin."""
        return np.bincount(self.kin[rows], minlength=len(self.bodies.scene.assets))[self.kin]

    def are_usual(self, pairs: Pairs, share: float) -> Array:
        """Whether the same two kins meet so several times, and in this share of their number."""
        keys = keys_of(self.kin[pairs.a], self.kin[pairs.b])
        _, which, counts = np.unique(keys, return_inverse=True, return_counts=True)
        fewer = np.minimum(self.siblings[pairs.a], self.siblings[pairs.b])
        return counts[which] >= np.maximum(SEVERAL, share * fewer)


def keys_of(first: Array, second: Array) -> Array:
    """One number for each two."""
    return first.astype(np.int64) << 32 | second


def quantiles(labels: Array, values: Array, *shares: float) -> list[Array]:
    """For each share, the quantile of each value's own group."""
    counts = np.bincount(labels)
    order = np.argsort(values)  # and then by radix: several times quicker than `lexsort`
    order = order[np.argsort(labels.astype(np.min_scalar_type(len(counts)))[order], kind="stable")]
    starts = starts_of(counts)[:-1]
    places = (starts + np.floor(share * (counts - 1) + 0.49).astype(int) for share in shares)
    return [values[order[place.clip(0, len(order) - 1)]][labels] for place in places]


def in_batches(
    stage: str, measure: Callable[[Pairs], Array], pairs: Pairs, size: int = 20_000
) -> Array:
    """So that a million pairs, with dozens of rays each, need no more memory than a few."""
    results = []
    for start in range(0, max(len(pairs.a), 1), size):
        if start:
            progress.report(f"{stage}, {100 * start // len(pairs.a)}%")
        results.append(measure(Pairs(*(each[start : start + size] for each in pairs))))
    return np.concatenate(results)
