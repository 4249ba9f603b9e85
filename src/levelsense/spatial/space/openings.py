"""A way into or between rooms: what it is, and who fits through."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.spatial.bodies import DOWN, GROW, UP
from levelsense.spatial.space.air import Meetings
from levelsense.spatial.space.capsule import GIVE, Capsule
from levelsense.spatial.space.floors import EYE
from levelsense.spatial.space.gaps import Gap, measure_gap
from levelsense.spatial.space.plan import Plan
from levelsense.spatial.space.skylights import holes_in

LEAST = 0.3  # metres either way; anything less is a chink
_LEAST_ROUGH = 0.42  # among rocks
_LEAST_ROUGH_SKYLIGHT = 0.6
_WIDEST_EDGE = 3.5
_STOREY = 1.5


@dataclass
class Opening:
    kind: str
    rooms: tuple[int, int]  # the second is -1 for the outside
    middle: Array
    outward: Array
    width: float
    height: float  # a skylight's length
    sill: float
    frame: Array  # instances
    blockers: Array
    obstacle: str | None  # why the player cannot pass
    is_rough: bool = False
    has_lintel: bool = True
    has_floor_beyond: bool = True

    @property
    def box(self) -> Array:
        if self.kind == "skylight":
            return self.middle + GROW * np.array([self.width, self.width, self.width / 4]) / 2
        spans = np.abs(np.cross(self.outward, UP)) * self.width + UP * self.height
        return self.middle + GROW * np.maximum(spans, self.width / 4) / 2


def opening_at(plan: Plan, rooms: tuple[int, int], patch: Meetings) -> Opening | None:
    metre, step = plan.metre, plan.lattice.step
    if any(room >= 0 and plan.rooms[room].kind == "pit" for room in rooms):
        return None  # a brink is no opening
    outward = np.append(patch.ways.mean(axis=0), 0)
    is_rough = any(room >= 0 and plan.rooms[room].kind == "cave" for room in rooms)
    chamber = min(plan.rooms[room].width for room in rooms if room >= 0)
    points = plan.lattice.points(patch.cells) + np.pad(patch.ways, ((0, 0), (0, 1))) * step / 2
    if lengths(outward) < 0.3:
        return None
    gap = measure_gap(plan, points, outward / lengths(outward), chamber if is_rough else None)
    if (
        not gap
        or min(gap.width, gap.top - gap.bottom) < (_LEAST_ROUGH if is_rough else LEAST) * metre
    ):
        return None
    capsule = Capsule.of(plan.world, plan.shell, plan.solids.bodies.level.settings.player, metre)
    sills = [_sill(plan, gap, sign * gap.outward, capsule.player.step) for sign in (-1, 1)]
    if min(sills) <= capsule.player.step < max(sills):
        sills = _sills_of_a_lane(plan, gap, capsule) or sills
    has_floor_beyond = sills[1] <= capsule.player.drop
    # Low things to either side frame nothing, and the open side of a platform leads nowhere.
    if not gap.has_lintel and (
        gap.top - gap.bottom < EYE * metre
        or (gap.width > _WIDEST_EDGE * metre and not has_floor_beyond)
    ):
        return None
    sill = sills[0] if rooms[1] < 0 else min(sills)
    is_window = sill > capsule.player.step + GIVE * metre
    if is_window and not gap.has_lintel:
        return None
    is_framed = is_window and gap.width < _WIDEST_EDGE * metre  # as one upstairs, over a yard, is
    if rooms[1] >= 0 and not is_framed and _joins_storeys(plan, rooms, gap):
        return None
    if rooms[1] >= 0 and not is_window and _is_aloft(plan, rooms, gap):
        return None
    blockers = _blockers(plan, gap, capsule, is_window)
    # Down to the floor, but over nothing: that is a window if it is glazed, or narrow and framed.
    if rooms[1] < 0 and not has_floor_beyond and gap.has_lintel:
        is_window |= plan.solids.are_glazed(blockers) or (
            sill > 0.03 * metre and gap.width < 2 * capsule.radius
        )
    kind = "window" if is_window else "entrance" if rooms[1] < 0 else "passage"
    obstacle = _obstacle(
        gap, capsule, max(each for each in (*sills, 0) if np.isfinite(each)), blockers
    )
    return Opening(
        kind=kind,
        rooms=rooms,
        middle=gap.middle,
        outward=gap.outward,
        width=gap.width,
        height=gap.least_height,
        sill=sill if np.isfinite(sill) else 0.0,
        frame=gap.frame,
        blockers=blockers,
        obstacle=obstacle or ("a window" if is_window else None),
        is_rough=is_rough,
        has_lintel=gap.has_lintel,
        has_floor_beyond=has_floor_beyond,
    )


def _joins_storeys(plan: Plan, rooms: tuple[int, int], gap: Gap) -> bool:
    """Round a stairwell or along a gallery, the air of two storeys meets without a doorway."""
    lower, upper = sorted(plan.rooms[room].middle[2] for room in rooms)
    points = gap.middle + np.outer((-1, 1), gap.outward) * 0.4 * plan.metre
    drops = plan.world.cast(points, DOWN, only=plan.shell)["distance"]
    return bool(
        upper - lower > _STOREY * plan.metre and not abs(drops[0] - drops[1]) < 0.6 * plan.metre
    )


def _is_aloft(plan: Plan, rooms: tuple[int, int], gap: Gap) -> bool:
    """A slot between the piers of a high hall leads to no room whose floors are all far below."""
    floor = min(plan.floors.cells[plan.room_of == room, 2].max() for room in rooms)
    drop = gap.bottom - plan.lattice.points(floor)[2]
    return bool(gap.top - gap.bottom > _WIDEST_EDGE * plan.metre and drop > _STOREY * plan.metre)


def _sills_of_a_lane(plan: Plan, gap: Gap, capsule: Capsule) -> list[float] | None:
    """Stairs may lead up to a part of a wide opening, and a drop lie before the rest."""
    step, side, last = capsule.player.step, np.cross(gap.outward, UP), np.inf
    for offset in np.arange(capsule.radius / 2 - gap.width / 2, gap.width / 2, capsule.radius):
        lane = replace(gap, jambs=gap.jambs + offset * side)
        sills = [_sill(plan, lane, sign * gap.outward, step) for sign in (-1, 1)]
        if max(*sills, last) <= step:
            return sills
        last = max(sills)
    return None


def _sill(plan: Plan, gap: Gap, way: Array, step: float) -> float:
    """How far its bottom is above the floor on one side; infinite where that side has none."""
    metre = plan.metre
    start = np.append(gap.middle[:2], gap.bottom + min(0.5 * metre, (gap.top - gap.bottom) / 2))
    room = plan.world.cast(start, way, 1.6 * metre, only=plan.shell)["distance"][0]
    strides = np.arange(0.05, 1.6, 0.1) * metre
    points = start + np.outer(strides[strides < max(room, strides[1])], way)
    depths = plan.world.cast(points, DOWN, only=plan.shell)["distance"] - (start[2] - gap.bottom)
    # Stairs may go down from a door; a window has one great drop, and near at hand.
    falls = np.flatnonzero(np.diff(np.minimum(depths[:14], 1e9), prepend=0) > step + GIVE * metre)
    if len(falls):
        return float(depths[falls[0]])
    return float(np.clip(depths[:4].max(), 0, step))


def _blockers(plan: Plan, gap: Gap, capsule: Capsule, is_window: bool) -> Array:
    """The doors, panes and furniture that leave no lane through it."""
    metre, height, side = plan.metre, gap.top - gap.bottom, np.cross(gap.outward, UP)
    radius = min(capsule.radius, 0.4 * gap.width, 0.4 * height) / (2 if is_window else 1)
    lanes = np.linspace(-1, 1, 9) * max(gap.width / 2 - 1.05 * radius, 0)
    depths = np.linspace(-0.6, 0.6, 9) * metre
    low, high = (min(each, height - radius) for each in capsule.axis)
    rises = np.linspace(low, high, 3) if not is_window else np.array([height / 2])
    offsets = (
        lanes[:, None, None, None] * side
        + depths[:, None, None] * gap.outward
        + rises[:, None] * UP
    )
    points = (np.append(gap.middle[:2], gap.bottom) + offsets).reshape(-1, 3)
    hard, shell = (
        plan.world.nearest(points, radius, only=each) for each in (plan.hard, plan.shell)
    )
    met = np.where(hard.distances < shell.distances, hard.instances, -1).reshape(offsets.shape[:3])
    # Furniture must stand in it, since one can walk round what stands near it.
    is_furniture = np.isin(plan.solids.bodies.scene.instances.objects[met], plan.furniture)
    met[is_furniture & (is_window | (np.abs(depths) > 0.2 * metre)[:, None])] = -1
    return np.unique(met[met >= 0]) if (met >= 0).any(axis=(1, 2)).all() else met[:0, 0, 0]


def _obstacle(gap: Gap, capsule: Capsule, sill: float, blockers: Array) -> str | None:
    player, give = capsule.player, GIVE * capsule.metre
    if sill > player.step + give:
        return "too high to step through"
    if gap.width < 2 * capsule.radius:
        return "too narrow"
    if gap.has_lintel and gap.least_height < player.height - give:
        return "too low"
    feet = np.append(gap.middle[:2], gap.bottom) + np.outer(
        np.linspace(-0.5, 0.5, 21), gap.jambs[1] - gap.jambs[0]
    )
    if not capsule.fits(feet).any():
        return "too narrow at the head"
    return "blocked" if len(blockers) else None


def skylights_of(plan: Plan) -> Iterator[Opening]:
    metre, is_rough = plan.metre, np.array([room.kind == "cave" for room in plan.rooms])
    for hole in holes_in(plan, np.where(is_rough, _LEAST_ROUGH_SKYLIGHT, LEAST) * metre):
        start = hole.middle + DOWN * 0.3 * metre
        cover = plan.world.cast(start, UP, 1.5 * metre, only=plan.hard)["instance"]
        yield Opening(
            kind="skylight",
            rooms=(hole.room, -1),
            middle=hole.middle,
            outward=UP,
            width=hole.width,
            height=hole.length,
            sill=hole.middle[2] - hole.floor,
            frame=hole.frame,
            blockers=cover[cover >= 0],
            obstacle="in the roof",
            is_rough=bool(is_rough[hole.room]),
        )
