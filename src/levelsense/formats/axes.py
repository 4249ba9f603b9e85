"""From a file's axes and units to ours."""

import numpy as np
from msgspec.structs import replace

from levelsense.arrays import Array, Point, to_point, transform_box
from levelsense.formats.source import Source
from levelsense.scene.frame import Frame
from levelsense.scene.records import Fixture
from levelsense.settings import LevelSettings

_UPRIGHT = {"Z": np.eye(3), "Y": np.array([[1.0, 0, 0], [0, 0, -1], [0, 1, 0]])}
_UNITS = {1: "m", 0.01: "cm", 0.001: "mm"}
_MIRROR = np.diag([1.0, -1.0, 1.0])


class Conversion:
    """Meshes are stood upright too, so that a transform's own Z is the thing's own up."""

    def __init__(self, source: Source, settings: LevelSettings) -> None:
        self.unit = settings.unit or source.set_unit or source.unit
        self.upright = _UPRIGHT[source.up]
        if source.is_left_handed:
            self.upright = _MIRROR @ self.upright
        angle = np.radians(settings.north or source.north)
        cosine, sine = np.cos(angle).round(15), np.sin(angle).round(15)
        turn = np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])
        self._outer = turn @ self.upright
        if source.generator.startswith("Unreal Engine") or source.format == "Unreal":
            # Its exporters convert from centimetres, and declare the unit that they converted to.
            engine, axes = "Unreal", "cm, Z up, left-handed"
            to_ours = turn @ (_MIRROR / 100) * (self.unit / source.unit)
        else:
            engine, to_ours = source.format, self._outer * self.unit
            unit = _UNITS.get(round(self.unit, 9), f"units of {self.unit:g} m")
            axes = f"{unit}, {source.up} up" + ", left-handed" * source.is_left_handed
        self.frame = Frame(
            engine=engine,
            axes=axes,
            to_ours=to_ours,
            upright=self.upright,
            unit=self.unit,
            unit_is_set=bool(settings.unit or source.set_unit),
        )

    def directions(self, directions: Array) -> Array:
        return directions @ self.upright.T.astype(directions.dtype)

    def points(self, points: Array) -> Array:
        return points @ (self.upright.T * self.unit).astype(points.dtype)

    def transforms(self, transforms: Array) -> Array:
        inner = np.diag([0.0, 0.0, 0.0, self.unit])
        inner[:3, :3] = self.upright
        # One flat product, where multiplying a million small matrices twice would take long.
        return (transforms.reshape(-1, 12) @ np.kron(self._outer, inner).T).reshape(-1, 3, 4)

    def boxes(self, boxes: Array) -> Array:
        return transform_box(np.c_[self._outer * self.unit, np.zeros(3)], boxes)

    def fixture(self, fixture: Fixture) -> Fixture:
        forward: Point | None = fixture.forward and to_point(self.upright @ fixture.forward)
        box = None
        if fixture.box:
            low, high = np.sort(self.points(np.array(fixture.box, float)), axis=0)
            box = to_point(low), to_point(high)
        return replace(
            fixture, forward=forward, box=box, range=fixture.range and fixture.range * self.unit
        )


def our_transforms(frame: Frame, native: Array) -> Array:
    """Transforms (N, 3, 4) from a live editor's own axes and units."""
    return frame.to_ours @ native @ _inner(frame)


def native_transforms(frame: Frame, ours: Array) -> Array:
    return np.linalg.inv(frame.to_ours) @ ours @ np.linalg.inv(_inner(frame))


def _inner(frame: Frame) -> Array:
    inner = np.eye(4)
    inner[:3, :3] = frame.upright.T / frame.unit
    return inner
