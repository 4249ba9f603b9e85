"""A reply says why, and what to ask next."""

import pytest

import levelsense
from levelsense import gsdl
from tests.levels import Builder, harbour, said


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    """Three rooms in a row from west to east, with a gate in each 1.2 m doorway."""
    builder = Builder(tmp_path_factory.mktemp("hall") / "hall.glb")
    builder.put("Floor", (0, 0, -0.2), (18.4, 6.4, 0.2))
    builder.put("Ceiling", (0, 0, 3), (18.4, 6.4, 0.2))
    for side in -1, 1:
        builder.put("Wall", (0, 3 * side, 0), (18, 0.2, 3))
        builder.put("Wall", (9 * side, 0, 0), (0.2, 6, 3))
        builder.put("Wall", (3 * side, 0, 2.2), (0.2, 1.2, 0.8))
        builder.put(f"Gate_{'WE'[side > 0]}", (3 * side, 0, 0), (0.05, 1.2, 2.2))
        for half in -1, 1:
            builder.put("Wall", (3 * side, 1.8 * half, 0), (0.2, 2.4, 3))
    builder.put("Stool", (-8, 2.4, 0), (0.4, 0.4, 0.5))
    builder.put("Barrel", (-5, -2, 0), (0.6, 0.6, 1))
    builder.put("Barrel.001", (7, 2, 0), (0.6, 0.6, 1))
    return builder.open()


def test_a_barred_walk_is_tried_with_each_gate_open(hall):
    route = hall.find_path("-6,0,0", "6,0,0")
    assert route.reachable is False and route.if_opened["reachable"]
    assert sorted(route.if_opened["doors"]) == ["Gate_E", "Gate_W"]
    assert route.if_opened["length"] == pytest.approx(12, abs=0.5)
    assert "if_opened" in said(route, "route")


def test_the_ends_of_a_level_are_its_farthest_rooms(hall):
    route = hall.find_path("west end", "the east end", ignore="gates")
    assert route.reachable and route.starts_at[0] < -3 and route.ends_at[0] > 3


def test_the_ends_of_open_ground_are_its_last_tenths(builder):
    builder.put("Ground", (0, 0, -1), (10, 40, 1))
    builder.put("Rock", (3, 19, 0))
    builder.put("Rock", (-3, -19, 0))
    assert builder.open().find_path("south end", "north end").length == pytest.approx(32, abs=3)


def test_rooms_are_found_and_say_what_parts_them(hall):
    assert hall.find("rooms").total == 3
    text = hall.describe_region(channels="spaces").text
    assert "by=[Gate_W], width=1.20m" in text and gsdl.parse(text)


def test_things_in_sight_come_before_walls(hall):
    names = [each["name"] for each in hall.find("*", "visible_from", "Stool").matches]
    assert set(names[:2]) == {"Barrel", "Gate_W"} and "Floor" in names


def test_idle_lines_are_left_out(hall):
    assert "the next" not in hall.find("barrel", "closest", "barrels").text
    text = hall.relate("Stool", "Barrel.001").text
    assert "apart#" in text and "rule" not in text


def test_a_merged_level_is_told_that_shapes_were_not_searched(builder):
    builder.put("Camp", size=(20, 20, 3))
    level = builder.open()
    for answer in level.find("campfire"), level.search_atlas("campfire"):
        assert "shapes" in answer.text and "capture_view" in answer.text
        assert "absent" not in answer.text


def test_many_missing_textures_take_one_line(tmp_path):
    faces = "".join(f"usemtl m{at}\nf 1/1 2/1 3/1\n" for at in range(9))
    (tmp_path / "a.obj").write_text(f"mtllib a.mtl\nv 0 0 0\nv 9 0 0\nv 0 2 9\nvt 0 0\n{faces}")
    (tmp_path / "a.mtl").write_text("".join(f"newmtl m{at}\nmap_Kd {at}.png\n" for at in range(9)))
    status = levelsense.open(tmp_path / "a.obj").status()
    assert len(status.skipped) == 9 and status.text.count(" skipped ") == 1


def test_a_kit_under_the_ground_is_no_part_of_the_layout(builder):
    harbour(builder)
    for at in range(6):
        builder.put(f"Wall.{at}", (3 * at, 0, -9), (2, 0.2, 3))
    level = builder.open()
    layout = level.describe_region(lod=1)
    assert layout.diffuse_field["under_ground"]["count"] == 6
    assert "wall_c" not in layout.text and "under the ground" in layout.text
    assert "wall_c" in level.describe_region("-2..20,-1..1,-10..-5", lod=1).text


@pytest.mark.parametrize("shift", [0, 0.06, 0.12, 0.18])
def test_a_small_window_is_found_wherever_it_falls(builder, shift):
    builder.put("Floor", (0, 0, -0.2), (12, 12, 0.2))
    builder.put("Ceiling", (0, 0, 3), (6.2, 6.2, 0.2))
    for x, y, size in (0, 3, (6, 0.2, 3)), (3, 0, (0.2, 6, 3)), (-3, 0, (0.2, 6, 3)):
        builder.put("Wall", (x, y, 0), size)
    builder.put("Wall", (0, -3, 0), (6, 0.2, 1))
    builder.put("Wall", (0, -3, 2), (6, 0.2, 1))
    for side in -1, 1:
        builder.put("Wall", (shift + side * 1.725, -3, 1), (3, 0.2, 1))
    (window,) = builder.open().find_opening("0,0,1").openings
    assert window["kind"] == "window" and window["width"] == pytest.approx(0.45, abs=0.02)


def test_the_panes_of_one_frame_are_one_window(builder):
    builder.put("Floor", (0, 0, -0.2), (12, 12, 0.2))
    builder.put("Ceiling", (0, 0, 3), (6.2, 6.2, 0.2))
    for x, y, size in (0, 3, (6, 0.2, 3)), (3, 0, (0.2, 6, 3)), (-3, 0, (0.2, 6, 3)):
        builder.put("Wall", (x, y, 0), size)
    for side in -1, 1:
        builder.put("Wall", (0, -3, 1 + side), (6, 0.2, 1))
        builder.put("Wall", (2.25 * side, -3, 1), (1.5, 0.2, 1))
    builder.put("Window", (0, -3, 1), (0.6, 0.2, 1))  # the post between two panes
    found = builder.open().find_opening("0,0,1")
    assert (found.counts, found.whole_windows) == ({"window": 2}, 1)
