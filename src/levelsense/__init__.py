"""Lets AI agents understand game levels by measuring them."""

import os
import sys
from typing import TYPE_CHECKING

from levelsense.errors import ArgumentError, LevelError, LevelsenseError

if TYPE_CHECKING:
    from levelsense.tools.level import Level

__all__ = ["ArgumentError", "LevelError", "LevelsenseError", "open"]

if sys.platform == "win32":
    import tempfile

    # Where Windows denies access to a folder, older Pythons try two billion names. numba would
    # hang so on every start, if we are installed for all users. Newer Pythons have this limit.
    tempfile.TMP_MAX = 20  # type: ignore[misc]


def open(
    level: str | os.PathLike[str], unit: str | float | None = None, *, allow_edits: bool = False
) -> "Level":
    """A file, a snapshot, an Unreal project, `blender` or `demo`. `unit` is cm, m or a factor.

    `place` works only with `allow_edits`.
    """
    from levelsense.tools.level import Level

    return Level(level, unit, allow_edits=allow_edits)
