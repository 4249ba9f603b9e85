"""Has Blender write a snapshot of a file, and reads that."""

import os
import tempfile
from pathlib import Path

from levelsense import progress
from levelsense.editors.blender.blendfile import SIGNATURES
from levelsense.errors import LevelError
from levelsense.formats import snapshot
from levelsense.formats.blender.fbx import as_written
from levelsense.formats.blender.program import find_blender, run_task
from levelsense.formats.lfs import check_is_fetched
from levelsense.formats.source import Source


def read(path: Path) -> Source:
    is_fbx = path.suffix.lower() == ".fbx"
    _check_kind(path, is_fbx)
    program = find_blender()
    progress.report(f"reading {path.name} in Blender")
    with tempfile.TemporaryDirectory(prefix="levelsense-", ignore_cleanup_errors=True) as folder:
        written = Path(folder, "snapshot")
        others = run_task(program, Path(folder), "export", path.absolute(), written)
        source = snapshot.read(written)
    source.name = path.stem
    source.files = [Path(os.path.normpath(each)) for each in dict.fromkeys(others)]
    return as_written(source, path) if is_fbx else source


def _check_kind(path: Path, is_fbx: bool) -> None:
    """Spares a wrong file the start of Blender."""
    with path.open("rb") as file:
        start = file.read(4096)
    check_is_fetched(start)
    if not (b"FBX" in start if is_fbx else start.startswith(SIGNATURES)):
        raise LevelError(f"it is not {'an FBX' if is_fbx else 'a Blender'} file; save it again")
