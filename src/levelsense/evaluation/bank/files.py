"""Banks on disk: TOML as people write them, and JSON as they are generated."""

from collections import Counter
from pathlib import Path

import msgspec
from msgspec import structs

from levelsense.editors.shared.files import write_atomically
from levelsense.errors import ArgumentError
from levelsense.evaluation.bank.records import Bank, Question
from levelsense.evaluation.bank.written import bank_from
from levelsense.files import read_text, read_toml

GENERATED = "bank.json"
_MOST_BYTES = 8 * 2**20


def write_bank(bank: Bank, folder: Path) -> None:
    write_atomically(folder / GENERATED, [msgspec.json.format(msgspec.json.encode(bank), indent=1)])


def read_bank(path: Path) -> Bank:
    """A file, or the folder of a generated bank."""
    path = path / GENERATED if path.is_dir() else path
    try:
        if path.suffix.casefold() == ".json":
            bank = msgspec.json.decode(read_text(path, _MOST_BYTES), type=Bank)
        else:
            bank = bank_from(read_toml(path, _MOST_BYTES))
        if not bank.questions:
            raise ArgumentError("it has no questions; begin each with the line [[question]]")
        if (commonest := Counter(each.id for each in bank.questions).most_common(1)[0])[1] > 1:
            raise ArgumentError(
                f"several questions have the id {commonest[0]!r}; give each its own"
            )
        return Bank(tuple(_located(each, path.parent) for each in bank.questions), bank.about)
    except (ArgumentError, msgspec.DecodeError, RecursionError) as error:
        raise ArgumentError(f"{path}: {error}") from error


def _located(question: Question, folder: Path) -> Question:
    level = question.level
    if level.path == "demo":
        return question
    if not level.path.isprintable():
        raise ArgumentError(f"question {question.id!r}: write its level's path with / and not \\")
    given = level.path.replace("\\", "/")
    path = (Path.home() / given[2:] if given.startswith("~/") else folder / given).absolute()
    if not path.exists():
        raise ArgumentError(
            f"question {question.id!r}: there is no level {path}; paths start at the bank's folder"
        )
    return structs.replace(question, level=structs.replace(level, path=str(path)))
