"""What the sections share. Each level is made when it is first wanted, and only once."""

import shutil
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import exports
from benchmarks.landscape import Landscape
from benchmarks.peers.embree import Embree
from levelsense.level.mirror import Mirror

SIZES = {"10k": 10_000, "1M": 1_000_000}
DUNGEON = "levels/dungeon_warkarma/game-level-transformed.glb"

_FORMS = {
    "GLB": (".glb", exports.write_glb),
    "GLB of nodes": (".nodes.glb", partial(exports.write_glb, instanced=False)),
    "USD": (".usdc", exports.write_usd),
}


class Level:
    """One landscape, as files, as we hold it and as Embree holds it."""

    def __init__(self, stem: Path, count: int, seed: int) -> None:
        self._stem = stem
        self.landscape = Landscape(count, seed)
        self.revision = cache(lambda: Mirror(self.file()).revision())
        self.embree = cache(lambda: Embree(self.revision().scene))

    def file(self, form: str = "GLB") -> Path:
        suffix, write = _FORMS[form]
        path = self._stem.with_suffix(suffix)
        if not path.exists():
            write(self.landscape, path)
        return path


class Subject(NamedTuple):
    """A file that questions are asked about."""

    name: str
    file: Path
    unit: float | None = None  # in metres, where the file's own is wrong
    fits_blender: bool = True


class Choice(NamedTuple):
    """What the sections `tools` and `growth` are narrowed to. Empty means all."""

    worlds: tuple[str, ...] = ()
    tools: tuple[str, ...] = ()
    interfaces: tuple[str, ...] = ()


class Bench(NamedTuple):
    folder: Path
    seed: int
    blender_python: str | None
    corpus: Path | None
    levels: dict[str, Level]  # by size
    choice: Choice = Choice()

    @classmethod
    def prepared(
        cls, folder: Path, seed: int, blender_python: str | None, corpus: Path | None
    ) -> "Bench":
        levels = {size: Level(folder / size, count, seed) for size, count in SIZES.items()}
        return cls(folder, seed, blender_python, corpus, levels)

    def subjects(self) -> Iterator[Subject]:
        """The small world has a node for each instance, so that Blender has the same names."""
        if self.corpus:
            copy = shutil.copyfile(self.corpus / DUNGEON, self.folder / "dungeon.glb")
            yield Subject("dungeon", copy, unit=0.01)
        yield Subject("10k", self.levels["10k"].file("GLB of nodes"))
        yield Subject("1M", self.levels["1M"].file(), fits_blender=False)

    def random(self) -> np.random.Generator:
        """A fresh stream, so that a section measures the same whichever others are run."""
        return np.random.default_rng(self.seed)
