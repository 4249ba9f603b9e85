"""Cameras in a level, and what Embree says that they see."""

from functools import cached_property
from typing import Any

import numpy as np

from levelsense.arrays import Array
from levelsense.evaluation.bank.kits import oracle
from levelsense.evaluation.bank.kits.layout import Camera, Layout, Thing, rotation

_COLUMNS, _ROWS = 160, 90
_CAMERAS, _TRIES = 3, 200


def add_cameras(layout: Layout) -> None:
    """Each stands in free air, a few steps from a prop, and looks at it."""
    boxes = np.array([each.bounds for each in layout.things if each is not layout.things[0]])
    faulty = {each for fault in layout.faults for each in fault.things}
    for thing in layout.shuffled(each for each in layout.having("prop") if each not in faulty)[
        :_TRIES
    ]:
        heading, away, up = layout.uniform(0, 360), layout.uniform(3, 7), layout.uniform(1, 2)
        eye = thing.centre + rotation(-heading) @ (0, -away, up)
        if oracle.box_gaps(np.array([eye, eye]), boxes).min() > 0.5:
            name, pitch = f"Camera_{len(layout.cameras) + 1}", -np.degrees(np.arctan2(up, away))
            layout.cameras.append(Camera(name, eye, heading, pitch, layout.uniform(55, 90)))
        if len(layout.cameras) == _CAMERAS:
            return


class View:
    def __init__(self, layout: Layout, camera: Camera, mesh: tuple[Any, Array]) -> None:
        self.things, self.camera = layout.things, camera
        self._mesh, self._owners = mesh

    @cached_property
    def picture(self) -> Array:
        """The index of the thing at each pixel, and -1 for the sky."""
        camera = self.camera
        step = 2 * np.tan(np.radians(camera.fov / 2)) / _COLUMNS
        right, up = np.meshgrid(*(step * (np.arange(n) - (n - 1) / 2) for n in (_COLUMNS, _ROWS)))
        rays = np.stack([right, np.ones_like(up), up], axis=-1).reshape(-1, 3)
        rays = rays @ rotation(-camera.heading, camera.pitch).T
        faces = self._mesh.ray.intersects_first(np.tile(camera.eye, (len(rays), 1)), rays)
        return np.where(faces < 0, -1, self._owners[faces]).reshape(_ROWS, _COLUMNS)

    @property
    def sky(self) -> float:
        return float(np.mean(self.picture < 0))

    @cached_property
    def shares(self) -> dict[Thing, float]:
        """Of the frame, largest first."""
        counts = np.bincount(self.picture[self.picture >= 0])
        order = np.argsort(-counts)[: np.count_nonzero(counts)].tolist()
        return {self.things[each]: counts[each] / self.picture.size for each in order}

    @property
    def centre(self) -> Thing | None:
        """What fills the middle of the frame, if one thing does."""
        first, *others = np.unique(self.picture[_ROWS // 2 - 2 :, _COLUMNS // 2 - 2 :][:4, :4])
        return self.things[int(first)] if first >= 0 and not others else None

    def shows(self, thing: Thing) -> bool | None:
        """None where it may own a few pixels that these rays miss."""
        if self.shares.get(thing, 0) > 0.002:
            return True
        camera = self.camera
        points = thing.placed(thing.piece.points) - camera.eye
        right, ahead, _ = (points @ rotation(-camera.heading, camera.pitch)).T
        edge = ahead * np.tan(np.radians(camera.fov / 2 + 1))
        return False if (right > edge).all() or (-right > edge).all() else None
