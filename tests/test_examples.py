"""The examples of the README, the manual and the skills work as they are shown."""

import contextlib
import json
import re
import shlex
import tomllib
from pathlib import Path
from typing import NamedTuple

import click
import msgspec
import pytest
from click.testing import CliRunner

import levelsense
from levelsense import gsdl
from levelsense.cli import commands
from levelsense.evaluation.bank.files import read_bank
from levelsense.formats.gltf.schema import Layers
from levelsense.formats.readers import READERS
from levelsense.lab.queue import read_queue
from levelsense.level.mirror import Mirror
from levelsense.settings import LevelSettings, settings_for
from levelsense.tools.arguments import check_arguments
from levelsense.tools.level import TOOLS
from levelsense.user_settings import UserSettings, user_settings

ROOT = Path(__file__).parents[1]
FILES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("src/**/SKILL.md"))]
PAGES = {each.relative_to(ROOT).as_posix(): each.read_text(encoding="utf-8") for each in FILES}
BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.DOTALL | re.MULTILINE)
COMMAND = re.compile(r"(?:^(?:\$ )?(?:uv run )?| -- )levelsense (.*)")
SMALL_BANK = """
level = "demo"
[[question]]
text = "How many wells are there?"
answer = 1
calls = [{ tool = "find", arguments = { what = "well" } }]
read = "total"
"""


class Example(NamedTuple):
    words: list[str]
    shown: list[str]  # lines of its answer

    @property
    def can_run(self):
        is_endless = self.words[0] in ("mcp", "serve")
        return not is_endless and not {"demo", "demo.glb"}.isdisjoint(self.words)


def blocks(page, *languages):
    return [text for language, text in BLOCK.findall(PAGES[page]) if language in languages]


def each_block(*languages, but=()):
    found = [(page, text) for page in PAGES if page not in but for text in blocks(page, *languages)]
    return pytest.mark.parametrize("text", [pytest.param(text, id=page) for page, text in found])


def words_of(line):
    """A backslash is itself, as on Windows."""
    return shlex.split(line.replace("\\", "/"), comments=True)


def examples(page):
    found = []
    for language, text in BLOCK.findall(PAGES[page]):
        for line in text.splitlines() if language in ("sh", "console") else ():
            if command := COMMAND.search(line):
                found.append(Example(words_of(command[1]), []))
            elif language == "console":
                found[-1].shown.append(line)
    return found


def lines_of(text):
    """The digits of a generated handle tell a reader nothing, so they may differ."""
    return {re.sub(r"_([ac]?)\d{4,}", r"_\1", line.strip()) for line in text.splitlines()} - {""}


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module", autouse=True)
def demo_opened_once(private_cache):
    demo, revision = Mirror("demo").revision(), Mirror.revision
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            Mirror, "revision", lambda it, *a: demo if it.label == "demo" else revision(it, *a)
        )
        yield


@pytest.fixture
def parse(monkeypatch):
    """Reads a command line, and a tool's arguments, and runs nothing."""

    def check(command, context):
        is_top = context.parent is context.find_root()
        if is_top and (tool := TOOLS.get(command.name.replace("-", "_"))):
            given = {each.name: context.params[each.name] for each in tool.arguments}
            check_arguments(tool.name, tool.arguments, given)

    monkeypatch.setattr(click.Command, "invoke", check)
    monkeypatch.setattr(click.Path, "convert", lambda kind, value, *_: value)  # it need not exist
    return lambda words: commands.levelsense.main(words, standalone_mode=False)


@pytest.mark.parametrize(
    "line", ["fnd demo a", "find demo", "find demo a b", "audit demo --all", "expand a b --lod x"]
)
def test_a_wrong_command_would_be_noticed(parse, line):
    with pytest.raises((click.UsageError, levelsense.LevelsenseError)):
        parse(words_of(line))


@pytest.mark.parametrize("page", PAGES)
def test_commands_parse(parse, page):
    for each in examples(page):
        parse(each.words)


@pytest.mark.parametrize("page", PAGES)
def test_commands_in_a_sentence_parse_as_far_as_they_go(parse, page):
    for line in re.findall("`levelsense ([^`]*)`", BLOCK.sub("", PAGES[page])):
        with contextlib.suppress(click.MissingParameter, click.exceptions.NoArgsIsHelpError):
            parse(words_of(line))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)])
def test_commands_on_the_demo_give_the_answers_shown(page):
    for each in examples(page):
        assert each.can_run or not each.shown, f"{each.words} cannot be checked; use the demo"
        if each.can_run:
            runner = CliRunner(catch_exceptions=False)
            answer = runner.invoke(commands.levelsense, each.words, standalone_mode=False).stdout
            assert answer, each.words
            assert lines_of("\n".join(each.shown)) <= lines_of(answer), answer


@pytest.mark.parametrize("page", [page for page in PAGES if page != "docs/tools.md"])
def test_no_example_is_of_a_kind_that_is_not_checked(page):
    checked = {"sh", "console", "gsdl", "python", "toml", "json", "jsonl"}
    assert {language for language, _ in BLOCK.findall(PAGES[page])} <= {*checked, "text", "ebnf"}
    assert not re.findall("^    +levelsense .*", BLOCK.sub("", PAGES[page]), re.MULTILINE)


@each_block("gsdl")
def test_gsdl_parses(text):
    assert list(gsdl.parse(f"@gsdl v0.1\n{text}").statements())


@each_block("toml")
def test_toml_is_a_bank_or_settings(text, tmp_path, monkeypatch):
    (file := tmp_path / "levelsense.toml").write_text(text, encoding="utf-8")
    table = tomllib.loads(text)
    if "question" in table:
        (tmp_path / table["level"]).touch()
        assert len(read_bank(file).questions) == len(table["question"])
    elif table.keys() <= set(UserSettings.__struct_fields__):
        monkeypatch.setenv("LEVELSENSE_CONFIG", str(file))
        assert user_settings() != UserSettings()
    else:
        for name in table.get("levels", ()):
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).touch()
        assert settings_for(tmp_path / "keep.glb") != LevelSettings()


@each_block("json")
def test_json_is_a_clients_server_or_a_materials_extras(text, parse):
    given = json.loads(text)
    if "mcpServers" in given:
        parse(given["mcpServers"]["levelsense"]["args"])
    else:
        assert list(msgspec.convert(given["layers"], Layers).names) == given["layers"]["names"]


@each_block("jsonl")
def test_json_lines_are_a_queue(text, tmp_path):
    (file := tmp_path / "night.jsonl").write_text(text, encoding="utf-8")
    assert len(read_queue(file)) == len(text.splitlines())


@each_block("python", but=["docs/editors.md"])  # tests/bridge runs that one, with an editor
def test_python_runs(text, tmp_path):
    (tmp_path / "bank").mkdir()
    (tmp_path / "bank" / "held_out").write_text(SMALL_BANK)  # generating one takes too long
    exec(text, {})


def test_the_python_in_the_readme_finds_the_chest(capsys):
    exec(blocks("README.md", "python")[0], {})
    assert "Chest_02" in capsys.readouterr().out


def test_the_recipe_for_a_tool_makes_one():
    exec(blocks("docs/architecture.md", "python")[0], made := {})
    reply = made["middle"].call(Mirror("demo"), {"target": "1,2,3"})
    assert list(reply.data()["position"]) == [1, 2, 3]
    assert "located_at [1.00, 2.00, 3.00]m" in reply.text()


def test_the_recipe_for_a_format_reads_one(tmp_path, monkeypatch):
    exec(blocks("docs/architecture.md", "python")[1], made := {})
    monkeypatch.setitem(READERS, ".tri", lambda path, settings: made["read"](path))
    (tmp_path / "Ramp.tri").write_text("0 0 0 4 0 0 4 2 1\n0 0 0 4 2 1 0 2 1\n")
    ramp = levelsense.open("Ramp.tri").expand("Ramp")
    assert (ramp.triangles, ramp.position) == (2, [2, 1, 0.5])
