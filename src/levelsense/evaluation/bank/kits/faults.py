"""Plants faults in a clean layout. Each is tried on things until the oracle finds it clear-cut."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np

from levelsense.evaluation.bank.kits import oracle
from levelsense.evaluation.bank.kits.layout import DOWN, UP, Claim, Group, Layout, Thing, rotation
from levelsense.evaluation.bank.kits.nature import settle
from levelsense.evaluation.bank.kits.pieces import Piece

Outcome: TypeAlias = Group | bool | None  # the fault, if it could be planted

SOLID = ("barrel_small", "barrel_large", "box_small", "box_large", "trunk", "keg", "statue")


def plant(layout: Layout) -> None:
    planter = Planter(layout)
    for fault in (
        planter.floating_stack,
        planter.off_wall,
        planter.into_wall,
        planter.tipped,
        planter.odd_scale,
        planter.odd_material,
        planter.floating_small,
        planter.floating_tree,
        planter.floating,
        planter.sunk,
        planter.buried,
        planter.pushed_together,
        planter.duplicate,
        planter.stray,
    ):
        planter.attempt(fault)
    planter.z_fighting()
    planter.loot()
    changed = planter.changed
    layout.claims = [c for c in layout.claims if not {c.a, c.b} & changed] + planter.claims()


class Planter:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.uniform = layout, layout.uniform
        self.changed: set[Thing] = set()
        self.later: list[tuple[Any, ...]] = []  # claims
        self.counts = Counter(each.piece for each in layout.things)
        self.carrying = {each.support for each in layout.things}
        self.grouped = {each for group in layout.assemblies for each in group.things}
        self.spared = {c.a for c in layout.claims if c.b.piece.name.startswith("stairs")}
        self.odd = set[Piece]()  # assets with an odd one out: a second would blur what is usual
        self.boxes = {each: each.bounds for each in layout.things}

    def attempt(self, fault: Callable[[Thing], Outcome]) -> None:
        for thing in self.layout.shuffled(self.layout.having("prop", "mounted", "tree")):
            if thing in self.changed or thing in self.spared:
                continue
            before = dict(vars(thing), at=thing.at.copy())
            if isinstance(found := fault(thing), Group):
                self.record(found, fault.__name__)
                return
            vars(thing).update(before)

    def record(self, fault: Group, case: str) -> None:
        fault.case = case.replace("_", " ")
        self.layout.faults.append(fault)
        self.changed |= {*fault.things, *fault.bystanders}
        self.boxes |= {each: each.bounds for each in fault.things}

    def claims(self) -> list[Claim]:
        self.layout.claims = []
        for claim in self.later:
            self.layout.claim(*claim)
        return self.layout.claims

    def around(self, thing: Thing, reach: float) -> dict[Thing, float]:
        return oracle.around(thing, list(self.boxes), reach, np.array(list(self.boxes.values())))

    def clear(self, thing: Thing, reach: float = 0.15, but: Sequence[Thing] = ()) -> bool:
        return all(each.role == "floor" or each in but for each in self.around(thing, reach))

    def loose(self, thing: Thing) -> bool:
        """On the floor, with nothing on it, and part of nothing."""
        standing = thing.role != "mounted" and thing.base.role == "floor"
        return standing and thing not in self.carrying | self.grouped and thing.size[2] > 0.45

    def downstairs(self, thing: Thing) -> bool:
        return self.loose(thing) and thing.base.at[2] == 0

    def usual(self, thing: Thing) -> bool:
        return self.loose(thing) and self.counts[thing.piece] >= 7 and thing.piece not in self.odd

    def ground(self, thing: Thing) -> None:
        if thing.support is self.layout.things[0] and self.layout.kit_name == "kenney_nature":
            settle(thing, thing.base)
        else:
            thing.at[2] += thing.base.at[2] + 0.05 - thing.bounds[0, 2]

    def lift(self, thing: Thing, most: float) -> Outcome:
        least = max(0.055, 0.06 * thing.size[2])
        gap = least * (most / least) ** self.uniform(0, 1)
        thing.at = thing.at + gap * UP
        if self.around(thing, max(0.05, 0.04 * thing.size[2])):
            return None
        if not self.clear(thing, 0.2, but=thing.carriers):
            return None
        if gap > 0.2 and oracle.distance(thing, thing.base) > 0.2:
            self.later.append(("floating over", thing, thing.base, "", "on attached_to", "DC"))
        return Group("floating", [thing])

    def floating(self, thing: Thing) -> Outcome:
        return thing.role == "prop" and self.loose(thing) and self.lift(thing, 2)

    def floating_tree(self, thing: Thing) -> Outcome:
        return thing.role == "tree" and self.lift(thing, 2)

    def floating_small(self, thing: Thing) -> Outcome:
        on_table = thing.role == "prop" and thing.base.piece.name.startswith("table")
        return on_table and self.lift(thing, 0.5)

    def floating_stack(self, thing: Thing) -> Outcome:
        stacks = (g.things for g in self.layout.assemblies if g.kind == "stack")
        crates = next((each for each in stacks if thing in each), None)
        if not crates:
            return None
        gap = self.uniform(0.15, 0.8)
        lifted = [replace(each, at=each.at + gap * UP) for each in crates]
        if any(set(self.around(each, 0.12)) - set(crates) for each in lifted):
            return None
        for each in crates:
            each.at = each.at + gap * UP
        return Group("floating", crates)

    def off_wall(self, thing: Thing) -> Outcome:
        if thing.piece.name != "torch_mounted":
            return None
        thing.at = thing.at + thing.rotation @ (0, -self.uniform(0.15, 0.6), 0)
        if self.around(thing, 0.1):
            return None
        self.later.append(("off its wall", thing, thing.base, "", "attached_to on", "DC"))
        return Group("floating", [thing])

    def sunk(self, thing: Thing) -> Outcome:
        if not self.downstairs(thing) or thing.piece.name.startswith(("stump", "crop", "statue")):
            return None
        thing.at = (
            thing.at
            + self.uniform(0.45 if thing.role == "tree" else 0.3, 0.7) * thing.size[2] * DOWN
        )
        return self.clear(thing) and Group("sunk", [thing])

    def buried(self, thing: Thing) -> Outcome:
        if not self.downstairs(thing) or thing.role == "tree":
            return None
        thing.at = thing.at + (thing.size[2] + self.uniform(0.2, 0.8)) * DOWN
        return not self.around(thing, 0.1) and Group("buried", [thing])

    def pushed_together(self, thing: Thing) -> Outcome:
        if not self.loose(thing) or not thing.piece.name.startswith((*SOLID, "pot")):
            return None
        piece = thing.piece
        if self.layout.kit_name != "kenney_nature":
            piece = self.layout.piece(self.layout.pick("barrel_small box_small", "trunk_large_A"))
        offset = rotation(self.uniform(0, 360)) @ (
            self.uniform(0.3, 0.45) * min(thing.size[:2]),
            0,
            0,
        )
        other = replace(thing, piece=piece, at=thing.at + offset, turn=self.uniform(0, 360))
        if not (oracle.collide(thing, other) and self.clear(other, but=[thing])):
            return None
        self.layout.things.append(other)
        self.later.append(("pushed together", other, thing, "", "hangs_from", "PO"))
        return Group("intersecting", [thing, other])

    def into_wall(self, thing: Thing) -> Outcome:
        claims = (c for c in self.layout.claims if c.case == "against a wall" and c.a is thing)
        wall = next((claim.b for claim in claims), None)
        if not wall or not thing.piece.name.startswith(SOLID):
            return None
        thing.at = thing.at + thing.rotation @ (
            0,
            0.25 + self.uniform(0.35, 0.5) * thing.size[1],
            0,
        )
        return Group("intersecting", [thing])

    def duplicate(self, thing: Thing) -> Outcome:
        if thing in self.carrying | self.grouped:
            return None
        twin = replace(thing, at=thing.at.copy())
        self.layout.things.append(twin)
        self.later.append(("duplicate", twin, thing, "", "above below", "EQ"))
        return Group("duplicate", [thing, twin])

    def oddity(self, kind: str, thing: Thing, piece: Piece) -> Outcome:
        self.ground(thing)
        if not self.clear(thing, 0.05):
            return None
        self.odd.add(piece)
        return Group(kind, [thing])

    def tipped(self, thing: Thing) -> Outcome:
        if not self.usual(thing) or thing.piece.name.startswith(("box", "crop")):
            return None  # a cube on its side looks no different
        shows_upside_down = thing.piece.name.startswith(("chair", "stool", "pot", "table"))
        thing.pitch = self.layout.random.choice([90, -90, 180 if shows_upside_down else 90])
        return self.oddity("tipped", thing, thing.piece)

    def odd_scale(self, thing: Thing) -> Outcome:
        if not self.usual(thing):
            return None
        factors = (0.2, 4) if thing.role == "tree" else (0.3, 2.5, 3)
        thing.scale *= self.layout.random.choice(factors)
        return self.oddity("odd_scale", thing, thing.piece)

    def odd_material(self, thing: Thing) -> Outcome:
        if not self.usual(thing):
            return None
        self.odd.add(thing.piece)
        material = self.layout.pick("Material.001 DefaultMaterial", "lambert1 ice")
        color = self.layout.random.choice([(1, 0, 1), (0.8, 0.8, 0.8), (0.1, 0.2, 0.9)])
        thing.piece = thing.piece.repainted(material, color)
        return Group("odd_material", [thing])

    def stray(self, thing: Thing) -> Outcome:
        if not self.loose(thing):
            return None
        away = (self.uniform(500, 3000), 0, self.layout.random.choice([0, 0, -200, 80]))
        thing.at = thing.at + rotation(self.uniform(0, 360)) @ away
        return Group("stray", [thing])

    def z_fighting(self) -> None:
        if not self.layout.bare_spots:
            return
        spot = self.layout.bare_spots[0]
        under = self.layout.floor_under(spot.at)
        piece = "floor_tile_small" if "wood" in under.piece.name else "floor_wood_small"
        tile = spot.put(piece, self.uniform(-0.8, 0.8), self.uniform(-0.8, 0.8), role="floor")
        self.record(Group("z_fighting", [tile, under]), "coplanar tiles")

    def loot(self) -> None:
        """A bottle shut in a barrel: a case for topology, which an audit may or may not mind."""
        if not self.layout.bare_spots:
            return
        spot = self.layout.bare_spots[1]
        barrel, bottle = spot.stand("barrel_large"), spot.put("bottle_A_brown", z=0.55)
        bottle.support = barrel
        self.layout.excused += [barrel, bottle]
        self.later.append(("shut in", bottle, barrel, "inside", "contains beside", "NTPP"))
        self.later.append(("shut in, reversed", barrel, bottle, "contains", "inside on", "NTPPi"))
