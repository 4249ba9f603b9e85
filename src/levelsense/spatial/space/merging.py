"""Joins basins into rooms: two are one unless what lies between them is a doorway."""

from dataclasses import replace

import numpy as np

from levelsense.arrays import Array, group_rows, least_of_each
from levelsense.spatial.neighbours import components
from levelsense.spatial.space.floors import BORDER, FRAMED, VOID, WALL
from levelsense.spatial.space.regions import Regions
from levelsense.spatial.space.seams import Seam, seams_of
from levelsense.spatial.space.skirts import without_skirts

_STOREY = 1.9  # metres
_COLUMN = np.array([1 << 16, 1])


def rooms_of(regions: Regions) -> Regions:
    for _ in range(6):
        a, b = _for_the_tiny(regions)
        if not len(a):
            break
        regions = regions.joined(a, b)
    outside = np.flatnonzero(regions.sides(BORDER))
    regions = regions.joined(outside[:-1], outside[1:])
    # The small go first, so that a doorway is whole by the time that a room is asked about it.
    largest, is_settled = 4.0, np.zeros(len(regions.counts), bool)
    while True:
        joins = _joins(regions, (regions.areas <= largest) & ~is_settled)
        is_settled |= regions.areas <= largest
        if not joins and largest > regions.areas.max(initial=0):
            return _without_aprons(without_skirts(regions))
        if joins:
            merged = regions.joined(*np.array(joins).T)
            regions, is_settled = merged, _still_settled(regions, merged, is_settled)
        largest *= 2 if joins else 4


def _still_settled(before: Regions, after: Regions, is_settled: Array) -> Array:
    """A region need not be asked again until it or a neighbour has grown."""
    old = np.empty(len(after.counts), int)
    old[after.labels] = before.labels
    has_grown, (spots, sides) = after.counts != before.counts[old], after.borders
    result = is_settled[old] & ~has_grown
    result[after.labels[spots[has_grown[after.labels[after.floors.links[spots, sides]]]]]] = False
    return result


def _without_aprons(regions: Regions) -> Regions:
    """Where a level ends just beyond a cave's mouth, its edge passes for more of the wall."""
    floors, labels = regions.floors, regions.labels
    is_bare = floors.tops == regions.lattice.cuts.shape[2] - 1
    ends = regions.edges[VOID]
    voids = np.bincount(labels[ends[is_bare[ends]]], minlength=len(regions.counts))
    is_asked = (voids > 0.1 * regions.sides(WALL)) & (regions.roofed > 0.5) & ~regions.is_outside
    if not is_asked.any():
        return regions
    spots, sides = np.nonzero((floors.links >= 0) & is_asked[labels, None])
    beyond = floors.links[spots, sides]
    is_alike = (labels[spots] == labels[beyond]) & (is_bare[spots] == is_bare[beyond])
    pieces = components(len(labels), spots[is_alike], beyond[is_alike])
    return replace(regions, labels=np.where(is_asked[labels], pieces + len(voids), labels))


def _for_the_tiny(regions: Regions) -> tuple[Array, Array]:
    """Each tiny region, with the neighbour that it shares most sides with."""
    spots, sides = regions.borders
    a, b = regions.labels[spots], regions.labels[regions.floors.links[spots, sides]]
    asked = regions.is_tiny[a] & ~regions.is_stairs[a]
    weights = np.where(regions.floors.sides[spots, sides] == FRAMED, 1, 3) * np.where(
        regions.is_stairs[b], 0.01, 1
    )
    keys, pair = np.unique(a[asked] * len(regions.counts) + b[asked], return_inverse=True)
    a, b = np.divmod(keys, len(regions.counts))
    best = least_of_each(a, -np.bincount(pair, weights[asked], len(keys)))
    return a[best], b[best]


def _joins(regions: Regions, chosen: Array) -> list[tuple[int, int]]:
    """For the chosen regions: each with the one that it is part of."""
    spots, sides = regions.borders
    own, other = regions.labels[spots], regions.labels[regions.floors.links[spots, sides]]
    is_free = ~regions.is_stairs | regions.is_outside
    is_asked = chosen[own] & is_free[own] & is_free[other]
    is_asked &= ~regions.is_outside[own] | (regions.sides(BORDER) == 0)[own]
    joins, spots, sides = [], spots[is_asked], sides[is_asked]
    for region, rows in group_rows(own[is_asked]) if is_asked.any() else ():
        seams = seams_of(regions, region, spots[rows], sides[rows])
        if (whole := _whole_of(regions, region, seams)) is not None:
            joins.append((region, whole))
    return joins


def _whole_of(regions: Regions, region: int, seams: list[Seam]) -> int | None:
    """The greater region that this one is part of, if it is."""
    if open_seams := [each for each in seams if not _parts(regions, region, each)]:
        other = max(open_seams, key=lambda each: each.size).other
        ranks = [(regions.is_outside[each], regions.areas[each], each) for each in (region, other)]
        return other if ranks[0] < ranks[1] else None
    return None if regions.is_outside[region] else _end_of_the_tunnel(regions, region, seams)


def _parts(regions: Regions, region: int, seam: Seam) -> bool:
    if seam.is_doorway or regions.is_outside[region]:
        return seam.is_doorway
    if not regions.is_outside[seam.other]:
        return _are_storeys(regions, region, seam.other)
    # A cave may be as wide at its mouth as within, unlike a porch only in its depth.
    is_deep = regions.counts[region] >= 0.5 * seam.size**2 and regions.walled[region] >= 0.6
    return bool(is_deep and regions.roofed[region] > 0.6)


def _end_of_the_tunnel(regions: Regions, region: int, seams: list[Seam]) -> int | None:
    """A tunnel or an alcove is no wider than its ends, and is no room of its own."""
    areas, seams = regions.areas, [each for each in seams if each.size > 2]
    inner = [
        each
        for each in seams
        if not regions.is_outside[each.other] and areas[each.other] > areas[region] / 3
    ]
    if len(seams) > 2 or not inner:
        return None
    open_ends = sum(each.is_full_width for each in seams)
    is_slight = areas[region] < max(areas[each.other] for each in inner) / 4
    if open_ends < len(seams) and not (is_slight and (open_ends or _is_a_burrow(regions, region))):
        return None
    widest, inward = (max(each, key=lambda seam: seam.size) for each in (seams, inner))
    return (widest if widest.size > 1.6 * inward.size else inward).other  # a funnel faces out


def _is_a_burrow(regions: Regions, region: int) -> bool:
    """Narrow, under an uneven roof."""
    tops = regions.floors.tops[regions.members[region]]
    return bool(regions.widths[region] < 3 and np.mean(tops == np.median(tops)) < 0.7)


def _are_storeys(regions: Regions, a: int, b: int) -> bool:
    if abs(regions.heights[a] - regions.heights[b]) < _STOREY:
        return False
    cells, members = regions.floors.cells, regions.members
    shared = np.intersect1d(cells[members[a], :2] @ _COLUMN, cells[members[b], :2] @ _COLUMN)
    return bool(len(shared) > 0.1 * min(regions.counts[a], regions.counts[b]))
