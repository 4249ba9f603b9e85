"""Puts a plugin into an editor, or the skills into a project."""

import shutil
import tempfile
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import click

from levelsense.cli.options import json_option
from levelsense.cli.output import report
from levelsense.cli.progress import showing_progress
from levelsense.editors.copying import copy_plugin
from levelsense.editors.shared.files import write_atomically
from levelsense.errors import ArgumentError, writing_to

_MANIFEST = """schema_version = "1.0.0"
id = "levelsense"
version = "{version}"
name = "levelsense"
tagline = "Lets AI agents measure the open scene"
maintainer = "The levelsense project"
type = "add-on"
blender_version_min = "4.2.0"
license = ["SPDX:MIT"]

[permissions]
files = "Trades requests and snapshots through a private folder"
"""
_ENTRY = "from .blender.addon import register, serve, tick, unregister\n"


@click.group()
def install() -> None:
    """Put the plugin into an editor, or the Agent Skills into a project."""


@install.command()
@click.argument("project", default=".", type=click.Path(True, file_okay=False, path_type=Path))
@json_option
def skill(project: Path, as_json: bool) -> None:
    """Put both skills into PROJECT (default: here), and point to them in its AGENTS.md."""
    from levelsense.skills import install_skills

    changed = [str(each) for each in install_skills(project)]
    lines = [f"wrote {each}" for each in changed] or ["already current"]
    report({"changed": changed}, lines, as_json)


@install.command()
@click.option("--blender", "program", metavar="PATH", help="Which Blender. Default: the one found.")
@click.option("--zip", "archive", type=Path, metavar="FILE", help="Only write the add-on's file.")
@json_option
def blender(program: str | None, archive: Path | None, as_json: bool) -> None:
    """Install and enable the add-on in Blender 4.2 or later."""
    from levelsense.formats.blender.program import BlenderError, find_blender, run_task

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name, showing_progress():
        packed = _pack(folder := Path(name))
        if archive:
            _save(packed, archive)
            facts = {"output": str(archive)}
            lines = [f"wrote {archive}; in Blender's preferences choose Add-ons, Install from Disk"]
        else:
            try:
                facts = run_task(find_blender(program), folder, "install", packed, as_user=True)
            except BlenderError as error:
                raise BlenderError(f"cannot install the add-on: {error}") from error
            lines = [
                f"installed and enabled in Blender {facts['blender']}: {facts['folder']}",
                "Start Blender, then try: levelsense status blender",
                "If it was open, restart it and see that levelsense is ticked under Add-ons.",
            ]
    report(facts, lines, as_json)


def _pack(folder: Path) -> Path:
    from importlib.metadata import version

    copy_plugin("blender", package := folder / "levelsense")
    (package / "__init__.py").write_text(_ENTRY)
    (package / "blender_manifest.toml").write_text(_MANIFEST.format(version=version("levelsense")))
    return Path(shutil.make_archive(str(package), "zip", package))


def _save(packed: Path, archive: Path) -> None:
    if archive.suffix.lower() != ".zip":
        raise ArgumentError(
            f"the add-on is a ZIP file; give a name that ends in .zip, not {archive}"
        )
    with writing_to(archive):
        if archive.exists() and not _is_ours(archive):
            raise ArgumentError(f"{archive} exists and is not the add-on; give a new name")
        write_atomically(archive, [packed.read_bytes()])


def _is_ours(archive: Path) -> bool:
    if not is_zipfile(archive):
        return False
    with ZipFile(archive) as file:
        return {"blender/addon.py", "shared/ledger.py"} <= set(file.namelist())
