"""Which questions a run asks."""

import hashlib
import random
from collections import Counter
from collections.abc import Iterable
from functools import cache
from itertools import chain, zip_longest
from pathlib import Path
from typing import NamedTuple

import msgspec
import xxhash

from levelsense.errors import ArgumentError
from levelsense.evaluation.bank.files import read_bank
from levelsense.evaluation.bank.records import Bank, Question, Split
from levelsense.evaluation.plan import Plan

SPLITS: tuple[Split, ...] = "dev", "held_out"


class Chosen(NamedTuple):
    questions: list[Question]
    editions: dict[str, str]  # by id
    about: str

    @property
    def digest(self) -> str:
        return xxhash.xxh3_64_hexdigest("".join(sorted(self.editions.values())).encode())


def fresh_seed() -> int:
    return random.randrange(1, 100_000)


def generated(folder: Path, seed: int, split: str, kits: Path | None) -> list[Bank]:
    """A bank for each split, in a folder of its name."""
    from levelsense.evaluation.bank.making import make_bank

    return [make_bank(folder / e, seed, e, kits) for e in SPLITS if split in (e, "all")]


def banks_in(paths: Iterable[Path]) -> list[Bank]:
    banks = []
    for path in map(Path.expanduser, paths):
        parts = [path / each for each in SPLITS if (path / each).is_dir()]
        banks += [read_bank(each) for each in parts or [path]]
    return banks


def choose(plan: Plan, banks: list[Bank]) -> Chosen:
    questions = [each for bank in banks for each in bank.questions]
    for name in [name for name, n in Counter(each.id for each in questions).items() if n > 1]:
        raise ArgumentError(f"two questions have the id {name!r:.80}; rename one")
    known = {each.category.casefold() for each in questions}
    wanted = {word.strip().casefold() for each in plan.categories for word in each.split(",")}
    for name in wanted - known:
        raise ArgumentError(f"there is no category {name!r:.60}; give {', '.join(sorted(known))}")
    questions = [
        each
        for each in questions
        if plan.split in (each.split, "all") and each.category.casefold() in (wanted or known)
    ]
    if not questions:
        raise ArgumentError("no question is in that split and category; leave --split out")
    if plan.limit:
        kept = {each.id for each in _spread(questions, plan.seed or 0)[: plan.limit]}
        questions = [each for each in questions if each.id in kept]
    digest_of = cache(_digest_of)
    editions = {
        each.id: xxhash.xxh3_64_hexdigest(
            msgspec.json.encode(
                [each.id, each.text, each.expected, each.level.unit, digest_of(each.level.path)]
            )
        )
        for each in questions
    }
    about = " ".join(dict.fromkeys(each.about for each in banks if each.about))
    return Chosen(questions, editions, about)


def _spread(questions: list[Question], seed: int) -> list[Question]:
    """So that any first few cover as many categories as they can."""
    groups: dict[str, list[Question]] = {}
    for each in random.Random(seed).sample(questions, len(questions)):
        groups.setdefault(each.category, []).append(each)
    return list(filter(None, chain.from_iterable(zip_longest(*groups.values()))))


def _digest_of(level: str) -> str:
    """Of its main file. A level that is no file is known by its name."""
    try:
        with Path(level).open("rb") as file:
            return hashlib.file_digest(file, xxhash.xxh3_64).hexdigest()
    except OSError:
        return Path(level).name
