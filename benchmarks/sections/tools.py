"""Every tool through every interface: its first call in a new level, and the same call again."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.bench import Bench, Subject
from benchmarks.questions import SMALL, Question, questions_about, topics_of
from benchmarks.session import INTERFACES
from benchmarks.sessions import Session, Timing, chosen, compile_kernels, session
from benchmarks.table import duration, grid, marked
from benchmarks.worlds import CORPUS, WORLDS, written
from levelsense.level.mirror import Mirror

# Every level in every way would take most of an hour. A world that is named is asked in each.
_USUAL = {
    "dungeon": ("Python", "CLI", "MCP"),
    "10k": ("Python", "CLI", "MCP"),
    "2k-meshes": ("Python", "MCP"),
    "interior": ("MCP",),
    "100k-nodes": ("MCP",),
    "5M-triangles": ("MCP",),
    "1M": ("CLI", "MCP"),
}
_START = 1.0  # seconds from a command's start to its answer, where a server's takes next to none
_AUDIT_DUNGEON = 0.5
_LEGEND = (
    "Each cell is the first call, then the same call again unless the first took over 10 s. A "
    "session starts with nothing of the level in the cache and asks in this order. **Bold** marks "
    "a missed target."
)

Column = tuple[list[Question], bool, Session]  # with whether the level is large


def measure(bench: Bench) -> Iterator[str]:
    """Unless they are named, the other corpus levels are asked only through MCP."""
    compile_kernels(bench)
    usual = dict.fromkeys(bench.choice.worlds, INTERFACES) or _USUAL
    interfaces = bench.choice.interfaces or INTERFACES
    others = [name for name in CORPUS if name not in usual and not bench.choice.worlds]
    tables: dict[str, dict[str, Column]] = {name: {} for name in [*interfaces, "corpus"]}
    for name in [*usual, *others]:
        ways = [each for each in usual.get(name, ["MCP"]) if each in interfaces]
        if not ways or (name in CORPUS and not bench.corpus):
            continue
        click.echo(f"  {name}", err=True)
        subject = _subject(bench, name)
        questions, is_large = _questions(bench, subject)
        for interface in ways:
            column = questions, is_large, session(interface, subject, questions)
            tables[interface if name in usual else "corpus"][name] = column
    yield _LEGEND
    for interface in interfaces:
        if tables[interface]:
            yield _table(interface, tables[interface])
    if tables["corpus"]:
        yield _slowest(tables["corpus"])
    faults = {
        f"- {name}, {title}: {timing.fault}: {timing.cause.removeprefix('levelsense: '):.200}"
        for columns in tables.values()
        for name, (*_, done) in columns.items()
        for title, timing in done.timings.items()
        if timing.cause
    }
    yield "\n".join(sorted(faults))


def _subject(bench: Bench, name: str) -> Subject:
    """A level of the corpus is copied, since `remember` writes beside it."""
    if name in WORLDS:
        return Subject(name, written(name, bench.folder, bench.seed))
    file, unit = CORPUS[name]
    folder = Path(*Path(file).parts[:2])
    shutil.copytree(bench.corpus / folder, bench.folder / folder, copy_function=shutil.copyfile)
    (bench.folder / file).parent.chmod(0o700)
    return Subject(name, bench.folder / file, unit)


def _questions(bench: Bench, subject: Subject) -> tuple[list[Question], bool]:
    level = Mirror(subject.file, subject.unit).revision()
    questions = questions_about(topics_of(level, bench.random()), str(subject.file))
    if subject.name == "dungeon":
        quicker = {"first": (_AUDIT_DUNGEON, None)}
        questions = [q._replace(**quicker) if q.tool == "audit" else q for q in questions]
    return chosen(bench, questions), len(level.scene.objects) > SMALL


def _table(interface: str, columns: dict[str, Column]) -> str:
    cells = [
        [_cell(each, is_large, done.timings[each.title], interface) for each in questions]
        + [f"{done.peak_bytes / 1e6:,.0f} MB" if done.peak_bytes else ""]
        for questions, is_large, done in columns.values()
    ]
    titles = [*next(iter(columns.values()))[2].timings, "Peak memory"]
    return grid([[f"Through {interface}", *columns], *zip(titles, *cells, strict=True)])


def _cell(question: Question, is_large: bool, timing: Timing, interface: str) -> str:
    if timing.fault:
        return timing.fault if timing.fault == "refused" else f"**{timing.fault}**"
    first, again = question.first[is_large], question.again[is_large]
    if interface == "CLI":  # every call starts a process, and only what is on disk is warm
        first, again = first and max(first, _START), max(first or 0, _START)
    pairs = (timing.first, first), (timing.again, again)
    return " / ".join(
        marked(duration(seconds), seconds, most) for seconds, most in pairs if seconds
    )


def _slowest(columns: dict[str, Column]) -> str:
    lines = [[f"{len(columns)} more real levels, through MCP", "Median", "Slowest", "In"]]
    for number, question in enumerate(next(iter(columns.values()))[0]):
        timings = {name: column[2].timings[question.title] for name, column in columns.items()}
        answered = [name for name in timings if timings[name].fault != "refused"] or [*timings]
        ranked = sorted(answered, key=lambda name: timings[name].first or float("inf"))
        cells = [
            _cell(columns[name][0][number], columns[name][1], timings[name], "MCP")
            for name in (ranked[len(ranked) // 2], ranked[-1])
        ]
        lines.append([question.title, *cells, ranked[-1]])
    peaks = sorted((column[2].peak_bytes or 0, name) for name, column in columns.items())
    sizes = [f"{peak / 1e6:,.0f} MB" for peak, _ in (peaks[len(peaks) // 2], peaks[-1])]
    return grid([*lines, ["Peak memory", *sizes, peaks[-1][1]]])
