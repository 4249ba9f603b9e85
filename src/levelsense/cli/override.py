"""The command by which a person overrides the design gate."""

import sys

import click

from levelsense.cli.options import unit_option
from levelsense.cli.output import say
from levelsense.errors import ArgumentError, printable


@click.command()
@click.argument("level")
@click.argument("target")
@unit_option
def override(level: str, target: str, unit: str | None) -> None:
    """Accept a thing that failed the design gate. For a person, at a terminal."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise ArgumentError(
            "only a person at an interactive terminal can override the design gate; "
            "change the thing, or tell the user that it failed"
        )
    from levelsense.gates import refusals
    from levelsense.level.mirror import Mirror
    from levelsense.places.resolve import resolve

    revision = Mirror(level, unit).revision()
    place = resolve(revision, target)
    refusal = refusals.refusal_of(revision, place.handle)
    if refusal is None or refusal.fingerprint != refusals.fingerprint_of(revision, place):
        raise ArgumentError(
            f"no design verdict stands against {place.handle} as it now is; run verify"
        )
    for label, text in ("Asked", refusal.question), ("Said", refusal.said), ("See", refusal.image):
        say(f"{label}: {text}")
    reason = click.prompt("Why is it right all the same?")
    click.confirm(printable(f"Accept {place.handle}, and record that under your name?"), abort=True)
    refusals.override(revision, refusal, reason)
    click.echo("recorded")
