import sys

import pytest

from levelsense.cli import main
from tests.gates.rooms import study
from tests.lab.conftest import actor  # noqa: F401
from tests.levels import Builder
from tests.sturdy.samples import SAMPLES


class Home:
    """A user's folders, all with spaces and Chinese in their names, and their command line."""

    def __init__(self, root, run):
        self.root, self.run = root, run
        self.folder, self.cache, self.temp = (root / n for n in ("关卡 maps", "缓存 a", "临时 b"))
        for each in self.folder, self.cache, self.temp:
            each.mkdir()
        self.level = study(Builder(self.folder / "study.glb")).save()
        for name in "queue.jsonl", "bank.toml", "notes.jsonl", "catalog.csv":
            (self.folder / name).write_text(SAMPLES[name], "utf-8")

    def files(self):
        return {e: e.read_bytes() for e in self.folder.rglob("*") if e.is_file()}


@pytest.fixture
def home(tmp_path, monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["levelsense", *map(str, words)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        errors = [line for line in err.splitlines() if line.startswith("levelsense:")]
        return stopped.value.code or 0, out, "\n".join(errors)

    home = Home(tmp_path, run)
    monkeypatch.chdir(home.folder)
    monkeypatch.setenv("LEVELSENSE_CACHE", str(home.cache))
    monkeypatch.setenv("TMPDIR", str(home.temp))
    monkeypatch.setattr("tempfile.tempdir", str(home.temp))
    return home
