"""A square in four districts that differ in colour, density and order, with corners between."""

from itertools import combinations, product

import numpy as np

from levelsense.evaluation.bank.kits.arrangements import scattered
from levelsense.evaluation.bank.kits.layout import District, Group, Layout, Spot
from levelsense.evaluation.bank.kits.pieces import box, modelled

COLOURS = {
    "red": (0.45, 0.015, 0.015),
    "green": (0.02, 0.3, 0.02),
    "blue": (0.01, 0.03, 0.4),
    "yellow": (0.85, 0.75, 0.03),
    "purple": (0.15, 0.01, 0.3),
    "white": (0.9, 0.9, 0.9),
}
_PITCH, _HALF = 22, 10
_GROUND = modelled("ground", [box((70, 70, 0.2), (0, 0, -0.05))], "paving", (0.3, 0.3, 0.3))


def build(layout: Layout) -> None:
    layout.turn = 90 * layout.random.randrange(4)  # so that a box is still a box in the file
    origin = Spot(layout, np.zeros(3))
    origin.put(_GROUND, role="floor")
    for (x, y), piece, colour, (across, is_ordered) in zip(
        product((-_PITCH, _PITCH), repeat=2),
        layout.shuffled(["chair", "column", "box_small", "table_small"]),
        layout.shuffled(COLOURS),
        layout.shuffled(product((3, 5), (True, False))),
        strict=False,
    ):
        _district(origin.moved(x, y), piece, colour, across, is_ordered)
    # Each of these stands in several corners, so only the pair tells which corner is meant.
    pieces = ["chest", "barrel_large", "bed_frame"]
    sets = [*combinations(pieces, 2), *layout.shuffled(combinations(pieces, 1))]
    crossing = layout.shuffled([(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)])
    for (x, y), some in zip(crossing, sets, strict=False):
        spot = origin.moved(_PITCH * x, _PITCH * y, turn=layout.uniform(0, 360))
        things = [spot.stand(piece, 2.4 * index - 1.2, 0, 0) for index, piece in enumerate(some)]
        layout.corners += [Group("corner", things)] * (len(things) > 1)


def _district(spot: Spot, name: str, colour: str, across: int, is_ordered: bool) -> None:
    layout = spot.layout
    piece = layout.piece(name).repainted(f"paint_{len(layout.districts)}", COLOURS[colour])
    if is_ordered:
        points = [np.array(each) for each in product(np.linspace(-7.5, 7.5, across), repeat=2)]
    else:
        points = scattered(layout, across**2, 8.5, 1.6)
    things = [spot.stand(piece, x, y, 0 if is_ordered else None) for x, y in points]
    plan = spot.at[:2] + np.array([[-_HALF], [_HALF]])
    layout.districts.append(District(plan, things, colour, is_ordered))
