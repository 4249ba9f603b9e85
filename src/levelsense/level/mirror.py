"""Follows a level's files or its editor, and gives the revision that matches them now."""

import gc
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from levelsense.bridge import locate
from levelsense.editors.shared.files import DOCUMENT
from levelsense.errors import LevelError
from levelsense.formats import readers
from levelsense.formats.source import Source
from levelsense.level import stamps
from levelsense.level.quiet import read_when_quiet
from levelsense.level.revision import Revision
from levelsense.scene.columns import Scene
from levelsense.settings import LevelSettings, Player, parse_unit, settings_for
from levelsense.store import cache

if TYPE_CHECKING:
    from levelsense.editors.shared.records import Box
    from levelsense.level.live import Live

DEMO = "demo"


class _Manifest(Struct):
    """Which files a level was last read from. It is small and never stays mapped."""

    files: stamps.Stamps
    name: str


class _Held(NamedTuple):
    revision: Revision
    settings: LevelSettings
    files: stamps.Stamps


class Mirror:
    def __init__(
        self,
        level: str | os.PathLike[str],
        unit: str | float | None = None,
        *,
        allow_edits: bool = False,
    ) -> None:
        self.allows_edits = allow_edits
        self.label = os.fspath(level)
        self._is_blender = isinstance(level, str) and bool(locate.BLENDER.fullmatch(level))
        self._path = None if level == DEMO else Path(level).expanduser().absolute()
        if self._path and self._path.name == DOCUMENT:
            self._path = self._path.parent
        self._unit = None if unit is None else parse_unit(unit)
        self._lock = threading.Lock()
        self._held: _Held | None = None
        self._live: Live | None = None
        self._files: stamps.Stamps = {}  # those that it was last read from

    def revision(self, refine: "Box | None" = None) -> Revision:
        """`refine` is a box, in the editor's own frame, whose terrain is wanted in full detail."""
        with self._reading():
            if live := self._follow():
                revision = live.revision(refine)
                # Blender may have been busy opening another file.
                if not self._path or locate.is_still_open(self._path, revision.path):
                    return revision
            settings, held = self._settings(), self._held
            if not (held and held.settings == settings and stamps.are_current(held.files)):
                if held:  # so that two revisions are not in memory at once
                    held = self._held = None
                    gc.collect()  # its facts refer back to it, and hold files of the cache open
                held = self._held = self._open(settings)
            return held.revision

    def save(self, output: Path) -> str | None:
        """As a snapshot. Gives its staleness, if the editor did not answer."""
        from levelsense.bridge.link import Patience
        from levelsense.formats.snapshot import document, writer

        writer.check_is_free(output)
        with self._reading():
            staleness, folder = None, self._path
            if live := self._follow():
                saved, staleness = live.follower.current(patience=Patience(60, 86400))
                folder, settings = live.folder, live.settings(saved.about)
            elif folder and (folder / DOCUMENT).is_file():
                saved, settings = document.load(folder), self._settings()
            else:
                source, manifest = self._read(settings := self._settings())
                writer.save(output, settings, lambda to: writer.convert(source, manifest.name, to))
                return None
            writer.save(output, settings, lambda to: writer.copy(saved, folder, to))
            return staleness

    @contextmanager
    def _reading(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except (LevelError, OSError) as error:
                cause = error.strerror if isinstance(error, OSError) else error
                raise LevelError(f"cannot read {self.label}: {cause}") from error

    def _follow(self) -> "Live | None":
        followed = self._live.folder if self._live else None
        if self._is_blender:
            folder: Path | None = locate.bridge_of_blender(self.label, followed)
        else:
            folder = self._path and locate.bridge_of_path(self._path)
        if folder != followed:
            from levelsense.level.live import Live

            self._live, self._held = Live(folder, self._unit) if folder else None, None
        return self._live

    def _settings(self) -> LevelSettings:
        settings = settings_for(self._path) if self._path else LevelSettings()
        return replace(settings, unit=self._unit or settings.unit)

    def _open(self, settings: LevelSettings) -> _Held:
        reading = replace(settings, suppress=(), player=Player())
        level = stamps.digest(str(self._path), reading, stamps.code_digest())
        manifest, scene = cache.fetch(f"{level}.Manifest", _Manifest), None
        self._files = manifest.files if manifest else self._files
        if manifest and stamps.are_current(manifest.files):
            scene = cache.fetch(f"{level}.{stamps.digest(manifest)}.Scene", Scene)
        if manifest is None or scene is None:
            from levelsense.formats.assemble import assemble

            source, manifest = self._read(settings)
            scene, self._files = assemble(source, settings), manifest.files
            cache.forget(level)
            cache.keep(f"{level}.{stamps.digest(manifest)}.Scene", scene)
            cache.keep(f"{level}.Manifest", manifest)
        key = f"{level}.{stamps.digest(manifest)}"
        revision = Revision(manifest.name, key, scene, settings, self._path)
        revision.read_again = partial(self._read_again, settings, manifest)
        return _Held(revision, settings, manifest.files)

    def _read_again(self, settings: LevelSettings, manifest: _Manifest) -> Source:
        with self._reading():
            source, now = self._read(settings)
            if now != manifest:
                raise LevelError("it has just changed; ask again")
            return source

    def _read(self, settings: LevelSettings) -> tuple[Source, _Manifest]:
        if self._path is None:
            from levelsense import demo
            from levelsense.formats import gltf

            return gltf.read_bytes(demo.build(), None), _Manifest({}, DEMO)
        is_snapshot = self._path.is_dir()
        file = self._path / DOCUMENT if is_snapshot else self._path
        if not file.is_file():
            cause = "it is not a file" if self._path.exists() else "there is no such file"
            raise LevelError(
                f"{cause}; give a {', '.join(readers.READERS)} file, a snapshot, an Unreal "
                f"project, or the word blender or {DEMO}"
            )
        if is_snapshot:
            from levelsense.formats import snapshot

            read = partial(snapshot.read, self._path)
        else:
            read = partial(readers.read, file, settings)
        # A snapshot has checksums. A GLB has its length, unless an older one is being written over.
        is_sealed = is_snapshot or (file.suffix.lower() == ".glb" and not self._files)
        source, files = read_when_quiet(file, self._files, read, is_sealed=is_sealed)
        name = source.name if is_snapshot else os.fsencode(file.stem).decode(errors="replace")
        return source, _Manifest(files, name)
