import json
from collections import deque

import pytest
from click.testing import CliRunner

import levelsense
from levelsense.cli.ask import ask
from levelsense.server.remote import NEVER_PATHS, Remote
from levelsense.tools.guide import FILES, guide
from levelsense.tools.level import TOOLS
from tests.lab.actor import Actor


@pytest.fixture
def path(builder):
    builder.put("Crate_A")
    builder.put("Crate_B", (3, 0, 0))
    return builder.save()


def asked(*words):
    result = CliRunner().invoke(ask, [*map(str, words)], standalone_mode=False)
    assert result.exception is None, result.exception
    return result.return_value, result.stdout


def test_ask_prints_the_call_and_its_answer(path):
    status, text = asked(path, "how many crates?")
    assert status == 0 and 'find call (what="crates") answered#.' in text and "count 2" in text
    assert json.loads(asked(path, "count the crates", "--json")[1])["answer"]["total"] == 2
    status, text = asked(path, "what is the frame rate?")
    assert status == 1 and "guide none" in text


def test_a_caller_over_http_gets_no_file_opened(path):
    level, question = levelsense.open(path), f'what changed since "{path}"?'
    assert level.ask(question).answer is not None
    remote = Remote("someone", "http://localhost", str(path), deque())
    for words in question, f'compare against="{path}"', f'search_atlas image="{path}"':
        data = remote.call(level.mirror, guide, {"question": words, "run": True}).data()
        assert data["answer"] is None and "opens a file" in data["not_run"]
    texts = {each.name for tool in TOOLS.values() for each in tool.arguments if each.kind is str}
    assert texts - NEVER_PATHS == FILES


def test_a_chat_model_gets_the_question_and_can_write_nothing(path, monkeypatch):
    with Actor() as actor:
        monkeypatch.setenv("LEVELSENSE_CHAT_URL", actor.url)
        monkeypatch.setenv("LEVELSENSE_CHAT_MODEL", "scripted")
        turns = [("remember", {"text": "was here"}), ("find", {"what": "crate"}), "Two."]
        actor.plays = {"how many crates?": [turns], "any cars?": [["None."]]}
        status, text = asked(path, "how many crates?", "--json")
        data = json.loads(text)
        assert (status, data["said"]) == (0, "Two.") and "count 2" in data["calls"][1]["reply"]
        assert "was here" not in levelsense.open(path).describe_region(channels="notes").text
        status, text = asked(path, "any cars?")
        assert status == 1 and "having measured nothing" in text
        requests = len(actor.asked)
        assert "find call" in asked(path, "any cars?", "--router")[1]
        assert len(actor.asked) == requests
