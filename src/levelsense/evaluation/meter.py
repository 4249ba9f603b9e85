"""Counts and times one question's calls, on the server's side of the agent."""

import json
import time
from typing import Any

from levelsense.agent.calls import Call
from levelsense.agent.history import size_of
from levelsense.agent.model import BYTES_A_TOKEN
from levelsense.agent.toolbox import Offer, Result, ServerError, Toolbox, Tools
from levelsense.evaluation.hosting import FACTS
from levelsense.evaluation.records import Step, Tokens
from levelsense.progress import NOT_READY


def patiently(tools: Tools, call: Call, deadline: float) -> Result:
    while True:
        result = tools.call(call, deadline)
        if not (result.is_error and result.text.startswith(NOT_READY)):
            return result


class Meter:
    def __init__(self, toolbox: Toolbox, most_calls: int) -> None:
        self._toolbox, self.most_calls = toolbox, most_calls
        self.instructions = toolbox.instructions
        self.steps: list[Step] = []
        self.facts: Any = None  # of the last reply, where the server gives them
        self.failure = ""  # of the server

    @property
    def offers(self) -> list[Offer]:
        return self._toolbox.offers

    @property
    def schema(self) -> str:
        """The tools, as compact JSON."""
        tools = [
            {"name": each.name, "description": each.description, "inputSchema": each.schema}
            for each in self.offers
        ]
        return json.dumps(tools, ensure_ascii=False, separators=(",", ":"))

    def call(self, call: Call, deadline: float) -> Result:
        if len(self.steps) >= self.most_calls:
            return Result(f"all {self.most_calls} calls are used up; answer now", True)
        # At once, since an agent may be killed while it waits.
        step = Step(tool=call.name, arguments=call.arguments, reply="no reply", is_error=True)
        self.steps.append(step)
        started = time.monotonic()
        try:
            result = self._toolbox.call(call, deadline)
        except ServerError as error:
            self.failure = str(error)
            result = Result(self.failure, True)
        step.seconds = time.monotonic() - started
        step.reply, _, facts = result.text.partition(FACTS)
        step.is_error, self.facts = result.is_error, json.loads(facts or "null")
        return result._replace(text=step.reply)

    def estimate(self, prompt: str, said: str) -> Tokens:
        """For a model that makes one call a turn, and reads all that went before on each."""
        context = read = size_of([self.instructions, prompt]) + len(self.schema.encode())
        written = size_of(said)
        for step in self.steps:
            written += (asked := size_of([step.tool, step.arguments]))
            context += asked + size_of(step.reply)
            read += context
        return Tokens(round(read / BYTES_A_TOKEN), round(written / BYTES_A_TOKEN), True)
