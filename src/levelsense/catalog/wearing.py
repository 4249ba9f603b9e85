"""Which objects are largely of some materials. A crate's iron bands do not make it iron."""

import numpy as np

from levelsense.arrays import Array, area_normals, determinants, lengths, starts_of
from levelsense.scene.columns import Layer, Scene

LEAST_SHARE = 0.3  # of an object's surface
_MOST_TRIANGLES = 500_000  # that are measured; beyond that, an even sample of each mesh


def wearing(scene: Scene, rows: Array, materials: Array) -> Array:
    """Whether each of the objects wears enough of the `materials`, which is a mask."""
    instances, meshes = scene.instances, scene.meshes
    starts = scene.objects.instance_starts
    owners, steps = _runs(starts[rows + 1] - starts[rows])
    parts = starts[rows][owners] + steps
    keys = instances.meshes[parts].astype(np.int64) << 32 | instances.palettes[parts]
    looks, look_of_part = np.unique(keys, return_inverse=True)
    shares = _shares(scene, looks >> 32, looks & 0xFFFFFFFF, materials)[look_of_part]
    scales = np.abs(determinants(instances.transforms[parts])) ** (2 / 3)
    areas = meshes.areas[instances.meshes[parts]] * scales
    areas *= instances.layers[parts] & Layer.VISIBLE != 0
    return np.bincount(owners, areas * (shares - LEAST_SHARE), len(rows)) > 0


def _shares(scene: Scene, placed: Array, palettes: Array, materials: Array) -> Array:
    """Of each mesh's surface, when it has this palette."""
    meshes = scene.meshes
    counts = np.diff(meshes.triangle_starts)[placed]
    strides = np.maximum(counts // max(_MOST_TRIANGLES // max(len(placed), 1), 16), 1) | 1
    looks, steps = _runs(-(-counts // strides))
    triangles = meshes.triangle_starts[placed][looks] + steps * strides[looks]
    areas = lengths(area_normals(*meshes.positions[meshes.triangles[triangles].T].astype(float)))
    worn = materials[scene.slot_materials[palettes[looks] + meshes.slots[triangles]]]
    whole = np.bincount(looks, areas, len(placed))
    return np.bincount(looks, areas * worn, len(placed)) / np.where(whole > 0, whole, 1)


def _runs(lengths: Array) -> tuple[Array, Array]:
    """For runs of these lengths, end to end: each element's run, and its place in that."""
    runs = np.repeat(np.arange(len(lengths)), lengths)
    return runs, np.arange(len(runs)) - starts_of(lengths)[runs]
