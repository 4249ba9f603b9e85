"""Builds the level of a seed and writes it, turned and shifted, with no hint of the truth."""

import random
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from levelsense.demo.glb import GlbWriter, Part
from levelsense.evaluation.bank.kits import courtyard, dungeon, faults, nature
from levelsense.evaluation.bank.kits.layout import Layout, rotation
from levelsense.evaluation.bank.kits.pieces import Surface

Theme: TypeAlias = Callable[[Layout], None]

DUNGEON_KIT, NATURE_KIT = "kaykit_dungeon", "kenney_nature"
THEMES = [(dungeon.build, DUNGEON_KIT), (nature.build, NATURE_KIT), (courtyard.build, DUNGEON_KIT)]


def generate(kits: Path, seed: int, path: Path, clean: bool = False) -> Layout:
    """Returns the layout, which holds the truth. The clean level is the same one without faults."""
    theme, kit = THEMES[seed % len(THEMES)]
    layout = build(theme, Path(kits) / kit, seed, clean)
    write(layout, Path(path))
    return layout


def build(theme: Theme, kit: Path | None, seed: int, clean: bool) -> Layout:
    layout = Layout(kit, seed)
    theme(layout)
    if not clean:
        faults.plant(layout)
    return layout


def write(layout: Layout, path: Path) -> None:
    """Also gives the things their names, and the layout its shift."""
    chance, writer = random.Random(f"pose {layout.seed}"), GlbWriter()
    reach = chance.choice([10, 300, 4000])
    layout.shift = np.array([chance.uniform(-reach, reach) for _ in range(3)]) * (1, 1, 0.1)
    turn, shift, root = layout.turn, layout.shift, None
    if chance.random() < 0.35:
        turn, shift, root = 0, np.zeros(3), writer.node("Root", at=shift, yaw=-turn)
    materials, meshes, counts = {}, {}, Counter[str]()

    def part(surface: Surface) -> Part:
        if surface.material not in materials:
            texture = surface.texture and surface.texture.resize((128, 128))
            index = writer.material(surface.material, surface.color, texture=texture)
            materials[surface.material] = index
        return Part(surface.vertices, surface.faces, materials[surface.material], surface.uvs)

    for thing in chance.sample(layout.things, len(layout.things)):
        piece = thing.piece
        if piece not in meshes:
            meshes[piece] = writer.mesh(piece.name, [part(each) for each in piece.surfaces])
        counts[piece.name] += 1
        thing.name = f"{piece.name}.{counts[piece.name]:03}"
        at = rotation(turn) @ thing.at + shift
        pose: dict[str, Any] = {
            "yaw": -(turn + thing.turn),
            "pitch": thing.pitch,
            "scale": thing.scale,
        }
        writer.node(thing.name, meshes[piece], at=at, parent=root, **pose)
    for camera in layout.cameras:
        at = rotation(turn) @ camera.eye + shift
        pose = {"yaw": camera.heading - turn, "pitch": camera.pitch, "angle": camera.fov}
        writer.camera(camera.name, at=at, parent=root, **pose)
    path.write_bytes(writer.to_bytes())
