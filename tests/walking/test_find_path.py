import numpy as np
import pytest

import levelsense
from levelsense import ArgumentError, gsdl
from levelsense.spatial.walking import cuts
from levelsense.spatial.walking.walker import walker_of
from tests.walking.huts import block, ground, hut, stairs, walls

YARD, INDOORS = "0,-8,0", "0,0,0"


def walk(level, start=YARD, end=INDOORS, **more):
    answer = level.find_path(start, end, **more)
    assert gsdl.parse(str(answer))
    return answer


def barrier(level, *ends):
    answer = walk(level, *ends)
    assert answer["reachable"] is False
    (only,) = answer["barriers"]
    return only["kind"], only["amount"], set(only["objects"])


def about(amount, within=0.02):
    return pytest.approx(amount, abs=within)


def with_player(builder, settings):
    (builder.path.parent / "levelsense.toml").write_text(f"[player]\n{settings}")
    return builder


def room_of(level):
    (room,) = level.describe_region(channels="spaces")["spaces"]
    return room["handle"]


def test_a_walk_through_a_door_is_measured(builder):
    answer = walk(hut(builder).open())
    assert answer["reachable"] is True
    assert answer["length"] == about(8, 0.3)
    assert (answer["narrowest"], answer["headroom"]) == (about(1.2), about(2.1))
    assert answer["ends_at"] == about((0, 0, 0), 0.2)
    assert answer["caveats"] == []


@pytest.mark.parametrize(("name", "half", "height"), [("Table", 1.5, 0.8), ("Crate", 1, 2)])
def test_a_room_is_reached_beside_what_stands_in_its_middle(builder, name, half, height):
    block(hut(builder), name, (-half, half), (-half, half), (0, height))
    level = builder.open()
    there, back = walk(level, end=room_of(level)), walk(level, room_of(level), YARD)
    for place in there["ends_at"], back["starts_at"]:
        assert place[2] == about(0)
        assert half < np.abs(place[:2]).max() < half + 1


def test_the_outside_is_beyond_the_door(builder):
    level = hut(builder).open()
    out, back = walk(level, INDOORS, "outside"), walk(level, "Outside", room_of(level))
    assert -5 < out["ends_at"][1] < -3.2
    assert out["narrowest"] == back["narrowest"] == about(1.2)
    assert walk(level, YARD, "outside")["length"] < 0.5
    with pytest.raises(ArgumentError, match="both ends"):
        level.find_path("outside", "outside")


def test_a_shut_door_parts_a_room_from_the_outside(builder):
    block(hut(builder), "Door", (-0.6, 0.6), (-3.15, -3.05), (0, 2.1))
    level = builder.open()
    for ends in ("outside", room_of(level)), (room_of(level), "outside"):
        assert barrier(level, *ends) == ("closed", None, {"Door"})
        assert walk(level, *ends, ignore="Door")["reachable"] is True


@pytest.mark.parametrize(
    ("door", "settings"), [(0.3, ""), (0.6, ""), (0.64, "radius=0.6"), (0.64, "step=0")]
)
def test_a_narrow_door_is_called_narrow(builder, door, settings):
    level = with_player(hut(builder, door), settings).open()
    assert barrier(level) == ("narrow", about(door), {"Wall_Left", "Wall_Right"})


def test_a_low_door_is_called_low(builder):
    assert barrier(hut(builder, lintel=1.4).open()) == ("low", about(1.4), {"Lintel"})


def test_bars_are_too_narrow(builder):
    hut(builder, door=1.35)
    for index, x in enumerate((-0.375, -0.025, 0.325)):
        block(builder, f"Rod_{index}", (x, x + 0.05), (-3.125, -3.075), (0, 2.1))
    kind, width, objects = barrier(builder.open())
    assert (kind, width) == ("narrow", about(0.3))
    assert any(name.startswith("Rod") for name in objects)


@pytest.mark.parametrize("gap", [0.45, 0.5, 2, 7])
def test_a_gap_in_the_floor_is_measured(builder, gap):
    block(builder, "West", (-9, -gap / 2), (-2, 2), (-1, 0))
    block(builder, "East", (gap / 2, 9), (-2, 2), (-1, 0))
    assert barrier(builder.open(), "-6,0,0", "6,0,0") == ("gap", about(gap, 0.05), set())
    jumper = with_player(builder, f"jump={gap + 0.3}").open()
    assert walk(jumper, "-6,0,0", "6,0,0")["reachable"] is True


def test_a_boulder_before_the_door_is_to_blame(builder):
    block(hut(builder), "Boulder", (-1, 1), (-5.5, -3.5), (0, 2.5))
    assert barrier(builder.open()) == ("obstacle", None, {"Boulder"})


def test_a_gate_as_thick_and_high_as_its_wall_is_a_gate(builder):
    block(hut(builder, door=2, lintel=None), "Gate", (-1, 1), (-3.2, -3), (0, 3))
    assert barrier(builder.open()) == ("closed", None, {"Gate"})


def test_a_sealed_hut_is_walled_off_by_the_wall_on_the_way(builder):
    assert barrier(hut(builder, door=0).open(), "0,8,0") == ("wall", None, {"Wall_North"})


@pytest.fixture
def platform(builder):
    ground(builder)
    block(builder, "Platform", (0, 4), (-2, 2), (0, 4))
    return builder.open()


def test_nobody_walks_inside_a_solid(platform):
    with pytest.raises(ArgumentError, match="inside the solid 'Platform'"):
        platform.find_path("1,0,0", "3,0,0")
    assert barrier(platform, "-3,0,0", "2,0,0") == ("solid", None, {"Platform"})


def test_a_box_with_something_in_it_is_a_room(builder):
    ground(builder)
    block(builder, "Cube", (-3, 3), (-3, 3), (0, 3))
    block(builder, "Chest", (1, 2), (2, 2.6), (0, 0.6))
    assert walk(builder.open(), "-2,-2,0", "Chest")["reachable"] is True


def test_a_point_high_in_the_air_is_not_reached(platform):
    assert barrier(platform, "-3,0,0", "-6,0,30") == ("aloft", about(30), set())
    assert walk(platform, "-3,0,0", "-6,0,1.7")["reachable"] is True
    fallen = walk(platform, "-6,0,30", "-3,0,0")
    assert fallen["starts_at"] == about((-6, 0, 0), 0.2)
    assert [(each["kind"], each["amount"]) for each in fallen["caveats"]] == [
        ("start_aloft", about(30))
    ]


def test_a_platform_touched_from_below_says_so(platform):
    answer = walk(platform, "-3,0,0", "Platform")
    (caveat,) = answer["caveats"]
    assert (caveat["kind"], caveat["amount"], answer["ends_at"][2]) == (
        "end_below",
        about(4),
        about(0),
    )
    assert "touched from below" in str(answer)
    top = ",".join(map(str, caveat["position"]))
    assert barrier(platform, "-3,0,0", top) == ("step", about(4), {"Platform"})


@pytest.mark.parametrize("x", [0, 0.05, 0.1, 0.15])
def test_steep_stairs_are_climbed_if_each_tread_has_room(builder, x):
    ground(builder)
    top = stairs(builder, 0.4, 0.3, 8, x)
    assert walk(builder.open(), "-3,0,0", top)["climb"] == about(3.2)


def test_stairs_like_a_ladder_are_too_steep(builder):
    ground(builder)
    top = stairs(builder, 0.3, 0.12, 12)
    answer = walk(builder.open(), "-3,0,0", top)
    first = answer["barriers"][0]
    assert (first["kind"], first["amount"]) == ("slope", about(np.degrees(np.arctan(2.5)), 5))


def test_a_player_with_no_step_still_climbs_a_ramp(builder):
    ground(builder)
    builder.put("Ramp", (0, 0, -0.2), (3, 8, 0.2), pitch=20)
    level = with_player(builder, "step=0").open()
    hit = [y for y in (3, -3) if walk(level, f"0,{y},3", f"0,{y},1")["starts_at"][2] > 0.5]
    assert walk(level, f"0,{-2 * hit[0]},0", f"0,{hit[0]},1.1")["climb"] == about(1.1, 0.15)


def test_the_dungeons_gate_keeps_the_player_from_the_throne(corpus):
    level = levelsense.open(corpus / "levels/dungeon_warkarma/game-level-transformed.glb", "cm")
    assert barrier(level, "Character", "Throne") == ("closed", None, {"Gate"})
    assert walk(level, "Character", "Throne", ignore="Gate")["reachable"] is True


def test_a_post_that_is_sunk_to_a_plane_under_the_turf_is_reached_on_the_turf(builder):
    builder.put("Turf", (0, 0, -0.2), (12, 12, 0.2))
    builder.put("Backdrop", (0, 0, -4.2), (30, 30, 0.2))
    builder.put("Post", (0, 0, -4), (1, 1, 8))
    assert builder.open().find_path("4,4,0.5", "Post").reachable


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("width", "is_passable"), [(0.675, False), (0.705, True)])
def test_a_gap_in_a_thin_wall_must_be_as_wide_as_the_player(builder, seed, width, is_passable):
    yaw, shift = np.random.default_rng(seed).uniform((0, -0.2), (90, 0.2))
    yard = builder.node("Yard", yaw=yaw * (seed % 2), at=(shift, shift, 0))
    builder.put("Floor", (0, 0, -0.2), (4, 6, 0.2), parent=yard)
    for side in -1, 1:
        at = (side * (1.5 + width / 2) + shift, shift, 0)
        builder.put(f"Wall_{side + 1}", at, (3, 0.01, 3), parent=yard)
        builder.put(f"Post_{side + 1}", (0, side * 2.5, 0), (0.2, 0.2, 1), parent=yard)
    assert builder.open().find_path("Post_0", "Post_2").way_found == is_passable


@pytest.mark.parametrize("ends", [(YARD, INDOORS), (INDOORS, YARD)])
@pytest.mark.parametrize(
    ("door", "lintel", "kind"), [(0.5, 2.1, "narrow"), (1.2, 1.4, "low"), (0, 0, "wall")]
)
def test_only_the_shut_in_part_of_a_large_level_is_measured_again(
    builder, monkeypatch, ends, door, lintel, kind
):
    monkeypatch.setattr(cuts, "LEAST_STANDS", 0)
    ground(builder, half=12)
    walls(builder, door, lintel)
    level = builder.open()
    assert barrier(level, *ends)[0] == kind
    *eased, whole = (each.box for *_, each in walker_of(level.mirror.revision())._grounds)
    assert eased and np.ptp(eased, axis=1).max() < 15 < np.ptp(whole, axis=0).max()


def test_a_second_door_beyond_the_shut_in_part_is_named_too(builder, monkeypatch):
    monkeypatch.setattr(cuts, "LEAST_STANDS", 0)
    ground(builder, half=20)
    walls(builder)
    for x in -0.8, 0.6:
        block(builder, f"Wall_Porch_{x}", (x, x + 0.2), (-12, -3.2), (0, 3))
    block(builder, "Door_Inner", (-0.6, 0.6), (-3.15, -3.05), (0, 2.1))
    block(builder, "Door_Outer", (-0.6, 0.6), (-11.9, -11.8), (0, 2.1))
    assert walk(builder.open(), "0,-16,0").blocked_by == ["Door_Outer", "Door_Inner"]
