"""What the oracle finds wrong with a layout that should be clean."""

import numpy as np

from levelsense.evaluation.bank.kits import oracle

# The most of its height that a thing may have in the ground, on average over its foot.
DEPTH = {"prop": 0.1, "tree": 0.1, "structure": 0.15, "plant": 0.25, "rock": 0.45}


def accidents(layout):
    things = layout.things
    lowest = [each for each in layout.having("floor") if each.at[2] == 0]
    held = oracle.reached(lowest + layout.having("cloud"), things)
    found = [f"{each.name} floats" for each in things if each not in held]
    boxes = np.array([each.bounds for each in things])
    for thing in layout.having("prop", "mounted", "hanging", "lid"):
        for other in oracle.around(thing, things, 0, boxes):
            meant = other is thing.support or other.support is thing
            if not meant and not (other.role == "floor" == thing.support.role):
                found.append(f"{thing.name} cuts {other.name}")
        if oracle.distance(thing, thing.support) > oracle.TOUCH:
            found.append(f"{thing.name} is off {thing.support.name}")
    if layout.kit_name == "kenney_nature":
        for thing in (each for each in things if each.support is things[0]):
            depth = (
                np.mean(oracle.heights(things[0], thing.placed(thing.piece.points))) - thing.at[2]
            )
            if depth > DEPTH[thing.role] * thing.size[2]:
                found.append(f"{thing.name} is {depth / thing.size[2]:.0%} sunk")
    for group in layout.assemblies:
        if len(oracle.reached(group.things[:1], group.things)) < len(group.things):
            found.append(f"the {group.kind} of {group.things[0].name} is in pieces")
    for thing in layout.loners:
        for other in oracle.around(thing, things, 1.5, boxes):
            if other.role in ("wall", "structure", "rock"):
                found.append(f"{thing.name} is not alone: {other.name}")
    return found
