"""Replies whose figures were right, but could be read as something else."""

from tests.relations.rooms import parts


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
