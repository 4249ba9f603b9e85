"""The times at which to look at an animation, so that nothing happens between two of them."""

import time
from typing import NamedTuple

import numpy as np

from levelsense.arrays import CORNER_PICKS, Array, lengths, transform_points
from levelsense.errors import ArgumentError
from levelsense.formats.source import Pose
from levelsense.level.moments import moment_of
from levelsense.level.playback import Cast, playback_of
from levelsense.level.revision import Revision

LEAST_STEP, MOST_STEP = 0.01, 0.05  # metres that a thing may move: half its least side
MOST_SAMPLES, SECONDS = 2000, 10.0
_LONGEST_GAP = 0.0437  # seconds; no round number, so that a steady spin is never in step with it
_INSTANT = 1e-5  # seconds: what takes less is a cut, and passes through nothing


class Samples(NamedTuple):
    times: list[float]
    is_dense: bool  # if not, they are evenly spread, and something may happen between them


class _Marks(NamedTuple):
    seconds: float
    cast: Cast
    points: Array  # (N, 3) of the things that move, each measured in its own thing's steps


def sample_times(
    level: Revision, start: float, end: float, clip: str | None = None, rows: Array | None = None
) -> Samples:
    """From start to end, both included. Only the objects in `rows` are watched, if it is given."""
    first, last = (moment_of(level.scene.clips, each, clip) for each in (start, end))
    if start > end:
        raise ArgumentError(f"the span {start:g}..{end:g} runs backwards; give its start first")
    playback, start, end = playback_of(level), first.seconds, last.seconds
    watched = None if rows is None else level.scene.objects.handles.keys[rows]

    def marks(seconds: float) -> _Marks:
        cast, pose = playback.pose(first.clips, seconds)
        pose = pose or playback.pose(first.clips, seconds)[1]
        return _Marks(seconds, cast, _points(cast, pose, watched) if pose else np.empty((0, 3)))

    keys = playback.first.player.keys(first.clips).astype(float)
    steady = np.arange(start, end, max(_LONGEST_GAP, (end - start) / 20_000))
    waiting: list[float | _Marks] = []
    waiting += np.unique(np.r_[steady, keys[(keys > start) & (keys < end)], start, end])[
        :0:-1
    ].tolist()
    times, here, travelled, deadline = [start], marks(start), 0.0, time.monotonic() + SECONDS
    while waiting:
        if len(times) > MOST_SAMPLES or time.monotonic() > deadline:
            return Samples(np.linspace(start, end, 100).tolist(), is_dense=False)
        there = each if isinstance(each := waiting.pop(), _Marks) else marks(each)
        steps = _steps(here, there)
        if steps > 1 and there.seconds - here.seconds > _INSTANT:
            waiting += [there, (here.seconds + there.seconds) / 2]
            continue
        if travelled + steps > 1 and times[-1] != here.seconds:
            times.append(here.seconds)
            travelled = 0.0
        here, travelled = there, travelled + steps
    return Samples(times if times[-1] == end else [*times, end], is_dense=True)


def _steps(a: _Marks, b: _Marks) -> float:
    if a.cast is not b.cast or a.points.shape != b.points.shape:
        return np.inf
    return float(lengths(a.points - b.points).max(initial=0))


def _points(cast: Cast, pose: Pose, watched: Array | None) -> Array:
    """The corners of each moving mesh's box, or its vertices if it changes shape."""
    scene, source = cast.level.scene, cast.source
    ids = cast.instance_of[pose.placements]
    owners = np.where(ids < 0, -1, np.append(scene.instances.objects, -1)[ids])
    kept = np.flatnonzero(owners >= 0)
    if watched is not None:
        kept = kept[np.isin(scene.objects.handles.keys[owners[kept]], watched)]
    steps = (scene.objects.sizes[owners[kept]].min(axis=1) / 2).clip(LEAST_STEP, MOST_STEP)
    transforms = pose.transforms[kept] * (cast.conversion.unit / steps.astype(float))[:, None, None]
    rows = pose.placements[kept]
    # A copy in an instancer is followed by its box, since there may be very many.
    bends = np.isin(rows, list(pose.shapes)) & (source.placements.copies[rows] < 0)
    meshes, place = np.unique(source.placements.meshes[rows[~bends]], return_inverse=True)
    boxes = np.array([source.meshes[each].box for each in meshes]).reshape(-1, 2, 3)
    rigid = transforms[~bends]
    corners = boxes[:, CORNER_PICKS, [0, 1, 2]][place] @ rigid[:, :, :3].mT + rigid[:, None, :, 3]
    skins = [
        transform_points(transform, pose.shapes[row]().positions)
        for row, transform in zip(rows[bends].tolist(), transforms[bends], strict=True)
    ]
    return np.nan_to_num(np.concatenate([corners.reshape(-1, 3), *skins]))
