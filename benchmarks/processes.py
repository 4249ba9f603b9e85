"""Whole processes, timed from their start to their end."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import click


class Run(NamedTuple):
    seconds: float
    peak_bytes: int | None
    output: str


def run(*command: object, may_fail: bool = False, **environment: str) -> Run:
    launch = [sys.executable, Path(__file__).with_name("launcher.py"), *map(str, command)]
    done = subprocess.run(launch, capture_output=True, text=True, env=os.environ | environment)
    *figures, status = [1] if done.returncode else json.loads(done.stdout)
    if status and not (may_fail and figures):
        raise click.ClickException(f"{command[0]} failed:\n{done.stderr}")
    return Run(*figures)


def run_uncached(*command: object) -> Run:
    with tempfile.TemporaryDirectory() as empty:
        return run(*command, LEVELSENSE_CACHE=empty)
