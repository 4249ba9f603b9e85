"""Picks out the sets of like things that stand in some way together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import xxhash

from levelsense.arrays import Array, group_rows
from levelsense.level.revision import Revision
from levelsense.spatial.arrangement.patterns import LEAST_SCATTER, MOST_CHANCE, Pattern, pattern_of
from levelsense.spatial.neighbours import chains, usual_spacing
from levelsense.spatial.survey import survey_of

_MOST_TRIED = 400  # sets in one pass; beyond that, only the largest
_MOST_DIVIDED = 20_000  # a kind with more objects is tried only as a whole

# In usual spacings: only to the next member, over a missing one, and over a scatter's clearings.
_TIGHT, _WIDE, _LOOSE = 1.4, 2.4, 4.0


class Arranged(NamedTuple):
    members: Array
    pattern: Pattern


class _Latest(dict[bytes, tuple[list[Arranged], int]]):
    """Of the last objects asked about, which is kept for the next page."""


def arrangements_among(level: Revision, rows: Array) -> tuple[list[Arranged], int]:
    """Patterns first, then scatters; and how many objects may hide a pattern that was not tried."""
    latest, key = level.remembered(_Latest, _Latest), xxhash.xxh3_128_digest(rows.tobytes())
    found = latest.get(key) or _arrangements(level, rows)
    latest.clear()
    latest[key] = found
    return found


def _arrangements(level: Revision, rows: Array) -> tuple[list[Arranged], int]:
    objects, assets = level.scene.objects, level.scene.assets
    own = len(assets) + np.arange(len(assets))  # `Mesh_1` is no relative of `Mesh_2`
    families = np.where(
        [each.is_nameless for each in assets], own, survey_of(level).families
    ).astype(int)
    found, is_left, is_untried = list[Arranged](), *np.zeros((2, len(objects)), bool)
    is_left[rows] = True
    # A ring of stones may mix its variants; a row of one variant may stand among the others.
    for kinds, reach, least in (
        (families, np.inf, 3),
        (families, _WIDE, 3),
        (own, np.inf, 3),
        (own, _WIDE, 3),
        (own, _TIGHT, 5),  # a few in a crowd may happen to be in line
        (own, _LOOSE, LEAST_SCATTER),
    ):
        rows = np.flatnonzero(is_left)
        sets = list(_sets(objects.positions, rows, kinds[objects.assets[rows]], reach, least))
        sets.sort(key=lambda each: -len(each))
        # The more sets there are, the likelier that one of them fits by luck.
        chance = MOST_CHANCE / max(len(sets) / 8, 1)
        for members in sets[:_MOST_TRIED]:
            if kinds is families and not _are_of_a_size(survey_of(level).largest_sides[members]):
                continue
            pattern = pattern_of(objects.positions.take(members, axis=1), chance)
            if pattern and (pattern.kind != "scatter" or reach == _LOOSE):
                found.append(Arranged(members, pattern))
                is_left[members] = False
        if kinds is own and reach == _WIDE:
            wholes = (each for each in sets[:_MOST_TRIED] if len(each) > _MOST_DIVIDED)
            is_untried[np.concatenate([rows[:0], *wholes, *sets[_MOST_TRIED:]])] = True
    found.sort(key=lambda each: (each.pattern.kind == "scatter", -len(each.members)))
    return found, int(np.count_nonzero(is_untried))


def _are_of_a_size(sides: Array) -> bool:
    return bool(np.abs(np.log((sides + 1e-9) / (np.median(sides) + 1e-9))).max() < 0.5)


def _sets(positions: Array, rows: Array, kinds: Array, reach: float, least: int) -> Iterator[Array]:
    for _, places in group_rows(kinds):
        if len(places) < least:
            continue
        if reach == np.inf or len(places) > _MOST_DIVIDED:
            yield rows[places]
            continue
        points = positions.take(rows[places], axis=1)
        labels = chains(points, max(reach * usual_spacing(points), 1e-6))
        is_enough = np.bincount(labels)[labels] >= least
        members = rows[places[is_enough]]
        yield from (members[each] for _, each in group_rows(labels[is_enough]))
