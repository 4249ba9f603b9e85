"""A paved yard of free-standing assemblies and arrangements, each on a plot of its own."""

from itertools import product

import numpy as np

from levelsense.evaluation.bank.kits import furnishing as f
from levelsense.evaluation.bank.kits import oracle
from levelsense.evaluation.bank.kits.arrangements import arrange
from levelsense.evaluation.bank.kits.layout import Group, Layout, Spot, Thing

ARCH = "wall_doorway/wall_doorway"


def build(layout: Layout) -> None:
    origin = Spot(layout, np.zeros(3))
    tile = layout.pick("floor_tile_large floor_wood_large", "floor_wood_large_dark")
    for x, y in product(range(12), repeat=2):
        origin.put(tile, 4 * x - 6, 4 * y - 6, role="floor")
    plots = layout.shuffled(origin.moved(16 * x, 16 * y) for x, y in product(range(3), repeat=2))
    for make in (_gate, _gate, _enclosure, _loose_pieces, _yard, _yard):
        make(plots.pop().moved(turn=0 if make is _yard else layout.uniform(0, 360)))
    pieces = layout.shuffled(["column", "barrel_small_stack", "trunk_medium_C"])
    for kind, piece, plot in zip(
        layout.shuffled(["row", "ring", "grid", "scatter"]), pieces, plots, strict=False
    ):
        plot = plot.moved(turn=layout.uniform(0, 360))
        arrange(layout, kind, lambda x, y: plot.stand(piece, x, y, 0))  # noqa: B023


def _gate(spot: Spot) -> None:
    layout = spot.layout
    style = layout.pick("arch double lintel", "tiered timber")
    posts = (-4.4, 0, 4.4) if style == "double" else (-2.2, 2.2)
    pieces = [spot.put("pillar", x, role="structure") for x in posts]
    if style == "lintel":
        pieces.append(spot.put("barrier", z=4, role="structure"))
    else:
        arch = "wall_open_scaffold" if style == "timber" else ARCH
        pieces += [spot.put(arch, x + 2.2, role="wall") for x in posts[:-1]]
        barrel = spot.stand("barrel_small", posts[0] + 2.2, 0 if style == "timber" else -2.5)
        if style == "timber":
            layout.claim("boxes overlap, far apart", barrel, pieces[-1], "", "on attached_to", "DC")
    if style == "tiered":
        pieces += [spot.put("pillar", x, 0, 4, role="structure") for x in posts]
        pieces.append(spot.put("wall_archedwindow_open", z=4, role="wall"))
    layout.assemblies.append(Group("gate", pieces, style))
    if layout.chance():
        _lean(spot.moved(posts[0]), pieces[0])
    for piece, x, y in ((ARCH, -2, 5), ("pillar", 3, -4.8)):
        layout.loners.append(spot.put(piece, x, y, 0, layout.uniform(-15, 15), role="structure"))


def _lean(spot: Spot, wall: Thing) -> None:
    barrel = spot.stand("barrel_small", 0, -1.6)
    oracle.slide(barrel, spot.direction(0, 1), wall)
    barrel.support = spot.layout.floor_under(barrel.at)


def _enclosure(spot: Spot) -> None:
    layout = spot.layout
    style = layout.pick("towers bare", "corners oblong")
    pieces, plain = [], []
    for side in range(4):
        long = style == "oblong" and side % 2 == 0
        short = style == "oblong" and not long
        edge = spot.moved(turn=90 * side).moved(y=2 if long else 4)
        xs = (0,) if short or style == "corners" else (-2, 2)
        for x in xs:
            piece = "wall" if side < 3 else layout.pick(f"{ARCH} wall_window_open", "wall_gated")
            pieces.append(edge.put(piece, x, role="wall"))
        plain.append((edge.moved(xs[0]), pieces[-len(xs)]))
        if style == "corners":
            pieces.append(edge.put("wall_corner", 4, role="wall"))
        elif style != "bare":
            pieces.append(edge.put("pillar", 2 if short else 4, role="structure"))
    layout.assemblies.append(Group("enclosure", pieces, style))
    f.torch(*plain[0])
    f.banner(*plain[2])
    _lean(*plain[1])
    outside = plain[0][0].moved(turn=180)
    _lean(outside.moved(0.3), plain[0][1])
    f.torch(plain[2][0].moved(turn=180), plain[2][1])


def _loose_pieces(spot: Spot) -> None:
    layout = spot.layout
    for piece, x, y in ((ARCH, -3.5, -3.5), ("pillar", 3.5, -4), ("wall", 3.5, 3)):
        layout.loners.append(spot.put(piece, x, y, 0, None, role="structure"))
    corner = spot.put("wall_corner", -2.5, 4.5, role="wall")
    stool = spot.stand("stool", -4.3, 2.7)
    layout.claim("boxes overlap, far apart", stool, corner, "", f"{f.APART} against_wall", "DC")


def _yard(spot: Spot) -> None:
    layout = spot.layout
    makers = [f.stack, f.open_chest, f.closed_chest, f.dining, f.store, f.single, f.topped, f.pair]
    cells = layout.shuffled(spot.moved(x, y) for x, y in product((-6, -2, 2), repeat=2))
    layout.bare_spots.append(cells.pop())
    for make, cell in zip(makers, cells, strict=True):
        make(cell.moved(turn=90 * layout.random.randrange(4)))
