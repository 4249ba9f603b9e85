"""The levels of a bank, and what can be asked of each."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import Any

from levelsense import progress
from levelsense.errors import ArgumentError
from levelsense.evaluation.bank.asking import (
    inventory,
    measures,
    relations,
    sight,
    slips,
    ways,
    wholes,
)
from levelsense.evaluation.bank.asking.drafts import Draft
from levelsense.evaluation.bank.asking.study import Study
from levelsense.evaluation.bank.kits import courtyard, districts, generator
from levelsense.evaluation.bank.kits.generator import DUNGEON_KIT, NATURE_KIT, THEMES, Theme
from levelsense.evaluation.bank.kits.views import add_cameras
from levelsense.evaluation.bank.spaces.generator import building, cave, platforms

_OF_FURNISHED = inventory, measures, relations, sight, slips, wholes
_SITES = *[building] * 5, cave, cave, platforms


@dataclass(frozen=True)
class Subject:
    path: Path
    source: str
    truth: Any
    makers: tuple[ModuleType, ...]  # with a function for each kind of question that they make

    def drafts(self, kind: str) -> Iterator[Draft]:
        for module in self.makers:
            if hasattr(module, kind):
                yield from getattr(module, kind)(self.truth)


def subjects(folder: Path, seeds: Iterator[int], kits: Path | None) -> Iterator[Subject]:
    """Writes the levels. With kits, over half are made from them."""
    for theme, kit, is_clean in _furnished(kits):
        seed = next(seeds)
        progress.report(f"building level {seed}")
        try:
            layout = generator.build(theme, kit, seed, is_clean)
        except ValueError as error:
            raise ArgumentError(f"cannot build from the kit in {kit}: {error}") from error
        add_cameras(layout)
        generator.write(layout, path := folder / f"level_{seed}.glb")
        yield Subject(path, "kits" if kit else "procedural", Study(layout), _OF_FURNISHED)
    for make in _SITES:
        seed = next(seeds)
        progress.report(f"building level {seed}")
        path = (site := make(seed)).write(folder / f"level_{seed}.glb")
        yield Subject(path, "procedural", ways.Survey(site), (ways,))


def _furnished(kits: Path | None) -> list[tuple[Theme, Path | None, bool]]:
    if kits is None:
        yards = [
            (courtyard.build, None, is_clean) for is_clean in (False, False, False, True, True)
        ]
        return [*yards, (districts.build, None, True)]
    for name in DUNGEON_KIT, NATURE_KIT:
        if not (kits / name).is_dir():
            raise ArgumentError(
                f"{kits} has no folder {name}; docs/bank.md says where the kits come from, "
                "or leave them out for procedural levels"
            )
    themed = [(theme, kits / kit, clean) for theme, kit in THEMES for clean in (False, True)]
    square = districts.build, kits / DUNGEON_KIT, True
    return [*themed, *themed[:4:2], square]
