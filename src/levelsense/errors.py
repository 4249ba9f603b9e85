"""The errors that users see. Each message is one line: the cause, then the next step."""

import errno
import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

_NO_ROOM = errno.ENOSPC, errno.EDQUOT, errno.EFBIG


class LevelsenseError(Exception):
    """Bad input. Anything else that is raised is a fault of ours."""


class LevelError(LevelsenseError):
    """The level, or its settings, cannot be read."""


class ArgumentError(LevelsenseError):
    """A tool was called with an argument that it cannot use."""


@contextmanager
def writing_to(path: Path) -> Iterator[None]:
    """Reports the system's refusal as the user's to mend."""
    try:
        yield
    except OSError as error:
        raise ArgumentError(f"cannot write {path}: {error.strerror}") from error


def disk_trouble(error: Exception) -> str | None:
    """A message, if the fault is that of a full or read-only disk and so not ours."""
    if not isinstance(error, OSError):
        return None
    cause = f"cannot write {error.filename or 'a file'}: {error.strerror}"
    # The second is `tempfile` finding no folder that it can write in.
    if error.errno in _NO_ROOM or (error.errno == errno.ENOENT and error.filename is None):
        return f"{cause}; make room on the disk, and try again"
    if error.errno in (errno.EACCES, errno.EROFS):
        return f"cannot use {error.filename or 'a file'}: {error.strerror}; check its permissions"
    return None


def printable(text: str) -> str:
    """With a JSON escape for whatever could start a line, hide text, or steer a terminal."""
    if text.isprintable():
        return text
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)


def json_line(value: object) -> str:
    """Letters of any script stay readable."""
    return printable(json.dumps(value, ensure_ascii=False))


def one_line(message: str) -> str:
    """A message may quote a level's own text, which is not to be trusted with its length."""
    return printable(message if len(message) <= 900 else f"{message[:600]} … {message[-290:]}")


def nearest(word: str, choices: Iterable[str], closeness: float = 0.6) -> list[str]:
    """The choices spelt most like `word`, best first, whatever their letter case."""
    spellings = {choice.casefold(): choice for choice in choices}
    matches = get_close_matches(word.casefold(), spellings, n=5, cutoff=closeness)
    return [spellings[match] for match in matches]


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """The end of a sentence that refuses `word`: a guess, or else a full stop."""
    guesses = nearest(word, choices)
    return f"; did you mean {guesses[0]}?" if guesses else "."


def check_keys(keys: Iterable[str], valid: Collection[str]) -> None:
    for key in keys:
        if key not in valid:
            guess, listed = did_you_mean(key, valid), ", ".join(valid)
            raise ArgumentError(f"there is no key {key!r:.40}{guess} The keys are {listed}")
