"""Why there is no way: what would have to give for there to be one."""

from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from levelsense.arrays import Array, lengths
from levelsense.settings import Player
from levelsense.spatial.bodies import DOWN, UP
from levelsense.spatial.space.capsule import GIVE
from levelsense.spatial.walking.cuts import Cut, cuts_of
from levelsense.spatial.walking.divides import divide_between
from levelsense.spatial.walking.ground import Ground
from levelsense.spatial.walking.pinches import Barrier, pinch_at
from levelsense.spatial.walking.search import Walk, leading_to, reached_from, shortest_walk
from levelsense.spatial.walking.suspects import Suspects
from levelsense.spatial.walking.walker import Attempt, Walker

_DETOUR = 30.0  # how many times dearer a stand is that the real player cannot use
_MOST_STRETCHES = 6
_LONGEST_TREAD = 4  # stands


def barriers_of(walker: Walker, attempt: Attempt, walk: Walk, ignored: Array) -> list[Barrier]:
    for cut in cuts_of(attempt, walk):
        if found := _barriers_in(walker, cut.attempt, cut.walk, ignored, cut):
            return found
    return _barriers_in(walker, attempt, walk, ignored)


def _barriers_in(
    walker: Walker, attempt: Attempt, walk: Walk, ignored: Array, cut: Cut | None = None
) -> list[Barrier]:
    """None where the cut is too small to tell."""
    ground, suspects = attempt.ground, walker.suspects(attempt.ground.box)
    for left_out, stand_in in _trials(walker.player, suspects, ignored):
        eased = walker.ground(ground.box, left_out, stand_in, exactly=True)
        starts, goals = _ends_on(eased, attempt)
        if leading_to(eased, goals)[starts].any():
            twins = eased.counterparts(ground, np.arange(len(eased.feet)))
            stands = shortest_walk(eased, starts, goals, np.where(twins >= 0, 1, _DETOUR)).stands
            if found := [
                _barrier(walker, ground, eased, stands, stretch, left_out)
                for stretch in _stretches(ground, twins[stands], walk.reached)
            ]:
                return found
        if cut and cut.leaks(eased, starts, goals):
            return []
    # Doors and furniture were not the cause, so they must not get the blame.
    movable = np.unique(np.concatenate([ignored, suspects.leaves, suspects.furniture]))
    bare = walker.ground(ground.box, movable, exactly=True)
    starts, goals = _ends_on(bare, attempt)
    if len(starts) and len(goals) and not (reached := reached_from(bare, starts))[goals].any():
        return [divide_between(bare, starts, goals, reached)]
    return [divide_between(ground, attempt.starts, attempt.goals, walk.reached)]


def _ends_on(eased: Ground, attempt: Attempt) -> list[Array]:
    twins = (attempt.ground.counterparts(eased, each) for each in (attempt.starts, attempt.goals))
    return [each[each >= 0] for each in twins]


def _trials(player: Player, suspects: Suspects, ignored: Array) -> Iterator[tuple[Array, Player]]:
    """The mildest change first: open doors, no furniture, a smaller player, a nimbler one."""
    small = replace(player, radius=0.55 * player.radius, height=0.45 * player.height)
    step = max(player.step, min(max(2.4 * player.step, 0.3 * player.height), 0.6 * player.height))
    nimble = replace(player, step=step, slope=max(player.slope, 68))
    left_out = ignored
    for more, stand_in in (
        (suspects.leaves, player),
        (suspects.furniture, player),
        (ignored, small),
        (ignored, nimble),
        (np.union1d(suspects.gates, suspects.boulders), player),
    ):
        before, left_out = left_out, np.union1d(left_out, more)
        if stand_in != player or len(left_out) > len(before):
            yield left_out, stand_in


def _stretches(ground: Ground, twins: Array, reached: Array) -> Iterator[slice]:
    """Those of an eased walk that the real player could not pass, even past the ones before."""
    known = np.flatnonzero(twins >= 0)
    for _ in range(_MOST_STRETCHES if len(known) else 0):
        last = np.flatnonzero(reached[twins[known]]).max(initial=0)
        if last == len(known) - 1:
            return
        yield slice(known[last], known[last + 1] + 1)
        reached = reached_from(ground, twins[known[last + 1], None])


def _barrier(
    walker: Walker, ground: Ground, eased: Ground, walk: Array, stretch: slice, left_out: Array
) -> Barrier:
    capsule, player, stands = ground.capsule, ground.capsule.player, walk[stretch]
    feet, steepest = eased.feet[stands], stands[eased.slopes[stands].argmax()]
    if (slope := float(eased.slopes[steepest])) > player.slope + 0.1:
        return Barrier("slope", eased.feet[steepest], slope, eased.floors[[steepest]])
    rises = np.diff(feet[:, 2])
    if rises.max() > player.step + GIVE * capsule.metre and eased.capsule.player.step > player.step:
        upper = stands[rises.argmax() + 1]
        step = Barrier("step", eased.feet[upper], float(rises.max()), eased.floors[[upper]])
        return _steep_flight(eased, walk, stretch, player) or step
    feet = np.concatenate([feet, (feet[1:] + feet[:-1]) / 2])
    found, suspects = capsule.clearances(feet), walker.suspects(ground.box)
    owners = walker.bodies.scene.instances.objects[found.instances]
    doors = np.intersect1d(left_out, np.union1d(suspects.leaves, suspects.gates))
    for kind, rows in ("closed", doors), ("obstacle", left_out):
        if (is_one := (found.instances >= 0) & np.isin(owners, rows)).any():
            worst = np.where(is_one, found.distances, np.inf).argmin()
            return Barrier(kind, feet[worst], None, np.unique(found.instances[is_one]))
    if (pinch := pinch_at(capsule, feet)).kind != "obstacle":
        return pinch
    met = pinch.instances if len(pinch.instances) else eased.floors[stands[-1:]]
    return _steep_flight(eased, walk, stretch, player) or pinch._replace(instances=met)


def _highest_riser(ground: Ground, lower: int, upper: int) -> float:
    """Several short treads may lie between two stands."""
    start, end = ground.feet[[lower, upper]]
    line = (
        end
        + UP * 0.1 * ground.cell
        + np.linspace(-0.5, 1.5, 33)[:, None] * (start - end) * (1, 1, 0)
    )
    depths = ground.capsule.world.cast(line, DOWN, only=ground.capsule.only)["distance"]
    return float(np.diff(depths.clip(max=end[2] - start[2])).max())


def _steep_flight(ground: Ground, walk: Array, stretch: slice, player: Player) -> Barrier | None:
    """Steps that are each low enough, on treads too short to stand on."""
    feet = ground.feet[walk]
    risers = np.flatnonzero(np.abs(np.diff(feet[:, 2])) > 0.25 * ground.cell) + 1
    for flight in np.split(risers, np.flatnonzero(np.diff(risers) > _LONGEST_TREAD) + 1):
        if len(flight) > 1 and flight[0] <= stretch.stop and flight[-1] >= stretch.start:
            span = feet[flight[-1]] - feet[flight[0]]
            slope = float(np.degrees(np.arctan2(abs(span[2]), lengths(span[:2]))))
            pair = walk[flight[len(flight) // 2] - 1 :][:2]
            lower, upper = pair[np.argsort(ground.feet[pair, 2])]
            if slope > player.slope and _highest_riser(ground, lower, upper) <= player.step:
                return Barrier("slope", feet[flight[0]], slope, ground.floors[walk[flight[:1]]])
    return None
