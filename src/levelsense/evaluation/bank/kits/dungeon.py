"""A hall with stairs to a gallery, and a wing of two storeys behind a thin partition."""

from collections.abc import Callable
from itertools import cycle, product
from typing import TypeAlias

import numpy as np

from levelsense.evaluation.bank.kits import furnishing as f
from levelsense.evaluation.bank.kits import oracle
from levelsense.evaluation.bank.kits.layout import Layout, Spot, Thing
from levelsense.evaluation.bank.kits.pieces import box, modelled

Cell: TypeAlias = tuple[int, int, int]  # column, row and storey

HALL, ROWS = 4, 5  # in cells of 4 m
CEILING = modelled("ceiling", [box((4, 4, 0.1), (0, 0, 3.87))], "plaster", (0.5, 0.5, 0.5))
AT_WALLS = [f.torch, f.backed, f.shelf, f.banner, f.torch, f.clear_of_wall, f.trophy, f.backed]
IN_ROOMS = [f.dining, f.stack, f.store, f.open_chest, f.pair, f.topped, f.single, f.store]
IN_ROOMS += [f.dining, f.open_crate, f.single, f.closed_chest, f.single]


def build(layout: Layout) -> None:
    columns = HALL + int(layout.pick("3 4", "5"))
    lower = [(x, y, 0) for x, y in product(range(columns), range(ROWS))]
    upper = [(x, y, 1) for x, y, _ in lower if x >= HALL or y == ROWS - 1]
    spots = {cell: Spot(layout, 4.0 * np.array(cell)) for cell in lower + upper}
    tiles = [
        layout.pick("floor_tile_large", "floor_wood_large_dark"),
        layout.pick("floor_wood_large floor_tile_large"),
    ]
    floors = {cell: spot.put(tiles[cell[2]], role="floor") for cell, spot in spots.items()}
    plastered = layout.chance()
    ceilings = {
        (x, y, 0): spots[x, y, 0].put(CEILING, role="structure") if plastered else floors[x, y, 1]
        for x, y, _ in upper
    }
    walls = _walls(layout, spots, columns)
    taken = _stairs(layout, spots)
    taken |= {(HALL - side, 0, 0) for side in (0, 1)}  # the doorway
    free = layout.shuffled(cell for cell in spots if cell not in taken)

    def take(wanted: Callable[[Cell], bool]) -> Cell:
        cell = next(filter(wanted, free))
        free.remove(cell)
        return cell

    x, y, _ = take(lambda c: c[0] > HALL and c in ceilings and (*c[:2], 1) in free)
    free.remove((x, y, 1))
    _loft_steps(spots[x, y, 0], spots[x, y, 1])
    for _ in range(2):
        cell = take(ceilings.__contains__)
        f.hanging(spots[cell], ceilings[cell])
    layout.bare_spots = [spots[take(lambda c: c[2] == 0)] for _ in range(2)]
    at_walls, in_rooms = cycle(AT_WALLS), cycle(IN_ROOMS)
    for cell in free:
        if cell in walls and layout.chance(0.6):
            next(at_walls)(*walls[cell])
        else:
            next(in_rooms)(spots[cell].moved(turn=90 * layout.random.randrange(4)))


def _walls(layout: Layout, spots: dict[Cell, Spot], columns: int) -> dict[Cell, tuple[Spot, Thing]]:
    """Straight walls that overlap at the corners. Returns a plain one for each cell with any."""
    plain = {}
    for (x, y, storey), spot in spots.items():
        edges = {0: y == ROWS - 1, 90: x == 0, 180: y == 0, 270: x == columns - 1}
        for turn in (turn for turn, outer in edges.items() if outer):
            edge = spot.moved(turn=turn).moved(y=2)
            other = layout.pick("wall_window_open wall_arched", "wall_gated wall_archedwindow_open")
            wall = edge.put("wall" if layout.chance(0.8) else other, role="wall")
            if wall.piece.name == "wall":
                plain[x, y, storey] = edge, wall
    if layout.chance():
        for x, y in product((-2, 4 * columns - 2), (-2, 4 * ROWS - 2)):
            spots[0, 0, 0].put("pillar", x, y, role="structure")
    return plain


def _stairs(layout: Layout, spots: dict[Cell, Spot]) -> set[Cell]:
    """The stairs along the partition, with a chest on each side of it. Returns the cells used."""
    thin = layout.piece("wall").variant("wall_thin", (1, 0.22, 1))
    door = layout.piece("wall_doorway/wall_doorway").variant("wall_thin_doorway", (1, 0.22, 1))
    partition = {}
    for y, storey in product(range(ROWS), (0, 1)):
        piece = door if (y, storey) in ((0, 0), (ROWS - 1, 1)) else thin
        partition[y, storey] = spots[HALL, y, storey].put(piece, -2, 0, 0, 90, role="wall")
    wall, row = partition[ROWS - 2, 0], ROWS - 2
    hall, wing = spots[HALL - 1, row, 0], spots[HALL, row, 0]
    piece = layout.piece(layout.pick("stairs_narrow stairs", "stairs_wide stairs_wood"))
    half = piece.points[:, 0].max()
    stairs = hall.put(piece, 1.7 - half, 2, role="structure")
    oracle.slide(stairs, hall.direction(1, 0), wall)
    chest = layout.pick("chest", "chest_gold")

    near = hall.stand(chest, 0.4 - 2 * half, layout.uniform(-0.8, 0.5), 270)
    oracle.slide(near, hall.direction(1, 0), stairs, gap=layout.uniform(0.15, 0.5))
    layout.claim("beside the stairs", near, stairs, "beside", f"{f.APART} above", "DC")
    behind = wing.stand(chest, -0.9, layout.uniform(-0.5, 0.5), 90)
    oracle.slide(behind, wing.direction(-1, 0), wall, gap=0.05)
    layout.claim("behind a wall", behind, stairs, "", f"{f.APART} beside", "DC")
    over = spots[HALL, row, 1].stand(chest, -0.9, 0, 90)
    layout.claim("on the floor above", over, behind, "", f"{f.APART} beside under below", "DC")
    used = set(product(range(1, HALL), (row - 1, row), [0]))
    return used | {(HALL, row, 0), (HALL, row, 1), (HALL, ROWS - 1, 1), (HALL - 1, ROWS - 1, 1)}


def _loft_steps(below: Spot, above: Spot) -> None:
    """Steps that end under the ceiling, with a chest on the floor just over them."""
    layout = below.layout
    piece = layout.piece("stairs_walled").variant("stairs_loft", (0.5, 0.7, 0.94))
    steps = below.put(piece, 0, 1.4, role="structure")
    chest = above.stand("chest", layout.uniform(-0.4, 0.4), 0.5, 0)
    layout.claim("on the floor above", chest, steps, "", f"{f.APART} beside under below", "DC")
