"""The generator's own claims, checked with FCL and trimesh."""

import numpy as np
import pytest
import trimesh

from levelsense.evaluation.bank.kits import oracle
from levelsense.evaluation.bank.kits.generator import generate
from levelsense.evaluation.bank.kits.layout import rotation
from levelsense.evaluation.bank.kits.pieces import FROM_GLTF, load
from levelsense.evaluation.bank.kits.verdicts import Judge
from tests.kits.accidents import accidents

SEEDS = [0, 1, 2, 1000, 1001, 1002]


@pytest.fixture
def build(corpus, tmp_path):
    return lambda seed, clean=False: generate(corpus / "kits", seed, tmp_path / "level.glb", clean)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_clean_level_has_no_accidents(build, seed):
    assert accidents(build(seed, clean=True)) == []


@pytest.mark.parametrize("seed", SEEDS)
def test_the_file_holds_the_layout_turned_and_shifted(build, tmp_path, seed):
    layout = build(seed)
    scene = trimesh.load_scene(tmp_path / "level.glb", process=False)
    for thing in layout.things:
        matrix = scene.graph[thing.name][0]
        written = trimesh.transform_points(thing.piece.points @ FROM_GLTF, matrix) @ FROM_GLTF.T
        meant = thing.placed(thing.piece.points) @ rotation(layout.turn).T + layout.shift
        assert np.abs(written - meant).max() < 1e-3, thing.name


@pytest.mark.parametrize("seed", SEEDS)
def test_claims_agree_with_the_triangles(build, seed):
    layout = build(seed)
    for claim in layout.claims:
        a, b = claim.a, claim.b
        gap = oracle.distance(a, b)
        if claim.must & {"on", "supporting", "attached_to", "hangs_from"}:
            assert gap <= oracle.TOUCH, claim.case
        if "on" in claim.must and b.role != "floor":
            assert a.bounds[0, 2] > b.bounds[0, 2] + 0.1, claim.case
        if "beside" in claim.must:
            assert gap < 0.55, claim.case
        if "against_wall" in claim.must:
            assert gap < 0.04, claim.case
        if "under" in claim.must:
            assert oracle.covers(b, a), claim.case
        if "inside" in claim.must:
            assert (a.bounds[0] > b.bounds[0]).all() and (a.bounds[1] < b.bounds[1]).all()
        if claim.topology == "DC":
            assert gap > 0.05, claim.case
        if claim.topology == "PO":
            assert oracle.collide(a, b), claim.case


@pytest.mark.parametrize("seed", [0, 3, 1002])
def test_the_decoy_chests_are_close_to_stairs_and_hidden_from_them(build, seed):
    layout = build(seed)
    judge = Judge(layout)
    decoys = [c for c in layout.claims if "beside" in c.never and "stairs" in c.b.name]
    assert {each.case for each in decoys} == {"behind a wall", "on the floor above"}
    for claim in decoys:
        assert 0.2 < judge.distance(claim.a, claim.b) < 0.5
        assert judge.hidden(claim.a, claim.b)


@pytest.mark.parametrize("seed", SEEDS)
def test_only_the_planted_things_are_unsupported(build, seed):
    layout = build(seed)
    starts = [each for each in layout.having("floor") if each.at[2] == 0] + layout.having("cloud")
    loose = set(layout.things) - oracle.reached(starts, layout.things) - set(layout.excused)
    aloft = (f.things for f in layout.faults if f.kind in ("floating", "buried", "stray"))
    assert loose == set().union(*aloft)
    assert len({fault.kind for fault in layout.faults}) >= 8


def test_a_chair_has_its_back_away_from_the_front(corpus):
    points = load(corpus / "kits" / "kaykit_dungeon", "chair").points
    back = points[points[:, 2] > 0.8] @ FROM_GLTF
    assert back[:, 2].max() < 0


def test_a_seed_always_gives_the_same_file(build, tmp_path):
    files = []
    for seed in (4, 7, 4):
        build(seed)
        files.append((tmp_path / "level.glb").read_bytes())
    assert files[0] == files[2] != files[1]


@pytest.mark.parametrize("seed", [0, 2, 1008, 1011])
def test_z_fighting_tiles_share_a_plane_over_much_of_their_area(build, seed):
    tiles = next(each.things for each in build(seed).faults if each.kind == "z_fighting")
    origins = tiles[0].at + np.random.default_rng(0).uniform((-1, -1, 1), (1, 1, 1), (300, 3))
    tops = np.full((2, len(origins)), np.nan)
    for top, tile in zip(tops, tiles, strict=True):
        ray, down = oracle.merged([tile])[0].ray, np.tile([0, 0, -1], (len(origins), 1))
        hits, rays, _ = ray.intersects_location(origins, down, multiple_hits=False)
        top[rays] = hits[:, 2]
    assert np.mean(abs(tops[0] - tops[1]) < 1e-4) > 0.4
