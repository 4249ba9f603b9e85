"""Where the level really is: without its ground plane, its sky, and whatever strayed."""

from enum import IntEnum

import numpy as np

from levelsense.arrays import Array, area_normals, overlapping, top
from levelsense.catalog.words import words_of
from levelsense.scene.columns import Scene
from levelsense.spatial.strays import box_without_strays

_GROUND_WORDS = {"terrain", "landscape", "ground", "floor", "ceiling", "water", "ocean", "road"}
_SKY_WORDS = {"sky", "skybox", "skydome", "skysphere"}
_DOME_WORDS = {"dome", "sphere", "backdrop", "background", "hdri"}
_MOST_GROUND_PIECES = 4096  # whose triangles are looked at
_MOST_BACKDROPS = 16
_FEW_OBJECTS = 32  # a level of so few may be merged, with its strays inside a mesh
_MOST_TRIANGLES = 2_000_000


class Part(IntEnum):
    """What an object is to the level."""

    CONTENT = 0
    GROUND = 1
    BACKDROP = 2
    STRAY = 3


def find_extent(scene: Scene) -> tuple[Array, Array]:
    """The level's box (2, 3), and each object's `Part`, whatever unit it was read in."""
    from levelsense.spatial.unit_check import check_unit  # which needs `Part`

    box, parts = _extent(scene, 1.0)
    doubt = check_unit(scene, parts, box)
    return _extent(scene, doubt.factor) if doubt else (box, parts)


def _extent(scene: Scene, metre: float) -> tuple[Array, Array]:
    objects = scene.objects
    parts = np.zeros(len(objects), np.uint8)
    if not len(objects):
        return np.zeros((2, 3)), parts
    parts[_ground(scene, metre)] = Part.GROUND
    areas, is_sky = np.einsum("ij,ij->i", objects.sizes, objects.sizes, dtype=float), _skies(scene)
    parts[is_sky] = Part.GROUND  # even a small sky is never a landmark
    parts[_backdrops(scene, parts, areas, is_sky, metre)] = Part.BACKDROP
    rows = np.flatnonzero(parts != Part.BACKDROP)
    boxes = objects.bounds.take(rows, axis=0)
    box = box_without_strays(boxes, areas[rows], are_objects=True)
    inside = rows[overlapping(boxes, box)]
    if len(inside) <= _FEW_OBJECTS:
        box = _without_stray_triangles(scene, inside, box)
    parts[rows[~overlapping(boxes, box)]] = Part.STRAY
    return box, parts


def _named(scene: Scene, words: set[str]) -> Array:
    named = [not words.isdisjoint(words_of(asset.name)) for asset in scene.assets]
    return np.array(named)[scene.objects.assets]


def _skies(scene: Scene) -> Array:
    """By name, where that says no more: a `Sky_Tower` is a tower."""
    allowed = _SKY_WORDS | _DOME_WORDS | {"box", "mesh"}
    only = [
        all(w in allowed or len(w) < 3 or w.isdigit() for w in words_of(asset.name))
        for asset in scene.assets
    ]
    return _named(scene, _SKY_WORDS) & np.array(only)[scene.objects.assets]


def _ground(scene: Scene, metre: float) -> Array:
    """Slabs, and wide things that mostly face up."""
    sizes = scene.objects.sizes / metre
    widths, heights = np.minimum(sizes[:, 0], sizes[:, 1]), sizes[:, 2]
    # A floor lamp and a water tower are not ground, whatever their names.
    ground = (heights < 0.1 * widths) | (_named(scene, _GROUND_WORDS) & (heights < 0.7 * widths))
    wide = np.flatnonzero(~ground & (widths >= min(3 * np.median(widths), 20)) & (heights < widths))
    for row in wide[np.argsort(-widths[wide])[:_MOST_GROUND_PIECES]].tolist():
        normals = area_normals(*corners_of(scene, row, most=500).swapaxes(0, 1))
        area = np.linalg.norm(normals, axis=1).sum()
        is_sheet = abs(normals[:, 2].sum()) > 0.6 * area
        is_block = np.abs(normals[:, 2]).sum() > 0.6 * area and widths[row] > max(
            40, 3 * heights[row]
        )
        ground[row] = is_sheet or is_block
    return ground


def _backdrops(scene: Scene, parts: Array, areas: Array, is_sky: Array, metre: float) -> list[int]:
    """Ground planes and skies that dwarf all the smaller objects together."""
    objects, is_round = scene.objects, _named(scene, _DOME_WORDS | _SKY_WORDS - {"sky"})
    is_round |= _named(scene, {"sky"}) & _named(scene, {"box"})
    reaches = np.maximum(objects.sizes[:, 0], objects.sizes[:, 1])
    backdrops: list[int] = []
    for row in top(reaches, _MOST_BACKDROPS)[::-1].tolist():
        is_plane = parts[row] == Part.GROUND and reaches[row] > 50 * metre
        is_nameless = scene.assets[objects.assets[row]].is_nameless
        is_shell = reaches[row] / metre > (100 if is_round[row] else 500 if is_nameless else np.inf)
        if not (is_sky[row] or is_plane or is_shell):
            continue
        is_smaller = reaches < 0.9 * reaches[row]
        is_smaller[backdrops] = False
        rest = _rough_box(scene, np.flatnonzero(is_smaller), areas)
        if rest is None:
            continue
        dwarfs = reaches[row] / max(np.ptp(rest[:, :2], axis=0).max(), 1e-9)
        low, high = objects.bounds[row]
        encloses = (low[:2] < rest[0, :2]).all() and (high > rest[1]).all()
        if dwarfs > 0.5 if is_sky[row] else dwarfs > 4 and (is_plane or encloses):
            backdrops.append(row)
    return backdrops


def _rough_box(scene: Scene, rows: Array, areas: Array) -> Array | None:
    """Around a sample of the objects and the largest of them, strays aside."""
    rows = np.union1d(rows[:: len(rows) // 5000 + 1], rows[top(areas[rows], 64)])
    if not len(rows):
        return None
    return box_without_strays(scene.objects.bounds[rows], areas[rows], are_objects=True)


def _without_stray_triangles(scene: Scene, rows: Array, box: Array) -> Array:
    meshes = np.concatenate([scene.instances.meshes[scene.visible_instances(row)] for row in rows])
    if np.diff(scene.meshes.triangle_starts)[meshes].sum() > _MOST_TRIANGLES:
        return box
    corners = np.concatenate([corners_of(scene, row) for row in rows])
    a, b, c = corners.transpose(1, 0, 2)
    boxes = np.stack([np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)], axis=1)
    return box_without_strays(
        boxes, np.linalg.norm(area_normals(*corners.swapaxes(0, 1)), axis=1), are_objects=False
    )


def corners_of(scene: Scene, row: int, most: int = _MOST_TRIANGLES) -> Array:
    instances = scene.instances
    return np.concatenate(
        [
            scene.meshes.corners(instances.meshes[each], instances.transforms[each], most)
            for each in scene.visible_instances(row)
        ]
    )
