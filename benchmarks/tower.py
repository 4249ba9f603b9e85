"""A seeded interior: storeys of furnished rooms on both sides of a corridor, with stairs."""

from itertools import product

import numpy as np

from levelsense.demo import furniture, props
from levelsense.demo.glb import GlbWriter, Part
from levelsense.demo.palette import Paint, add_palette
from levelsense.demo.shapes import block

_ROOM, _HALL, _STOREY, _SLAB, _WALL = 6.0, 4.0, 3.2, 0.2, 0.2  # metres
_STEPS, _TREAD = 16, 0.3
_TABLE_TOP = furniture.TABLE_HEIGHT


def tower(seed: int, storeys: int = 16, bays: int = 12) -> bytes:
    """A GLB file with two rooms in each bay of each storey, and about 30 things in each room."""
    random, glb = np.random.default_rng([seed, storeys]), GlbWriter()
    add_palette(glb)
    meshes = {name: glb.mesh(name, parts) for name, parts in _kit().items()}
    counts = dict.fromkeys(meshes, 0)

    def put(name: str, at: tuple[float, float, float], yaw: float = 0.0) -> None:
        counts[name] += 1
        glb.node(f"{name}.{counts[name]:03}", meshes[name], at=at, yaw=yaw)

    length = bays * _ROOM
    ground = block(Paint.SOIL, (length + 40, 60, 1), (length / 2, 0, -1 - _SLAB))
    glb.node("Ground", glb.mesh("Ground", [ground]))
    for storey, bay in product(range(storeys + 1), range(bays)):
        x, z = (bay + 0.5) * _ROOM, storey * _STOREY
        # Flights are at each end in turn, so that none is over another.
        has_well = 0 < storey < storeys and bay == (bays - 2 if storey % 2 else 1)
        put("Floor_Landing" if has_well else "Floor_Hall", (x, 0, z))
        if has_well:
            put("Stairs", (x, 0, z - _STOREY))
        for side in -1, 1:
            y = side * (_HALL + _ROOM) / 2
            put("Floor", (x, y, z))
            if storey == storeys:
                continue
            put("Wall_Doorway", (x, side * _HALL / 2, z))
            put("Wall_Window", (x, side * (_HALL / 2 + _ROOM), z))
            for edge in [-1] if bay else [-1, 2 * bays - 1]:
                put("Wall", (x + edge * _ROOM / 2, y, z), 90)
            for name, east, out, up, yaw in _furnishing(random):
                put(name, (x + east, y + side * out, z + up), yaw if side > 0 else 180 - yaw)
    for storey, x in product(range(storeys), (0, length)):
        put("Wall_End" if storey or x else "Wall_Entrance", (x, 0, storey * _STOREY), 90)
    return glb.to_bytes()


def _furnishing(random: np.random.Generator) -> list[tuple[str, float, float, float, float]]:
    """Each thing's name, metres east, away from the corridor and up, and its yaw."""
    x, y = random.uniform((-0.3, 0.0), (0.1, 0.5))
    things = [("Table", x, y, 0, 0), ("Bed", 2.1, 1.7, 0, 0), ("Chest", 2.1, 0.1, 0, 180)]
    things += [("Bookshelf", -2.7, 1.5, 0, 90), ("Desk", -1.9, -2.45, 0, 0)]
    things += [("Crate", 2.2, -2.2, 0, random.uniform(0, 90)), ("Barrel", -2.3, -0.6, 0, 0)]
    for east, side in product((-0.5, 0.5), (-1, 1)):
        things.append(("Chair", x + east, y + side * 0.85, 0, 90 + 90 * side))
    for east, out in product(np.linspace(-0.78, 0.78, 5), (-0.25, 0.25)):
        name = random.choice(["Cup", "Book"])
        things.append((name, x + east, y + out, _TABLE_TOP, random.uniform(0, 360)))
    for layer in range(random.integers(4, 12)):
        things.append(("Book", -1.9, -2.45, _TABLE_TOP + layer * 0.05, random.uniform(0, 40)))
    return things


def _kit() -> dict[str, list[Part]]:
    def slab(depth: float, north: float = 0.0) -> list[Part]:
        return [block(Paint.WOOD_PALE, (_ROOM, depth, _SLAB), (0, north, -_SLAB))]

    rises = np.arange(1, _STEPS + 1) * _STOREY / _STEPS
    treads = _ROOM / 2 - _TREAD * (np.arange(_STEPS)[::-1] + 0.5)
    shapes = [furniture.table, furniture.desk, furniture.chair, furniture.cup, furniture.book]
    shapes += [furniture.chest, furniture.bed, furniture.bookshelf, props.crate, props.barrel]
    return {shape.__name__.title(): shape() for shape in shapes} | {
        "Floor": slab(_ROOM),
        "Floor_Hall": slab(_HALL),
        "Floor_Landing": slab(1.3, -1.35) + slab(1.3, 1.35),
        "Stairs": [
            block(Paint.STONE, (_TREAD, 1.4, rise), (x, 0, 0))
            for x, rise in zip(treads, rises, strict=True)
        ],
        "Wall": _wall(_ROOM - _WALL),
        "Wall_Doorway": _wall(_ROOM, (1.1, 0, 2.2)),
        "Wall_Window": _wall(_ROOM, (1.4, 0.9, 2.2)),
        "Wall_End": _wall(_HALL + _WALL),
        "Wall_Entrance": _wall(_HALL + _WALL, (1.6, 0, 2.4)),
    }


def _wall(length: float, hole: tuple[float, float, float] | None = None) -> list[Part]:
    """`hole` is the width, sill and head of an opening in its middle."""
    height = _STOREY - _SLAB
    if not hole:
        return [block(Paint.PLASTER, (length, _WALL, height))]
    width, sill, head = hole
    pier = (length - width) / 2
    spans = [(pier, side * (width + pier) / 2, 0, height) for side in (-1, 1)]
    spans += [(width, 0, head, height), (width, 0, 0, sill)]
    return [
        block(Paint.PLASTER, (across, _WALL, top - base), (x, 0, base))
        for across, x, base, top in spans
        if top > base
    ]
