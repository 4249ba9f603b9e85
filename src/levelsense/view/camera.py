"""A pinhole camera with square pixels and a level horizon."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from levelsense.arrays import Array, box_corners
from levelsense.errors import ArgumentError

_OVERVIEW = np.array([-0.35, 0.7, -0.62])  # from the south-south-east, looking down


@dataclass(frozen=True)
class Camera:
    eye: Array
    look_at: Array
    fov: float  # horizontal degrees
    width: int
    height: int

    @classmethod
    def looking(
        cls, eye: ArrayLike, look_at: ArrayLike, fov: float, width: int, height: int
    ) -> "Camera":
        camera = cls(np.asarray(eye, float), np.asarray(look_at, float), fov, width, height)
        if np.linalg.norm(camera.look_at - camera.eye) < 1e-6:
            raise ArgumentError("eye and look_at are the same point; move one of them")
        return camera

    @classmethod
    def over(cls, boxes: Array, fov: float, width: int, height: int) -> "Camera":
        """From above and to one side, just far enough to show all the boxes (N, 2, 3)."""
        axes = cls(-_OVERVIEW, np.zeros(3), fov, width, height).axes
        *sideways, depths = axes @ box_corners(boxes).T
        slope = np.tan(np.radians(fov / 2)) / 1.04
        # Each pair of the view's sides, pushed in until both touch, meets where the eye may be.
        middles, nearest = [], float(depths.min()) - 0.01
        for offsets, spread in zip(sideways, (slope, slope * height / width), strict=True):
            high, low = (offsets - spread * depths).max(), (offsets + spread * depths).min()
            middles.append((high + low) / 2)
            nearest = min(nearest, (low - high) / (2 * spread))
        eye, look_at = (np.array([*middles, depth]) @ axes for depth in (nearest, depths.mean()))
        return cls(eye, look_at, fov, width, height)

    @property
    def axes(self) -> Array:
        """Right, up and forward, as rows. Looking straight up or down, east is to the right."""
        forward = (self.look_at - self.eye) / np.linalg.norm(self.look_at - self.eye)
        right = np.cross(forward, (0, 0, 1))
        length = np.linalg.norm(right)
        right = right / length if length > 1e-9 else np.array([1.0, 0, 0])
        return np.stack([right, np.cross(right, forward), forward])

    @property
    def pixel_size(self) -> float:
        """At one metre in front of the eye."""
        return float(2 * np.tan(np.radians(self.fov / 2)) / self.width)

    def project(self, points: Array) -> tuple[Array, Array, Array]:
        """Pixels from the left edge and from the top, and depth, which is negative behind."""
        across, upward, depth = self.axes @ (points - self.eye).T
        scale = 1 / (self.pixel_size * np.maximum(depth, 1e-9))
        return self.width / 2 + across * scale, self.height / 2 - upward * scale, depth

    def directions(self) -> Array:
        """A unit vector through the centre of each pixel (height * width, 3), top row first."""
        return self.through(np.arange(self.width) + 0.5, np.arange(self.height)[:, None] + 0.5)

    def through(self, x: Array, y: Array) -> Array:
        """Unit vectors (N, 3) through places in the picture, in pixels from its top left."""
        right, up, forward = self.axes
        across = (x - self.width / 2) * self.pixel_size
        upward = (self.height / 2 - y) * self.pixel_size
        scale = 1 / np.sqrt(1 + across**2 + upward**2)
        directions = np.empty((*scale.shape, 3))
        for axis in range(3):
            unscaled = (forward[axis] + upward * up[axis]) + across * right[axis]
            np.multiply(unscaled, scale, out=directions[..., axis])
        return directions.reshape(-1, 3)
