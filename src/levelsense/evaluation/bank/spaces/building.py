"""Buildings on a grid of cells. A wall stands wherever two cells belong to different rooms."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import TypeAlias

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from levelsense.arrays import Array
from levelsense.evaluation.bank.spaces import shapes
from levelsense.evaluation.bank.spaces.furniture import furnish, take_up
from levelsense.evaluation.bank.spaces.hut import round_hut
from levelsense.evaluation.bank.spaces.shapes import Mesh, Rectangle
from levelsense.evaluation.bank.spaces.site import Opening, Rooms, Site, Space
from levelsense.evaluation.bank.spaces.stairs import Flight, flight
from levelsense.evaluation.bank.spaces.walls import Hole, Wall, doorway, window

Cell: TypeAlias = tuple[int, int]

STAIR_CELL = 0, 0
SHAPES = {
    "room": [[(0, 0)]] * 4 + [[(0, 0), (1, 0)], [(0, 0), (0, 1)]],
    "L-shaped": [[(0, 0), (1, 0), (0, 1)], [(0, 0), (1, 0), (1, 1)], [(0, 0), (0, 1), (1, 1)]],
}
NOVEL_SHAPES = {"T-shaped": [[(0, 0), (1, 0), (2, 0), (1, 1)], [(0, 0), (0, 1), (0, 2), (1, 1)]]}


class Building:
    def __init__(self, site: Site) -> None:
        self.site = site
        self.count = site.pick(1, 1, 1, 2, 2, 3)
        self.thickness = site.pick(0, site.between(0.02, 0.15), site.between(0.15, 0.6))
        self.slab = site.between(0.1, 0.3) if self.thickness else 0
        self.rise = site.between(3, 3.6)
        self.plinth = site.pick(0, 0.02, site.between(0.05, 0.2) if self.thickness else 0)
        self.roofed = site.chance(0.65)
        self.pieces = site.pick("walls", "blocks", "merged")
        self.walls: list[Wall] = []
        self.fabric: list[tuple[Mesh, tuple[str, ...]]] = []  # with the names that each may get
        self.furniture: list[tuple[float, Rectangle]] = []  # with the height of its floor
        self.flights: list[Flight] = []
        self.chests: list[tuple[str, Rooms, Array, Array]] = []
        site.style = ", ".join(
            [
                f"{self.count} storeys",
                f"{self.pieces} {self.thickness:.2f} m thick",
                "roofed" if self.roofed else "roofless",
            ]
        )
        self.lay_grid()
        self.storeys = [self.divide(storey) for storey in range(self.count)]
        for storey in range(self.count):
            walls = list(self.enclose(storey))
            self.pierce(storey, walls)
            furnish(self, storey, walls)
            self.cover(storey)
            self.walls += walls
        if site.novel and site.chance(0.4):
            walls, roof = round_hut(site, self.thickness)
            self.walls += walls
            self.fabric.append((roof, ("Roof", "Tent")))
        self.assemble()

    def floor(self, storey: int) -> float:
        return self.plinth + storey * self.rise

    def cell(self, cell: Cell, inset: float = 0) -> Rectangle:
        i, j = cell
        return (
            self.xs[i] + inset,
            self.ys[j] + inset,
            self.xs[i + 1] - inset,
            self.ys[j + 1] - inset,
        )

    def lay_grid(self) -> None:
        site = self.site
        columns, rows = site.pick((1, 1), (2, 1), (2, 2), (3, 2), (3, 2), (2, 3), (4, 2), (3, 3))
        widths, depths = (list(site.random.uniform(4, 6.5, count)) for count in (columns, rows))
        if self.count > 1:
            widths[0], depths[0] = site.between(9, 10), site.between(5, 6.5)
        self.corridor = 1 if columns > 1 and rows == 2 and site.chance(0.6) else None
        if self.corridor:
            depths.insert(1, site.between(1.9, 2.4))
        self.cells = list(product(range(columns), range(len(depths))))
        if site.novel and columns > (self.count + 1) // 2 and rows > 1 and site.chance(0.4):
            self.cells.pop()  # leaves a notch in the outline
        self.yard = [(0, len(depths)), (1, len(depths))][: site.pick(0, 0, 0, 1, min(2, columns))]
        self.yard = [(i, j) for i, j in self.yard if (i, j - 1) in self.cells]
        self.xs = np.cumsum([0, *np.add(widths, self.thickness)])
        self.ys = np.cumsum([0, *np.add([*depths, site.between(5, 8)], self.thickness)])

    def divide(self, storey: int) -> dict[Cell, Space]:
        """Which room each cell of the storey belongs to."""
        outlines = SHAPES | (NOVEL_SHAPES if self.site.novel else {})
        choices = [(case, shape) for case, some in outlines.items() for shape in some]
        while True:
            groups = [("corridor", [each for each in self.cells if each[1] == self.corridor])]
            groups += [("stair room", [STAIR_CELL])] * (self.count > 1)
            for i, j in self.cells:
                free = set(self.cells).difference(*(cells for _, cells in groups))
                moved = [(case, [(i + a, j + b) for a, b in shape]) for case, shape in choices]
                if fitting := [each for each in moved if free.issuperset(each[1])]:
                    groups.append(self.site.pick(*fitting))
            groups = [each for each in groups if each[1]]
            if len(groups) <= 8:
                break
        groups += [("yard", self.yard)] * (storey == 0 and bool(self.yard))
        rooms: dict[Cell, Space] = {}
        for case, cells in groups:
            x, _, _, y1 = self.cell(cells[0], self.thickness / 2 + 0.8)
            area, spot = self.area(cells), (x, y1, self.floor(storey))
            self.site.spaces.append(Space(case, (area, area), spot))
            rooms |= dict.fromkeys(cells, self.site.spaces[-1])
        return rooms

    def area(self, cells: Sequence[Cell]) -> float:
        """Of the floor between the faces of the walls."""
        area, gap = 0, self.thickness
        for i, j in cells:
            width, depth = np.diff(self.xs)[i] - gap, np.diff(self.ys)[j] - gap
            area += width * depth + gap * (
                depth * ((i + 1, j) in cells) + width * ((i, j + 1) in cells)
            )
        return float(area)

    def enclose(self, storey: int) -> Iterator[Wall]:
        rooms, floor = self.storeys[storey], self.floor(storey)
        lanes = [(STAIR_CELL, (0, -1)), ((0, 1), STAIR_CELL)][: self.count - 1]
        flanking = lanes[max(storey - 1, 0) : storey + 1]
        yard_top = floor + self.site.between(2.5, 2.9)
        for i, j in product(range(len(self.xs)), range(len(self.ys))):
            for left, right, end in (
                ((i, j), (i, j - 1), (i + 1, j)),
                ((i - 1, j), (i, j), (i, j + 1)),
            ):
                sides = rooms.get(left), rooms.get(right)
                if sides[0] is sides[1]:
                    continue
                top = floor + self.rise if {left, right} & set(self.cells) else yard_top
                start, stop = (np.array([self.xs[a], self.ys[b]]) for a, b in ((i, j), end))
                wall = Wall(start, stop, self.thickness, floor if storey else 0, floor, top, sides)
                wall.bare = (left, right) in flanking
                yield wall

    def pierce(self, storey: int, walls: Sequence[Wall]) -> None:
        """Gives every room a doorway, though not always one that a player gets through."""
        site, linked = self.site, DisjointSet(self.storeys[storey].values())
        walls = [walls[index] for index in site.random.permutation(len(walls))]
        entrances = site.pick(1, 1, 2, 3) if storey == 0 else 0
        for wall in (each for each in walls if not each.bare):
            tallest = wall.top - wall.floor - self.slab - 0.25
            outer = None in wall.rooms
            yard = any(each and each.case == "yard" for each in wall.rooms)
            if outer and entrances:
                entrances -= 1
                gate = Hole("gate", site.between(1, 2.2), wall.top - wall.floor, top="open")
                gated = yard and site.chance(0.5)
                wall.cut(site, gate if gated else doorway(site, wall.widest, max(tallest, 2)))
            elif not outer and (linked.merge(*wall.rooms) or site.chance(0.15)):
                wall.cut(site, doorway(site, wall.widest, tallest))
            if outer != yard:
                for _ in range(site.pick(0, 0, 1, 1, 2)):
                    wall.cut(site, window(site, wall.widest, tallest))

    def add_slab(
        self, plan: Rectangle, top: float, depth: float, *names: str, hole: Rectangle | None = None
    ) -> None:
        parts = shapes.around(plan, hole) if hole else [plan]
        mesh = shapes.joined([shapes.box(*each, top - depth, top) for each in parts])
        down = depth == 0 and names[0] == "Roof" and self.site.chance(0.5)
        self.fabric.append((shapes.flipped(mesh) if down else mesh, names))

    def cover(self, storey: int) -> None:
        """Lays what is over the storey: the next floor with its stairwell, or the roof."""
        site, rooms, top = self.site, self.storeys[storey], self.floor(storey + 1)
        if storey == 0 and self.plinth:
            for cell in rooms:
                self.add_slab(self.cell(cell), self.plinth, self.slab, "Floor", "Roof")
        if storey + 1 < self.count:
            well = self.add_flight(storey)
            for cell in self.cells:
                hole = well if cell == STAIR_CELL else None
                self.add_slab(self.cell(cell), top, self.slab, "Floor", "Roof", hole=hole)
        elif self.roofed:
            for cell in self.cells:
                lit = rooms[cell].case != "corridor" and site.chance(0.15)
                hole = self.skylight(cell, rooms[cell], top) if lit else None
                self.add_slab(self.cell(cell), top, self.slab, "Roof", "Skylight", hole=hole)

    def add_flight(self, storey: int) -> Rectangle:
        """The first runs along the south wall and the second along the north. Gives its well."""
        x0, y0, x1, y1 = self.cell(STAIR_CELL, self.thickness / 2)
        width = self.site.between(1.2, 1.7)
        y = y1 - width if storey else y0
        rooms = self.storeys[storey][STAIR_CELL], self.storeys[storey + 1][STAIR_CELL]
        made = flight(self.site, (x0 + 1.5, y, x1 - 1.5, y + width), rooms, solid=storey == 0)
        self.flights.append(made)
        self.fabric.append((made.mesh, ("Stairs", "Wall", "Shelf")))
        for room in rooms:
            take_up(room, made.plan)
        return made.plan

    def skylight(self, cell: Cell, room: Space, top: float) -> Rectangle | None:
        site = self.site
        x0, y0, x1, y1 = self.cell(cell, self.thickness / 2 + 0.6)
        side = site.between(0.6, 1.6)
        x, y = site.between(x0, x1 - side), site.between(y0, y1 - side)
        plan = x, y, x + side, y + side
        near = np.add(plan, (-0.3, -0.3, 0.3, 0.3))
        if any(
            (near[:2] < each[2:]).all() and (near[2:] > each[:2]).all()
            for _, each in self.furniture
        ):
            return None  # a pillar might stand in it
        line = np.array([(x + side / 2, y + side / 2, z) for z in (top - self.slab, top)])
        opening = Opening(("skylight",), "skylight", line, 0.8, (room, None), (side, side))
        if site.chance(0.3):
            pane = shapes.box(*plan, top - 0.01, top)
            opening.blocked_by = (site.add(pane, "Pane", "Tile", asked=True, glass=True),)
            opening.case, opening.passable = "glazed skylight", False
        site.openings.append(opening)
        return plan

    def assemble(self) -> None:
        site, names = self.site, ("Wall", "Archway", "Door_Open", "Window", "Entrance")
        for wall in self.walls:
            blocks = wall.blocks()
            if self.thickness == 0 and site.chance(0.5):
                blocks = [shapes.flipped(each) for each in blocks]
            meshes = blocks if self.pieces == "blocks" else [shapes.joined(blocks)]
            self.fabric += [(each, names) for each in meshes]
            wall.declare(site)
        if self.pieces == "merged":
            self.fabric = [(shapes.joined([mesh for mesh, _ in self.fabric]), ("House", "Rock"))]
        for mesh, choices in self.fabric:
            site.add(mesh, *choices)
        site.add_ground()
