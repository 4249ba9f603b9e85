"""What a place is to a camera: a figure, perhaps with a front and a room."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from levelsense.arrays import Array, box_around, lengths
from levelsense.errors import ArgumentError
from levelsense.scene.handles import WHOLE_LEVEL
from levelsense.spatial.bodies import GROW, UP, Bodies
from levelsense.spatial.space.spaces import Space
from levelsense.view.framing.figures import Figure, Things, Volume
from levelsense.view.framing.front import Front, front_of
from levelsense.view.framing.rooms import room_of, room_round

if TYPE_CHECKING:
    from levelsense.places.resolve import Place

POINT_SIDE = 1.0  # metres: the cube that stands for a point


class Subject(NamedTuple):
    figure: Figure
    heading: float = 0.0  # compass radians, along one of its sides
    front: Front | None = None
    room: Space | None = None  # that the camera must be in

    @property
    def binding_front(self) -> Front | None:
        return self.front if self.front and self.front.is_binding else None

    @property
    def centre(self) -> Array:
        return np.asarray(self.figure.box.mean(axis=0))


def subject_of(bodies: Bodies, place: "Place") -> Subject:
    if place.beside:
        return _way(bodies, place)
    if place.members is None or place.handle == WHOLE_LEVEL:
        box = _box(bodies, place)
        figure = Volume(bodies, box.mean(axis=0), np.eye(3), box[1] - box[0])
        return Subject(figure, room=room_round(bodies, box))
    things, rows = Things(bodies, place.members), place.members
    heading = np.radians(bodies.scene.objects.yaws[rows[0]])
    front = front_of(bodies, rows[0], things.spots) if len(rows) == 1 else None
    return Subject(things, heading, front, room_of(bodies, rows, things.box))


def _box(bodies: Bodies, place: "Place") -> Array:
    box = place.box.copy()
    if not np.isfinite(box).all():
        if not len(rows := place.rows(bodies.scene)):
            raise ArgumentError(
                f"nothing stands in {place.handle}; give its heights too, as z0..z1"
            )
        box[:, 2] = box_around(bodies.bounds, rows)[:, 2]
    longest = np.ptp(box, axis=0).max()
    return box + GROW * (1e-3 * longest if longest else POINT_SIDE / 2 * bodies.metre)


def _way(bodies: Bodies, place: "Place") -> Subject:
    """An opening is seen from either side, but best an entrance from outside. Stairs face down."""
    site = place.beside[0].site
    for each in place.beside[0].openings:
        if site.handle(each.kind, each.middle, each.width) == place.handle:
            ahead = each.outward / lengths(each.outward)
            along = np.array([1.0, 0, 0]) if each.kind == "skylight" else np.cross(ahead, UP)
            axes = np.stack([along, ahead, np.cross(along, ahead)])
            sides = np.array([each.width, min(each.width, each.height) / 4, each.height])
            front = Front(
                ahead if each.kind == "entrance" else -ahead, "opening", is_two_sided=True
            )
            return Subject(Volume(bodies, each.middle, axes, sides), front=front)
    flight = next(each for each in site.flights if np.array_equal(each.box, place.box))
    run = (flight.foot - flight.head) * (1, 1, 0)
    figure = Volume(bodies, place.centre, np.eye(3), np.ptp(place.box, axis=0))
    return Subject(figure, front=Front(run / lengths(run), "shape") if run.any() else None)
