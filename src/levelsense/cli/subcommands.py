"""Commands of a group that work on a level."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import click

from levelsense.cli.options import json_option, unit_option
from levelsense.cli.output import say
from levelsense.cli.progress import showing_progress
from levelsense.errors import json_line

# What a command has to say: as JSON, and as lines of text.
Said = tuple[dict[str, Any], list[str]]


def subcommand(group: click.Group, name: str) -> Callable[[Callable[..., Said]], click.Command]:
    """A command on LEVEL, with the options that all have. It fails if it says `failed`."""

    def declare(work: Callable[..., Said]) -> click.Command:
        @wraps(work)
        def run(level: str, unit: str | None, as_json: bool, **arguments: Any) -> int:
            from levelsense.level.mirror import Mirror

            with showing_progress():
                revision = Mirror(level, unit).revision()
            data, lines = work(revision, **arguments)
            say(*([json_line(data)] if as_json and data else lines))
            return int(bool(data.get("failed")))

        made = group.command(name)(run)
        made.params.insert(0, click.Argument(["level"]))
        return json_option(unit_option(made))

    return declare
