"""The user's chat endpoint, in the loop that the lab uses."""

import time

from levelsense.agent.history import History
from levelsense.agent.loop import Loop
from levelsense.agent.model import Model, chat_endpoint
from levelsense.errors import ArgumentError
from levelsense.evaluation.agents.ending import Ending, prompt_for
from levelsense.evaluation.bank.records import Question
from levelsense.evaluation.meter import Meter
from levelsense.evaluation.records import Tokens
from levelsense.models.replies import NoAnswerError


class ModelAgent:
    def __init__(self, patience: float) -> None:
        endpoint = chat_endpoint()
        self._model, self.name = Model(endpoint, patience), endpoint.model
        try:
            self._model.probe(time.monotonic() + patience + 3 * endpoint.timeout)
        except NoAnswerError as error:
            raise ArgumentError(str(error)) from None

    def ask(self, question: Question, meter: Meter, deadline: float) -> Ending:
        model, prompt = self._model, prompt_for(question)
        model.tokens_read = model.tokens_written = 0
        # The meter refuses the call that is one too many, and the model may then still answer.
        loop = Loop(
            model, meter, History(meter.instructions, prompt), deadline, meter.most_calls + 2
        )
        try:
            model.check_room(meter.offers)
            for _ in loop:
                if meter.failure:
                    break
        except (NoAnswerError, ArgumentError) as error:
            return Ending(outcome="not_run", reason=str(error))
        tokens = Tokens(model.tokens_read, model.tokens_written)
        ending = Ending(
            loop.said, tokens=tokens if tokens.read else meter.estimate(prompt, loop.said)
        )
        if loop.has_finished:
            return ending
        if time.monotonic() < deadline:
            return ending._replace(outcome="no_answer", reason=loop.ending)
        return ending._replace(outcome="timeout") if self._is_up() else self._down()

    def _is_up(self) -> bool:
        """An endpoint that hangs looks like a slow model, until it is asked something trifling."""
        try:
            self._model.say("", "Say yes.", time.monotonic() + self._model.endpoint.timeout)
        except NoAnswerError:
            return False
        return True

    def _down(self) -> Ending:
        return Ending(outcome="not_run", reason=f"{self._model.endpoint.host} stopped answering")
