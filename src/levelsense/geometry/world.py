"""Queries on placed meshes, in batches and on every core."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from levelsense.arrays import Array, compose, spread
from levelsense.geometry import distances, frames, overlaps, rays, tiles
from levelsense.geometry.forest import Forest, kernel_rows
from levelsense.geometry.textures import NO_CUTOUTS, Cutouts
from levelsense.geometry.threads import in_parts

_NO_PAIRS = np.empty((0, 2), np.int32)
_WORTH_SORTING = 20_000  # instances: in smaller worlds everything is in cache anyway


class Filter(NamedTuple):
    """What a query may touch. An instance must share a bit with `layers`."""

    layers: int = 0xFF
    ignore: ArrayLike = ()  # instances
    cutouts: Cutouts = NO_CUTOUTS  # for closest points, a triangle goes by its middle


EVERYTHING = Filter()


class Nearest(NamedTuple):
    """Where nothing is in reach the distance is infinite, and the instance is -1."""

    distances: Array
    points: Array
    instances: Array
    triangles: Array


class Gaps(NamedTuple):
    """Zero where surfaces touch or cross, and infinite where they are out of reach."""

    distances: Array
    points_a: Array
    points_b: Array


class World(Forest):
    def cast(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        reach: ArrayLike = np.inf,
        *,
        only: Filter = EVERYTHING,
        own: ArrayLike = (0, 0),
        targets: Array | None = None,
    ) -> Array:
        """The closest `rays.HIT` of each ray; a miss has instance -1 and an infinite distance.

        Each argument has one row, or one for each ray. `own` is a range of instances, as a start
        and a stop, that the ray passes through: usually the object that it starts from.
        `targets` is such a range too: the only instances that it can hit, whatever their layers.
        """
        return self._trace(rays.CLOSEST, 1, origins, directions, reach, only, own, targets)[0][:, 0]

    def frame(self, camera: tiles.Pinhole, *, only: Filter = EVERYTHING) -> Array:
        """As `cast` through the middle of each pixel, top row first, but quicker."""
        hits = np.empty((camera.height, camera.width), rays.HIT)

        def search(start: int, stop: int) -> None:
            tile = tiles.new_tile()
            for index, ((tree, placed), ignored) in enumerate(self._searches(only.ignore)):
                sieve = rays.Sieve(only.layers, ignored, only.cutouts)
                arguments = (self.meshes, tree, placed.transforms, sieve, camera, index == 0)
                frames.trace_frame(*arguments, hits, tile, start, stop)

        in_parts(search, -(-camera.width // tiles.SIDE) * -(-camera.height // tiles.SIDE), 64)
        return hits.reshape(-1)

    def blocked(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        reach: ArrayLike = np.inf,
        *,
        only: Filter = EVERYTHING,
        own: ArrayLike = (0, 0),
        targets: Array | None = None,
        are_in_order: bool = False,
    ) -> Array:
        """Whether each ray hits anything at all, which is quicker to learn than what it hits.

        Rays `are_in_order` if each starts near the one before, as a picture's do.
        """
        arguments = (origins, directions, reach, only, own, targets, are_in_order)
        return self._trace(rays.ANY, 0, *arguments)[1] > 0

    def cast_through(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        reach: ArrayLike = np.inf,
        *,
        only: Filter = EVERYTHING,
        own: ArrayLike = (0, 0),
        targets: Array | None = None,
    ) -> tuple[Array, Array]:
        """Every surface that is crossed, as the ray's index and the hit, by ray and by distance."""
        ray, hits = self.crossings(origins, directions, reach, only=only, own=own, targets=targets)
        # A ray through an edge crosses the surface once, although both triangles report it.
        order = np.lexsort((hits["distance"], hits["instance"], ray))
        ray, hits = ray[order], hits[order]
        fresh = np.ones(len(ray), bool)
        fresh[1:] = (np.diff(ray) != 0) | (np.diff(hits["instance"]) != 0)
        fresh[1:] |= np.diff(hits["distance"]) > 1e-6
        ray, hits = ray[fresh], hits[fresh]
        order = np.lexsort((hits["distance"], ray))
        return ray[order], hits[order]

    def crossings(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        reach: ArrayLike = np.inf,
        *,
        only: Filter = EVERYTHING,
        own: ArrayLike = (0, 0),
        targets: Array | None = None,
        expected: int = 8,
    ) -> tuple[Array, Array]:
        """As `cast_through`, but quicker: in no order along a ray, and twice at an edge."""
        arguments = (origins, directions, reach, only, own, targets)
        hits, counts = self._trace(rays.ALL, expected, *arguments)
        if (most := int(counts.max(initial=0))) > expected:
            hits, counts = self._trace(rays.ALL, most, *arguments)
        slots, ray = spread(np.arange(len(counts)) * hits.shape[1], counts)
        return ray, hits.reshape(-1).take(slots)

    def nearest(
        self,
        points: ArrayLike,
        reach: ArrayLike = np.inf,
        *,
        only: Filter = EVERYTHING,
        targets: Array | None = None,
        planes: Array | None = None,
    ) -> Nearest:
        """The closest point of any surface to each point. `targets` are as for `cast`.

        With `planes`, normals, only the slice through each point is searched.
        """
        normals = kernel_rows(
            () if planes is None else np.broadcast_to(planes, np.shape(points)), float, 3
        )
        queries, ranges = kernel_rows(points, np.float64, 3), _ranges(targets)
        count = len(queries)
        squares, closest = np.full(count, np.square(reach), float), np.full((count, 3), np.nan)
        instances, triangles = np.full((2, count), -1, np.int32)
        found = (squares, closest, instances, triangles)

        def search(start: int, stop: int) -> None:
            for (tree, placed), ignored in self._searches(only.ignore):
                sieve, asked = (only.layers, ignored, only.cutouts), (queries, ranges, normals)
                arguments = (self.meshes, tree, placed.transforms, *sieve, *asked, found)
                distances.closest_to_points(*arguments, distances.new_stack(), start, stop)

        in_parts(search, count, smallest=256)
        lengths = np.where(instances < 0, np.inf, np.sqrt(squares))
        return Nearest(lengths, closest, instances, triangles)

    def gaps(
        self,
        a: ArrayLike,
        b: ArrayLike,
        reach: ArrayLike = np.inf,
        *,
        moves: Array | None = None,
        any_will_do: bool = False,
    ) -> Gaps:
        """The distance from surface to surface for each pair of instances.

        `moves` (N, 3, 4) asks what it would be if each of `a` were so moved in the world.
        With `any_will_do` it is that of the first two points found within reach, which is quicker.
        """
        first, second = self.instances(a), self.instances(b)
        count, pair = len(first.meshes), (first.meshes, second.meshes)
        placed = first.transforms if moves is None else compose(moves, first.transforms)
        squares, points = np.full(count, np.square(reach), float), np.full((2, count, 3), np.nan)
        transforms, found = (placed, second.transforms), (squares, points[0], points[1])

        def search(start: int, stop: int) -> None:
            stack = distances.new_stack()
            distances.closest_between_meshes(
                self.meshes, pair, transforms, any_will_do, found, stack, start, stop
            )

        in_parts(search, count, smallest=32)
        return Gaps(np.where(np.isnan(points[0, :, 0]), np.inf, np.sqrt(squares)), *points)

    def in_boxes(
        self, boxes: Array, *, only: Filter = EVERYTHING, wanted: Array | None = None
    ) -> tuple[Array, Array]:
        """Each box (N, 2, 3) with each instance whose own box touches it, of the `wanted` ones.

        Boxes are kept in float32 and rounded outward, so a few pairs may be a hair apart.
        """
        queries, found = kernel_rows(boxes, np.float64, 2, 3), {}
        mask = kernel_rows(() if wanted is None else wanted, np.bool_)

        def search(start: int, stop: int) -> None:
            stack = rays.new_scratch()[0]
            for part, ((tree, _), ignored) in enumerate(self._searches(only.ignore)):
                pairs, count = _NO_PAIRS, 16 * (stop - start) + 4096
                while count > len(pairs):
                    pairs = np.empty((count, 2), np.int32)
                    arguments = (tree, only.layers, ignored, mask, queries, pairs, stack)
                    count = overlaps.in_boxes(*arguments, start, stop)
                found[start, part] = pairs[:count]

        in_parts(search, len(queries), smallest=512)
        query, instance = np.concatenate([found[key] for key in sorted(found)]).T
        return query, instance

    def _trace(
        self,
        mode: int,
        capacity: int,
        origins: ArrayLike,
        directions: ArrayLike,
        reach: ArrayLike,
        only: Filter,
        own: ArrayLike,
        targets: Array | None,
        are_in_order: bool = False,
    ) -> tuple[Array, Array]:
        columns = (
            kernel_rows(origins, np.float64, 3),
            kernel_rows(directions, np.float64, 3),
            kernel_rows(reach, np.float64),
            kernel_rows(own, np.int32, 2),
        )
        (count,) = {len(column) for column in columns} - {1} or {1}
        if not (np.isfinite(columns[0]).all() and np.isfinite(columns[1]).all()):
            raise ValueError("rays must be finite")
        scattered = len(columns[0]) > 1000 and self.next_id > _WORTH_SORTING and targets is None
        order = (
            by_place(columns[0])
            if scattered and not are_in_order
            else np.arange(count, dtype=np.int32)
        )
        batch = rays.Rays(*columns, _ranges(targets), order)
        hits, counts = np.empty((count, capacity), rays.HIT), np.zeros(count, np.int32)
        searches = [
            (part.tree, rays.Sieve(only.layers, ignored, only.cutouts))
            for part, ignored in self._searches(only.ignore)
        ]

        def search(start: int, stop: int) -> None:
            scratch = rays.new_scratch()
            for tree, sieve in searches:
                rays.trace(
                    self.meshes, tree, batch, sieve, mode, hits, counts, scratch, start, stop
                )

        in_parts(search, count, smallest=1024)
        return hits, counts


def _ranges(targets: Array | None) -> Array:
    return _NO_PAIRS if targets is None else kernel_rows(targets, np.int32, 2)


def by_place(origins: Array) -> Array:
    """An order in which neighbouring rays follow each other, and so find their nodes in cache."""
    cells = np.zeros(len(origins), np.uint16)
    for column in origins.T[:2]:
        low, high = column.min(), column.max()
        cells = cells << 8 | ((column - low) * (255 / max(high - low, 1e-9))).astype(np.uint16)
    return np.argsort(cells, kind="stable").astype(np.int32)
