"""Which changes may be judged. Whatever could sway the judging itself is refused."""

import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase
from typing import NamedTuple

PACKAGE = "src/levelsense"
RULES = f"""- Files in {PACKAGE} and docs, README.md and CHANGELOG.md.
- New files in tests, named test_*.py. A test that exists stays as it is.
- Nothing in {PACKAGE}/evaluation, and no new code may refer to it or to a bank.

Any other change is refused, and the round is lost."""

_OPEN = f"{PACKAGE}/*", "docs/*", "readme.md", "changelog.md"
_PLAIN_MODES = "100644", "100755", "000000"  # the last is of a deleted file
_PEEKING = re.compile(r"levelsense(?:\.| import )evaluation|held_out|bank\.json")


class Change(NamedTuple):
    path: str
    is_new: bool
    mode: str


def objection(changes: Iterable[Change], added_code: str, banks: Collection[str]) -> str | None:
    """`banks` are the user's, as paths in the repository."""
    for change in changes:
        path = change.path.casefold()  # on Windows, Evaluation is evaluation
        name = path.rpartition("/")[2]
        if path.startswith(f"{PACKAGE}/evaluation") or change.path in banks:
            return f"it changed {change.path}, which is part of the judging"
        if change.mode not in _PLAIN_MODES:
            return f"{change.path} is a link or a repository"
        if path.startswith("tests/") and not change.is_new:
            return f"it changed or deleted {change.path}, and tests may only be added"
        is_test = path.startswith("tests/") and fnmatchcase(name, "test_*.py")
        is_open = any(fnmatchcase(path, each) for each in _OPEN)
        if not (is_test or is_open) or name.startswith(".git") or name == "conftest.py":
            return f"it changed {change.path}, which is outside what may change"
    if found := _PEEKING.search(added_code):
        return f"its code refers to {found[0]}, which is part of the judging"
    return None
