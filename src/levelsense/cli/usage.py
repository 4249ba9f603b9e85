"""The commands of the call log."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from levelsense.cli.options import json_option
from levelsense.cli.output import report, say
from levelsense.errors import ArgumentError

_CLIENTS = "claude", "cursor"


@click.group()
def usage() -> None:
    """A log of questions and calls on this machine. It is off until you switch it on."""


@usage.command()
@json_option
def status(as_json: bool) -> None:
    """Say whether the log is on, where it is and what it holds."""
    from levelsense.usage import clients, log, turns
    from levelsense.usage.folder import usage_folder
    from levelsense.user_settings import user_settings

    is_on, kept = user_settings().usage.log, log.read()
    with _explained():
        hooks = [each for each in _CLIENTS if clients.is_installed(clients.settings_file(each))]
    counts = {
        "questions": len({each.turn for each in kept.calls}),
        "calls": len(kept.calls),
        "ratings": len(kept.ratings),
        "waiting_prompts": len(turns.waiting()),
        "unread_lines": kept.unread,
        "bytes": kept.size,
    }
    lines = [
        "log: on" if is_on else f"log: off; {log.how_to_switch_on()}",
        f"folder: {usage_folder()}",
        f"hooks: {', '.join(hooks) or 'none; levelsense usage hook adds one'}",
        *(f"{name.replace('_', ' ')}: {count:,}" for name, count in counts.items()),
    ]
    report({"on": is_on, "folder": str(usage_folder()), "hooks": hooks} | counts, lines, as_json)


@usage.command()
@click.argument("score", type=click.IntRange(1, 5))
@click.argument("comment", nargs=-1)
def rate(score: int, comment: tuple[str, ...]) -> None:
    """Rate the last answer, from 1 (useless) to 5 (just right)."""
    from levelsense.usage import log

    with _explained():
        last = log.rate(score, " ".join(comment))
    say(f"rated {score}: {last.question or f'{last.tool} {last.arguments}'}")


@usage.command()
def erase() -> None:
    """Delete every logged call, question and rating."""
    from levelsense.usage import folder

    with _explained():
        folder.erase()
    say(f"erased the log in {folder.usage_folder()}")


@usage.command()
@click.argument("client", type=click.Choice(_CLIENTS, case_sensitive=False))
@click.option("--file", type=Path, metavar="FILE", help="Default: the client's user settings.")
@click.option("--print", "only_print", is_flag=True, help="Show the JSON, and change nothing.")
@click.option("--remove", is_flag=True, help="Take the hook out.")
def hook(client: str, file: Path | None, only_print: bool, remove: bool) -> None:
    """Have Claude Code or Cursor tell the log which question led to a call."""
    from levelsense.usage import clients, log
    from levelsense.user_settings import user_settings

    if only_print:
        click.echo(json.dumps(clients.configuration(client), indent=2))
        return
    path = file or clients.settings_file(client)
    has_changed = clients.install(client, path, remove=remove)
    said = ("not in", "removed from") if remove else ("already in", "added to")
    say(f"{said[has_changed]} {path}")
    if not remove and not user_settings().usage.log:
        say(f"It keeps nothing while the log is off; {log.how_to_switch_on()}")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ArgumentError(f"{error}; check that it is yours to change, and try again") from error
