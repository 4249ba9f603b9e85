"""What the checks report: a row for each object at fault, in columns."""

from enum import IntEnum, StrEnum

import numpy as np
from msgspec import Struct, structs
from numpy.typing import ArrayLike

from levelsense.arrays import Array
from levelsense.scene.columns import Scene


class Kind(StrEnum):
    STRAY = "stray"
    DUPLICATE = "duplicate"
    BURIED = "buried"
    ODD_SCALE = "odd_scale"
    TIPPED = "tipped"
    FLOATING = "floating"
    SUNK = "sunk"
    INTERSECTING = "intersecting"
    Z_FIGHTING = "z_fighting"
    ODD_MATERIAL = "odd_material"
    BLOCKED_START = "blocked_start"
    SEALED_ROOM = "sealed_room"
    BLOCKED_DOORWAY = "blocked_doorway"
    UNCLIMBABLE = "unclimbable"
    HOLE = "hole"


# A set may be sealed, and its stairs too steep, as long as nobody is to play in it.
OF_ROOMS = (Kind.SEALED_ROOM, Kind.BLOCKED_DOORWAY, Kind.UNCLIMBABLE)
OF_PLAY = (Kind.BLOCKED_START, *OF_ROOMS, Kind.HOLE)


class Severity(IntEnum):
    ERROR = 0
    WARNING = 1
    INFO = 2


class Why(IntEnum):
    """What settled the severity."""

    ON_ITS_OWN = 0
    UNLIKE_SIBLINGS = 1
    LIKE_SIBLINGS = 2
    BY_NATURE = 3
    SLIGHT = 4
    NOTHING_BENEATH = 5
    UNKNOWN_THING = 6
    PARTS_MISSING = 7
    HELD_AT_ITS_SIDE = 8
    EDGE_OF_THE_WORLD = 9


class Cases(Struct):
    rows: Array
    events: Array  # the leading object of what happened, which a stack or a pair shares
    severities: Array
    whys: Array
    amounts: Array
    weights: Array  # how glaring, in metres or so
    others: Array  # what it is measured against, or -1
    moves: Array  # (N, 3) that would mend it, or NaN
    places: Array  # (N, 3) where the fault is, or NaN for the object's own place
    fixtures: Array  # the player start that is at fault, and that the move is for; or -1

    @classmethod
    def of(
        cls,
        rows: Array,
        severities: ArrayLike,
        whys: ArrayLike,
        amounts: ArrayLike,
        *,
        weights: ArrayLike | None = None,
        others: ArrayLike = -1,
        events: ArrayLike | None = None,
        moves: ArrayLike = np.nan,
        places: ArrayLike = np.nan,
        fixtures: ArrayLike = -1,
    ) -> "Cases":
        def column(values: ArrayLike, dtype: type, *shape: int) -> Array:
            return np.broadcast_to(values, (len(rows), *shape)).astype(dtype)

        return cls(
            column(rows, np.int32),
            column(rows if events is None else events, np.int64),
            column(severities, np.uint8),
            column(whys, np.uint8),
            column(amounts, float),
            column(amounts if weights is None else weights, float),
            column(others, np.int32),
            column(moves, float, 3),
            column(places, float, 3),
            column(fixtures, np.int32),
        )

    @classmethod
    def joined(cls, *several: "Cases") -> "Cases":
        nothing = cls.of(np.empty(0, int), 0, 0, 0)
        return cls(
            *map(np.concatenate, zip(*map(structs.astuple, (nothing, *several)), strict=True))
        )

    def take(self, chosen: Array) -> "Cases":
        return Cases(*(column[chosen] for column in structs.astuple(self)))

    def with_the_others(self) -> "Cases":
        """Both parties of each pair, of which only the first is to move."""
        unmoved = np.full_like(self.moves, np.nan)
        return self.joined(
            self, structs.replace(self, rows=self.others, others=self.rows, moves=unmoved)
        )


def judged(
    *rules: tuple[Array, Severity, Why], otherwise: tuple[Severity, Why]
) -> tuple[Array, Array]:
    """The severity and the reason of the first rule that holds for each case."""
    holds, severities, whys = zip(*rules, strict=True)
    return np.select(holds, severities, otherwise[0]), np.select(holds, whys, otherwise[1])


def usual_kinds(scene: Scene) -> list[Kind]:
    """Play is checked unasked only where there is a player."""
    has_player = len(scene.fixtures_in(None, "player_start")) > 0
    return [kind for kind in Kind if has_player or kind not in OF_PLAY]
