"""What a run is to do."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from levelsense.evaluation.records import Agent

BASELINE = "baseline"


class Host(NamedTuple):
    """A program to serve the tools in place of this one, such as another checkout's."""

    env: Mapping[str, str] = {}
    words: Sequence[str] = (sys.executable, "-P", "-m", "levelsense.evaluation.hosting")


class Plan(NamedTuple):
    agent: Agent | None = None  # None: the command if there is one, or else the router
    command: str | None = None
    name: str | None = None  # of the model or the program, in reports
    banks: Sequence[Path] = ()  # none: one is generated
    seed: int | None = None  # of a generated bank, and of a limit's choice
    kits: Path | None = None
    split: str = "all"
    categories: Sequence[str] = ()
    limit: int | None = None
    server: str = "full"
    timeout: float = 300.0  # seconds for one question
    calls: int = 200  # for one question
    repeats: int = 1
    patience: float = 30.0  # seconds for which a failing endpoint is tried again
    host: Host | None = None
