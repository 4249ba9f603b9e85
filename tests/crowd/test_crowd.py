import itertools
import threading

import pytest

import levelsense
from levelsense.level import quiet, stamps
from tests.crowd import versions
from tests.crowd.crowd import Crowd, over_http
from tests.crowd.questions import QUESTIONS, verdict
from tests.crowd.versions import export
from tests.web.running import running

QUIET_SECONDS = quiet.QUIET_SECONDS  # before the tests' set-up shortens it


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(quiet, "QUIET_SECONDS", QUIET_SECONDS)


def crowd_on(level, calls, between):
    export(level, 0)
    with running(level, allow_edits=True) as served:
        return Crowd(level, calls, between).run([over_http(served.url) for _ in range(8)])


def verdicts_on(level, oldest, newest):
    opened = levelsense.open(level, allow_edits=True)
    return [
        verdict(facts, str(getattr(opened, tool)(**arguments)), False, oldest, newest)
        for tool, arguments, facts in QUESTIONS
    ]


def test_eight_clients_get_whole_and_fresh_answers_while_the_level_changes(tmp_path, patient):
    crowd = crowd_on(tmp_path / "level.gltf", 240, 40)
    assert crowd.faults == []
    assert crowd.verdicts["right"] == 240
    assert crowd.whole >= len(versions.WAYS) and crowd.overlapping >= 8


def test_the_crowd_catches_a_server_that_misses_changes(tmp_path, monkeypatch):
    monkeypatch.setattr(stamps, "are_current", lambda files: True)
    monkeypatch.setattr(versions, "_PAUSE", 0)
    assert crowd_on(tmp_path / "level.glb", 60, 10).verdicts["stale"]


def test_the_checker_tells_old_and_mixed_answers_from_right_ones(tmp_path):
    export(level := tmp_path / "level.gltf", 9)
    newer_buffer = level.with_suffix(".bin").read_bytes()
    export(level, 4)
    assert set(verdicts_on(level, 3, 4)) == {"right"}
    assert verdicts_on(level, 5, 6).count("stale") == len(QUESTIONS) - 3  # which never change
    level.with_suffix(".bin").write_bytes(newer_buffer)
    of_both = [len(facts) == 2 for *_, facts in QUESTIONS]
    assert [each == "torn" for each in verdicts_on(level, 4, 9)] == of_both


@pytest.mark.parametrize("suffix", ["glb", "obj"])
def test_a_file_that_is_being_written_is_waited_for(tmp_path, patient, suffix):
    """Half of an OBJ is a valid one."""
    export(path := tmp_path / "level.glb", 0)
    level, data = levelsense.open(path), versions.version(7)
    if suffix == "obj":
        lines = (f"o Tile{n}\nv {n} 0 0\nv {n} 1 0\nv {n} 0 1\nf -3 -2 -1\n" for n in range(20))
        path, data = path.with_suffix(".obj"), "".join(lines).encode()
    with path.open("wb", buffering=0) as file:
        file.write(data[: (half := data.index(b"o Tile9") if suffix == "obj" else 900)])
        (rest := threading.Timer(0.1, file.write, [data[half:]])).start()
        objects = (levelsense.open(path) if suffix == "obj" else level).status().objects
        rest.join()
    assert objects == 20


def test_a_level_that_never_rests_is_refused(tmp_path, monkeypatch):
    export(path := tmp_path / "level.glb", 0)
    level, stamp, sizes = levelsense.open(path), stamps.stamp, itertools.count()
    monkeypatch.setattr(stamps, "stamp", lambda file: (next(sizes), *stamp(file)[1:]))
    monkeypatch.setattr(quiet, "_PATIENCE_SECONDS", 0)
    with pytest.raises(levelsense.LevelError, match="keeps changing"):
        level.status()
