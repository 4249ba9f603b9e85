"""Puts random kit props on random supports, and has trimesh, FCL and the audit judge the files.

python -m tests.placing.trial KITS FIRST_SEED LEVELS [any]
"""

import sys
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
import trimesh
from scipy.spatial import Delaunay

import levelsense
from levelsense.demo.glb import GlbWriter, Part
from levelsense.evaluation.bank.kits.pieces import load

PROPS = [
    "barrel_small",
    "barrel_large",
    "bottle_A_brown",
    "bottle_B_green",
    "bottle_C_green",
    "box_small",
    "box_large",
    "box_small_decorated",
    "candle",
    "candle_lit",
    "candle_melted",
    "candle_thin",
    "candle_triple",
    "chair",
    "chest",
    "chest_gold",
    "coin",
    "coin_stack_large",
    "coin_stack_medium",
    "coin_stack_small",
    "keg",
    "key",
    "keyring",
    "plate",
    "plate_food_A",
    "plate_food_B",
    "plate_small",
    "plate_stack",
    "stool",
    "trunk_large_A",
    "trunk_medium_B",
    "trunk_small_C",
    "table_small",
    "sword_shield",
    "torch",
]
SUPPORTS = [
    "table_long",
    "table_medium",
    "table_small",
    "table_long_tablecloth",
    "table_medium_decorated_A",
    "table_long_decorated_C",
    "box_large",
    "box_small",
    "barrel_large",
    "barrel_small",
    "stool",
    "chair",
    "bed_frame",
    "floor_tile_large",
    "floor_dirt_large",
    "floor_wood_large",
    "floor_tile_large_rocks",
    "floor_foundation_allsides",
    "crates_stacked",
]
PER_LEVEL = 10


def built(kit, seed, path, must_fit):
    """Supports stand apart on a floor. Props lie about, or hang in the air at any rotation."""
    chance, writer, meshes = np.random.default_rng(seed), GlbWriter(), {}
    root = writer.node("Root", at=chance.uniform(-300, 300, 3), yaw=chance.uniform(0, 360))

    def put(piece, number, **pose):
        if piece not in meshes:
            parts = [Part(each.vertices, each.faces) for each in piece.surfaces]
            meshes[piece] = writer.mesh(piece.name, parts)
        writer.node(f"{piece.name}.{number:03}", meshes[piece], parent=root, **pose)
        return f"{piece.name}.{number:03}"

    slab = trimesh.creation.box((90, 40, 1)).apply_translation((35, 5, -0.5))
    writer.node("Floor", writer.mesh("Floor", [Part(slab.vertices, slab.faces)]), parent=root)
    pairs = []
    while (number := len(pairs)) < PER_LEVEL:
        prop, support = (load(kit, chance.choice(each)) for each in (PROPS, SUPPORTS))
        if must_fit and prop.mesh.extents[:2].max() > 0.7 * support.mesh.extents[:2].min():
            continue
        stand = (8 * number, 0, -support.points[:, 2].min())
        pose = {"at": (8 * number, 12, -prop.points[:, 2].min()), "yaw": chance.uniform(0, 360)}
        if chance.random() < 0.5:
            at = (8 * number + chance.uniform(-2, 2), chance.uniform(-2, 2), chance.uniform(5, 7))
            pose |= {"at": at, "pitch": chance.uniform(-180, 180)}
        below = put(support, number, at=stand, yaw=chance.uniform(0, 360))
        pairs.append((put(prop, 100 + number, **pose), below))
    path.write_bytes(writer.to_bytes())
    return pairs


def faults_by_oracle(path, prop, support):
    """In glTF's own axes, where Y is up."""
    scene, parts = trimesh.load_scene(path, process=False), {}
    for node in scene.graph.nodes_geometry:
        matrix, geometry = scene.graph[node]
        owner = node if node[-4] == "." or node == "Floor" else scene.graph.transforms.parents[node]
        parts.setdefault(owner, []).append(scene.geometry[geometry].copy().apply_transform(matrix))
    own, below = (trimesh.util.concatenate(parts[each]) for each in (prop, support))
    others = trimesh.collision.CollisionManager()
    for name in parts.keys() - {prop}:
        others.add_object(name, trimesh.util.concatenate(parts[name]))
    # A plate's rim may pass close under another's, so that a higher lift meets that.
    lifted = (own.copy().apply_translation((0, lift, 0)) for lift in (0.002, 0.011))
    if all(map(others.in_collision_single, lifted)):
        yield "crosses something"
    if not others.in_collision_single(own.copy().apply_translation((0, -0.002, 0))):
        yield "floats"
    points = np.vstack([own.vertices, trimesh.sample.sample_surface(own, 3000, seed=0)[0]])
    points = points[points[:, 1] < own.bounds[0, 1] + 0.5 * own.extents.max()]
    starts = points + np.array([0, 0.011, 0])
    spots, rays, _ = below.ray.intersects_location(
        starts, np.tile([0, -1.0, 0], (len(starts), 1)), multiple_hits=False
    )
    contacts = points[rays[points[rays, 1] - spots[:, 1] < 0.025]][:, ::2]
    if len(contacts) < 3:
        yield "is hardly on it"
    elif Delaunay(contacts, qhull_options="QJ").find_simplex(own.centroid[::2]) < 0:
        yield "would topple"


def findings(level):
    found = level.audit().findings
    return {(each["kind"], each["severity"], name) for each in found for name in each["objects"]}


def outcomes(kit, seed, folder, must_fit=True):
    """Each edit is made on the file that the one before it wrote."""
    path = folder / f"{seed}.glb"
    for step, (prop, support) in enumerate(built(kit, seed, path, must_fit)):
        level, output = levelsense.open(path, "m", allow_edits=True), folder / f"{seed}-{step}.glb"
        answer = level.place(prop, "on", support, output=str(output))
        if answer.verdict != "PASS":
            told = [each["change"] for gate in answer.gates for each in gate["checks"]]
            yield "wrong" if output.exists() else "refused", f"{prop} on {support}: {told}"
            continue
        after, path = levelsense.open(output, "m"), output
        faults = [*faults_by_oracle(output, prop, support)]
        known = {(kind, name) for kind, _, name in findings(level)}
        faults += [each for each in findings(after) if each[::2] not in known]
        if after.verify(f"{prop} on {support}; {prop} clear").verdict != "PASS":
            faults.append("does not verify")
        yield "wrong" if faults else "placed", f"{prop} on {support}: {faults}"


if __name__ == "__main__":
    kit, first, count = Path(sys.argv[1]) / "kaykit_dungeon", *map(int, sys.argv[2:4])
    tally = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(first, first + count):
            for outcome, told in outcomes(kit, seed, Path(scratch), "any" not in sys.argv[4:]):
                tally[outcome] += 1
                if outcome != "placed":
                    print(seed, outcome, told, flush=True)
    print(dict(tally))
