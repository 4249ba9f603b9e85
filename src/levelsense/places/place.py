"""What an argument that names a place or a thing turns out to mean."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from levelsense.arrays import Array, box_around, centred_in
from levelsense.errors import ArgumentError
from levelsense.level.revision import Revision
from levelsense.scene.columns import Scene
from levelsense.scene.handles import WHOLE_LEVEL
from levelsense.spatial.survey import survey_of

if TYPE_CHECKING:
    from levelsense.spatial.space.spaces import Space

POINT_RADIUS = 10.0  # metres around a point that is given as a region


@dataclass(frozen=True)
class Place:
    handle: str  # reads back as this place
    box: Array  # (2, 3); a point's has no size
    members: Array | None = None  # the objects that it stands for, if it is not just a space
    object: int | None = None
    fixture: int | None = None
    space: "Space | None" = None
    beside: "tuple[Space, ...]" = ()  # the spaces that an opening or a flight of stairs joins
    focus: "Place | None" = None  # what to look at, of a finding: its worst event
    aim: tuple[Array, float] | None = None  # a remembered viewpoint's look_at and fov

    @property
    def closed_box(self) -> Array:
        """Something to look at: a point gets some room around it."""
        if not np.isfinite(self.box).all():
            raise ArgumentError(f"{self.handle!r} has no height; give a point x,y,z or a name")
        is_point = (self.box[0] == self.box[1]).all()
        return self.box + is_point * np.array([[-1], [1]]) * POINT_RADIUS / 2

    @property
    def centre(self) -> Array:
        return self.closed_box.mean(axis=0)

    def rows(self, scene: Scene) -> Array:
        """Its members, or the objects whose centre is in it."""
        return (
            centred_in(scene.objects.positions, self.box) if self.members is None else self.members
        )


def whole_level(level: Revision) -> Place:
    return Place(WHOLE_LEVEL, survey_of(level).box, np.arange(len(level.scene.objects)))


def at_point(point: Array) -> Place:
    return Place(",".join(map(repr, point.tolist())), np.stack([point] * 2))


def of_object(scene: Scene, row: int) -> Place:
    handle = scene.objects.handles.handle(row)
    return Place(handle, scene.objects.bounds[row], np.array([row]), object=row)


def of_fixture(scene: Scene, site: int) -> Place:
    return Place(scene.sites.handles.handle(site), scene.fixture_box(site), fixture=site)


def of_set(scene: Scene, handle: str, members: Array) -> Place:
    if not len(members):
        raise ArgumentError(f"{handle!r} holds nothing; describe_region gives the current handles")
    return Place(handle, box_around(scene.objects.bounds, members), members)


def inside(handle: str, place: Place) -> str:
    """The handle of the part of a set that is in a place."""
    return handle if place.handle == WHOLE_LEVEL else f"{handle}@{place.handle}"
