"""Fuzzes the level readers: `python -m tests.fuzz --seed 1 --cases 1000`."""

import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import click

from tests.fuzz import damage
from tests.fuzz.runner import ALLOWED, Runner, write


@click.command()
@click.option("--seed", default=0)
@click.option("--cases", default=200)
@click.option("--first", default=0, help="The number of the first case.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(list(damage.KINDS)))
@click.option("--keep", type=Path, help="A folder for the files of the cases that fail.")
@click.option("--asks/--only-status", default=True, help="Only status is far quicker.")
def fuzz(seed, cases, first, kinds, keep, asks):
    outcomes = Counter()
    with (
        suppress(KeyboardInterrupt),
        tempfile.TemporaryDirectory() as folder,
        Runner(Path(folder), asks) as runner,
    ):
        for kind, verdict in runner.warm_up(kinds or damage.KINDS).items():
            assert verdict["outcome"] == "answered", (kind, verdict)
        for number in range(first, first + cases):
            kind, files = damage.case(seed, number, kinds)
            verdict = runner.run(files)
            outcomes[kind, verdict["outcome"]] += 1
            if verdict["outcome"] not in ALLOWED:
                click.echo(f"{seed}-{number} {kind} {verdict['outcome']}: {verdict['text']}")
                if keep:
                    write(keep / f"{seed}-{number}", files)
    click.echo(", ".join(f"{' '.join(key)} {count}" for key, count in sorted(outcomes.items())))
    sys.exit(any(outcome not in ALLOWED for _, outcome in outcomes))


fuzz()
