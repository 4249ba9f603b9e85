"""An agent that is a program of the user's. No text of ours passes through a shell to reach it."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import IO, NamedTuple

from levelsense.agent.offspring import APART, ending_with_its_offspring
from levelsense.errors import ArgumentError

_PLACEHOLDER = re.compile(r"\{([a-z_]+)\}")
_SHELLS = {"sh", "bash", "dash", "zsh", "fish", "cmd", "powershell", "pwsh", "wsl", "ssh"}
_BATCH = ".cmd", ".bat"  # Windows hands their arguments to cmd.exe
_SPECIAL = re.compile(r"[&|<>^%!\"'`$;\r\n]")
_MOST_BYTES = 2**20


class Ended(NamedTuple):
    status: int | None  # None if the time ran out
    output: str  # the last MiB of each
    errors: str


class Command:
    """A template such as `agent --prompt {question}`. Quotes group words; a backslash is itself.

    `texts` are the placeholders that take any text, and `paths` those that take a file of ours.
    """

    def __init__(self, template: str, texts: Collection[str], paths: Collection[str]) -> None:
        program, *self._arguments = _words(template)
        found = shutil.which(str(Path(program).expanduser()))  # on Windows, 3.11 takes no Path
        if found is None:
            raise ArgumentError(f"there is no program {program!r:.200}; give its full path")
        self._program, self.name = str(Path(found).absolute()), Path(found).stem
        self.uses = {name for each in self._arguments for name in _PLACEHOLDER.findall(each)}
        for name in self.uses - {*texts, *paths}:
            known = ", ".join(f"{{{each}}}" for each in (*texts, *paths))
            raise ArgumentError(f"the command has no placeholder {{{name}}}; there are {known}")
        self._has_shell = has_shell(found, self._arguments)
        for name in self.uses & set(texts) if self._has_shell else ():
            raise ArgumentError(
                f"this command would put {{{name}}} through a shell, as a .cmd file does too; "
                "leave it out, and the text comes on standard input or in its file"
            )
        # It runs in another folder, where a script that was named from this one is not.
        self._arguments = [
            str(Path(each).absolute()) if Path(each).suffix and os.path.isfile(each) else each  # noqa: PTH113
            for each in self._arguments
        ]

    def words(self, values: Mapping[str, str]) -> list[str]:
        for name in self.uses if self._has_shell else ():
            check_is_plain(values[name], "set TMP to a folder with a plain name")
        filled = (_PLACEHOLDER.sub(lambda found: values[found[1]], e) for e in self._arguments)
        return [self._program, *filled]


def has_shell(program: str, arguments: Collection[str]) -> bool:
    """On Windows a bare name, like `npx`, may be that of a batch file."""
    return any(map(_is_shell, [shutil.which(program) or program, *arguments]))


def check_is_plain(path: str, advice: str) -> None:
    if special := _SPECIAL.search(path):
        raise ArgumentError(f"a shell would act on the {special[0]!r} in {path}; {advice}")


def run_program(
    words: list[str],
    folder: Path,
    seconds: float,
    text: str = "",
    environment: Mapping[str, str] | None = None,
) -> Ended:
    """`text` is its standard input. Whatever it started ends with it, also on Ctrl-C."""
    inherited = {key: value for key, value in os.environ.items() if key != "OLDPWD"}
    # Files, since a pipe stays open for as long as any of its children has it.
    with (
        tempfile.TemporaryFile() as given,
        tempfile.TemporaryFile() as output,
        tempfile.TemporaryFile() as errors,
    ):
        given.write(text.encode(errors="replace"))
        given.seek(0)
        try:
            process = subprocess.Popen(
                words,
                cwd=folder,
                env={**inherited, "PWD": str(folder), **(environment or {})},
                stdin=given,
                stdout=output,
                stderr=errors,
                **APART,
            )
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", error)
            raise ArgumentError(f"{words[0]} cannot be started: {cause}") from error
        with ending_with_its_offspring(process):
            status = _status(process, time.monotonic() + seconds)
        return Ended(status, _tail(output), _tail(errors))


def _words(template: str) -> list[str]:
    reader = shlex.shlex(template, posix=True)
    reader.whitespace_split, reader.escape, reader.commenters = True, "", ""
    try:
        words = list(reader)
    except ValueError:
        raise ArgumentError("the command has a quote that is not closed") from None
    if not words:
        raise ArgumentError("the command is empty; give a program and its arguments")
    return words


def _is_shell(word: str) -> bool:
    name = PureWindowsPath(word).name.lower()
    return name.removesuffix(".exe") in _SHELLS or name.endswith(_BATCH)


def _status(process: "subprocess.Popen[bytes]", deadline: float) -> int | None:
    """It waits a little at a time, since Windows holds back Ctrl-C during a wait."""
    while process.poll() is None and (left := deadline - time.monotonic()) > 0:
        with suppress(subprocess.TimeoutExpired):
            process.wait(min(left, 0.2))
    return process.returncode


def _tail(file: IO[bytes]) -> str:
    file.seek(max(file.seek(0, os.SEEK_END) - _MOST_BYTES, 0))
    return file.read(_MOST_BYTES).decode("utf-8-sig", "replace").replace("\r\n", "\n")
