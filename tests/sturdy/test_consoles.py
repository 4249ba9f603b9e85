"""Consoles with a legacy encoding, and pipes that close."""

import os
import subprocess
import sys

import pytest

from tests.levels import Builder

COMMAND = [sys.executable, "-m", "levelsense"]


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    builder = Builder(tmp_path_factory.mktemp("consoles") / "关卡 one.glb")
    builder.put("桌子", size=(2, 1, 1))
    return builder.save()


@pytest.mark.parametrize("encoding", ["cp1252", "cp936", "cp437"])
def test_a_legacy_encoding_gets_utf8_and_no_error(level, encoding):
    legacy = {"PYTHONIOENCODING": encoding, "LC_ALL": "C", "PYTHONUTF8": "0"}

    def run(*words):
        env = os.environ | legacy | {"PYTHONCOERCECLOCALE": "0"}
        ended = subprocess.run([*COMMAND, *words], capture_output=True, env=env)
        return ended.returncode, ended.stdout.decode(), ended.stderr.decode()

    status, out, _ = run("describe-region", level, "--lod=0")
    assert status == 0 and "桌子 bound [2.00×1.00×1.00]m" in out
    status, out, _ = run("capture-view", "--help")
    assert status == 0 and "--look-at" in out
    status, _, error = run("expand", level, "Dragon")
    assert status == 2 and "Dragon" in error and "Traceback" not in error


@pytest.mark.parametrize("words", [["--help"], [], ["describe-region", "LEVEL", "--lod=0"]])
def test_a_closed_pipe_ends_a_command_quietly(level, words):
    reader, writer = os.pipe()
    os.close(reader)
    words = [level if each == "LEVEL" else each for each in words]
    ended = subprocess.run([*COMMAND, *words], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    errors = [line for line in ended.stderr.splitlines() if not line.startswith(b"[")]
    assert (ended.returncode, errors) == (141, [])


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is full")  # noqa: PTH110
def test_output_to_a_full_disk_is_an_error_of_one_line(level):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        ended = subprocess.run([*COMMAND, "status", level], stdout=full, stderr=subprocess.PIPE)
    (error,) = [line for line in ended.stderr.splitlines() if not line.startswith(b"[")]
    assert ended.returncode == 2 and b"make room" in error
