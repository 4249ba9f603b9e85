"""Words that are no name: what they are taken for, and that the reply says so."""

import pytest

from levelsense import ArgumentError, gsdl
from tests.levels import Builder


@pytest.fixture(scope="module")
def farm(tmp_path_factory):
    builder = Builder(tmp_path_factory.mktemp("farm") / "old_farm.glb")
    builder.put("Ground", (0, 0, -1), (100, 100, 1))
    builder.put("Counter", (0, 0, 0), (2, 1, 1))
    builder.put("Cup", (0, 0, 1), (0.1, 0.1, 0.1))
    builder.put("Kitchen_Sink", (1.5, 0, 0))
    builder.put("Car", (10, 0, 0))
    builder.put("Fire", (12, 0, 0))
    builder.put("Shelf", (14, 0, 0))
    builder.put("Steps", (16, 0, 0))
    builder.put("Prototype_Slope", (18, 0, 0))
    builder.put("Roof_Slope", (20, 0, 0))
    builder.put("Icosphere", (0, 0, 30), material=builder.material("Clouds"))
    builder.put("Wall", (0, 9, 0), (8, 4, 9), material=builder.material("Barrel_Wood"))
    builder.put("Cube.001", (-20, 20, 0), (9, 9, 4))
    builder.put("Plane [collider]", (-20, 35, 0), (5, 5, 7))
    coin = builder.cuboid((0.2, 0.2, 0.2), "Coin")
    for at in range(3):
        builder.node(f"Coin.{at}", coin, at=(30 + at, 0, 0))
    builder.put("Chest", (34, 0, 0))
    return builder.open()


def test_a_setting_before_a_noun_is_dropped_and_told(farm):
    found = farm.find("kitchen counter")
    assert found.total == 1 and "any 'counter'" in found.taken and gsdl.parse(found.text)
    on = farm.find("cup", "on", "the kitchen counter")
    assert on.total == 1 and "@taken" in on.text
    assert farm.relate("kitchen counter", "Car").a == "Counter"
    assert "taken" not in farm.find("counter")


@pytest.mark.parametrize(
    "words", ["red car", "fire truck", "bathroom sink", "kitchen car", "bedroom cup"]
)
def test_a_word_that_tells_things_apart_is_kept(farm, words):
    assert farm.find(words).total == 0
    with pytest.raises(ArgumentError, match="nothing is called"):
        farm.relate(words, "Cup")


def test_a_material_names_only_what_has_no_name(farm):
    assert farm.find("cloud").wearing["handles"] == ["Icosphere"]
    related = farm.relate("the clouds", "Cup")
    assert related.a == "Icosphere" and "material" in related.taken
    assert farm.find("barrel").wearing["count"] == 0


def test_unnamed_blocks_are_offered_as_buildings(farm):
    found = farm.find("buildings")
    assert found.total == 0 and found.blocks["handles"] == ["Cube.001", "Plane [collider]"]
    tallest = farm.find("tallest building")
    assert tallest.matches[0]["value"] == pytest.approx(7) and "unnamed" in tallest.taken


@pytest.mark.parametrize("words", ["map", "Level", "the whole map", "everything", "old farm"])
def test_words_for_the_whole_level(farm, words):
    assert farm.find("coin", region=words).total == 3


def test_a_map_that_is_there_is_the_map(builder):
    builder.put("Old_Map", (0, 0, 0))
    builder.put("Cup", (9, 0, 0))
    level = builder.open()
    assert level.find("cup", region="map").total == 0
    assert level.find("cup", region="the whole map").total == 1


@pytest.mark.parametrize("claim", ["map near Cup", "Cup near map", "cloud above Cup"])
def test_no_claim_passes_on_a_guess(farm, claim):
    assert farm.verify(claim).verdict != "PASS"


def test_two_places_are_sent_to_relate(farm):
    with pytest.raises(ArgumentError, match="relate a=Car b=Cup"):
        farm.describe_region("Car, Cup")


def test_an_absence_is_told_with_its_evidence(farm):
    with pytest.raises(ArgumentError, match=r"counts 0.*all 18 objects.*2 have no telling name"):
        farm.relate("TV", "Cup")


def test_a_list_is_counted_kind_by_kind(farm):
    found = farm.find("coins, cars and beds")
    assert [each["total"] for each in found.kinds] == [3, 1, 0] and gsdl.parse(found.text)


def test_a_far_group_is_one_end_and_a_near_one_is_not(farm):
    related = farm.relate("Car", "treasure")
    assert related.distance == pytest.approx(29.9 - 10.5) and "4 objects" in related.taken
    with pytest.raises(ArgumentError, match="counts 3 objects"):
        farm.relate("Chest", "coins")


@pytest.mark.parametrize(
    "words",
    ["most triangles", "heaviest mesh", "5 highest poly props", "what costs the most triangles?"],
)
def test_assets_rank_by_triangles_with_their_copies(farm, words):
    found = farm.find(words)
    assert (found.matches[0]["value"], found.matches[0]["copies"]) == (3 * 12, 3)
    assert gsdl.parse(found.text)


def test_stairs_and_ramps_point_to_their_rise(farm):
    assert [each["handle"] for each in farm.find("ramp").matches] == ["Prototype_Slope"]
    assert "not the climb" in farm.find("stairs").text
    assert "not the climb" not in farm.find("car").text


def test_a_shelf_is_not_like_a_bed(farm):
    assert "Shelf" not in farm.find("bed").similar


def test_a_region_lists_no_group_from_elsewhere(builder):
    builder.put("Crate", (0, 0, 0), parent=builder.node("Camp_North"))
    builder.put("Cup", (30, 0, 0))
    level = builder.open()
    assert level.find("camp", region="-2..2,-2..2").groups["count"] == 1
    assert level.find("camp", region="28..32,-2..2").groups["count"] == 0
    assert level.find("*", region="-2..2,-2..2").groups["count"] == 0


def hall(builder, doorways):
    """8 m square, with a doorway in the south wall, or in the north one too."""
    builder.put("Floor", (0, 0, -0.2), (8.4, 8.4, 0.2))
    builder.put("Roof", (0, 0, 3), (8.4, 8.4, 0.2))
    for side in -1, 1:
        builder.put(f"Wall_Side{side}", (4.1 * side, 0, 0), (0.2, 8.4, 3))
        for half in -1, 1:
            builder.put(f"Wall_End{side}{half}", (2.3 * half, 4.1 * side, 0), (3.4, 0.2, 3))
        low = 2.2 if side < 0 or doorways == 2 else 0
        builder.put(f"Wall_Middle{side}", (0, 4.1 * side, low), (1.2, 0.2, 3 - low))
    builder.put("Gate", (2, 2, 0), (1, 0.1, 2))
    builder.put("Character", (-2, 0, 0), (0.5, 0.5, 1.8))
    return builder.open()


def test_the_entrance_is_the_only_outer_doorway(builder):
    route = hall(builder, 1).find_path("the entrance", "Gate")
    assert route.reachable and route.start.startswith("entrance_") and route.start in route.taken


def test_of_two_entrances_none_is_chosen(builder):
    with pytest.raises(ArgumentError, match=r"entrance_.*entrance_.*Character") as error:
        hall(builder, 2).find_path("way in", "Gate")
    assert "Gate" not in str(error.value)
