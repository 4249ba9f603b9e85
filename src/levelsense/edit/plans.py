"""From what was asked for to the changes that might do it, the likeliest first."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.catalog.natures import kinds_of
from levelsense.edit import sides, spots
from levelsense.edit.change import Change
from levelsense.edit.party import RefusedError, with_load, with_parts
from levelsense.edit.settling import Settler, Spots
from levelsense.edit.shape import Shape, stays_plumb
from levelsense.edit.ways import Ways
from levelsense.errors import ArgumentError
from levelsense.formats.edits import Action
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place
from levelsense.spatial.audit.cases import Kind
from levelsense.spatial.bodies import UP, Bodies, bodies_of
from levelsense.spatial.figures.figure import figure_of
from levelsense.spatial.figures.seating import STEEPEST_THIGHS, seat_transform, thigh_slope
from levelsense.spatial.survey import survey_of

_HUNG = {"painting", "banner", "flag", "torch", "sconce", "sign", "mirror", "clock", "shield"}
_HUNG |= {"socket", "switch"}
_SHEARED = "it would be sheared, since its parent is scaled unevenly"


class Plan(NamedTuple):
    change: Change
    lead: int  # the object that is spoken of, or -1
    own: Array  # it and its parts, without its load
    relation: str = ""
    anchor: Place | None = None
    bearer: int = -1
    mends: tuple[Kind, Array] | None = None  # cases, each as an object and the other party
    is_planted: bool = False  # like a post, since it would not stand by itself


def plans_for(
    level: Revision, subject: Array, relation: str, anchor: Place | None, action: Action
) -> Iterator[Plan]:
    bodies = bodies_of(level)
    own, lead = with_parts(bodies, subject), _lead(bodies, subject)
    if relation == "seated" or (relation == "on" and _would_sit(level, own, anchor)):
        yield _seated(level, lead, own, anchor, action)
        return
    party = own if action == "copy" or relation == "upright" else with_load(bodies, own)
    hangs = relation == "on" and _would_hang(bodies, lead, anchor)
    shape = Shape.of(bodies, lead, party, is_tipped=relation == "upright", hangs=hangs)
    settler = Settler(shape, stays=action == "copy")
    where = _spots(settler, relation := "hung" if hangs else relation, anchor)
    if anchor and anchor.members is None:
        relation, anchor = "drop", None
    is_planted = not (shape.stands or hangs or stays_plumb(bodies, lead))
    tried = list[tuple[Array, float]]()
    for pose in settler.poses(where, Ways(level)):
        foot, yaw = where.feet[pose.spot], where.yaws[pose.spot]
        # What the gates refuse at one spot, they refuse a hand's breadth away.
        reach = settler.shape.radius * len(tried) / 2
        if any(lengths(foot - at) < reach and abs(yaw - turn) < 0.5 for at, turn in tried):
            continue
        change = Change.of(level.scene, action, np.append(lead, party), pose.motion)
        if change.shears:
            settler.faults[_SHEARED] += 1
            continue
        tried.append((foot, yaw))
        yield Plan(change, lead, own, relation, anchor, pose.bearer, is_planted=is_planted)
    if not tried:
        raise _no_room(settler, anchor)


def _no_room(settler: Settler, anchor: Place | None) -> RefusedError:
    needs, faults = "a spot where it stands firm and clear of everything", settler.faults
    if not faults:
        found = (
            f"there is nothing to stand on at {anchor.handle}"
            if anchor
            else "nothing is beneath it"
        )
        return RefusedError(needs, f"{found}; give another anchor")
    told = "; ".join(f"at {count}, {fault}" for fault, count in faults.most_common(3))
    return RefusedError(
        needs, f"of {faults.total()} spots: {told}. Make room, or give another anchor"
    )


def _lead(bodies: Bodies, rows: Array) -> int:
    """The largest of those that reach its foot."""
    feet = bodies.bounds[rows, 0, 2]
    low = rows[feet <= feet.min() + bodies.slacks[rows].max()]
    return int(low[bodies.girths[low].argmax()])


def _spots(settler: Settler, relation: str, anchor: Place | None) -> Spots:
    shape, bodies = settler.shape, settler.bodies
    solid = ~bodies.is_foliage
    if anchor is None:
        bearers = bodies.is_ground if relation == "ground" else solid
        return spots.dropped(settler, shape.foot, bearers, shape.height)
    if anchor.space and relation == "inside":
        middle = anchor.space.room.middle + UP * 0.3 * bodies.metre
        return spots.dropped(settler, middle, bodies.is_ground, 0.0)
    if anchor.members is None or anchor.space:
        if relation != "on" or anchor.space or np.ptp(anchor.box, axis=0).any():
            raise ArgumentError(
                f"{anchor.handle} has no surfaces; give an object as the anchor, or a point x,y,z "
                "with relation=on, or a room with relation=inside"
            )
        return spots.dropped(settler, anchor.centre, solid, shape.height)
    rows = np.setdiff1d(anchor.members, settler.gone)
    if not len(rows):
        raise ArgumentError(f"{anchor.handle} would move along with it; give another anchor")
    if relation == "hung":
        return sides.against(settler, rows, hangs=True)
    if relation in ("on", "inside"):
        return spots.upon(settler, rows, is_within=relation == "inside")
    if relation == "against":
        return sides.against(settler, rows)
    return (sides.beside if relation == "beside" else sides.facing)(settler, rows)


def _would_hang(bodies: Bodies, row: int, anchor: Place | None) -> bool:
    """A painting on a wall is not on top of it."""
    if anchor is None or anchor.members is None or anchor.space:
        return False
    assets, first = bodies.scene.objects.assets, anchor.members[0]
    own, other = kinds_of([bodies.scene.assets[assets[each]] for each in (row, first)])
    is_tall = bodies.sizes[first, 2] > max(1.5 * bodies.metre, bodies.sizes[row, 2])
    if not (other & {"wall", "pillar", "building"} and is_tall):
        return False
    return bool(own & _HUNG) or sides.wall_side(bodies, row) is not None


def _would_sit(level: Revision, rows: Array, anchor: Place | None) -> bool:
    if not (level.scene.nodes.skeletons and anchor and anchor.members is not None):
        return False
    figure = figure_of(level, rows)
    return not isinstance(figure, str) and thigh_slope(figure) <= STEEPEST_THIGHS


def _seated(level: Revision, lead: int, own: Array, seat: Place | None, action: Action) -> Plan:
    if seat is None or seat.members is None or np.isin(seat.members, own).all():
        raise ArgumentError("give the seat as the anchor: another object, like Chair_1")
    if doubt := survey_of(level).unit_doubt:
        raise ArgumentError(f"the unit is in doubt; set it, as with --unit {doubt.likely}")
    motion = seat_transform(level, own, seat.members)
    if isinstance(motion, str):
        raise RefusedError("a figure that is posed sitting, and a seat that fits it", motion)
    change = Change.of(level.scene, action, np.append(lead, own), motion)
    if change.shears:
        raise RefusedError("a pose that can be stored", f"{_SHEARED}; apply that scale")
    return Plan(change, lead, own, "seated", seat)
