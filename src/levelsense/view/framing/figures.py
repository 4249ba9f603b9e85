"""What is looked at: the surfaces of some objects, or a box of empty space."""

import numpy as np

from levelsense.arrays import (
    CORNER_PICKS,
    Array,
    box_around,
    box_corners,
    lengths,
    spread,
    transform_points,
)
from levelsense.geometry.trees import build_instance_tree
from levelsense.geometry.world import World
from levelsense.spatial.bodies import Bodies
from levelsense.spatial.samples import surface_with_normals
from levelsense.view.mask import what_is_drawn

SPOTS = 48
_MOST_MEMBERS = 1000  # a larger set is outlined by its box, and seen by a sample of its members
_MOST_VERTICES = 1_000_000
_STRIDES = np.array([0.8191725134, 0.6710436067, 0.5497004779])  # which fill a cube evenly


class Things:
    """Objects, which do not hide each other."""

    def __init__(self, bodies: Bodies, rows: Array) -> None:
        self._bodies, self._is_member = bodies, bodies.mask(rows)
        self._drawn = what_is_drawn(bodies.level)
        sample = rows[:: -(-len(rows) // _MOST_MEMBERS)]
        instances = np.sort(bodies.instances(sample)[0])
        self.box = box_around(bodies.bounds, rows)
        is_all = len(sample) == len(rows)
        self.points = self._vertices(instances) if is_all else box_corners(self.box)
        self.spots, self._normals = self._spots(sample)
        meshes, placed = bodies.world.meshes, bodies.world.instances(instances)
        self._alone = World.of(meshes, placed, build_instance_tree(meshes, placed, instances))

    def _vertices(self, instances: Array) -> Array:
        meshes, placed = self._bodies.scene.meshes, self._bodies.scene.instances
        starts, stops = (meshes.vertex_starts[placed.meshes[instances] + end] for end in (0, 1))
        if (stops - starts).sum() > _MOST_VERTICES:
            return box_corners(placed.bounds[instances])
        return np.concatenate(
            [
                transform_points(transform, meshes.positions[start:stop])
                for transform, start, stop in zip(
                    placed.transforms[instances], starts, stops, strict=True
                )
            ]
        )

    def _spots(self, rows: Array) -> tuple[Array, Array]:
        """Points of the surface and their normals, more of them on the larger members."""
        running = np.cumsum(self._bodies.girths[rows].astype(float) ** 2 + 1e-30)
        picked = rows[np.searchsorted(running, (np.arange(SPOTS) + 0.5) / SPOTS * running[-1])]
        distinct, counts = np.unique(picked, return_counts=True)
        points, normals = surface_with_normals(self._bodies, distinct, SPOTS)
        turns, owners = spread(np.zeros_like(counts), counts)
        chosen = ((turns + 0.5) / counts[owners] * SPOTS).astype(int)
        return points[owners, chosen], normals[owners, chosen]

    def weights(self, rays: Array) -> Array:
        """How large each spot looks along its ray (N, SPOTS, 3)."""
        return np.abs(np.einsum("nki,ki->nk", rays, self._normals)) / lengths(rays) ** 3

    def depths(self, origins: Array, rays: Array) -> Array:
        """How far along each ray the figure begins, were it alone; infinite where it is missed."""
        return self._alone.cast(origins, rays, only=self._drawn)["distance"]

    def hiders(self, origins: Array, rays: Array) -> Array:
        """The other object that each ray meets first, or -1. The rays lead to the figure."""
        owners = self._bodies.owners(
            self._bodies.world.cast(origins, rays, 1.001, only=self._drawn)
        )
        return np.where(self._is_member[owners], -1, owners)


class Volume:
    """A box that may be turned. What is in it does not hide it."""

    def __init__(self, bodies: Bodies, centre: Array, axes: Array, sides: Array) -> None:
        self._bodies, self._centre, self._axes, self._halves = bodies, centre, axes, sides / 2
        self.points = centre + (CORNER_PICKS - 0.5) * sides @ axes
        self.box = np.stack([self.points.min(axis=0), self.points.max(axis=0)])
        self.spots = centre + (np.arange(1, SPOTS + 1)[:, None] * _STRIDES % 1 - 0.5) * sides @ axes

    def weights(self, rays: Array) -> Array:
        faces = np.roll(self._halves, 1) * np.roll(self._halves, 2)
        return np.abs(rays @ self._axes.T) @ faces / lengths(rays) ** 3

    def depths(self, origins: Array, rays: Array) -> Array:
        starts, steps = (origins - self._centre) @ self._axes.T, rays @ self._axes.T + 1e-30
        ends = (-self._halves - starts) / steps, (self._halves - starts) / steps
        entries, exits = np.minimum(*ends).max(axis=-1).clip(0), np.maximum(*ends).min(axis=-1)
        return np.where(entries <= exits, entries, np.inf)

    def hiders(self, origins: Array, rays: Array) -> Array:
        reaches, bodies = 0.999 * np.minimum(self.depths(origins, rays), 1), self._bodies
        return bodies.owners(
            bodies.world.cast(origins, rays, reaches, only=what_is_drawn(bodies.level))
        )


Figure = Things | Volume
