"""`levelsense atlas`: build a level's viewpoints, and see what they hold."""

from functools import partial
from typing import TYPE_CHECKING

import click
import msgspec

from levelsense.cli.progress import showing_progress
from levelsense.cli.subcommands import Said, subcommand
from levelsense.errors import ArgumentError

if TYPE_CHECKING:
    from levelsense.facts.atlas import AtlasStatus
    from levelsense.level.revision import Revision


@click.group()
def atlas() -> None:
    """Render a level's viewpoints once, for search-atlas."""


command = partial(subcommand, atlas)


@command("build")
@click.option("--spacing", type=float, metavar="METRES", help="Between viewpoints in the open.")
@click.option("--scheduler", metavar="ADDRESS", help="Of a Dask cluster, to build there.")
@click.option("--no-images", is_flag=True, help="Leave out the vectors for search by picture.")
@click.option("--no-captions", is_flag=True, help="Do not ask the vision model.")
def build(
    level: "Revision",
    spacing: float | None,
    scheduler: str | None,
    no_images: bool,
    no_captions: bool,
) -> Said:
    """Build the atlas, go on with it, or bring it up to date."""
    if spacing is not None and not 0.01 <= spacing <= 100_000:
        raise ArgumentError(f"--spacing must be from 0.01 to 100000 metres, not {spacing}")
    from levelsense.atlas.build import build_atlas

    with showing_progress():
        built = build_atlas(
            level,
            spacing=spacing,
            scheduler=scheduler,
            images=not no_images,
            captions=not no_captions,
        )
    work = f"rendered {built.rendered:,} viewpoints in {built.seconds:.1f} s"
    data = msgspec.to_builtins(built)
    return data.pop("atlas") | data, [work, *_lines(built.atlas), *built.remarks]


@command("status")
def status(level: "Revision") -> Said:
    """Its size, its coverage, and whether it is up to date."""
    from levelsense.atlas.stored import status_of

    return msgspec.to_builtins(found := status_of(level)), _lines(found)


@command("show")
@click.argument("viewpoint", type=int)
def show(level: "Revision", viewpoint: int) -> Said:
    """A viewpoint's pose, mask table and caption."""
    from levelsense.atlas.stored import stored_view
    from levelsense.phrasing.atlas import phrase_stored_view

    view = stored_view(level, viewpoint)
    return msgspec.to_builtins(view), str(phrase_stored_view(view)).splitlines()


def _lines(status: "AtlasStatus") -> list[str]:
    if not status.is_built:
        done = f"; {status.unindexed_tiles} tiles are done" * bool(status.unindexed_tiles)
        return [f"there is no atlas yet{done}; run: levelsense atlas build LEVEL"]
    return [
        f"{status.viewpoints:,} viewpoints in {status.tiles:,} tiles, at a spacing of "
        f"{status.spacing:g} m; {status.bytes / 1e6:.1f} MB",
        f"they see {status.objects_seen:,} of {status.objects:,} objects ({status.share_seen:.1%})",
        f"image vectors: {'yes' if status.has_image_vectors else 'no'}; "
        f"captions: {status.captions:,}",
        *["out of date: the level has changed; build it again"] * status.is_out_of_date,
    ]
