"""Samples of the colours and materials of surfaces, textures included and lighting left out."""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, area_normals, determinants, lengths
from levelsense.geometry.kernel import kernel
from levelsense.geometry.rays import HIT
from levelsense.geometry.textures import Cutouts, is_cut_out
from levelsense.level.revision import Revision
from levelsense.level.textures import surfaces_of, textures_of
from levelsense.scene.columns import Layer
from levelsense.spatial.samples import running_areas
from levelsense.view.surface import surface_at

SAMPLES = 4096
_MOST_UNREAD = 0.2  # of the surface, with textures that cannot be decoded
_STRIDES = np.array([0.8191725134, 0.6710436067, 0.5497004779])  # which fill a cube evenly


class Swatches(NamedTuple):
    weights: Array  # which add up to one
    materials: Array
    colors: Array  # (N, 3) linear
    is_read: Array  # false where a texture cannot be decoded

    @property
    def known(self) -> tuple[Array, Array] | None:
        """The colours that were read and their weights, unless too many were not."""
        if self.weights[~self.is_read].sum() >= _MOST_UNREAD:
            return None
        weights = self.weights[self.is_read]
        return self.colors[self.is_read].astype(float).clip(0, 1), weights / weights.sum()


def swatches_of(level: Revision, rows: Array) -> Swatches | None:
    """Over the surfaces of some objects, by area."""
    instances, meshes = level.scene.instances, level.scene.meshes
    is_chosen = np.zeros(len(level.scene.objects) + 1, bool)
    is_chosen[rows] = True
    drawn = np.flatnonzero(is_chosen[instances.objects] & (instances.layers & Layer.VISIBLE != 0))
    # Any guess at an instance's growth will do, since each sample is weighed by its true one.
    growths = np.abs(determinants(instances.transforms[drawn])) ** (2 / 3)
    running = np.cumsum(meshes.areas[instances.meshes[drawn]] * growths)
    if not running[-1:].any():
        return None
    picked = np.searchsorted(running, (np.arange(SAMPLES) + 0.5) / SAMPLES * running[-1])
    shares, u, v = (np.arange(1, SAMPLES + 1)[:, None] * _STRIDES % 1).T
    before = running_areas(level)
    hits = np.zeros(SAMPLES, HIT)
    hits["instance"] = drawn[picked]
    hits["triangle"] = np.searchsorted(before, instances.meshes[drawn[picked]] + shares) - 1
    hits["u"], hits["v"] = np.where(u + v > 1, 1 - np.array([u, v]), [u, v])
    corners = meshes.positions[meshes.triangles[hits["triangle"]]]
    placed = corners @ instances.transforms[drawn[picked], :, :3].mT
    weights = _doubled_areas(placed) / (_doubled_areas(corners) * growths[picked]).clip(1e-30)
    return swatches_at(level, hits, weights)


def swatches_at(level: Revision, hits: Array, weights: Array | float = 1.0) -> Swatches | None:
    if not len(hits):
        return None
    scene, is_there = level.scene, np.empty(len(hits), bool)
    _mark_what_is_there(surfaces_of(level), hits, is_there)
    surface = surface_at(level, hits, np.tile([0.0, 0.0, -1.0], (len(hits), 1)))
    weights = is_there * surface.opacities.astype(float) * weights
    unread = set(textures_of(level).unreadable)
    is_read = np.array(
        [
            each.color_texture is None or scene.textures[each.color_texture].name not in unread
            for each in scene.materials
        ]
    )
    slots = scene.instances.palettes[hits["instance"]] + scene.meshes.slots[hits["triangle"]]
    materials, total = scene.slot_materials[slots], weights.sum()
    return (
        Swatches(weights / total, materials, surface.colors, is_read[materials]) if total else None
    )


def _doubled_areas(corners: Array) -> Array:
    return lengths(area_normals(*corners.swapaxes(0, 1)).astype(float))


@kernel
def _mark_what_is_there(skin: Cutouts, hits: Array, is_there: Array) -> None:
    """Asked as from behind, which leaves out toon outlines as well as the gaps between leaves."""
    for index in range(len(hits)):
        hit = hits[index]
        is_there[index] = not is_cut_out(skin, hit.instance, hit.triangle, hit.u, hit.v, True)
