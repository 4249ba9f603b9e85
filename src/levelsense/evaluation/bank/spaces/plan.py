"""The shortest ways for the capsule among rectangles on one floor, by a visibility graph.

Each rectangle grows by the capsule's radius into an octagon, which adds about 1 cm a corner.
"""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from levelsense.arrays import Array
from levelsense.evaluation.bank.spaces.shapes import Rectangle
from levelsense.evaluation.bank.spaces.site import RADIUS, Place

AXES = np.array([(1, 0), (0, 1), (0.5**0.5, 0.5**0.5), (0.5**0.5, -(0.5**0.5))]).T
_ANGLES = np.radians(np.arange(22.5, 360, 45))
OCTAGON = (RADIUS + 1e-4) / np.cos(np.pi / 8) * np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def crosses(starts: Array, ends: Array, rectangle: Rectangle) -> Array:
    """Whether the capsule meets the rectangle on each straight way."""
    x0, y0, x1, y1 = rectangle
    extent = np.array([(x0, y0), (x1, y0), (x1, y1), (x0, y1)]) @ AXES
    origin, way = starts @ AXES, (ends - starts) @ AXES + 1e-12
    a, b = (
        (extent.min(axis=0) - RADIUS - origin) / way,
        (extent.max(axis=0) + RADIUS - origin) / way,
    )
    return np.minimum(a, b).max(axis=1).clip(min=0) < np.maximum(a, b).min(axis=1).clip(max=1)


class Plan:
    def __init__(self, rectangles: Sequence[Rectangle], places: Sequence[Place]) -> None:
        """Distances are asked between `places`, by index."""
        bends = np.vstack([np.where(OCTAGON > 0, r[2:], r[:2]) + OCTAGON for r in rectangles])
        for each in rectangles:
            bends = bends[~crosses(bends, bends, each)]
        self.points = np.vstack([np.array(places)[:, :2], np.unique(bends.round(6), axis=0)])
        self.edges: Array = np.array(np.triu_indices(len(self.points), 1))
        self.edges = self.avoiding(rectangles)

    def avoiding(self, rectangles: Sequence[Rectangle]) -> Array:
        edges = self.edges
        for each in rectangles:
            starts, ends = self.points[edges]
            edges = edges[:, ~crosses(starts, ends, each)]
        return edges

    def distances(self, start: int, shut: Sequence[Rectangle] = ()) -> Array:
        """To every place, with the `shut` rectangles in the way too."""
        edges = self.avoiding(shut)
        lengths = np.linalg.norm(np.subtract(*self.points[edges]), axis=1)
        graph = coo_array((lengths, tuple(edges)), shape=(len(self.points),) * 2)
        return dijkstra(graph.tocsr(), directed=False, indices=[start])[0]
