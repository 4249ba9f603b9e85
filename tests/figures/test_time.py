"""Poses by construction, and the times that are sampled."""

import json

import numpy as np
import pytest

from levelsense.cli import main
from levelsense.errors import ArgumentError
from levelsense.formats import gltf
from levelsense.formats.gltf.clips import Track
from levelsense.level.sampling import sample_times
from levelsense.server.profiles import FULL
from levelsense.spatial.bodies import bodies_of
from levelsense.spatial.figures.posture import seated_on, standing
from levelsense.spatial.samples import surface_points
from levelsense.tools.level import TOOLS
from tests.figures import people as p
from tests.figures.people import floored, furnish, opened, person, rows
from tests.levels import Builder


def centre(level, name):
    return level.scene.objects.positions[:, rows(level, name)[0]]


@pytest.fixture
def yard(builder):
    cart, door = floored(builder).put("Cart"), builder.put("Door", (0, 4, 0), (2, 0.1, 2))
    builder.put("Lamp", (2, 0, 0), (0.2, 0.2, 0.2), parent=door)
    builder.put("Crate", (5, 0, 0))
    builder.put("Crate", (-5, 0, 0), parent=cart)
    builder.animation("Roll", [(cart, "at", [0, 2], [(0, 0, 0), (4, 0, 0)])])
    builder.animation(
        "Jump", [(cart, "at", [0, 0.1, 1], [(0, 0, 0), (0, 0, 1), (0, 0, 2)])], "STEP"
    )
    builder.animation("Open", [(door, "yaw", [1, 3], [0, 120])])
    return builder


@pytest.mark.parametrize(
    ("seconds", "clip", "cart", "turn"),
    [
        (0.5, None, (1, 0, 0.5), 0),
        (2.5, None, (4, 0, 0.5), 90),
        (1.5, "open", (0, 0, 0.5), 30),
        (0.1, "Jump", (0, 0, 1.5), 0),
        (0.99, "Jump", (0, 0, 1.5), 0),
        (2, "Jump+Open", (0, 0, 2.5), 60),
    ],
)
def test_clips_move_what_they_should(yard, seconds, clip, cart, turn):
    still = opened(yard)
    level = still.at(seconds, clip)
    assert centre(level, "Cart") == pytest.approx(cart, abs=1e-5)
    assert centre(level, "Lamp") == pytest.approx(
        p.turned(turn) @ (2, 0, 0.1) + (0, 4, 0), abs=1e-5
    )
    assert level.scene.objects.yaws[rows(level, "Door")] == pytest.approx(turn, abs=1e-3)
    hit = level.world.cast(np.add(cart, (0, 0, 9)), (0, 0, -1))
    assert hit["distance"] == pytest.approx(8.5, abs=1e-5)
    assert centre(still, "Cart") == pytest.approx((0, 0, 0.5))


def test_a_spline_follows_its_tangents():
    # Keys and slopes of t cubed, which a cubic gives back exactly.
    values = np.array([[[3], [1], [3]], [[27], [27], [27]]], np.float32)
    track = Track(0, "translation", "CUBICSPLINE", np.array([1, 3], np.float32), values)
    assert [track.at(t)[0] for t in (0, 1.5, 2, 2.9, 9)] == pytest.approx([1, 3.375, 8, 24.389, 27])


def test_handles_last_and_nothing_is_read_or_kept_twice(yard, monkeypatch, tmp_path):
    monkeypatch.setenv("LEVELSENSE_CACHE", str(tmp_path / "cache"))
    level = yard.open()
    crates = {each["handle"]: each["position"] for each in level.find("Crate").matches}
    level.relate("Cart", "Door"), level.relate("Cart", "Door", time=0.2)
    kept = set((tmp_path / "cache").rglob("*"))
    monkeypatch.setattr(gltf, "read", None)
    later = {each["handle"]: each["position"] for each in level.find("Crate", time="1").matches}
    assert sorted(later[key][0] - crates[key][0] for key in crates) == pytest.approx([0, 2])
    assert level.relate("Cart", "Door", time="Open:2.5 s").time == "2.5 s of Open"
    assert set((tmp_path / "cache").rglob("*")) == kept


def test_a_saved_change_reaches_the_next_pose(yard):
    level = yard.open()
    level.status(time=1)
    yard.animation("Fly", [(1, "at", [0, 1], [(0, 0, 0), (0, 0, 8)])])
    yard.save()
    assert centre(level.mirror.revision().at(0.5, "Fly"), "Cart")[2] == pytest.approx(4.5)


def test_status_lists_the_clips(yard):
    status = yard.open().status()
    assert [tuple(each.values()) for each in status.clips] == [
        ("Roll", 0, 2, True),
        ("Jump", 0, 1, False),
        ("Open", 0, 3, True),
    ]
    assert 'Roll clip "0..2 s" default#.' in status.text


@pytest.mark.parametrize(
    ("time", "message"),
    [
        ("3.5", "from 0 to 3"),
        ("-1", "from 0 to 3"),
        ("nan", "from 0 to 3"),
        ("Jump:2", "from 0 to 1"),
        ("Opn:1", "did you mean Open"),
        ("Open", "like Walk:2.5"),
    ],
)
def test_a_bad_time_says_what_would_do(yard, time, message):
    with pytest.raises(ArgumentError, match=message):
        yard.open().status(time=time)


def test_a_still_level_refuses_a_time(builder):
    with pytest.raises(ArgumentError, match="no animation"):
        floored(builder).open().status(time=0)


def test_a_damaged_clip_does_not_cost_the_level(builder):
    builder.animation("Back", [(builder.put("Box"), "at", [2, 1], [(0, 0, 0), (1, 0, 0)])])
    status = builder.open().status()
    assert (status.objects, status.clips) == (1, [])
    assert "not in order" in status.skipped[0]["reason"]


def test_every_tool_takes_a_time(yard, capsys, monkeypatch):
    timeless = {name for name, tool in TOOLS.items() if not tool.shares_time}
    assert timeless == {"place", "search_atlas"}
    listed = {tool.name for tool in FULL.tools(True) if "time" in tool.input_schema["properties"]}
    assert listed == {"relate", "capture_view"}
    monkeypatch.setattr(
        "sys.argv", ["levelsense", "find", str(yard.save()), "Cart", "--time", "Roll:1", "--json"]
    )
    with pytest.raises(SystemExit):
        main()
    assert json.loads(capsys.readouterr().out)["matches"][0]["position"] == [2, 0, 0.5]


def test_what_is_scaled_to_nothing_comes_and_goes(builder):
    floored(builder).put("Crate", (3, 0, 0))
    ghost, gone = builder.put("Ghost", scale=0), builder.put("Crate", (-3, 0, 0))
    builder.animation("Swap", [(ghost, "scale", [0, 1], [0, 2]), (gone, "scale", [0, 1], [1, 0])])
    still = opened(builder)

    def handles(level):
        each = level.scene.objects.handles
        return {each.handle(row): level.scene.objects.positions[0, row] for row in range(len(each))}

    assert handles(still.at(0.5)) == handles(still) | {"Ghost": 0}
    assert handles(still.at(1)) == {k: x for k, x in handles(still.at(0.25)).items() if x != -3}
    assert centre(still.at(0.75), "Ghost")[2] == pytest.approx(0.75)
    assert handles(still.at(0)) == handles(still)


def test_seated_and_then_standing(builder):
    furnish(floored(builder), "Chair", p.chair())
    ann = person(builder, (0, 0, p.HIP), pose=p.STANDING)
    tracks = [(ann["rig"], "at", [0, 3], [(0, -0.06, p.KNEE), (0, 0.4, p.HIP)])]
    for side in "Left", "Right":
        tracks += [(ann[part + side], "pitch", [0, 3], [p.SITTING[part], 0]) for part in p.SITTING]
    builder.animation("Rise", tracks)
    still = opened(builder)
    figure, chair = rows(still, "Ann"), rows(still, "Chair")
    for seconds, sits, stands, top in (0, True, False, 1.34), (3, False, True, 1.76):
        level = still.at(seconds)
        assert seated_on(level, figure, chair).passed == sits
        assert standing(level, figure).passed == stands
        assert level.scene.objects.bounds[figure[0], 1, 2] == pytest.approx(top, abs=1e-5)
        shin = level.world.cast((0.1, 3, 0.3), (0, -1, 0))["distance"]
        assert 3 - shin == pytest.approx(0.415 if sits else 0.455, abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_a_fast_thing_is_seen_in_the_table(builder, seed):
    random = np.random.default_rng(seed)
    start, height = random.uniform(0.1, 9), random.uniform(1, 3)
    furnish(builder, "Table", p.table())
    ball = builder.put("Ball", size=(0.05, 0.05, 0.05))
    path = [(0, 0, height), (0, 0, height), (0, 0, 0), (0, 0, 0)]
    builder.animation("Drop", [(ball, "at", [0, start, start + 0.004, 10], path)])
    level = opened(builder)
    times, is_dense = sample_times(level, 0, 10)
    heights = np.array([centre(level.at(each), "Ball")[2] for each in times])
    assert is_dense and (times[0], times[-1]) == (0, 10) and len(times) < 4 * height / 0.025
    assert np.abs(np.diff(heights)).max() <= 0.0251
    assert sample_times(level, 0, 10, rows=rows(level, "Table")).times == [0, 10]


def test_a_cut_is_sampled_on_both_sides(yard):
    level = opened(yard)
    times, is_dense = sample_times(level, 0, 1, "Jump")
    assert is_dense and len(times) < 8
    assert {round(centre(level.at(t, "Jump"), "Cart")[2], 3) for t in times} == {0.5, 1.5, 2.5}


def test_too_much_movement_is_admitted(builder):
    builder.animation("Shot", [(builder.put("Ball"), "at", [0, 1], [(0, 0, 0), (500, 0, 0)])])
    assert not sample_times(opened(builder), 0, 1).is_dense


@pytest.mark.parametrize("seed", range(3))
def test_a_pose_is_measured_as_the_same_pose_saved_still(builder, tmp_path, seed):
    random = np.random.default_rng(seed)
    bends = dict(zip(p.PARTS, random.uniform(-80, 80, len(p.PARTS)), strict=True))
    nodes = person(floored(builder), (0, 0, 2), pose=p.STANDING)
    parts = {key: key.removesuffix("Left").removesuffix("Right") for key in nodes if key != "rig"}
    builder.animation(
        "Bend", [(nodes[k], "pitch", [0, 1], [0, 2 * bends[part]]) for k, part in parts.items()]
    )
    person(twin := floored(Builder(tmp_path / "twin.glb")), (0, 0, 2), pose=bends)
    played, saved = opened(builder), opened(twin)
    assert played.at(0).world  # whose trees are refitted to the next pose
    origins = random.normal(size=(2000, 3)) * 2 + (0, 0, 2)
    rays = random.normal(size=(2000, 3)) * 0.3 + (0, 0, 2) - origins
    found = []
    for level in played.at(0.5), saved:
        distances = level.world.cast(origins, rays)["distance"]
        points = surface_points(bodies_of(level), rows(level, "Ann"), 50)
        found.append(np.r_[distances, level.world.nearest(origins).distances, points.ravel()])
        assert bodies_of(level).box == pytest.approx(bodies_of(saved).box, abs=1e-5)
    assert np.isclose(*found, atol=1e-4).mean() > 0.999


def test_a_lamp_follows_what_carries_it(builder):
    cart = floored(builder).put("Cart")
    builder.light("Lamp", at=(0, 0, 2), parent=cart)
    builder.animation("Roll", [(cart, "at", [0, 1], [(0, 0, 0), (4, 0, 0)])])
    still, far = opened(builder), np.array([(3, -1, 0), (5, 1, 3)])
    assert (len(still.scene.fixtures_in(far)), len(still.at(1).scene.fixtures_in(far))) == (0, 1)
