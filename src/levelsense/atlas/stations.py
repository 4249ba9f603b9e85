"""Where to stand in a tile: on every floor, and closer together where there is more to see."""

from collections.abc import Iterator

import numpy as np

from levelsense.arrays import Array, lengths, to_point
from levelsense.atlas.records import Pose, Purpose
from levelsense.atlas.tiling import SIDE, Job
from levelsense.catalog.natures import Nature
from levelsense.level.revision import Revision
from levelsense.spatial.bodies import DOWN, UP, Bodies, bodies_of
from levelsense.spatial.extent import Part
from levelsense.spatial.space.solids import solids_of
from levelsense.spatial.space.spaces import spaces_of
from levelsense.spatial.survey import survey_of
from levelsense.view.mask import solid_around

FOV = 85.0
_EYE, _HEADROOM, _ELBOW, _CLOSEST = 1.6, 1.75, 0.35, 1.8  # metres
_STEPS = 4  # that are tried in one spacing
_LEVEL_ENOUGH = 0.7  # the cosine of a floor's slope
_RICH = 5  # built assets in sight
_PITCH, _STOOP = -8.0, -35.0  # degrees, on foot and from the air
_UNTRODDEN = (Nature.TREE, Nature.PLANT, Nature.FIGURE)


def _way(headings: Array | float, pitches: Array | float) -> Array:
    turn, tilt = np.broadcast_arrays(np.radians(headings), np.radians(pitches))
    return np.stack([np.sin(turn) * np.cos(tilt), np.cos(turn) * np.cos(tilt), np.sin(tilt)], -1)


_AROUND = _way(np.arange(48) * 7.5 + 1, np.tile([0.0, -10, -22], 16))


def pose_of(eye: Array, look_at: Array, fov: float, purpose: Purpose) -> Pose:
    return Pose(to_point(eye.round(3)), to_point(look_at.round(3)), round(float(fov), 1), purpose)


def ground_poses(level: Revision, job: Job) -> Iterator[Pose]:
    bodies = bodies_of(level)
    feet, ranks = _floors(level, job)
    middles = _room_middles(level, job)
    eyes = np.concatenate([middles, feet[np.argsort(-ranks, kind="stable")]])
    eyes += UP * _EYE * bodies.metre
    gaps, is_free = _gaps(bodies, eyes, job.spacing)
    is_free[: len(middles)] = True
    chosen = np.empty((0, 3))
    for place in np.flatnonzero(is_free).tolist():
        eye, offsets = eyes[place], chosen - eyes[place]
        near = offsets[lengths(offsets * (1, 1, 2)) < 0.99 * gaps[place]]
        if len(near) and not bodies.world.blocked(eye, near, 1, only=bodies.drawn).all():
            continue
        if solid_around(level, eye) is not None:
            continue
        chosen = np.vstack([chosen, eye])
        # Neighbours look different ways, so that between them they miss no heading.
        count = 4 if gaps[place] > job.spacing else 6
        first = (eye[0] * 37 + eye[1] * 61) / job.spacing % 90
        for way in _way(first + np.arange(count) * 360 / count, _PITCH):
            yield pose_of(eye, eye + way * gaps[place], FOV, "ground")


def _floors(level: Revision, job: Job) -> tuple[Array, Array]:
    """Level surfaces with headroom, and for each how coarse a lattice it lies on."""
    solids, box = solids_of(level), survey_of(level).bounds
    bodies, count = solids.bodies, SIDE * _STEPS
    steps = np.indices((count, count)).reshape(2, -1).T
    plan = job.square[0] + (steps + 0.47) * job.spacing / _STEPS
    origins = np.column_stack([plan, np.full(len(plan), box[1, 2] + 2 * _HEADROOM * bodies.metre)])
    rays, hits = bodies.world.cast_through(origins, DOWN, only=bodies.drawn)
    owners, drops = bodies.owners(hits), hits["distance"]
    is_hard = ~(bodies.is_foliage[owners] | np.isin(solids.natures[owners], _UNTRODDEN))
    rays, hits, owners, drops = (each[is_hard] for each in (rays, hits, owners, drops))
    rooms = np.where(np.diff(rays, prepend=-1) == 0, np.diff(drops, prepend=0), np.inf)
    is_floor = (rooms > _HEADROOM * bodies.metre) & (
        np.abs(solids.bodies.scene.normals_at(hits)[:, 2]) > _LEVEL_ENOUGH
    )
    feet = origins[rays] + DOWN * drops[:, None]
    core = survey_of(level).box[:, :2] + np.array([[-1], [1]]) * job.spacing
    is_near = ((feet[:, :2] >= core[0]) & (feet[:, :2] <= core[1])).all(axis=1)
    is_floor &= is_near | (survey_of(level).parts[owners] != Part.BACKDROP)
    # A roof, or the top of a wall, is a floor too, but one that few will walk on.
    is_perch = np.isinf(rooms) & ~bodies.is_ground[owners]
    deepest = np.zeros(len(origins))
    np.maximum.at(deepest, rays, drops)
    is_perch &= drops < deepest[rays] - 2 * bodies.metre
    both = (steps[:, 0] | steps[:, 1] | count)[rays]
    ranks = both & -both
    is_floor &= ~is_perch | (ranks >= _STEPS // 2)
    return feet[is_floor], ranks[is_floor]


def _room_middles(level: Revision, job: Job) -> Array:
    spaces, (low, high) = spaces_of(level), job.square
    cores = spaces.sites.cores[..., :2]
    sites = np.flatnonzero(((cores[:, 0] <= high) & (cores[:, 1] >= low)).all(axis=1)).tolist()
    rooms = [space.room.middle for each in sites for space in spaces.site(each).spaces]
    middles = np.array(rooms).reshape(-1, 3)
    return middles[((middles[:, :2] >= low) & (middles[:, :2] < high)).all(axis=1)]


def _gaps(bodies: Bodies, eyes: Array, spacing: float) -> tuple[Array, Array]:
    """How far each eye may be from the next, and whether there is room for a head there."""
    origins, ways = eyes.repeat(len(_AROUND), axis=0), np.tile(_AROUND, (len(eyes), 1))
    hits = bodies.world.cast(origins, ways, 2 * spacing, only=bodies.drawn)
    owners = bodies.owners(hits).reshape(-1, len(_AROUND))
    distances = np.minimum(hits["distance"], 2 * spacing).reshape(owners.shape)
    is_wild = bodies.is_foliage[owners] | (owners < 0) | bodies.is_ground[owners]
    assets = np.sort(np.where(is_wild, -1, bodies.scene.objects.assets[owners]), axis=1)
    variety = np.count_nonzero(np.diff(assets, axis=1, prepend=-1), axis=1)
    free = np.median(np.where(is_wild, 2 * spacing, distances)[:, ::3], axis=1)
    most = spacing * np.select([variety >= _RICH, variety > 1], [0.7, 1.0], 2.0)
    gaps = np.maximum(np.minimum(free, most), min(_CLOSEST * bodies.metre, spacing))
    return gaps, distances.min(axis=1) > _ELBOW * bodies.metre


def air_poses(level: Revision, job: Job) -> Iterator[Pose]:
    """Over each quarter of a tile: from four sides where something is built, else from one."""
    bodies, parts, half = bodies_of(level), survey_of(level).parts, SIDE * job.spacing / 2
    for turn, corner in enumerate(job.square[0] + half * np.indices((2, 2)).reshape(2, -1).T):
        box = np.column_stack([[corner, corner + half], bodies.box[:, 2]])
        rows = np.unique(bodies.around(box[None])[1])
        middle = np.append(corner + half / 2, box[1, 2] + 1)
        _, hits = bodies.world.cast_through(middle[None], DOWN, only=bodies.drawn)
        built = rows[(parts[rows] == Part.CONTENT) & ~bodies.is_foliage[rows]]
        if not (len(hits) or len(built)):
            continue
        floor = middle[2] - hits["distance"][-1] if len(hits) else bodies.bounds[built, 0, 2].min()
        middle[2] = floor + bodies.metre
        count = 4 if len(np.unique(bodies.scene.objects.assets[built])) > 2 else 1
        for way in _way(25 + 112.5 * turn + 90 * np.arange(count), _STOOP):
            if solid_around(level, eye := middle - way * 1.1 * half) is None:
                yield pose_of(eye, middle, FOV, "overview")


def whole_poses(level: Revision) -> Iterator[Pose]:
    box = survey_of(level).box
    middle, size = box.mean(axis=0), float(lengths(box[1] - box[0]))
    for pitch, distance, count in (-35, 0.7, 8), (-25, 0.45, 8), (-80, 0.8, 4):
        for way in _way(np.arange(count) * 360 / count, pitch):
            yield pose_of(middle - way * max(distance * size, 0.01), middle, FOV, "overview")
