"""Which files a level may use. It could otherwise show any private picture, or any bytes."""

import os
from functools import cached_property
from pathlib import Path

_SETTINGS = "levelsense.toml"
OUT_OF_REACH = (
    f"is outside the level's folder; move it there, or put a {_SETTINGS} in a folder that has both"
)
PROJECT_FILES = _SETTINGS, "project.godot", "*.uproject", "ProjectSettings/ProjectVersion.txt"
_PICTURE_FOLDERS = {"textures", "texture", "tex", "materials"}


class Reach:
    """A level's folder, its project, and the buffers and the folder of textures just above it."""

    def __init__(self, folder: Path) -> None:
        self._folder = Path(os.path.realpath(folder))
        # Files that gave leave, or would: when one comes or goes, the level reads differently.
        self.grants: dict[Path, None] = {}

    def holds(self, path: Path) -> bool:
        target, above = Path(os.path.realpath(path)), self._folder.parent
        if target.is_relative_to(self._folder):
            return True
        if target.is_relative_to(above):
            first, *rest = target.relative_to(above).parts or ("",)
            if first.lower() in _PICTURE_FOLDERS if rest else first.lower().endswith(".bin"):
                return True
        shared = [each for each in self._folder.parents if target.is_relative_to(each)]
        found = [self._projects[each] for each in shared if each in self._projects]
        self.grants |= dict.fromkeys(found[:1] or [each / _SETTINGS for each in shared])
        return bool(found)

    @cached_property
    def _projects(self) -> dict[Path, Path]:
        return {
            folder: file
            for folder in self._folder.parents
            for pattern in PROJECT_FILES
            for file in folder.glob(pattern)
        }
