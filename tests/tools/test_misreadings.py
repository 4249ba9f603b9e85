"""Replies whose figures were right, but could be read as something else."""

import pytest

import levelsense
from tests.relations.rooms import parts, table


def test_yaw_is_never_left_to_pass_for_a_facing(builder):
    builder.put("Barrel")
    assert "faces=unknown" in builder.open().expand("Barrel").text


def walled(builder):
    builder.put("Floor", (0, 0, -0.2), (6, 20, 0.2))
    for x in -2, 2:
        builder.put(f"Wall_{x}", (x, 0, 0), (2, 0.3, 3))
    builder.put("Gate", (0, 0, 0), (2, 0.1, 3))


def test_a_walk_from_a_shut_gate_says_which_side_it_took(builder):
    walled(builder)
    level = builder.open()
    assert level.find_path("Gate", "0,8,0").start_side == "N"
    assert "on the S side" in level.find_path("Gate", "0,-8,0").text
    assert level.find_path("Wall_2", "0,8,0").start_side is None


def test_a_step_too_high_gives_the_limit(builder):
    builder.put("Floor", (0, 0, -0.2), (6, 20, 0.2))
    builder.put("Platform", (0, 6, 0), (6, 8, 0.6))
    answer = builder.open().find_path("0,-5,0", "0,6,0.6")
    assert f"limit={answer.player[2]:.2f}m" in answer.text


def test_above_a_flank_is_not_above_the_top(builder):
    parts(builder, "Hill", ((40, 40, 1), (0, 0, 0.5)), ((4, 4, 30), (0, 0, 15)))
    builder.put("Cloud", (12, 0, 10), (4, 4, 2))
    answer = builder.open().relate("Cloud", "Hill")
    assert "above" in answer.relations and "top_up=-18.0m" in answer.text


def huts(builder, x, count):
    for each in range(count):
        builder.put(f"Hut_{x}_{each}", (x + 4 * (each % 5), 4 * (each // 5), 0), (2, 2, 2))


def test_the_anchor_is_in_the_main_area_and_the_areas_are_told(builder):
    huts(builder, 0, 30)
    huts(builder, 200, 10)
    builder.put("Tower", (6, 6, 0), (2, 2, 8))
    builder.put("Pillar", (206, 2, 0), (2, 2, 10))
    answer = builder.open().describe_region(lod=1)
    assert answer.anchor == "Tower"
    assert [each["count"] for each in answer.areas] == [31, 11]


def test_the_anchor_neither_floats_nor_wraps_the_level(builder):
    huts(builder, 0, 30)
    builder.put("Tower", (6, 6, 0), (2, 2, 8))
    builder.put("Puff", (12, 12, 40), (8, 8, 8))
    builder.put("Hull", (8, 10, 0), (19, 23, 12))
    assert builder.open().describe_region(lod=1).anchor == "Tower"


def test_a_front_by_convention_is_called_a_guess_wherever_it_is_used(builder):
    builder.put("Character", size=(0.6, 0.4, 1.8))
    builder.put("Barrel", (0, 5, 0))
    level = builder.open()
    view = level.capture_view(eye="Character", size="64x36")
    for answer in level.expand("Character"), level.relate("Character", "Barrel"), view:
        assert "its front is a guess" in answer.text
    assert "guess" not in level.relate("Barrel", "Character").text
    assert level.guide("What does the character see straight ahead?").arguments == {
        "eye": "Character"
    }


def test_a_sight_round_a_corner_is_told_from_one_with_the_head(builder):
    builder.put("Giant", size=(8, 1, 4))
    builder.put("Pillar", (0, 2, 0), (1, 1, 9))
    builder.put("Barrel", (0, 20, 0))
    answer = builder.open().relate("Giant", "Barrel")
    assert answer.visible_share == 1 and answer.head_share == 0
    assert "from_its_head=~0%" in answer.text


def test_what_is_not_on_one_thing_is_told_with_what_it_is_on(builder):
    builder.put("Wall", (0, 9, 0), (9, 0.3, 3))
    builder.put("Table", size=(3, 1, 0.8))
    for x in -1, 1:
        builder.put(f"Cup_{x + 1}", (x, 0, 0.8), (0.1, 0.1, 0.1))
    builder.put("Cup_5", (5, 0, 5), (0.1, 0.1, 0.1))
    answer = builder.open().find("cup", "not_on", "Wall")
    assert (answer.total, answer.bearers) == (3, {"Table": 2})


def test_a_group_that_is_found_comes_with_its_bounds(builder):
    circuit = builder.node("Circuit")
    for x in 0, 9:
        builder.put(f"Kerb_{x}", (x, 0, 0), parent=circuit)
    level = builder.open()
    assert level.find("circuit").group_bounds == {"Circuit": [[-0.5, -0.5, 0], [9.5, 0.5, 1]]}
    assert level.find("race circuit").similar_groups["handles"] == ["Circuit"]


def test_a_tray_in_a_door_is_no_door(builder):
    builder.put("Fridge_Door")
    builder.put("Fridge_Door_Tray", (3, 0, 0))
    assert builder.open().find("door").total == 1


def test_a_winner_that_spans_the_level_may_be_many_things(builder):
    parts(builder, "Object674", *(((2, 2, 30), (x, x, 15)) for x in (-10, 10)))
    builder.put("Post", size=(1, 1, 5))
    level = builder.open()
    assert "may be many" in level.find("tallest *").taken
    assert "taken" not in level.find("shortest *")


def test_outside_may_be_an_apron_with_no_ground_round_it(builder):
    walls = [((8.4, 0.2, 3), (0, 4.1, 1.5))]
    for side in -1, 1:
        walls += ((0.2, 8.4, 3), (4.1 * side, 0, 1.5)), ((3.6, 0.2, 3), (2.4 * side, -4.1, 1.5))
    floor, roof = ((8.4, 12.4, 0.2), (0, -2, -0.1)), ((8.4, 8.4, 0.2), (0, 0, 3.1))
    parts(builder, "Hut", floor, roof, *walls)
    route = builder.open().find_path("outside", "0,2,0")
    assert route.reachable and route.starts_at[1] < -4.2


def test_a_pixel_is_answered_in_brief(builder):
    builder.put("Barrel")
    level = builder.open()
    assert level.capture_view(pixel="32,18", size="64x36").lod == 3
    assert level.capture_view(pixel="32,18", size="64x36", lod=1).lod == 1


def test_an_audit_of_a_merged_level_says_what_it_cannot_see(builder):
    parts(builder, "Flat", *(((1, 1, 1), (0.5 * x, 0, 0.5)) for x in range(200)))
    assert "NOT checked" in builder.open().audit(checks="intersecting").text


def test_an_audit_of_one_kind_leaves_the_others_out(builder):
    builder.put("Floor", (0, 0, -0.2), (30, 30, 0.2))
    for at in range(3):
        builder.put(f"Barrel_{at}", (3 * at, 0, 0))
    builder.put("Crate", (3, 0, 4))
    level = builder.open()
    assert "Crate" in level.audit().text and "NOT checked" not in level.audit().text
    answer = level.ask("Are any barrels floating?").text
    assert "objects=3" in answer and "Crate" not in answer
    for question in "Is anything floating over the barrels?", "Do barrels have things floating?":
        assert "Crate" in level.ask(question).text


def test_a_brief_plan_lists_no_marks(builder):
    huts(builder, 0, 10)
    builder.put("Tower", (6, 6, 0), (2, 2, 8))
    level = builder.open()
    assert "Tower marks" in level.capture_view(mode="plan").text
    assert "Tower marks" not in level.capture_view(mode="plan", lod=3).text


def shop(builder):
    """With a double door 2 m wide in its south wall, of which one leaf is shut."""
    builder.put("Floor", (0, 0, -0.2), (8.4, 8.4, 0.2))
    builder.put("Roof", (0, 0, 3), (14, 9.4, 0.2))
    builder.put("Wall_North", (0, 4.1, 0), (8.4, 0.2, 3))
    builder.put("Wall_Lintel", (0, -4.1, 2.2), (2, 0.2, 0.8))
    for side in -1, 1:
        builder.put(f"Wall_Side{side}", (4.1 * side, 0, 0), (0.2, 8.4, 3))
        builder.put(f"Wall_South{side}", (2.6 * side, -4.1, 0), (3.2, 0.2, 3))
    builder.put("Door_Left", (-0.6, -4.1, 0), (0.8, 0.05, 2.2))
    return builder.open()


def test_a_shut_leaf_narrows_a_doorway(builder):
    (door,) = shop(builder).find_opening().openings
    assert (door["width"], door["clear_width"]) == pytest.approx((2, 1.2), abs=0.02)
    assert door["narrowed_by"] == ["Door_Left"]


def test_the_roof_is_not_the_outside(builder):
    route = shop(builder).find_path("0,0,0", "outside")
    assert [each["kind"] for each in route.barriers] == ["no_outside"]


def test_a_walk_that_stops_short_of_its_point_says_so(builder):
    builder.put("Floor", (0, 0, -0.2), (6, 6, 0.2))
    level = builder.open()
    assert "stops short" in level.find_path("0,0,0", "0,3.9,0").text
    assert not level.find_path("0,0,0", "0,2,0").caveats


def test_a_tie_for_the_closest_is_called_one(builder):
    for name, x in ("Barrel", 0), ("Crate_A", -3), ("Crate_B", 3), ("Chest_A", 5), ("Chest_B", 7):
        builder.put(name, (x, 0, 0))
    level = builder.open()
    for ranking in "closest", "farthest":
        assert "tied with it" in level.find("crate", ranking, "Barrel").text
        assert "tied" not in level.find("chest", ranking, "Barrel").text


@pytest.mark.parametrize("side", [1, -1])
def test_a_unit_is_framed_from_the_side_of_its_handles(builder, side):
    builder.put("Kitchenette", size=(3, 0.6, 0.9))
    for at in range(2):
        builder.put(f"Drawer_Handle_{at}", (at, 0.32 * side, 0.7), (0.3, 0.04, 0.03))
    assert builder.open().fly_to("Kitchenette").eye[1] * side > 0.5


def test_a_larger_budget_names_all_that_one_side_lacks(builder):
    builder.put("Barrel", (-20, 0, 0))
    for at, letter in enumerate("ABCDEFGHIJKL"):
        builder.put(f"Piece_{letter}", (3 * at, 0, 0), (1 + at / 10, 1, 1))
    level, sides = builder.open(), ("-25..-15,-5..5", "-5..50,-5..5")
    assert "budget=8000" in level.compare(*sides).text
    assert level.compare(*sides, budget=8000).text.count("Piece_") == 12


def test_a_point_all_but_straight_below_lies_in_no_direction(builder):
    builder.put("Lamp", (0, 0, 4))
    assert builder.open().relate("Lamp", "0.007,0,0").direction is None


def test_no_walk_falls_through_a_roof(corpus):
    """The cave's only opening is its mouth, which is over 12 m from its far end."""
    level = levelsense.open(corpus / "levels/webxr_cave/cave.gltf")
    for start in "outside", "-3,-8.1,3.9":
        route = level.find_path(start, "-4,-8,2")
        assert route.length > 12 if route.reachable else start != "outside"


def test_a_thing_under_a_table_is_not_under_the_table_upstairs(builder):
    for storey, z in enumerate((0, 4)):
        builder.put(f"Floor_{storey}", (0, 0, z - 0.1), (12, 12, 0.1))
        table(builder, f"Table_{storey}", (0, 0, z))
        builder.put(f"Cup_{storey}", (0, 0, z), (0.1, 0.1, 0.1))
    matches = builder.open().find("cup", "under", "Table_1").matches
    assert [each["handle"] for each in matches] == ["Cup_1"]


@pytest.mark.parametrize(("depth", "height"), [(0.3, 1.6), (1.2, 1.6), (0.6, 0.55)])
def test_furniture_of_any_depth_narrows_a_doorway(builder, depth, height):
    builder.put("Crate", (0.85, -4.1, 0), (0.3, depth, height))
    (door,) = shop(builder).find_opening().openings
    assert door["clear_width"] == pytest.approx(0.9, abs=0.02)


def test_the_plainest_of_a_kind_goes_by_one_copy(builder):
    plain = builder.cuboid((1, 1, 1), "Crate_Plain")
    for at in range(5):
        builder.node(f"Crate_Plain.{at}", plain, at=(2 * at, 0, 0))
    parts(builder, "Crate_Fancy", *(((1, 1, 1), (0, 5, z)) for z in range(3)))
    level = builder.open()
    words = "lowest poly crate", "most detailed crate", "most detailed mesh", "most triangles"
    assert [level.find(each).matches[0]["value"] for each in words] == [12, 36, 36, 60]
    assert level.find("most triangles", region="50..60,50..60").total == 0
    assert level.find("heaviest mesh near Crate_Plain.4").total
