"""Whether the border between two regions is a doorway, or just a line across one room."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from levelsense.arrays import Array, group_rows, lengths
from levelsense.spatial.neighbours import chains
from levelsense.spatial.space.floors import EYE, FRAMED
from levelsense.spatial.space.regions import LEAST_WIDTH, PILLAR, Regions

NECK = 0.75  # of the narrower side's breadth, for a gap without a lintel to be a doorway
_ALLEY = 0.45  # in its place under the open sky, where any two houses make a neck
_DEPTH = 1.2  # metres to either side of a seam, over which a breadth is taken
_CHAMBER = 12.0  # square metres


@dataclass
class Seam:
    """An unbroken stretch of a region's border with another. Lengths are in steps."""

    other: int
    size: int  # in sides of spots
    ends: Array  # (2, 2)
    is_full_width: bool  # no narrower than the region itself
    is_doorway: bool = False
    share: float = 0.0  # of the narrower side's breadth, where it has no lintel


def seams_of(regions: Regions, region: int, spots: Array, sides: Array) -> list[Seam]:
    floors, beyond = regions.floors, regions.floors.links[spots, sides]
    points = (floors.cells[spots, :2] + floors.cells[beyond, :2]) / 2
    apart = 10.0 * np.unique(regions.labels[beyond], return_inverse=True)[1]
    pieces = group_rows(chains(np.vstack([points.T, apart]), 1.6))
    seams = [_seam(regions, region, spots[rows], sides[rows], points[rows]) for _, rows in pieces]
    # Gaps on both sides of a pillar are no doorways.
    pillar = regions.lattice.steps(PILLAR * regions.metre)
    for a, b in combinations([each for each in seams if each.share], 2):
        if (
            a.other == b.other
            and a.share + b.share > 0.55
            and lengths(a.ends[:, None] - b.ends).min() <= pillar
        ):
            a.is_doorway = b.is_doorway = False
    return seams


def _seam(regions: Regions, region: int, spots: Array, sides: Array, line: Array) -> Seam:
    floors, lattice, metre = regions.floors, regions.lattice, regions.metre
    beyond, middle = floors.links[spots, sides], line.mean(axis=0)
    axes = np.linalg.eigh((line - middle).T @ (line - middle))[1].T  # across it, and along it
    reaches, other = (line - middle) @ axes[1], int(regions.labels[beyond[0]])
    ends, length = [reaches.argmin(), reaches.argmax()], max(np.ptp(reaches) + 1, len(line) / 1.7)
    widths = regions.widths[[region, other]] * metre / lattice.step
    seam = Seam(other, len(line), line[ends], bool(length >= 0.85 * widths[0]))
    clearances = np.minimum(floors.widths[spots], floors.widths[beyond])
    is_framed = _is_under_a_lintel(regions, spots, sides)
    is_from_wall_to_wall = clearances[ends].max() <= 2.6
    # A chink, or a piece of a window whose sill went partly to either side.
    is_slight = length < 0.5 * widths.min() and (
        is_framed or clearances.max() < 0.15 * widths.min()
    )
    if length < min(0.3 * widths.min(), lattice.steps(LEAST_WIDTH * metre)) or (
        is_slight and not is_from_wall_to_wall
    ):
        seam.is_doorway = True
    elif is_from_wall_to_wall:
        breadths = [_breadth(regions, each, middle, axes) for each in (region, other)]
        if is_framed:
            # The edge of a porch's roof is no lintel.
            opens_out = length < 0.6 * max(breadths) and not regions.is_outside[other]
            seam.is_doorway = length < 0.9 * min(breadths) or opens_out
        else:
            # A tunnel is as narrow at a seam as all round it, and opens out only farther on.
            joins_chambers = regions.areas[[region, other]].min() > _CHAMBER
            least = widths.min() * (NECK if regions.roofed[region] > 0.6 else _ALLEY)
            breadth = max(min(breadths), least * joins_chambers, 1)
            # Rocks on the floor break a seam up, so the walls themselves say how wide it is.
            eye = np.median(floors.cells[spots, 2]) + lattice.steps(EYE * metre)
            is_in_doubt = joins_chambers and length < NECK * breadth
            clear = regions.width_at(np.append(middle, eye)) if is_in_doubt else 0
            seam.share = max(length, clear if np.isfinite(clear) else 0) / breadth
            # Walls go all the way up, where stairs and wardrobes do not.
            seam.is_doorway = (
                seam.share < NECK
                and _width_aloft(regions, spots, middle) < 0.8 * breadth
                and (regions.is_outside[other] or not _ends_at_a_pillar(regions, spots[ends]))
            )
    return seam


def _ends_at_a_pillar(regions: Regions, ends: Array) -> bool:
    cells = regions.floors.cells
    return bool((lengths(cells[regions.pillars, None] - cells[ends]) <= 3).any())


def _is_under_a_lintel(regions: Regions, spots: Array, sides: Array) -> bool:
    floors, pairs = regions.floors, np.stack([spots, regions.floors.links[spots, sides]])
    is_framed = floors.sides[spots, sides] == FRAMED
    if regions.roofed[regions.labels[pairs[:, 0]]].min() > 0.6:  # the rim of a skylight is none
        is_framed &= floors.tops[pairs].max(axis=0) < regions.lattice.cuts.shape[2] - 1
    return bool(is_framed.mean() > 0.5)


def _width_aloft(regions: Regions, spots: Array, middle: Array) -> float:
    floors, lattice = regions.floors, regions.lattice
    floor, ceiling = np.median(floors.cells[spots, 2]), floors.tops[spots].min()
    is_roofed = ceiling < lattice.cuts.shape[2] - 1
    height = min(ceiling - 1, floor + lattice.steps((3.0 if is_roofed else 2.25) * regions.metre))
    width = regions.width_at(np.append(middle, height))
    return width if np.isfinite(width) or is_roofed else 0.0  # the walls may be lower than that


def _breadth(regions: Regions, region: int, middle: Array, axes: Array) -> float:
    """Along a seam, and close to it."""
    if regions.is_outside[region]:
        return np.inf
    across, along = axes @ (regions.places(region) - middle[:, None])
    near = along[np.abs(across) <= regions.lattice.steps(_DEPTH * regions.metre)]
    return float(np.ptp(near)) + 1 if len(near) else 0.0
