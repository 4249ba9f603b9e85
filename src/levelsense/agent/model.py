"""A chat model that is waited for while it fails, and trusted once it has called a tool."""

import random
import re
import time
from typing import Any

from levelsense import progress
from levelsense.agent.calls import calls_in, prose_in
from levelsense.agent.history import History, size_of
from levelsense.agent.toolbox import Offer
from levelsense.errors import ArgumentError
from levelsense.models.chat import chat
from levelsense.models.replies import EmptyAnswerError, NoAnswerError, Reply
from levelsense.user_settings import Endpoint, config_file, user_settings

# Some servers decode greedily unless told otherwise, which makes some models loop.
_SAMPLING = {"temperature": 0.7, "top_p": 0.95}
BYTES_A_TOKEN = 2.5  # GSDL is mostly digits and punctuation
_PROMPT_SHARE = 0.75  # of the context; the rest is for the reply
_OVERFLOW = re.compile(r"answered 4\d\d .*(context|too long|too large|many tokens)", re.IGNORECASE)
_MOST_TOKENS = 8192
_LEAST_ROOM = 4000  # bytes, for the task and one answer
_LONGEST_PAUSE = 30.0
_PROBES = 3
_PROBE = Offer(
    "send_number",
    "Send a number.",
    {"type": "object", "properties": {"number": {"type": "integer"}}, "required": ["number"]},
)


class NoToolCallsError(NoAnswerError):
    """The endpoint answers, and never with a call."""


def chat_endpoint() -> Endpoint:
    if (endpoint := user_settings().chat) is None:
        raise ArgumentError(
            "no chat model is set up; set LEVELSENSE_CHAT_URL and LEVELSENSE_CHAT_MODEL, "
            f"or url and model under [chat] in {config_file()}"
        )
    return endpoint


class Model:
    def __init__(self, endpoint: Endpoint, patience: float = 0.0) -> None:
        """`patience` is the seconds for which a failing endpoint is tried again."""
        self.endpoint, self._patience = endpoint, patience
        self.tokens_read = self.tokens_written = 0
        self._room = int(endpoint.context * _PROMPT_SHARE * BYTES_A_TOKEN)
        self._calls_tools = False

    def probe(self, deadline: float) -> None:
        """llama.cpp drops `tools` with no error where its chat template has none."""
        for _ in range(0 if self._calls_tools else _PROBES):
            progress.report(f"checking that {self.endpoint.model} calls tools")
            number = random.randrange(1000, 10000)
            task = History("You have one tool.", f"Send the number {number} with your tool.")
            reply = self.reply(task, [_PROBE], deadline)
            calls = calls_in(reply, [_PROBE.name])
            if any(c.name == _PROBE.name and str(number) in str(c.arguments) for c in calls):
                self._calls_tools = True
                break
        if not self._calls_tools:
            raise NoToolCallsError(
                f"{self.endpoint.model} does not call tools: asked to, it said {reply.text[:60]!r}"
                "; serve a model whose chat template has tools (in llama.cpp, with --jinja)"
            )

    def check_room(self, offers: list[Offer]) -> None:
        if (needed := size_of([each.declared for each in offers]) + _LEAST_ROOM) > self._room:
            tokens = round(needed / _PROMPT_SHARE / BYTES_A_TOKEN + 500, -3)
            raise ArgumentError(
                f"these {len(offers)} tools need a context of about {tokens:,.0f} tokens; raise "
                "context in the model's settings, or leave tools or servers out"
            )

    def say(self, instructions: str, task: str, deadline: float) -> str:
        return prose_in(self.reply(History(instructions, task), [], deadline))

    def reply(self, history: History, offers: list[Offer], deadline: float) -> Reply:
        """It may be empty. Raises `NoAnswerError`. `deadline` is by `time.monotonic`."""
        endpoint, pause, give_up = self.endpoint, 1.0, None
        tools = [each.declared for each in offers]
        options: dict[str, Any] = {"tools": tools} if tools else {}
        usual = _SAMPLING | {"max_tokens": min(endpoint.context // 4, _MOST_TOKENS)}
        options |= usual if endpoint.sampling is None else endpoint.sampling
        while True:
            messages = history.within(self._room - size_of(tools))
            try:
                soon = min(deadline, time.monotonic() + endpoint.timeout)
                return self._counted(chat(endpoint, messages, soon, **options))
            except EmptyAnswerError as error:
                return self._counted(error.reply)
            except NoAnswerError as error:
                if _OVERFLOW.search(str(error)):
                    room = size_of(messages) * 2 // 3
                    if size_of(history.within(room)) >= size_of(messages):
                        raise NoAnswerError(f"{error}; serve it with a longer context") from None
                    self._room = room + size_of(tools)
                    continue
                give_up = give_up or min(deadline, time.monotonic() + self._patience)
                if time.monotonic() + pause > give_up:
                    raise
                progress.report(f"waiting for the model: {error}")
                time.sleep(pause)
                pause = min(2 * pause, _LONGEST_PAUSE)

    def _counted(self, reply: Reply) -> Reply:
        self.tokens_read += reply.tokens[0]
        self.tokens_written += reply.tokens[1]
        return reply
