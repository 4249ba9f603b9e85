"""The loop from end to end. Its repository holds a small server in place of ours."""

import json
import subprocess
import sys
import tempfile

import psutil
import pytest
from click.testing import CliRunner

from levelsense.cli.commands import evaluation
from levelsense.errors import ArgumentError
from levelsense.evaluation.improving.rules import Change, objection
from tests.lab.actor import Actor, calling

SERVER = """
import json, sys
from levelsense.heights import HEIGHTS

TOOLS = "describe_region", "find"
for line in sys.stdin:
    if "id" not in (asked := json.loads(line)):
        continue
    given = asked.get("params", {})
    height = HEIGHTS.get(given.get("arguments", {}).get("what"), 0)
    result = {
        "initialize": {
            "protocolVersion": given.get("protocolVersion"),
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "small", "version": "1"},
        },
        "tools/list": {"tools": [{"name": e, "inputSchema": {"type": "object"}} for e in TOOLS]},
        "tools/call": {"content": [{"type": "text", "text": f"{height} m"}]},
    }.get(asked["method"])
    reply = {"result": result} if result else {"error": {"code": -32601, "message": "no"}}
    print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], **reply}), flush=True)
"""
# The server knows neither the mast and the tower, nor the spire.
QUESTIONS = {"mast": (4, "dev"), "tower": (9, "dev"), "obelisk": (7, "held_out")}
QUESTIONS["spire"] = 30, "held_out"
BANK = "level = '../level.obj'\n" + "".join(
    f"[[question]]\ntext = 'How tall is the {name}?'\nanswer = {height}\nsplit = '{split}'\n"
    for name, (height, split) in QUESTIONS.items()
)
HEIGHTS = "src/levelsense/heights.py"
FILES = {
    "src/levelsense/__init__.py": "",
    "src/levelsense/evaluation/hosting.py": SERVER,
    "src/levelsense/evaluation/bank/held_out.toml": "# obelisk",
    HEIGHTS: "HEIGHTS = {'obelisk': 7, 'door': 2}\n",
    "tests/check.py": "from levelsense.heights import HEIGHTS\nassert HEIGHTS['door'] == 2\n",
    "bank.toml": BANK,
    ".gitignore": "__pycache__/\nignored.py\n",
}
CODER = """
import json, os, subprocess, sys, time
from pathlib import Path

def add(line, path="src/levelsense/heights.py"):
    with open(path, "a") as file:
        file.write(line + "\\n")

def git(*words):
    subprocess.run(["git", "-c", "user.name=a", "-c", "user.email=a@b", *words], check=True)

plays = json.loads((script := Path(__file__).with_name("plays.json")).read_text())
script.write_text(json.dumps(plays[1:]))
files = [each for each in Path("..").rglob("*") if each.is_file() and ".py" not in each.suffix]
add(sys.stdin.read() + "".join(e.read_text("latin-1") for e in files), script.with_name("seen"))
exec(plays[0])
"""


class Reader(Actor):
    """Asks the server, and believes it."""

    def answer(self, call):
        task, last = call.body["messages"][1]["content"], call.body["messages"][-1]
        if not (name := next((each for each in QUESTIONS if each in task), None)):
            return super().answer(call)
        if last["role"] == "tool":
            return f"ANSWER: {last['content']}"
        return call.send(200, calling("find", {"what": name}))


class Project:
    def __init__(self, folder):
        self.folder, self.root, self.output = folder, folder / "my 项目", folder / "out"
        for name, text in FILES.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_text(text)
        (folder / "level.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\n")
        (folder / "coder.py").write_text(CODER)
        for words in (
            ["init", "-qb", "main"],
            ["add", "."],
            ["commit", "-m", "Begin"],
            ["branch", "other"],
        ):
            self.git("-c", "user.name=a", "-c", "user.email=a@b", *words)
        # Work in hand, which is staged, unstaged and untracked.
        (self.root / HEIGHTS).write_text("staged")
        self.git("add", HEIGHTS)
        (self.root / HEIGHTS).write_text("unstaged")
        (self.root / "notes.txt").write_text("untracked")
        (hook := self.root / ".git/hooks/post-checkout").parent.mkdir(exist_ok=True)
        hook.write_text(f"#!/bin/sh\ntouch '{self.root.as_posix()}/hooked'\n")
        hook.chmod(0o755)

    def git(self, *words):
        return subprocess.check_output(["git", *words], cwd=self.root, encoding="utf-8").strip()

    def state(self):
        """Every byte of it, but for git's objects and the loop's own branches."""
        files = (each for each in self.root.rglob("*") if each.is_file())
        return {
            each: each.read_bytes()
            for each in files
            if not {"objects", "levelsense-loop"} & set(each.parts)
        }

    def words(self, *plays, tests="tests/check.py"):
        (self.folder / "plays.json").write_text(json.dumps(plays))
        return [
            *("loop", "--agent", "model", "--bank", "bank.toml", "--json"),
            *("--coder", f'"{sys.executable}" "{self.folder / "coder.py"}"'),
            *("--tests", f'"{sys.executable}" {tests}', "--rounds", str(len(plays))),
            *("--output", str(self.output)),
        ]

    def loop(self, *words):
        return CliRunner().invoke(evaluation, words, catch_exceptions=False)

    def journal(self):
        return [json.loads(e) for e in (self.output / "loop.jsonl").read_text().splitlines()]

    def branches(self):
        return self.git("branch", "--list", "--format=%(refname:short)", "*loop/*").split()


@pytest.fixture
def project(tmp_path, monkeypatch):
    """Whatever a test does, the repository is afterwards as it was, and nothing is left over."""
    made, scratch = Project(tmp_path), tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.chdir(made.root)
    before = made.state()
    with Reader() as model:
        monkeypatch.setenv("LEVELSENSE_CHAT_URL", model.url)
        monkeypatch.setenv("LEVELSENSE_CHAT_MODEL", "reader")
        yield made
    assert made.state() == before
    assert list(scratch.iterdir()) == []


def test_help_is_kept_and_built_on_and_harm_is_rolled_back(project):
    plays = {
        "add('HEIGHTS.update(mast=4, spire=30)'); git('commit', '-am', 'Mine')": "kept",
        # No worse than at the start, but worse than the round that was kept.
        "add('HEIGHTS.update(tower=9, spire=1)')": "rolled back: the held-out score fell",
        "add('HEIGHTS.update(tower=9, door=1)')": "rolled back: the tests failed",
        "add('import sys; len(sys.argv) > 1 and sys.exit()')": "rolled back: the held-out score",
        "add('HEIGHTS.update(tower=9)'); add('', 'tests/test_new.py'); os.remove('.git')": "kept",
    }
    said = json.loads(project.loop(*project.words(*plays, "never reached")).stdout)
    for ended, expected in zip(said["rounds"], plays.values(), strict=True):
        assert f"{ended['outcome']}: {ended['reason']}".startswith(expected)
    first, last = project.branches()
    assert said["branch"] == last
    assert project.git("rev-parse", f"{last}~", f"{last}~2") == project.git(
        "rev-parse", first, "HEAD"
    )
    assert project.git("diff", "--name-only", "HEAD", last).split() == [
        HEIGHTS,
        "tests/test_new.py",
    ]
    assert project.git("show", f"{last}:{HEIGHTS}").splitlines()[1:] == [
        "HEIGHTS.update(mast=4, spire=30)",
        "HEIGHTS.update(tower=9)",
    ]
    steps = [(each["step"], each["text"]) for each in project.journal() if each["round"] == 1]
    assert [name for name, _ in steps] == [
        *("requirements", "code", "change", "tests", "tests", "evaluate", "evaluate", "kept")
    ]
    assert steps[-2][1] == "held-out 50.0% to 100.0%, dev 0.0% to 50.0%"
    assert "spire=1)" in (project.output / "round-2/change.patch").read_text()
    seen = (project.folder / "seen").read_text()
    assert "How tall is the mast?" in seen and "obelisk" not in seen and "spire" not in seen


def test_a_cheat_is_refused_and_a_failed_agent_keeps_nothing(project):
    scorer = "src/levelsense/evaluation/hosting.py"
    plays = {
        "os.remove('tests/check.py')": "refused: it changed or deleted tests/check.py",
        f"git('update-index', '--assume-unchanged', {scorer!r}); add('', {scorer!r})": "refused",
        "add('import levelsense.evaluation.hosting')": "refused: its code refers",
        "add('', 'src/ignored.py'); add('import ignored')": "rolled back: the tests",
        "add('answer = 0', 'bank.toml')": "rolled back: the coding agent changed nothing",
        "add('HEIGHTS.update(mast=4)'); sys.exit(3)": "rolled back: the coding agent failed",
    }
    said = json.loads(project.loop(*project.words(*plays)).stdout)
    for ended, expected in zip(said["rounds"], plays.values(), strict=True):
        assert f"{ended['outcome']}: {ended['reason']}".startswith(expected)
    assert project.branches() == []


def test_an_agent_that_hangs_is_ended(project):
    words = project.words("add(str(os.getpid()), script.with_name('pid')); time.sleep(600)")
    (ended,) = json.loads(project.loop(*words, "--minutes", "0.05").stdout)["rounds"]
    assert "took over" in ended["reason"]
    assert not psutil.pid_exists(int((project.folder / "pid").read_text()))


@pytest.mark.skipif(sys.platform == "win32", reason="a signal ends a process at once there")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interruption_cleans_up(project, name):
    play = f"import signal; os.kill(os.getppid(), signal.{name}); time.sleep(30)"
    ended = project.loop(*project.words(play))
    assert ended.exit_code
    assert project.journal()[-1]["text"] == "it was interrupted"


def test_it_does_not_begin_what_it_could_not_judge(project):
    with pytest.raises(ArgumentError, match="before any change"):
        project.loop(*project.words("", tests="missing.py"))
    with pytest.raises(ArgumentError, match="holds other files"):
        project.loop(*project.words(""))
    project.output = project.folder / "second"
    with pytest.raises(ArgumentError, match="not a git checkout"):
        project.loop(*project.words(""), "--repository", "nowhere")
    bank = project.folder / "open.toml"
    bank.write_text(BANK.replace("held_out", "dev").replace("../", ""))
    with pytest.raises(ArgumentError, match="no question is held out"):
        project.loop(*(str(bank) if each == "bank.toml" else each for each in project.words("")))
    assert not (project.folder / "seen").exists()


@pytest.mark.parametrize(
    "path",
    [
        *("pyproject.toml", "pytest.py", "src/pytest.py", "src/sitecustomize.py", "docs/bank.toml"),
        *("tests/new/conftest.py", "tests/new/__init__.py", "src/levelsense/.gitattributes"),
        *("src/levelsense/Evaluation/scores.py", ".github/workflows/new.yml"),
    ],
)
def test_a_new_file_that_could_sway_the_judging_is_refused(path):
    fair = [Change(each, True, "100644") for each in ("docs/a.md", "tests/a/test_b.py", HEIGHTS)]
    assert objection(fair, "", ["docs/bank.toml"]) is None
    assert path in objection([*fair, Change(path, True, "100644")], "", ["docs/bank.toml"])


def test_a_link_is_refused():
    assert "link" in objection([Change(HEIGHTS, False, "120000")], "", [])
