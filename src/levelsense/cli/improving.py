"""The commands that find what the tools lack, and have a coding agent add it."""

import signal
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from levelsense.cli.evaluation import plan_options
from levelsense.cli.options import json_option
from levelsense.cli.output import remark, report
from levelsense.errors import ArgumentError


@click.command()
@click.argument("runs", nargs=-1, type=Path)
@click.option("--no-log", is_flag=True, help="Leave the call log out.")
@click.option("--limit", type=click.IntRange(1), default=20, metavar="N", help="Rows. Default: 20.")
@click.option("--drafts", type=Path, metavar="FILE", help="A new bank of the log's questions.")
@json_option
def gaps(
    runs: tuple[Path, ...], no_log: bool, limit: int, drafts: Path | None, as_json: bool
) -> None:
    """Rank what the tools lack, from the call log and the dev questions of any RUNS."""
    from levelsense.evaluation.folder import read_run
    from levelsense.evaluation.improving.drafts import write_drafts
    from levelsense.evaluation.improving.episodes import episodes_of
    from levelsense.evaluation.improving.gaps import gaps_of, table_of
    from levelsense.usage import log

    episodes = episodes_of(None if no_log else log.read(), [read_run(each) for each in runs])
    if not episodes:
        raise ArgumentError(
            "there is nothing to learn from; give a run with dev questions, or see levelsense "
            "usage status for the call log"
        )
    found, asked = gaps_of(episodes), len({each.id for each in episodes})
    drafted = write_drafts(found, drafts.expanduser()) if drafts else 0
    rows = [
        {
            "capability": each.capability,
            "score": each.score,
            "questions": len(each.episodes),
            "signs": each.signs,
            "examples": [e.question for e in each.episodes if e.question][:3],
        }
        for each in found[:limit]
    ]
    lines = [*table_of(found[:limit]), ""] if found else []
    lines.append(f"gaps: {len(found)}; questions: {asked}")
    if drafts:
        lines.append(
            f"drafts: {drafted} in {drafts}; fill in each answer"
            if drafted
            else "drafts: none, since no gap has a logged question"
        )
    said = {"gaps": rows, "total": len(found), "questions": asked, "drafts": drafted}
    report(said, lines, as_json)


@click.command()
@click.option(
    "--coder",
    required=True,
    metavar="TEMPLATE",
    help="The coding agent. It reads {prompt}, {prompt_file} or standard input.",
)
@click.option("--tests", metavar="COMMAND", help="Default: pytest.")
@click.option("--repository", type=Path, default=".", metavar="FOLDER", help="Default: this one.")
@click.option("--rounds", type=click.IntRange(1, 100), default=1, metavar="N", help="Default: 1.")
@click.option(
    "--minutes",
    type=click.FloatRange(0, 1440, min_open=True),
    default=60,
    metavar="N",
    help="For the coding agent, and for the tests. Default: 60.",
)
@click.option("--with-log", is_flag=True, help="Show the coding agent the call log's gaps too.")
@plan_options
@click.option("--output", type=Path, metavar="FOLDER", help="A new one, for the journal and runs.")
@json_option
def loop(
    coder: str,
    tests: str | None,
    repository: Path,
    rounds: int,
    minutes: float,
    with_log: bool,
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> int:
    """Have a coding agent close gaps, and keep on a branch what does no harm."""
    from levelsense.evaluation.improving.loop import JOURNAL, Loop, Wishes
    from levelsense.evaluation.plan import Plan
    from levelsense.store import cache
    from levelsense.usage import log

    # Not in the current folder, which is likely to be the user's working tree.
    default = cache.folder("loops") / datetime.now().strftime("%Y%m%d-%H%M%S")
    folder = (output or default).expanduser().absolute()
    wishes = Wishes(repository, coder, tests, rounds, minutes, log.read() if with_log else None)
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that it cleans up
    try:
        work = Loop(Plan(**options), wishes, folder, remark)
        work.run()
    except OSError as error:
        raise ArgumentError(f"the loop stopped: {error}; make room, or give --output") from error
    finally:
        signal.signal(signal.SIGTERM, before)
    branch = next((each.branch for each in reversed(work.rounds) if each.branch), None)
    lines = [f"round {each.number}: {each.outcome}: {each.reason}" for each in work.rounds]
    lines += [f"branch: {branch}; read it before you merge it" if branch else "nothing was kept"]
    lines += [f"journal: {folder / JOURNAL}"]
    said = {
        "rounds": [each._asdict() for each in work.rounds],
        "branch": branch,
        "folder": str(folder),
    }
    report(said, lines, as_json)
    return int(bool(work.rounds) and not branch)
