"""Measures a site's triangles with trimesh and Embree."""

from collections.abc import Sequence

import numpy as np
import trimesh
from scipy.spatial import KDTree

from levelsense.arrays import Array
from levelsense.evaluation.bank.spaces import shapes
from levelsense.evaluation.bank.spaces.site import HEIGHT, MARGIN, RADIUS, STEP, Thing

UP = np.array([0, 0, 1.0])


class Oracle:
    def __init__(self, things: Sequence[Thing]) -> None:
        self.mesh = trimesh.Trimesh(
            *shapes.joined([each.placed() for each in things]), process=False
        )

    def cast(self, origins: Array, directions: Array) -> Array:
        """How far each ray goes; infinite when it escapes. The arguments broadcast."""
        origins, directions = np.broadcast_arrays(origins, directions)
        shape, origins, directions = (
            origins.shape[:-1],
            origins.reshape(-1, 3),
            directions.reshape(-1, 3),
        )
        faces = self.mesh.ray.intersects_first(origins, directions)
        normals, corners = (
            self.mesh.face_normals[faces],
            self.mesh.vertices[self.mesh.faces[faces, 0]],
        )
        with np.errstate(all="ignore"):
            far = ((corners - origins) * normals).sum(axis=1) / (directions * normals).sum(axis=1)
        return np.where((faces >= 0) & (far >= 0), far, np.inf).reshape(shape)

    def widths(self, line: Array, heights: Array) -> tuple[Array, Array]:
        """At each height over a line (N, 3) along a tunnel: the least width in any direction,
        and the least width square to the line."""
        ahead = np.gradient(line, axis=0)
        left = np.cross(UP, ahead / np.linalg.norm(ahead, axis=1, keepdims=True))
        origins = line + np.multiply.outer(heights, UP)[:, None]
        reach = [self.cast(origins, side * left).clip(max=20) for side in (1, -1)]
        banks = [
            origins + side * left * far[..., None] for side, far in zip((1, -1), reach, strict=True)
        ]
        least = [np.min(KDTree(a).query(b)[0]) for a, b in zip(*banks, strict=True)]
        return np.array(least), np.add(*reach).min(axis=1)

    def headroom(self, line: Array) -> float:
        return float(self.cast(line + 0.05 * UP, UP).min()) + 0.05

    def admits(self, line: Array, spare: float = MARGIN) -> bool:
        """Whether an upright cylinder a little larger than the capsule goes along the line."""
        angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        rim = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        axis = (
            line[:, None, None]
            + np.multiply.outer(np.linspace(0.05, HEIGHT + spare, 19), UP)[:, None]
        )
        roomy = self.cast(axis, rim).min() >= RADIUS + spare / 2
        return bool(roomy and self.headroom(line) >= HEIGHT + spare)

    def tunnel(self, line: Array) -> tuple[tuple[float, float], bool | None]:
        """Its width as (least, most), and whether the capsule passes, or None if that is close."""
        height = self.headroom(line)
        if height < HEIGHT:
            # The middle of an uneven roof is not one height, so any height near it will do.
            least, square = self.widths(line, height * np.linspace(0.4, 0.6, 7))
            return (least.min(), square.max()), False if height < 1.5 else None
        heights = np.linspace(STEP, HEIGHT, 46)
        least, square = self.widths(line, heights)
        pinched = least[heights <= HEIGHT - RADIUS].min() <= 2 * RADIUS - MARGIN
        return (least.min(), square.min()), False if pinched else self.admits(line[::5]) or None
