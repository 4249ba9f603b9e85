"""`levelsense notes`: list, export and import what was remembered."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click
import msgspec

from levelsense.cli.subcommands import Said, subcommand
from levelsense.editors.shared.files import write_atomically
from levelsense.errors import ArgumentError, writing_to

if TYPE_CHECKING:
    from levelsense.level.revision import Revision


@click.group()
def notes() -> None:
    """List, export and import a level's notes."""


command = partial(subcommand, notes)


@command("list")
@click.option("--history", is_flag=True, help="Every version, and deleted notes too.")
def list_notes(level: "Revision", history: bool) -> Said:
    """Every note, the oldest first."""
    from levelsense.facts.notes import noted
    from levelsense.level.notes import notes_of, owner_of
    from levelsense.notes import book
    from levelsense.notes.records import LONGEST_TEXT
    from levelsense.phrasing.notes import note_lines

    found = [
        noted(level, n) for n in (book.history(owner_of(level)) if history else notes_of(level))
    ]
    lines = [line.text for note in found for line in note_lines(note, LONGEST_TEXT)]
    return {"notes": msgspec.to_builtins(found)}, lines or ["there are no notes"]


@command("export")
@click.option("--output", required=True, type=Path, metavar="FILE", help="A .jsonl file.")
def export_notes(level: "Revision", output: Path) -> Said:
    """Write them with their history, as text for version control."""
    from levelsense.level.notes import owner_of
    from levelsense.notes import book, files

    owner = owner_of(level)
    if output.exists() and not set(files.read_notes(output)) <= set(book.history(owner)):
        raise ArgumentError(f"{output} has notes that this level lacks; import it first")
    with writing_to(output):
        write_atomically(output, [files.exported(owner)])
    return {"output": str(output)}, [f"wrote {output}"]


@command("import")
@click.argument("file", type=Path)
def import_notes(level: "Revision", file: Path) -> Said:
    """Add the notes and edits of an export. Nothing is removed."""
    from levelsense.level.notes import owner_of
    from levelsense.notes import files

    added = files.import_notes(owner_of(level), files.read_notes(file))
    return {"added": added}, [f"added {added} notes and edits"]
