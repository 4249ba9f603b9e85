"""The commands that score an agent on a bank of questions."""

from collections.abc import Callable
from datetime import datetime
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

import click
import msgspec

from levelsense.cli.options import json_option
from levelsense.cli.output import remark, report
from levelsense.cli.progress import showing_progress
from levelsense.errors import ArgumentError

Work = TypeVar("Work", bound=Callable[..., Any])

_BANK_OPTIONS = [
    click.option(
        "--seed", type=click.IntRange(0, 10**9), metavar="N", help="Default: a fresh one."
    ),
    click.option("--kits", type=Path, metavar="FOLDER", help="Model kits to build levels from."),
    click.option(
        "--split",
        type=click.Choice(["all", "dev", "held_out"]),
        default="all",
        help="Default: all.",
    ),
]
_PLAN_OPTIONS = [
    click.option(
        "--agent",
        type=click.Choice(["router", "model", "command", "reference"]),
        help="model is the [chat] endpoint. Default: router.",
    ),
    click.option(
        "--command",
        metavar="TEMPLATE",
        help="An agent program, with {mcp_config}, and {question} or {prompt_file}.",
    ),
    click.option("--name", help="What reports call the model or the program."),
    click.option(
        "--server",
        type=click.Choice(["full", "slim", "baseline"]),
        default="full",
        help="baseline is a one-actor-a-call stand-in, and not Epic's server.",
    ),
    click.option(
        "--bank", "banks", multiple=True, type=Path, help="A file or folder. Default: a new bank."
    ),
    *_BANK_OPTIONS,
    click.option("--category", "categories", multiple=True, metavar="NAME", help="Only these."),
    click.option(
        "--limit",
        type=click.IntRange(1),
        metavar="N",
        help="Questions, spread over the categories.",
    ),
    click.option(
        "--repeats", type=click.IntRange(1, 100), default=1, metavar="N", help="Of each question."
    ),
    click.option(
        "--timeout",
        type=click.FloatRange(0, 86400, min_open=True),
        default=300,
        metavar="SECONDS",
        help="For a question. Default: 300.",
    ),
    click.option(
        "--calls",
        type=click.IntRange(1),
        default=200,
        metavar="N",
        help="For a question. Default: 200.",
    ),
    click.option(
        "--patience",
        type=click.FloatRange(0, 86400),
        default=30,
        metavar="SECONDS",
        help="To wait for a failing endpoint. Default: 30.",
    ),
]


def _with(options: list[Callable[[Any], Any]]) -> Callable[[Work], Work]:
    return lambda work: reduce(lambda made, option: option(made), options[::-1], work)


plan_options = _with(_PLAN_OPTIONS)  # they are the fields of a `Plan`


class _RunsByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_bare = not args or (args[0].startswith("-") and args[0] not in ctx.help_option_names)
        return super().parse_args(ctx, ["run", *args] if is_bare else args)


@click.group("eval", cls=_RunsByDefault)
def evaluation() -> None:
    """Score an agent on questions whose answers are known.

    With no command it does run, whose options eval run --help lists.
    """


@evaluation.command()
@plan_options
@click.option("--output", type=Path, metavar="FOLDER", help="A new one, or a run to go on with.")
@json_option
def run(output: Path | None, as_json: bool, **options: Any) -> int:
    """Put each question to an agent, and write a report."""
    from levelsense.evaluation import running
    from levelsense.evaluation.folder import REPORT
    from levelsense.evaluation.plan import Plan
    from levelsense.evaluation.scores import summary_of
    from levelsense.evaluation.wording import summary_lines

    stamp = datetime.now().strftime("%Y%m%d-%H%M%S")
    folder = (output or Path("levelsense-eval", stamp)).expanduser().absolute()
    with showing_progress():
        made = running.run(Plan(**options), folder, remark)
    summary = summary_of(made)
    lines = [*summary_lines(summary), f"report: {folder / REPORT}"]
    if is_partial := bool(summary.about.stopped or summary.overall.outcomes["not_run"]):
        lines.append(f"To go on, run the same again with --output {folder}")
    elif not (options["agent"] or options["command"]):
        lines.append("To score a model, give --agent model or --command")
    report(msgspec.to_builtins(summary) | {"folder": str(folder)}, lines, as_json)
    return 130 if summary.about.stopped == running.INTERRUPTED else int(is_partial)


@evaluation.command()
@click.option("--output", required=True, type=Path, metavar="FOLDER", help="A new folder.")
@_with(_BANK_OPTIONS)
@json_option
def bank(output: Path, seed: int | None, kits: Path | None, split: str, as_json: bool) -> None:
    """Generate levels and questions, for several runs to share."""
    from levelsense.evaluation.choosing import fresh_seed, generated

    folder = output.expanduser().absolute()
    seed = fresh_seed() if seed is None else seed
    try:
        if folder.exists() and any(folder.iterdir()):
            raise ArgumentError(f"{folder} holds other files; give a new folder")
        with showing_progress():
            made = sum(len(each.questions) for each in generated(folder, seed, split, kits))
    except OSError as error:
        raise ArgumentError(f"cannot write in {folder}: {error.strerror}") from error
    said = {"output": str(folder), "seed": seed, "questions": made}
    report(said, [f"wrote {made} questions in {folder}, from seed {seed}"], as_json)


@evaluation.command()
@click.argument("a", type=Path)
@click.argument("b", type=Path)
@click.option("--output", type=Path, metavar="FILE", help="Also write an HTML page.")
@json_option
def compare(a: Path, b: Path, output: Path | None, as_json: bool) -> None:
    """Set two runs side by side, question by question."""
    from levelsense.evaluation import comparing
    from levelsense.evaluation.folder import read_run
    from levelsense.evaluation.report import write_comparison
    from levelsense.evaluation.wording import comparison_lines

    lines = comparison_lines(comparison := comparing.compare(read_run(a), read_run(b)))
    if output:
        write_comparison(comparison, output.expanduser())
        lines.append(f"report: {output}")
    report(msgspec.to_builtins(comparison), lines, as_json)
