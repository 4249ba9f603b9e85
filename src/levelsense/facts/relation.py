"""Facts about how one place stands to another."""

import numpy as np
from msgspec import Struct

from levelsense.arrays import Point, commonest_first, lengths, to_point
from levelsense.errors import ArgumentError
from levelsense.level.revision import Revision
from levelsense.places.anchors import anchor_at
from levelsense.places.resolve import Place
from levelsense.scene.frame import compass_point, heading_of
from levelsense.spatial.relations.anchors import Anchor
from levelsense.spatial.relations.standing import sight_between, standing_of

_MOST_BLOCKERS = 5


class Relation(Struct, kw_only=True):
    a: str
    b: str
    relations: list[str]  # what A is to B
    topology: str
    distance: float
    closest_points: tuple[Point, Point]
    closest_parts: tuple[str | None, str | None]
    overlap: float | None  # how far A must move to come free
    parted_by: str | None  # what keeps two close things from being beside each other
    direction: str | None
    heading: float | None
    centre_distance: float  # on the level
    height_difference: float  # of their centres
    base_difference: float
    top_difference: float
    tops_below: tuple[int, int] | None  # of how many objects of an A that is above B
    clears_top: bool  # all of A is higher than all of B
    facing_angle: float | None
    front_from: str | None
    visible: bool
    visible_share: float  # of B, from anywhere in the upper half of A
    head_share: float  # from the middle of A's top alone
    blocked_by: list[str]
    touch_within: float
    beside_within: float


def relation_between(level: Revision, first: Place, second: Place) -> Relation:
    if first.handle == second.handle:
        raise ArgumentError(f"a and b are both {first.handle!r}; give two things")
    a, b = _anchor(level, first), _anchor(level, second)
    handles, standing = level.scene.objects.handles, standing_of(a, b)
    seen = sight_between(a, b, standing)
    share, blockers = float(seen.shares.mean()), seen.blockers
    offset = a.centre - b.centre
    across = float(np.hypot(*offset[:2]))
    # A thing that is all but straight over another lies in no compass direction from it.
    size = min(lengths(np.ptp(each.box, axis=0)) for each in (a, b))
    is_aside = across > max(0.05 * size, 0.01 * abs(offset[2]), 1e-6)

    def handle(row: int) -> str | None:
        return handles.handle(row) if row >= 0 else None

    return Relation(
        a=first.handle,
        b=second.handle,
        relations=standing.relations + _in_volume(first, a, second, b),
        topology=standing.topology,
        distance=standing.distance,
        closest_points=(to_point(standing.points[0]), to_point(standing.points[1])),
        closest_parts=(handle(standing.parts[0]), handle(standing.parts[1])),
        overlap=standing.overlap,
        parted_by=handle(standing.barrier),
        direction=compass_point(offset) if is_aside else None,
        heading=float(heading_of(offset[0], offset[1])) if is_aside else None,
        centre_distance=across,
        height_difference=float(offset[2]),
        base_difference=float(a.box[0, 2] - b.box[0, 2]),
        top_difference=float(a.box[1, 2] - b.box[1, 2]),
        tops_below=_tops_below(level, first, b) if "above" in standing.relations else None,
        clears_top=bool(a.box[0, 2] >= b.box[1, 2] - standing.touch_within),
        facing_angle=standing.facing_angle,
        front_from=standing.front_from,
        visible=share > 0,
        visible_share=share,
        head_share=float(seen.head_shares.mean()),
        blocked_by=[
            handles.handle(row) for row in commonest_first(blockers[blockers >= 0])[:_MOST_BLOCKERS]
        ],
        touch_within=standing.touch_within,
        beside_within=standing.beside_within,
    )


def _anchor(level: Revision, place: Place) -> Anchor:
    """A box stands for the objects in it, as it does everywhere."""
    if (
        place.members is not None
        or place.fixture is not None
        or not np.ptp(place.box, axis=0).any()
    ):
        return anchor_at(level, place)
    if not len(rows := place.rows(level.scene)):
        raise ArgumentError(f"no object has its centre in {place.handle}; give a point or a name")
    return anchor_at(level, Place(place.handle, place.box, rows))


def _tops_below(level: Revision, first: Place, b: Anchor) -> tuple[int, int] | None:
    """What is above a hill's flank may still be lower than its summit."""
    tops = level.scene.objects.bounds[first.rows(level.scene), 1, 2]
    return (int(np.count_nonzero(tops < b.box[1, 2])), len(tops)) if len(tops) > 1 else None


def _in_volume(first: Place, a: Anchor, second: Place, b: Anchor) -> list[str]:
    cases = ("inside", second, a), ("contains", first, b)
    return [
        name
        for name, volume, thing in cases
        if volume.fixture is not None
        and ((volume.box[0] < thing.centre) & (thing.centre < volume.box[1])).all()
    ]
