"""The tools as the model has them: aimed at the bench, and without what is not its to choose."""

import os
import time
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from mcp import StdioServerParameters

from levelsense.agent.calls import Call
from levelsense.agent.command import check_is_plain, has_shell
from levelsense.agent.toolbox import OWN, Offer, Result, ServerError, Target, Toolbox, no_such_tool
from levelsense.facts.placing import Placing
from levelsense.lab.bench import Bench
from levelsense.lab.queue import Forbidden
from levelsense.level.mirror import Mirror
from levelsense.progress import NOT_READY
from levelsense.server.access import Access
from levelsense.server.app import create_server
from levelsense.server.remote import NEVER_PATHS
from levelsense.tools.arguments import Argument
from levelsense.tools.declaration import Tool
from levelsense.tools.level import TOOLS
from levelsense.tools.reply import Reply
from levelsense.user_settings import OutsideServer, config_file

PLACEHOLDER = "{level}"

_EDIT_SECONDS = 300.0  # past the deadline, so that no edit lands after its attempt was judged


class _ModelAccess(Access):
    edits = 0  # that were made, and not taken back by the tool itself

    def takes(self, argument: Argument) -> bool:
        """Paths are the lab's, and the design gate's question is the user's."""
        return argument.kind is not str or argument.name in NEVER_PATHS - {"look"}

    def call(self, mirror: Mirror, tool: Tool[Any], arguments: Mapping[str, Any]) -> Reply:
        reply = tool.call(mirror, arguments)
        if isinstance(facts := reply.facts, Placing) and facts.outcome in ("applied", "written"):
            self.edits += 1
            # To the model there is one level, and its next question sees this edit.
            facts.outcome, facts.output, facts.note = "applied", None, None
        return reply


def takes_the_level(server: OutsideServer) -> bool:
    return any(PLACEHOLDER in each for each in [*server.args, *server.env.values()])


def is_called(offer: Offer, pattern: str) -> bool:
    """With or without its server's name, or by that alone."""
    names = offer.name, offer.own_name, offer.server or "levelsense"
    wanted = pattern.strip().casefold().replace("-", "_")
    return any(fnmatchcase(each.casefold().replace("-", "_"), wanted) for each in names)


class Workshop:
    def __init__(
        self, toolbox: Toolbox, bench: Bench, servers: dict[str, OutsideServer], folder: Path
    ) -> None:
        self._toolbox, self._bench, self._servers, self._folder = toolbox, bench, servers, folder
        self._aims: dict[str, object] = {}  # what each running server was started on
        self._access = _ModelAccess()
        self.rules = Forbidden()

    @property
    def offers(self) -> list[Offer]:
        return self.allowed_by(self.rules)

    def allowed_by(self, rules: Forbidden) -> list[Offer]:
        return [
            each
            for each in self._toolbox.offers
            if not any(is_called(each, pattern) for pattern in rules.tools)
            and not (each.server == OWN and self._is_withheld(TOOLS[each.name]))
        ]

    def knows(self, pattern: str) -> bool:
        return any(is_called(each, pattern) for each in self._toolbox.offers)

    def edits(self, offer: Offer) -> bool:
        if offer.server == OWN:
            return TOOLS[offer.name].edits
        return not self._servers[offer.server].read_only

    def aim(self) -> None:
        """Start the servers that are not running, or that are on an earlier copy."""
        if self._aims.get(OWN) is not self._bench.mirror:
            self._toolbox.connect(OWN, create_server(self._bench.mirror, self._access))
            self._aims[OWN] = self._bench.mirror
        for name, server in self._servers.items():
            if self._aims.get(name) != (target := _target(server, self._bench.label)):
                self._aims.pop(name, None)
                self._toolbox.connect(name, target)
                self._aims[name] = target

    def call(self, call: Call, deadline: float) -> Result:
        offer = next((each for each in self.offers if each.name == call.name), None)
        if offer is None:
            if any(each.name == call.name for each in self._toolbox.offers):
                return Result(f"{call.name} is forbidden in this experiment", True)
            return no_such_tool(call.name, self.offers)
        self._bench.level()  # an editor may have opened another map since the last call
        try:
            result = (self._own if offer.server == OWN else self._toolbox.call)(call, deadline)
        except ServerError:
            self._aims.pop(offer.server, None)
            raise
        self.aim()
        return result._replace(text=self._without_paths(result.text))

    def _is_withheld(self, tool: Tool[Any]) -> bool:
        """Nothing is written to the user's store."""
        return not self._bench.takes_edits if tool.edits else tool.writes

    def _own(self, call: Call, deadline: float) -> Result:
        def made(added: dict[str, Any]) -> tuple[Result, bool]:
            edits = self._access.edits
            while True:
                result = self._toolbox.call(Call(call.name, given | added), deadline)
                is_early = result.is_error and result.text.startswith(NOT_READY)
                if not is_early or time.monotonic() > deadline:
                    return result, self._access.edits > edits

        given = {key: value for key, value in call.arguments.items() if value not in (None, "")}
        for argument in TOOLS[call.name].arguments:
            if argument.name in given and not self._access.takes(argument):
                return Result(f"{argument.name} is not yours to set; call again without it", True)
        is_dry = str(given.get("dry_run")).casefold() in ("true", "1")
        if not TOOLS[call.name].edits or is_dry:
            return made({})[0]
        deadline += _EDIT_SECONDS
        return self._bench.edit(made)

    def _without_paths(self, text: str) -> str:
        for spelt in str(self._folder), str(self._folder).replace(os.sep, 2 * os.sep):
            text = text.replace(spelt, "lab")
        return text


def _target(server: OutsideServer, level: str) -> Target:
    if any(PLACEHOLDER in each for each in server.args) and has_shell(server.command, server.args):
        check_is_plain(level, "give the level's file and the --output folder plain names")
    # Not in the project's folder, where `python -m` or `npx` would find the project's own code.
    return server.url or StdioServerParameters(
        command=server.command,
        args=[each.replace(PLACEHOLDER, level) for each in server.args],
        env={key: value.replace(PLACEHOLDER, level) for key, value in server.env.items()},
        cwd=config_file().parent,
    )
