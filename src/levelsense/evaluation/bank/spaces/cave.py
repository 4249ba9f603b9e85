"""Caves. A field gives the distance from the hollow, and rocks or one mesh are laid round it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import trimesh
from scipy.spatial import KDTree

from levelsense.arrays import Array
from levelsense.evaluation.bank.spaces import shapes
from levelsense.evaluation.bank.spaces.oracle import UP, Oracle
from levelsense.evaluation.bank.spaces.shapes import Mesh
from levelsense.evaluation.bank.spaces.site import Opening, Rooms, Route, Site, Space

GRAIN = 0.28  # of the grid that samples the field
WALL = 1.2  # how high a chamber's side stands upright before it curves in
SHELL = 0.8
MOST_ROCKS = 3000


def heading(angle: float) -> Array:
    return np.array([np.cos(angle), np.sin(angle)])


@dataclass(eq=False)
class Chamber:
    centre: Array
    radius: float
    height: float
    space: Space

    def distance(self, flat: Array, z: Array) -> Array:
        out, up = np.linalg.norm(flat - self.centre, axis=-1), (z - WALL).clip(min=1e-6)
        dome = self.height - WALL
        scaled = np.hypot(out / self.radius, up / dome)
        return scaled * (scaled - 1) / np.hypot(out / self.radius**2, up / dome**2)


@dataclass(eq=False)
class Tunnel:
    case: str
    corners: Array  # (N, 2), from a chamber's side to the open air or another chamber
    width: float  # at its throat, from which it flares both ways
    height: float
    throat: float  # as a share of its length
    rooms: Rooms

    @property
    def marks(self) -> Array:
        return np.cumsum([0, *np.linalg.norm(np.diff(self.corners, axis=0), axis=1)])

    def line(self, step: float, before: float = 0.0, beyond: float = 0.0) -> tuple[Array, Array]:
        """Points on its floor with rounded bends, run on straight past its ends; and how far
        along each one is."""
        corners, marks = self.corners, self.marks
        first = corners[0] - 9 * (corners[1] - corners[0]) / marks[1]
        last = corners[-1] + 9 * (corners[-1] - corners[-2]) / (marks[-1] - marks[-2])
        along = np.arange(-before, marks[-1] + beyond, step)
        near = along[:, None] + np.linspace(-0.9, 0.9, 61)
        columns = np.array([first, *corners, last]).T
        flat = [np.interp(near, [-9, *marks, marks[-1] + 9], each).mean(axis=1) for each in columns]
        return np.column_stack([*flat, 0 * along]), along

    def distance(self, flat: Array, z: Array, beyond: float) -> Array:
        line, along = self.line(0.05, 1.5, beyond)
        aside, nearest = KDTree(line[:, :2]).query(flat)
        flare = (abs(along[nearest] - self.throat * self.marks[-1]) / 4).clip(max=0.3)
        half, height = self.width / 2 + flare, self.height + flare
        rounding = np.minimum(0.6 * half, 0.3 * height)
        out, up = aside - half + rounding, z - height + rounding
        outside = np.hypot(out.clip(min=0), up.clip(min=0))
        return outside + np.maximum(out, up).clip(max=0) - rounding


class Cave:
    def __init__(self, site: Site, rocks: int | None = None) -> None:
        self.site = site
        self.chambers: list[Chamber] = []
        self.tunnels: list[Tunnel] = []
        self.shaft: tuple[Chamber, float] | None = None
        site.style = "rocks" if rocks else site.pick("rocks", "rocks", "rocks", "solid", "sheet")
        self.lay_out()
        if site.style == "rocks":
            self.pile(rocks or int(site.between(450, 2900)), exactly=bool(rocks))
        else:
            self.mould()
        self.declare()
        site.add_ground()

    def add_tunnel(self, corners: Sequence[Array], rooms: Rooms, cases: Sequence[str]) -> None:
        site = self.site
        case = site.pick(*cases)
        width = site.between(*{"narrow": (0.4, 0.52), "low": (0.9, 1.8)}.get(case, (0.95, 2.4)))
        height = site.between(*(0.8, 1.2) if case == "low" else (2.4, 2.9))
        case += {2: "", 3: " bent"}.get(len(corners), " winding")
        tunnel = Tunnel(case, np.array(corners), width, height, site.between(0.3, 0.8), rooms)
        # Two that bend toward each other would meet, or wall in a nook between them.
        others = [each for each in self.tunnels if rooms[0] not in each.rooms]
        way = KDTree(tunnel.line(0.5, 0, 4)[0])
        if all(np.min(way.query(each.line(0.5, 0, 4)[0])[0]) > 6.5 for each in others):
            self.tunnels.append(tunnel)

    def lay_out(self) -> None:
        """Chambers in a row along x, with entrances that face away from each other."""
        site, x = self.site, 0.0
        for _ in range(site.pick(1, 1, 2, *[3] * site.novel)):
            radius = site.between(4.5, 7)
            area, centre = np.pi * radius**2, np.array([x + radius, 0])
            site.spaces.append(Space("chamber", (area, area), (*centre, 0)))
            self.chambers.append(Chamber(centre, radius, site.between(4.2, 6), site.spaces[-1]))
            x += 2 * radius + site.between(3.5, 5.5)
        for a, b in pairwise(self.chambers):
            corners = [a.centre + a.radius * heading(0), b.centre - b.radius * heading(0)]
            self.add_tunnel(corners, (a.space, b.space), ["open"] * 4 + ["narrow", "low"])
        sides = [(self.chambers[0], np.pi), (self.chambers[-1], 0)]
        sides += [(each, side * np.pi / 2) for each in self.chambers for side in (1, -1)]
        for rank, index in enumerate(site.random.permutation(len(sides))[: site.pick(1, 2, 3, 4)]):
            chamber, angle = sides[index]
            angle += site.between(-0.15, 0.15)
            corners = [chamber.centre + chamber.radius * heading(angle)]
            bend = site.pick(-1, 1) * site.between(0.6, 1.1)
            turns: list[float] = site.pick([0], [0], [0, bend], *[[0, bend, 0]] * site.novel)
            for turn in turns:
                length = site.between(0.6, 2.5) if len(turns) == 1 else site.between(3, 4)
                corners.append(corners[-1] + length * heading(angle + turn))
            cases = ["open"] * (3 if rank else 12) + ["narrow", "low"]
            self.add_tunnel(corners, (chamber.space, None), cases)
        if site.chance(0.4):
            self.shaft = site.pick(*self.chambers), site.between(0.6, 1.1)

    def fields(self, flat: Array, z: Array) -> tuple[Array, Array]:
        """The distance from the hollow, and from the hollow with its mouths run on outward."""
        rooms = np.min([each.distance(flat, z) for each in self.chambers], axis=0)
        closed = opened = rooms
        for each in self.tunnels:
            inner = each.rooms[1] is not None
            closed = np.minimum(closed, each.distance(flat, z, 1.5 if inner else -each.width / 2))
            opened = np.minimum(opened, each.distance(flat, z, 1.5 if inner else 3))
        if self.shaft:
            chamber, radius = self.shaft
            opened = np.minimum(opened, np.linalg.norm(flat - chamber.centre, axis=-1) - radius)
        return closed, opened

    def surface(self, field: Callable[[Array, Array], Array], grain: float = GRAIN) -> Mesh:
        """Where `field(closed, opened)` is zero, from a little below the ground."""
        rims = [each.centre + side * each.radius for each in self.chambers for side in (1, -1)]
        ends = np.vstack([*rims, *(each.corners for each in self.tunnels)])
        low, high = np.append(ends.min(axis=0) - 3.5, -0.6), np.append(ends.max(axis=0) + 3.5, 8)
        xs, ys, zs = map(np.arange, low, high, [grain] * 3)
        flat = np.stack(np.meshgrid(xs, ys, indexing="ij"), axis=-1)[:, :, None]
        return shapes.contour(field(*self.fields(flat, zs)), low, grain)

    def lining(self, offset: float, margin: float, grain: float = GRAIN) -> Mesh:
        """The surface this far out from the hollow, left open at the mouths."""
        mesh = self.surface(lambda _, opened: offset - opened, grain)
        return shapes.kept(mesh, lambda at: self.fields(at[:, :2], at[:, 2])[0] < offset + margin)

    def mould(self) -> None:
        site = self.site
        if site.style == "solid":
            mesh = self.surface(lambda closed, opened: np.maximum(closed - SHELL, -opened))
        else:
            mesh = self.lining(0, 0.4)
            mesh = site.pick(mesh, shapes.flipped(mesh))
        points, triangles = mesh
        points = points + 0.03 * np.sin(points @ site.random.normal(0, 1.5, (3, 3)))
        site.add((points, triangles), "Cave", "Boulder", "Hill")

    def pile(self, count: int, exactly: bool) -> None:
        """Rocks that overlap just enough to leave only chinks."""
        site = self.site
        area = trimesh.Trimesh(*self.lining(0.4, 0.1, grain=0.7), process=False).area
        spacing = min(np.sqrt(area / (1.55 * count)), 0.75)
        radius = max(0.86 * spacing, (spacing - 0.1) / 0.85)  # large rocks need more overlap
        shell = trimesh.Trimesh(*self.lining(radius, 0.1), process=False)
        places = trimesh.sample.sample_surface(shell, 60_000, seed=site.seed)[0]
        places = places[places[:, 2] > 0]
        places = places[
            np.argsort(places[:, 2] > 0.3 * radius, kind="stable")
        ]  # lowest course first
        tree, free, chosen = KDTree(places), np.ones(len(places), bool), []
        for index in range(len(places)):
            if free[index]:
                chosen.append(index)
                free[tree.query_ball_point(places[index], spacing)] = False
        if exactly:
            chosen += list(site.random.choice(len(places), count - len(chosen), replace=False))
        ball = trimesh.creation.icosphere(1).vertices
        kinds = [
            shapes.hull(ball * site.random.uniform(0.82, 1.1, (len(ball), 1))) for _ in range(5)
        ]
        for at in places[chosen]:
            pose = {
                "at": at,
                "yaw": site.between(0, 360),
                "scale": radius * site.between(0.95, 1.1),
            }
            site.add(site.pick(*kinds), "Rock", "Boulder", "Boulder", "Archway", **pose)

    def declare(self) -> None:
        site, oracle = self.site, Oracle(self.site.things)
        for each in self.tunnels:
            width, passable = oracle.tunnel(each.line(0.015, 0.8, 0.8)[0])
            line = each.line(0.2, 0.5, 1)[0] + each.height / 2 * UP
            kind = "entrance" if each.rooms[1] is None else "passage"
            case, reach = f"{site.style}: {each.case} {kind}", each.width / 2 + 0.6
            opening = Opening((kind,), case, line, reach, each.rooms, width, passable)
            opening.long = each.marks[-1] > 5
            site.openings.append(opening)
        if self.shaft:
            chamber, radius = self.shaft
            line = np.array([(*chamber.centre, chamber.height + up) for up in (0, 0.5, 1)])
            case, rooms = f"{site.style}: skylight", (chamber.space, None)
            site.openings.append(Opening(("skylight",), case, line, radius + 0.3, rooms))

    def routes(self) -> list[Route]:
        """From outside the first entrance to each chamber, where the verdict is plain."""
        ways = list(zip(self.tunnels, self.site.openings, strict=False))
        mouth = next(each for each in self.tunnels if each.rooms[1] is None)
        start = tuple(mouth.line(0.1, 0, 3.5)[0][-1])

        def reached(verdicts: Sequence[bool | None]) -> set[Space | None]:
            rooms: set[Space | None] = {None}
            for _ in self.chambers:
                links = [set(each.rooms) for _, each in ways if each.passable in verdicts]
                rooms = rooms.union(*(each for each in links if each & rooms))
            return rooms

        surely, perhaps = reached([True]), reached([True, None])
        plain = [each for each in self.site.spaces if (each in surely) == (each in perhaps)]
        cases = {True: "into a cave", False: "cave too tight"}
        return [Route(cases[each in surely], start, each.spot, each in surely) for each in plain]
