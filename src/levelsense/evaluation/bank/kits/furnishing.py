"""Groups of dungeon furniture. Each keeps within 1.45 m of the middle of a 4 m cell."""

from dataclasses import replace
from typing import Any

import trimesh

from levelsense.evaluation.bank.kits import oracle
from levelsense.evaluation.bank.kits.layout import UP, Group, Layout, Spot, Thing
from levelsense.evaluation.bank.kits.pieces import Piece, ball, box, modelled

NOT_ON = "on supporting hangs_from inside contains"
APART = f"{NOT_ON} attached_to"
LEVEL = f"{APART} under above below"

LANTERN = modelled(
    "lantern",
    [
        box((0.2, 0.2, 0.04), (0, 0, -0.02)),
        box((0.04, 0.04, 0.8), (0, 0, -0.42)),
        ball(0.25, (0, 0, -1)),
    ],
    "brass",
    (0.8, 0.5, 0.1),
)
CUP = modelled(
    "cup",
    [
        trimesh.creation.revolve(
            [(0, 0), (0.1, 0), (0.14, 0.3), (0.12, 0.3), (0.09, 0.03), (0, 0.03)], sections=12
        )
    ],
    "pewter",
    (0.5, 0.5, 0.55),
)
OPEN_CRATE = modelled(
    "crate_open",
    [box((1.4, 1.4, 0.08), (0, 0, 0.04))]
    + [box((0.08, 1.4, 1.1), (x, 0, 0.63)) for x in (-0.66, 0.66)]
    + [box((1.24, 0.08, 1.1), (0, y, 0.63)) for y in (-0.66, 0.66)],
    "planks",
    (0.4, 0.17, 0.07),
)


def small_prop(layout: Layout) -> Piece | str:
    if layout.chance(0.2):
        return CUP
    return layout.pick(
        "bottle_A_green bottle_A_brown candle candle_lit plate_small",
        "bottle_A_labeled_green candle_thin candle_thin_lit",
    )


def rests(
    case: str, thing: Thing, topology: str = "EC"
) -> list[tuple[str, Thing, Thing, str, str, str]]:
    """The claims for a thing on its support, both ways round."""
    never = "under below inside contains supporting hangs_from beside"
    converse = "on above inside contains hangs_from beside"
    return [
        (case, thing, thing.base, "on", never, topology),
        (f"{case}, reversed", thing.base, thing, "supporting", converse, topology),
    ]


def set_on(
    spot: Spot, case: str, piece: Piece | str, onto: Thing, *place: float, **rest: Any
) -> Thing:
    thing = spot.drop(piece, onto, *place, **rest)
    for claim in rests(case, thing):
        spot.layout.claim(*claim)
    return thing


def dining(spot: Spot) -> None:
    layout = spot.layout
    table = spot.stand(layout.pick("table_medium", "table_medium_tablecloth"), 0, 0.42, 0)
    if layout.chance():  # snapped to the grid, and so 5 cm into the tiles
        table.at[2] -= 0.05
    for x, y in layout.shuffled([(-0.55, 0), (0.55, 0), (-0.55, 0.9), (0.55, 0.9)])[:3]:
        top = set_on(spot, "on a table", small_prop(layout), table, x, y)
    layout.claim("on a table, not the floor", top, table.base, "", APART, "DC")
    low = spot.stand(CUP if layout.chance() else layout.pick("plate_small", "coin"), 0, 0.5)
    layout.claim("under a table", low, table, "under", f"{NOT_ON} above", "DC")
    layout.claim("under a table, reversed", table, low, "", "on under below supporting", "DC")
    layout.claim("a table between", top, low, "", f"{APART} beside under below", "DC")
    away = layout.chance(0.35)
    chair = spot.stand("chair", 0, -1.05, 180 * (not away) + layout.uniform(-8, 8))
    if away:
        layout.claim("chair turned away", chair, table, "beside", f"{NOT_ON} facing")
    else:
        oracle.slide(chair, spot.direction(0, 1), table, gap=layout.uniform(0.03, 0.12))
        layout.claim("chair tucked in", chair, table, "facing", f"{NOT_ON} above")


def stack(spot: Spot) -> None:
    layout = spot.layout
    shape = layout.pick("tower pyramid", "mixed")
    if shape == "pyramid":
        crates = [spot.stand("box_small", x, 0, 0) for x in (-0.501, 0.501)]
        crates.append(spot.drop("box_small", crates[0], 0, 0, layout.uniform(-15, 15)))
    else:
        crates = [spot.stand("box_large" if shape == "mixed" else "box_small", 0, 0, 0)]
        for tier in (1, 2):
            turn = 90 * tier + 35 * (tier % 2) + layout.uniform(-8, 8)
            crates.append(set_on(spot, "stacked", "box_small", crates[-1], 0, 0, turn))
        layout.claim("two tiers up", crates[2], crates[0], "above", "under below beside", "DC")
        layout.claim("two tiers down", crates[0], crates[2], "", "on above beside", "DC")
    layout.assemblies.append(Group("stack", crates))


def open_chest(spot: Spot, pitch: float = -100) -> None:
    layout = spot.layout
    body = spot.stand(layout.piece("chest/chest").variant("chest_body"), 0, -0.2, 0)
    lid = spot.put("chest/chest_lid", 0, 0.365, 0.55, pitch=pitch, role="lid", support=body)
    layout.assemblies.append(Group("chest", [body, lid]))
    if pitch:
        _fill(spot, body, layout.pick("coin plate_small"), -0.2)


def closed_chest(spot: Spot) -> None:
    open_chest(spot, pitch=0)


def open_crate(spot: Spot) -> None:
    crate = spot.stand(OPEN_CRATE)
    _fill(spot, crate, spot.layout.pick("bottle_A_green candle_melted", "bottle_B_brown"), 0)


def _fill(spot: Spot, container: Thing, piece: Piece | str, y: float) -> None:
    item = spot.drop(piece, container, spot.layout.uniform(-0.2, 0.2), y)
    spot.layout.claim("inside", item, container, "inside", "contains beside supporting hangs_from")
    spot.layout.claim("inside, reversed", container, item, "contains", "inside on beside")


def topped(spot: Spot) -> None:
    layout = spot.layout
    base = spot.stand(layout.pick("box_large trunk_large_A", "barrel_large trunk_large_B"))
    top = replace(spot, turn=base.turn)
    clear_of_bung = 0.15 * (base.piece.name == "barrel_large")
    set_on(top, "on a container", small_prop(layout), base, clear_of_bung)


def pair(spot: Spot) -> None:
    layout = spot.layout
    first = spot.stand(layout.pick("barrel_small box_small", "table_small"), -0.75, 0, 0)
    second = spot.stand(layout.pick("barrel_small stool", "trunk_medium_A"), 0.9, 0, 0)
    oracle.slide(second, spot.direction(-1, 0), first, gap=layout.uniform(0.1, 0.3))
    layout.claim("side by side", second, first, "beside", LEVEL, "DC")


def store(spot: Spot) -> None:
    for x, y in spot.layout.shuffled([(-0.8, -0.8), (0.8, -0.8), (-0.8, 0.8), (0.8, 0.8)])[:3]:
        spot.stand("barrel_small", x, y)


def single(spot: Spot) -> Thing:
    layout = spot.layout
    piece = layout.pick(
        "barrel_small barrel_large stool chair box_small chest", "keg trunk_medium_B table_small"
    )
    thing = spot.stand(piece, layout.uniform(-0.2, 0.2), layout.uniform(-0.2, 0.2))
    for claim in rests("on the floor", thing):
        layout.claim(*claim)
    return thing


def hanging(spot: Spot, ceiling: Thing) -> None:
    layout = spot.layout
    piece = LANTERN if layout.chance() else "keyring_hanging"
    thing = spot.put(piece, 0.3, 0.2, 3.6, None, role="hanging", support=ceiling)
    oracle.slide(thing, UP, ceiling)
    layout.claim("hanging", thing, ceiling, "hangs_from", "on above supporting beside contains")
    table = spot.stand("table_small", 0.3, 0.2)
    layout.claim("hanging over", thing, table, "above", f"{APART} under below beside", "DC")
    layout.claim("hanging over, reversed", table, thing, "", f"{APART} above beside", "DC")


def mount(spot: Spot, wall: Thing, piece: Piece | str, x: float, z: float) -> Thing:
    thing = spot.put(piece, x, -0.9, z, role="mounted", support=wall)
    oracle.slide(thing, spot.direction(0, 1), wall, gap=-spot.layout.uniform(0, 0.02))
    spot.layout.claim("on a wall", thing, wall, "attached_to", "supporting contains inside above")
    return thing


def torch(spot: Spot, wall: Thing) -> None:
    layout = spot.layout
    thing = mount(spot, wall, "torch_mounted", layout.uniform(-1, 1), layout.uniform(1.8, 2.5))
    floor = layout.floor_under(spot.moved(y=-2).at)
    layout.claim("on a wall, not the floor", thing, floor, "", f"{APART} under below", "DC")


def trophy(spot: Spot, wall: Thing) -> None:
    mount(spot, wall, spot.layout.pick("sword_shield", "sword_shield_gold"), 0, 2)


def banner(spot: Spot, wall: Thing) -> None:
    piece = spot.layout.pick(
        "banner_red banner_thin_blue", "banner_patternA_green banner_shield_white"
    )
    thing = spot.put(piece, role="mounted", support=wall)  # the kit's pivot is the wall's
    spot.layout.claim("banner", thing, wall, "attached_to|hangs_from", "supporting contains above")


def shelf(spot: Spot, wall: Thing) -> None:
    layout = spot.layout
    board = mount(spot, wall, layout.pick("shelf_large", "shelf_small"), 0, layout.uniform(1.5, 2))
    top = spot.moved(y=(board.at - spot.at) @ spot.direction(0, 1) - 0.31)
    for x in (-0.25, 0.25):
        set_on(top, "on a shelf", layout.pick("bottle_A_green candle", "candle_thin"), board, x, 0)


def backed(spot: Spot, wall: Thing) -> Thing:
    layout = spot.layout
    piece = layout.pick("box_large bed_frame trunk_large_A", "barrel_large bed_floor")
    bed = piece.startswith("bed")
    thing = spot.stand(piece, 0, -2.05 if bed else -1.6, 0)
    oracle.slide(thing, spot.direction(0, 1), wall, gap=layout.uniform(0, 0.03))
    layout.claim("against a wall", thing, wall, "against_wall", f"{NOT_ON} above")
    return thing


def clear_of_wall(spot: Spot, wall: Thing) -> None:
    thing = spot.stand(spot.layout.pick("stool barrel_small chair"), 0, -2.8)
    spot.layout.claim("clear of a wall", thing, wall, "", f"{APART} against_wall", "DC")
