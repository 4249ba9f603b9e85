"""What a relation is measured to: objects, or a bare point."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from levelsense.arrays import Array, box_around, box_gaps, least_of_each, lengths, top
from levelsense.spatial.bodies import Bodies, Pairs
from levelsense.spatial.contact import tolerances
from levelsense.spatial.relations.sight import eyes_of
from levelsense.spatial.samples import surface_points

if TYPE_CHECKING:
    from levelsense.geometry.world import Gaps

POINT = -1  # as a pair's `b`: the point, or the anchor as a whole
_FEW_PAIRS = 4096


@dataclass(frozen=True)
class Anchor:
    bodies: Bodies
    rows: Array  # none for a point
    point: Array | None = None
    is_one_thing: bool = True  # as a house of many pieces is, and "a staircase" is not
    sets: tuple[Array, ...] = ()  # the members of each, where its things are groups or clusters

    @cached_property
    def box(self) -> Array:
        if self.point is not None:
            return np.stack([self.point] * 2)
        if len(self.rows) == 1:
            return self.bodies.bounds[self.rows][0]
        return box_around(self.bodies.bounds, self.rows)

    @property
    def centre(self) -> Array:
        return (self.box[0] + self.box[1]) / 2

    @property
    def count(self) -> int:
        return 1 if self.is_one_thing else len(self.sets) or len(self.rows)

    @property
    def can_be_measured(self) -> bool:
        return self.point is not None or len(self.rows) > 0

    @property
    def only_part(self) -> int:
        return int(self.rows[0]) if len(self.rows) == 1 else POINT

    def things(self) -> list["Anchor"]:
        if self.is_one_thing:
            return [self]
        return [Anchor(self.bodies, rows) for rows in self.sets or self.rows[:, None]]

    def eyes(self) -> Array:
        """Points (E, 3) from which it looks."""
        if self.point is not None:
            return self.point[None]
        eyes = eyes_of(self.bodies, self.rows[top(self.bodies.girths[self.rows], 5)])
        return eyes[0] if len(eyes) == 1 else eyes[:, 0]

    def some_points(self) -> Array:
        """Points (K, 3) that lie on it."""
        if self.point is not None:
            return self.point[None]
        rows = self.rows[:: len(self.rows) // 32 + 1]
        return surface_points(self.bodies, rows, 1 if len(rows) > 1 else 4).reshape(-1, 3)

    def pairs_with(self, rows: Array, margin: float, *, plumb: bool = False) -> Pairs:
        """Each of the rows with each part whose box is within the margin, or plumb with its own."""
        bodies = self.bodies
        is_from_rows = len(rows) < len(self.rows)
        few, many = (rows, self.rows) if is_from_rows else (self.rows, rows)
        boxes = bodies.bounds[few] if self.point is None else self.box[None].copy()
        if plumb:
            boxes[:, :, 2] = -1e30, 1e30
        if len(boxes) * len(many) <= _FEW_PAIRS:
            place, other = np.nonzero(box_gaps(boxes[:, None], bodies.bounds[many]) <= margin)
            other = many[other]
        else:
            place, other = bodies.around(boxes, margin, bodies.mask(many))
        pairs = Pairs(other, few[place] if self.point is None else np.full(len(other), POINT))
        pairs = pairs.swapped if is_from_rows else pairs
        return pairs.take(pairs.a != pairs.b)

    def box_gaps(self, pairs: Pairs) -> Array:
        if self.point is None:
            return self.bodies.box_gaps(pairs)
        return box_gaps(self.bodies.bounds.take(pairs.a, axis=0), self.box)

    def gaps(self, pairs: Pairs, reach: Array | float = np.inf) -> "Gaps":
        from levelsense.geometry.world import Gaps

        if self.point is None:
            return self.bodies.gaps(pairs, reach)
        points = np.tile(self.point, (len(pairs.a), 1))
        nearest = self.bodies.nearest_on(pairs.a, points)
        return Gaps(nearest.distances, nearest.points, points)

    def are_within(self, pairs: Pairs, reach: Array | float) -> Array:
        if self.point is None:
            return self.bodies.are_within(pairs, reach)
        return self.gaps(pairs).distances <= reach

    def closest(self, rows: Array, count: int) -> tuple[Pairs, Array]:
        """So many of the rows, nearest first, each with its nearest part; and their distances."""
        across = float(lengths(np.ptp(np.vstack([self.box, self.bodies.box]), axis=0))) + 1
        margin = across if len(rows) * max(len(self.rows), 1) <= _FEW_PAIRS else across / 4**7
        while True:
            pairs = self.pairs_with(rows, margin)
            pairs, distances = self.nearest_of(pairs, count)
            if margin >= across or (len(distances) == count and distances[-1] <= margin):
                return pairs, distances
            margin = distances[-1] if len(distances) == count else 4 * margin

    def nearest_of(
        self, pairs: Pairs, count: int, *, touch_alike: bool = False
    ) -> tuple[Pairs, Array]:
        """Measure in the order of their boxes, until no box is nearer than the last one wanted.

        A greater count gives the same ones first.
        """
        alike = np.zeros(len(pairs.a))
        if touch_alike and self.point is None:
            alike = tolerances(self.bodies, pairs)
        least = self.box_gaps(pairs)
        least[least <= alike] = 0
        order = np.argsort(least, kind="stable")
        pairs, least, alike = pairs.take(order), least[order], alike[order]
        distances, ranks = np.empty((2, len(least)))
        best, done, bound = order[:0], 0, np.inf
        while done < len(order) and least[done] < bound:
            batch = np.arange(done, done := min(done + max(done // 2, count) + 3, len(order)))
            gaps = distances[batch] = self.gaps(pairs.take(batch), bound + alike[batch]).distances
            ranks[batch] = np.maximum(np.where(gaps <= alike[batch], 0, gaps), least[batch])
            best = np.sort(least_of_each(pairs.a[:done], ranks[:done]))
            best = best[top(-ranks[best], count)]
            bound = ranks[best[-1]] if len(best) == count else np.inf
        return pairs.take(best), distances[best]

    def nearest_parts(self, rows: Array) -> tuple[Pairs, Array]:
        """Each of the rows, in their order, with its nearest part; and their distances."""
        if len(self.rows) <= 1:
            pairs = Pairs(rows, np.full(len(rows), self.only_part))
            return pairs, self.gaps(pairs).distances
        found = [Anchor(self.bodies, row[None]).closest(self.rows, 1) for row in rows]
        parts = np.array([pairs.a[0] for pairs, _ in found], int)
        return Pairs(rows, parts), np.array([distances[0] for _, distances in found])
