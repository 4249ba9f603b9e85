"""Gives one question to a chat model, with the tools that change nothing."""

import os
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from levelsense.agent.history import History
from levelsense.agent.loop import Loop, Step
from levelsense.agent.model import Model
from levelsense.agent.toolbox import OWN, open_toolbox
from levelsense.errors import ArgumentError
from levelsense.level.mirror import Mirror
from levelsense.models.replies import NoAnswerError
from levelsense.server.access import Access
from levelsense.server.app import create_server
from levelsense.server.profiles import FULL
from levelsense.tools.declaration import Tool
from levelsense.tools.level import TOOLS
from levelsense.tools.reply import Reply
from levelsense.usage.recorder import Recorder
from levelsense.user_settings import Endpoint

_MOST_CALLS = 12
_SECONDS = 600
_TASK = "Answer the user's question in a sentence or two, or say that the tools cannot."


class _Reading(Access):
    def call(self, mirror: Mirror, tool: Tool[Any], arguments: Mapping[str, Any]) -> Reply:
        if not tool.only_reads:
            raise ArgumentError(f"{tool.name} is off, since a question changes nothing")
        return super().call(mirror, tool, arguments)


def ask_model(
    mirror: Mirror, question: str, endpoint: Endpoint, recorder: Recorder
) -> tuple[list[Step], str]:
    """Its calls, and its last words. Raises `NoAnswerError`."""
    listed = {name: each for name, each in FULL.arguments.items() if not TOOLS[name].writes}
    server = create_server(mirror, _Reading(), FULL._replace(arguments=listed), recorder)
    model, history = Model(endpoint), History(f"{FULL.instructions} {_TASK}", question)
    with open_toolbox(Path(os.devnull)) as toolbox:
        toolbox.connect(OWN, server)
        model.check_room(toolbox.offers)
        loop = Loop(model, toolbox, history, time.monotonic() + _SECONDS, _MOST_CALLS)
        steps = list(loop)
    if not loop.said or not loop.has_finished:
        raise NoAnswerError(f"{endpoint.model} gave no answer: {loop.ending}")
    return steps, loop.said
