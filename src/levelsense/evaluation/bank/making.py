"""Makes a bank from a seed: fresh levels, and questions of every kind about them."""

import random
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from itertools import count, cycle, islice
from pathlib import Path
from typing import TYPE_CHECKING

from levelsense import progress
from levelsense.errors import ArgumentError
from levelsense.evaluation.bank.asking.drafts import Draft
from levelsense.evaluation.bank.files import read_bank, write_bank
from levelsense.evaluation.bank.phrasings import kinds, templates
from levelsense.evaluation.bank.records import Bank, Level, Question, Split, YesNo

if TYPE_CHECKING:
    from levelsense.evaluation.bank.asking.levels import Subject

_EACH_KIND = 3
_MOST_SEED = 10**9
_FIRST_LEVEL, _LEVELS_A_BANK = 10_000, 50  # past the seeds that the tools' own tests use


def make_bank(folder: Path, seed: int = 0, split: Split = "dev", kits: Path | None = None) -> Bank:
    """Writes it to the folder, with its levels. The splits of a seed share no level."""
    if not 0 <= seed <= _MOST_SEED:
        raise ArgumentError(f"a bank's seed is from 0 to {_MOST_SEED:,}, not {seed}")
    if not all(map(find_spec, ("trimesh", "fcl", "embreex"))):
        raise ArgumentError(
            "making a bank needs independent geometry libraries: "
            'in the clone of levelsense, run uv tool install ".[eval]"'
        )
    from levelsense.evaluation.bank.asking.levels import subjects

    first = _FIRST_LEVEL + _LEVELS_A_BANK * (2 * seed + (split == "held_out"))
    try:
        (folder / "levels").mkdir(parents=True, exist_ok=True)
        levels = list(subjects(folder / "levels", count(first), kits))
        questions = tuple(_questions(levels, split, random.Random(first), folder))
        write_bank(Bank(questions, _about(questions, seed, split)), folder)
    except OSError as error:
        raise ArgumentError(f"cannot write a bank to {folder}: {error.strerror}") from error
    return read_bank(folder)


def _questions(
    levels: Sequence["Subject"], split: Split, chance: random.Random, folder: Path
) -> Iterator[Question]:
    progress.report("working out the answers")
    for name, kind in kinds().items():
        phrasings = chance.sample(templates(split)[name], _EACH_KIND)
        drafts = _drafts(name, chance.sample(levels, len(levels)), chance)
        for number, (phrasing, (level, draft)) in enumerate(
            zip(phrasings, drafts, strict=False), 1
        ):
            path = level.path.relative_to(folder).as_posix()
            yield Question(
                id=f"{split}-{name}-{number}",
                category=kind.category,
                kind=name,
                split=split,
                text=f"{phrasing.format_map(draft.slots)} {draft.context}".strip(),
                level=Level(path, "m", draft.needs, level.source),
                expected=draft.expected,
                calls=draft.calls,
                tools=kind.tools,
                reading=draft.reading,
            )


def _drafts(
    kind: str, levels: Sequence["Subject"], chance: random.Random
) -> Iterator[tuple["Subject", Draft]]:
    """From each level in turn. Yes and no alternate, so that neither is a good guess."""
    is_yes = chance.random() < 0.5
    offers = [(level, level.drafts(kind)) for level in levels]
    for level, drafts in islice(cycle(offers), _EACH_KIND * len(offers)):
        if draft := next((each for each in drafts if each.expected != YesNo(not is_yes)), None):
            yield level, draft
            is_yes = not is_yes


def _about(questions: Sequence[Question], seed: int, split: Split) -> str:
    sources = list({each.level.path: each.level.source for each in questions}.values())
    from_kits = sources.count("kits")
    made = f"{from_kits} of them from kits" if from_kits else "all procedural: no kits were given"
    return f"Seed {seed}, {split}: {len(questions)} questions on {len(sources)} levels, {made}."
