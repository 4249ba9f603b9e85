import json
import os
import subprocess
import sys
import threading
import time

import pytest
from click.testing import CliRunner

from levelsense.cli.usage import usage
from levelsense.errors import LevelsenseError
from levelsense.level.mirror import Mirror
from levelsense.server.app import create_server
from levelsense.settings import settings_for
from levelsense.usage import log, ratings
from levelsense.usage.folder import usage_folder
from levelsense.usage.recorder import Recorder
from tests.interfaces.test_mcp import ask, over_stdio
from tests.web.conftest import serve  # noqa: F401
from tests.web.test_http_mcp import talk


def record(*calls, question=""):
    recorder = Recorder("stdio", "demo", question)
    for tool, arguments in calls:
        recorder.record(tool, arguments, "a reply", False, 0.1)
    recorder.flush()


def run(*words):
    return CliRunner().invoke(usage, words, catch_exceptions=False).stdout


def test_nothing_is_written_until_the_user_switches_it_on(config, monkeypatch):
    monkeypatch.setenv("LEVELSENSE_USAGE", "off")
    record(("status", {}))
    monkeypatch.delenv("LEVELSENSE_USAGE")
    config.unlink()
    record(("status", {}))
    assert "log: off" in run("status") and ratings.request_if_due() is None
    with pytest.raises(LevelsenseError, match="log is off"):
        run("rate", "3")
    assert not usage_folder().parent.exists()


def test_a_project_cannot_switch_it_on(tmp_path):
    (tmp_path / "levelsense.toml").write_text("[usage]\nlog = true\n")
    with pytest.raises(LevelsenseError, match="usage"):
        settings_for(tmp_path / "level.glb")


def test_a_server_logs_what_it_answered_and_what_it_refused():
    results = ask(over_stdio("demo"), ("status", {}), ("status", {"password": "hunter2"}))
    answered, refused = log.read().calls[-2:]
    assert (answered.via, answered.level, answered.tool) == ("stdio", "demo", "status")
    assert (answered.is_error, answered.characters) == (False, len(results[0].content[0].text))
    assert refused.is_error and refused.turn == answered.turn
    assert "hunter2" not in refused.arguments


def test_calls_over_http_are_logged(serve, builder):  # noqa: F811
    builder.put("Crate")
    talk(serve(builder.save()), ("status", {}))
    deadline = time.monotonic() + 30
    while not log.read().calls and time.monotonic() < deadline:
        time.sleep(0.01)
    assert (log.read().calls[0].via, log.read().calls[0].tool) == ("http", "status")


def test_a_log_that_hangs_or_fails_does_not_touch_a_call(monkeypatch, caplog):
    release = threading.Event()

    def write(entry):
        release.wait()
        raise OSError("no space left")

    monkeypatch.setattr(log, "write", write)
    recorder = Recorder("http", "demo")
    results = ask(create_server(Mirror("demo"), recorder=recorder), *[("status", {})] * 3)
    assert not any(each.is_error for each in results)
    release.set()
    recorder.flush()
    assert caplog.messages == ["not logged: no space left"]


def test_every_configured_key_is_kept_out(config, monkeypatch, on_disk):
    config.write_text(
        "[usage]\nlog = true\n[chat]\nurl = 'http://localhost/v1'\nmodel = 'm'\nkey = 'plum'\n"
        "[servers.other]\ncommand = 'x'\nenv = {OTHER_TOKEN = 'greengage'}\n"
    )
    monkeypatch.setenv("LEVELSENSE_CHAT_URL", "off")
    monkeypatch.setenv("LEVELSENSE_JUDGE_KEY", "damson")
    record(("find", {"what": "plum damson"}), question="greengage in C:\\Users\\zq\\a")
    run("rate", "2", "damson", "again")
    assert not any(each in on_disk() for each in ("plum", "damson", "greengage", "zq"))
    assert log.read().ratings[0].comment == "[secret] again"


def test_guide_begins_a_question_and_a_rating_goes_to_the_last():
    record(("guide", {"question": "one"}), ("find", {}), ("guide", {"question": "two"}))
    assert run("rate", "1") == "rated 1: two\n"
    calls, (rating,), *_ = log.read()
    assert [each.question for each in calls] == ["one", "one", "two"]
    assert calls[0].turn == calls[1].turn != calls[2].turn == rating.turn


def test_processes_that_write_at_once_lose_nothing():
    script = (
        "import sys\nfrom levelsense.usage import log\nlog.MOST_BYTES = 100_000\n"
        "for n in range(40): log.write(log.Rating(turn=sys.argv[1], score=n, comment='c ' * 200))"
    )
    writers = [subprocess.Popen([sys.executable, "-c", script, name]) for name in "abcd"]
    assert [each.wait() for each in writers] == [0] * 4
    assert (usage_folder() / "log-older.jsonl").exists()
    for name in "abcd":
        assert [each.score for each in log.read().ratings if each.turn == name] == [*range(40)]


def test_the_oldest_entries_go_when_it_is_full(monkeypatch):
    monkeypatch.setattr(log, "MOST_BYTES", 2000)
    for number in range(100):
        log.write(log.Rating(turn="t", score=number, comment=""))
    kept = log.read()
    assert 1000 <= kept.size <= 2000
    assert [each.score for each in kept.ratings] == [*range(100 - len(kept.ratings), 100)]


def test_damaged_and_newer_lines_are_counted_and_spoil_nothing():
    record(("status", {}))
    line = (path := usage_folder() / "log.jsonl").read_bytes()
    path.write_bytes(b"\n".join([line.replace(b'"format":1', b'"format":2'), b"\xff", line[:50]]))
    record(("find", {}))
    said = json.loads(run("status", "--json"))
    assert (said["calls"], said["unread_lines"]) == (1, 3)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")
def test_only_the_user_can_read_it():
    record(("status", {}))
    assert not any(
        each.stat().st_mode & 0o077 for each in [usage_folder(), *usage_folder().iterdir()]
    )


def test_erasing_leaves_nothing_of_ours(on_disk):
    record(("status", {}))
    (usage_folder() / "mine.txt").write_text("mine")
    run("erase")
    assert on_disk() == "mine"
