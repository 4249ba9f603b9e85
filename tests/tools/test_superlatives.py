import pytest

from levelsense import ArgumentError, gsdl
from tests.levels import Builder


@pytest.fixture(scope="module")
def wood(tmp_path_factory):
    builder = Builder(tmp_path_factory.mktemp("wood") / "wood.glb")
    builder.put("Ground", (0, 0, -1), (200, 200, 1))
    builder.put("Pine", (0, 0, 0), (1, 1, 9))
    builder.put("Oak", (20, 0, 0), (6, 6, 7))
    builder.put("Birch", (-10, 30, 10), (1, 1, 2))
    builder.put("Willow", (26, 0, 0), (2, 2, 4))
    builder.put("Well", (23, 5, 0))
    builder.put("Door", (50, 50, 0), (1, 0.1, 2))
    builder.put("Door_Handle", (50, 49.9, 1), (0.1, 0.1, 0.1))
    builder.put("Highest_Tower", (-50, -50, 0), (2, 2, 5))
    builder.put("Tower", (-50, 50, 0), (2, 2, 8))
    for at, height in enumerate((3, 6)):
        house = builder.node(f"House_{at}", at=(70, 20 * at, 0))
        builder.put(f"Wall_{at}", size=(4, 1, height - 1), parent=house)
        builder.put(f"Roof_{at}", (0, 0, height - 1), (4, 4, 1), parent=house)
    for at in range(3):
        builder.put(f"Crate.{at}", (3 * at, -40, 0))
    return builder.open()


@pytest.mark.parametrize(
    ("words", "names", "value"),
    [
        ("tallest tree", "Pine", 9),
        ("Which one of the trees is the tallest?", "Pine", 9),
        ("how tall is the tallest of the trees", "Pine", 9),
        ("the two shortest trees", "Birch Willow", 2),
        ("biggest tree", "Oak", 252),
        ("smallest tree", "Birch", 2),
        ("highest tree", "Birch", 12),
        ("easternmost tree", "Willow", 26),
        ("largest object", "Oak", 252),
        ("tallest tree within 5 m of the well", "Oak", 7),
        ("smallest door", "Door", 0.2),
        ("tallest house", "House_1", 6),
    ],
)
def test_a_superlative_ranks(wood, words, names, value):
    found = wood.find(words)
    assert [each["name"] for each in found.matches] == names.split()
    assert found.matches[0]["value"] == pytest.approx(value, abs=1e-4)
    assert gsdl.parse(found.text) and len(found.text) < 600


def test_it_takes_the_other_arguments(wood):
    found = wood.find("tree", relation="tallest", region="10..40,-10..10", limit=2)
    assert [each["name"] for each in found.matches] == ["Oak", "Willow"]


@pytest.mark.parametrize(
    "words", ["two closest trees", "closest pair of trees", "trees nearest to each other"]
)
def test_the_closest_pair(wood, words):
    found = wood.find(words)
    (pair,) = found.matches
    assert {pair["handle"], pair["other"]} == {"Oak", "Willow"}
    assert (pair["value"], found.runner_up["value"]) == pytest.approx((2, 16.5))


def test_ties_names_and_absence_are_told(wood):
    assert "tied_for_first=3" in wood.find("largest crate").text
    assert [each["name"] for each in wood.find("highest tower").matches] == ["Highest_Tower"]
    assert wood.find("two closest trees to the well").relation == "closest"
    assert wood.find("tallest piano").total == 0
    assert "describe_region channels=terrain" in wood.find("highest hill").text
    assert "there may be some" in wood.find("rooms").text
    with pytest.raises(ArgumentError, match="find what='darkest room'"):
        wood.relate("darkest room", "Well")
    with pytest.raises(ArgumentError, match="part of the anchor"):
        wood.find("tree", "farthest", "tree")
    with pytest.raises(ArgumentError, match="only rooms"):
        wood.find("darkest tree")
