from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import trimesh
from embreex import mesh_construction, rtcore_scene

from levelsense.geometry.textures import CLAMP, Cutouts, Pictures
from levelsense.geometry.world import Filter, World
from tests.geometry.worlds import (
    Kit,
    crossing_distances,
    flattened,
    random_rays,
    random_sample,
    random_transforms,
    shifted,
    solid,
)

FAR = np.array([20_000.0, -20_000.0, 300.0])
SQUARE = ([[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], [[0, 1, 2], [0, 2, 3]])
DOWN = (0, 0, -1)


def assert_hits(hits, table, owners):
    np.testing.assert_allclose(hits["distance"], table.min(axis=1), atol=2e-4)
    expected = np.where(np.isfinite(table.min(axis=1)), owners[table.argmin(axis=1)], -1)
    np.testing.assert_array_equal(hits["instance"], expected)


@pytest.mark.parametrize("centre", [0.0, FAR], ids=["near", "20 km out"])
@pytest.mark.parametrize("seed", range(3))
def test_every_kind_of_ray_agrees_with_brute_force(seed, centre):
    random = np.random.default_rng(seed)
    kit, instances, world = random_sample(random, centre=centre)
    origins, directions = random_rays(random, centre=centre)
    corners, owners = flattened(kit, instances)
    table = crossing_distances(corners, origins, directions)
    assert 50 < np.isfinite(table).any(axis=1).sum() < 290

    assert_hits(world.cast(origins, directions), table, owners)

    reach = random.uniform(0, 10, len(origins))
    blocked = world.blocked(origins, directions, reach)
    np.testing.assert_array_equal(blocked, table.min(axis=1) <= reach)

    rays, hits = world.cast_through(origins, directions)
    ordered = np.sort(table, axis=1)
    np.testing.assert_array_equal(rays, np.nonzero(np.isfinite(ordered))[0])
    np.testing.assert_allclose(hits["distance"], ordered[np.isfinite(ordered)], atol=2e-4)

    only = Filter(layers=2, ignore=[7, 3, 20])
    passed = (instances.layers[owners] & 2 == 0) | np.isin(owners, [7, 3, 20])
    assert_hits(world.cast(origins, directions, only=only), np.where(passed, np.inf, table), owners)

    own = random.integers(0, 20, (len(origins), 1)) + np.array([0, 10])
    passed = (own[:, :1] <= owners) & (owners < own[:, 1:])
    assert_hits(world.cast(origins, directions, own=own), np.where(passed, np.inf, table), owners)


def test_a_large_batch_in_a_large_world_agrees_with_embree():
    random = np.random.default_rng(5)
    kit = Kit([solid(trimesh.creation.box())])
    instances = kit.place(np.zeros(25_000), random_transforms(random, 25_000, spread=60))
    corners, owners = flattened(kit, instances)
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, corners.astype(np.float32))
    origins = random.uniform(-60, 60, (20_000, 3)).astype(np.float32)
    directions = random.normal(size=(20_000, 3)).astype(np.float32)
    found = scene.run(origins, directions)

    hits = World.of(kit.trees, instances).cast(origins, directions)

    assert (found >= 0).mean() > 0.5
    assert (hits["instance"] == np.where(found < 0, -1, owners[found])).mean() > 0.9995


def test_large_small_and_empty_meshes_that_are_built_in_parts_agree_with_embree():
    random = np.random.default_rng(6)
    sizes = 0, 30_000, 5, 0, 3000, 9000, 40, 0
    soups = [random.uniform(-3, 3, (n, 1, 3)) + random.normal(0, 0.05, (n, 3, 3)) for n in sizes]
    kit = Kit([(each.reshape(-1, 3), np.arange(len(each) * 3).reshape(-1, 3)) for each in soups])
    instances = kit.place(np.flatnonzero(sizes), random_transforms(random, 5, spread=3))
    corners, owners = flattened(kit, instances)
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, corners.astype(np.float32))
    origins, directions = random.normal(0, 2, (2, 20_000, 3)).astype(np.float32)
    found = scene.run(origins, directions)

    hits = World.of(kit.trees, instances).cast(origins, directions)

    assert set(owners[found[found >= 0]]) == set(range(5))
    assert (hits["instance"] == np.where(found < 0, -1, owners[found])).mean() > 0.9995


def test_a_hit_names_the_triangle_and_the_point_on_it():
    kit = Kit([SQUARE])
    hit = World.of(kit.trees, kit.place([0], [shifted(z=1)])).cast((0.25, 0.75, 3), DOWN)[0]
    assert hit.tolist() == (2.0, 0, 1, 0.25, 0.5, False)


@pytest.mark.parametrize("centre", [0.0, FAR], ids=["near", "20 km out"])
def test_no_ray_leaks_through_the_edges_or_corners_of_a_closed_mesh(centre):
    random = np.random.default_rng(1)
    kit = Kit([solid(trimesh.creation.icosphere(3))])
    instances = kit.place([0], random_transforms(random, 1, centre))
    corners = np.repeat(flattened(kit, instances)[0], 40, axis=0)
    share = random.choice([0, 1, 0.5, 0.3, 0.123], (len(corners), 1))
    aims = corners[:, 0] * share + corners[:, 1] * (1 - share)
    origins = instances.transforms[0, :, 3] + random.uniform(-0.2, 0.2, aims.shape)
    world = World.of(kit.trees, instances)

    assert world.blocked(origins, aims - origins).all()
    assert len(world.cast_through(origins, aims - origins)[0]) == len(aims)


def test_rays_along_an_axis_hit_the_seams_of_a_tiled_floor():
    kit = Kit([SQUARE])
    tiles = [shifted(x, y) for x in range(-3, 3) for y in range(-3, 3)]
    origins = [(x, y, 2) for x in range(-3, 4) for y in range(-3, 4)]
    hits = World.of(kit.trees, kit.place(np.zeros(36), tiles)).cast(origins, DOWN)
    assert hits["distance"].tolist() == [2.0] * 49


def test_a_ray_reports_more_crossings_than_the_first_buffer_holds():
    kit = Kit([SQUARE])
    world = World.of(kit.trees, kit.place(np.zeros(50), [shifted(z=-z) for z in range(50)]))
    assert world.cast_through((0.5, 0.5, 1), DOWN)[1]["instance"].tolist() == list(range(50))


@pytest.mark.parametrize("heights", [np.zeros(3000), -(1.05 ** np.arange(600))])
def test_coincident_and_exponentially_spaced_instances_do_not_overflow_the_tree(heights):
    kit = Kit([SQUARE])
    world = World.of(kit.trees, kit.place(heights * 0, [shifted(z=z) for z in heights]))
    assert len(world.cast_through((0.2, 0.6, 1), DOWN)[0]) == len(heights)


def test_an_empty_world_and_an_empty_batch_have_no_hits():
    kit = Kit([SQUARE])
    world = World.of(kit.trees, kit.place([], np.empty((0, 3, 4))))
    assert world.cast((0, 0, 1), DOWN)["instance"].tolist() == [-1]
    assert world.nearest((0, 0, 1)).distances.tolist() == [np.inf]
    assert len(world.cast(np.empty((0, 3)), DOWN)) == 0


def test_rays_that_are_not_finite_are_refused():
    world = random_sample(np.random.default_rng(0)).world
    with pytest.raises(ValueError, match="finite"):
        world.cast((0, np.nan, 0), DOWN)


def test_rays_pass_where_a_texture_is_cut_out():
    kit = Kit([SQUARE])
    world = World.of(kit.trees, kit.place([0, 0], [shifted(z=1), shifted(z=0)]))
    clear_then_solid = np.uint8([[0, 0, 0, 0], [0, 0, 0, 255]])
    cutouts = Cutouts(
        palettes=np.int32([0, 1]),
        materials=np.int32([0, 1]),
        slots=np.int32([0, 0]),
        triangles=kit.triangles,
        uvs=kit.positions[:, :2].copy(),
        colors=np.full((4, 4), 255, np.uint8),
        textures=np.int32([[0, 3], [-1, 3]]),
        cutoffs=np.float32([0.5, 0]),
        fronts_only=np.array([False, True]),
        pictures=Pictures(clear_then_solid, np.int64([[0, 2, 1, CLAMP, CLAMP]])),
    )
    origins = [(0.1, 0.5, 2), (0.49, 0.5, 2), (0.51, 0.5, 2), (0.9, 0.5, 2)]
    hits = world.cast(origins, DOWN, only=Filter(cutouts=cutouts))
    assert hits["instance"].tolist() == [1, 1, 0, 0]
    assert world.cast(origins, DOWN)["instance"].tolist() == [0, 0, 0, 0]
    from_below = world.cast((0.9, 0.5, -1), (0, 0, 1), only=Filter(cutouts=cutouts))
    assert from_below["instance"].tolist() == [0]


def test_callers_on_many_threads_get_what_one_caller_gets():
    random = np.random.default_rng(2)
    world = random_sample(random).world
    batches = [random_rays(random, 5000) for _ in range(8)]
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda batch: world.cast(*batch), batches))
    for batch, hits in zip(batches, together, strict=True):
        np.testing.assert_array_equal(hits, world.cast(*batch))


@pytest.mark.parametrize("most_edits", [4096, 6], ids=["patched", "rebuilt"])
def test_an_edited_world_agrees_with_brute_force_and_leaves_the_old_one(most_edits, monkeypatch):
    monkeypatch.setattr("levelsense.geometry.forest._MOST_EDITS", most_edits)
    random = np.random.default_rng(3)
    kit, instances, first = random_sample(random)
    origins, directions = random_rays(random, 150)
    before = first.cast(origins, directions)
    truth = dict(enumerate(zip(instances.meshes, instances.transforms, strict=True)))
    world = first
    for turn in range(18):
        chosen, transform = int(random.choice(list(truth))), random_transforms(random, 1)
        placed = kit.place([truth[chosen][0]], transform)
        if turn % 3 == 0:
            world = world.moved([chosen], placed.transforms, placed.bounds)
            truth[chosen] = (truth[chosen][0], transform[0])
        elif turn % 3 == 1:
            world, (fresh,) = world.inserted(placed)
            assert fresh == 30 + turn // 3
            truth[int(fresh)] = (truth[chosen][0], transform[0])
        else:
            world = world.deleted([chosen])
            del truth[chosen]
            with pytest.raises(KeyError):
                world.instances([chosen])
        corners, rows = flattened(kit, kit.place(*zip(*truth.values(), strict=True)))
        table, owners = (
            crossing_distances(corners, origins, directions),
            np.array(list(truth))[rows],
        )
        assert_hits(world.cast(origins, directions), table, owners)
        assert (world.blocked(origins, directions) == np.isfinite(table).any(axis=1)).all()
    np.testing.assert_array_equal(first.cast(origins, directions), before)
