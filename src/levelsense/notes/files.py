"""Notes as text for version control: a line for each version, so that merges keep both sides."""

from pathlib import Path

import msgspec

from levelsense.errors import ArgumentError
from levelsense.files import numbered_lines
from levelsense.notes.book import add, history
from levelsense.notes.records import Note
from levelsense.store import database
from levelsense.store.owners import Owner

FORMAT = 1
_MOST_BYTES = 50 * 2**20


class _Heading(msgspec.Struct):
    levelsense_notes: int


def exported(owner: Owner) -> bytes:
    notes = sorted(history(owner), key=lambda each: (each.handle, each.edit, each.written))
    return msgspec.json.Encoder().encode_lines([_Heading(FORMAT), *notes])


def read_notes(path: Path) -> list[Note]:
    notes = []
    for number, line in numbered_lines(path, _MOST_BYTES):
        try:
            if line.startswith(("<<<<<<<", "=======", ">>>>>>>", "|||||||")):
                continue  # both sides of a merge are wanted
            if '"levelsense_notes"' not in line[:24]:
                notes.append(msgspec.json.decode(line, type=Note))
            elif (found := msgspec.json.decode(line, type=_Heading).levelsense_notes) > FORMAT:
                raise ArgumentError(f"{path} has format {found}, from a newer levelsense; upgrade")
        except (msgspec.DecodeError, RecursionError) as error:
            raise ArgumentError(
                f"line {number} of {path} is not a note ({error}); nothing was imported"
            ) from error
    return notes


def import_notes(owner: Owner, notes: list[Note]) -> int:
    """Returns how many versions were new."""
    with database.writing(owner.store) as store:
        return add(store, owner, notes)
