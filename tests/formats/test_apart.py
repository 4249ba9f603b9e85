import os
import time

import numpy as np
import pytest

from levelsense.arrays import Array
from levelsense.errors import LevelError
from levelsense.formats.apart import Allowance, StoppedError, call, growing_by


def refuse(reason):
    os.write(1, b"a decoder may print anything")
    raise LevelError(reason)


def flood():
    _held = np.ones(2**25)
    time.sleep(60)


def flood_in_a_step():
    with growing_by(2**26):
        flood()


def grow_after_a_step():
    with growing_by(2**26):
        pass
    held = np.ones(2**25)
    time.sleep(0.3)  # several looks of the watcher
    return len(held)


def test_a_narrowed_allowance_ends_with_its_step():
    assert call("tests.formats.test_apart:grow_after_a_step", int, Allowance()) == 2**25


def test_arrays_come_back_whole_from_one_other_process():
    found = call("numpy:tril_indices", tuple[Array, Array], Allowance(), 2)
    assert [each.tolist() for each in found] == [[0, 1, 1], [0, 0, 1]]
    assert call("numpy:zeros", Array, Allowance(), (0, 3)).shape == (0, 3)
    assert call("os:getpid", int, Allowance()) != os.getpid()


@pytest.mark.parametrize(
    ("function", "allowance", "arguments", "error", "words"),
    [
        ("os:_exit", Allowance(), [3], StoppedError, "crashed"),
        ("time:sleep", Allowance(seconds=0.1), [60], StoppedError, "stopped after"),
        ("tests.formats.test_apart:flood", Allowance(memory=2**27), [], StoppedError, "of memory"),
        ("tests.formats.test_apart:flood_in_a_step", Allowance(), [], StoppedError, "of memory"),
        ("tests.formats.test_apart:refuse", Allowance(), ["it is bad"], LevelError, "^it is bad$"),
        ("math:sqrt", Allowance(), [-1], RuntimeError, "ValueError"),
    ],
)
def test_a_failure_is_told_and_the_next_call_works(function, allowance, arguments, error, words):
    with pytest.raises(error, match=words):
        call(function, int, allowance, *arguments)
    assert call("math:factorial", int, Allowance(), 4) == 24


def test_nothing_is_imported_from_the_current_folder(tmp_path, monkeypatch):
    (tmp_path / "msgspec.py").write_text("raise SystemExit")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StoppedError):
        call("os:_exit", int, Allowance(), 0)
    assert tmp_path.samefile(call("os:getcwd", str, Allowance()))
