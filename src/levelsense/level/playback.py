"""A level at other times. The file is read once more for the first, and nothing goes to disk."""

import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from levelsense.arrays import Array
from levelsense.formats.assemble import assemble
from levelsense.formats.axes import Conversion
from levelsense.formats.packing import mend_transforms
from levelsense.formats.posing import named_as, posed_scene, posed_source
from levelsense.formats.source import Player, Pose, Source
from levelsense.level.moments import Moment
from levelsense.level.revision import Posing, Revision
from levelsense.scene.columns import Scene

if TYPE_CHECKING:
    from levelsense.geometry.world import World

_CASTS_KEPT, _POSES_KEPT = 8, 3


class Cast:
    """One set of things on show, which any time that shows the same things is posed from."""

    def __init__(self, level: Revision, source: Source, player: Player) -> None:
        self.level, self.source, self.player = level, source, player
        self.conversion = Conversion(source, level.settings)
        placements = level.scene.instances.placements
        self.instance_of = np.full(len(source.placements.nodes), -1, np.int32)
        self.instance_of[placements] = np.arange(len(placements))
        self._is_absent = _are_absent(source.placements.transforms.copy())

    def shows(self, pose: Pose) -> bool:
        """It also mends the pose's flattened transforms, as assembly would."""
        return np.array_equal(_are_absent(pose.transforms), self._is_absent[pose.placements])


def _are_absent(transforms: Array) -> Array:
    return np.logical_or(*mend_transforms(transforms))


class _Derived(Revision):
    def __init__(self, still: Revision, scene: Scene) -> None:
        super().__init__(still.name, still.key, scene, still.settings, still.path)
        self.shelf, self.still, self.heirlooms = None, still, dict(still.heirlooms)
        self.origin = still.origin


class _Posed(_Derived):
    def __init__(self, cast: Cast, pose: Pose | None, moment: Moment) -> None:
        scene, moved = cast.level.scene, np.empty(0, np.int32)
        if pose:
            scene, moved = posed_scene(scene, pose, cast.instance_of, cast.conversion)
        super().__init__(cast.level.still or cast.level, scene)
        self.moment, self.heirlooms = moment, cast.level.heirlooms
        self.posed_from = Posing(cast.level, moved)

    @property
    def world(self) -> "World":
        from levelsense.geometry.world import World
        from levelsense.scene.index import grown
        from levelsense.scene.refitting import Refitter

        assert self.posed_from
        base, ids = self.posed_from

        def move() -> World:
            world, placed = base.world, self.scene.instances
            refitter = base.remembered(Refitter, Refitter)
            world = replace(world, meshes=grown(world.meshes, self.scene.meshes, refitter))
            return world.moved(ids, placed.transforms[ids], placed.bounds[ids], placed.meshes[ids])

        return self.remembered(World, move) if len(ids) else base.world


class Playback:
    def __init__(self, level: Revision) -> None:
        assert level.read_again
        source = level.read_again()
        assert source.player
        self._level, self._lock = level, threading.RLock()
        self.first = Cast(level, source, source.player())
        self._casts: deque[tuple[tuple[int, ...], Cast]] = deque(maxlen=_CASTS_KEPT)
        self._poses: deque[_Posed] = deque(maxlen=_POSES_KEPT)

    def at(self, moment: Moment) -> Revision:
        with self._lock:
            posed = next((each for each in self._poses if each.moment == moment), None)
            if posed is None:
                self._poses.append(
                    posed := _Posed(*self.pose(moment.clips, moment.seconds), moment)
                )
            return posed

    def pose(self, clips: tuple[int, ...], seconds: float) -> tuple[Cast, Pose | None]:
        """No pose, where the cast was made for this very time."""
        with self._lock:
            poses, misfit = dict[Player, Pose | Callable[[], Source]](), None
            for cast in self.first, *(cast for own, cast in self._casts if own == clips):
                pose = poses.get(cast.player) or cast.player.pose(clips, seconds)
                poses[cast.player] = pose
                if isinstance(pose, Pose):
                    if cast.shows(pose):
                        return cast, pose
                    misfit = cast, pose
            if misfit:
                cast, pose = misfit
                source, player = posed_source(cast.source, pose), cast.player
            else:
                read = poses[self.first.player]
                assert callable(read)
                source = read()
                assert source.player
                player = source.player()
            placements = replace(source.placements, transforms=source.placements.transforms.copy())
            scene = assemble(replace(source, placements=placements), self._level.settings)
            level = _Derived(self._level, named_as(scene, self._level.scene))
            self._casts.appendleft((clips, cast := Cast(level, source, player)))
            return cast, None


def playback_of(level: Revision) -> Playback:
    still = level.still or level
    return still.remembered(Playback, lambda: Playback(still))
