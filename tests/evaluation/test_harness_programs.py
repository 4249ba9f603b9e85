"""A scripted agent program sits a bank, through the server that its config file names."""

import json
import sys
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from msgspec.structs import replace

from levelsense.agent.command import Command, run_program
from levelsense.errors import ArgumentError
from levelsense.evaluation.bank.records import Number
from tests.evaluation.hall import CARS, CRATES

PROGRAM = f'"{sys.executable}" -S "{Path(__file__).with_name("program.py")}"'


def command(manner, rest=""):
    return f"--command={PROGRAM} {manner} {{mcp_config}} {rest}"


def test_calls_are_counted_at_the_server_and_the_baseline_needs_more(hall):
    hall.set(CRATES, CARS)
    ours = hall.scores(command("right"))
    theirs = hall.scores(command("right"), "--server=baseline", name="baseline")
    assert (ours["accuracy"], ours["total_calls"], ours["tokens_are_estimates"]) == (1, 2, True)
    assert (theirs["accuracy"], theirs["total_calls"]) == (1, 3 + 1)
    out = hall.run("eval", "compare", hall.folder / "run", hall.folder / "baseline")[1]
    files = [hall.folder / "baseline" / each for each in ("report.html", "summary.json")]
    for text in out, *(each.read_text("utf-8") for each in files):
        assert "a stand-in, not Epic" in text


def test_a_program_that_prints_json_gives_its_own_tokens(hall):
    hall.set(CRATES)
    scores = hall.scores(command("json", "{prompt_file}"))
    assert (scores["accuracy"], scores["tokens_read"], scores["tokens_are_estimates"]) == (
        1,
        107,
        False,
    )


def test_a_program_gets_the_question_as_it_is_and_nothing_else(hall, tmp_path):
    text = """How many crates? $(echo a) `echo b` "c" 'd' %OS% & {mcp_config} 木箱"""
    hall.set(replace(CRATES, text=text, expected=Number(987654)))
    assert hall.scores(command("spy", f'"{tmp_path / "seen"}" {{question}}'))["accuracy"] == 0
    seen = json.loads((tmp_path / "seen").read_text())
    assert text in seen["prompt"]
    assert sorted(seen["files"]) == [".mcp.json", "prompt.txt", "server.py"]
    assert not any(each in str(seen) for each in ("987654", "study", tmp_path.name))
    assert not Path(seen["folder"]).exists()


def test_a_crash_counts_against_a_program_but_a_missing_login_does_not(hall):
    hall.set(CRATES)
    scores = hall.scores(command("crashing"))
    assert (scores["completion"], scores["accuracy"], scores["total_calls"]) == (0, 0, 1)
    assert "Segmentation fault" in hall.traces()["crates"].reason
    assert hall.sit(command("offline"), name="offline")[0] == 1
    assert hall.outcomes("offline") == {"crates": "not_run"}
    assert "another command" in hall.sit(command("right"), name="offline")[2]
    status, out, _ = hall.sit(command("unplugged"), "--repeats=9", name="unplugged")
    assert (status, "Please log in first" in out, "3 questions in a row" in out) == (1, True, True)


def test_a_timeout_ends_all_that_the_program_started(hall, tmp_path):
    hall.set(CRATES)
    hall.scores("--agent=reference", name="warm")
    scores = hall.scores(command("slow", f'"{tmp_path / "ids"}"'), "--timeout=3")
    assert (scores["timeouts"], scores["total_calls"], scores["accuracy"]) == (1, 1, 0)
    started = set(map(int, (tmp_path / "ids").read_text().split()))
    left = [each for each in psutil.process_iter(["status"]) if each.pid in started]
    _, alive = psutil.wait_procs([e for e in left if e.info["status"] != "zombie"], timeout=2)
    assert len(started) == 3
    assert [each for each in alive if each.status() != "zombie"] == []


def test_a_child_that_outlives_its_program_is_ended(tmp_path):
    sleep = [sys.executable, "-S", "-c", "import time; time.sleep(60)"]
    code = f"import subprocess; print(subprocess.Popen({sleep!r}).pid)"
    ended = run_program([sys.executable, "-S", "-c", code], tmp_path, 60)
    left = [e for e in psutil.process_iter() if e.pid == int(ended.output)]
    with suppress(psutil.NoSuchProcess):
        assert all(e.status() == "zombie" for e in psutil.wait_procs(left, timeout=1)[1])


def test_a_program_is_found_by_its_bare_name(monkeypatch):
    python = Path(sys.executable)
    monkeypatch.setenv("PATH", str(python.parent))
    assert python.samefile(Command(python.name.removesuffix(".exe"), [], []).words({})[0])


def test_a_template_is_split_as_on_windows_too():
    template = rf'"{sys.executable}" C:\tools\a.py "two words" --ask={{question}} #1 {{"a":1}}'
    words = Command(template, ["question"], []).words({"question": "x y"})
    assert words[1:] == [r"C:\tools\a.py", "two words", "--ask=x y", "#1", "{a:1}"]


def test_no_question_goes_through_a_shell_or_a_shim(tmp_path):
    shim = tmp_path / "Agent.CMD"
    shim.touch(0o755)
    for start in f'"{shim}"', f'"{sys.executable}" bash -c', f'"{sys.executable}" PowerShell.exe':
        with pytest.raises(ArgumentError, match="through a shell"):
            Command(f"{start} {{question}}", ["question"], [])
    allowed = Command(f'"{shim}" {{file}}', ["question"], ["file"])
    assert allowed.words({"file": r"C:\My Temp\p.txt"})[1] == r"C:\My Temp\p.txt"
    with pytest.raises(ArgumentError, match="plain name"):
        allowed.words({"file": r"C:\R&D\p.txt"})
