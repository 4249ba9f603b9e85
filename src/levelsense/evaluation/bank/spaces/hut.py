"""A room with no square corner."""

import numpy as np

from levelsense.evaluation.bank.spaces import shapes
from levelsense.evaluation.bank.spaces.shapes import Mesh
from levelsense.evaluation.bank.spaces.site import Site, Space
from levelsense.evaluation.bank.spaces.walls import Wall, doorway, window


def round_hut(site: Site, thickness: float) -> tuple[list[Wall], Mesh]:
    """Its walls and its roof: well to the west, clear of every route round the building."""
    sides = site.pick(6, 7, 8)
    radius, angles = site.between(3.8, 5), np.linspace(0, 2 * np.pi, sides + 1)
    centre = np.array([-radius - 9, 3])
    corners = centre + radius * np.column_stack([np.cos(angles), np.sin(angles)])
    area = sides * np.tan(np.pi / sides) * (radius * np.cos(np.pi / sides) - thickness / 2) ** 2
    hut = Space("round hut", (area, area), (*centre, 0))
    site.spaces.append(hut)
    walls = []
    for index in range(sides):
        wall = Wall(corners[index], corners[index + 1], thickness, 0, 0, 3, (hut, None))
        if index == 0 or site.chance(0.3):
            wall.cut(site, (window if index else doorway)(site, wall.widest, 2.6))
        walls.append(wall)
    eaves = [(*each, 3) for each in corners]
    cone = [shapes.sheet([*eaves[k : k + 2], (*centre, 5.5)]) for k in range(sides)]
    return walls, shapes.joined(cone)
