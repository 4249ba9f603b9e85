"""A division of the floors, with what can be said of each part."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from levelsense.arrays import Array, group_rows, least_of_each
from levelsense.spatial.neighbours import chains, components
from levelsense.spatial.space.floors import BORDER, FRAMED, LEDGE, VOID, WALL, Floors
from levelsense.spatial.space.lattice import Lattice

LEAST_AREA = 1.5  # square metres
LEAST_WIDTH = 0.65  # metres
PILLAR = 1.6  # metres across, at most


@dataclass
class Regions:
    """Arrays are by label, but for `labels` itself, which is by spot."""

    lattice: Lattice
    floors: Floors
    metre: float
    labels: Array
    is_on_stairs: Array  # by spot
    width_at: Callable[[Array], float]  # of the gap round a point of the lattice, in steps
    edges: dict[int, Array] = field(default_factory=dict)  # the spots with a side of each kind
    is_skirt: Array | None = None  # by spot, once the rooms are whole

    def __post_init__(self) -> None:
        self.labels = (np.cumsum(np.bincount(self.labels) > 0) - 1)[self.labels]
        self.edges = self.edges or {
            kind: np.flatnonzero(self.floors.sides == kind) >> 2
            for kind in (WALL, LEDGE, BORDER, VOID)
        }
        floors, step = self.floors, self.lattice.step / self.metre
        self._places: dict[int, Array] = {}
        self.counts = np.bincount(self.labels)
        self.areas = self.counts * step**2
        self.widths = np.zeros(len(self.counts))
        np.maximum.at(self.widths, self.labels, 2 * step * floors.widths.astype(float))
        self.heights = self.total(floors.cells[:, 2]) / self.counts * step
        self.roofed = self.total(floors.tops < self.lattice.cuts.shape[2] - 1) / self.counts
        self.is_stairs = self.total(self.is_on_stairs) > 0
        self.is_tiny = (self.areas < LEAST_AREA) | (self.widths < LEAST_WIDTH)
        self.is_tiny &= self.sides(BORDER) == 0
        # A level may end at the edge of its ground, but a hall may also be cut open for the camera.
        is_exposed = (self.sides(VOID) > 3 * self.sides(WALL)) & ~self.is_tiny & ~self.is_stairs
        self.is_outside = (self.sides(BORDER) > 0) | is_exposed
        if self.is_skirt is not None:
            self.is_outside |= self.total(self.is_skirt) > 0
            self.is_tiny &= ~self.is_outside

    def total(self, values: Array) -> Array:
        return np.bincount(self.labels, values, len(self.counts))

    def sides(self, kind: int) -> Array:
        return np.bincount(self.labels[self.edges[kind]], minlength=len(self.counts))

    def joined(self, a: Array, b: Array) -> "Regions":
        return replace(self, labels=components(len(self.counts), a, b)[self.labels])

    @cached_property
    def borders(self) -> tuple[Array, Array]:
        """Each spot and side beyond which another region lies."""
        links = self.floors.links
        return np.divmod(
            np.flatnonzero((links >= 0) & (self.labels[links] != self.labels[:, None])), 4
        )

    def feet_of_stairs(self) -> tuple[Array, Array]:
        """Each flight, and the region that it stands in: that most of its lower edge adjoins."""
        spots, sides = self.borders
        beyond = self.floors.links[spots, sides]
        own, other = self.labels[spots], self.labels[beyond]
        asked = (self.is_stairs & ~self.is_outside)[own] & ~(self.is_stairs | self.is_tiny)[other]
        asked &= self.floors.cells[beyond, 2] * self.lattice.step / self.metre < self.heights[own]
        keys, counts = np.unique(own[asked] * len(self.counts) + other[asked], return_counts=True)
        stairs, feet = np.divmod(keys, len(self.counts))
        best = least_of_each(stairs, -counts)
        return stairs[best], feet[best]

    @cached_property
    def steps(self) -> tuple[Array, Array]:
        """The regions on the two sides of each border that one can step across."""
        spots, sides = self.borders
        beyond, heights = self.floors.links[spots, sides], self.floors.cells[:, 2]
        is_step = np.abs(heights[spots] - heights[beyond]) <= self.lattice.steps(0.5 * self.metre)
        return self.labels[spots[is_step]], self.labels[beyond[is_step]]

    def suites(self, chosen: Array) -> Array:
        """A label shared by the chosen regions that one can walk between."""
        a, b = self.steps
        return components(len(chosen), a[chosen[a] & chosen[b]], b[chosen[a] & chosen[b]])

    @cached_property
    def gaps(self) -> Array:
        """How much of each region's outline opens on another; a doorway counts for less."""
        spots, sides = self.borders
        is_gap = ~self.is_on_stairs[self.floors.links[spots, sides]]
        weights = np.where(self.floors.sides[spots, sides] == FRAMED, 0.4, 1) * is_gap
        return np.bincount(self.labels[spots], weights, len(self.counts))

    @cached_property
    def walled(self) -> Array:
        """The share of each region's outline that is wall."""
        walls = self.sides(WALL) + 0.5 * self.sides(VOID)
        return walls / np.maximum(walls + self.gaps + 0.6 * self.sides(LEDGE), 1)

    @cached_property
    def pillars(self) -> Array:
        """The spots round each bit of wall that stands alone."""
        spots = np.unique(self.edges[WALL])
        cells = self.floors.cells[spots]
        walls = chains((cells * (1, 1, 0.25)).T, 2.1)
        low, high = np.full((len(spots), 2), np.inf), np.full((len(spots), 2), -np.inf)
        np.minimum.at(low, walls, cells[:, :2])
        np.maximum.at(high, walls, cells[:, :2])
        return spots[(high - low).max(axis=1)[walls] <= self.lattice.steps(PILLAR * self.metre)]

    @cached_property
    def members(self) -> dict[int, Array]:
        return dict(group_rows(self.labels))

    def places(self, region: int) -> Array:
        """Where its spots are (2, N), in steps."""
        if region not in self._places:
            self._places[region] = self.floors.cells[self.members[region], :2].T.astype(float, "C")
        return self._places[region]
