"""Plain shapes that stand in for the dungeon kit's pieces, at about their sizes."""

from functools import cache
from itertools import product
from typing import Any

import trimesh

from levelsense.evaluation.bank.kits.pieces import Piece, box, modelled

_COLOURS = {
    "stone": (0.35, 0.35, 0.37),
    "oak": (0.35, 0.16, 0.06),
    "brass": (0.8, 0.5, 0.1),
    "cloth": (0.5, 0.04, 0.04),
    "wax": (0.8, 0.75, 0.6),
}


@cache
def blockout(name: str) -> Piece:
    """By the longest beginning of its name that has a shape."""
    name, catalogue = name.rpartition("/")[2], _catalogue()
    material, shapes = catalogue[max(filter(name.startswith, catalogue), key=len)]
    return modelled(name, shapes, material, _COLOURS[material])


def _block(width: float, depth: float, low: float, high: float, x: float = 0, y: float = 0) -> Any:
    return box((width, depth, high - low), (x, y, (low + high) / 2))


def _turned(*outline: tuple[float, float]) -> list[Any]:
    """A closed solid, from the radius at each height."""
    return [trimesh.creation.revolve([(0, 0), *outline, (0, outline[-1][1])], sections=12)]


def _cask(radius: float, height: float) -> list[Any]:
    return _turned((0.85 * radius, 0), (radius, height / 2), (0.8 * radius, height))


def _legged(side: float, height: float) -> list[Any]:
    feet = product((0.06 - side / 2, side / 2 - 0.06), repeat=2)
    legs = [_block(0.1, 0.1, 0, height - 0.08, x, y) for x, y in feet]
    return [_block(side, side, height - 0.08, height), *legs]


def _pierced(span: float, sill: float, lintel: float) -> list[Any]:
    piers = [_block(2 - span / 2, 1, 0, 4, side * (1 + span / 4)) for side in (-1, 1)]
    return [*piers, _block(span, 1, lintel, 4), *([_block(span, 1, 0, sill)] if sill else [])]


@cache
def _catalogue() -> dict[str, tuple[str, list[Any]]]:
    tub = [
        _block(1.6, 1.2, 0, 0.1),
        *(_block(0.1, 1.2, 0.1, 0.6, x) for x in (-0.75, 0.75)),
        *(_block(1.4, 0.1, 0.1, 0.6, 0, y) for y in (-0.55, 0.55)),
    ]
    large, small = [_block(4, 4, -0.1, 0.05)], [_block(2, 2, -0.1, 0.05)]
    return {
        "floor_tile": ("stone", large),
        "floor_wood": ("oak", large),
        "floor_tile_small": ("stone", small),
        "floor_wood_small": ("oak", small),
        "pillar": ("stone", [_block(1.5, 1.5, 0, 4)]),
        "column": ("stone", _turned((0.35, 0), (0.25, 0.3), (0.25, 1.4))),
        "barrier": ("stone", [_block(4, 0.5, 0, 1.1)]),
        "wall": ("stone", [_block(4, 1, 0, 4)]),
        "wall_corner": ("stone", [_block(2.5, 1, 0, 4, -0.75), _block(1, 1.5, 0, 4, 0, -1.25)]),
        "wall_doorway": ("stone", _pierced(2, 0, 2.8)),
        "wall_open": ("oak", _pierced(3.2, 0, 3.5)),
        "wall_window": ("stone", _pierced(1.4, 1.4, 2.8)),
        "wall_archedwindow": ("stone", _pierced(1.4, 1, 3.2)),
        "torch": (
            "brass",
            [_block(0.1, 0.4, -0.1, 0, 0, -0.2), _block(0.14, 0.14, -0.3, 0.6, 0, -0.45)],
        ),
        "banner": ("cloth", [_block(1.5, 0.1, 0.6, 3.7, 0, -0.54)]),
        "barrel": ("oak", _cask(0.5, 1)),
        "barrel_large": ("oak", _cask(0.9, 2)),
        "keg": ("oak", _cask(0.8, 1.7)),
        "box_small": ("oak", [_block(1, 1, 0, 1)]),
        "box_large": ("oak", [_block(1.5, 1.5, 0, 1.5)]),
        "trunk_medium": ("oak", [_block(0.95, 0.85, 0, 0.7)]),
        "trunk_large": ("oak", [_block(1.5, 1.3, 0, 1)]),
        "chest": ("oak", tub),
        "chest_lid": ("oak", [_block(1.6, 1.2, 0.09, 0.25, 0, -0.56), _block(1.2, 0.1, 0, 0.1)]),
        "table_medium": ("oak", _legged(2, 1)),
        "table_small": ("oak", _legged(1, 1)),
        "stool": ("oak", _legged(0.82, 0.5)),
        "chair": ("oak", [*_legged(0.7, 0.5), _block(0.7, 0.08, 0.5, 1.2, 0, 0.31)]),
        "bed": ("cloth", [_block(1.5, 3, 0, 0.5), _block(1.5, 0.1, 0.5, 1, 0, 1.45)]),
        "bottle": ("brass", _turned((0.16, 0), (0.16, 0.45), (0.05, 0.6), (0.05, 0.85))),
        "candle": ("wax", _turned((0.16, 0), (0.08, 0.1), (0.08, 0.8))),
        "plate": ("wax", _turned((0.15, 0), (0.24, 0.1))),
        "coin": ("brass", _turned((0.18, 0), (0.18, 0.1))),
    }
