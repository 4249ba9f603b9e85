"""The commands for Unreal: installing the plugin, and exporting a whole map."""

from pathlib import Path

import click

from levelsense.cli.install import install
from levelsense.cli.options import json_option
from levelsense.cli.output import report
from levelsense.cli.progress import showing_progress


@install.command("unreal")
@click.argument("project", type=Path)
@json_option
def install_unreal(project: Path, as_json: bool) -> None:
    """Put the plugin into a project of Unreal 5.4 or later, or upgrade it."""
    from levelsense.bridge.unreal import installing
    from levelsense.bridge.unreal.project import Project

    found = Project(project)
    changed = installing.install(found)
    lines = [f"{'installed' if changed else 'already current:'} {found.plugin}"]
    if changed:
        lines.append("Start or restart the editor, and run Tools > levelsense Self-Check once.")
    lines.append(f'With the editor open, try: levelsense status "{found.folder}"')
    report({"folder": str(found.plugin), "changed": changed}, lines, as_json)


@click.group()
def unreal() -> None:
    """Work with an Unreal project."""


@unreal.command()
@click.argument("project", type=Path)
@click.argument("name", metavar="MAP")
@click.option("--output", required=True, type=Path, metavar="PATH", help="A new folder.")
@click.option(
    "--editor",
    envvar="LEVELSENSE_UNREAL",
    metavar="PATH",
    help="UnrealEditor, or its engine's folder.",
)
@click.option("--all-layers", is_flag=True, help="Load every data layer too.")
@click.option(
    "--timeout",
    type=click.FloatRange(0, 1e6, min_open=True),
    default=3600,
    metavar="SECONDS",
    help="Stop the editor after this long with no progress. Default: 3600.",
)
@json_option
def export(
    project: Path,
    name: str,
    output: Path,
    editor: str | None,
    all_layers: bool,
    timeout: float,
    as_json: bool,
) -> None:
    """Launch the editor unattended, and save a whole map as a snapshot, cell by cell.

    MAP is its name, or a path like /Game/Maps/Keep. Nothing in the project is saved.
    """
    from levelsense.bridge.unreal import exporting
    from levelsense.bridge.unreal.project import Project

    found = Project(project)
    path, program = found.map_path(name), exporting.editor_of(found, editor)
    with showing_progress():
        result = exporting.export(
            found, path, output.expanduser().absolute(), program, all_layers, timeout
        )
    lines = [f"wrote {output}: {result['actors']:,} actors of {path}"]
    if result["skipped"]:
        lines.append(f"not exported: {result['skipped']:,}, which levelsense status lists")
    if result["unknown"]:
        advice = "" if all_layers else "; if they are in unloaded data layers, add --all-layers"
        lines.append(
            f"actors that did not load, and whose places are unknown: {result['unknown']:,}{advice}"
        )
    report({"output": str(output), "map": path, **result}, lines, as_json)
