"""One view's mask, and how well it shows each object."""

import io
from functools import cached_property

import numpy as np

from levelsense.arrays import Array, centred_in, to_point, top
from levelsense.atlas.keys import keys_of, number_of
from levelsense.atlas.records import HEIGHT, PIXELS, WIDTH, Pose, Spot
from levelsense.facts.atlas import Shown
from levelsense.facts.seeing.areas import area_fields
from levelsense.facts.seeing.sight import Sight
from levelsense.level.revision import Revision
from levelsense.spatial.bodies import UP, bodies_of
from levelsense.spatial.changes.pairing import key_of
from levelsense.view.mask import cast_mask
from levelsense.view.ownership.tally import census_of
from levelsense.view.shading import shade
from levelsense.view.shading.rig import rig_for

LEAST_PIXELS = 4  # for an object to count as seen

_MOST_ROWS = 24
_FAINT, _PLAIN = 0.0004, 0.2  # shares of the frame
_STRIDE = 23  # between the pixels that stand for the rest
_ROWS, _COLUMNS = np.divmod(np.arange(PIXELS), WIDTH)
_CENTRALITY = 1.6 - 1.3 * np.hypot(_COLUMNS / WIDTH - 0.5, (_ROWS / HEIGHT - 0.5) * 0.7) / 0.61


def prominence(shares: Array | float) -> Array:
    """From 0 for a speck to 1 for what fills the view."""
    return np.clip(np.log(np.maximum(shares, _FAINT) / _FAINT) / np.log(_PLAIN / _FAINT), 0, 1)


class Glance:
    """Arrays have an entry for each object in sight. What is behind glass is in sight too."""

    def __init__(self, level: Revision, pose: Pose) -> None:
        self.level, self.pose, self.bodies = level, pose, bodies_of(level)
        self.mask = cast_mask(level, pose.camera())
        self.sight = Sight(level, self.mask)
        owners = self.mask.owners.copy()
        owners[self.sight.behind.pixels[::2]] = self.sight.behind.owners[::2]
        self.census = census_of(owners, len(level.scene.objects))
        self.rows, self.pixels = self.census.rows, self.census.pixels
        self.seen = self.rows[self.pixels >= LEAST_PIXELS]
        self.sample = np.flatnonzero(np.isfinite(self.mask.hits["distance"][::_STRIDE])) * _STRIDE

    @cached_property
    def points(self) -> Array:
        """What the sample's pixels show."""
        ways = self.mask.camera.through(_COLUMNS[self.sample] + 0.5, _ROWS[self.sample] + 0.5)
        return self.pose.eye + ways * self.mask.hits["distance"][self.sample, None]

    def share_in(self, box: Array) -> float:
        return len(centred_in(self.points.T, box)) * _STRIDE / PIXELS

    @property
    def is_dull(self) -> bool:
        """Nearly all sky, or a wall before the nose."""
        if len(self.sample) * _STRIDE < 0.04 * PIXELS:
            return True
        distances = self.mask.hits["distance"][self.sample]
        return bool(np.quantile(distances, 0.8) < 1.1 * self.bodies.metre)

    @cached_property
    def shares(self) -> Array:
        """Of the frame, counting for less at its edges and from afar."""
        slots = self.census.slots + 1
        shares = np.bincount(slots, _CENTRALITY, len(self.rows) + 1)[1:] / PIXELS
        reaches = 14 * self.bodies.metre + 2.5 * self.bodies.longest[self.rows]
        return shares / (1 + (self._footprints["nearest"] / reaches) ** 2)

    @cached_property
    def _footprints(self) -> Array:
        return self.sight.footprints(self.census.slots, len(self.rows))

    @cached_property
    def focus(self) -> Spot:
        """The middle of what it shows."""
        if not len(self.sample):
            return Spot("", self.pose.look_at, self.bodies.metre)
        distance = float(np.median(self.mask.hits["distance"][self.sample]))
        centre = to_point(np.median(self.points, axis=0).round(2))
        return Spot("", centre, round(max(distance, 4 * self.bodies.metre), 2))

    def spot(self, row: int) -> Spot:
        """A terrain is no one place, so there it is the part in view."""
        key, size = int(keys_of(self.level).objects[row]), float(self.bodies.longest[row])
        if size > 40 * self.bodies.metre and self.bodies.sizes[row, 2] < size / 2:
            return self.focus._replace(key=key)
        handle = self.level.scene.objects.handles.handle(row)
        return Spot(handle, to_point(self.bodies.centres[row].round(2)), round(size / 2, 2), key)

    def signature(self) -> int:
        """Of the objects in it, their pixels, and the lights that reach them."""
        owners = key_of(keys_of(self.level).objects[self.rows], self.pixels)
        ways = np.array(self.pose.eye) - self.points if len(self.sample) else UP[None]
        normals = (ways / np.linalg.norm(ways, axis=1, keepdims=True)).astype(np.float32)
        rig = rig_for(self.level, np.array(self.pose.eye) - ways, normals)
        lights = rig.toward_sun, rig.sunlight, *rig.lamps[:4]
        return number_of(int(owners.sum()), [each.round(3).tolist() for each in lights])

    def table(self) -> list[Shown]:
        scene, table = self.level.scene, []
        for slot in top(self.pixels, _MOST_ROWS).tolist():
            row, area = self.rows[slot], area_fields(self._footprints[slot], self.mask.camera)
            asset = scene.assets[scene.objects.assets[row]].name
            handle, distance = scene.objects.handles.handle(row), round(area["distance"] or 0, 2)
            table.append(Shown(handle, asset, area["pixels"], area["where"], distance))
        return table

    def thumbnail(self) -> bytes:
        encoded = io.BytesIO()
        shade(self.level, self.mask).save(encoded, "JPEG", quality=85)
        return encoded.getvalue()
