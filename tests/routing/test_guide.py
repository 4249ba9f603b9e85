import random
import re
from pathlib import Path

import pytest

import levelsense
from levelsense import gsdl
from levelsense.errors import ArgumentError
from levelsense.routing import meaning
from levelsense.routing.features import cues_of
from levelsense.routing.intents import intents
from levelsense.routing.router import FILLERS
from levelsense.tools.arguments import check_arguments
from levelsense.tools.level import TOOLS

LINES = Path(__file__).with_name("questions.txt").read_text("utf-8").splitlines()[1:]


@pytest.fixture(scope="module")
def demo():
    return levelsense.open("demo", allow_edits=True)


@pytest.fixture
def study(builder):
    builder.put("Floor", (0, 0, -0.2), (40, 40, 0.2))
    builder.put("Old Desk (oak)", (0, 0, 0), (2, 1, 0.8))
    builder.put("Mug_7", (0, 0, 0.8), (0.1, 0.1, 0.12))
    builder.put("Statue", (10, 0, 0), (2, 2, 5))
    builder.put("Crate_A", (10, 1.6, 0))
    builder.put("Crate_B", (-15, -15, 0))
    builder.put("Chest_Bottom", (0, 9, 0), (1, 1, 0.5))
    builder.put("Chest_Top", (0, 9, 0.5), (1, 1, 0.1))
    builder.put("椅子", (-5, 0, 0))
    return builder.open()


def test_questions_get_their_calls_and_every_call_is_well_formed(demo):
    misses = []
    for tools, question, *wanted in (line.split(" | ") for line in LINES):
        answer = demo.guide(question)
        given = {name: str(value) for name, value in (answer.arguments or {}).items()}
        pairs = re.findall(r"(\w+)=(.*?)(?= \w+=|$)", "".join(wanted))
        if (answer.tool or "none") not in tools.split() or not given.items() >= set(pairs):
            misses.append((question, answer.tool, given))
        if answer.tool:
            check_arguments(answer.tool, TOOLS[answer.tool].arguments, answer.arguments)
        gsdl.parse(answer.text)
    assert len(misses) <= len(LINES) // 50, misses


def test_every_intent_has_a_filler_and_every_rule_names_real_cues():
    assert intents().names and set(intents().names) == set(FILLERS)
    known = set().union(*map(cues_of, intents().examples)) | {"image", "unclimbable", "stray"}
    for rules in intents().rules.values():
        for rule in rules:
            assert set().union(*rule.wanted) <= known, rule


@pytest.mark.parametrize(
    ("question", "key", "expected"),
    [
        ("how many crates are there?", "total", 2),
        ("Is there a car anywhere?", "total", 0),
        ("how far is the statue from Old Desk (oak)?", "distance", 8.0),
        ("From the desk, which way is the statue?", "direction", "E"),
        ("how far is the crate beside the statue from the statue", "distance", 0.1),
        ("distance from the chest to the desk", "distance", 8.0),
        ("how far is 椅子 from the desk?", "distance", 3.5),
        ("how tall is mug 7", "size", [0.1, 0.1, 0.12]),
        ("confirm that the mug is on the desk", "verdict", "PASS"),
        ("The statue should be between 1 and 2 m tall. Is it?", "verdict", "FAIL"),
        ("make sure the mug doesn't intersect the statue", "verdict", "PASS"),
        ("crates within 300 cm of (10, 3, 0)", "total", 1),
        ("how many crates are not next to the statue?", "total", 1),
        ("how many crates are more than 30 m from the statue", "total", 0),
        ("which mugs aren't on the desk?", "total", 0),
        ("how many crates are in the southern half of the level", "total", 1),
        ("I'm not sure, how many mugs are on the desk?", "total", 1),
        ("verify that no crate is within 2 m of the statue", "verdict", "FAIL"),
        ("make sure the statue is not taller than 3 m", "verdict", "FAIL"),
        ("make sure the statue is not taller than 6 m", "verdict", "PASS"),
        ("confirm that no mug is on the desk", "verdict", "FAIL"),
        ("which desks have no mug on them", "total", 0),
        ("expand Statue", "size", [2, 2, 5]),
        ('find call (what="crate", limit=1).', "total", 2),
    ],
)
def test_the_call_answers_the_question(study, question, key, expected):
    assert study.ask(question).answer[key] == pytest.approx(expected, abs=1e-3)


def test_words_for_several_things_are_never_guessed_at(study):
    answer = study.guide("can the player walk from the desk to the crate?")
    assert (answer.tool, answer.arguments) == ("find", {"what": "crate"})
    assert answer.then["arguments"] == {"start": "Old Desk (oak)", "end": "HANDLE"}


def test_a_place_that_is_not_there_is_not_dropped_in_silence(study):
    answer = study.guide("how many crates are in the infirmary?")
    assert not answer.is_sure and "infirmary" in answer.why
    assert study.ask("how far is the dragon from the desk").answer["total"] == 0


@pytest.mark.parametrize(
    ("question", "left_out"),
    [
        ("are there more crates than mugs?", "mugs"),
        ("how many crates are taller than 3 m", "size"),
        ("which is closer to the desk, the statue or the chest?", "chest"),
        ("what is the second tallest crate", "second"),
        ("can I walk from the desk to the chest without passing the statue", "statue"),
    ],
)
def test_what_a_call_leaves_out_is_told(study, question, left_out):
    answer = study.guide(question)
    assert not answer.is_sure and left_out in answer.why


def test_an_edit_that_is_only_to_be_tried_stays_so(demo):
    assert demo.guide("put the cup on the bed, as a dry run").arguments["dry_run"]


def test_a_question_changes_nothing(study):
    answer = study.ask("remember that the statue is cursed")
    assert (answer.tool, answer.answer) == ("remember", None) and "not run" in answer.text
    assert "cursed" not in study.describe_region(channels="notes").text
    refused = study.ask("put the mug on Crate_A")
    assert refused.tool is None and "--allow-edits" in refused.why
    editable = levelsense.open(study.mirror.revision().path, allow_edits=True)
    for words in "put the mug on Crate_A", "place Mug_7 relation=on anchor=Crate_A":
        answer = editable.ask(words)
        assert (answer.tool, answer.answer) == ("place", None)


def test_any_jumble_of_words_gets_a_reply_or_a_refusal(study):
    chance, words = random.Random(0), " ".join(LINES).split()
    words += ["@view", "@selection", "1e999,0,0", "0..1,0..", '"', "\x00", "Crate_A", "#0", "R1"]
    for _ in range(400):
        question = " ".join(chance.choices(words, k=chance.randint(1, 12)))
        gsdl.parse(study.guide(question).text)
    for filler in "a", "1,", "crate ", "c:/", '"':
        gsdl.parse(study.guide(filler * (2000 // len(filler))).text)
    with pytest.raises(ArgumentError, match="at most 2000"):
        study.guide("a" * 2001)


def test_routing_starts_no_download(study, monkeypatch):
    monkeypatch.delenv("LEVELSENSE_TEXT_MODEL")
    monkeypatch.setattr(meaning, "cached_folder", lambda: None)
    monkeypatch.setattr(meaning, "text_embedder", lambda records: pytest.fail("it may download"))
    assert not study.guide("how many crates are in the infirmary?").is_sure


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("since this morning every screenshot I take from the editor is dark, any idea?", "Capt"),
        ("how do I sit an npc", "Seating"),
        ("how many chairs are in the editor", None),
    ],
)
def test_lessons_are_found_in_other_words_and_not_by_chance(study, question, expected):
    study.remember("Captures are black: let the editor tick twice", kind="failure")
    study.remember("Seating characters: pose first, then place on the chair", kind="recipe")
    answer = study.guide(question)
    found = [each["text"] for each in answer.recipes + answer.failures]
    assert [each.startswith(expected) for each in found] == [True] if expected else not found
