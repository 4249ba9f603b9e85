"""The user's git repository. All that we add is objects, passing worktrees and new branches."""

import os
import re
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from levelsense.agent.command import run_program
from levelsense.errors import ArgumentError, LevelsenseError
from levelsense.evaluation.improving.rules import PACKAGE, Change

_SECONDS = 600
_REDIRECTIONS = "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"
_SIGNATURE = {
    f"GIT_{role}_{key}": value
    for role in ("AUTHOR", "COMMITTER")
    for key, value in (("NAME", "levelsense eval loop"), ("EMAIL", "loop@levelsense.invalid"))
}


class GitError(LevelsenseError):
    """git refused."""


class Repository:
    def __init__(self, folder: Path) -> None:
        for name in filter(os.environ.get, _REDIRECTIONS):
            raise ArgumentError(f"{name} would point every worktree at your own; unset it")
        if not shutil.which("git"):
            raise ArgumentError("the loop needs git; install it, and put it on the PATH")
        try:
            self.root = Path(_git(folder, "rev-parse", "--show-toplevel")).resolve()
            self.head = self._git("rev-parse", "--verify", "HEAD^{commit}")
            self._git("cat-file", "-e", f"{self.head}:{PACKAGE}/evaluation/hosting.py")
        except LevelsenseError as error:
            raise ArgumentError(
                f"{folder} is not a git checkout of levelsense; give --repository ({error})"
            ) from error
        self._folder = self._git("rev-parse", "--absolute-git-dir")

    def tracked(self, paths: Collection[Path]) -> list[str]:
        """The committed files that are, or are in, any of these."""
        inside = [each.resolve() for each in paths if each.resolve().is_relative_to(self.root)]
        listed = ["ls-tree", "-r", "-z", "--name-only", self.head, "--", *map(str, inside)]
        return self._git(*listed).split("\0")[:-1] if inside else []

    @contextmanager
    def worktree(self, folder: Path, commit: str, without: Collection[str] = ()) -> Iterator[Path]:
        try:
            self._git("worktree", "add", "--detach", str(folder), commit)
            _hide(folder, without)
            for each in without:
                (folder / each).unlink()
            yield folder
        finally:
            # git will not remove one whose .git file is gone, but forgets one that is all gone.
            shutil.rmtree(folder, ignore_errors=True)
            with suppress(GitError):
                self._git("worktree", "remove", "--force", "--force", str(folder))

    def commit(self, folder: Path, parent: str, without: Collection[str], message: str) -> str:
        """Of the files as they lie, whatever was done to the worktree's index or its HEAD."""
        index = folder.with_suffix(".index")
        own = {"GIT_DIR": self._folder, "GIT_WORK_TREE": str(folder), "GIT_INDEX_FILE": str(index)}
        _git(folder, "read-tree", parent, **own)
        _hide(folder, without, **own)
        _git(folder, "add", "--all", **own)
        tree = _git(folder, "write-tree", **own)
        words = "commit-tree", "--no-gpg-sign", "-p", parent, tree
        return _git(self.root, *words, text=message, **_SIGNATURE)

    def changes(self, parent: str, commit: str) -> list[Change]:
        fields = self._git("diff-tree", "-r", "-z", "--no-renames", parent, commit).split("\0")[:-1]
        if fields and not re.fullmatch(r":\d{6} \d{6} \w+ \w+ \w", fields[0]):
            raise GitError("the list of changed files is over 1 MiB")
        return [
            Change(path, about.endswith("A"), about.split()[1])
            for about, path in zip(fields[::2], fields[1::2], strict=True)
        ]

    def save_patch(self, parent: str, commit: str, file: Path) -> None:
        self._git("diff-tree", "--patch", "--binary", f"--output={file}", parent, commit)

    def added_code(self, parent: str, commit: str) -> str:
        patch = self._git("diff-tree", "-p", "--text", parent, commit, "--", f"{PACKAGE}/*.py")
        return "\n".join(each for each in patch.splitlines() if each.startswith("+"))

    def new_branch(self, name: str, commit: str) -> None:
        """git refuses if it exists."""
        self._git("branch", "--no-track", name, commit)

    def _git(self, *words: str) -> str:
        return _git(self.root, *words)


def _hide(folder: Path, paths: Collection[str], **environment: str) -> None:
    """Has git overlook that they are missing."""
    text = "".join(f"{each}\0" for each in paths)
    _git(folder, "update-index", "--skip-worktree", "-z", "--stdin", text=text, **environment)


def _git(folder: Path, *words: str, text: str = "", **environment: str) -> str:
    """The user's hooks might do anything, such as push."""
    options = "-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false"
    ended = run_program(["git", *options, *words], folder, _SECONDS, text, environment)
    if ended.status != 0:
        raise GitError(f"git {words[0]} failed: {ended.errors.strip() or 'it ran out of time'}")
    return ended.output.rstrip("\n")
