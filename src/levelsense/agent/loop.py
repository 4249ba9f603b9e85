"""The loop: ask the model, make its calls, and show it their answers."""

import time
from collections.abc import Iterator
from typing import NamedTuple

from levelsense import progress
from levelsense.agent.calls import Call, calls_in, prose_in
from levelsense.agent.history import History, shortened
from levelsense.agent.model import Model
from levelsense.agent.toolbox import Result, Tools
from levelsense.models.replies import NoAnswerError

MOST_CALLS = 60
LONGEST_ANSWER = 8000
_MOST_REPEATS = 3


class Step(NamedTuple):
    call: Call
    result: Result
    seconds: float


class Loop:
    """Iterating runs it, and a caller that has seen enough simply stops.

    It raises `NoAnswerError` where the endpoint fails, and whatever the tools raise.
    """

    def __init__(
        self, model: Model, tools: Tools, history: History, deadline: float, calls: int = MOST_CALLS
    ) -> None:
        self._model, self._tools, self._history = model, tools, history
        self._deadline, self._most_calls = deadline, calls
        self._steps: list[Step] = []
        self.turns = 0
        self.said = ""  # the model's last words, which prove nothing
        self.ending = ""
        self.has_finished = False  # of its own accord

    def __iter__(self) -> Iterator[Step]:
        while not self._has_ended():
            offers = self._tools.offers
            progress.report(f"asking {self._model.endpoint.model}")
            try:
                reply = self._model.reply(self._history, offers, self._deadline)
            except NoAnswerError:
                if self._has_ended():
                    return
                raise
            self.turns += 1
            self.said, answers = prose_in(reply), []
            if not (calls := calls_in(reply, [each.name for each in offers])):
                self.has_finished = not reply.is_cut_short
                self.ending = (
                    "the model ran out of tokens; raise max_tokens under sampling"
                    if reply.is_cut_short
                    else "a turn had no tool call"
                )
                return
            for call in calls:
                if self._has_ended():
                    return
                yield (step := self._step(call))
                text = shortened(step.result.text, LONGEST_ANSWER)
                answers.append(f"error: {text}" if step.result.is_error else text)
            self._history.add(self.said, calls, answers)

    def _step(self, call: Call) -> Step:
        started = time.monotonic()
        result = Result(call.fault, True) if call.fault else self._tools.call(call, self._deadline)
        self._steps.append(Step(call, result, time.monotonic() - started))
        return self._steps[-1]

    def _has_ended(self) -> bool:
        last = [(each.call, each.result.text) for each in self._steps[-_MOST_REPEATS:]]
        if time.monotonic() >= self._deadline:
            self.ending = "the time ran out"
        elif len(self._steps) >= self._most_calls:
            self.ending = f"the model made {self._most_calls} calls"
        elif last and last.count(last[0]) == _MOST_REPEATS:
            self.ending = "the model kept making one call, for one answer"
        return bool(self.ending)
