"""Times a list of questions about a level that is not in the cache."""

import json
import os
import shutil
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.bench import Bench, Subject
from benchmarks.processes import run
from benchmarks.questions import Question, questions_about, topics_of
from levelsense.demo import build
from levelsense.level.mirror import Mirror


class Timing(NamedTuple):
    first: float | None = None
    again: float | None = None
    fault: str = ""  # in place of the times
    cause: str = ""


class Session(NamedTuple):
    timings: dict[str, Timing]  # by title
    peak_bytes: int | None


def session(
    interface: str,
    subject: Subject,
    questions: list[Question],
    limit: float = 30,
    *,
    repeats: bool = True,
) -> Session:
    """After a question that crashes or passes the limit, the rest go to a new process."""
    timings, peaks = [], []
    plan = {"interface": interface, "file": str(subject.file), "unit": subject.unit}
    plan |= {"limit": limit, "repeats": repeats}
    cache = Path(os.environ["LEVELSENSE_CACHE"], "sessions")
    for each in "levels", "parts":  # the rest says that the kernels are compiled
        shutil.rmtree(cache / each, ignore_errors=True)
    while left := questions[len(timings) :]:
        plan["questions"] = [(each.tool, each.arguments) for each in left]
        command = sys.executable, "-m", "benchmarks.session", json.dumps(plan)
        done = run(*command, may_fail=True, LEVELSENSE_CACHE=str(cache), LEVELSENSE_USAGE="off")
        found = [Timing(**json.loads(line)) for line in done.output.splitlines()]
        if len(found) < len(left) and not (found and found[-1].fault.startswith("over")):
            found.append(Timing(fault="crashed"))
        timings += found
        peaks.append(done.peak_bytes or 0)
    titles = [each.title for each in questions]
    return Session(dict(zip(titles, timings, strict=True)), max(peaks, default=0) or None)


def chosen(bench: Bench, questions: list[Question]) -> list[Question]:
    """The first is always asked, as it bears the loading."""
    tools = bench.choice.tools
    return questions[:1] + [each for each in questions[1:] if not tools or each.tool in tools]


def compile_kernels(bench: Bench) -> None:
    """That happens once on a machine, so it is kept out of the times."""
    file = Path(bench.folder, "demo.glb")
    if not file.exists():
        file.write_bytes(build())
        questions = questions_about(topics_of(Mirror(file).revision(), bench.random()), str(file))
        session("Python", Subject("demo", file), chosen(bench, questions), 900, repeats=False)
