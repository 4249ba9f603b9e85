import numpy as np
import pytest
from pytest import approx

import levelsense
from levelsense import ArgumentError, gsdl
from levelsense.level.mirror import Mirror
from tests.figures import people
from tests.placing import trial
from tests.placing.conftest import boxes, foot, told


def test_a_cup_goes_on_the_table_and_nothing_else_changes(room, place):
    answer, after = place("cup", "on top of", "Table")
    before = boxes(room.path)
    assert after["Cup"][0, 2] == approx(0.75, abs=1e-6)
    assert (np.abs(after["Cup"][:, :2]) < (0.75, 0.4)).all() and (foot(after["Cup"]) > 0).all()
    assert answer.position == approx(after.pop("Cup").mean(axis=0), abs=1e-5)
    assert all(np.array_equal(after[name], before[name]) for name in after)
    assert [each["gate"] for each in answer.gates] == ["structural", "geometric"]
    assert "placed" in {each.predicate for each in gsdl.parse(answer.text).statements()}


@pytest.mark.parametrize(
    ("height", "words", "rest"),
    [(2, ["drop"], 0.75), (2, ["on", "Table"], 0.75), (0.7, ["on", "Table"], 0.75)],
)
def test_it_stays_over_the_same_spot(room, place, height, words, rest):
    room.put("Box", (0.3, -0.1, height), (0.3, 0.3, 0.3), yaw=25)
    answer, after = place("Box", *words)
    assert foot(after["Box"]) == approx((0.3, -0.1, rest), abs=1e-5)
    assert answer.yaw == approx(25, abs=1e-3)


@pytest.mark.parametrize("height", [3, -0.1, -0.3, -4])
def test_the_ground_is_found_from_above_and_below(room, place, height):
    room.put("Box", (0.1, 0, height), (0.4, 0.4, 0.4))
    assert foot(place("Box", "on", "the ground")[1]["Box"]) == approx((0.1, 0, 0), abs=1e-5)


def test_a_point_says_where(place):
    assert foot(place("Cup", "on", "-0.5,0.2,1")[1]["Cup"]) == approx((-0.5, 0.2, 0.75), abs=1e-5)


def test_it_avoids_what_is_there_and_swallows_nothing(room, place):
    room.put("Vase", (0, 0, 0.75), (0.1, 0.1, 0.1))
    room.put("Box", (0, 0, 2), (0.4, 0.4, 0.4))
    box = place("Box", "on", "Table")[1]["Box"]
    assert box[0, 2] == approx(0.75, abs=1e-5) and (np.abs(box[:, :2]) <= (0.8, 0.45)).all()
    assert np.abs(foot(box)[:2]).max() > 0.25


@pytest.mark.parametrize("pitch", [8, 50, 130, -160])
def test_a_tilted_thing_is_stood_up(room, place, pitch):
    room.put("Bottle", (0, 0, 2), (0.1, 0.1, 0.3), yaw=90, pitch=pitch)
    assert np.ptp(place("Bottle", "drop")[1]["Bottle"], axis=0) == approx((0.1, 0.1, 0.3), abs=1e-5)


@pytest.mark.parametrize(("slope", "stands"), [(12, True), (35, False)])
def test_it_lies_flush_on_a_gentle_slope_and_is_refused_a_steep_one(room, place, slope, stands):
    room.put("Ramp", (-3, -3, 1), (2, 2, 0.1), pitch=slope)
    room.put("Box", (-3, -3, 3), (0.4, 0.4, 0.4))
    answer, _ = place("Box", "on", "Ramp")
    assert (answer.verdict == "PASS") == stands
    if stands:
        assert answer.native["matrix"][1][1] == approx(np.cos(np.radians(slope)), abs=1e-4)


def test_what_cannot_stand_on_its_edge_is_laid_flat(room, place):
    shaft, bow = people.slab((0, 0.2), (0, 0.01), (0.04, 0.05)), ((0, 0.03), (0, 0.01), (0, 0.09))
    people.furnish(room, "Key", [shaft, people.slab(*bow)], at=(0, 0, 2))
    assert place("Key", "drop")[1]["Key"][:, 2] == approx((0.75, 0.76), abs=1e-4)


def top_heavy(room, name):
    """A 2 m shaft, 4 cm thick, whose head is all to one side of its foot."""
    shaft, head = ((0, 0.04), (0, 0.04), (0, 2)), ((0.04, 0.6), (0, 0.04), (1.6, 2))
    people.furnish(room, name, [people.slab(*shaft), people.slab(*head)], at=(-3, -3, 1))


@pytest.mark.parametrize("name", ["Halberd", "Shovel", "Wall_Shield"])
def test_a_long_thing_that_is_carried_is_laid_down(room, place, name):
    top_heavy(room, name)
    answer, after = place(name, "drop")
    assert after[name][:, 2] == approx((0, 0.04), abs=1e-4) and "as if fixed" not in answer.text


@pytest.mark.parametrize("name", ["Signpost", "Street_Lamp", "Xq17"])
def test_a_post_stays_upright_and_is_not_said_to_balance(room, place, name):
    top_heavy(room, name)
    answer, after = place(name, "drop")
    assert after[name][:, 2] == approx((0, 2), abs=1e-4) and "as if fixed" in answer.text


def test_a_tall_thing_is_refused_a_slope_that_would_tip_it(room, place):
    room.put("Ramp", (-3, -3, 1), (2, 2, 0.1), pitch=15)
    room.put("Bottle", (-3, -3, 3), (0.08, 0.08, 0.4))
    assert "topple" in told(place("Bottle", "on", "Ramp")[0])


def test_what_would_topple_is_refused(room, place):
    room.put("Post", (-3, 0, 0), (0.04, 0.04, 1))
    room.put("Crate", (-3, 3, 0))
    answer, _ = place("Crate", "on", "Post")
    assert (answer.verdict, answer.position) == ("FAIL", None) and "topple" in told(answer)


def test_a_stack_goes_along(room, place):
    room.put("Tray", (0.2, 0, 0.75), (0.4, 0.4, 0.03))
    room.put("Jug", (0.2, 0, 0.78), (0.1, 0.1, 0.2))
    room.put("Stool", (0, 0, 0), (0.3, 0.3, 0.4))
    answer, after = place("Table", "on", "-3,-3,0")
    assert sorted(answer.others) == ["Jug", "Tray"]
    assert foot(after["Jug"]) == approx((-2.8, -3, 0.78), abs=1e-5)
    assert foot(after["Stool"]) == approx((0, 0, 0))


def test_a_shared_load_is_not_let_fall(room, place):
    room.put("Left", (-4, 0, 0), (0.5, 0.5, 0.5))
    room.put("Right", (-2.5, 0, 0), (0.5, 0.5, 0.5))
    room.put("Plank", (-3.25, 0, 0.5), (2, 0.3, 0.05))
    assert "Plank rests on it and on Right" in told(place("Left", "beside", "Table")[0])


def test_a_thing_is_not_put_on_its_own_load(room, place):
    room.put("Jug", (0.2, 0, 0.75), (0.1, 0.1, 0.2))
    with pytest.raises(ArgumentError, match="Jug would move along"):
        place("Table", "on", "Jug")


def test_beside_is_on_the_nearer_side_and_not_under_the_top(room, place):
    room.put("Box", (-5, 0, 0), (0.4, 0.4, 0.4))
    box = place("Box", "beside", "Table")[1]["Box"]
    assert -1.2 < box[1, 0] < -0.8 and box[0, 2] == approx(0, abs=1e-6)


@pytest.mark.parametrize("turn", [0, 33])
def test_a_chair_has_its_back_against_the_wall(room, place, turn):
    north = people.turned(turn) @ (0, 1, 0)
    room.put("Wall", 4 * north, (5, 0.2, 2.5), yaw=turn)
    people.furnish(room, "Chair", people.chair(), at=2 * north, yaw=70)
    answer, _ = place("Chair", "against", "Wall")
    assert answer.yaw == approx(180 + turn, abs=0.01)
    assert np.dot(answer.pivot, north) == approx(3.9 - 0.23, abs=0.005)


def test_a_painting_hangs_on_a_wall(room, place):
    room.put("Wall", (0, 4, 0), (5, 0.2, 2.5))
    room.put("Painting", (1, 2, 0), (0.8, 0.04, 0.6), yaw=50)
    box = place("Painting", "on", "Wall")[1]["Painting"]
    assert box[:, 1:] == approx(np.array([(3.86, 1.2), (3.9, 1.8)]), abs=0.005)


@pytest.mark.parametrize(("start", "stays"), [((0, -1.2, 0), True), ((-5.5, 0, 0), False)])
def test_a_chair_is_turned_to_the_table(room, place, start, stays):
    people.furnish(room, "Chair", people.chair(), at=start, yaw=200)
    answer, _ = place("Chair", "facing", "Table")
    assert (answer.yaw + 1) % 360 == approx(1 if stays else 91, abs=0.5)
    assert answer.pivot == (approx(start, abs=1e-4) if stays else approx((-1.2, 0, 0), abs=0.15))


def test_a_torch_keeps_its_back_to_the_wall_that_it_is_moved_to(room, place):
    room.put("Wall_N", (0, 4, 0), (5, 0.2, 2.5))
    room.put("Wall_E", (4, 0, 0), (0.2, 5, 2.5))
    parts = [people.slab((-0.03, 0.03), (-0.3, 0), (0, 0.05))]
    parts += [people.slab((-0.05, 0.05), (-0.3, -0.2), (0, 0.4))]
    people.furnish(room, "Torch", parts, at=(0, 3.9, 1.7))
    answer, _ = place("Torch", "on", "Wall_E")
    assert (*answer.pivot[::2], answer.yaw) == approx((3.9, 1.7, 90), abs=0.005)


@pytest.mark.parametrize("words", [("in", "Chest"), ("on", "-3,0,0.3")])
def test_a_cup_goes_into_a_closed_chest(room, place, words):
    x, y, z = (-3.5, -2.5), (-0.4, 0.4), (0, 0.6)
    parts = [people.slab(x, y, each) for each in ((0, 0.05), (0.55, 0.6))]
    parts += [people.slab(each, y, z) for each in ((-3.5, -3.45), (-2.55, -2.5))]
    parts += [people.slab(x, each, z) for each in ((-0.4, -0.35), (0.35, 0.4))]
    people.furnish(room, "Chest", parts)
    assert place("Cup", *words)[1]["Cup"][0, 2] == approx(0.05, abs=1e-5)


def test_what_has_no_front_faces_nothing(place):
    assert "front" in told(place("Cup", "facing", "Table")[0])


def test_a_doorway_is_left_free(room, place, output):
    for x, y, size in (0, 5, (10, 0.2)), (-5, 0, (0.2, 10)), (5, 0, (0.2, 10)):
        room.put("Wall", (x, y, 0), (*size, 3))
    jambs = [people.slab(x, (-5.1, -4.9), (0, 3)) for x in ((-5, -0.6), (0.6, 5))]
    people.furnish(room, "Front", [*jambs, people.slab((-0.6, 0.6), (-5.1, -4.9), (2.2, 3))])
    room.put("Roof", (0, 0, 3), (10, 10, 0.2))
    room.put("Crate", (0.1, -3, 0))
    box = place("Crate", "against", "Front")[1]["Crate"]
    assert box[0, 1] == approx(-4.9, abs=0.02) and np.abs(box[:, 0]).min() >= 0.6
    assert levelsense.open(output, "m").find_path("0,-5.7,0", "0,-2,0").reachable


@pytest.mark.parametrize("copy", [False, True])
def test_a_figure_is_seated(room, place, output, copy):
    people.furnish(room, "Chair", people.chair(), at=(-3, 1, 0), yaw=120)
    people.person(room, (3, -3, 1))
    answer, after = place("Ann", "on", "Chair", copy=copy)
    assert answer.object == ("Ann_2" if copy else "Ann")
    assert levelsense.open(output, "m").verify(f"{answer.object} seated on Chair").verdict == "PASS"
    assert np.array_equal(after["Ann"], boxes(room.path)["Ann"]) == copy


def test_a_standing_figure_is_not_called_seated(room, place):
    people.person(room, (3, -3, people.HIP), pose=people.STANDING)
    assert "sitting pose" in told(place("Ann", "seated", "Table")[0])


FAULTS = {
    "floating": ({"at": (4, -4, 0.7)}, (0.8, 0.8, 0.8)),
    "sunk": ({"at": (4, -4, -0.5)}, (0.8, 0.8, 0.8)),
    "intersecting": ({"at": (-3.6, -4, 0)}, (0.8, 0.8, 0.8)),
    "odd_scale": ({"at": (4, -4, 0), "scale": 3}, (0.8, 0.8, 0.8)),
    "tipped": ({"at": (4, -4, 0.57), "pitch": 135}, (0.8, 0.8, 0.8)),
    "duplicate": ({"at": (-4, -4, 0)}, None),
}


@pytest.mark.parametrize("kind", FAULTS)
def test_a_finding_is_mended(room, place, output, kind):
    crate, (pose, size) = room.cuboid((0.8, 0.8, 0.8), "Crate"), FAULTS[kind]
    for index in range(5):
        room.node(f"Crate_{index}", crate, at=(-4, 2 * index - 4, 0))
    room.node("Crate_9", crate, **pose)
    if has_load := kind in ("floating", "odd_scale"):
        room.put("Jug", (4, -4, 1.5 if kind == "floating" else 2.4), (0.2, 0.2, 0.3))
    (finding,) = (each for each in room.open("m").audit().findings if each["kind"] == kind)
    _, after = place(finding["handle"])
    assert not levelsense.open(output, "m").audit().findings
    if size is None:
        assert len(after) == len(boxes(room.path)) - 1
    else:
        assert after["Crate_9"][:, 2] == approx((0, 0.8), abs=1e-4)
    if has_load:
        assert foot(after["Jug"]) == approx((4, -4, 0.8), abs=1e-4)


def test_a_player_start_is_moved_out_of_a_crate(room, place, output):
    room.put("Crate", (-3, -3, 0), (1.5, 1.5, 1.5))
    room.node("PlayerStart", at=(-3, -3, 0))
    found = room.open("m").audit(checks="blocked_start").findings
    answer, _ = place(found[0]["handle"])
    start = Mirror(output, "m").revision().scene.fixture_box(0)[0]
    assert start == approx(answer.position, abs=1e-5) and np.abs(start[:2] + 3).max() > 1.05


def test_kit_props_on_kit_supports(corpus, tmp_path):
    found = trial.outcomes(corpus / "kits" / "kaykit_dungeon", 0, tmp_path)
    assert [each for each, _ in zip(found, range(4), strict=False) if each[0] != "placed"] == []
