import numpy as np
import pytest


@pytest.fixture
def yard(builder):
    builder.put("Floor", (0, 0, 1.8), (60, 30, 0.2))
    builder.put("Road", (0, -10, 2), (50, 4, 0.02))
    builder.put("Statue", (10, 0, 2), (2, 2, 5))
    builder.put("Fridge", (-20, 5, 2), (1, 1, 2))
    for step in range(6):
        builder.put(f"Stairs_{step}", (20 + 0.3 * step, 8, 2), (0.3, 2, 0.2 * (step + 1)))
    return builder.open()


@pytest.mark.parametrize(
    ("question", "tool", "arguments"),
    [
        ("How steep are the stairs?", "describe_region", {"channels": "spaces"}),
        ("What costs the most triangles?", "find", {"what": "most triangles"}),
        ("Which way does the fridge face?", "expand", {"handle": "Fridge"}),
        ("What is the tallest object?", "find", {"what": "tallest thing"}),
        (
            "How far is it from one end of the map to the other?",
            "find_path",
            {"start": "west end", "end": "east end"},
        ),
        (
            "What's in the middle of the map?",
            "describe_region",
            {"region": "-10.0..10.0,-5.0..5.0", "lod": 2},
        ),
    ],
)
def test_a_named_measure_gets_the_call_that_carries_it(yard, question, tool, arguments):
    answer = yard.guide(question)
    assert (answer.tool, answer.arguments) == (tool, arguments)


@pytest.mark.parametrize(
    ("where", "foot"),
    [
        ("in the middle", (0, 0)),
        ("in the middle of town", (0, 0)),
        ("at 5,5,2", (5, 5)),
        ("at the statue", (10, 1.4)),
    ],
)
def test_a_standing_player_looks_level_from_eye_height(yard, where, foot):
    call = yard.guide(f"What does the player see standing {where} looking north?").arguments
    eye, aim = (np.array(call[each].split(","), float) for each in ("eye", "look_at"))
    assert eye == pytest.approx((*foot, 3.7), abs=0.3)
    assert aim - eye == pytest.approx((0, 50, 0))


@pytest.mark.parametrize(
    ("question", "remark"),
    [
        ("How wide is the road?", "not measured"),
        ("Is the map symmetric?", "judge it from this map"),
        ("What is the longest sightline?", "not measured level-wide"),
        ("How narrow is the narrowest alley?", "not measured level-wide"),
        ("What is the highest place the player can walk to?", "not measured level-wide"),
        ("What is the lowest headroom on the way?", "not measured level-wide"),
        ("What is the longest span among the stairs?", "measures no span"),
        ("What does it look like from the south?", "viewpoint is left out"),
        ("Can a wheelchair get from the statue to the fridge?", "player of the settings"),
    ],
)
def test_what_the_call_does_not_carry_is_said(yard, question, remark):
    answer = yard.guide(question)
    assert remark in answer.why and not answer.is_sure
    assert "thing" not in str(answer.arguments)


@pytest.mark.parametrize(
    ("question", "tool"),
    [
        ("How long is the road end to end?", "expand"),
        ("Remember that the statue is a choke point", "remember"),
        ("What is the frame rate bottleneck?", None),
        ("What is the biggest near the statue?", "find"),
    ],
)
def test_a_measures_words_take_no_other_question(yard, question, tool):
    assert yard.guide(question).tool == tool


def test_a_ranking_by_triangles_says_what_it_leaves_out(yard):
    answer = yard.guide("Which mesh has the most triangles near the statue?")
    assert "statue" in answer.why and not answer.is_sure
