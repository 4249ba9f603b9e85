"""What the overlays share. Labels are placed as they come, so what matters most is marked first."""

from collections import Counter
from typing import Any

import numpy as np

from levelsense.arrays import Array, to_point
from levelsense.facts.plan import Mark
from levelsense.level.revision import Revision
from levelsense.spatial.bodies import bodies_of
from levelsense.view.plan.drawing import Drawing
from levelsense.view.plan.sampling import Samples

MOST_PINS = 20  # of one overlay

_COVERED = 1.5  # metres under what is drawn, or over the cut


class Marker:
    def __init__(self, level: Revision, drawing: Drawing, samples: Samples) -> None:
        self.level, self.drawing, self.samples = level, drawing, samples
        self.bodies, self.box = bodies_of(level), drawing.sheet.box
        owners = samples.grid.resampled(samples.owners, drawing.sheet.grid(drawing.sheet.scale))
        self.pixels = np.bincount(owners[owners >= 0], minlength=len(self.bodies))  # by object
        self.seen = np.flatnonzero(self.pixels)
        self.marks: list[Mark] = []
        self.left_out = Counter[str]()
        self.unmeasured_sites = 0

    def add(self, handle: str, kind: str, label: str | None, point: Array, **more: Any) -> None:
        x, y = self.drawing.sheet.pixels(point).astype(int).tolist()
        place: dict[str, Any] = {"position": to_point(point), "pixel": (x, y)}
        self.marks.append(Mark(handle=handle, kind=kind, label=label, **place, **more))

    def is_on_map(self, point: Array) -> bool:
        return bool(((self.box[0] <= point) & (point <= self.box[1])).all())

    def are_hidden(self, points: Array) -> Array:
        """Under something, or on a storey that was cut away."""
        samples, slack = self.samples, _COVERED * self.bodies.metre
        cells, z = samples.grid.cells(*points.T[:2]), points[:, 2] - samples.datum
        cuts = np.inf if samples.cut_heights is None else samples.cut_heights[cells]
        is_under = (samples.owners[cells] >= 0) & (samples.heights[cells] > z + slack)
        return is_under | (z > cuts + slack)
