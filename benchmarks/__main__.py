"""The command that runs the sections and prints their table."""

import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

import click

from benchmarks import table
from benchmarks.bench import DUNGEON, Bench, Choice
from benchmarks.session import INTERFACES
from benchmarks.worlds import CORPUS, WORLDS
from levelsense.geometry.threads import WORKERS
from levelsense.tools.level import TOOLS

SECTIONS = (
    "rays",
    "distances",
    "edits",
    "load",
    "blender",
    "start",
    "server",
    "live",
    "pictures",
    "framing",
    "page",
    "atlas",
    "relations",
    "claims",
    "audit",
    "spaces",
    "tools",
    "growth",
)


def _narrowing(name: str, choices: list[str]):
    text = f"Only this {name}, in the sections tools and growth. May be repeated."
    return click.option(
        f"--{name}", f"{name}s", type=click.Choice(choices), multiple=True, help=text
    )


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(SECTIONS))
@click.option("--seed", type=click.IntRange(0), default=0, help="Another seed makes other worlds.")
@click.option(
    "--blender-python",
    metavar="PATH",
    help="A Python that can import bpy. By default uv provides one, which is a large download.",
)
@click.option(
    "--corpus",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help=f"A folder that has {DUNGEON}. Without it the dungeon is skipped.",
)
@_narrowing("world", [*WORLDS, *CORPUS])
@_narrowing("tool", [*TOOLS])
@_narrowing("interface", [*INTERFACES])
def main(
    sections: tuple[str, ...],
    seed: int,
    blender_python: str | None,
    corpus: Path | None,
    **choice: tuple[str, ...],
) -> None:
    """Measure levelsense and its peers on synthetic worlds: every section, or those named."""
    if corpus and not (corpus / DUNGEON).is_file():
        raise click.BadParameter(f"{corpus} has no {DUNGEON}", param_hint="--corpus")
    rows = []
    with tempfile.TemporaryDirectory(prefix="levelsense-", ignore_cleanup_errors=True) as folder:
        os.environ["LEVELSENSE_CACHE"] = str(Path(folder, "cache"))
        bench = Bench.prepared(Path(folder), seed, blender_python, corpus)
        bench = bench._replace(choice=Choice(**choice))
        for section in sections or SECTIONS:
            click.echo(f"measuring {section}", err=True)
            rows += import_module(f"benchmarks.sections.{section}").measure(bench)
    click.echo(f"Seed {seed}, {WORKERS} threads, {platform.system()} on {platform.machine()}.\n")
    own_tables = [each for each in rows if isinstance(each, str) and each]
    rows = [each for each in rows if isinstance(each, table.Row)]
    click.echo("\n\n".join([table.render(rows)] * bool(rows) + own_tables))


if __name__ == "__main__":
    main()
