"""The command that saves a level as a snapshot."""

from pathlib import Path

import click

from levelsense.cli.options import json_option, unit_option
from levelsense.cli.output import report
from levelsense.cli.progress import showing_progress


@click.command()
@click.argument("level")
@click.option("--output", required=True, type=Path, metavar="PATH", help="A new folder.")
@unit_option
@json_option
def snapshot(level: str, output: Path, unit: str | None, as_json: bool) -> None:
    """Save a level as a folder that answers with no editor running."""
    from levelsense.facts.status import cautions_of
    from levelsense.gsdl.vocabulary import WARNINGS
    from levelsense.level.mirror import Mirror

    with showing_progress():
        staleness = Mirror(level, unit).save(output.expanduser().absolute())
        saved = Mirror(output).revision()
    cautions = cautions_of(saved.aged(staleness) if staleness else saved)
    objects = len(saved.scene.objects)
    data = {"output": str(output), "objects": objects, **dict.fromkeys(WARNINGS), **cautions}
    lines = [f"wrote {output}: {objects:,} object{'s' * (objects != 1)}"]
    lines += [f"@{header} {words}" for header, words in cautions.items()]
    report(data, lines, as_json)
