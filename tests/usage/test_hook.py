import codecs
import json
import os
import subprocess
import time

import pytest

from levelsense.errors import ArgumentError
from levelsense.usage import clients, log, turns
from levelsense.usage.folder import usage_folder
from levelsense.usage.recorder import Recorder


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "My Game").mkdir()
    (folder / "json.py").write_text("print('a file of the project was run')")
    return folder


@pytest.fixture
def claude(project):
    """Runs the hook as the installed settings say."""

    def send(name, data=None, **more):
        hook = clients.configuration("claude")["hooks"][name][0]["hooks"][0]
        event = {"hook_event_name": name, "session_id": "s", "cwd": str(project), **more}
        data = json.dumps(event).encode() if data is None else data
        words = [hook["command"], *hook["args"]]
        ended = subprocess.run(words, input=data, cwd=project, capture_output=True, check=True)
        return (ended.stdout + ended.stderr).decode()

    return send


def call(level):
    (recorder := Recorder("stdio", str(level))).record("status", {}, "", False, 0)
    recorder.flush()
    return log.read().calls[-1]


def test_a_prompt_is_logged_with_its_calls_and_a_rating_is_asked_for_once(claude, project, on_disk):
    endings = []
    for _ in range(2):
        assert claude("UserPromptSubmit", prompt="多高? password=hunter2") == ""
        assert "hunter2" not in on_disk()
        assert call(project / "maps" / "keep.glb").question == "多高? password=[secret]"
        endings.append(claude("Stop"))
    assert list(json.loads(endings[0])) == ["systemMessage"] and endings[1] == ""
    assert call(project / "keep.glb").question == ""


def test_a_prompt_that_led_to_no_call_goes_with_its_turn(claude, project, on_disk):
    claude("UserPromptSubmit", prompt="private matters")
    assert "private" in on_disk() and project.name not in on_disk()
    assert call(project.with_name("Other") / "keep.glb").question == ""
    assert claude("Stop") == ""
    assert "private" not in on_disk()


def test_a_prompt_whose_turn_never_ends_expires(project, on_disk):
    turns.begin("s", "private matters", [str(project)])
    os.utime(turns.waiting()[0], (then := time.time() - turns.KEPT_SECONDS - 1, then))
    assert call(project / "keep.glb").question == ""
    assert "private" not in on_disk()


def test_it_is_silent_when_off_and_when_anything_is_wrong(claude, config):
    assert claude("UserPromptSubmit", b"\xff{") == ""
    for text in "", "not toml":
        config.write_text(text)
        assert claude("UserPromptSubmit", prompt="hello") == ""
    assert not usage_folder().exists()


@pytest.mark.skipif(os.name == "nt", reason="needs the shell that Cursor uses")
def test_cursor_is_told_to_go_on(project):
    line = clients.configuration("cursor")["hooks"]["beforeSubmitPrompt"][0]["command"]
    event = {"hook_event_name": "beforeSubmitPrompt", "conversation_id": "c", "prompt": "多高?"}
    data = json.dumps(event | {"workspace_roots": [f"{project}/"]}, ensure_ascii=False)
    said = subprocess.check_output(line, shell=True, input=data.encode("utf-8-sig"), cwd=project)
    assert json.loads(said) == {"continue": True}
    assert call(project / "keep.glb").question == "多高?"


@pytest.mark.parametrize(("client", "event"), [("claude", "Stop"), ("cursor", "stop")])
def test_installing_and_removing_leave_the_rest_as_it_was(tmp_path, client, event):
    theirs = {"version": 1, "env": {"名": "值"}, "hooks": {event: [{"command": "mine"}], "X": []}}
    text = json.dumps(theirs, indent="\t", ensure_ascii=False) + "\n"
    old = codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode()
    (path := tmp_path / "settings.json").write_bytes(old)
    mode = path.stat().st_mode
    assert [clients.install(client, path) for _ in range(2)] == [True, False]
    hooks = json.loads(path.read_bytes())["hooks"]
    assert hooks[event] == [{"command": "mine"}, *clients.configuration(client)["hooks"][event]]
    assert [clients.install(client, path, remove=True) for _ in range(2)] == [True, False]
    assert (path.read_bytes(), path.stat().st_mode) == (old, mode)


def test_a_moved_python_replaces_our_hook_and_not_its_neighbour(tmp_path):
    stale = {"type": "command", "command": "gone", "args": ["-m", clients.MODULE]}
    settings = {"hooks": {"Stop": [{"hooks": [stale, {"command": "mine"}]}]}}
    (path := tmp_path / "settings.json").write_text(json.dumps(settings))
    clients.install("claude", path)
    ours = clients.configuration("claude")["hooks"]["Stop"]
    assert json.loads(path.read_text())["hooks"]["Stop"] == [
        {"hooks": [{"command": "mine"}]},
        *ours,
    ]


@pytest.mark.parametrize(
    "text", ["// note\n{}", "[]", '{"hooks": []}', '{"hooks": {"Stop": "x"}}', '{"a": 1, "a": 2}']
)
def test_a_file_that_could_lose_something_is_left_alone(tmp_path, text):
    (path := tmp_path / "settings.json").write_text(text)
    with pytest.raises(ArgumentError, match="left as it is"):
        clients.install("claude", path)
    assert path.read_text() == text
