"""A seeded world: hills, a town in the middle, and woods and rocks all round it."""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.demo import shapes
from levelsense.demo.glb import Part
from levelsense.view.camera import Camera

WIDTH, HEIGHT, _FOV = 640, 360, 70.0

_AREA_EACH = 25.0  # square metres, so that a larger world is wider and no more crowded
_TERRAIN_CELLS = 256
_PLOT = 16.0  # metres from house to house


class Scatter(NamedTuple):
    name: str
    mesh: Part
    positions: Array
    yaws: Array  # compass degrees
    scales: Array


class Landscape:
    """`count` instances, of which the terrain is one. Each kind of thing has `variants` meshes."""

    def __init__(self, count: int, seed: int, variants: int = 3) -> None:
        self.reach = np.sqrt(count * _AREA_EACH) / 2  # from the centre to each edge
        self._random = random = np.random.default_rng([seed, count])
        self._phases = random.uniform(0, 2 * np.pi, 4)
        self._town_reach = self.reach / 4
        plots = np.arange(-self._town_reach, self._town_reach, _PLOT)
        houses = np.stack(np.meshgrid(plots, plots), axis=-1).reshape(-1, 2)
        barrels = random.uniform(-self._town_reach, self._town_reach, (count // 20, 2))
        wild = self._wild_places(count - 1 - len(houses) - len(barrels))
        pines, oaks, rocks = np.split(wild, [len(wild) // 2, len(wild) * 3 // 4])
        kinds = {_house: houses, _barrel: barrels, _pine: pines, _oak: oaks, _rock: rocks}
        self.terrain = self.ground(_TERRAIN_CELLS)
        self.scatters = [
            self._scatter(shape, variant, places[variant::variants])
            for shape, places in kinds.items()
            for variant in range(variants)
        ]

    def above_ground(self, places: Array, height: Array | float = 0.0) -> Array:
        """Points (N, 3) over places (N, 2)."""
        hills = self._waves(places, 90) * 12 + self._waves(places, 23) * 2
        return np.column_stack([places, hills + height])

    def views(self) -> dict[str, Camera]:
        """A walker's view out of town, and one of the whole level."""
        street = _PLOT / 2 - self._town_reach
        walk = self.above_ground(np.array([(street, street + _PLOT), (street, street - 40)]), 1.7)
        overview = np.array([(-0.9, -0.9, 0.4), (-0.2, -0.2, 0)]) * self.reach
        lines = {"on foot": walk, "from the air": overview}
        return {name: Camera.looking(*line, _FOV, WIDTH, HEIGHT) for name, line in lines.items()}

    def street(self, length: float, number: int) -> Array:
        """The ends (2, 3) of a walk up a street, counted from the west of the town."""
        corner = _PLOT / 2 - self._town_reach
        return self.above_ground(corner + np.array([(0, 0), (0, length)]) + (number * _PLOT, 0), 1)

    def _waves(self, places: Array, length: float) -> Array:
        x, y = places.T / length
        a, b, c, d = self._phases
        return (np.sin(x + a) * np.cos(y + b) + np.sin(0.6 * x + c) * np.sin(0.37 * y + d)) / 2

    def _wild_places(self, count: int) -> Array:
        """Out of town, and in thickets with clearings between them."""
        places = self._random.uniform(-self.reach, self.reach, (4 * count, 2))
        thick = self._random.uniform(-0.5, 0.5, len(places)) < self._waves(places, 31)
        return places[thick & (np.abs(places).max(axis=1) > self._town_reach)][:count]

    def ground(self, cells: int) -> Part:
        steps = np.linspace(-self.reach, self.reach, cells + 1)
        places = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
        index = np.arange(len(places)).reshape(len(steps), -1)
        triangles = shapes.quads(index[:-1, :-1], index[:-1, 1:], index[1:, 1:], index[1:, :-1])
        return Part(self.above_ground(places), triangles)

    def _scatter(self, shape, variant: int, places: Array) -> Scatter:
        name = f"{shape.__name__.strip('_').title()}_{'ABC'[variant % 3]}{variant // 3 or ''}"
        yaws, scales = self._random.uniform((0, 0.8), (360, 1.2), (len(places), 2)).T
        mesh = shapes.joined(shape(self._random))
        return Scatter(name, mesh, self.above_ground(places), yaws, scales)


def _lumps(random: np.random.Generator, count: int, radius: float, height: float) -> list[Part]:
    centres = random.uniform(-radius, radius, (count, 3)) + np.array([0, 0, height])
    return [shapes.lump(None, radius, centre, random.integers(2**31)) for centre in centres]


def _trunk(height: float) -> Part:
    return shapes.lathe(None, [(0.3, -0.5), (0.22, height / 2), (0.15, height)])


def _pine(random: np.random.Generator) -> list[Part]:
    height = random.uniform(8, 12)
    tiers = [
        shapes.lathe(None, [(radius, base), (radius / 2, base + 0.7), (0, base + 2)], sides=12)
        for radius, base in np.linspace((2, 2), (0.6, height - 2), 7)
    ]
    return [_trunk(height - 1), *tiers]


def _oak(random: np.random.Generator) -> list[Part]:
    return [_trunk(5), *_lumps(random, 8, radius=1.4, height=5.5)]


def _rock(random: np.random.Generator) -> list[Part]:
    return _lumps(random, 4, radius=0.5, height=0.2)


def _barrel(random: np.random.Generator) -> list[Part]:
    heights = np.linspace(0, 1, 7)
    radii = random.uniform(0.25, 0.35) + 0.08 * np.sin(np.pi * heights)
    return [shapes.lathe(None, np.column_stack([radii, heights]), sides=16)]


def _house(random: np.random.Generator) -> list[Part]:
    width, depth, height = random.uniform((6, 7, 3), (8, 9, 6))
    gable = [(-width * 0.6, height), (width * 0.6, height), (0, height + 2.5)]
    timbers = [
        shapes.block(None, (0.2, 0.2, height), (x, y, 0))
        for x in (-width / 2, width / 2)
        for y in np.linspace(-depth / 2, depth / 2, 10)
    ]
    walls = shapes.block(None, (width, depth, height + 1), (0, 0, -1))
    return [walls, shapes.prism(None, gable, depth + 1), *timbers]
