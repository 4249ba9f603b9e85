"""Text as users write it, and strategies that spoil it a word at a time."""

import re

from hypothesis import strategies as st

NUMBERS = [
    *("0", "-0", "-1", "0.5", "1e-320", "1e-9", "1e6", "1e12", "-1e19", "1e39", "1e154", "1e308"),
    *("-1e308", "1e309", "nan", "NaN", "inf", "-inf", "9" * 20, "9" * 400, "9" * 5000, "1_0"),
    *("1.", ".5", "1,5", "0x10", "²", "٣", "½", "1e", "--1", "+1", "0." + "0" * 350 + "1"),
]
ODDITIES = [
    *("\0", "\ud800", "\udcff", "\ufeff", "\u202e", "\u2028", "\x1b[2J", "\r", "\n", "\t", "\xa0"),
    *("İ", "ß", "ﬃ", "e\u0301", "桌子", "🌲", "%s", "{0}", "\\", "~", "*", "?", "", " ", "-", "_"),
    *"\"'`([{)]}<>,;:.@#=|/&$",
    *("..", "[[", "true", "null", "none", "R1", "R2", "diffuse_field", "@view", "native:"),
]
PLACES = [
    *("Table_1", "Cup_1", "crate", "the crates", "Floor", "Camera_1", "Lamp", "R1", "outside"),
    *("1,2,0.5", "[1.0, -2.0, 0.5]m", "native:1,0.5,-2", "-3..3,-3..3", "-3..3,-3..3,0..2"),
    *("diffuse_field@0..5,0..5", "Crate_1.hnpztq", "room_12345", "floating_123456", "crate_c1234"),
    *("the cup on the table", "the crate nearest to the wall", "north", "tallest crate"),
    "what is the cup on",
]
SOUGHT = [
    *("crate", "*", "cup on a table", "3 largest crates near the table", "two closest crates"),
    *("crate within 2 m of the table", "crate between the table and the wall", "darkest room"),
    *("crate or cup", "wooden crates not on the floor", "narrowest doorway", "lights"),
]
CLAIMS = [
    *("Cup_1 exists", "crate count 2 in -3..3,-3..5", "Cup_1 on Table_1", "Crate_1 clear"),
    *("Crate_1 beside Table_1 within 1 m", "Crate_1 clear of Wall by 0.5", "no findings in R1"),
    *("Table_1 height 0.72..0.80", "Wall taller than Table_1", "Cup_1 at 1,2,0.8 within 0.05"),
    *("Crate_1 distance to Table_1 0.2..0.5", "Crate_1 reachable from 3,-3,0", "Cup_1 standing"),
    *("Cup_1 visible from 0,-5,2", "Cup_1 seated on Table_1", "Table_1 has knee room"),
    *("Table_1 in view from 0,-5,2 looking at 0,0,1", "Cup_1 luminance 1.2..3 from Camera_1"),
    *("every crate on Floor; no cup under Table_1", "Table_1 width at least 80 cm"),
]
QUESTIONS = [
    *("How many crates are there?", "How far is Cup_1 from the wall?", "What is at 1,2,0?"),
    *("Is the table taller than 2 m?", "Can the player walk from 3,-3,0 to Crate_2?"),
    *("What is within 5 metres of the table?", "Put the cup on the crate.", "audit page=2"),
    *("Which 3 crates are the largest?", "Is anything floating in -3..3,-3..3?", "expand Cup_1"),
    *("What do I see? (I am looking through Camera_1.)", 'find what="crate" limit=2'),
    *("Check that the cup is on the table and the crate is 0.6 m high", "Show me a map"),
]

_TOKEN = re.compile(r"-?\d+(?:\.\d+)?|\w+|.", re.S)


@st.composite
def spoilt(draw, samples, longest=20_000):
    """A sample with up to three changes. Repeats stop at lengths that limits let through."""
    tokens = _TOKEN.findall(draw(st.sampled_from(samples)))
    for _ in range(draw(st.integers(0, 3))):
        at = draw(st.integers(0, max(len(tokens) - 1, 0)))
        stop = at + draw(st.integers(1, 4))
        match draw(st.sampled_from(["number", "number", "odd", "cut", "splice", "repeat"])):
            case "number":
                numbers = [i for i, each in enumerate(tokens) if each[-1:].isdigit()] or [at]
                at = draw(st.sampled_from(numbers))
                tokens[at : at + 1] = [draw(st.sampled_from(NUMBERS))]
            case "odd":
                tokens[at : at + draw(st.integers(0, 1))] = [draw(st.sampled_from(ODDITIES))]
            case "cut":
                del tokens[at : draw(st.sampled_from([stop, None]))]
            case "splice":
                other = _TOKEN.findall(draw(st.sampled_from(samples + PLACES)))
                tokens[at:stop] = other[draw(st.integers(0, len(other) - 1)) :]
            case "repeat":
                piece = "".join(tokens[at:stop]) or " "
                length = draw(st.sampled_from([20, 190, 290, 490, 990, 1990, 7990, longest]))
                tokens.insert(at, piece * ((length - len("".join(tokens))) // len(piece)))
    return "".join(tokens)


WRONG_TYPES = st.sampled_from(
    [
        *(0, -1, 1, 2, 7, 10**9, 2**63, -(10**30), 10**400, 0.001, 179.999, 1e-320, 1e7, 1e308),
        *(float("nan"), float("inf"), True, None, [], [[]], {}, {"x": 1}, [1, 2], [1, 2, 3]),
        *([1e308, -1e308, 0], [float("nan")] * 3, ["a", None], *NUMBERS, *ODDITIES),
    ]
)
