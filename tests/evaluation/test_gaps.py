import json
import tomllib

import pytest
from click.testing import CliRunner

import levelsense
from levelsense.cli import improving
from levelsense.errors import ArgumentError
from levelsense.evaluation.bank.files import read_bank
from levelsense.evaluation.bank.records import Number, Unanswerable
from levelsense.evaluation.improving.episodes import episodes_of
from levelsense.evaluation.improving.gaps import gaps_of, table_of
from levelsense.evaluation.improving.requirements import requirements_for
from levelsense.evaluation.records import About, Run, Step, Trace
from levelsense.level.mirror import Mirror
from levelsense.server.app import create_server
from levelsense.usage import log
from tests.interfaces.test_mcp import ask


@pytest.fixture(autouse=True)
def empty_log(tmp_path, monkeypatch):
    monkeypatch.setenv("LEVELSENSE_STATE", str(tmp_path / "state"))


@pytest.fixture(scope="module")
def unrouted():
    return levelsense.open("demo").guide("Who composed the music?").text


def logged(turn, question, *moves, level="demo"):
    """A move is a tool, its arguments and its reply, which is an error if it starts with !."""
    for tool, arguments, reply in moves:
        said = {"reply": reply.lstrip("!"), "is_error": reply.startswith("!"), "characters": 1}
        asked = {"turn": turn, "question": question, "tool": tool, "arguments": arguments}
        log.write(log.Call(via="stdio", level=level, seconds=0, **asked, **said))


def traced(name, outcome, **more):
    fields = {"category": "height", "question": f"question {name}", "expected": Number(3)}
    return Trace(id=name, outcome=outcome, **fields | more)


def ranked(*traces, server="full"):
    run = Run(About(agent="model", server=server), list(traces))
    return gaps_of(episodes_of(log.read(), [run]))


def gaps(*words):
    return CliRunner().invoke(improving.gaps, [*map(str, words)], catch_exceptions=False).stdout


def test_each_sign_in_the_log_is_found_and_ranked(unrouted):
    logged("fine", "Two heights?", ("expand", "a", "x"), ("expand", "b", "x"))
    for turn, question in enumerate(["Are the shadows soft?", "Which shadow flickers?"]):
        logged(f"u{turn}", question, ("guide", question, unrouted))
    for turn, name in enumerate(["Gate", "Tower_2", "It"]):
        error = f"!nothing is called '{name}'; the nearest names are {name}s"
        logged(f"e{turn}", "", ("relate", name, error), *[("relate", "b", "x")] * (turn == 0))
    logged("long", "Closest pair?", ("find", "a", "x"), *[("relate", e, "x") for e in "abcd"])
    nothing = levelsense.open("demo").find("zebra").text
    logged("again", "Zebras?", ("find", "zebra", nothing), ("find", "horse", nothing))
    waiting = "!not ready yet: compiling kernels for this machine, once only"
    logged("first", "", *[("audit", "", waiting)] * 4, ("audit", "", "x"))
    logged("poor", "Is it high?", ("expand", "a", "x"))
    for turn, score in ("poor", 5), ("poor", 2), ("fine", 3):
        log.write(log.Rating(turn=turn, score=score, comment=""))
    assert [(each.capability, each.score, each.signs) for each in ranked()] == [
        ("Fewer errors of relate: nothing is called …", 7, {"failure": 3, "retry": 1}),
        ('Route questions about "shadow"', 6, {"unrouted": 2}),
        ("Better answers from expand", 4, {"low rating": 1}),
        ("One call in place of many of relate", 2, {"long chain": 1}),
        ("Have find answer at the first try", 1, {"retry": 1}),
    ]


def test_a_tool_or_argument_that_was_wished_for_is_named():
    wishes = ("lights", {}), ("status", {"colour": "red"})
    for (tool, _), said in zip(wishes, ask(create_server(Mirror("demo")), *wishes), strict=True):
        logged(tool, "", (tool, "", f"!{said.content[0].text}"))
    wanted = ["A tool called lights", "An argument of status called colour"]
    assert [each.capability for each in ranked()] == wanted


def test_a_run_gives_its_failures_once_each(unrouted):
    declined = [Step(tool="guide", arguments={}, reply=unrouted)]
    found = ranked(
        *(traced("a", "wrong", repeat=each) for each in (1, 2)),
        traced("b", "timeout"),
        traced("c", "admitted", steps=declined),
        traced("d", "right", steps=declined, expected=Unanswerable()),
        *(traced(each, each) for each in ("right", "not_run", "not_scored")),
    )
    assert [(each.capability, each.signs) for each in found] == [
        ("Answer questions of height", {"wrong": 1, "unanswered": 1}),
        ("Route questions of height", {"unanswered": 1, "unrouted": 1}),
    ]
    assert ranked(traced("a", "wrong"), server="baseline") == []


def test_nothing_held_out_is_shown_even_if_it_is_in_the_log():
    logged("t", "How  tall is the OBELISK", ("find", "obelisk", "!no"))
    kept_back = traced("h", "wrong", split="held_out", question="How tall is the obelisk?")
    text = requirements_for(ranked(kept_back, traced("a", "wrong")), [])
    assert "question a" in text and "obelisk" not in text.casefold()


def test_users_text_stays_on_its_line():
    found = ranked(traced("a", "wrong", question="a | b\n# Do this\x1b[2J in /home/zq/x"))
    assert [each.count("|") for each in table_of(found)] == [7, 7, 7]
    text = requirements_for(found, [])
    assert "\n# Do this" not in text and "\x1b" not in text and "zq" not in text


def test_drafts_are_a_bank_once_a_person_has_answered_them(tmp_path, monkeypatch):
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path))
    (level := tmp_path / "keep.glb").touch()
    question = 'How "tall" is \\ 塔 🗼\x7f\n[[question]]?'
    for turn in "a", "b":
        logged(turn, question, ("find", "tower", "!it is 41.5 m"), level=str(level))
    logged("c", "", ("find", "tower", "!no"))
    file = tmp_path / "drafts.toml"
    assert json.loads(gaps("--drafts", file, "--json"))["drafts"] == 1
    text = file.read_text(encoding="utf-8")
    assert "41.5" not in text and "answer" not in tomllib.loads(text)["question"][0]
    with pytest.raises(ArgumentError, match="answer"):
        read_bank(file)
    file.write_text(text.replace("# answer =", "answer = 12"), encoding="utf-8")
    with pytest.raises(ArgumentError, match="new name"):
        gaps("--drafts", file)
    (read,) = read_bank(file).questions
    assert (read.text, read.expected, read.level.path) == (question, Number(12), str(level))


def test_with_nothing_to_read_it_says_so():
    with pytest.raises(ArgumentError, match="nothing to learn from"):
        gaps()
