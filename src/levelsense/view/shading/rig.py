"""The lights of a picture: a sun, and those of the level's lamps that matter most to the view.

Files agree on no unit of light, so strengths are relative: the level's median lamp is about as
strong as the sun at `_EQUAL_AT` metres.
"""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.geometry.kernel import kernel, step
from levelsense.geometry.vectors import Vector, dot, minus, row_of
from levelsense.geometry.world import Filter
from levelsense.level.revision import Revision
from levelsense.level.textures import surfaces_of
from levelsense.scene.columns import Layer, Scene
from levelsense.scene.surfaces import seen_through
from levelsense.spatial.extent import Part
from levelsense.spatial.survey import survey_of

MOST_LAMPS = 24
_TOWARD_SUN = np.array([-0.45, -0.5, 0.74]) / np.linalg.norm([-0.45, -0.5, 0.74])
_SUNLIGHT = np.array([1.0, 0.92, 0.78])
_EQUAL_AT = 1.8
_STRONGEST = 30.0  # times the median lamp
_BULB = 0.5  # metres, within which a lamp gets no brighter
_FAINT = 0.01
_CLEAR = 0.7  # the opacity under which a pane casts no shadow
_PROBES = 512


class Lamps(NamedTuple):
    places: Array  # (N, 3)
    colors: Array  # (N, 3), whose greatest channel is 1
    aims: Array  # (N, 3); zero for a lamp that shines all round
    shapes: Array  # (N, 3): strength, the cosine of half its cone, one over its range squared
    fixtures: Array  # (N,)


class Rig(NamedTuple):
    toward_sun: Array
    sunlight: Array
    lamps: Lamps
    shadowing: Filter


def whole_rig(level: Revision) -> Rig:
    return level.remembered(Rig, lambda: _whole_rig(level))


def rig_for(level: Revision, points: Array, normals: Array) -> Rig:
    """For a view of these points. Those with no normal are of no account."""
    rig = whole_rig(level)
    probes = np.arange(_PROBES) * 0.6180339887 % 1 * len(points)
    strongest = np.zeros(len(rig.lamps.places))
    _find_strongest(rig.lamps, points[probes.astype(int)], normals[probes.astype(int)], strongest)
    chosen = np.argsort(-strongest)[: min((strongest > _FAINT).sum(), MOST_LAMPS)]
    return rig._replace(lamps=Lamps(*(column[chosen] for column in rig.lamps)))


@step
def lamplight(lamps: Lamps, lamp: int, point: Vector, normal: Vector) -> float:
    """How strongly it lights a surface, if nothing is in the way."""
    toward = minus(row_of(lamps.places, lamp), point)
    facing, squared = dot(toward, normal), dot(toward, toward)
    if facing <= 0:
        return 0.0
    (strength, cone, fading), inverse = row_of(lamps.shapes, lamp), 1 / np.sqrt(squared)
    off_axis = (-dot(toward, row_of(lamps.aims, lamp)) * inverse - cone) / (0.4 * (1 - cone))
    within = min(max(off_axis, 0.0), 1.0) * max(1 - (squared * fading) ** 2, 0.0)
    return strength * within * facing * inverse / (squared + _BULB**2)


@kernel
def _find_strongest(lamps: Lamps, points: Array, normals: Array, strongest: Array) -> None:
    for lamp in range(len(strongest)):
        for probe in range(len(points)):
            light = lamplight(lamps, lamp, row_of(points, probe), row_of(normals, probe))
            strongest[lamp] = max(strongest[lamp], light)


def _whole_rig(level: Revision) -> Rig:
    scene = level.scene
    lit = [each for each in scene.fixtures_in(None, "light") if scene.fixtures[each].intensity != 0]
    toward_sun, sunlight = _TOWARD_SUN, _SUNLIGHT
    for index in reversed(lit):
        direction = scene.fixture_direction(index)
        if scene.fixtures[index].type == "sun" and direction is not None and direction[2] < -0.1:
            toward_sun, sunlight = -direction, _hue(scene, index)
    lamps = [each for each in lit if scene.fixtures[each].type not in ("sun", "sky")]
    return Rig(toward_sun, sunlight, _lamps(scene, lamps), _shadowing(level))


def _hue(scene: Scene, index: int) -> Array:
    color = np.array(scene.fixtures[index].color or (1, 1, 1), float).clip(0)
    return color / max(color.max(), 1e-9)


def _lamps(scene: Scene, indices: list[int]) -> Lamps:
    places, colors, aims, shapes = np.zeros((4, len(indices), 3))
    lamps = Lamps(places, colors, aims, shapes, np.array(indices, np.int64))
    fixtures = [scene.fixtures[index] for index in indices]
    powers = np.array([abs(each.intensity or 1.0) for each in fixtures])
    units = np.array([each.intensity_unit for each in fixtures])
    for unit in set(units):
        powers[units == unit] /= np.median(powers[units == unit])
    for row, (index, fixture) in enumerate(zip(indices, fixtures, strict=True)):
        aim = scene.fixture_direction(index)
        lamps.places[row], lamps.colors[row] = scene.fixture_box(index)[0], _hue(scene, index)
        lamps.aims[row] = 0 if aim is None else aim
        cone = -1 if aim is None else np.cos(np.radians(max(fixture.angle or 180, 1) / 2))
        strength = min(powers[row], _STRONGEST) * _EQUAL_AT**2
        lamps.shapes[row] = strength, cone, (fixture.range or np.inf) ** -2
    return lamps


def _shadowing(level: Revision) -> Filter:
    """Light passes through glass, toon outlines, and a sky that is a mesh."""
    scene, cutouts = level.scene, surfaces_of(level)
    are_clear = np.array([m.alpha == "blend" and m.opacity < _CLEAR for m in scene.materials], bool)
    are_clear |= cutouts.fronts_only
    backdrops = np.flatnonzero(survey_of(level).parts == Part.BACKDROP)
    return Filter(
        int(Layer.VISIBLE),
        [instance for row in backdrops.tolist() for instance in scene.visible_instances(row)],
        seen_through(scene, are_clear, cutouts) if are_clear.any() else cutouts,
    )
