"""Signs that a picture does not show what was meant."""

import numpy as np

from levelsense.arrays import Array
from levelsense.facts.seeing.sight import Sight
from levelsense.facts.view import Sought, Unseen
from levelsense.view.ownership.senses import atmosphere_of, is_ground

_SAMPLES = 2000
_MUCH, _NEARLY_ALL = 0.2, 0.9  # of the frame, and of an object's pixels


def unseen(sight: Sight, subject: int | None) -> Unseen | None:
    if subject is None or subject in sight.census.rows:
        return None
    return Unseen(
        handle=sight.scene.objects.handles.handle(subject),
        pixels_behind_glass=int(np.count_nonzero(sight.behind.owners == subject)),
    )


def sought(sight: Sight, target: str, rows: Array) -> Sought:
    pixels = sight.census.pixels[np.isin(sight.census.rows, rows)]
    return Sought(target=target, pixels=int(pixels.sum()), objects=len(pixels), of=len(rows))


def seen_from_behind(sight: Sight) -> str | None:
    """A large object that shows its back, like a meadow that looks the same from under it."""
    scene, mask = sight.scene, sight.mask
    pixels = (np.arange(_SAMPLES) * 0.6180339887 % 1 * len(mask.owners)).astype(int)
    hits, owners = mask.hits[pixels], mask.owners[pixels]
    rows, counts = np.unique(owners[(owners >= 0) & hits["is_back"]], return_counts=True)
    if not len(rows) or counts.max() < _MUCH * _SAMPLES:
        return None
    row = int(rows[counts.argmax()])
    hits = hits[owners == row]
    if hits["is_back"].mean() < _NEARLY_ALL or atmosphere_of(sight.level, row):
        return None
    slots = scene.instances.palettes[hits["instance"]] + scene.meshes.slots[hits["triangle"]]
    is_meant = all(scene.materials[each].double_sided for each in set(scene.slot_materials[slots]))
    is_under = (mask.camera.eye[2] < scene.objects.bounds[row, 1, 2]) and is_ground(
        sight.level, row, np.array([row]), mask.camera.eye[2]
    )
    return scene.objects.handles.handle(row) if is_under or not is_meant else None
