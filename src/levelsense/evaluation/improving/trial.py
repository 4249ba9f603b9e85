"""Tests and scores one commit, in a checkout that no coding agent has been in."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

import levelsense
from levelsense.agent.command import Command
from levelsense.errors import ArgumentError
from levelsense.evaluation import running
from levelsense.evaluation.choosing import banks_in, choose, fresh_seed, generated
from levelsense.evaluation.improving.rules import PACKAGE
from levelsense.evaluation.plan import Host, Plan
from levelsense.evaluation.records import Run
from levelsense.evaluation.scores import rates_of


def environment_for(checkout: Path) -> dict[str, str]:
    """Its own code, and a cache of its own: the user's holds what other code worked out."""
    return {
        "PYTHONPATH": str(checkout / "src"),
        "LEVELSENSE_CACHE": str(checkout.with_suffix(".cache")),
        "LEVELSENSE_USAGE": "off",
    }


def words_of(tests: str | None) -> list[str]:
    return Command(tests, (), ()).words({}) if tests else [sys.executable, "-m", "pytest", "-qx"]


def moved(words: list[str], root: Path, checkout: Path) -> list[str]:
    """An argument that names a file of the user's checkout means that of the one on trial."""
    twins = {
        each: checkout / Path(each).relative_to(root)
        for each in words[1:]
        if Path(each).is_relative_to(root)
    }
    return [str(twins[e]) if e in twins and twins[e].exists() else e for e in words]


def with_one_bank(plan: Plan, folder: Path) -> Plan:
    """Every evaluation of a loop asks the same questions."""
    if not plan.banks:
        seed = fresh_seed() if plan.seed is None else plan.seed
        generated(folder, seed, "all", plan.kits)
        plan = plan._replace(banks=[folder], seed=seed, kits=None)
    banks = banks_in(plan.banks)
    if not any(each.split == "held_out" for each in choose(plan, banks).questions):
        raise ArgumentError('no question is held out; give some of them split = "held_out"')
    return plan


def copy_kernels(checkout: Path) -> None:
    """Ours save it minutes, and one whose source is not the same is never loaded."""
    source, target = Path(levelsense.__file__).parent, checkout / PACKAGE
    for file in source.rglob("__pycache__/*.nbc"):
        if (copy := target / file.relative_to(source)).parent.parent.is_dir():
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(file, copy)


def evaluate(plan: Plan, checkout: Path, folder: Path) -> Run:
    """The checkout only serves the tools. The questions and the scoring are this process's."""
    environment = environment_for(checkout)
    with _cache_at(environment["LEVELSENSE_CACHE"]):  # an atlas is built here and read there
        run = running.run(plan._replace(host=Host(environment)), folder)
    if run.about.stopped == running.INTERRUPTED:
        raise KeyboardInterrupt
    return run


def score(run: Run, split: str, base: Run) -> float:
    """On every question that `base` scored, so that nothing is gained by failing to run."""
    rates = rates_of(run.traces)
    due = rates_of(each for each in base.traces if each.split == split)
    return round(fmean(rates.get(each, 0) for each in due), 9) if due else 0.0


def scores_in_words(run: Run, base: Run | None) -> str:
    runs = [base, run] if base else [run]
    words = ", ".join(
        f"{name} {' to '.join(f'{score(each, split, runs[0]):.1%}' for each in runs)}"
        for name, split in (("held-out", "held_out"), ("dev", "dev"))
    )
    return words + f"; {run.about.stopped}" * bool(run.about.stopped)


def check_is_a_yardstick(base: Run, folder: Path) -> None:
    for each in base.traces:
        if each.outcome == "not_run":
            raise ArgumentError(f"the first evaluation is not whole: {each.reason}; see {folder}")
    if not score(base, "held_out", base):
        raise ArgumentError(
            "no held-out question was answered rightly, so no change could be seen to do harm; "
            f"see {folder}"
        )


@contextmanager
def _cache_at(folder: str) -> Iterator[None]:
    before = os.environ.get("LEVELSENSE_CACHE", "")
    os.environ["LEVELSENSE_CACHE"] = folder
    try:
        yield
    finally:
        os.environ["LEVELSENSE_CACHE"] = before
