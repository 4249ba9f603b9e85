"""The files that a catalog is exported to and imported from: CSV or JSON."""

import json
from pathlib import Path
from typing import Any

import msgspec

from levelsense.captions.rows import Row
from levelsense.captions.sheets import from_csv
from levelsense.editors.shared.files import write_atomically
from levelsense.errors import ArgumentError
from levelsense.files import read_text

FORMAT = 1

_MOST_BYTES = 64 * 2**20
_SHAPES = 'give an export, a list of {"asset": ..., "description": ...}, or {"Asset": "text"}'
_READ_KEYS = "asset", "description", "written_by", "model", "path", "key"


def to_json(rows: list[Row]) -> str:
    content = {"format": FORMAT, "assets": msgspec.to_builtins(rows)}
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"


def write_file(path: Path, text: str, *, replacing: bool) -> None:
    """A file that is there may hold edits that were never imported."""
    data = text.encode(errors="backslashreplace")
    try:
        if path.exists() and not replacing and path.read_bytes() not in (b"", data):
            raise ArgumentError(f"{path} exists; give a new name, or --force to replace it")
        write_atomically(path, [data])
    except OSError as error:
        raise ArgumentError(
            f"cannot write {path}: {error.strerror}; close it if it is open, or give another name"
        ) from error


def read_rows(path: Path) -> dict[str, Row]:
    """By where each is in the file."""
    text = read_text(path, _MOST_BYTES)
    return _from_json(text) if path.suffix.lower() == ".json" else from_csv(text)


def _from_json(text: str) -> dict[str, Row]:
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise ArgumentError(f"it is not JSON ({error}); {_SHAPES}") from None
    if isinstance(content, dict) and isinstance(_folded(content).get("assets"), list):
        if (found := _folded(content).get("format", FORMAT)) not in (FORMAT, str(FORMAT)):
            raise ArgumentError(f"it has format {found!r:.20}, not {FORMAT}; upgrade levelsense")
        content = _folded(content)["assets"]
    elif isinstance(content, dict):
        content = [{"asset": name, "description": said} for name, said in content.items()]
    if not isinstance(content, list):
        raise ArgumentError(f"it holds no descriptions; {_SHAPES}")
    return {f"entry {at}": _row(f"entry {at}", each) for at, each in enumerate(content, 1)}


def _row(where: str, entry: Any) -> Row:
    given = _folded(entry) if isinstance(entry, dict) else {}
    given = {"asset": given.get("name"), "written_by": given.get("described_by")} | given
    if "description" not in given:
        raise ArgumentError(f"{where} has no description; {_SHAPES}")
    values = {key: "" if given.get(key) is None else given[key] for key in _READ_KEYS}
    for key, value in values.items():
        if not isinstance(value, str):
            raise ArgumentError(f"{where}: {key} must be text, not {value!r:.40}; {_SHAPES}")
    return msgspec.convert({key: value.strip() for key, value in values.items()}, Row)


def _folded(values: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().casefold(): value for key, value in values.items()}


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values = dict(pairs)
    if repeated := [key for key, value in pairs if value not in [values[key]]]:
        raise ArgumentError(f"{repeated[0]!r:.80} is given twice; keep one of them")
    return values
