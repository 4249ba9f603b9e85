"""A level and the truth about it, in a frame of its own whose ground is at z = 0."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from levelsense.arrays import Array
from levelsense.demo.glb import GlbWriter, Part
from levelsense.evaluation.bank.spaces import shapes
from levelsense.evaluation.bank.spaces.shapes import Mesh

RADIUS, HEIGHT, STEP = 0.35, 1.8, 0.45  # the default capsule
MARGIN = 0.05  # nearer than this to the capsule's size, either verdict is right
HELD_BACK = 1000

Item = TypeVar("Item")
Place: TypeAlias = tuple[float, ...]
Rooms: TypeAlias = tuple["Space | None", ...]  # with None for outside


@dataclass(eq=False)
class Thing:
    name: str
    mesh: Mesh
    glass: bool = False
    at: Place = (0, 0, 0)
    yaw: float = 0
    scale: float = 1

    def placed(self) -> Mesh:
        return self.scale * self.mesh[0] @ rotation(self.yaw).T + self.at, self.mesh[1]


@dataclass(eq=False)
class Opening:
    kinds: tuple[str, ...]  # any of these is right
    case: str
    line: Array  # (N, 3): its middle, all the way through
    reach: float  # how far from the line a reported position may lie
    rooms: Rooms  # on its two sides
    width: tuple[float, float] | None = (
        None  # least and most; they differ where the frame is irregular
    )
    passable: bool | None = None
    blocked_by: tuple[str, ...] = ()
    long: bool = False  # a tunnel, whose ends may also be listed as passages


@dataclass(eq=False)
class Space:
    case: str
    area: tuple[float, float]  # without and with what stands in it
    spot: Place  # a free place on its floor


@dataclass
class Route:
    case: str
    start: Place
    end: Place | str
    reachable: bool
    ignore: str | None = None
    length: tuple[float, float] | None = None  # least and most
    narrowest: float | None = None
    blockers: tuple[str, ...] = ()  # one of these must be named


def rotation(yaw: float) -> Array:
    cosine, sine = np.cos(np.radians(yaw)), np.sin(np.radians(yaw))
    return np.array([[cosine, sine, 0], [-sine, cosine, 0], [0, 0, 1]])


@dataclass
class Site:
    seed: int
    theme: str
    style: str = ""
    things: list[Thing] = field(default_factory=list)
    openings: list[Opening] = field(default_factory=list)
    spaces: list[Space] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.random = np.random.default_rng([self.seed, *self.theme.encode()])
        self.novel = self.seed >= HELD_BACK
        self.turn = self.pick(0, 90, 45) if self.chance(0.15) else self.between(0, 360)
        self.shift = self.random.uniform((-400, -400, -30), (400, 400, 60))
        self.baked = self.chance(0.5)  # the turn is in the vertices, so no node gives it away
        self.naming = self.pick("plain", "misleading", "nameless")
        # A function, since shortest ways take a while to work out.
        self.routes: Callable[[], list[Route]] = list

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def between(self, low: float, high: float) -> float:
        return float(self.random.uniform(low, high))

    def pick(self, *choices: Item) -> Item:
        return choices[self.random.integers(len(choices))]

    def add(
        self, mesh: Mesh, plain: str, *misleading: str, asked: bool = False, **details: Any
    ) -> str:
        """Adds a thing and gives its name. One that is `asked` about always has a name."""
        stem = {"plain": plain, "misleading": self.pick(*misleading or [plain])}.get(self.naming)
        name = f"{stem or 'Object'}_{len(self.things):03}" if stem or asked else ""
        self.things.append(Thing(name, mesh, **details))
        return name

    def add_ground(self) -> None:
        """A sheet, a slab, or a mesh that is flat under the things and rolls beyond them."""
        points = np.vstack([each.placed()[0] for each in self.things])[:, :2]
        low, high = points.min(axis=0) - 5, points.max(axis=0) + 5

        def height(x: Array, y: Array) -> Array:
            beyond = np.max([low[0] - x, x - high[0], low[1] - y, y - high[1]], axis=0)
            return np.clip(beyond / 8 - 0.25, 0, 0.5) * np.sin(x / 3) * np.cos(y / 4)

        if self.chance(0.4):
            xs, ys = map(np.arange, low - 12, high + 12, (1.5, 1.5))
            mesh = shapes.terrain(xs, ys, height)
        else:
            spare = self.pick(3, 15, 80)
            mesh = shapes.box(*low - spare, *high + spare, self.pick(0, -0.5), 0)
        self.add(mesh, "Ground", "Ceiling", "Plane")

    def to_world(self, points: ArrayLike) -> Array:
        return np.asarray(points, float) @ rotation(self.turn).T + self.shift

    def from_world(self, points: ArrayLike) -> Array:
        return (np.asarray(points, float) - self.shift) @ rotation(self.turn)

    def write(self, path: Path) -> Path:
        writer, meshes = GlbWriter(), {}
        stone = writer.material("", (0.6, 0.55, 0.5))
        glass = writer.material("", (0.6, 0.8, 0.9), opacity=0.3, alpha="blend")
        baked = rotation(self.turn if self.baked else 0)
        for thing in self.things:
            if id(thing.mesh) not in meshes:
                points, triangles = thing.mesh
                part = Part(points @ baked.T, triangles, glass if thing.glass else stone)
                meshes[id(thing.mesh)] = writer.mesh(thing.name.rpartition("_")[0], [part])
            yaw = thing.yaw + (0 if self.baked else self.turn)
            at = self.to_world(thing.at)
            writer.node(thing.name, meshes[id(thing.mesh)], at=at, yaw=yaw, scale=thing.scale)
        path.write_bytes(writer.to_bytes())
        return path
