"""The commands of the lab."""

from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from levelsense.cli.options import json_option, unit_option
from levelsense.cli.output import remark, report
from levelsense.cli.progress import showing_progress
from levelsense.cli.subcommands import Said, subcommand
from levelsense.errors import ArgumentError

if TYPE_CHECKING:
    from levelsense.level.revision import Revision

_COUNT = click.IntRange(1, 100)


class _RunsByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        is_bare = args and args[0] not in [*self.commands, *ctx.help_option_names]
        return super().parse_args(ctx, ["run", *args] if is_bare else args)


@click.group(cls=_RunsByDefault)
def lab() -> None:
    """Have a model work through experiments, unattended: lab LEVEL QUEUE."""


@lab.command()
@click.argument("level")
@click.argument("queue", type=Path)
@click.option("--output", type=Path, metavar="FOLDER", help="Default: NAME.lab, beside the queue.")
@click.option("--scratch", metavar="MAP", help="The name of the map that may be ruined.")
@click.option("--without", multiple=True, metavar="SERVER", help="Leave this MCP server out.")
@click.option("--strategies", type=_COUNT, default=3, help="For each experiment. Default: 3.")
@click.option("--attempts", type=_COUNT, default=3, help="For each strategy. Default: 3.")
@click.option(
    "--minutes",
    type=click.FloatRange(0, 1440, min_open=True),
    default=60,
    help="For each experiment. Default: 60.",
)
@click.option(
    "--patience",
    type=click.FloatRange(0, 86400),
    default=60,
    help="Seconds to wait for a failing endpoint. Default: 60.",
)
@click.option("--check", is_flag=True, help="Check the queue, the servers and the model, and stop.")
@unit_option
@json_option
def run(
    queue: Path,
    output: Path | None,
    strategies: int,
    attempts: int,
    minutes: float,
    check: bool,
    as_json: bool,
    **others: Any,
) -> int:
    """Work through a JSONL queue on a copy of LEVEL, or go on where it stopped."""
    from levelsense.lab.folder import folder_for
    from levelsense.lab.opening import Wishes, open_night
    from levelsense.lab.queue import Limits
    from levelsense.lab.report import write_report

    folder = output.expanduser().resolve() if output else folder_for(queue)
    limits = Limits(strategies, attempts, minutes)
    wishes = Wishes(queue=queue.expanduser(), folder=folder, limits=limits, **others)
    with ExitStack() as held:
        with showing_progress():
            trouble = (night := held.enter_context(open_night(wishes))).probe()
        if trouble:
            if check:
                raise ArgumentError(trouble)
            remark(f"[lab] {trouble}. The night goes on, and tries again")
        if check:
            report({"ready": True}, ["ready"], as_json)
            return 0
        remark(f"[lab] at work in {folder}; it is safe to stop, and to run again")
        for each in night.run():
            said = f"[{each.experiment} {each.strategy}.{each.attempt}] {each.result}"
            remark(f"{said}: {each.reason}")
        write_report(folder, page := folder / "report.html")
        last, level, undone = night.standings().values(), night.result(), night.about.undone
    rows = [{"id": each.experiment, "result": each.result, "reason": each.reason} for each in last]
    paths = {"journal": str(folder / "journal.jsonl"), "report": str(page), "level": level}
    lines = ["{result} {id}: {reason}".format(**each) for each in rows]
    lines += [f"later work undid {name}: {reason}" for name, reason in undone.items()]
    lines += [f"{name}: {path}" for name, path in paths.items() if path]
    report({"experiments": rows, "undone": undone, **paths}, lines, as_json)
    return int(any(each.result != "PASS" for each in last))


@lab.command("report")
@click.argument("queue", type=Path)
@click.option("--output", type=Path, metavar="FILE", help="Default: report.html, in the night.")
@click.option("--judge", is_flag=True, help="Have the [judge] model review the evidence.")
@json_option
def write_page(queue: Path, output: Path | None, judge: bool, as_json: bool) -> None:
    """Write one HTML page of a night's evidence. Give its queue, folder or journal."""
    from levelsense.lab.folder import folder_for
    from levelsense.lab.report import write_report

    folder = folder_for(queue)
    page = output.expanduser() if output else folder / "report.html"
    with showing_progress():
        reviews = write_report(folder, page, is_judged=judge)
    for reason in {each.text for each in reviews if not each.model}:
        remark(f"not reviewed: {reason}")
    said = {"output": str(page), "reviewed": sum(bool(each.model) for each in reviews)}
    report(said, [f"wrote {page}"], as_json)


@subcommand(lab, "keep")
@click.argument("queue", type=Path)
@click.argument("experiments", nargs=-1)
def keep(level: "Revision", queue: Path, experiments: tuple[str, ...]) -> Said:
    """Keep a night's passes as recipes of LEVEL, and its failures as failures."""
    from levelsense.lab.folder import folder_for
    from levelsense.lab.recipes import keep_lessons

    notes = keep_lessons(level, folder_for(queue), experiments)
    rows = [{"handle": each.handle, "kind": each.kind, "attempt": each.attempt} for each in notes]
    lines = [f"{each.handle} from {each.attempt}" for each in notes]
    return {"notes": rows}, lines or ["nothing failed, and nothing was made to pass"]


@subcommand(lab, "chain")
@click.argument("recipes", nargs=-1, required=True)
@click.option("--output", required=True, type=Path, metavar="FILE", help="A new queue.")
def chain(level: "Revision", recipes: tuple[str, ...], output: Path) -> Said:
    """Turn recipes into one queue, with gates at each hand-off."""
    from levelsense.files import write_new
    from levelsense.lab.recipes import chained

    write_new(output.expanduser(), chained(level, recipes))
    return {"output": str(output), "experiments": len(recipes)}, [f"wrote {output}"]
