"""Copies of a level's files, which read as the level itself does."""

import os
import shutil
from pathlib import Path

import xxhash
from PIL import Image

from levelsense import demo, progress
from levelsense.editors.shared.reach import PROJECT_FILES
from levelsense.errors import LevelError
from levelsense.formats.readers import READERS
from levelsense.level.mirror import Mirror, _Held
from levelsense.level.revision import Revision
from levelsense.settings import LevelSettings

_SIDECARS = ".bin", ".glbin", ".glbuf", ".mtl", ".mtlx", ".ktx2", ".exr", ".hdr"


class Copy(Mirror):
    """It has the settings, the notes and the descriptions of its original, wherever it lies."""

    def __init__(self, path: Path, original: Revision) -> None:
        super().__init__(path, allow_edits=True)
        self.path, self._original = path, original

    def files(self) -> list[Path]:
        """All that it is read from, of the kinds that levels are made of.

        A level can name any file as a texture, and a night's folder gets passed around.
        """
        if self.path.is_dir():
            return sorted(each for each in self.path.rglob("*") if each.is_file())
        self.revision()
        kinds = {*READERS, *_SIDECARS, *Image.registered_extensions()}
        named = {Path(os.path.normpath(os.fsdecode(each))) for each in self._files}
        marks = {each for each in named if any(map(each.match, PROJECT_FILES))}
        return sorted(e for e in named if (e.suffix.lower() in kinds or e in marks) and e.is_file())

    def digest(self) -> str:
        hasher = xxhash.xxh3_128()
        for path in self.files():
            with path.open("rb") as file:
                while chunk := file.read(2**24):
                    hasher.update(chunk)
        return hasher.hexdigest()

    def copied_to(self, folder: Path) -> "Copy":
        """The files keep their places among each other."""
        progress.report(f"copying {self.path.name}")
        files = [each for each in self.files() if each.anchor == self.path.anchor]
        root = os.path.commonpath([self.path.parent, *files])
        for each in files:
            (folder / each.relative_to(root)).parent.mkdir(parents=True, exist_ok=True)
            # Without its mode: version control makes files read-only.
            shutil.copyfile(each, folder / each.relative_to(root))
        made = Copy(folder / self.path.relative_to(root), self._original)
        if _tally(self.revision()) != _tally(made.revision()):
            raise LevelError(
                f"a copy of {self.path.name} does not read as it does, since a file that it needs "
                "could not come along; export it as one GLB or USDZ file"
            )
        return made

    def _settings(self) -> LevelSettings:
        return self._original.settings

    def _open(self, settings: LevelSettings) -> _Held:
        held = super()._open(settings)
        held.revision.origin = self._original.origin
        return held


def _tally(level: Revision) -> tuple[int, int]:
    return len(level.scene.objects), sum(each.kind != "texture" for each in level.scene.skipped)


def source_of(original: Revision) -> Copy | None:
    """The user's own files, only to be read. The demo has none."""
    path = original.path
    return Copy(path.parent.resolve() / path.name, original) if path else None


def demo_in(folder: Path, original: Revision) -> Copy:
    folder.mkdir(parents=True)
    (folder / "demo.glb").write_bytes(demo.build())
    return Copy(folder / "demo.glb", original)
