"""The connected pieces of meshes that have the shape of ground, wherever they lie.

Going by pieces, and not by objects, parts the land of a merged level from the trees on it.
"""

from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from levelsense.arrays import Array, determinants, starts_of
from levelsense.scene.columns import Layer, Meshes, Scene
from levelsense.scene.handles import mix
from levelsense.spatial.extent import Part
from levelsense.spatial.survey import Survey
from levelsense.spatial.terrain import names
from levelsense.spatial.terrain.raster import Placed, measure_pieces

_SLAB = 0.3  # of its width, the most height
_WIDE = 0.1  # of the level's width: what is so wide may be a merged level
_SHEET_TRIANGLES = 18  # a roof or a ramp has fewer


class Pieces(NamedTuple):
    placed: Placed
    measures: Array  # of raster.MEASURES
    objects: Array
    could_be_ground: Array
    is_named_land: Array
    is_named_water: Array
    is_relief: Array  # an open sheet that rises and falls


def pieces_of(scene: Scene, survey: Survey) -> Pieces:
    instances, assets = scene.instances, scene.objects.assets
    is_land = np.array([names.is_land(each.name) for each in scene.assets], bool)[assets]
    is_water = np.array([names.is_water(each.name) for each in scene.assets], bool)[assets]
    rows = _candidates(scene, survey, is_land)
    meshes = instances.meshes[rows]
    labels, counts = _split(scene.meshes, np.unique(meshes))
    starts, ends = starts_of(counts[meshes]), scene.meshes.triangle_starts
    placed = Placed(
        scene.meshes.positions,
        scene.meshes.triangles,
        instances.transforms,
        rows,
        np.column_stack([ends[meshes], ends[meshes + 1]]),
        determinants(instances.transforms[rows]) < 0,
        starts[:-1],
        labels,
    )
    measures = measure_pieces(placed, starts[-1])
    objects = np.repeat(instances.objects[rows], counts[meshes])
    plan = np.maximum(measures["up"], measures["down"])
    width, height = np.sqrt(plan), (measures["high"] - measures["low"])[:, 2]
    is_sheet = np.abs(measures["up"] - measures["down"]) > np.maximum(
        0.8 * plan, 0.45 * measures["area"]
    )
    is_relief = is_sheet & (measures["slopes"] > 5 * measures["walls"])
    is_main = (plan > 0.25 * np.prod(np.ptp(survey.box[:, :2], axis=0))) & (height < width)
    # The trees of a merged mesh bear its name too.
    is_large = plan >= 0.2 * np.bincount(objects, plan)[objects]
    is_named_land = is_land[objects] & is_large
    return Pieces(
        placed,
        measures,
        objects,
        could_be_ground=(height < _SLAB * width) | is_sheet | is_main | is_named_land,
        is_named_land=is_named_land,
        is_named_water=is_water[objects],
        is_relief=is_relief & (measures["triangles"] >= _SHEET_TRIANGLES),
    )


def _candidates(scene: Scene, survey: Survey, is_land: Array) -> Array:
    """The instances whose triangles are worth a look, which a million trees are not."""
    instances, sizes = scene.instances, scene.objects.sizes
    widths, heights = np.minimum(sizes[:, 0], sizes[:, 1]), sizes[:, 2]
    is_wide = widths > _WIDE * np.ptp(survey.box[:, :2], axis=0).min()
    is_sky = np.array([names.is_sky(each.name) for each in scene.assets], bool)
    is_sky = is_sky[scene.objects.assets] | (
        (survey.parts == Part.BACKDROP) & (heights > 0.45 * widths) & ~is_land
    )
    rows = np.flatnonzero(instances.layers & Layer.VISIBLE)
    owners = instances.objects[rows]
    is_open_tile = _are_open(scene.meshes)[instances.meshes[rows]] & (heights < 2 * widths)[owners]
    is_likely = (heights < _SLAB * widths) | is_wide | is_land
    return rows[(is_likely[owners] | is_open_tile) & ~is_sky[owners]]


def _are_open(meshes: Meshes) -> Array:
    """Whether each mesh's faces mostly look one way, as those of a solid cannot."""
    facing = np.add.reduceat(meshes.area_normals(), meshes.triangle_starts[:-1])
    return np.linalg.norm(facing, axis=1) / 2 > 0.45 * meshes.areas


def _split(meshes: Meshes, wanted: Array) -> tuple[Array, Array]:
    """Each triangle's piece within its mesh, and each mesh's number of pieces."""
    count = len(meshes.areas)
    mesh_of = np.repeat(np.arange(count, dtype=np.int32), np.diff(meshes.triangle_starts))
    chosen = np.flatnonzero(np.isin(mesh_of, wanted))
    # Flat shading and seams repeat vertices, so those in one place are one.
    places = np.repeat(np.arange(count, dtype=np.uint64), np.diff(meshes.vertex_starts))
    for column in (meshes.positions + np.float32(0)).view(np.uint32).T:
        places = mix(mix(places) + column)
    distinct, welded = np.unique(places, return_inverse=True)
    a, b, c = welded.astype(np.int32)[meshes.triangles[chosen]].T
    links = (np.ones(2 * len(a), bool), (np.concatenate([a, a]), np.concatenate([b, c])))
    components = connected_components(coo_array(links, shape=(len(distinct),) * 2), False)[1]
    keys = mesh_of[chosen].astype(np.int64) << 32 | components[a]
    pieces, piece_of = np.unique(keys, return_inverse=True)
    counts, labels = np.bincount(pieces >> 32, minlength=count), np.zeros(len(mesh_of), np.int32)
    labels[chosen] = piece_of - starts_of(counts)[mesh_of[chosen]]
    return labels, counts
