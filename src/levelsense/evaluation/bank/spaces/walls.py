"""Straight walls, and the holes that are cut in them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from levelsense.arrays import Array
from levelsense.evaluation.bank.spaces import shapes
from levelsense.evaluation.bank.spaces.shapes import Mesh
from levelsense.evaluation.bank.spaces.site import (
    HEIGHT,
    MARGIN,
    RADIUS,
    STEP,
    Opening,
    Rooms,
    Site,
)

JAMB = 0.5  # the least wall beside a hole, so that it plainly parts two rooms


@dataclass(eq=False)
class Hole:
    case: str
    span: float
    height: float
    sill: float = 0
    top: str = "square"
    filling: str = ""  # a leaf or a pane
    middle: float = 0  # along its wall
    opening: Opening = field(init=False)  # once its wall is declared

    def outline(self) -> Array:
        """Its upper edge from left to right, as (across, up) from the middle of the sill."""
        half, height = self.span / 2, self.height
        rise = min(half, 0.4 * height)
        if self.top == "arched":
            angles = np.linspace(np.pi, 0, 13)
            return np.column_stack([half * np.cos(angles), height - rise * (1 - np.sin(angles))])
        if self.top == "pointed":
            return np.array([(-half, height - rise), (0, height), (half, height - rise)])
        if self.top == "tapered":
            return np.array([(-half, 0), (-0.7 * half, height), (0.7 * half, height), (half, 0)])
        return np.array([(-half, height), (half, height)])

    @property
    def width(self) -> float:
        if self.top in ("square", "open"):
            return self.span
        left = self.outline()[self.outline()[:, 0] <= 1e-9]
        level = HEIGHT if self.height > HEIGHT else self.height / 2
        return -2 * float(np.interp(level, left[:, 1], left[:, 0]))

    @property
    def fits(self) -> bool | None:
        """Whether the capsule goes through the bare frame; None when that is too close to call."""
        if self.span <= 2 * RADIUS - MARGIN or self.height <= HEIGHT - MARGIN:
            return False
        return (self.width >= 2 * RADIUS + MARGIN and self.height >= HEIGHT + MARGIN) or None


def doorway(site: Site, widest: float, tallest: float) -> Hole:
    """A hole at floor level that the capsule plainly fits or plainly does not."""
    while True:
        case = site.pick(*["door"] * 9, "closed door", "closed door", "narrow", "low", "crawl")
        spans = {"narrow": (0.5, 0.65), "crawl": (0.6, 1.4)}
        span = site.between(*spans.get(case, site.pick((0.75, 1.1), (0.75, 1.3), (1.1, 2.5))))
        heights = {"low": (1.55, 1.75), "crawl": (0.6, 1.2)}
        height = site.between(*heights.get(case, site.pick((1.85, 2.2), (2, tallest))))
        top = site.pick("square", "square", "arched", *["pointed", "tapered"] * site.novel)
        hole = Hole(case, span, height, top=top, filling="leaf" * (case == "closed door"))
        if site.novel and site.chance(0.2) and height + 0.25 < tallest:
            hole.sill = site.between(0.05, 0.2)
        if case == "closed door":
            hole.span = min(span, 1.6)
        steady = top == "square" or not HEIGHT < height < 2.15  # a crown's width changes fast
        if hole.span <= widest and steady and hole.fits == case.endswith("door"):
            return hole


def window(site: Site, widest: float, tallest: float) -> Hole:
    sill, glazed = site.between(0.6, 1.3), site.chance(0.4)
    span, height = site.between(0.5, min(2, widest)), site.between(0.5, min(1.5, tallest - sill))
    top = site.pick("square", "square", "square", "arched", *["pointed"] * site.novel)
    return Hole("glazed window" if glazed else "window", span, height, sill, top, "pane" * glazed)


@dataclass(eq=False)
class Wall:
    start: Array  # of its centre line
    end: Array
    thickness: float
    base: float
    floor: float
    top: float
    rooms: Rooms  # to its left and right
    holes: list[Hole] = field(default_factory=list)
    bare: bool = False  # something stands against it, so it takes no hole

    @property
    def length(self) -> float:
        return float(np.linalg.norm(self.end - self.start))

    @property
    def widest(self) -> float:
        return self.length - self.thickness - 2 * JAMB

    def point(self, along: float, z: float, aside: float = 0) -> Array:
        """`aside` is to its left."""
        x, y = (self.end - self.start) / self.length
        return np.array([*self.start + along * np.array([x, y]) + aside * np.array([-y, x]), z])

    def cut(self, site: Site, hole: Hole) -> None:
        """Puts the hole somewhere clear of the others, if it finds such a place."""
        for _ in range(6):
            slack = (self.widest - hole.span) / 2
            hole.middle = self.length / 2 + site.between(-slack, slack)
            gaps = (abs(hole.middle - h.middle) - (hole.span + h.span) / 2 for h in self.holes)
            if min(gaps, default=1) > 0.7:
                self.holes = sorted([*self.holes, hole], key=lambda each: each.middle)
                return

    def prism(self, polygon: Iterable[Any], thickness: float, aside: float = 0) -> Mesh:
        if thickness == 0:
            return shapes.sheet([self.point(along, z, aside) for along, z in polygon])
        sides = aside - thickness / 2, aside + thickness / 2
        return shapes.hull([self.point(along, z, side) for along, z in polygon for side in sides])

    def piers(self, holes: Sequence[Hole]) -> list[tuple[float, float]]:
        """The stretches between these holes, run on into the corners."""
        edges = [each.middle + side * each.span / 2 for each in holes for side in (-1, 1)]
        edges = [-self.thickness / 2, *edges, self.length + self.thickness / 2]
        return list(zip(edges[::2], edges[1::2], strict=True))

    def blocks(self) -> list[Mesh]:
        """Its piers, sills and lintels."""

        def block(a: float, b: float, low_a: float, low_b: float, top: float) -> Mesh:
            return self.prism([(a, low_a), (b, low_b), (b, top), (a, top)], self.thickness)

        blocks = [block(a, b, self.base, self.base, self.top) for a, b in self.piers(self.holes)]
        for hole in self.holes:
            sill = self.floor + hole.sill
            edge = hole.outline() + np.array([hole.middle, sill])
            if sill > self.base:
                blocks.append(block(edge[0, 0], edge[-1, 0], self.base, self.base, sill))
            if hole.top != "open":
                strips = [block(a, b, za, zb, self.top) for (a, za), (b, zb) in pairwise(edge)]
                blocks.append(shapes.joined(strips))
        return blocks

    def fill(self, site: Site, hole: Hole) -> str:
        """Adds the hole's leaf or pane, and gives its name."""
        corners = [(hole.span / 2, 0), (-hole.span / 2, 0), *hole.outline()]
        polygon = np.array(corners) + np.array([hole.middle, self.floor + hole.sill])
        aside = site.pick(-1, 0, 1) * max(self.thickness / 2 - 0.03, 0)
        if hole.filling == "pane":
            mesh = self.prism(polygon, site.pick(0, 0.01), aside)
            return site.add(mesh, "Pane", "Brick", "Panel", asked=True, glass=True)
        polygon += site.pick(0, 0.008) * np.sign(polygon.mean(axis=0) - polygon)
        mesh = self.prism(polygon, site.between(0.04, 0.06), aside)
        return site.add(mesh, "Door", "Plank", "Open_Gate", asked=True)

    def declare(self, site: Site) -> None:
        """Fills its holes and records them as openings."""
        for hole in self.holes:
            kinds: tuple[str, ...] = ("entrance",) if None in self.rooms else ("passage",)
            if hole.sill > STEP:
                kinds = ("window",)
            elif None not in self.rooms and any(
                each and each.case == "yard" for each in self.rooms
            ):
                kinds = "entrance", "passage"  # a yard is enclosed, and is also out of doors
            z, half = self.floor + hole.sill + hole.height / 2, self.thickness / 2
            hole.opening = Opening(
                kinds,
                hole.case if hole.top == "square" else f"{hole.case}, {hole.top}",
                np.array([self.point(hole.middle, z, side) for side in (-half, 0, half)]),
                reach=max(0.6, hole.span / 2, hole.height / 3),
                rooms=self.rooms,
                width=(hole.width, hole.width),
                passable=hole.fits and not hole.filling,
                blocked_by=(self.fill(site, hole),) if hole.filling else (),
            )
            site.openings.append(hole.opening)
