"""Plain words mean the same thing to every tool."""

import pytest

from levelsense import ArgumentError, gsdl
from tests.levels import Builder


@pytest.fixture(scope="module")
def flat(tmp_path_factory):
    builder = Builder(tmp_path_factory.mktemp("flat") / "flat.glb")
    builder.put("Ground", (0, 0, -1), (40, 40, 1))
    builder.put("SM_Fridge", (0, 0, 0), (0.6, 0.6, 2))
    builder.put("SM_Fridge_Door", (0.32, 0, 0), (0.04, 0.6, 2))
    builder.put("SM_Fridge_Drawer", (0, 0, 0.2), (0.4, 0.4, 0.2))
    for at in range(2):
        builder.put(f"Window_{at}", (4 * at, 8, 1), (1, 0.1, 1))
        builder.put(f"Window_Handle_{at}", (4 * at, 7.9, 1.4), (0.1, 0.1, 0.1))
        builder.put(f"Chest_Base.{at}", (at, -8, 0), (1, 0.6, 0.5))
        builder.put(f"Chest_Lid.{at}", (at, -8, 0.5), (1, 0.6, 0.2))
        builder.put(f"Table_{at}", (-8, 4 * at, 0), (1, 1, 0.5 + at / 2))
        builder.put(f"Cup_{at}", (-8, 4 * at, 0.5 + at / 2), (0.1, 0.1, 0.1))
    builder.put("Red_Ball", (6, 0, 0))
    builder.node("ball", at=(15, 15, 0))
    return builder.open()


@pytest.mark.parametrize(("word", "count"), [("fridge", 1), ("windows", 2), ("chests", 2)])
def test_parts_are_not_counted(flat, word, count):
    found = flat.find(word)
    assert found.total == count and "not counted" in found.text and gsdl.parse(found.text)
    assert flat.verify(f"{word} count {count}").verdict == "PASS"


def test_parts_are_found_when_asked_for(flat):
    assert flat.find("window handle").total == flat.find("chest lid").total == 2


def test_every_tool_takes_a_word_for_a_thing_with_its_parts(flat):
    assert flat.relate("the fridge", "Red_Ball").distance == pytest.approx(5.5 - 0.34, abs=1e-3)
    assert flat.find_path("Red_Ball", "fridge").reachable
    assert flat.describe_region("fridge").objects == 3
    assert flat.compare("fridge", "red ball").text


def test_both_faults_are_told_at_once(flat):
    with pytest.raises(ArgumentError, match=r"Window_0, Window_1.*nothing is called 'bed'"):
        flat.relate("window", "bed")


def test_a_superlative_is_a_place_unless_tied(flat):
    assert [each["name"] for each in flat.find("cup on the tallest table").matches] == ["Cup_1"]
    assert flat.expand("the shortest table").name == "Table_0"
    with pytest.raises(ArgumentError, match="2 tie"):
        flat.expand("largest cup")


def test_a_marker_never_passes_for_the_drawn_thing(flat):
    answer = flat.relate("fridge", "ball")
    assert "Red_Ball" in answer.ambiguous and "@ambiguous" in answer.text
    assert gsdl.parse(answer.text)
    assert "ambiguous" not in flat.relate("fridge", "Red_Ball")
