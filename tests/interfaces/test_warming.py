import pytest

from levelsense.geometry import compiled, distances, frames, rays
from levelsense.server import warming


@pytest.mark.parametrize("is_compiled", [False, True])
def test_only_a_new_installation_is_warmed_and_only_once(tmp_path, monkeypatch, is_compiled):
    done = []

    class Child:
        def __init__(self, *_, **__):
            done.append("started")
            warming.compile_kernels()

        def kill(self):
            pass

    monkeypatch.setenv("LEVELSENSE_CACHE", str(tmp_path / "new"))
    monkeypatch.setattr(warming.subprocess, "Popen", Child)
    monkeypatch.setattr(warming, "_ask_the_demo", lambda: done.append("asked"))
    monkeypatch.setattr(compiled, "is_kept", lambda _: is_compiled)
    warming.warm_up()
    warming.warm_up()
    assert done == (["started"] if is_compiled else ["started", "asked"])


def test_the_demo_answers_the_questions_that_warm_it():
    warming._ask_the_demo()

    assert all(map(compiled.is_kept, (rays.trace, frames.trace_frame, distances.closest_to_points)))
