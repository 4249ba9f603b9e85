"""Reads what an atlas holds: its state and its viewpoints."""

from contextlib import suppress

import numpy as np

from levelsense.arrays import Array
from levelsense.atlas.keys import keys_of
from levelsense.atlas.records import PIXELS, Index, Shot
from levelsense.atlas.shelf import shelf_of
from levelsense.errors import ArgumentError
from levelsense.facts.atlas import AtlasStatus, StoredView
from levelsense.level.revision import Revision

NO_ATLAS = "this level has no atlas yet; the user can run: levelsense atlas build LEVEL"


def is_out_of_date(level: Revision, index: Index) -> bool:
    return index.content != keys_of(level).content


def status_of(level: Revision) -> AtlasStatus:
    shelf, size = shelf_of(level), 0
    for path in shelf.files():
        with suppress(OSError):
            size += path.stat().st_size
    if (index := shelf.index()) is None:
        return AtlasStatus(is_built=False, unindexed_tiles=len(shelf.files("tile")), bytes=size)
    return AtlasStatus(
        is_built=True,
        is_out_of_date=is_out_of_date(level, index),
        viewpoints=len(index),
        tiles=len(index.tiles),
        spacing=index.spacing,
        objects=index.objects,
        objects_seen=index.seen,
        share_seen=round(index.seen / index.objects, 4),
        has_image_vectors=bool(index.vectors.size),
        captions=index.captions,
        bytes=size,
    )


def poses_of(level: Revision) -> tuple[Array, Array]:
    """By viewpoint number: eye, look_at and fov (N, 7), and each one's place in `PURPOSES`."""
    index = shelf_of(level).index()
    return (index.poses, index.purposes) if index else (np.empty((0, 7)), np.empty(0, np.uint8))


def stored_view(level: Revision, number: int) -> StoredView:
    shot = stored_shot(level, number)
    return StoredView(
        number=number,
        **shot.pose._asdict(),
        pixels=PIXELS,
        sky_pixels=shot.sky_pixels,
        objects=shot.objects,
        table=shot.table,
        caption=shot.caption,
    )


def stored_shot(level: Revision, number: int) -> Shot:
    if (index := shelf_of(level).index()) is None:
        raise ArgumentError(NO_ATLAS)
    if not 0 <= number < len(index):
        raise ArgumentError(f"there is no viewpoint {number}; give 0 to {len(index) - 1}")
    name = index.tiles[int(np.searchsorted(index.tile_starts, number, "right")) - 1]
    tile = shelf_of(level).tile(name)
    # By its pose, since a build that is under way may have made its tile again.
    for shot in tile.shots if tile else ():
        if shot.pose == index.pose(number):
            return shot
    raise ArgumentError("that viewpoint has left the cache; run: levelsense atlas build LEVEL")
