"""What ten times the instances cost, in time and in memory."""

from collections.abc import Callable, Iterator
from itertools import pairwise

import click
import numpy as np

from benchmarks import exports
from benchmarks.bench import Bench, Subject
from benchmarks.landscape import Landscape
from benchmarks.questions import Question, Topics, questions_about
from benchmarks.sessions import chosen, compile_kernels, session
from benchmarks.table import duration, grid, marked
from benchmarks.worlds import INSTANCED

_USUAL = "100k", "1M", "10M"
_MOST = 12.0
_LIMIT = 150  # seconds
_NOISE = 0.1  # seconds, under which a ratio means little
# These need no object's name. An audit of 10M takes minutes, so it runs only when it is chosen.
_TITLES = (
    "status, with loading",
    "describe_region",
    "describe_region, half of it",
    "find",
    "relate, with indexing",
    "find near a thing",
    "capture_view on foot",
    "capture_view from the air",
    "find_opening",
    "find_path",
)


def measure(bench: Bench) -> Iterator[str]:
    compile_kernels(bench)
    sessions = {}
    for name in [each for each in INSTANCED if each in (bench.choice.worlds or _USUAL)]:
        click.echo(f"  {name}", err=True)
        subject, questions = _prepared(bench, name)
        sessions[name] = session("Python", subject, questions, _LIMIT, repeats=False)
    if not sessions:
        return
    steps = [f"{larger} over {smaller}" for smaller, larger in pairwise(sessions)]
    lines = [["First call, in Python", *sessions, *steps]]
    for title in next(iter(sessions.values())).timings:
        timings = [each.timings[title] for each in sessions.values()]
        cells = _cells([each.first for each in timings], duration, _NOISE)
        faults = [each.fault and f"**{each.fault}**" for each in timings] + [""] * len(steps)
        lines.append([title, *(fault or cell for fault, cell in zip(faults, cells, strict=True))])
    peaks = [each.peak_bytes for each in sessions.values()]
    yield grid([*lines, ["Peak memory", *_cells(peaks, lambda size: f"{size / 1e6:,.0f} MB", 0)]])


def _prepared(bench: Bench, name: str) -> tuple[Subject, list[Question]]:
    landscape, file = Landscape(INSTANCED[name], bench.seed), bench.folder / f"{name}.glb"
    if not file.exists():
        exports.write_glb(landscape, file)
    start, end = landscape.street(30, 0)
    here, there = (",".join(f"{each:.2f}" for each in point) for point in (start, end))
    bounds = np.array([(-1, -1, 0), (1, 1, 0)]) * landscape.reach
    topics = Topics(here, there, there, "barrel", "house", start, bounds)
    titles = _TITLES + ("audit",) * ("audit" in bench.choice.tools)
    questions = [each for each in questions_about(topics, str(file)) if each.title in titles]
    return Subject(name, file), chosen(bench, questions)


def _cells(figures: list[float | None], shown: Callable[[float], str], noise: float) -> list[str]:
    ratios = [
        marked(f"{larger / smaller:.1f}×", larger / smaller, _MOST * (larger > noise))
        if smaller and larger
        else ""
        for smaller, larger in pairwise(figures)
    ]
    return [*(shown(each) if each else "" for each in figures), *ratios]
