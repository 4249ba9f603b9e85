"""Lights, cameras and volumes."""

import math
from typing import Any

import numpy as np
from pxr import Gf, UsdGeom, UsdLux

from levelsense.arrays import Array, to_point
from levelsense.formats.packing import FARTHEST
from levelsense.formats.usd.values import MalformedError, array_of, to_array, value_of
from levelsense.scene.records import Fixture

FORWARD = (0.0, 0.0, -1.0)
LIGHTS = {
    "SphereLight": "point",
    "DistantLight": "sun",
    "RectLight": "area",
    "DiskLight": "area",
    "CylinderLight": "area",
    "DomeLight": "sky",
    "DomeLight_1": "sky",
}
_LARGEST = 3e38
FIXTURES = {*LIGHTS, "Camera", "Volume"}


def read_fixture(prim: Any, node: int, time: Any) -> Fixture:
    if prim.GetTypeName() in LIGHTS:
        return _light(prim, node, time)
    if prim.GetTypeName() == "Camera":
        return _camera(prim, node, time)
    extent = array_of(prim, "extent", time, np.float64, 3)
    if not (np.abs(extent) < FARTHEST).all():
        raise MalformedError("its extent is not made of finite numbers")
    box = (to_point(extent[0]), to_point(extent[1])) if len(extent) == 2 else None
    return Fixture(node=node, kind="volume", box=box)


def _light(prim: Any, node: int, time: Any) -> Fixture:
    def numbers(name: str, *default: float) -> Array:
        # Before USD 21.02, lights had no `inputs:` in their names.
        current, value = prim.GetAttribute(f"inputs:{name}"), value_of(prim, name, time)
        if value is None or (current and current.HasAuthoredValue()):
            value = value_of(prim, f"inputs:{name}", time)
        values = to_array(default if value is None else value, "inputs", np.float64)
        if len(values) != len(default) or not np.abs(values).max() < _LARGEST:
            raise MalformedError(f"its {name} is not a number, or has the wrong type")
        return values

    def number(name: str, default: float = 0.0) -> float:
        return float(numbers(name, default)[0])

    kind, half_angle = LIGHTS[prim.GetTypeName()], number("shaping:cone:angle", 90)
    # A cone of 90 degrees is the schema's fallback, which shaping of any other sort brings along.
    is_spot = kind in ("point", "area") and half_angle < 90
    color = numbers("color", 1, 1, 1)
    if number("enableColorTemperature"):
        color *= UsdLux.BlackbodyTemperatureAsRgb(number("colorTemperature", 6500))
    return Fixture(
        node=node,
        kind="light",
        type="spot" if is_spot else kind,
        forward=FORWARD if is_spot or kind in ("sun", "area") else None,
        color=to_point(color),
        intensity=number("intensity") * math.exp2(min(number("exposure"), 128)),
        intensity_unit="lux" if kind == "sun" else "nits",
        angle=2.0 * half_angle if is_spot else None,
    )


def _camera(prim: Any, node: int, time: Any) -> Fixture:
    camera = UsdGeom.Camera(prim).GetCamera(time)
    if camera.projection == Gf.Camera.Orthographic:
        return Fixture(node=node, kind="camera", type="orthographic", forward=FORWARD)
    angle = camera.GetFieldOfView(Gf.Camera.FOVHorizontal)
    return Fixture(
        node=node,
        kind="camera",
        type="perspective",
        forward=FORWARD,
        angle=angle if 0 < angle < 180 else None,
    )
