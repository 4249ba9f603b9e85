"""Rolling ground with woods, rock piles, fences, a camp, a bridge over a ditch, and clouds."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import trimesh

from levelsense.evaluation.bank.kits import furnishing as f
from levelsense.evaluation.bank.kits import oracle
from levelsense.evaluation.bank.kits.arrangements import arrange, scattered
from levelsense.evaluation.bank.kits.layout import Group, Layout, Spot, Thing
from levelsense.evaluation.bank.kits.pieces import Piece, ball, modelled

CLOUD = modelled(
    "cloud",
    [ball(3, (0, 0, 0)), ball(2.2, (3, 0.5, -0.4)), ball(2, (-3, -0.4, -0.5))],
    "white",
    (0.95, 0.95, 0.95),
)


def build(layout: Layout) -> None:
    origin = Spot(layout, np.zeros(3))
    levelled = [_bridge, _fence, _fence, _camp, _pile, _pile, _pile, _pattern, _pattern]
    rolling = [_wood] * 5 + [_boulders] * 2
    plots = layout.shuffled(product((-33, -11, 11, 33), repeat=2))
    ground = origin.put(_ground(layout, plots[: len(levelled)]), role="floor")
    for make, (x, y) in zip(levelled + rolling, plots, strict=True):
        z = oracle.heights(ground, np.array([[x + 4.1, y + 0.2]]))[0]
        make(origin.moved(x, y, z, 0 if make is _bridge else layout.uniform(0, 360)))
    for x, y in scattered(layout, layout.random.randint(4, 8), 40, 5):
        scale = layout.uniform(0.8, 1.4)
        origin.put(CLOUD, x, y, layout.uniform(24, 32), None, scale=scale, role="cloud")


def _ground(layout: Layout, pads: Sequence[tuple[int, ...]]) -> Piece:
    """Waves, levelled round each pad. The first pad has a ditch."""
    x, y = np.meshgrid(*[np.arange(-46.0, 47)] * 2, indexing="ij")
    z = np.zeros_like(x)
    for _ in range(4):
        angle, length = layout.uniform(0, 7), layout.uniform(8, 16)
        along = x * np.cos(angle) + y * np.sin(angle)
        z += 0.08 * length * np.sin(along / length + layout.uniform(0, 7))
    for px, py in pads:
        blend = np.clip((13 - np.hypot(x - px, y - py)) / 6, 0, 1)
        z += (z[px + 46, py + 46] - z) * blend**2 * (3 - 2 * blend)
    z -= 1.5 * (abs(x - pads[0][0]) <= 1) * np.clip((8 - abs(y - pads[0][1])) / 4, 0, 1)
    index = np.arange(x.size).reshape(x.shape)
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    faces = np.stack([a, b, c, a, c, d], axis=-1).reshape(-1, 3)
    mesh = trimesh.Trimesh(np.stack([x, y, z], axis=-1).reshape(-1, 3), faces, process=False)
    name = layout.pick("ground terrain", "Landscape Plane")
    return modelled(name, [mesh], "meadow", (0.15, 0.4, 0.12))


def settle(thing: Thing, ground: Thing, share: float = 0.0) -> None:
    """Sets its whole foot in the ground, and a share of its height deeper."""
    points = thing.placed(thing.piece.points)
    foot = points[points[:, 2] < points[:, 2].min() + 0.02]
    thing.at[2] -= np.max(foot[:, 2] - oracle.heights(ground, foot)) + share * thing.size[2]


def _plant(
    spot: Spot,
    piece: Piece | str,
    x: float,
    y: float,
    role: str,
    scale: float = 4.0,
    share: float = 0.0,
    turn: float | None = None,
) -> Thing:
    ground = spot.layout.things[0]
    thing = spot.put(piece, x, y, 0, turn, scale=scale, role=role, support=ground)
    settle(thing, ground, share)
    return thing


def _varied(layout: Layout) -> float:
    return round(4 * layout.uniform(0.8, 1.25), 2)


def _rock(layout: Layout, family: str | None = None) -> str:
    shape = layout.pick("largeB largeD largeF", "tallA tallB")
    return f"{family or layout.pick('rock stone')}_{shape}"


def _wood(spot: Spot) -> None:
    layout = spot.layout
    piece = layout.pick(
        "tree_oak tree_default tree_pineRoundA", "tree_fat tree_pineTallA tree_palm"
    )
    points = scattered(layout, 26, 9, 2.5)
    for x, y in points[:15]:
        tree = _plant(spot, piece, x, y, "tree", _varied(layout), layout.uniform(0, 0.04))
    layout.claim("in the ground", tree, tree.base, "on", "under below hangs_from contains")
    _shade(spot, tree, x, y)
    for x, y in points[15:]:
        small = layout.pick(
            "plant_bush mushroom_red flower_redA", "mushroom_tanTall flower_purpleA"
        )
        _plant(spot, small, x, y, "plant", _varied(layout))


def _shade(spot: Spot, tree: Thing, x: float, y: float) -> None:
    """A mushroom under the crown, if this tree has room for one."""
    layout = spot.layout
    mushroom = _plant(spot, "mushroom_redTall", x + 0.23 * tree.scale, y, "plant", 3.2)
    if oracle.covers(tree, mushroom) and oracle.distance(tree, mushroom) > 0.15:
        layout.claim("under a tree", mushroom, tree, "under|below", "on attached_to above", "DC")
    else:
        layout.things.remove(mushroom)


def _boulders(spot: Spot) -> None:
    layout = spot.layout
    for x, y in scattered(layout, 5, 8, 7.5):
        rock = _plant(
            spot, _rock(layout), x, y, "rock", _varied(layout) * 0.6, layout.uniform(0, 0.15)
        )
        layout.loners.append(rock)
    layout.claim("in the ground", rock, rock.base, "on", "hangs_from contains supporting")


def _pile(spot: Spot) -> None:
    layout = spot.layout
    family, count = layout.pick("rock stone"), layout.random.randint(3, 6)

    def rock(x: float, y: float) -> Thing:
        scale, share = _varied(layout) * 0.6, layout.uniform(0.05, 0.3)
        return _plant(spot, _rock(layout, family), x, y, "rock", scale, share)

    rocks = [rock(0, 0)]
    for index in range(count):
        angle = 2 * np.pi * (index + layout.uniform(-0.15, 0.15)) / count
        rocks.append(rock(4 * np.cos(angle), 4 * np.sin(angle)))
        inward = spot.direction(-np.cos(angle), -np.sin(angle))
        oracle.slide(rocks[-1], inward, rocks[0], gap=-layout.uniform(0.2, 0.6))
    for below in rocks[: layout.random.randint(1, 2)]:
        top = Spot(layout, below.at)
        piece, scale = _rock(layout, family), _varied(layout) * 0.5
        rocks.append(top.drop(piece, below, role="rock", scale=scale))
        rocks[-1].at[2] -= layout.uniform(0.15, 0.3) * min(rocks[-1].size[2], below.size[2])
    layout.assemblies.append(Group("pile", rocks))
    layout.loners.append(rock(7.5, 0))


def _fence(spot: Spot) -> None:
    layout = spot.layout
    piece = layout.pick("fence_simple fence_planks", "fence_simpleHigh fence_planksDouble")
    shape = layout.pick("straight bent", "paddock")
    sides = {"straight": [4], "bent": [3, 2], "paddock": [3, 2, 3, 2]}[shape]
    points = layout.piece(piece).points
    line = 3 * np.mean([points[:, 1].min(), points[:, 1].max()])  # the rails lie off the pivot
    start = corner = spot.moved(-1.5 * sides[0], -3)
    panels = []
    for count in sides:
        for index in range(count):
            panels.append(_plant(corner, piece, 3 * index + 1.5, -line, "structure", 3, 0.03, 0))
        corner = corner.moved(3 * count, turn=90)
    layout.assemblies.append(Group("fence", panels, shape))
    stump = _plant(start, "stump_oldTall", 4.5, -1.2, "prop", 3)
    oracle.slide(stump, start.direction(0, 1), panels[1])
    layout.loners.append(_plant(spot, piece, 0, 6 - line, "structure", 3, 0.03, 0))


def _bridge(spot: Spot) -> None:
    layout = spot.layout
    piece = layout.pick("bridge_wood bridge_stone", "bridge_woodNarrow bridge_stoneNarrow")
    bridge = spot.put(piece, z=-0.03, scale=5, role="structure", support=layout.things[0])
    stone = _plant(spot, "stone_smallA", 0, 0, "rock", 3, 0.1)
    layout.claim("under a bridge", stone, bridge, "under|below", f"{f.APART} above", "DC")
    pot = spot.drop("pot_small", bridge, 0.3, 0.2, scale=3)
    layout.claim(*f.rests("on a bridge", pot)[0])
    layout.claim("a bridge between", pot, stone, "", f"{f.APART} beside under below", "DC")


def _camp(spot: Spot) -> None:
    layout = spot.layout
    tent = _plant(spot, layout.pick("tent_detailedOpen", "tent_smallClosed"), -3, 2, "prop", turn=0)
    logs = _plant(spot, layout.pick("log_stack", "log_stackLarge"), 1.5, 2, "prop", 3, turn=0)
    oracle.slide(logs, spot.direction(-1, 0), tent, gap=layout.uniform(0.2, 0.45))
    layout.claim("side by side", logs, tent, "beside", f"{f.APART} above", "DC")
    _plant(spot, "campfire_stones", 0, -2, "prop", 3)
    block = _plant(spot, "statue_block", 4, 0, "prop")
    f.set_on(spot, "on a block", "pot_small", block, 4, 0, scale=3)
    for x, y in ((-5, -2), (-3, -4.5), (0.5, -5.5), (3.5, -4), (3.5, 4.5)):
        _plant(spot, "pot_small", x, y, "prop", 3)


def _pattern(spot: Spot) -> None:
    layout = spot.layout
    used = {each.things[0].piece.name for each in layout.arrangements}
    pieces = ["statue_column", "statue_obelisk", "stump_round", "crop_pumpkin"]
    piece = layout.random.choice([each for each in pieces if each not in used])
    kind = layout.pick("row ring grid scatter")
    arrange(layout, kind, lambda x, y: _plant(spot, piece, x, y, "prop", 3))
