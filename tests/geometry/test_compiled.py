"""A kernel is compiled once, and again only if it changed or what was kept is damaged."""

import errno
import importlib.util
import sys

import pytest

from levelsense.geometry import compiled

CODE = "from levelsense.geometry.kernel import kernel\n@kernel\ndef times(x):\n    return x * {}\n"


@pytest.fixture
def source(tmp_path):
    (path := tmp_path / "multiplying.py").write_text(CODE.format(2))
    return path


@pytest.fixture
def run(source, monkeypatch):
    """As a new process would: the result, and whether it had to compile."""

    def run(number):
        spec = importlib.util.spec_from_file_location(source.stem, source)
        monkeypatch.setitem(sys.modules, source.stem, importlib.util.module_from_spec(spec))
        spec.loader.exec_module(sys.modules[source.stem])
        times = sys.modules[source.stem].times
        return times(number), bool(times.stats.cache_misses)

    return run


def kept(source):
    return list(source.parent.rglob("*.nbc"))


def test_each_signature_is_compiled_once(run):
    assert [run(3), run(1.5), run(3), run(1.5)] == [(6, True), (3, True), (6, False), (3, False)]


def test_a_changed_kernel_replaces_the_old_one(run, source):
    run(3)
    source.write_text(CODE.format(10))
    assert (run(3), len(kept(source))) == ((30, True), 1)


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:900] + b"\xcc" + data[901:]]
)
def test_a_damaged_file_is_never_run(run, source, damage):
    run(3)
    (path,) = kept(source)
    path.write_bytes(damage(path.read_bytes()))
    assert [run(3), run(3)] == [(6, True), (6, False)]


def test_a_full_disk_costs_only_time(run, monkeypatch, caplog):
    def refuse(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(compiled, "write_atomically", refuse)
    assert [run(3), run(3)] == [(6, True), (6, True)]
    assert "No space left" in caplog.text
