"""One site, divided into rooms."""

from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array
from levelsense.geometry.world import Filter, World
from levelsense.spatial.bodies import DOWN
from levelsense.spatial.space.floors import Floors
from levelsense.spatial.space.lattice import Lattice
from levelsense.spatial.space.solids import Solids


@dataclass
class Room:
    spots: Array
    kind: str  # room, corridor, cave, yard or pit
    area: float
    width: float  # where it is widest
    middle: Array  # on its floor, where it is widest
    box: Array
    height: float | None  # to its ceiling, if it has one
    is_sealed_solid: bool  # every face turns its back: it may be the inside of a block


class Division(Struct):
    """All of a plan that takes long to work out. None of it depends on the player."""

    rows: Array  # the site's objects
    green: Array
    leaves: Array
    furniture: Array
    lattice: Lattice
    floors: Floors
    flights: Array  # by spot
    rooms: list[Room]
    room_of: Array  # by spot
    landings: Array  # pairs of rooms, each way round
    brinks: Array  # each a room, and a pit below it
    is_indoors: Array  # by spot
    is_firm: Array  # by spot: whether it is a floor, and no top of a wall


def shell_of(solids: Solids, *loose: Array) -> Filter:
    """What makes the rooms: all but these objects, and glass."""
    return solids.without(np.concatenate(loose), glass=True)


def feet_of(world: World, shell: Filter, lattice: Lattice, cells: Array) -> Array:
    """Where the floors under these points of the lattice really are."""
    points = lattice.points(cells)
    drops = world.cast(points, DOWN, only=shell)["distance"]
    return points + DOWN * np.minimum(drops, lattice.step)[:, None]


class Plan:
    def __init__(self, solids: Solids, division: Division) -> None:
        self.solids, self.world, self.metre = solids, solids.world, solids.metre
        self.rows, self.leaves, self.furniture = division.rows, division.leaves, division.furniture
        self.lattice, self.floors, self.flights = (
            division.lattice,
            division.floors,
            division.flights,
        )
        self.rooms, self.room_of = division.rooms, division.room_of
        self.landings, self.brinks = division.landings, division.brinks
        self.is_indoors, self.is_firm = division.is_indoors, division.is_firm
        self.hard = solids.without(division.green)
        self.shell = shell_of(solids, division.green, self.leaves, self.furniture)

    def feet(self, spots: Array) -> Array:
        return feet_of(self.world, self.shell, self.lattice, self.floors.cells[spots])

    def are_between_floors(self, points: Array) -> Array:
        """Over no floor of the lattice, far over one, or over one that is indoors in no room."""
        if not self.rooms:
            return np.zeros(len(points), bool)
        cells = self.lattice.cells(points)
        spots = self.floors.under(cells, self.lattice.cuts.shape)
        is_aloft = cells[:, 2] - self.floors.cells[spots, 2] > self.lattice.steps(4 * self.metre)
        return (spots < 0) | is_aloft | (self.is_indoors[spots] & (self.room_of[spots] < 0))

    def rooms_at(self, points: Array) -> Array:
        """The room that each point is in, or -1. A room without a roof is a few metres high."""
        cells = self.lattice.cells(points)
        spots = self.floors.under(cells, self.lattice.cuts.shape)
        if not len(self.room_of):
            return spots
        is_open = self.floors.tops[spots] == self.lattice.cuts.shape[2] - 1
        is_aloft = is_open & (
            cells[:, 2] - self.floors.cells[spots, 2] > self.lattice.steps(4 * self.metre)
        )
        return np.where((spots >= 0) & ~is_aloft, self.room_of[spots], -1)
