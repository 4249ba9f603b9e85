import pytest

from levelsense import ArgumentError
from levelsense.places.phrases import Phrase, parse_phrase


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("3 closest trees to the gate", ("trees", "closest", "the gate", None, 3)),
        ("the nearest two trees to Gate", ("trees", "closest", "Gate", None, 2)),
        ("the 3 trees farthest from Gate", ("trees", "farthest", "Gate", None, 3)),
        ("what is the nearest chest?", ("chest", "closest", "")),
        ("what is nearest Gate", ("*", "closest", "Gate")),
        ("chest nearest the gate", ("chest", "closest", "the gate")),
        ("nearest chest to Gate within 9 m", ("chest", "closest", "Gate", 9)),
        ("trees 10 m north of the gate", ("trees", "north", "the gate", 10)),
        ("trees within 10m to the east of Gate", ("trees", "east", "Gate", 10)),
        ("trees less than 10 m from the gate", ("trees", "near", "the gate", 10)),
        ("trees no more than 10 m away from Gate", ("trees", "near", "Gate", 10)),
        ("trees under 2 metres from Gate", ("trees", "near", "Gate", 2)),
        ("trees within 500 CM of Gate", ("trees", "near", "Gate", 5)),
        ("trees within 0.5 km of Gate", ("trees", "near", "Gate", 500)),
        ("trees within 5 of Gate", ("trees", "near", "Gate", 5)),
        ("rock visible from H within 30 m", ("rock", "visible_from", "H", 30)),
        ("rock near H, within 30 m", ("rock", "near", "H", 30)),
        ("trees more than 10 m from Gate", ("trees", "not_near", "Gate", 10)),
        ("trees over 10 m away from Gate", ("trees", "not_near", "Gate", 10)),
        ("trees outside the walls", ("trees", "not_inside", "the walls")),
        ("cups that aren't on a desk", ("cups", "not_on", "a desk")),
        ("Crate 2 near Crate 3", ("Crate 2", "near", "Crate 3")),
        ("cup on the desk within 5 m of H", ("cup", "on", "the desk within 5 m of H")),
        ("what is the chessboard on?", ("*", "supporting", "chessboard")),
        ("which desk is the chessboard sitting on", ("desk", "supporting", "chessboard")),
        ("what does the lamp hang from", ("*", "supporting", "lamp")),
        ("what's the coin in", ("*", "containing", "coin")),
        ("what is the boat under", ("*", "above", "boat")),
        ("what is the chest next to", ("*", "beside", "chest")),
        ("what is the desk holding up", ("*", "on", "desk")),
        ("which desk has a cup on top", ("desk", "supporting", "a cup")),
        ("which desk is carrying a cup", ("desk", "supporting", "a cup")),
    ],
)
def test_a_phrase_is_taken_apart(text, parts):
    assert parse_phrase(text) == Phrase(*parts)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("trees more than 10 m tall", "cannot take"),
        ("trees that are not pines", "cannot take"),
        ("trees not closest to Gate", "cannot take"),
        ("tree left of Gate", "^(?!.*(east|west)).*where one stands"),
        ("nearest tree north of Gate", "one at a time"),
    ],
)
def test_what_would_be_answered_wrongly_is_refused(text, advice):
    with pytest.raises(ArgumentError, match=advice):
        parse_phrase(text)
