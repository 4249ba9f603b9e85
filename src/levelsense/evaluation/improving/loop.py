"""Evaluate, write requirements, call a coding agent, test, and evaluate again."""

import json
import random
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal, NamedTuple

from levelsense.agent.command import Command, run_program
from levelsense.errors import ArgumentError
from levelsense.evaluation.agents.choice import settled
from levelsense.evaluation.improving import trial
from levelsense.evaluation.improving.episodes import episodes_of
from levelsense.evaluation.improving.gaps import gaps_of
from levelsense.evaluation.improving.repository import GitError, Repository
from levelsense.evaluation.improving.requirements import requirements_for
from levelsense.evaluation.improving.rules import PACKAGE, objection
from levelsense.evaluation.plan import BASELINE, Plan
from levelsense.evaluation.records import Run
from levelsense.usage.log import Log

JOURNAL = "loop.jsonl"

_HELD_OUT = f"{PACKAGE}/evaluation/bank/held_out.toml"


class Wishes(NamedTuple):
    repository: Path
    coder: str
    tests: str | None = None  # None: pytest
    rounds: int = 1
    minutes: float = 60  # for the coding agent, and for the tests
    log: Log | None = None


class Round(NamedTuple):
    number: int
    outcome: Literal["kept", "rolled back", "refused"]
    reason: str
    branch: str | None = None


class _LostError(Exception):
    """A round's change goes no further."""


class Loop:
    """Making one checks what can be checked at once, and writes nothing."""

    def __init__(
        self, plan: Plan, wishes: Wishes, folder: Path, tell: Callable[[str], None]
    ) -> None:
        if plan.split != "all" or plan.server == BASELINE:
            raise ArgumentError(
                "the loop needs both splits and our own tools; leave --split and --server out"
            )
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise ArgumentError(f"{folder} holds other files; give a new folder with --output")
        self._plan, self._wishes, self._folder, self._tell = settled(plan), wishes, folder, tell
        self._coder = Command(wishes.coder, ["prompt"], ["prompt_file"])
        self._repository = Repository(wishes.repository.expanduser())
        self._tests = trial.words_of(wishes.tests)
        banks = [each.expanduser() for each in plan.banks]
        self._hidden = self._repository.tracked([self._repository.root / _HELD_OUT, *banks])
        self._name = f"levelsense-loop/{datetime.now():%Y%m%d-%H%M%S}-{random.getrandbits(16):04x}"
        self._commit, self._number = self._repository.head, 0
        self.rounds: list[Round] = []

    def run(self) -> None:
        self._folder.mkdir(parents=True, exist_ok=True)
        self._note("start", f"from commit {self._commit}; what is not committed takes no part")
        try:
            self._note("bank", "reading it" if self._plan.banks else "making one")
            self._plan = trial.with_one_bank(self._plan, self._folder / "bank")
            self._run()
        except BaseException as error:
            self._note("stopped", str(error) or "it was interrupted")
            raise
        self._note("end", f"{sum(bool(each.branch) for each in self.rounds)} kept")

    def _run(self) -> None:
        try:
            self._test(self._commit)
        except _LostError as error:
            raise ArgumentError(
                f"{error} before any change; mend that, or give --tests. See {self._place()}"
            ) from None
        best = self._evaluate(self._commit, None)
        while self._number < self._wishes.rounds:
            self._number += 1
            if not (gaps := gaps_of(episodes_of(self._wishes.log, [best]))):
                self._note("requirements", "there is no gap left to close")
                return
            earlier = [f"Round {e.number} was {e.outcome}: {e.reason}" for e in self.rounds]
            text = requirements_for(gaps, earlier)
            (self._place() / "requirements.md").write_text(text, encoding="utf-8")
            self._note("requirements", f"{len(gaps)} gaps, and first: {gaps[0].capability}")
            try:
                ended, best = self._judge(self._code(text), best)
            except (_LostError, GitError) as error:
                ended = Round(self._number, "rolled back", str(error))
            self.rounds.append(ended)
            self._note(ended.outcome, ended.reason + f"; on {ended.branch}" * bool(ended.branch))

    def _code(self, requirements: str) -> str:
        """Gives a commit of what the coding agent left, on no branch."""
        with self._checkout(self._commit, self._hidden) as checkout:
            # Not in our folder, which also holds the held-out traces.
            (file := checkout.with_name("requirements.md")).write_text(requirements, "utf-8")
            words = self._coder.words({"prompt": requirements, "prompt_file": str(file)})
            self._note("code", f"{self._coder.name} is at work in {checkout}")
            self._call("coding agent", words, checkout, "" if self._coder.uses else requirements)
            message = f"Close gaps that an evaluation found\n\nWritten by {self._coder.name}.\n"
            commit = self._repository.commit(checkout, self._commit, self._hidden, message)
        self._repository.save_patch(self._commit, commit, self._place() / "change.patch")
        return commit

    def _judge(self, commit: str, best: Run) -> tuple[Round, Run]:
        if not (changes := self._repository.changes(self._commit, commit)):
            raise _LostError("the coding agent changed nothing")
        self._note("change", ", ".join(each.path for each in changes))
        added = self._repository.added_code(self._commit, commit)
        if reason := objection(changes, added, self._hidden):
            return Round(self._number, "refused", reason), best
        self._test(commit)
        run = self._evaluate(commit, best)
        if trial.score(run, "held_out", best) < trial.score(best, "held_out", best):
            raise _LostError("the held-out score fell")
        self._repository.new_branch(branch := f"{self._name}-{self._number}", commit)
        self._commit = commit
        reason = "the tests pass, and the held-out score did not fall"
        return Round(self._number, "kept", reason, branch), run

    def _test(self, commit: str) -> None:
        with self._checkout(commit) as checkout:
            self._note("tests", f"running on {commit[:12]}")
            self._call("tests", trial.moved(self._tests, self._repository.root, checkout), checkout)
        self._note("tests", "passed")

    def _evaluate(self, commit: str, base: Run | None) -> Run:
        """In a checkout of its own, since a new test may have written in the last."""
        with self._checkout(commit) as checkout:
            self._note("evaluate", f"running on {commit[:12]}")
            run = trial.evaluate(self._plan, checkout, folder := self._place() / "run")
        if base is None:
            trial.check_is_a_yardstick(run, folder)
        self._note("evaluate", trial.scores_in_words(run, base))
        return run

    @contextmanager
    def _checkout(self, commit: str, without: Sequence[str] = ()) -> Iterator[Path]:
        with (
            tempfile.TemporaryDirectory(prefix="levelsense-", ignore_cleanup_errors=True) as home,
            self._repository.worktree(Path(home, "tree"), commit, without) as checkout,
        ):
            trial.copy_kernels(checkout)
            yield checkout

    def _call(self, name: str, words: list[str], checkout: Path, text: str = "") -> None:
        minutes = self._wishes.minutes
        ended = run_program(words, checkout, minutes * 60, text, trial.environment_for(checkout))
        output = self._place() / f"{name.replace(' ', '-')}.log"
        output.write_text(ended.output + ended.errors, encoding="utf-8")
        if ended.status is None:
            raise _LostError(f"the {name} took over {minutes:g} minutes")
        if ended.status:
            raise _LostError(f"the {name} failed, with status {ended.status}")

    def _place(self) -> Path:
        (folder := self._folder / f"round-{self._number}").mkdir(exist_ok=True)
        return folder

    def _note(self, step: str, text: str) -> None:
        at = datetime.now(UTC).isoformat(timespec="seconds")
        entry = {"format": 1, "at": at, "round": self._number, "step": step, "text": text}
        self._tell(f"[round {self._number}] {step}: {text}")
        with (self._folder / JOURNAL).open("a", encoding="utf-8") as file:
            file.write(f"{json.dumps(entry)}\n")
