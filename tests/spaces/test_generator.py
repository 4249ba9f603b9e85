"""The generator's own claims, checked against its triangles with trimesh, Embree and FCL."""

from functools import cache

import numpy as np
import pytest
import trimesh
from scipy import ndimage
from scipy.spatial import KDTree

from levelsense.evaluation.bank.spaces.building import Building
from levelsense.evaluation.bank.spaces.generator import cave, generate, platforms, rock_cave
from levelsense.evaluation.bank.spaces.oracle import UP, Oracle
from levelsense.evaluation.bank.spaces.plan import Plan
from levelsense.evaluation.bank.spaces.routes import Walker
from levelsense.evaluation.bank.spaces.site import HEIGHT, RADIUS, STEP, Site

BUILDINGS = [*range(12), *range(1000, 1008)]
CAVES = [2, 17, 1004]
FROM_GLTF = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])


@cache
def built(seed):
    building = Building(Site(seed, "building"))
    return building, Oracle(building.site.things)


caved = cache(cave)


def profile(oracle, start, end, above):
    """Points on the floor along a straight way, found from this far above it."""
    way = np.linspace(start, end, 200) + above * UP
    return way - np.outer(oracle.cast(way, -UP), UP)


def walkable(oracle, floor):
    """No step too high, no long stretch too steep and nothing too low."""
    along = np.linalg.norm(floor[:, :2] - floor[0, :2], axis=1)
    climb = np.interp(along + 0.8, along, floor[:, 2]) - floor[:, 2]
    stepped = np.diff(floor[:, 2]).max() > 0.15
    gentle = np.diff(floor[:, 2]).max() <= STEP and climb.max() <= 0.8 + 0.25 * stepped
    return gentle and np.diff(floor[:, 2]).min() >= -2 and oracle.headroom(floor) >= HEIGHT


@pytest.mark.parametrize("seed", BUILDINGS)
def test_holes_are_as_wide_and_as_open_as_claimed(seed):
    building, whole = built(seed)
    fillings = {name for each in building.site.openings for name in each.blocked_by}
    frames = Oracle([each for each in building.site.things if each.name not in fillings])
    for wall, hole in [(each, cut) for each in building.walls for cut in each.holes]:
        sill, depth = wall.floor + hole.sill, wall.thickness / 2 + 0.1
        level = sill + (HEIGHT if hole.height > HEIGHT else hole.height / 2)
        through = wall.point(0, 0, -1) - wall.point(0, 0)
        alongs = hole.middle + np.arange(-hole.span / 2 - 0.3, hole.span / 2 + 0.3, 0.002) + 1e-4
        starts = np.array([wall.point(along, level, depth) for along in alongs])
        free = 0.002 * (frames.cast(starts, through) > 2 * depth).sum()
        assert free == pytest.approx(hole.opening.width[0], abs=0.005), hole.case
        shut = whole.cast(starts[len(starts) // 2 + 3], through) < 2 * depth
        assert shut == bool(hole.opening.blocked_by), hole.case
        way = np.linspace(*(wall.point(hole.middle, sill, a) for a in (-depth, depth)), 41)
        if hole.top == "square":
            assert whole.admits(way, spare=0.02) == hole.opening.passable, hole.case


@pytest.mark.parametrize("seed", BUILDINGS)
def test_a_wall_is_solid_except_at_its_holes(seed):
    building, oracle = built(seed)
    for wall in building.walls:
        spots = np.random.default_rng(0).uniform((0, wall.floor), (wall.length, wall.top), (99, 2))
        depth, through = wall.thickness / 2 + 0.004, wall.point(0, 0, -1) - wall.point(0, 0)
        far = oracle.cast(np.array([wall.point(*each, depth) for each in spots]), through)
        for along, z in spots[far > 2 * depth]:
            holes = [each for each in wall.holes if abs(along - each.middle) <= each.span / 2]
            assert holes and 0 <= z - wall.floor - holes[0].sill <= holes[0].height


@pytest.mark.parametrize("seed", BUILDINGS)
def test_rectangular_rooms_have_their_areas_and_every_room_has_a_doorway(seed):
    building, oracle = built(seed)
    ways = [each.rooms for each in building.site.openings if "window" not in each.kinds]
    ways += [each.rooms for each in building.flights]
    for room in building.site.spaces:
        assert any(room in each for each in ways)
        assert oracle.cast(room.spot + UP, -UP) == pytest.approx(1, abs=1e-3)
        assert oracle.admits(np.array([room.spot]))
        if room.case in ("room", "corridor"):
            over_lintels = room.spot + (building.rise - building.slab - 0.1) * UP
            far = oracle.cast(
                over_lintels, np.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0)])
            )
            assert far[:2].sum() * far[2:].sum() == pytest.approx(room.area[1], rel=1e-3)


def test_flights_can_be_climbed_just_where_claimed():
    seen = set()
    for building, oracle in map(built, BUILDINGS):
        for each in building.flights:
            x0, y0, x1, y1 = each.plan
            low, high = (room.spot[2] for room in each.rooms)
            foot, head = (x0, (y0 + y1) / 2, low), (x1, (y0 + y1) / 2, high)
            ends = np.add(foot, (-0.7, 0, 0)), np.add(head, (0.7, 0, 0))
            floor = profile(oracle, *ends, above=1.7)
            assert floor[[0, -1], 2] == pytest.approx([low, high], abs=1e-3)
            assert walkable(oracle, floor) == each.climbable, each.case
            seen.add(each.climbable)
    assert seen == {True, False}


@pytest.mark.parametrize("seed", [*range(6), *range(1000, 1006)])
def test_platforms_can_be_crossed_just_where_claimed(seed):
    site = platforms(seed)
    oracle = Oracle(site.things)
    for route in site.routes():
        if not isinstance(route.end, str):
            floor = profile(
                oracle, route.start, route.end, above=0.9 if "beam" in route.case else 9
            )
            assert walkable(oracle, floor) == route.reachable, route.case


def test_the_plan_goes_round_a_wall_by_tangents_and_an_arc():
    plan = Plan([(0, -50, 0, 0)], [(-3, -4), (3, -4)])
    turn = np.pi / 2 - np.arctan2(3, 4) + np.arcsin(RADIUS / 5)
    exact = 2 * (np.sqrt(25 - RADIUS**2) + RADIUS * turn)
    assert plan.distances(0)[1] == pytest.approx(exact, abs=0.05)


@pytest.mark.parametrize("seed", BUILDINGS)
def test_the_plan_and_the_doors_agree_on_what_can_be_reached(seed):
    walker = Walker(built(seed)[0])
    distances = walker.distances(walker.spots[None])
    for room, spot in walker.spots.items():
        if spot in distances:
            assert np.isfinite(distances[spot]) == walker.linked(None, room)


@pytest.mark.parametrize("seed", CAVES)
def test_a_ball_of_35_cm_leaves_a_cave_only_by_its_openings(seed):
    site, step, radius = caved(seed), 0.1, 0.175
    mesh = Oracle(site.things[:-1]).mesh
    dots = trimesh.sample.sample_surface(mesh, int(400 * mesh.area), seed=0)[0]
    low = np.append(mesh.bounds[0, :2] - 1, radius)
    solid = np.zeros(((mesh.bounds[1] + 1 - low) / step).astype(int), bool)
    solid[tuple(((dots[dots[:, 2] > low[2]] - low) / step).astype(int).T)] = True
    ball = np.linalg.norm(np.mgrid[-2:3, -2:3, -2:3], axis=0) * step <= radius
    free = ~ndimage.binary_dilation(solid, ball)

    def leaks(plugged):
        space = free.copy()
        for opening in plugged:
            middle = (opening.line[len(opening.line) // 3] - low) / step
            x, y, z = (np.arange(n) - at for n, at in zip(free.shape, middle, strict=True))
            space &= x[:, None, None] ** 2 + y[:, None] ** 2 + z**2 > (2.7 / step) ** 2
        labels = ndimage.label(space)[0]
        cells = [((room.spot + 0.4 * UP - low) / step).astype(int) for room in site.spaces]
        return any(labels[tuple(each)] == labels[0, 0, 0] for each in cells)

    assert leaks([])
    assert not leaks(site.openings)


@pytest.mark.parametrize("seed", CAVES)
def test_a_capsule_goes_through_a_tunnel_just_where_claimed(seed):
    site, manager = caved(seed), trimesh.collision.CollisionManager()
    manager.add_object("cave", Oracle(site.things[:-1]).mesh)
    capsule = trimesh.creation.capsule(HEIGHT - 2 * RADIUS, RADIUS, count=(8, 12))
    for opening in (each for each in site.openings if each.passable is not None):
        middles = opening.line * (1, 1, 0) + (HEIGHT / 2) * UP
        poses = map(trimesh.transformations.translation_matrix, middles)
        hit = any(manager.in_collision_single(capsule, pose) for pose in poses)
        assert hit != opening.passable, opening.case
        assert opening.width[1] - opening.width[0] < (0.15 if opening.passable else 0.4)


@pytest.mark.parametrize("seed", [0, 1, 4, 17])
def test_the_file_holds_the_site_turned_and_shifted(tmp_path, seed):
    site = generate(seed)
    written = trimesh.load_scene(site.write(tmp_path / "level.glb"), process=False).to_mesh()
    meant = site.to_world(Oracle(site.things).mesh.triangles_center)
    assert len(written.faces) == len(meant)
    assert KDTree(meant).query(written.triangles_center @ FROM_GLTF.T)[0].max() < 1e-3
    assert (tmp_path / "level.glb").read_bytes() == generate(seed).write(
        tmp_path / "again.glb"
    ).read_bytes()


def test_the_benchmark_cave_has_3000_rocks_and_a_way_in(tmp_path):
    site = rock_cave(tmp_path / "cave.glb")
    assert len(site.things) == 3000 + 1
    assert any(each.passable and each.kinds == ("entrance",) for each in site.openings)
