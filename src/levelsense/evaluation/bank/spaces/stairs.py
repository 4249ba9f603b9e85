"""Flights that rise toward +x, which a player plainly can or cannot climb."""

from typing import NamedTuple

import numpy as np

from levelsense.evaluation.bank.spaces import shapes
from levelsense.evaluation.bank.spaces.shapes import Mesh, Rectangle
from levelsense.evaluation.bank.spaces.site import Site, Space


class Flight(NamedTuple):
    mesh: Mesh
    plan: Rectangle
    case: str
    rooms: tuple[Space, Space]  # below and above

    @property
    def climbable(self) -> bool:
        return self.case not in ("high steps", "steep ramp")


def flight(site: Site, lane: Rectangle, rooms: tuple[Space, Space], solid: bool) -> Flight:
    """It fills the width of the lane, and ends at its far end."""
    x0, y0, x1, y1 = lane
    low, high = (each.spot[2] for each in rooms)
    case = site.pick(*["stairs"] * 4, "ramp", "ramp", "high steps", "steep ramp")
    rise = high - low
    if case.endswith("ramp"):
        slope = site.between(25, 38) if case == "ramp" else site.between(53, 65)
        x0 = max(x0, x1 - rise / np.tan(np.radians(slope)))
        face = [(x0, y0, low), (x1, y0, high), (x1, y1, high), (x0, y1, low)]
        wedge = shapes.hull([*face, (x1, y0, low), (x1, y1, low)])
        mesh = wedge if solid and site.chance(0.6) else shapes.sheet(face)
    else:
        count = int(rise / site.between(*(0.16, 0.24) if case == "stairs" else (0.55, 0.7)))
        x0 = max(x0, x1 - count * (site.between(0.27, 0.34) if case == "stairs" else 0.9))
        xs, zs = np.linspace(x0, x1, count + 1), np.linspace(low, high, count + 1)
        if site.novel and case == "stairs" and site.chance(0.5):
            case, bottoms = "open treads", zs[1:] - 0.05
        else:
            bottoms = np.full(count, low) if solid else zs[:-1]
        steps = [shapes.box(xs[k], y0, xs[k + 1], y1, bottoms[k], zs[k + 1]) for k in range(count)]
        mesh = shapes.joined(steps)
    return Flight(mesh, (x0, y0, x1, y1), case, rooms)
