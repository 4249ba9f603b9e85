"""Kernels and rankings, against answers that are known by construction or brute force."""

import numpy as np
import pytest

from levelsense.demo import shapes
from levelsense.spatial.bodies import Pairs, bodies_of
from levelsense.spatial.samples import outermost, surface_with_normals
from tests.relations.rooms import parts


def opened(builder, *names):
    bodies = bodies_of(builder.open().mirror.revision())
    rows = [bodies.scene.objects.handles.rows(name, exact=True) for name in names]
    return bodies, *rows


def vertices(bodies, row):
    meshes, placed = bodies.scene.meshes, bodies.scene.instances
    for instance in range(*bodies.parts[row]):
        mesh, transform = placed.meshes[instance], placed.transforms[instance]
        points = meshes.positions[meshes.vertex_starts[mesh] : meshes.vertex_starts[mesh + 1]]
        yield points @ transform[:, :3].T + transform[:, 3]


@pytest.mark.parametrize("seed", range(3))
def test_the_outermost_point_is_the_farthest_vertex(builder, seed):
    random = np.random.default_rng(seed)
    for index in range(6):
        lumps = [shapes.lump(None, 1, each, index) for each in random.uniform(-2, 2, (index, 3))]
        mesh = builder.mesh("", [*lumps, shapes.prism(None, [(0, 0), (1, 0), (0, index + 1)], 1)])
        pose = {"at": random.uniform(-9, 9, 3), "yaw": random.uniform(0, 360), "scale": 0.5 + index}
        builder.node(f"Rock_{index}", mesh, **pose)
    (bodies,) = opened(builder)
    ways = random.normal(size=(len(bodies), 40, 3))
    for row, points in enumerate(outermost(bodies, np.arange(len(bodies)), ways)):
        farthest = (np.concatenate([*vertices(bodies, row)]) @ ways[row].T).max(axis=0)
        assert (points * ways[row]).sum(axis=1) == pytest.approx(farthest)


def test_surface_points_are_shared_out_by_area_and_face_outward(builder):
    builder.put("Slab", (0, 0, -0.5), (4, 2, 1))
    bodies, slab = opened(builder, "Slab")
    (points,), (normals,) = surface_with_normals(bodies, slab, 280)
    assert (points * normals).sum(axis=1) == pytest.approx(np.abs(normals) @ (2, 1, 0.5))
    assert np.abs(normals).sum(axis=0) == pytest.approx((40, 80, 160), abs=3)


def test_a_gap_is_the_same_from_either_side_and_after_a_move(builder):
    parts(builder, "Gate", *[((1, 1, 4), (x, 0, 2)) for x in (-3, 3)])
    builder.put("Box", (1, 0, 1), (0.2, 0.2, 0.2))
    bodies, gate, box = opened(builder, "Gate", "Box")
    pairs = Pairs(np.append(gate, box), np.append(box, gate))
    gaps = bodies.gaps(pairs)
    assert gaps.distances == pytest.approx([1.4, 1.4])
    assert np.stack([gaps.points_a, gaps.points_b])[..., 0].ravel() == pytest.approx(
        [2.5, 1.1, 1.1, 2.5]
    )
    moves = np.tile(np.column_stack([np.eye(3), (-3, 0, 0)]), (2, 1, 1))
    assert bodies.gaps(pairs, moves=moves).distances == pytest.approx([0.4, 0.4])
    assert bodies.are_within(pairs, np.array([1.39, 1.41])).tolist() == [False, True]


@pytest.mark.parametrize("seed", range(3))
def test_matches_come_once_each_and_nearest_first_however_few_are_measured(builder, seed):
    random, gaps = np.random.default_rng(seed), {}
    # Two turned walls have wide boxes, which say little of what is nearest.
    yard = builder.node("Yard", yaw=random.uniform(20, 70))
    for side in -1, 1:
        builder.put(f"Wall_{side + 1}", (side * 3.1, 0, 0), (0.2, 120, 2), parent=yard)
    for index, x in enumerate(random.integers(-28, 29, 200) / 10):
        builder.put(f"Crate_{index}", (x, index / 2 - 50, 0), (0.4, 0.4, 0.4), parent=yard)
        gaps[f"Crate_{index}"] = 2.8 - abs(x)
    level = builder.open()
    found = level.find("crate near a wall", within=2.65)
    wanted = {name: gap for name, gap in gaps.items() if gap < 2.65}
    assert found.total == len(found.matches) == len(wanted)
    assert {each["name"]: each["distance"] for each in found.matches} == pytest.approx(
        wanted, abs=1e-4
    )
    assert [each["distance"] for each in found.matches] == pytest.approx(
        sorted(wanted.values()), abs=1e-4
    )
    assert level.find("crate near a wall", within=2.65, limit=7).matches == found.matches[:7]
