"""Where a thing might stand, on another or on whatever is beneath it."""

import numpy as np

from levelsense.arrays import Array, box_around, lengths
from levelsense.edit.settling import Settler, Spots
from levelsense.edit.shape import AROUND
from levelsense.spatial.bodies import DOWN, UP
from levelsense.spatial.samples import turned_centres

_RINGS = np.array([0.15, 0.3, 0.5, 0.75, 1, 1.4, 1.8, 2.3, 2.9, 3.6, 4.5, 6])  # of its radius
_OVER = np.stack(np.meshgrid(*[np.linspace(-0.5, 0.5, 19)[1:-1]] * 2), axis=-1).reshape(-1, 2)


def around(point: Array, radius: float) -> Array:
    """The point, and rings about it, in plan."""
    return point[:2] + np.vstack([(0, 0), (_RINGS[:, None, None] * AROUND).reshape(-1, 2) * radius])


def at_height(plan: Array, height: Array | float) -> Array:
    return np.column_stack([plan[:, :2], np.broadcast_to(height, len(plan))])


def angles_of(directions: Array) -> Array:
    return np.arctan2(directions[..., 1], directions[..., 0])


def squaring_turn(own: Array, others: Array) -> Array:
    """The least turn, in radians, that lays a direction along or across each of the others."""
    return (angles_of(others) - angles_of(own) + np.pi / 4) % (np.pi / 2) - np.pi / 4


def floors_under(settler: Settler, starts: Array, reach: float = np.inf) -> Array:
    """The points (K, 3) that rays come down on. Where one misses, its height is not finite."""
    hits = settler.bodies.world.cast(starts, DOWN, reach, only=settler.others)
    return at_height(starts, starts[:, 2] - hits["distance"])


def beneath(settler: Settler, point: Array, height: float, bearers: Array) -> float | None:
    """The level of what a thing with its foot at the point would fall on, or has sunk into."""
    bodies, slack = settler.bodies, settler.shape.slack
    top = bodies.box[1, 2] + bodies.metre
    _, hits = bodies.world.cast_through(at_height(point[None], top), DOWN, only=settler.others)
    owners, rises = bodies.owners(hits), top - hits["distance"] - point[2]
    is_ground, faces_up = bodies.is_ground[owners], ~hits["is_back"]
    overhead = np.flatnonzero(rises > slack)[-1:]  # the surface that it is next under
    for chosen in (
        np.flatnonzero(is_ground & faces_up & (rises > slack) & (rises < 0.8 * height))[-1:],
        overhead[is_ground[overhead] & faces_up[overhead] & ~(faces_up & (rises <= slack)).any()],
        np.flatnonzero(bearers[owners] & faces_up & (rises <= slack))[:1],
        np.flatnonzero(bearers[owners] & (rises <= slack))[:1],
        np.flatnonzero(bearers[owners] & faces_up)[-1:],
    ):
        if len(chosen):
            return float(point[2] + rises[chosen[0]])
    return None


def dropped(settler: Settler, point: Array, bearers: Array, height: float) -> Spots:
    """Straight down from the point, or as near to that as it can stand."""
    shape, plan = settler.shape, around(point, settler.shape.radius)
    # Its middle may be over a crack between two tiles.
    levels = (beneath(settler, each, height, bearers) for each in at_height(plan[:49:12], point[2]))
    if (level := next((each for each in levels if each is not None), None)) is None:
        return Spots(np.empty((0, 3)), np.empty(0), np.empty(0), bearers)
    away = lengths(plan - point[:2])
    feet = floors_under(settler, at_height(plan, level + shape.slack + 0.4 * away))
    feet[0, 2] = level
    costs = 4 * away + np.abs(feet[:, 2] - level)
    kept = np.isfinite(costs)
    return Spots(feet[kept], np.zeros(kept.sum()), costs[kept], bearers)


def upon(settler: Settler, rows: Array, is_within: bool = False) -> Spots:
    """Near where it is, if that is over them; or else well in from the nearest edge."""
    shape, bodies = settler.shape, settler.bodies
    axes, middle, sides = _plan_of(settler, rows)
    now = (shape.foot[:2] - middle) @ axes.T
    is_over = bool((np.abs(now) <= sides / 2).all())
    inner = np.maximum(sides / 2 - shape.radius - np.minimum(0.2 * sides, 0.5 * bodies.metre), 0)
    wish = middle + (now if is_over else now.clip(-inner, inner)) @ axes
    plans = [around(wish, shape.radius), middle + (_OVER * sides) @ axes]
    if len(rows) > 1:
        plans.append(
            bodies.centres[rows[np.argsort(lengths(bodies.centres[rows, :2] - wish))[:64]], :2]
        )
    starts = at_height(np.vstack(plans), bodies.bounds[rows, 1, 2].max() + bodies.metre)
    bearers = bodies.mask(rows)
    ray, hits = bodies.world.cast_through(starts, DOWN, only=settler.others)
    is_own = bearers[bodies.owners(hits)]
    ray, hits = ray[is_own], hits[is_own]
    is_top = np.diff(ray, prepend=-1) != 0
    feet = starts[ray] - UP * hits["distance"][:, None]
    # The top comes before a lower shelf, unless the thing is at that shelf's level already.
    level = beneath(settler, shape.foot, shape.height, bearers) if is_over else None
    is_at_its_level = np.abs(feet[:, 2] - (np.inf if level is None else level)) <= settler.lift
    is_at_its_level &= feet[:, 2] > bodies.bounds[rows, 0, 2].min() - shape.slack
    is_usual = is_at_its_level if is_at_its_level.any() else is_top
    if is_within:
        highest = bodies.bounds[rows, 1, 2].max() - shape.height / 2
        is_low = (feet[:, 2] < highest) & ~hits["is_back"]
        is_usual = is_at_its_level & is_low if (is_at_its_level & is_low).any() else is_low
    costs = lengths(feet[:, :2] - wish) + ~is_usual * (lengths(sides) + 2 * shape.radius)
    kept = is_low if is_within else is_top | ~hits["is_back"]
    square = squaring_turn(shape.axes[0], axes[0])
    yaws = np.unique(np.round([0, square, square + np.pi / 2], 9))
    return Spots(
        np.tile(feet[kept], (len(yaws), 1)),
        yaws.repeat(kept.sum()),
        (costs[kept] + np.where(yaws == 0, 0, shape.radius * (1 + np.abs(yaws)))[:, None]).ravel(),
        bearers,
        berth=1.5 * shape.slack,
    )


def _plan_of(settler: Settler, rows: Array) -> tuple[Array, Array, Array]:
    """The axes (2, 2), the middle and the sides of a rectangle round them."""
    bodies = settler.bodies
    if len(rows) == 1:
        middle = turned_centres(bodies, rows)[0, :2]
        return bodies.axes(rows)[0, :2, :2], middle, bodies.sizes[rows[0], :2].astype(float)
    box = box_around(bodies.bounds, rows)[:, :2]
    return np.eye(2), box.mean(axis=0), box[1] - box[0]
