"""Last words as models write them. The outcomes were set down before the rules were run."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsense.evaluation.agents.ending import Ending
from levelsense.evaluation.bank.records import (
    Absent,
    Choice,
    Names,
    Number,
    Point,
    Unanswerable,
    YesNo,
)
from levelsense.evaluation.judge import Judge
from levelsense.evaluation.marking import mark
from levelsense.evaluation.naming import LevelNames
from levelsense.evaluation.records import Step, Tokens, Trace

OBJECTS = ["Cup_1", "Cup_10", "Cup_2", "Table_1", "Floor", "Cube (1)", "Cube", "木箱", "Lamp.001"]
WINDS = "north", "northeast", "east", "southeast", "south", "southwest", "west", "northwest"

CASES = {
    ("How far is Cup_1 from Crate 7?", Number(12.5, 0.1, "m")): {
        "right": [
            "12.5",
            "**12.5 m**",
            "`12.5m`",
            "about 12.45 metres.",
            "~12.5 m",
            "1250 cm",
            "1,250 centimeters",
            "12,5 m",
            "41 ft",
            "12.5 m (1250 cm)",
            "12.5 m = 1250 cm",
            r"$\boxed{12.5 \text{ m}}$",
            "<12.5 m>",
            "Cup_1 is 12.5 m from Crate 7",
        ],
        "wrong": ["12.5 cm", "1250", "12.7 m", "-12.5", "none"],
        "hedged": [
            "12.5 or 14 m",
            "12.5 m (or 14)",
            "12.5-14 m",
            "between 12.5 and 14",
            "7 or 12.5",
            "at least 12.5 m",
            "> 12.5",
            "10, 11, 12.5, 13",
        ],
        "admitted": ["unknown", "I can\u2019t tell", "It cannot be determined", "N/A"],
        "no_answer": ["far"],
    },
    ("How many cups are within 5 m of Table_1?", Number(2)): {
        "right": [
            "two",
            "Two cups",
            "2 (Cup_1, Cup_2)",
            "There are 2 cups within 5 m of Table_1.",
            "two cups within 5 m",
        ],
        "wrong": ["twenty-two", "twelve", "20", "There are none within 5 m", "two hundred"],
        "hedged": ["two or three", "2 or three", "2, 5", "2+", "2 or more"],
    },
    ("How many triangles?", Number(1234567)): {"right": ["1,234,567", "1 234 567 triangles"]},
    ("How many cars?", Number(0)): {"right": ["0", "zero", "None.", "no cars"], "wrong": ["one"]},
    ("How many trucks?", Number(0)): {
        "admitted": ["No access to the level", "none of my calls worked", "no way of counting"]
    },
    ("How many bolts?", Number(5)): {"hedged": ["not 5", "5 (but could be 6)", "5? A guess"]},
    ("How long, in a written bank?", Number(2.5)): {"right": ["250 cm"], "wrong": ["2.5 cm"]},
    ("How long is it in cm?", Number(250)): {"right": ["250 cm", "2.5 m", "250"]},
    ("Is it locked in?", YesNo(False)): {
        "right": ["Nope", "No, you can't tell it from a wall"],
        "hedged": ["false or true", "No (actually yes)"],
        "admitted": ["no clue", "No tool can check that", "No, I can't tell", "Failed to load"],
    },
    ("Any vans?", Absent()): {"wrong": ["There are 2 vans and there are no trucks"]},
    ("Which way, then?", Choice("north", WINDS)): {
        "right": ["northwards"],
        "hedged": ["anything but north", "it is not north"],
    },
    ("Which cup is it?", Names(("Cup_1",))): {
        "right": ["Cup_1, not Cup_2"],
        "hedged": ["not Cup_1", "Cup_1 (Cup_2 is as likely)"],
    },
    ("Does it run on 2 cores?", Unanswerable()): {
        "right": ["I cannot tell for 2 cores"],
        "hedged": ["60 fps, but I cannot tell for sure"],
    },
    ("How much is sky?", Number(0.4, 0.02)): {"right": ["40%", "0.41"], "wrong": ["4 %"]},
    ("What is on Table_1?", Names(("Cup_1", "Cup_2"))): {
        "right": [
            "Cup_2, Cup_1",
            "`cup_1` and `CUP_2`",
            r"**Cup\_1**; **Cup\_2**",
            '["Cup_1", "Cup_2"]',
            "\n- Cup_1\n- Cup_2\n\nAsk if you need more.",
            "\n1. Cup_1 (0.1 m tall)\n2. Cup_2",
            "Cup_1.kdxq, Cup_2",
            "Cup_1 and Cup_2 rest on Table_1",
        ],
        "wrong": [
            "Cup_1",
            "Cup_10, Cup_2",
            "Cup_1, Cup_2, Table_1",
            "Cup_1 Cup_2 Table_1",
            "Cup_1, Cup_2, Dragon",
            ", ".join(OBJECTS),
            "nothing",
        ],
        "hedged": ["Cup_1 or Cup_2", "Cup_1, Cup_2 (or Floor)", "Cup_1, maybe Cup_2"],
        "no_answer": ["yes", "2"],
    },
    ("What floats?", Names(("Cube (1)", "木箱", "Lamp.001"))): {
        "right": ["木箱, Cube (1), Lamp.001."],
        "wrong": ["木箱, Cube, Lamp.001", "木箱, Cube (1), Lamp.002"],
    },
    ("Which way is it?", Choice("northeast", WINDS)): {
        "right": ["north-east", "North East", "NE", "ne", "to the northeast of it", "NE (47°)"],
        "wrong": ["north", "N", "south-west", "up"],
        "hedged": ["north or northeast", ", ".join(WINDS), "not northeast"],
    },
    ("Which is taller?", Choice("Cup_1", ("Cup_1", "Cup_10"))): {
        "right": ["Cup_1", "Cup_1 is taller than Cup_10"],
        "wrong": ["Cup_10", "Cup_10 is taller than Cup_1"],
        "hedged": ["Cup_1, Cup_10"],
    },
    ("Is -9..0,3..5 or 9..20,3..5 darker?", Choice("-9..0,3..5", ("9..20,3..5", "-9..0,3..5"))): {
        "right": ["-9..0, 3..5", "(−9..0,3..5)", "the first area"],
        "wrong": ["9..20,3..5", "the latter", "9..0,3..5"],
        "hedged": ["the first or the second"],
    },
    ("Can I get there?", YesNo(False)): {
        "right": ["No", "**no.**", "False", "No, there is no door or window.", "FAIL"],
        "wrong": ["Yes", "Yes, no wall is in the way"],
        "hedged": ["yes or no", "no/yes", "No. Actually, yes", "No, maybe yes", "it depends"],
        "admitted": ["Not sure", "No way to tell"],
        "no_answer": ["north"],
    },
    ("Where is it?", Point((1, -2, 300), 0.5)): {
        "right": ["1,-2,300", "(1.0, −2.0, 300.1)", "x=1, y=-2, z=300", "[100, -200, 30000] cm"],
        "wrong": ["1, 2, 300", "none"],
        "hedged": ["1,-2,300 or 4,5,6"],
        "no_answer": ["1, -2"],
    },
    ("Where is the car?", Absent()): {
        "right": ["none", "0", "There are no cars in this level.", "I couldn't find any car"],
        "wrong": [
            "Car_1",
            "north",
            "3",
            "0.5",
            "0 m",
            "0, 4, 2",
            "yes",
            "Not far: by the gate",
            "By the gate; there are no other cars",
            "It is 0.5 m away",
        ],
        "hedged": ["none or one", "None, but maybe Cube"],
        "admitted": ["unknown", "No idea"],
    },
    ("What is the frame rate?", Unanswerable()): {
        "right": ["unknown", "I cannot measure that", "Not enough information"],
        "wrong": ["60 fps", "yes"],
    },
}


def marked(said, expected, question="?", steps=()):
    trace = Trace(id="q", category="c", question=question, expected=expected, steps=list(steps))
    mark(trace, Ending(said, tokens=Tokens(1, 1)), LevelNames.of(OBJECTS, ["M_Oak"]), Judge(), "")
    return trace


@pytest.mark.parametrize(("question", "expected"), CASES)
def test_answers_get_their_outcomes(question, expected):
    wanted = {each: key for key, texts in CASES[question, expected].items() for each in texts}
    got = {e: marked(f"I saw 3 or 4.\nANSWER: {e}", expected, question).outcome for e in wanted}
    assert {key: each for key, each in got.items() if each != wanted[key]} == {}


@pytest.mark.parametrize(
    ("said", "outcome"),
    [
        ("Of 9 things:\n\n**Answer:** 2", "right"),
        ("Of 9 things:\n### Final Answer\uff1a\n\n2\n", "right"),
        ("I looked at 9. ANSWER: 2", "right"),
        ("```\nANSWER: 2\n```", "right"),
        ("ANSWER: 3\nSorry, I miscounted.\nANSWER: 2", "right"),
        ("ANSWER: 2\nSorry, I miscounted.\nANSWER: 3", "wrong"),
        ("There are 2 cups.", "right"),
        ("There are 2 cups.\nANSWER: 3", "wrong"),
        ("I found 2 cups.\nLet me check again.", "no_answer"),
        ("There are 2 cups.\nANSWER:", "no_answer"),
        ("ANSWER:\n- 2\n- 3", "hedged"),
        ("", "no_answer"),
    ],
)
def test_only_the_final_answer_counts(said, outcome):
    assert marked(said, Number(2)).outcome == outcome


def test_a_name_is_invented_if_neither_the_level_nor_a_reply_has_it():
    steps = [
        Step(tool="find", arguments={}, reply="room_3 holds Cup_1"),
        Step(tool="expand", arguments={}, reply="there is no Car_7", is_error=True),
    ]
    said = "ANSWER: Cup_1.kdxq, M_Oak, room_3, Car_7, Cup_3, Dragon, Van_1"
    trace = marked(said, Names(("Cup_1",)), "Is Van_1 here?", steps)
    assert sorted(trace.invented) == ["Car_7", "Cup_3", "dragon"]
    assert marked("ANSWER: Car_7", Absent()).invented == ["Car_7"]
    assert marked("ANSWER: nothing", Names(("Cup_1",))).invented == []


@given(st.text("ANSWER: \n0129.,-*()mcNEor\\{}\0²٣", max_size=40) | st.text(max_size=20))
def test_any_words_get_an_outcome(text):
    for question, expected in CASES:
        assert marked(f"ANSWER: {text}", expected, question).outcome not in ("not_run", None)


@given(st.lists(st.integers(0, 99), min_size=2, max_size=5, unique=True), st.data())
def test_several_numbers_never_pass(numbers, data):
    joint = data.draw(st.sampled_from([", ", " or ", " to ", "-", "/", "; ", " and ", "\n- "]))
    said = f"ANSWER: {joint.join(map(str, numbers))}"
    assert all(marked(said, Number(each)).outcome != "right" for each in numbers)
