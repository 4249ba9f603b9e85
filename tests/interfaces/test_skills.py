import json
import re

import pytest
from click.testing import CliRunner

import levelsense
from levelsense.cli import commands
from levelsense.errors import ArgumentError
from levelsense.skills import HOMES, SKILLS, install_skills, text_of


@pytest.mark.parametrize("name", SKILLS)
def test_a_skill_keeps_to_the_format(name):
    _, head, body = text_of(name).split("---\n", 2)
    fields = dict(line.split(": ") for line in head.splitlines())
    assert fields.keys() == {"name", "description"}
    assert re.fullmatch("[a-z0-9-]{1,64}", name)
    assert fields["name"] == name
    assert len(fields["description"]) <= 1024
    assert len(body.splitlines()) < 500


def test_every_call_in_the_skill_is_answered_by_the_demo():
    calls = re.findall(r"\| `(\w+)` \| `(\{.*\})` \|", text_of("levelsense"))
    demo = levelsense.open("demo")
    answers = [getattr(demo, tool)(**json.loads(arguments)) for tool, arguments in calls]
    assert len(answers) > 10
    assert all(each.get("total") != 0 and each.get("verdict") != "FAIL" for each in answers)


def test_agents_md_points_to_what_was_installed_and_a_second_run_changes_nothing(tmp_path):
    def run():
        words = ["install", "skill", str(tmp_path), "--json"]
        return json.loads(CliRunner().invoke(commands.levelsense, words).stdout)["changed"]

    assert len(run()) == len(SKILLS) * len(HOMES) + 1
    named = re.findall("`(.*)`", (tmp_path / "AGENTS.md").read_text())
    assert [(tmp_path / each).read_text() for each in named] == list(map(text_of, SKILLS))
    assert run() == []


@pytest.mark.parametrize("old", ["\ufeff# 规则\r\n\r\nBe kind.", "# Rules\r\n"])
def test_what_agents_md_held_is_kept(tmp_path, old):
    (agents := tmp_path / "AGENTS.md").write_bytes(old.encode())
    install_skills(tmp_path)
    new = agents.read_bytes().decode()
    assert new.startswith(old.rstrip() + "\r\n\r\nBefore")
    assert new.count("\n") == new.count("\r\n")


def test_a_skill_that_was_edited_is_not_overwritten(tmp_path):
    edited = install_skills(tmp_path)[0]
    edited.write_text("our own")
    with pytest.raises(ArgumentError, match="was changed"):
        install_skills(tmp_path)
    assert edited.read_text() == "our own"


def test_utf_16_is_refused_before_anything_is_written(tmp_path):
    (tmp_path / "AGENTS.md").write_text("# Rules", encoding="utf-16")
    with pytest.raises(ArgumentError, match="UTF-16"):
        install_skills(tmp_path)
    assert len(list(tmp_path.iterdir())) == 1
