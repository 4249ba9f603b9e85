"""One unchanging state of a level, and all that has been worked out about it."""

import copy
import threading
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from levelsense.arrays import Array
from levelsense.level.moments import Moment, moment_of
from levelsense.scene.columns import Scene
from levelsense.settings import LevelSettings
from levelsense.store import cache

if TYPE_CHECKING:
    from levelsense.bridge.editor import Editor
    from levelsense.formats.source import Source
    from levelsense.geometry.world import World

Fact = TypeVar("Fact")


class Posing(NamedTuple):
    base: "Revision"  # has the same objects, and its meshes come first
    instances: Array  # all that may differ from it


class Revision:
    def __init__(
        self, name: str, key: str, scene: Scene, settings: LevelSettings, path: Path | None
    ) -> None:
        self.path = path  # what it was read from; the demo has none
        self.origin = path  # whose store it has: for a working copy, the level that was copied
        self.map = ""  # which of a project's maps, where `path` is the project
        self.settings = settings
        self.name = name
        self.key = key  # names its files in the cache; a live level's lasts through edits
        self.scene = scene
        self.editor: Editor | None = None
        self.staleness: str | None = None  # why a live level's is not up to date, and its age
        self.shelf: str | None = key  # what `cached` facts are filed under, if they are kept
        self.heirlooms: dict[type, Any] = {}  # shared by the revisions of a live level
        self.read_again: Callable[[], Source] | None = None  # to play its animation
        self.moment: Moment | None = None  # of a revision that `at` gave
        self.still: Revision | None = None  # likewise: the level as it is with no time
        self.posed_from: Posing | None = None
        self._facts: dict[type, Any] = {}
        self._locks: dict[type, threading.Lock] = {}

    def at(self, seconds: float, clip: str | None = None) -> "Revision":
        """The level at a time in its animation. A handle means the same thing at every time."""
        moment = moment_of((self.still or self).scene.clips, seconds, clip)
        from levelsense.level.playback import playback_of

        return playback_of(self).at(moment)

    def aged(self, staleness: str) -> "Revision":
        """The same revision, with all that is known of it, marked as out of date."""
        marked = copy.copy(self)
        marked.staleness = staleness
        return marked

    def remembered(self, kind: type[Fact], work_out: Callable[[], Fact]) -> Fact:
        """Work a fact out once in this process, however many threads ask."""
        with self._locks.setdefault(kind, threading.Lock()):
            if kind not in self._facts:
                self._facts[kind] = work_out()
            return cast(Fact, self._facts[kind])

    def forget(self, kind: type) -> None:
        """A remembered fact that proved incomplete."""
        with self._locks.setdefault(kind, threading.Lock()):
            self._facts.pop(kind, None)

    def cached(self, kind: type[Fact], work_out: Callable[[], Fact]) -> Fact:
        """Work a fact out once, and keep it on disk for other processes."""
        return self.remembered(kind, lambda: self._filed(kind.__name__, kind, work_out, "levels"))

    def of_part(self, part: int, kind: type[Fact], work_out: Callable[[], Fact]) -> Fact:
        """A fact about one of many parts: kept only on disk, where it cannot crowd levels out."""
        return self._filed(f"{part}.{kind.__name__}", kind, work_out, "parts")

    def _filed(self, name: str, kind: type[Fact], work_out: Callable[[], Fact], where: str) -> Fact:
        if not self.shelf:
            return work_out()
        fact = cache.fetch(f"{self.shelf}.{name}", kind, where)
        if fact is None:
            fact = work_out()
            cache.keep(f"{self.shelf}.{name}", fact, where)
        return fact

    def inherited(
        self, kind: type[Fact], work_out: Callable[[tuple[Scene, Fact] | None], Fact]
    ) -> Fact:
        """As `cached`, for a fact that is quicker to work out from an earlier scene's."""
        fact = self.cached(kind, lambda: work_out(self.heirlooms.get(kind)))
        self.heirlooms[kind] = self.scene, fact
        return fact

    def of_meshes(self, kind: type[Fact], work_out: Callable[[], Fact]) -> Fact:
        """As `cached`, for a fact about `scene.meshes` alone, which most edits leave as it is."""
        meshes = self.scene.meshes
        return self.inherited(
            kind, lambda known: known[1] if known and known[0].meshes is meshes else work_out()
        )

    @property
    def world(self) -> "World":
        """The scene's instances, for rays and distances."""
        from levelsense.geometry.world import World
        from levelsense.scene.index import Index, build_index, moved_world

        def work_out() -> World:
            earlier = self.heirlooms.get(World)
            if not (world := earlier and moved_world(self.scene, *earlier)):
                index = self.inherited(Index, lambda known: build_index(self.scene, known))
                world = index.world(self.scene)
            self.heirlooms[World] = self.scene, world
            return world

        return self.remembered(World, work_out)
