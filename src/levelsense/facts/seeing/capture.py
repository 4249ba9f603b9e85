"""Takes a picture, and tells what its mask holds."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from levelsense.arrays import Array, to_point
from levelsense.facts.camera import native_camera
from levelsense.facts.seeing.mishaps import seen_from_behind, sought, unseen
from levelsense.facts.seeing.pixel import pixel_at
from levelsense.facts.seeing.sight import Sight
from levelsense.facts.seeing.surroundings import surroundings_of
from levelsense.facts.seeing.table import Table, table_of
from levelsense.facts.things import heading_and_pitch
from levelsense.facts.view import Depth, View
from levelsense.level.descriptions import source_of
from levelsense.level.revision import Revision
from levelsense.level.textures import textures_of
from levelsense.view import diagrams, marks
from levelsense.view.camera import Camera
from levelsense.view.captures import save_capture
from levelsense.view.mask import Mask, cast_mask, solid_around
from levelsense.view.shading import shade

_SUMMARY_ROWS = 4
_MOST_ASSETS = 10


class Wishes(NamedTuple):
    mode: str
    is_final: bool
    lod: int
    rows: int  # of the table
    page: int
    subject: int | None  # the object that is looked at
    pixel: tuple[int, int] | None
    sought: tuple[str, Array] | None = None  # a target, and its objects


def capture(level: Revision, camera: Camera, wishes: Wishes) -> View:
    scene, mask = level.scene, cast_mask(level, camera)
    sight = Sight(level, mask)
    table = summary = table_of(sight, 3, _SUMMARY_ROWS)
    if wishes.lod < 3:
        table = table_of(sight, wishes.lod, wishes.rows, wishes.page, wishes.subject)
    picture, depth = _picture(sight, table, wishes)
    through, solid = sight.through(sight.behind.owners), solid_around(level, camera.eye)
    entries = [*summary.entries, *table.entries]
    authors = {each.described_by for entry in entries for each in entry.meanings}
    has_sky = any(each.atmosphere for each in entries)
    affects, lacks = surroundings_of(
        sight, bool(has_sky or table.sky or (through and through.sky_pixels))
    )
    heading, pitch = heading_and_pitch(camera.look_at - camera.eye)
    return View(
        image=str(save_capture(picture)),
        mode=wishes.mode,
        lod=wishes.lod,
        width=camera.width,
        height=camera.height,
        eye=to_point(camera.eye),
        look_at=to_point(camera.look_at),
        fov=camera.fov,
        heading=heading,
        pitch=pitch,
        native=native_camera(scene.frame, camera),
        sky_pixels=table.sky.pixels if table.sky else 0,
        void_pixels=_void_pixels(mask),
        sky=table.sky,
        objects=sight.owners(),
        assets=sight.by_name(sight.chief_assets(slice(None), _MOST_ASSETS)),
        summary=summary.entries,
        table=table.entries,
        table_pages=max(-(-len(sight.census.rows) // wishes.rows), 1) if wishes.lod == 0 else 1,
        rest=table.rest,
        through=through,
        affects=affects,
        lacks=lacks,
        enrichment=sorted(map(source_of, authors - {"built_in"})),
        unreadable_textures=tuple(textures_of(level).unreadable),
        inside=None if solid is None else scene.objects.handles.handle(solid),
        from_behind=seen_from_behind(sight),
        unseen=unseen(sight, wishes.subject),
        pixel=wishes.pixel and pixel_at(sight, *wishes.pixel),
        depth=depth,
        sought=wishes.sought and sought(sight, *wishes.sought),
    )


def _void_pixels(mask: Mask) -> int:
    """The horizon is level, so it runs between two rows."""
    camera, rows = mask.camera, np.arange(mask.camera.height) + 0.5
    above = np.count_nonzero(camera.through(np.zeros(len(rows)), rows)[:, 2] >= 0)
    return int(np.count_nonzero(mask.owners[above * camera.width :] < 0))


def _picture(sight: Sight, table: Table, wishes: Wishes) -> tuple[Image.Image, Depth | None]:
    """It enters its marks or its colours in the table."""
    level, mask = sight.level, sight.mask
    labels = table.labels.reshape(mask.camera.height, -1)
    if wishes.mode == "depth":
        picture, span = diagrams.depth_picture(mask)
        return picture, span and Depth(*span)
    if wishes.mode == "normal":
        return diagrams.normal_picture(level, mask), None
    if wishes.mode == "mask":
        colors = diagrams.COLORS[: len(table.keys)]
        for key, color in zip(table.keys, colors, strict=True):
            key.color = color
        colors += [diagrams.REST_COLOR, diagrams.SKY_COLOR]
        return diagrams.flat_picture(labels, colors), None
    if wishes.mode == "editor" and level.editor:
        camera = mask.camera
        view = (camera.eye, camera.look_at, camera.fov, camera.width, camera.height)
        return level.editor.capture(*view), None
    picture = shade(level, mask, wishes.is_final)
    if wishes.mode == "labeled":
        placed = marks.place_marks(labels, sight.footprints(table.labels, len(table.keys)))
        for number, (key, mark) in enumerate(zip(table.keys, placed, strict=True), 1):
            if mark:
                key.mark, key.mark_at = number, mark.spot
        picture = marks.draw_marks(picture, placed)
    return picture, None
