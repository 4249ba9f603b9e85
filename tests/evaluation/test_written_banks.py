import re
from pathlib import Path

import pytest

from levelsense import ArgumentError
from levelsense.evaluation.bank.ceiling import ceiling
from levelsense.evaluation.bank.files import read_bank
from levelsense.evaluation.bank.judging import is_right
from levelsense.evaluation.bank.records import (
    Absent,
    Choice,
    Names,
    Number,
    Point,
    Prose,
    Unanswerable,
    YesNo,
)
from tests.levels import harbour

TOP = 'level = "level.glb"\n[[question]]\nid = "q7"\ntext = "Well?"\n'


@pytest.fixture
def read(builder):
    folder = harbour(builder).save().parent

    def read(text):
        (folder / "我的 bank.toml").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_bank(folder / "我的 bank.toml")

    return read


def test_the_example_in_the_manual_is_read_and_answered(read):
    page = (Path(__file__).parents[2] / "docs" / "bank.md").read_text("utf-8")
    example = re.search(r"```toml\n(.*?)```", page, re.S)[1].replace("harbour.glb", "level.glb")
    clean = read(example)
    assert read("\ufeff" + example.replace("\n", "\r\n")) == clean
    assert [(each.id, each.is_right) for each in ceiling(clean.questions)] == [("crates", True)]


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("answer = 5", Number(5)),
        ("answer = 0", Number(0)),
        ("answer = 2.5\ntolerance = 0.1", Number(2.5, 0.1)),
        ("answer = false", YesNo(False)),
        ('answer = "Yes"', YesNo(True)),
        ('answer = "None"', Absent()),
        ('answer = "cannot"', Unanswerable()),
        ('answer = "Cart"', Names(("Cart",))),
        ('answer = ["A", "B"]\nallowed = ["C"]', Names(("A", "B"), ("C",))),
        ("answer = [1, 2, 0.5]\ntolerance = 3", Point((1, 2, 0.5), 3)),
        ('answer = "east"\nchoices = ["east", "west"]', Choice("east", ("east", "west"))),
        ('rubric = "Names the cart."', Prose("Names the cart.")),
    ],
)
def test_an_answer_is_known_by_its_form(read, lines, expected):
    assert read(TOP + lines).questions[0].expected == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TOP, "question 'q7': give either an answer"),
        (TOP + "anwser = 1", "question 'q7'.*did you mean answer"),
        (TOP + 'answer = "1,5 m"', "question 'q7'.*no quotes or unit"),
        (TOP + "answer = nan", "question 'q7'.*must be a number"),
        (TOP + "answer = [1, 2]", "question 'q7'.*must be a number"),
        (TOP + "answer = 1\ntolerance = -1", "question 'q7'.*tolerance"),
        (TOP + 'answer = "up"\nchoices = ["east"]', "question 'q7'.*one of its choices"),
        (TOP + 'answer = 1\nlevel = "gone.glb"', "question 'q7': there is no level"),
        (TOP + 'answer = 1\nlevel = "maps\\new.glb"', "question 'q7'.*with /"),
        (TOP.partition("\n")[2] + "answer = 1", "question 'q7': it has no level"),
        (TOP + "answer = 1\n" + TOP.partition("\n")[2] + "answer = 2", "have the id 'q7'"),
        (TOP + "answer = “Cart”", "not TOML.*line 5"),
        ('level = "level.glb"', "no questions"),
        (f"# é\n{TOP}".encode("cp1252"), "save it as UTF-8"),
    ],
)
def test_a_slip_is_named(read, text, message):
    with pytest.raises(ArgumentError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("expected", "right", "wrong"),
    [
        (Number(1.2, 0.05, "m"), [1.25, "1.2 m", "120 cm"], [1.3, "1.2 or 3", None, True]),
        (Number(69188), ["69,188"], [69187]),
        (Names(("a.001",), ("b",)), [["A.001"], "a.001, b"], [[], ["b"], "a.001, c", None]),
        (Names((), ("a", "b")), ["b"], ["c", "a, c", []]),
        (YesNo(False), [False, "No."], [True, None, "perhaps"]),
        (Choice("north-east", ("north", "north-east")), ["NE", "North East"], ["north", None]),
        (Choice("-5..5,0..9", ("-5..5,0..9", "5..5,0..9")), ["-5..5, 0..9"], ["5..5,0..9"]),
        (Point((1, -2, 0), 1), [[1.5, -2, 0], "1,-2,0"], [[1, 2, 0], [1, -2], None]),
        (Absent(), [0, [], "none", False], [None, 1, "cannot", "0.5", ["Car"]]),
        (Unanswerable(), ["cannot"], ["none", 60, None]),
    ],
)
def test_judging(expected, right, wrong):
    assert [is_right(expected, each) for each in right] == [True] * len(right)
    assert [is_right(expected, each) for each in wrong] == [False] * len(wrong)
