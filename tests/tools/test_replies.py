"""Replies that a newcomer could misread."""

import numpy as np
import pytest

from levelsense import ArgumentError
from levelsense.demo.shapes import box
from levelsense.gsdl.budget import Budget
from levelsense.phrasing.paging import Request
from tests.levels import Builder
from tests.relations.rooms import chair, parts


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    builder = Builder(tmp_path_factory.mktemp("yard") / "yard.glb")
    builder.put("Ground", (0, 0, -1), (80, 80, 1))
    builder.put("Road", (0, 20, 0), (30, 6, 0.2))
    builder.put("House", (0, 20, 0.2), (4, 4, 4))
    builder.put("Chest_Bot", (10, 0, 0), (1, 0.6, 0.5))
    builder.put("Chest_Top", (10, 0, 0.5), (1, 0.6, 0.2))
    builder.put("Crate_A", (15, 0, 0))
    builder.put("Crate_B", (16, 0, 0))
    builder.put("Character", (-10, 0, 0), (0.5, 0.5, 1.8))
    builder.put("Enemy", (-10, 8, 0), (0.5, 0.5, 1.8))
    builder.put("Bat", (-10, 1, 5), (0.3, 0.3, 0.2))
    chair(builder, "Chair", (0, -10, 0), yaw=90)
    builder.put("Barrel", (5, -10, 0))
    bracket, stick = ((0.3, 0.5, 0.2), (0, 0, 0.1)), ((0.3, 0.06, 0.8), (0, -0.22, 0.6))
    parts(builder, "Torch", bracket, stick, at=(0, -20, 0))
    builder.put("Pin_Mesh", (20, 10, 0), parent=builder.node("Bowling"))
    for at in range(7):
        builder.node(f"pin{at}", at=(20 + at, 12, 0))
    return builder.open()


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    """From west to east: a roofed room 4 m wide, then open ones of 8 and 6 m. Doors join them."""
    builder = Builder(tmp_path_factory.mktemp("flat") / "flat.glb")
    builder.put("Floor", (9, 0, -0.2), (18.2, 6.2, 0.2))
    builder.put("Roof", (2, 0, 3), (4.2, 6.2, 0.2))
    walls = [((18, 0.2, 3), (9, y, 1.5)) for y in (-3, 3)]
    walls += [((0.2, 6, 3), (x, 0, 1.5)) for x in (0, 18)]
    for x, door in (4, 0.5), (12, 0.6):
        side = 3 - door / 2
        walls += [((0.2, side, 3), (x, y * (3 - side / 2), 1.5)) for y in (-1, 1)]
        walls += [((0.2, door, 0.8), (x, 0, 2.6))]
    parts(builder, "Walls", *walls)
    for at in range(3):
        builder.put(f"Barrel.{at}", (14 + at, 2, 0), (0.6, 0.6, 0.9))
    builder.put("Chest", (8, 2, 0), (0.8, 0.5, 0.5))
    return builder.open()


def test_a_count_of_none_says_what_does_hold(yard):
    found = yard.find("house beside the road")
    assert (found.total, found.instead["on"]) == (0, 1)
    assert "on" in found.rejected[0]["relations"]
    assert "capture_view target=Barrel" in yard.find("* on Barrel").text


def test_a_steep_direction_has_its_rise(yard):
    assert "up=4.20m" in yard.find("bat closest to Character").text
    assert "up=" not in yard.find("enemy closest to Character").text


def test_a_viewer_is_the_one_of_that_name(yard):
    assert yard.find("*", "visible_from", "character").anchors == 1
    assert yard.find("*", "visible_from", "a character").anchors == 2


def test_named_pieces_are_one_thing_and_neighbours_are_not(yard):
    assert yard.relate("chest", "Crate_A").distance == pytest.approx(4)
    assert yard.find("chest").total == yard.find("chest").pieces["count"] == 1
    with pytest.raises(ArgumentError, match="counts 2 objects"):
        yard.relate("crate", "15.5,2,0")


def test_fronts(yard):
    faces = yard.expand("chair").faces
    is_east = yard.relate("Chair", "Barrel").facing_angle < 10
    assert faces == ("E" if is_east else "W")
    assert f"looking {faces} " in yard.capture_view(eye="chair", lod=3, size="64x36").text
    assert yard.relate("Torch", "Chair").facing_angle is None


def test_markers_that_bear_the_last_word_are_told(yard):
    assert yard.find("bowling pin").similar_fixtures["count"] == 7
    assert "cut (5 of 7)" in yard.find("pin").text
    assert "pin6" in yard.find("pin", limit=7).text


def test_a_refusal_offers_places_that_work(yard):
    with pytest.raises(ArgumentError, match="Crate_A, Crate_B") as refusal:
        yard.describe_region("crate")
    assert yard.describe_region(str(refusal.value).split()[-1]).objects == 2
    with pytest.raises(ArgumentError, match="nearest names are Chair"):
        yard.describe_region("bench")


def test_a_next_call_keeps_the_time():
    request = Request(Budget(4000, {}), 1, "", "Walk:2")
    assert request.call("expand", handle="A") == "expand handle=A time=Walk:2"


def test_the_side_of_the_level_is_told_where_there_is_one(yard):
    assert (yard.find("crate").side, yard.find("*").side) == ("E", None)


def test_the_ground_is_not_the_closest_thing(yard):
    assert yard.find("*", "closest", "Chair").matches[0]["name"] == "Barrel"


def test_the_commonest_asset_is_named_among_families(builder):
    for at in range(30):
        builder.put(
            f"Floor_{chr(97 + at // 5)}x{chr(97 + at % 5)}", (3 * at, 0, 0), (1, 1, 1 + at / 10)
        )
    builder.scatter("Tiles", builder.cuboid(name="Floor_Tile"), np.eye(3) * 9)
    assert "asset {Floor_Tile:3" in builder.open().describe_region(lod=2).text


def test_flying_to_a_saved_viewpoint_answers(builder):
    builder.put("Crate")
    level = builder.open()
    note = level.remember("the gate", at="5,0,2 looking at 0,0,1", kind="viewpoint")
    view = level.fly_to(note.handle)
    assert (view.eye, view.look_at, view.verdict) == ([5, 0, 2], [0, 0, 1], None)
    assert "eye=[5.00, 0.00, 2.00]m" in view.text


def test_higher_than(yard):
    claims = "Bat higher than Character", "Bat lower than Character", "Chest_Top higher than House"
    assert [yard.verify(each).verdict for each in claims] == ["PASS", "FAIL", "NOT_EVALUATED"]


def test_a_fix_has_its_units(builder):
    builder.put("Floor", (0, 0, -20), (900, 900, 20))
    builder.put("Crate", (0, 0, 50), (100, 100, 100))
    text = builder.open("cm").audit(checks="floating").text
    assert "by=[0.000, 0.000, -0.500]m, native_by=[0.000, -50.000, 0.000]" in text
    assert "glTF, cm, Y up" in text


@pytest.mark.parametrize(
    ("words", "x"),
    [
        ("darkest room", 2),
        ("which room is largest", 8),
        ("most cluttered room", 15),
        ("narrowest doorway", 4),
        ("widest door", 12),
    ],
)
def test_rooms_and_openings_rank_in_one_call(flat, words, x):
    assert flat.find(words).matches[0]["position"][0] == pytest.approx(x, abs=1)


def test_one_mesh_may_bar_a_route_twice(flat):
    barriers = flat.find_path("2,0,0", "15,0,0").barriers
    assert [each["position"][0] for each in barriers] == pytest.approx([4, 12], abs=0.6)


def test_openings_of_one_kind(flat):
    assert flat.find_opening("doors").counts == {"passage": 2}
    assert "no window was found" in flat.find_opening("windows").text


def test_places_are_found_with_no_atlas(flat):
    def middles(words):
        targets = [each["target"] for each in flat.search_atlas(words).results]
        return sorted(np.mean(flat.expand(each).bounds, axis=0)[0] for each in targets)

    assert middles("a dead end to hide a chest") == pytest.approx([2, 15], abs=1.1)
    assert middles("dark room") == pytest.approx([2], abs=1)
    assert middles("a dead end with no barrels") == pytest.approx([2], abs=1)
    assert middles("a room with a chest") == pytest.approx([8], abs=0.1)
    assert flat.search_atlas("a chest by a waterfall").absent == ["waterfall"]
    assert flat.search_atlas("a chest in a dead end").apart == ["dead end", "chest"]


@pytest.mark.parametrize("is_merged", [False, True])
def test_a_flat_tells_where_it_is_clear(builder, is_merged):
    ground, tent = box((40, 20, 1), (0, 0, -0.5)), box((4, 16, 1.5), (-8, 0, 0.75))
    for name, shapes in [("Ground", [ground, tent])] if is_merged else [("Ground", [ground])]:
        builder.node(name, builder.mesh(name, shapes))
    if not is_merged:
        builder.node("Tent", builder.mesh("Tent", [tent]))
    found = builder.open().describe_region(channels="terrain").terrain
    widest = max((each for each in found if each["kind"] == "flat"), key=lambda e: e["area"])
    assert widest["clear_width"] == pytest.approx(20, abs=1)
    assert 3 < widest["clear_at"][0] < 11
