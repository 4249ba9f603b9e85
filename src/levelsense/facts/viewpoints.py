"""From the places and sizes that a caller gives to a camera."""

import re
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.errors import ArgumentError
from levelsense.facts.framing import Framed, framed_of
from levelsense.facts.front import GUESSED, front_of
from levelsense.level.revision import Revision
from levelsense.places.remarks import remark
from levelsense.places.resolve import VIEW, Place, resolve
from levelsense.spatial.extent import Part
from levelsense.spatial.survey import survey_of
from levelsense.view.camera import Camera

FOV, SIZE = 70.0, "640x360"
_LONGEST_SIDE = 4096
_MOST_PIXELS = 2560 * 1440


class Aim(NamedTuple):
    camera: Camera
    subject: Place | None = None
    framing: Framed | None = None
    is_fov_assumed: bool = False


def parse_size(size: str) -> tuple[int, int]:
    match = re.fullmatch(r"\s*([0-9]{1,5})\s*[x×,*]\s*([0-9]{1,5})\s*", size, re.IGNORECASE)
    width, height = (int(match[1]), int(match[2])) if match else (0, 0)
    if not 0 < width * height <= _MOST_PIXELS or max(width, height) > _LONGEST_SIDE:
        raise ArgumentError(
            f"size must be like 640x360, with at most the pixels of 2560x1440 "
            f"and no side over {_LONGEST_SIDE}, not {size!r:.60}"
        )
    return width, height


def parse_pixel(pixel: str, width: int, height: int) -> tuple[int, int]:
    number = r"\s*([0-9]{1,5})(?:\.[0-9]*)?\s*"
    match = re.fullmatch(rf"\s*[\[(]?{number}[, ]{number}[\])]?(?:px)?\s*", pixel[:80])
    if not match or int(match[1]) >= width or int(match[2]) >= height:
        raise ArgumentError(
            f"pixel must be x,y from 0,0 at the top left to {width - 1},{height - 1}, "
            f"not {pixel!r:.60}"
        )
    return int(match[1]), int(match[2])


def is_viewport(place: str) -> bool:
    return place.strip().casefold() == VIEW


def aim_at_target(level: Revision, target: str, fov: float | None, size: tuple[int, int]) -> Aim:
    from levelsense.view.framing.search import frame  # which loads numba

    if is_viewport(target):
        return aim_from(level, target, None, fov, size)
    if (place := resolve(level, target)).aim:
        return aim_from(level, target, None, fov, size)
    shot = frame(level, place, *size, fov)
    return Aim(shot.camera, place, framed_of(level, place, shot))


def aim_from(
    level: Revision, eye: str | None, look_at: str | None, fov: float | None, size: tuple[int, int]
) -> Aim:
    subject = None if look_at is None else resolve(level, look_at)
    if eye is None:
        boxes = subject.closed_box[None] if subject else _overview(level)
        return Aim(Camera.over(boxes, fov or FOV, *size), subject)
    point = subject.centre if subject else None
    if level.editor and is_viewport(eye):
        seen = level.editor.camera()
        if seen.is_orthographic:
            raise ArgumentError(
                "the editor's viewport is orthographic; switch it to perspective, or give mode=plan"
            )
        aim = seen.look_at if point is None else point
        camera = Camera.looking(seen.eye, aim, min(fov or seen.fov, 170), *size)
        return Aim(camera, subject, is_fov_assumed=not (fov or seen.fov_is_known))
    scene, stand = level.scene, resolve(level, eye)
    if stand.fixture is not None:
        fixture, direction = scene.fixtures[stand.fixture], scene.fixture_direction(stand.fixture)
        fov = fov or (fixture.angle if fixture.type == "perspective" else None)
        if point is None and direction is not None:
            point = stand.centre + direction
    if stand.aim:
        point, fov = stand.aim[0] if point is None else point, fov or stand.aim[1]
    if point is None and stand.object is not None and (front := front_of(level, stand.object)):
        point = _crown(stand.box) + front[0] * 2 * np.ptp(stand.box, axis=0).max()
        if front[1] == "convention":
            remark(f"{stand.handle} may face another way: {GUESSED}. look_at turns the eye")
    if point is None:
        raise ArgumentError(
            "eye needs a look_at, unless it has a front; give both, or no eye for a view from above"
        )
    start = stand.centre if stand.object is None else _outlook(stand.box, point)
    return Aim(Camera.looking(start, point, min(fov or FOV, 170), *size), subject)


def _crown(box: Array) -> Array:
    return np.append(box.mean(axis=0)[:2], box[1, 2] - 0.07 * np.ptp(box[:, 2]))


def _outlook(box: Array, point: Array) -> Array:
    """An object looks from near its top, and from just outside its box, so as not to see itself."""
    start = _crown(box)
    way = point - start
    with np.errstate(divide="ignore", invalid="ignore"):
        share = np.nanmin(np.abs((np.where(way > 0, box[1], box[0]) - start) / way), initial=np.inf)
    return start + way * 1.01 * share if share < 0.9 else start


def _overview(level: Revision) -> Array:
    """Boxes that outline the level: its objects' own, unless those are very many."""
    survey, bounds = survey_of(level), level.scene.objects.bounds
    rows = np.flatnonzero(survey.parts < Part.BACKDROP)
    return bounds[rows].clip(*survey.box) if 0 < len(rows) <= 20_000 else survey.box[None]
