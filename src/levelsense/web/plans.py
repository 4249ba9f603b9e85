"""The page's plan: the ground at any scale, with roofs on or cut at a storey."""

from typing import Annotated, Any, TypeAlias

import numpy as np
from msgspec import Meta, Struct
from msgspec.structs import replace
from PIL import Image

from levelsense.arrays import Array, to_point
from levelsense.errors import ArgumentError
from levelsense.facts.plan_subject import subject_of
from levelsense.level.revision import Revision
from levelsense.spatial.bodies import DOWN, UP, bodies_of
from levelsense.spatial.space.spaces import Space, spaces_of
from levelsense.spatial.survey import survey_of
from levelsense.view.plan.paint import painted
from levelsense.view.plan.sampling import Samples, greenery_of, samples_of, what_is_mapped
from levelsense.view.plan.sheet import Sheet
from levelsense.view.plan.storeys import STOREY, Storey, floor_of, storey_among
from levelsense.web.studio import Metres, Studio

_Side: TypeAlias = Annotated[int, Meta(ge=16, le=1600)]
_WIDEST_OPENED = 1000.0  # metres, as is the next
_EYE_HEIGHT = 1.65
_MOST_ROOMS = 100
_MOST_LEAVES = 200


class Plan(Struct, kw_only=True):
    west: Metres
    north: Metres
    scale: Annotated[float, Meta(ge=1e-4, le=1e6)]  # metres in a pixel
    width: _Side
    height: _Side
    floor: Metres | None = None  # rooms are laid open at the storey nearest to it
    is_flat: bool = False  # or all is cut over that very floor, whatever rooms there are

    @property
    def sheet(self) -> Sheet:
        window = 0, 0, self.width, self.height
        return Sheet(self.width, self.height, window, self.scale, self.west, self.north, 1.0)


class Stand(Struct, kw_only=True):
    x: Metres
    y: Metres
    floor: Metres | None = None
    is_flat: bool = False


def plan(studio: Studio, asked: Plan) -> Image.Image:
    level = studio.shown
    return painted(level, asked.sheet, _samples(level, asked), [])[0]


def rooms(studio: Studio, asked: Plan) -> dict[str, Any]:
    """The floors that there are to choose from, and the rooms of the chosen one."""
    spaces = _spaces(studio.shown, asked.sheet.box)
    storey, floors = _storey(spaces, asked.floor), list[float]()
    step = STOREY * bodies_of(studio.shown).metre
    for space in sorted(spaces, key=lambda each: (each.room.kind == "yard", -each.room.area)):
        if all(abs(floor_of(space) - each) > step for each in floors):
            floors.append(floor_of(space))
    shown = sorted(storey.spaces if storey else [], key=lambda each: -each.room.area)
    return {
        "floors": sorted(floors),
        "main": storey and storey.floor,
        "rooms": [
            {"handle": each.handle, "position": to_point(each.room.middle), "area": each.room.area}
            for each in shown[:_MOST_ROOMS]
        ],
    }


def indoors(studio: Studio, _: None) -> dict[str, float | None]:
    """The floor at which a plan of the whole level is best cut, if any."""
    storey = subject_of(studio.shown, None, np.empty((0, 3)), must_open=False).storey
    return {"floor": storey and storey.floor}


def stand(studio: Studio, asked: Stand) -> dict[str, Any]:
    """Where the eye is of someone on what the plan shows there, or under it if that is a plant."""
    level, bodies = studio.shown, bodies_of(studio.shown)
    scale = 0.25 * bodies.metre
    west, north = asked.x - 8 * scale, asked.y + 8 * scale
    patch = Plan(west=west, north=north, scale=scale, width=16, height=16)
    samples = _samples(level, replace(patch, floor=asked.floor, is_flat=asked.is_flat))
    middle = tuple(side // 2 for side in samples.owners.shape)
    if samples.owners[middle] >= 0 and not samples.is_cut[middle]:
        start = np.array([asked.x, asked.y, samples.datum + samples.heights[middle] + scale])
        for _ in range(_MOST_LEAVES):
            hits = bodies.world.cast(start, DOWN[None], only=what_is_mapped(level))
            if (owner := bodies.owners(hits)[0]) < 0:
                break
            start += DOWN * hits["distance"][0]
            if not greenery_of(level)[owner]:
                return {"eye": to_point(start + UP * _EYE_HEIGHT * bodies.metre)}
            start += DOWN * 1e-3 * bodies.metre
    raise ArgumentError("there is nothing to stand on there; choose open floor")


def _samples(level: Revision, asked: Plan) -> Samples:
    sheet, storey = asked.sheet, None
    if asked.floor is not None:
        flat = Storey([], [], asked.floor)
        storey = flat if asked.is_flat else _storey(_spaces(level, sheet.box), asked.floor)
    return samples_of(level, sheet, storey, -np.inf)


def _spaces(level: Revision, box: Array) -> list[Space]:
    """None from so far that a room is a few pixels."""
    within = box[:, :2].clip(*survey_of(level).box[:, :2])
    if np.ptp(within, axis=0).max() > _WIDEST_OPENED * bodies_of(level).metre:
        return []
    return spaces_of(level).within(box)[0]


def _storey(spaces: list[Space], floor: float | None) -> Storey | None:
    if not spaces or floor is None:
        return storey_among(spaces, None) if spaces else None
    # Each building is cut at its own nearest storey.
    nearest = sorted(spaces, key=lambda each: abs(floor_of(each) - floor))
    wanted = {each.site: each for each in reversed(nearest)}
    storeys = [storey_among([each], each) for each in wanted.values()]
    return Storey(
        [space for each in storeys for space in each.spaces],
        [space for each in storeys for space in each.hidden],
        floor_of(nearest[0]),
    )
