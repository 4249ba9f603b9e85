"""Measurements by FCL and trimesh, which share nothing with levelsense."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import fcl
import numpy as np
import trimesh

from levelsense.arrays import Array

if TYPE_CHECKING:
    from levelsense.evaluation.bank.kits.layout import Thing

TOUCH = 0.01


def _body(thing: Thing) -> Any:
    return fcl.CollisionObject(
        thing.piece.tree(thing.scale), fcl.Transform(thing.rotation, thing.at)
    )


def collide(a: Thing, b: Thing) -> bool:
    return fcl.collide(_body(a), _body(b)) > 0


def distance(a: Thing, b: Thing) -> float:
    return 0.0 if collide(a, b) else max(0.0, fcl.distance(_body(a), _body(b)))


def slide(thing: Thing, direction: Array, onto: Thing, gap: float = 0.0) -> None:
    """Moves a thing until it touches `onto`, within 0.1 mm, and then back by `gap`."""
    if collide(thing, onto):
        raise ValueError(f"{thing.piece.name} starts inside {onto.piece.name}")
    step = 0.025
    for _ in range(400):
        thing.at = thing.at + step * direction
        if collide(thing, onto):
            thing.at = thing.at - step * direction
            step /= 2
        if step < 5e-5:
            thing.at = thing.at - gap * direction
            return
    raise ValueError(f"{thing.piece.name} misses {onto.piece.name}")


def box_gaps(bounds: Array, others: Array) -> Array:
    """From a box (2, 3) to boxes (..., 2, 3)."""
    apart = np.maximum(others[..., 0, :] - bounds[1], bounds[0] - others[..., 1, :])
    return np.linalg.norm(np.maximum(apart, 0), axis=-1)


def around(
    thing: Thing, things: Sequence[Thing], reach: float, boxes: Array | None = None
) -> dict[Thing, float]:
    """The other things within `reach` of its surface, with their distances."""
    boxes = np.array([each.bounds for each in things]) if boxes is None else boxes
    close = (things[int(i)] for i in np.flatnonzero(box_gaps(thing.bounds, boxes) <= reach))
    gaps = {each: distance(thing, each) for each in close if each is not thing}
    return {each: gap for each, gap in gaps.items() if gap <= reach}


def reached(starts: Sequence[Thing], things: Sequence[Thing]) -> set[Thing]:
    """All that a chain of contacts joins to `starts`."""
    boxes = np.array([each.bounds for each in things])
    found, queue = set(starts), list(starts)
    while queue:
        thing = queue.pop()
        for index in np.flatnonzero(box_gaps(thing.bounds, boxes) <= TOUCH):
            other = things[int(index)]
            if other not in found and distance(thing, other) <= TOUCH:
                found.add(other)
                queue.append(other)
    return found


def heights(ground: Thing, points: Array) -> Array:
    """Of an unturned ground at the origin, under points (N, 2+)."""
    origins = np.column_stack([points[:, :2], np.full(len(points), 100.0)])
    down = np.tile([0, 0, -1.0], (len(points), 1))
    hits, rays, _ = ground.piece.mesh.ray.intersects_location(origins, down, multiple_hits=False)
    found = np.full(len(points), np.nan)
    found[rays] = hits[:, 2]
    return found


def merged(things: Sequence[Thing]) -> tuple[Any, Array]:
    """One mesh, and the index of the thing that owns each of its faces."""
    vertices = [each.placed(each.piece.mesh.vertices.view(np.ndarray)) for each in things]
    faces = [each.piece.mesh.faces.view(np.ndarray) for each in things]
    mesh = trimesh.Trimesh(*trimesh.util.append_faces(vertices, faces), process=False)
    return mesh, np.repeat(np.arange(len(things)), [len(each) for each in faces])


def covers(cover: Thing, thing: Thing) -> bool:
    """Whether `cover` is straight over all of the thing."""
    points = thing.placed(thing.piece.points)
    return merged([cover])[0].ray.intersects_any(points, np.tile([0, 0, 1], (len(points), 1))).all()


class Sight:
    """Lines between points on the surfaces of two things."""

    def __init__(self, things: Sequence[Thing]) -> None:
        self.things = things
        self.boxes = np.array([each.bounds for each in things])

    def between(self, a: Thing, b: Thing, lines: int = 300) -> tuple[float, set[Thing]]:
        """The share of the lines that no third thing cuts, and the things that cut any."""
        # Only third things are traced: stepping past a face, trimesh skips one in the same plane.
        others = [each for each in self._along(a, b) if each not in (a, b)]
        if not others:
            return 1.0, set()
        mesh, owners = merged(others)
        starts, ends = self._samples(a, lines, 1), self._samples(b, lines, 2)
        lengths = np.linalg.norm(ends - starts, axis=1)
        directions = (ends - starts) / lengths[:, None]
        hits, rays, faces = mesh.ray.intersects_location(starts, directions)
        cut = np.linalg.norm(hits - starts[rays], axis=1) < lengths[rays]
        return 1 - len(set(rays[cut])) / lines, {others[i] for i in set(owners[faces[cut]])}

    def _along(self, a: Thing, b: Thing) -> list[Thing]:
        """The things near the box that sweeps from A to B."""
        first, last, steps = a.bounds, b.bounds, 100
        swept = np.linspace(first, last, steps)[:, :, None].swapaxes(0, 1)
        gaps = box_gaps(swept, self.boxes).min(axis=0)
        return [
            self.things[int(i)] for i in np.flatnonzero(gaps <= 2 * abs(last - first).max() / steps)
        ]

    @staticmethod
    def _samples(thing: Thing, count: int, seed: int) -> Array:
        points = thing.placed(trimesh.sample.sample_surface(thing.piece.mesh, count, seed=seed)[0])
        # An underside lies in the floor, which would cut every line from it.
        low, high = thing.bounds[:, 2]
        points[:, 2] = np.maximum(points[:, 2], low + min(0.1, (high - low) / 2))
        return points
