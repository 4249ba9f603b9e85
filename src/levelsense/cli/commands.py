"""Every command. Their modules import nothing heavy at the top, so that help is quick."""

from pathlib import Path

import click

from levelsense.cli.ask import ask
from levelsense.cli.atlas import atlas
from levelsense.cli.catalog import catalog
from levelsense.cli.evaluation import evaluation
from levelsense.cli.improving import gaps, loop
from levelsense.cli.install import install
from levelsense.cli.lab import lab
from levelsense.cli.notes import notes
from levelsense.cli.options import edits_option, json_option, profile_option, unit_option
from levelsense.cli.output import report
from levelsense.cli.override import override
from levelsense.cli.serve import serve
from levelsense.cli.snapshot import snapshot
from levelsense.cli.tools import tool_commands
from levelsense.cli.unreal import unreal
from levelsense.cli.usage import usage
from levelsense.errors import ArgumentError, writing_to


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="levelsense")
def levelsense() -> None:
    """Measure a game level and answer questions about it.

    LEVEL is a glTF, USD, OBJ, FBX or .blend file, a snapshot, the folder of an Unreal project, or
    one of the words blender and demo.
    """


for _command in tool_commands():
    levelsense.add_command(_command)
levelsense.add_command(ask)
levelsense.add_command(serve)
levelsense.add_command(snapshot)
levelsense.add_command(catalog)
levelsense.add_command(atlas)
levelsense.add_command(notes)
levelsense.add_command(lab)
levelsense.add_command(evaluation)
evaluation.add_command(gaps)
evaluation.add_command(loop)
levelsense.add_command(override)
levelsense.add_command(install)
levelsense.add_command(unreal)
levelsense.add_command(usage)


@levelsense.command()
@click.argument("level")
@unit_option
@edits_option
@profile_option
def mcp(level: str, unit: str | None, allow_edits: bool, profile: str) -> None:
    """Serve the tools over MCP, on standard input and output."""
    from levelsense.level.mirror import Mirror
    from levelsense.server import stdio
    from levelsense.server.profiles import PROFILES

    stdio.serve(Mirror(level, unit, allow_edits=allow_edits), PROFILES[profile])


@levelsense.command()
@click.option("--output", required=True, type=Path, metavar="FILE", help="A new .glb file.")
@json_option
def demo(output: Path, as_json: bool) -> None:
    """Write the demo level as a GLB file."""
    from levelsense.demo import build
    from levelsense.editors.shared.files import write_atomically

    if output.suffix.lower() != ".glb":
        raise ArgumentError(f"the demo is a GLB file; give a name that ends in .glb, not {output}")
    data = build()
    with writing_to(output):
        if output.exists() and output.stat().st_size and output.read_bytes() != data:
            raise ArgumentError(f"{output} exists and is not the demo; give a new name")
        write_atomically(output, [data])
    report({"output": str(output)}, [f"wrote {output}"], as_json)
