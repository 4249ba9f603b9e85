"""The command that saves a level as a snapshot."""

import json
from pathlib import Path

import click

from levelsense.cli.progress import showing_progress
from levelsense.errors import printable


@click.command()
@click.argument("level")
@click.option("--output", required=True, type=Path, metavar="PATH", help="A new folder.")
@click.option("--unit", help="The file's unit: cm, m, or the metres in one unit.")
@click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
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
    if as_json:
        report = {"output": str(output), "objects": objects, **dict.fromkeys(WARNINGS), **cautions}
        click.echo(json.dumps(report))
        return
    click.echo(printable(f"wrote {output}: {objects:,} object{'s' * (objects != 1)}"))
    for header, words in cautions.items():
        click.echo(printable(f"@{header} {words}"))
