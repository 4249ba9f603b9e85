"""What stands in a building's rooms."""

from collections.abc import Sequence
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from levelsense.evaluation.bank.spaces import shapes
from levelsense.evaluation.bank.spaces.shapes import Mesh, Rectangle
from levelsense.evaluation.bank.spaces.site import Space
from levelsense.evaluation.bank.spaces.walls import Wall

if TYPE_CHECKING:
    from levelsense.evaluation.bank.spaces.building import Building

CLEAR = 1.35  # round free-standing furniture, so that a door is narrower than any other gap
THOROUGHFARES = "corridor", "stair room"


def take_up(room: Space, plan: Rectangle) -> None:
    """The floor under furniture or stairs may be left out of a room's area."""
    room.area = room.area[0] - (plan[2] - plan[0]) * (plan[3] - plan[1]), room.area[1]


def furnish(building: "Building", storey: int, walls: Sequence[Wall]) -> None:
    site, floor = building.site, building.floor(storey)
    empty = [room for room in building.storeys[storey].values() if room.case not in THOROUGHFARES]
    blank = [each for each in walls if each.rooms[0] in empty and not each.holes]
    blank = [each for each in blank if each.length > 4]
    if blank and storey == 0:
        wall = site.pick(*blank)
        _add_chest(building, wall)
        empty = [each for each in empty if each is not wall.rooms[0]]
    for cell, room in building.storeys[storey].items():
        if room not in empty or site.chance(0.4):
            continue
        x0, y0, x1, y1 = building.cell(cell, building.thickness / 2 + CLEAR)
        kind = site.pick("Table", "Crate", "Wardrobe", *["Pillar"] * site.novel)
        width, depth = site.random.uniform(0.5, 0.7 if kind == "Pillar" else 1.3, 2)
        x, y = site.between(x0, x1 - width), site.between(y0, y1 - depth)
        plan = x, y, x + width, y + depth
        top = floor + {"Table": 0.78, "Crate": 0.9, "Wardrobe": 2}.get(
            kind, building.rise - building.slab
        )
        meshes = [shapes.box(*plan, top - 0.06 if kind == "Table" else floor, top)]
        if kind == "Table":
            feet = product((x, x + width - 0.07), (y, y + depth - 0.07))
            meshes += [shapes.box(a, b, a + 0.07, b + 0.07, floor, top - 0.06) for a, b in feet]
        _stand(building, room, plan, floor, meshes, kind, "Doorway", "Window")


def _add_chest(building: "Building", wall: Wall) -> None:
    """A chest against the wall's left face: within arm's length of the other side."""
    middle, face = wall.length / 2, building.thickness / 2
    corners = [wall.point(middle + a, 0, face + b)[:2] for a, b in ((-0.4, 0.01), (0.4, 0.45))]
    plan = *np.min(corners, axis=0), *np.max(corners, axis=0)
    mesh = shapes.box(*plan, wall.floor, wall.floor + 0.7)
    room = next(filter(None, wall.rooms))
    name = _stand(building, room, plan, wall.floor, [mesh], "Chest", asked=True)
    front, behind = (wall.point(middle, wall.floor, a) for a in (face + 0.85, -face - 0.7))
    building.chests.append((name, wall.rooms, front, behind))


def _stand(
    building: "Building",
    room: Space,
    plan: Rectangle,
    floor: float,
    meshes: Sequence[Mesh],
    *names: str,
    asked: bool = False,
) -> str:
    building.furniture.append((floor, plan))
    take_up(room, plan)
    return building.site.add(shapes.joined(meshes), *names, asked=asked)
