"""The shares that levelsense must get right, on a few held-back caves and buildings."""

import pytest

import levelsense
from levelsense.evaluation.bank.spaces.generator import rock_cave
from tests.kits.scorer import grouped, share
from tests.spaces import scorer

SEEDS = range(1000, 1006)
LEAST = {
    "openings": {
        "found": 0.98,
        "not false": 0.98,
        "opening width": 0.98,
        "opening passable": 1,
        "opening blocked_by": 0.98,
    },
    "rooms": {"room count": 0.95, "room area": 0.95, "cave found": 1},
    "paths": {"path reachable": 0.98, "path length": 0.95, "path narrowest": 0.95},
}


@pytest.mark.parametrize("part", LEAST)
def test_enough_answers_are_right(tmp_path, part):
    marks = grouped(scorer.marks(SEEDS, [part], tmp_path), "score")
    for score, least in LEAST[part].items():
        misses = [f"seed {each.seed}: {each.miss}" for each in marks[score] if each.miss]
        assert share(marks[score]) >= least, "\n".join([score, *misses])


@pytest.mark.parametrize(
    "seed",
    [
        pytest.param(1140, id="a round hut whose walls are called doors"),
        pytest.param(1153, id="windows in thin walls, upstairs and roofless"),
        pytest.param(1155, id="a pillar where three wings meet"),
        pytest.param(1273, id="a threshold under a low lintel"),
    ],
)
def test_a_hard_building_is_all_right(tmp_path, seed):
    assert [each.miss for each in scorer.marks([seed], list(LEAST), tmp_path) if each.miss] == []


def test_a_low_tunnel_under_chinks_is_a_passage_and_no_entrance(tmp_path):
    site = rock_cave(tmp_path / "cave.glb", seed=7)
    found = levelsense.open(tmp_path / "cave.glb").find_opening().openings
    assert sorted(each["kind"] for each in found) == sorted(each.kinds[0] for each in site.openings)
