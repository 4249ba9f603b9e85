"""A level under construction, with what its construction makes true."""

import random
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from levelsense.arrays import Array
from levelsense.evaluation.bank.kits import oracle
from levelsense.evaluation.bank.kits.blockout import blockout
from levelsense.evaluation.bank.kits.pieces import Piece, load

Item = TypeVar("Item")
HELD_BACK = 1000
UP, DOWN = np.array([0, 0, 1.0]), np.array([0, 0, -1.0])


def rotation(turn: float, pitch: float = 0) -> Array:
    """Degrees about east, then anticlockwise about up."""
    (c, p), (s, q) = np.cos(np.radians([turn, pitch])), np.sin(np.radians([turn, pitch]))
    return np.array([[c, -s * p, s * q], [s, c * p, -c * q], [0, q, p]])


@dataclass(eq=False)
class Thing:
    piece: Piece
    at: Array
    turn: float = 0
    pitch: float = 0
    scale: float = 1
    role: str = "prop"  # or floor, wall, structure, mounted, hanging, lid, tree, plant, rock, cloud
    support: "Thing | None" = None
    name: str = ""

    @property
    def rotation(self) -> Array:
        return rotation(self.turn, self.pitch)

    def placed(self, points: Array) -> Array:
        return self.scale * points @ self.rotation.T + self.at

    @property
    def bounds(self) -> Array:
        points = self.placed(self.piece.points)
        return np.array([points.min(0), points.max(0)])

    @property
    def centre(self) -> Array:
        return self.bounds.mean(0)

    @property
    def size(self) -> Array:
        return self.scale * np.ptp(self.piece.points, axis=0)

    @property
    def base(self) -> "Thing":
        """The support of a thing that is known to have one."""
        return self.carriers[0]

    @property
    def carriers(self) -> list["Thing"]:
        return [self.support, *self.support.carriers] if self.support else []


@dataclass
class Claim:
    """What A is, and is not, to B."""

    case: str
    a: Thing
    b: Thing
    must: set[str]
    never: set[str]
    topology: str | None = None


@dataclass
class Group:
    """An assembly, an arrangement or a fault."""

    kind: str
    things: list[Thing]
    case: str = ""
    bystanders: list[Thing] = field(default_factory=list)


@dataclass(frozen=True)
class Camera:
    name: str
    eye: Array
    heading: float  # clockwise from the layout's +y
    pitch: float
    fov: float


@dataclass
class District:
    """A square of like things in one colour."""

    box: Array  # (2, 2), in plan
    things: list[Thing]
    colour: str
    is_ordered: bool


class Layout:
    def __init__(self, kit: Path | None, seed: int) -> None:
        self.kit, self.seed, self.held_back = kit, seed, seed >= HELD_BACK
        self.random = random.Random(seed)
        self.uniform = self.random.uniform
        self.turn = self.uniform(0, 360)
        self.shift = np.zeros(3)  # like the turn, applied only when it is written
        self.things: list[Thing] = []
        self.claims: list[Claim] = []
        self.loners: list[Thing] = []
        self.excused: list[Thing] = []
        self.assemblies: list[Group] = []
        self.arrangements: list[Group] = []
        self.faults: list[Group] = []
        self.cameras: list[Camera] = []
        self.districts: list[District] = []
        self.corners: list[Group] = []  # places that can be told by what stands in them
        self.bare_spots: list[Spot] = []  # cells of ground floor with nothing on them

    def pick(self, usual: str, held_back: str = "") -> str:
        """One of the words. Tuning seeds never get the held-back ones."""
        return self.random.choice(usual.split() + 2 * held_back.split() * self.held_back)

    def chance(self, share: float = 0.5) -> bool:
        return self.random.random() < share

    def shuffled(self, items: Iterable[Item]) -> list[Item]:
        items = list(items)
        return self.random.sample(items, len(items))

    def piece(self, name: Piece | str) -> Piece:
        if isinstance(name, Piece):
            return name
        return load(self.kit, name) if self.kit else blockout(name)

    @property
    def kit_name(self) -> str:
        return self.kit.name if self.kit else "blockout"

    def having(self, *roles: str) -> list[Thing]:
        return [each for each in self.things if each.role in roles]

    def claim(
        self,
        case: str,
        a: Thing,
        b: Thing,
        must: str = "",
        never: str = "",
        topology: str | None = None,
    ) -> None:
        self.claims.append(Claim(case, a, b, set(must.split()), set(never.split()), topology))

    def to_world(self, points: Array) -> Array:
        return points @ rotation(self.turn).T + self.shift

    def floor_under(self, point: Array) -> Thing:
        return min(self.having("floor"), key=lambda each: np.sum((each.at - point) ** 2))


@dataclass
class Spot:
    """A local frame to build in. At a wall, the wall runs along x and the room lies towards -y."""

    layout: Layout
    at: Array
    turn: float = 0

    def direction(self, x: float, y: float, z: float = 0) -> Array:
        return rotation(self.turn) @ (x, y, z)

    def moved(self, x: float = 0, y: float = 0, z: float = 0, turn: float = 0) -> "Spot":
        return replace(self, at=self.at + self.direction(x, y, z), turn=self.turn + turn)

    def put(
        self,
        piece: Piece | str,
        x: float = 0,
        y: float = 0,
        z: float = 0,
        turn: float | None = 0,
        **rest: Any,
    ) -> Thing:
        """Any `turn` if it is None."""
        turn = self.layout.uniform(0, 360) if turn is None else turn
        at = self.at + self.direction(x, y, z)
        thing = Thing(self.layout.piece(piece), at, self.turn + turn, **rest)
        self.layout.things.append(thing)
        return thing

    def stand(
        self, piece: Piece | str, x: float = 0, y: float = 0, turn: float | None = None, **rest: Any
    ) -> Thing:
        """On the floor tiles, whose top is 5 cm above their pivots."""
        thing = self.put(piece, x, y, 0, turn, **rest)
        thing.at[2] += self.at[2] + 0.05 - thing.bounds[0, 2]
        thing.support = self.layout.floor_under(thing.at)
        return thing

    def drop(
        self,
        piece: Piece | str,
        onto: Thing,
        x: float = 0,
        y: float = 0,
        turn: float | None = None,
        z: float | None = None,
        **rest: Any,
    ) -> Thing:
        """Lowered from above `onto`, or from the height `z`, until it touches."""
        thing = self.put(piece, x, y, 0, turn, support=onto, **rest)
        start = onto.bounds[1, 2] + 0.02 if z is None else self.at[2] + z
        thing.at[2] += start - thing.bounds[0, 2]
        oracle.slide(thing, DOWN, onto)
        return thing
