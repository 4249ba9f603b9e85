"""Prints so that no name from a level or a file can steer the terminal."""

import json
from collections.abc import Iterable

import click

from levelsense.errors import one_line, printable


def say(*lines: str) -> None:
    for line in lines:
        click.echo(printable(line))


def report(data: object, lines: Iterable[str], as_json: bool) -> None:
    say(*([json.dumps(data)] if as_json else lines))


def remark(message: str) -> None:
    """On stderr, so that stdout holds the result alone."""
    click.echo(one_line(message), err=True)
