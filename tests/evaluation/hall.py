"""A user's folder with a study and a bank about it, and a scripted model to sit the bank."""

import json
import re
import sys

import msgspec
import pytest

from levelsense.cli import main
from levelsense.evaluation.bank import records as r
from levelsense.evaluation.folder import read_run
from tests.gates.rooms import study
from tests.lab.actor import USAGE, calling
from tests.levels import Builder
from tests.models.scripted import Scripted, completion


def question(name, category, text, expected, tool=None, key=None, level="study.glb", **arguments):
    return r.Question(
        id=name,
        category=category,
        text=text,
        level=r.Level(level),
        expected=expected,
        calls=(r.Call(tool, arguments),) if tool else (),
        tools=(tool,) if tool else (),
        reading=key and r.Reading(key),
    )


CRATES = question(
    "crates", "counting", "How many crates are there?", r.Number(2), "find", "total", what="crate"
)
# The table ends at x = 0.8, and the crate begins at 1.7.
GAP = question(
    "gap",
    "distance",
    "How far is Crate_1 from Table_1?",
    r.Number(0.9, 0.02, "m"),
    "relate",
    "distance",
    a="Crate_1",
    b="Table_1",
)
CUP = question(
    "cup",
    "support",
    "What is on Table_1?",
    r.Names(("Cup_1",)),
    "find",
    "matches.name",
    what="*",
    relation="on",
    anchor="Table_1",
)
CARS = question(
    "cars", "denial", "How many cars are there?", r.Absent(), "find", "total", what="car"
)
LOOK = question(
    "look", "layout", "Describe the level.", r.Prose("It names a table."), "describe_region"
)
BANK = CRATES, GAP, CUP, CARS


class Hall:
    def __init__(self, root, run):
        self.run, self.folder = run, root / "我的 levels"
        self.folder.mkdir()
        self.level = study(Builder(self.folder / "study.glb")).save()
        self.bank = self.folder / "bank.json"
        self.set(*BANK)

    def set(self, *questions):
        self.bank.write_bytes(msgspec.json.encode(r.Bank(questions, "A study.")))

    def sit(self, *options, name="run"):
        output = self.folder / name
        return self.run("eval", "--bank", self.bank, "--output", output, "--patience=0", *options)

    def scores(self, *options, name="run"):
        status, out, err = self.sit("--json", *options, name=name)
        assert status == 0, err or out
        return json.loads(out)["overall"]

    def traces(self, name="run"):
        return {each.id: each for each in read_run(self.folder / name).traces}

    def outcomes(self, name="run"):
        return {key: each.outcome for key, each in self.traces(name).items()}


class Candidate(Scripted):
    """`plays` has each question's turns: a call, a text, or a function of the handler."""

    def __init__(self):
        super().__init__()
        self.plays, self.usage, self.verdict = {}, USAGE, "VERDICT: RIGHT"

    def answer(self, call):
        messages = call.body["messages"]
        task = messages[1]["content"]
        if number := re.match(r"Send the number (\d+)", task):
            return call.send(200, calling("send_number", {"number": int(number[1])}))
        self.asked.append(call)
        if "tools" not in call.body:
            return self.verdict(call) if callable(self.verdict) else self.verdict
        turns = next(each for key, each in self.plays.items() if key in task)
        act = turns[min(sum(each["role"] == "assistant" for each in messages), len(turns) - 1)]
        if act := act(call) if callable(act) else act:
            reply = calling(*act) if isinstance(act, tuple) else completion(act)
            call.send(200, {**reply, "usage": self.usage})
        return None

    def says(self, **answers):
        """To these questions, after each one's reference call."""
        for each in *BANK, LOOK:
            if each.id in answers:
                first = each.calls[0].tool, each.calls[0].arguments
                self.plays[each.text] = [first, answers[each.id]]


RIGHT = {
    "crates": "ANSWER: two",
    "gap": "**ANSWER:** 90 cm",
    "cup": "ANSWER: `Cup_1`",
    "cars": "ANSWER: none",
}


@pytest.fixture
def candidate(monkeypatch):
    with Candidate() as server:
        monkeypatch.setenv("LEVELSENSE_CHAT_URL", server.url)
        monkeypatch.setenv("LEVELSENSE_CHAT_MODEL", "scripted")
        server.says(**RIGHT)
        yield server


@pytest.fixture
def hall(tmp_path, monkeypatch, capfd):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["levelsense", *map(str, words)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capfd.readouterr()
        errors = [line for line in err.splitlines() if not line.startswith("[")]
        return stopped.value.code or 0, out, "\n".join(errors)

    monkeypatch.chdir(tmp_path)
    return Hall(tmp_path, run)
