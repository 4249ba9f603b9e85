"""Searches by where things lie on the map: in a compass direction, or between two anchors."""

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.spatial.bodies import Pairs
from levelsense.spatial.relations.anchors import POINT, Anchor
from levelsense.spatial.relations.hits import Hits, Query
from levelsense.spatial.relations.search import near
from levelsense.spatial.samples import outermost

WINDS = ("north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west")
HALF_SECTOR = 45  # degrees


def toward(query: Query, heading: float) -> Hits:
    """In the quarter of the compass round the heading, and clear of the anchor's own plan."""
    bodies, found = query.anchor.bodies, []
    rows = query.rows if query.within is None else np.sort(near(query).pairs.a)
    way = np.array([np.sin(np.radians(heading)), np.cos(np.radians(heading)), 0])
    east, north = bodies.scene.objects.positions[:2].take(rows, axis=1)
    for anchor in query.anchor.things():
        x, y = east - anchor.centre[0], north - anchor.centre[1]
        ahead, distances = x * way[0] + y * way[1], np.hypot(x, y)
        chosen = np.flatnonzero(ahead >= distances * np.cos(np.radians(HALF_SECTOR)))
        chosen = chosen[~_is_over(anchor, east[chosen], north[chosen]) & (distances[chosen] > 0)]
        found.append(
            Hits(Pairs(rows[chosen], np.full(len(chosen), anchor.only_part)), distances[chosen])
        )
    return Hits.ranked(found)


def _is_over(anchor: Anchor, east: Array, north: Array) -> Array:
    axes = anchor.bodies.axes(anchor.rows)[0, :2] if len(anchor.rows) == 1 else np.eye(3)[:2]
    result = np.ones(len(east), bool)
    for axis in axes:
        (low, high), along = _span(anchor, axis), east * axis[0] + north * axis[1]
        result &= (along >= low) & (along <= high)
    return result


def _span(anchor: Anchor, axis: Array) -> tuple[float, float]:
    if anchor.point is not None:
        return (float(anchor.point @ axis),) * 2
    ways = np.tile([-axis, axis], (len(anchor.rows), 1, 1))
    ends = outermost(anchor.bodies, anchor.rows, ways) @ axis
    return float(ends.min()), float(ends.max())


def between(query: Query) -> Hits:
    """In the lane from one to the other, at about their height; the most central first."""
    rows, first, second = query.rows, query.anchor, query.second or query.anchor
    bodies, run = first.bodies, second.centre - first.centre
    is_upright = abs(run[2]) > 3 * np.hypot(*run[:2])
    along = run * (1, 1, is_upright) / max(float(lengths(run * (1, 1, is_upright))), 1e-9)
    side = np.cross(along, (1, 0, 0) if is_upright else (0, 0, 1))
    start, end = _span(first, along), _span(second, along)
    # Where they overlap along the way, like two slanted walls, their middles bound the lane.
    low, high = (start[1], end[0]) if start[1] < end[0] else (np.mean(start), np.mean(end))
    rows = rows[~np.isin(rows, np.concatenate([first.rows, second.rows]))]
    # What two things stand on is between them only for one who asks for a road or a floor.
    if not (is_upright or bodies.is_ground[rows].all()):
        rows = rows[~bodies.is_ground[rows]]
    passed = bodies.centres[rows] @ along
    rows, passed = rows[(passed > low) & (passed < high)], passed[(passed > low) & (passed < high)]
    share = ((passed - first.centre @ along) / max(run @ along, 1e-9))[:, None]
    offsets = bodies.centres[rows] - first.centre - share * run
    is_in_lane, off_centre = np.ones(len(rows), bool), np.abs(offsets @ side)
    for axis, part in (side, 0.25), (np.cross(along, side), 0.5):
        widths = [np.ptp(_span(each, axis)) for each in (first, second)]
        lane = max(min(widths) / 2, 0.15 * (high - low), (max(widths) / 2) * (part == 0.5))
        own = lengths(bodies.axes(rows) @ axis * bodies.sizes[rows])
        is_in_lane &= np.abs(offsets @ axis) <= lane + part * own
    rows = rows[is_in_lane]
    return Hits.ranked([Hits(Pairs(rows, np.full(len(rows), POINT)), off_centre[is_in_lane])])
