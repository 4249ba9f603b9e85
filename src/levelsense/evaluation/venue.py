"""One level, served through MCP, and as good as new for each question."""

import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from sqlite3 import connect

import msgspec
from mcp import StdioServerParameters

from levelsense import progress
from levelsense.agent.calls import Call
from levelsense.agent.toolbox import OWN, ServerError, Target, Toolbox
from levelsense.evaluation.bank.ceiling import prepare
from levelsense.evaluation.bank.records import Level
from levelsense.evaluation.hosting import Borrowed, Order, server_for
from levelsense.evaluation.meter import Meter, patiently
from levelsense.evaluation.naming import LevelNames
from levelsense.evaluation.plan import BASELINE, Plan
from levelsense.level.mirror import Mirror
from levelsense.server.warming import compile_kernels
from levelsense.store import database
from levelsense.store.owners import Owner

_LOADING_SECONDS = 900.0


class Venue:
    def __init__(self, level: Level, plan: Plan, toolbox: Toolbox, home: Path) -> None:
        self._plan, self._toolbox, self._is_connected = plan, toolbox, False
        self._store, self._pristine = home / database.FOLDER / database.FILE, home / "pristine"
        self._store.parent.mkdir()
        origin = home / "level"
        if users := Mirror(level.path, level.unit).revision().origin:
            owner = Owner.of(users)
            origin = home / owner.path
            if owner.store.exists():
                with database.reading(owner.store) as store, closing(connect(self._pristine)) as to:
                    store.backup(to)
        has_facts = plan.agent in ("router", "reference")
        self._order = Order(level.path, level.unit, str(origin), plan.server, has_facts)
        self._mirror = Borrowed(self._order)
        if plan.server != BASELINE:
            prepare(level)

    @cached_property
    def names(self) -> LevelNames:
        scene = self._mirror.revision().scene
        others = [*scene.nodes.names, *(each.name for each in scene.assets)]
        others += [each.name for each in scene.materials]
        return LevelNames.of(scene.objects.handles.names, others)

    def meter(self) -> Meter:
        """The notes are the user's again, whatever the last agent remembered."""
        self._store.unlink(missing_ok=True)
        if self._pristine.exists():
            shutil.copyfile(self._pristine, self._store)
        if not self._is_connected:
            self._connect()
        return Meter(self._toolbox, self._plan.calls)

    def mend(self) -> None:
        """After its server has died."""
        self._is_connected = False

    def _connect(self) -> None:
        """Loading and compiling are no part of any question's time."""
        progress.report(f"loading {Path(self._order.level).name}")
        self._mirror.revision().world  # noqa: B018
        compile_kernels()
        self._toolbox.connect(OWN, self._target())
        if self._plan.host and self._plan.server != BASELINE:
            deadline = time.monotonic() + _LOADING_SECONDS
            ready = patiently(self._toolbox, Call("describe_region", {}), deadline)
            if ready.is_error:
                raise ServerError(f"the server did not load the level: {ready.text}")
        self._is_connected = True

    def _target(self) -> Target:
        if not (host := self._plan.host):
            return server_for(self._order, self._mirror)
        return StdioServerParameters(
            command=host.words[0],
            args=[*host.words[1:], msgspec.json.encode(self._order).decode()],
            env={**os.environ, **{key: str(value) for key, value in host.env.items()}},
        )


@contextmanager
def open_venue(level: Level, plan: Plan, toolbox: Toolbox) -> Iterator[Venue]:
    with tempfile.TemporaryDirectory(prefix="levelsense-", ignore_cleanup_errors=True) as home:
        try:
            yield Venue(level, plan, toolbox, Path(home))
        finally:
            toolbox.close()
