"""Divides a site into rooms."""

from collections.abc import Iterable

import numpy as np

from levelsense.arrays import Array, group_rows, lengths, overlapping
from levelsense.spatial.bodies import DOWN, UP
from levelsense.spatial.space.basins import basins_of, flights_of
from levelsense.spatial.space.chords import across
from levelsense.spatial.space.drops import (
    brinks_of_pits,
    halls_among,
    landings_between,
    with_landings,
)
from levelsense.spatial.space.floors import LEDGE, VOID, WALL, floors_of
from levelsense.spatial.space.lattice import lattice_of
from levelsense.spatial.space.merging import rooms_of
from levelsense.spatial.space.movables import movables_among
from levelsense.spatial.space.outlooks import Outlooks
from levelsense.spatial.space.ownership import are_enclosed, are_outdoors, owners_of
from levelsense.spatial.space.plan import Division, Room, feet_of, shell_of
from levelsense.spatial.space.regions import Regions
from levelsense.spatial.space.solids import Solids

STEP = 0.15  # metres between the points of a lattice, where it is not too large
_MOST_POINTS = 16_000_000
_TALLEST = 80.0
_STOREY_FLIGHT = 1.4  # metres of rise, from which stairs part two rooms
_TURNS = np.arange(64) * 2.39996
_RISES = np.linspace(-0.1, 0.95, 64)
_LOOKS = np.column_stack([np.sin(_TURNS), np.cos(_TURNS), _RISES / np.sqrt(1 - _RISES**2)])


class Divider:
    def __init__(self, solids: Solids, box: Array) -> None:
        self.solids, self.world, self.metre = solids, solids.world, solids.metre
        self._widths: dict[bytes, float] = {}
        box = box.copy()
        box[1, 2] = min(box[1, 2] + 1.7 * self.metre, box[0, 2] + _TALLEST * self.metre)
        self.rows = rows = solids.objects_in(box)
        self.leaves, self.furniture = movables_among(solids, rows)
        self.green = solids.greenery(rows)
        self.shell = shell_of(solids, self.green, self.leaves, self.furniture)
        step = max(STEP * self.metre, (np.prod(box[1] - box[0]) / _MOST_POINTS) ** (1 / 3))
        self.lattice = lattice_of(self.world, self.shell, box, float(step))
        self.floors = floors = floors_of(self.lattice, self.metre, self._are_level)
        self.flights, rises = flights_of(self.lattice, floors, self.metre)
        sorts = self._built_ones(np.where(rises >= _STOREY_FLIGHT * self.metre, self.flights, -1))
        self.rooms: list[Room] = []
        self.room_of = np.full(len(sorts), -1)
        self.landings = np.empty((0, 2), int)
        self.brinks = self.landings
        self.is_indoors = np.zeros(len(sorts), bool)
        self.is_firm = ~self.is_indoors
        if (floors.sides == WALL).any():
            self._divide(
                Regions(
                    self.lattice,
                    floors,
                    self.metre,
                    basins_of(floors, sorts),
                    sorts >= 0,
                    self._width_at,
                )
            )

    def division(self) -> Division:
        return Division(*(getattr(self, name) for name in Division.__struct_fields__))

    def _are_level(self, cells: Array) -> Array:
        hits = self.world.cast(self.lattice.points(cells), DOWN, only=self.shell)
        return np.abs(self.solids.bodies.scene.normals_at(hits)[:, 2]) > 0.999

    def _built_ones(self, flights: Array) -> Array:
        """Without hillsides and the floors of caves, which climb as well but part no rooms."""
        spots = np.flatnonzero(flights >= 0)
        for _, rows in (
            group_rows(np.unique(flights[spots], return_inverse=True)[1]) if len(spots) else ()
        ):
            sample = self.lattice.points(self.floors.cells[spots[rows[:: len(rows) // 200 + 1]]])
            if _is_rough(
                np.abs(
                    self.solids.bodies.scene.normals_at(
                        self.world.cast(sample, DOWN, only=self.shell)
                    )[:, 2]
                )
            ):
                flights[spots[rows]] = -1
        return flights

    def _divide(self, regions: Regions) -> None:
        regions = rooms_of(regions)
        outlooks = Outlooks(self.world, self.shell, regions)
        is_backstage = outlooks.are_backstage()
        is_backstage[regions.labels[self._furnished_spots()]] = False
        rooms = np.full(len(regions.counts), -1)  # by region
        self._add_rooms(regions, np.argwhere(are_enclosed(regions) & ~is_backstage), rooms)
        is_inner = outlooks.are_hemmed_in((rooms < 0) & ~is_backstage)
        self._add_rooms(regions, halls_among(regions, rooms, is_inner, self._see), rooms)
        owners = with_landings(regions, owners_of(regions, rooms), is_inner)
        self.brinks = brinks_of_pits(regions, owners)
        for pit in self.brinks[:, 1]:
            self.rooms[pit].kind = "pit"
        self.room_of = owners[regions.labels]
        self.landings = landings_between(regions, owners, is_inner)
        self.is_indoors = (is_inner | ~are_outdoors(regions, owners))[regions.labels]
        is_broad = regions.sides(LEDGE) + regions.sides(VOID) < 0.12 * regions.counts
        self.is_firm = ((owners >= 0) | is_broad)[regions.labels]

    def _add_rooms(self, regions: Regions, candidates: Iterable[Array], rooms: Array) -> None:
        for parts in candidates:
            if room := self._room(regions, parts):
                rooms[parts] = len(self.rooms)
                self.rooms.append(room)

    def _furnished_spots(self) -> Array:
        centres = self.solids.bodies.centres[self.furniture]
        spots = self.floors.under(self.lattice.cells(centres), self.lattice.cuts.shape)
        return spots[spots >= 0]

    def _see(self, eyes: Array, others: Array) -> Array:
        return ~self.world.blocked(eyes, others - eyes, 1, only=self.shell)

    def _width_at(self, cell: Array) -> float:
        """A seam is asked about from both its sides."""
        if (key := cell.tobytes()) not in self._widths:
            point = self.lattice.points(cell)[None]
            chord = across(self.world, self.shell, point, self.metre, 16 * self.metre)
            self._widths[key] = float(chord.widths[0] / self.lattice.step)
        return self._widths[key]

    def feet(self, spots: Array) -> Array:
        return feet_of(self.world, self.shell, self.lattice, self.floors.cells[spots])

    def _room(self, regions: Regions, parts: Array) -> Room | None:
        floors, metre = self.floors, self.metre
        spots = np.concatenate([regions.members[each] for each in parts])
        cells = floors.cells[spots]
        is_roofed = np.average(regions.roofed[parts], weights=regions.counts[parts]) > 0.6
        widths = floors.widths[spots]
        wide = spots[widths >= 0.8 * widths.max()]
        wide = wide[np.argsort(lengths(floors.cells[wide, :2] - cells[:, :2].mean(axis=0)))]
        feet = self.feet(wide[:: len(wide) // 5 + 1])
        eyes = feet + UP * 1.3 * metre
        hits = self.world.cast(
            eyes.repeat(len(_LOOKS), axis=0), np.tile(_LOOKS, (len(eyes), 1)), only=self.shell
        )
        reach = np.hypot(*np.ptp(cells[:, :2], axis=0)) * self.lattice.step + 2 * metre
        if (hits["distance"][np.tile(np.abs(_LOOKS[:, 2]) < 0.12, len(eyes))] < reach).mean() < 0.4:
            return None  # the apron round a house, or an awning among houses
        is_solid = self._is_in_a_solid(eyes[0])
        hits = hits[hits["instance"] >= 0]
        upness = np.abs(self.solids.bodies.scene.normals_at(hits)[:, 2])
        area, width = float(regions.areas[parts].sum()), regions.widths[parts].max()
        if len(hits) and _is_rough(upness):
            kind = "cave" if is_roofed else "yard"  # a clearing, among trees or rocks
        elif width <= 2.7 and area >= 2.8 * width**2:
            kind = "corridor"
        else:
            kind = "room" if is_roofed or not self._is_on_open_ground(feet[0]) else "yard"
        box = self.lattice.points(
            np.stack([cells.min(axis=0), cells.max(axis=0)])
        ) + self.lattice.step / 2 * np.array([[-1], [1]])
        height = self._height(wide, spots) if is_roofed else None
        box[1, 2] = max(box[1, 2] + 1.8 * metre, feet[0, 2] + (height or 2.5 * metre))
        return Room(
            spots,
            kind,
            area * metre**2,
            float(width * metre),
            feet[0],
            box,
            height,
            bool(is_solid),
        )

    def _is_in_a_solid(self, point: Array) -> bool:
        """Whether one object turns its back all round; rocks in a pile reach into each other."""
        bodies = self.solids.bodies
        rows = self.rows[overlapping(bodies.bounds[self.rows], np.stack([point, point]))]
        hits = bodies.cast_at(rows, np.tile(point, (len(rows), 1, 1)), _LOOKS[None, _RISES > 0.05])
        return bool((hits["is_back"].mean(axis=1) > 0.95).any())

    def _height(self, *choices: Array) -> float:
        """From floor to ceiling, at the first choice of spots that has a ceiling."""
        roofed = (each[self.floors.tops[each] < self.lattice.cuts.shape[2] - 1] for each in choices)
        spots = next(each for each in roofed if len(each))
        feet = self.feet(spots[:: len(spots) // 9 + 1]) + UP * self.metre
        return float(np.median(self.world.cast(feet, UP, only=self.shell)["distance"])) + self.metre

    def _is_on_open_ground(self, foot: Array) -> bool:
        """Whether its floor runs on beyond the site, as a landscape does."""
        bodies = self.solids.bodies
        floor = bodies.owners(
            self.world.cast(foot + UP * self.lattice.step, DOWN, only=self.shell)
        )[0]
        box = self.lattice.points(np.array([(0, 0, 0), self.lattice.cuts.shape]))
        return bool(
            floor >= 0 and np.prod(bodies.sizes[floor, :2]) > np.prod((box[1] - box[0])[:2])
        )


def _is_rough(upness: Array) -> bool:
    """Built rooms have upright walls and a level ceiling, or a roof of one or two pitches."""
    slanted = upness[(upness > 0.05) & (upness < 0.995)]
    return len(slanted) > 0.55 * len(upness) and len(np.unique(np.round(slanted, 2))) > 8
