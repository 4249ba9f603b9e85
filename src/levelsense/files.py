"""The user's own files: text as people save it, and new files that are whole or not there."""

import json
import tomllib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from levelsense.errors import ArgumentError


def read_text(path: Path, most_bytes: int) -> str:
    """With its line ends as they are. An error calls the file "it", for the caller to name."""
    try:
        with path.open("rb") as file:
            data = file.read(most_bytes + 1)
    except (OSError, ValueError) as error:
        raise ArgumentError(f"cannot read it: {getattr(error, 'strerror', error)}") from error
    if len(data) > most_bytes:
        raise ArgumentError(f"it is over {most_bytes >> 20} MiB; split it")
    try:
        # By its byte order mark: Windows PowerShell and Excel write UTF-16.
        if "\0" not in (text := data.decode(json.detect_encoding(data))):
            return text
    except UnicodeError:
        pass
    raise ArgumentError('it is not UTF-8 text; save it as UTF-8 (in Excel, as "CSV UTF-8")')


def numbered_lines(path: Path, most_bytes: int) -> list[tuple[int, str]]:
    """Those of a JSONL file that are not blank."""
    try:
        text = read_text(path, most_bytes)
    except ArgumentError as error:
        raise ArgumentError(f"{path}: {error}") from error
    # Not `splitlines`, which also breaks at characters that a JSON string may hold.
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    bare = (each.strip("\ufeff \t") for each in lines)  # joined files have a mark each
    return [(number, line) for number, line in enumerate(bare, 1) if line]


def read_toml(path: Path, most_bytes: int = 2**20) -> dict[str, Any]:
    text = read_text(path, most_bytes).replace("\r\n", "\n").replace("\r", "\n")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise ArgumentError(
            f"it is not TOML: {error}. Use straight quotes, and single ones for Windows paths"
        ) from None


def write_new(path: Path, data: bytes) -> None:
    """It never replaces a file, and a full disk leaves no part of one."""
    try:
        file = path.open("xb")
        try:
            with file:
                file.write(data)
        except BaseException:
            path.unlink()
            raise
    except OSError as error:
        raise ArgumentError(f"cannot write {path}: {error.strerror}; give a new name") from error


def exists_as_spelt(folder: Path, path: str, spelling: Callable[[str], str]) -> bool:
    """Whether a relative path is there, when names are compared by their `spelling`."""
    first, _, rest = path.partition("/")
    try:
        inside = (each for each in folder.iterdir() if spelling(each.name) == first)
        named = [folder] if first == "." else list(inside)
    except OSError:
        return False
    return any(not rest or exists_as_spelt(each, rest, spelling) for each in named)
