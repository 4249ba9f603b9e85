"""Where a thing might stand at the side of another: beside it, against it, or facing it."""

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.edit.party import RefusedError
from levelsense.edit.rims import Rim, rim_of
from levelsense.edit.settling import Settler, Spots
from levelsense.edit.shape import yawed
from levelsense.edit.spots import angles_of, at_height, beneath, floors_under, squaring_turn
from levelsense.spatial.bodies import UP, Bodies
from levelsense.spatial.contact import contacts_of
from levelsense.spatial.relations.facing import are_of_fronted_kinds, fronts
from levelsense.spatial.relations.nearness import beside_reach
from levelsense.spatial.relations.verdicts import Verdicts
from levelsense.spatial.support import bearers_of

_HIGHEST = 2.2  # metres up the anchor, to which its outline is taken
_EYE_LEVEL = 1.5
_SOUTH_FIRST = np.array([0, 0, 0, -0.05])  # of its own east, north, west and south


def beside(settler: Settler, rows: Array) -> Spots:
    shape, rim = settler.shape, rim_of(settler, rows, _HIGHEST * settler.bodies.metre)
    square = squaring_turn(shape.axes[0], rim.normals)
    turns = (0 * square, 0.0), (square, shape.radius), (square + np.pi / 2, 2 * shape.radius)
    spots = _joined([_off(settler, rim, yaws, _gaps(settler, rows), cost) for yaws, cost in turns])
    # Beneath a crown or an eave it would be under the thing.
    starts = np.tile(spots.feet + UP * shape.height, (len(parts := np.unique(rim.parts)), 1, 1))
    is_under = (settler.bodies.cast_at(parts, starts, UP)["instance"] >= 0).any(axis=0)
    return spots._replace(costs=spots.costs + is_under * spots.costs.max(initial=0))


def facing(settler: Settler, rows: Array) -> Spots:
    """It is only turned, if it stands near already."""
    shape, bodies, front = settler.shape, settler.bodies, _front(settler)
    if front is None:
        raise RefusedError(
            "it has a front", "neither its shape nor its name shows a front; place it beside"
        )
    rim = rim_of(settler, rows, _HIGHEST * bodies.metre)
    spots = _off(settler, rim, angles_of(-rim.normals) - angles_of(front), _gaps(settler, rows), 0)
    level = beneath(settler, shape.foot, shape.height, np.ones(len(bodies), bool))
    nearest = bodies.nearest_on(rows, np.tile(bodies.centres[shape.lead], (len(rows), 1)))
    part = rows[nearest.distances.argmin()]
    reach = beside_reach(bodies, bodies.girths[shape.lead], bodies.girths[part])
    if level is None or nearest.distances.min() > 3 * reach + shape.radius:
        return spots
    is_long = bodies.longest[part] > 4 * nearest.distances.min() + 2 * shape.radius
    goal = nearest.points[nearest.distances.argmin()] if is_long else bodies.centres[part]
    yaw = angles_of(goal - shape.foot) - angles_of(front)
    bearers = rim.bearers | bodies.mask(bearers_of(bodies, np.array([shape.lead])).b)
    here = Spots(at_height(shape.foot[None], level), yaw[None], np.array([-np.inf]), bearers)
    return _joined([here, spots])._replace(berth=spots.berth)


def against(settler: Settler, rows: Array, hangs: bool = False) -> Spots:
    """With its back to it; or, having no front, with whichever long side is the least turn."""
    shape, bodies = settler.shape, settler.bodies
    highest = _HIGHEST * bodies.metre if hangs else shape.height
    rim, front = rim_of(settler, rows, highest), _front(settler)
    sides = np.ptp(shape.points @ shape.axes.T, axis=0)
    outward = np.vstack([shape.axes, -shape.axes])
    if hangs and (wall := wall_side(bodies, shape.lead)) is not None:
        outward = outward[(outward @ wall).argmin()][None]
    elif hangs and not are_of_fronted_kinds(bodies.scene, np.array([shape.lead]))[0]:
        # A torch's high part is not its back. Things for walls are made with the pivot there.
        pivot = shape.turn @ (bodies.scene.pivot(shape.lead)[:, 3] - shape.foot)
        outward = outward[
            [np.argmin((outward @ pivot / np.tile(sides, 2)).round(1) + _SOUTH_FIRST)]
        ]
    elif front is not None:
        outward = front[None]
    elif sides.max() > 1.15 * sides.min():
        outward = outward[sides.argmin() :: 2]
    yaws = angles_of(rim.normals) - angles_of(outward[(rim.normals @ outward.T).argmax(axis=1)])
    spots = _off(settler, rim, yaws, [shape.slack], 0, lowers=not hangs)
    feet, normals = spots.feet, rim.normals
    if hangs:
        feet[:, 2] = _hanging_heights(settler, rim)
    # It is pushed until it meets the wall itself, and not the skirting's line or a pilaster's.
    points = feet[:, None] + shape.points @ yawed(yaws).mT + UP * shape.slack / 2
    is_known = np.isfinite(feet[:, 2])
    ways, back = -normals[:, None], 0.1 * shape.radius + shape.slack
    hits = bodies.cast_at(rim.parts, np.nan_to_num(points, neginf=0) - ways * back, ways)
    pushes = hits["distance"].min(axis=1, initial=np.inf) - back
    is_known &= pushes < shape.radius
    # The end of a wall is no place for a wardrobe.
    depths = np.abs(bodies.axes(rim.parts)[:, :2] @ normals[..., None])[..., 0]
    plan_sizes = bodies.sizes[rim.parts, :2]
    is_end = (depths * plan_sizes).sum(axis=1) > 2 * plan_sizes.min(axis=1)
    backed = (hits["distance"] < 3 * shape.radius + back).mean(axis=1)
    costs = spots.costs + is_end * 4 * bodies.longest[rim.parts] + 8 * shape.radius * (1 - backed)
    pushes, costs = np.where(is_known, pushes, 0), np.where(is_known, costs, np.inf)
    gaps = shape.slack * np.array([0.1, 0.8] if hangs else [0.1, 0.8, 2, 4])
    return _joined(
        [
            Spots(feet - normals * (pushes - gap)[:, None], yaws, costs + 20 * gap, rim.bearers)
            for gap in gaps
        ]
    )._replace(hangs=hangs)


def wall_side(bodies: Bodies, row: int) -> Array | None:
    """Which way the wall lies that it is fixed to, if it is."""
    pairs = contacts_of(bodies, np.array([row]))
    verdicts = Verdicts(bodies, pairs)
    if not (is_fixed := verdicts.attached_to & verdicts.against_wall).any():
        return None
    wall = pairs.b[is_fixed][:1]
    across = bodies.axes(wall)[0, bodies.sizes[wall[0], :2].argmin()]
    toward = bodies.nearest_on(wall, bodies.centres[row][None]).points[0] - bodies.centres[row]
    is_thin = bodies.sizes[wall[0], :2].min() < 2 * bodies.metre
    return (
        across * np.sign(across @ (bodies.centres[wall[0]] - bodies.centres[row]))
        if is_thin
        else toward
    )


def _hanging_heights(settler: Settler, rim: Rim) -> Array:
    """As high as it hangs now, if that is on the wall; or else at eye level."""
    shape, bodies = settler.shape, settler.bodies
    floors, tops = rim.points[:, 2], bodies.bounds[rim.parts, 1, 2] - shape.height
    is_up = (shape.foot[2] > floors + 0.3 * bodies.metre) & (shape.foot[2] <= tops)
    usual = np.maximum(_EYE_LEVEL * bodies.metre - shape.height / 2, 0.3 * bodies.metre)
    return np.where(is_up, shape.foot[2], np.minimum(floors + usual, tops))


def _front(settler: Settler) -> Array | None:
    shape = settler.shape
    front = shape.turn @ fronts(settler.bodies, np.array([shape.lead]))[0][0] * (1, 1, 0)
    return front / lengths(front) if lengths(front) > 0.1 else None


def _gaps(settler: Settler, rows: Array) -> list[float]:
    bodies = settler.bodies
    reach = beside_reach(bodies, bodies.girths[settler.shape.lead], bodies.girths[rows].max())
    least = max(min(0.15 * float(reach), 0.3 * settler.shape.radius), 2 * settler.shape.slack)
    return [least, 0.4 * float(reach), 0.8 * float(reach)]


def _off(
    settler: Settler, rim: Rim, yaws: Array, gaps: list[float], cost: float, lowers: bool = True
) -> Spots:
    """Out from each point of the rim, by each gap."""
    shape, spots = settler.shape, []
    depths = -(shape.points @ yawed(yaws).mT @ rim.normals[..., None])[..., 0].min(axis=1)
    for gap in gaps:
        feet = rim.points + rim.normals * (depths + gap)[:, None]
        if lowers:
            feet = floors_under(
                settler, feet + UP * settler.lift, 2 * settler.lift + depths.max(initial=0)
            )
        away = lengths(np.nan_to_num(feet, neginf=0) - shape.foot)
        costs = np.where(np.isfinite(feet[:, 2]), away + cost + 3 * gap, np.inf)
        spots.append(Spots(feet, yaws, costs, rim.bearers, 1.5 * shape.slack))
    return spots[0] if len(spots) == 1 else _joined(spots)


def _joined(several: list[Spots]) -> Spots:
    feet, yaws, costs = (np.concatenate([each[index] for each in several]) for index in range(3))
    kept = costs < np.inf
    return several[0]._replace(feet=feet[kept], yaws=yaws[kept], costs=costs[kept])
