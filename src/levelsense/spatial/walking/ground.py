"""Every place on a grid where the capsule can stand, and the moves between them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from levelsense import progress
from levelsense.arrays import Array, lengths, spread, starts_of
from levelsense.geometry.kernel import kernel
from levelsense.spatial.bodies import DOWN, UP
from levelsense.spatial.neighbours import components
from levelsense.spatial.space.capsule import GIVE, Capsule
from levelsense.spatial.space.solids import Solids

EAST, NORTH = (1, 1, 0, -1, -1, -1, 0, 1), (0, 1, 1, 1, 0, -1, -1, -1)
_RAYS_AT_A_TIME = 65_536
_TIGHT = 0.4  # of a cell: with less to spare, a move from a stand may not fit


@dataclass
class Ground:
    capsule: Capsule
    box: Array
    cell: float
    shape: tuple[int, int]
    columns: Array  # (N,) ascending
    feet: Array  # (N, 3); in a tight place, moved off the grid to where the capsule fits
    floors: Array  # (N,) instances
    slopes: Array  # (N,) degrees
    moves: Array  # (N, 8) the stand that each direction leads to, or -1

    @cached_property
    def column_starts(self) -> Array:
        return starts_of(np.bincount(self.columns, minlength=self.shape[0] * self.shape[1]))

    @cached_property
    def pieces(self) -> Array:
        """A label shared by all stands that moves join, whichever way they lead."""
        stand, way = np.nonzero(self.moves >= 0)
        other = self.moves[stand, way]
        once = (stand < other) | (self.moves[other, way ^ 4] != stand)
        return components(len(self.feet), stand[once], other[once])

    @cached_property
    def is_rim(self) -> Array:
        """Whether a stand has a wall, a ledge or nothing beside it."""
        heights, result = self.feet[:, 2].copy(), np.zeros(len(self.feet), bool)
        for others in self.moves.T:
            result |= (others < 0) | (heights - heights[others] > self.capsule.player.step)
        return result

    def patches(self, stands: Array) -> Array:
        """For some stands, a label shared by those joined both ways among themselves."""
        places = np.full(len(self.feet) + 1, -1)  # the last is for no move
        places[stands] = np.arange(len(stands))
        others = self.moves[stands, :4]
        is_mutual = self.moves[others, np.arange(4, 8)] == stands[:, None]
        own, way = np.nonzero(is_mutual & (places[others] >= 0))
        return components(len(stands), own, places[others[own, way]])

    def around(self, stands: Array, distance: float) -> Array:
        """These, and all that about so long a walk leads to."""
        is_near = np.zeros(len(self.feet) + 1, bool)  # the last is for no move
        is_near[stands] = is_near[-1] = True
        for _ in range(round(distance / self.cell)):
            stands = np.unique(self.moves[stands])
            stands = stands[~is_near[stands]]
            is_near[stands] = True
        return np.flatnonzero(is_near[:-1])

    def stands_in(self, box: Array) -> Array:
        low, high = np.clip(
            (box[:, :2] - self.box[0, :2]) / self.cell + np.array([[-1], [2]]), 0, self.shape
        ).astype(int)
        rows = np.arange(low[0], high[0]) * self.shape[1]
        starts = self.column_starts[rows + low[1]]
        stands = spread(starts, self.column_starts[rows + high[1]] - starts)[0]
        return stands[((self.feet[stands] >= box[0]) & (self.feet[stands] <= box[1])).all(axis=1)]

    def counterparts(self, other: "Ground", stands: Array) -> Array:
        """For each stand, the same one of another ground on the same grid; or -1."""
        columns = self.columns[stands]
        result, starts = np.full(len(stands), -1), other.column_starts[columns]
        theirs, own = spread(starts, other.column_starts[columns + 1] - starts)
        is_same = np.abs(other.feet[theirs, 2] - self.feet[stands[own], 2]) < 0.5 * self.cell
        result[own[is_same]] = theirs[is_same]
        return result


def ground_of(solids: Solids, capsule: Capsule, box: Array, cell: float) -> Ground:
    progress.report("finding where the player can stand")
    width, depth = (np.ptp(box[:, :2], axis=0) / cell).astype(int) + 1
    parts = [
        _stands(
            solids,
            capsule,
            box,
            cell,
            np.arange(first, min(first + _RAYS_AT_A_TIME, width * depth)),
            depth,
        )
        for first in range(0, width * depth, _RAYS_AT_A_TIME)
    ]
    columns, feet, floors, slopes, rooms = map(np.concatenate, zip(*parts, strict=True))
    ground = Ground(
        capsule,
        box,
        cell,
        (width, depth),
        columns,
        feet,
        floors,
        slopes,
        np.full((len(feet), 8), -1, np.int32),
    )
    player, leaps = capsule.player, np.full_like(ground.moves, -1)
    # The capsule leaves a ledge only once it is clear of it, and strides over a crack.
    limits = (
        player.step + GIVE * capsule.metre,
        player.drop,
        (player.jump + player.radius) / cell + 2.5,
        max(player.jump, player.radius) / cell + 1,
    )
    _join(
        columns,
        ground.column_starts,
        ground.shape,
        np.ascontiguousarray(feet[:, 2]),
        1.5 * cell * np.tan(np.radians(np.minimum(slopes, 45))),
        limits,
        ground.moves,
        leaps,
    )
    _drop_squeezes(ground, rooms)
    _add_leaps(ground, leaps)
    return ground


def _stands(
    solids: Solids, capsule: Capsule, box: Array, cell: float, columns: Array, depth: int
) -> tuple[Array, ...]:
    origins = np.column_stack([*np.divmod(columns, depth), 0 * columns]) * cell + np.append(
        box[0, :2], box[1, 2]
    )
    ray, hits = capsule.world.crossings(origins, DOWN, box[1, 2] - box[0, 2], only=capsule.only)
    order = np.argsort(ray + hits["distance"] / (1.01 * (box[1, 2] - box[0, 2])))
    ray, hits = ray[order], hits[order]
    has_room = (np.diff(ray, prepend=-1) != 0) | (
        np.diff(hits["distance"], prepend=0) > 0.9 * capsule.player.height
    )
    ray, hits = ray[has_room], hits[has_room]
    slopes = np.degrees(np.arccos(np.abs(solids.bodies.scene.normals_at(hits)[:, 2]).clip(max=1)))
    kept = slopes <= capsule.player.slope + 0.1
    ray, hits, slopes = ray[kept], hits[kept], slopes[kept]
    feet, fits, rooms = _settled(capsule, origins[ray] + DOWN * hits["distance"][:, None], cell)
    return columns[ray[fits]], feet[fits], hits["instance"][fits], slopes[fits], rooms[fits]


def _settled(capsule: Capsule, feet: Array, cell: float) -> tuple[Array, Array, Array]:
    """Each is nudged within its cell until the capsule fits, so that no narrow door is missed.

    Gives where it stands, whether it fits, and how far the nearest surface is at least.
    """
    radius, start = capsule.radius, feet.copy()
    found = capsule.clearances(feet, _TIGHT * cell)
    rooms, fits = np.minimum(found.distances, radius + _TIGHT * cell), found.distances >= radius
    asked = np.flatnonzero(~fits & (found.distances > radius - 0.75 * cell))
    distances, points = found.distances[asked], found.points[asked]
    for spare in 0.1 * cell, 0.01 * cell, 0.01 * cell:
        away = (feet[asked] - points) * (1, 1, 0)
        across = np.maximum(lengths(away), 1e-9)
        needed = np.sqrt(np.maximum((radius + spare) ** 2 - distances**2 + across**2, 0)) - across
        feet[asked] += away * (needed / across)[:, None]
        asked = asked[(np.abs(feet[asked] - start[asked]).max(axis=1) <= 0.62 * cell)]
        again = capsule.clearances(feet[asked], 1.01 * spare)
        is_free, rooms[asked] = again.distances >= radius, again.distances.clip(max=radius + spare)
        fits[asked[is_free]] = True
        asked, distances, points = (
            asked[~is_free],
            again.distances[~is_free],
            again.points[~is_free],
        )
    fits[fits] = capsule.can_mount(feet[fits])
    return feet, fits, rooms


@kernel
def _join(
    columns: Array,
    starts: Array,
    shape: tuple[int, int],
    heights: Array,
    rises: Array,
    limits: tuple[float, float, float, float],
    moves: Array,
    leaps: Array,
) -> None:
    """A move is to the next cell. Where there is none, a leap may lead down or over a gap.

    `rises` are what each stand's own slope adds over a cell, which is no step.
    """
    highest_step, drop, farthest_down, farthest_over = limits
    for stand in range(len(columns)):
        x, y = divmod(columns[stand], shape[1])
        for way in range(8):
            stride = 1.4142 if way & 1 else 1.0
            for cells in range(1, int(farthest_down / stride) + 1):
                next_x, next_y = x + cells * EAST[way], y + cells * NORTH[way]
                if not (0 <= next_x < shape[0] and 0 <= next_y < shape[1]):
                    break
                column, found, step = next_x * shape[1] + next_y, -1, highest_step
                for other in range(starts[column + 1] - 1, starts[column] - 1, -1):
                    most = max(highest_step, rises[stand], rises[other])
                    if -max(drop, most) <= heights[other] - heights[stand] <= most:
                        found, step = other, most
                if found < 0:
                    continue
                is_level = heights[stand] - heights[found] <= step
                if is_level and cells == 1:
                    moves[stand, way] = found
                elif not is_level or cells * stride <= farthest_over:
                    leaps[stand, way] = found
                    if not is_level and cells * stride < farthest_over:
                        continue  # a jump may still clear the pit
                break


def _drop_squeezes(ground: Ground, rooms: Array) -> None:
    """The capsule may fit on both sides of a gap in a thin wall, and not in it."""
    radius, moves = ground.capsule.radius, ground.moves[:, :4]
    is_tight = rooms < radius + _TIGHT * ground.cell
    stand, way = np.nonzero((moves >= 0) & is_tight[:, None] & is_tight[moves])
    other = moves[stand, way]
    # Nothing comes closer to a line than this, if it keeps its distance from both ends.
    sag = lengths(ground.feet[stand] - ground.feet[other]) ** 2 / 4
    may_not_fit = np.minimum(rooms[stand], rooms[other]) ** 2 - sag < radius**2
    stand, way, other = stand[may_not_fit], way[may_not_fit], other[may_not_fit]
    ends = ground.feet[np.stack([stand, other])]
    fits = _fits_along(ground, ends[0], ends[1], 3, give=0.075 * ground.cell)
    # On steep stairs it steps up first, and then forward.
    asked = np.flatnonzero(~fits & (np.ptp(ends[..., 2], axis=0) > 0.5 * ground.cell))
    ends[..., 2] = ends[..., 2].max(axis=0)
    fits[asked] = _fits_along(ground, ends[0, asked], ends[1, asked], 3, give=0.075 * ground.cell)
    ground.moves[stand[~fits], way[~fits]] = -1
    ground.moves[other[~fits], way[~fits] + 4] = -1


def _add_leaps(ground: Ground, leaps: Array) -> None:
    stand, way = np.nonzero(leaps >= 0)
    starts, ends = ground.feet[stand], ground.feet[leaps[stand, way]]
    over = np.column_stack([ends[:, :2], np.maximum(starts[:, 2], ends[:, 2])])
    count = int(lengths(over - starts).max(initial=0) / ground.capsule.radius) + 3
    fits = _fits_along(
        ground,
        starts,
        starts + (over - starts) * (count + 1) / count,
        count,
        give=0.075 * ground.cell,
    )
    # The lifted capsule clears a roof within its step, so the fall is checked from higher up.
    falls = over[:, 2] - ends[:, 2] - ground.cell + ground.capsule.axis[0]
    fits &= ~ground.capsule.world.blocked(
        ends + UP * ground.cell, UP, falls, only=ground.capsule.only
    )
    ground.moves[stand[fits], way[fits]] = leaps[stand[fits], way[fits]]


def _fits_along(ground: Ground, starts: Array, ends: Array, count: int, give: float) -> Array:
    """At so many points between each start and end."""
    fits = np.ones(len(starts), bool)
    for share in sorted(np.arange(1, count + 1) / (count + 1), key=lambda each: abs(each - 0.5)):
        feet = (starts + (ends - starts) * share)[fits]
        fits[fits] = _fits_near(ground.capsule, feet, give)
    return fits


def _fits_near(capsule: Capsule, feet: Array, give: float) -> Array:
    """A straight line may graze one side of a gap, but only if the other side has room to spare."""
    found = capsule.clearances(feet)
    fits = found.instances < 0
    asked = np.flatnonzero(~fits & (found.distances >= capsule.radius - give))
    away = feet[asked] - found.points[asked]
    away[:, 2] += np.clip(-away[:, 2], *capsule.axis)
    shares = capsule.radius / np.maximum(lengths(away), 1e-9) - 1
    fits[asked] = capsule.fits(feet[asked] + away * shares[:, None], 0.1 * give)
    return fits
