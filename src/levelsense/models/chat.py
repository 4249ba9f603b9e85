"""One exchange with an OpenAI-compatible endpoint, which ends by its deadline whatever happens."""

import asyncio
import time
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import msgspec

from levelsense.background import in_background
from levelsense.models.replies import NoAnswerError, Reply, complaint_in, reply_in
from levelsense.user_settings import Endpoint

if TYPE_CHECKING:
    from httpx2 import Request, Response
    from openai import AsyncOpenAI

_PAUSES = 0.5, 1.5  # seconds before each further try, unless the server names its own
_PASSING = 429, 500, 502, 503, 504
_MOST_BYTES = 2**20
# The last is how the client tells itself to hand the reply over unread.
_OWN_HEADERS = {"host", "content-type", "content-length", "x-stainless-raw-response"}
_THIS_MACHINE = "localhost", "127.0.0.1", "::1"


class LateError(NoAnswerError):
    """The deadline came first."""


def chat(
    endpoint: Endpoint, messages: list[dict[str, Any]], deadline: float, **options: Any
) -> Reply:
    """`deadline` is by `time.monotonic`. `options` go in the request. Raises `NoAnswerError`."""
    # A thread of its own, as neither an import nor the look-up of a host can be cancelled.
    future = in_background(lambda: asyncio.run(_exchange(endpoint, messages, deadline, options)))
    try:
        return future.result(max(deadline - time.monotonic(), 0))
    except TimeoutError:
        raise LateError(f"{endpoint.host} did not answer in time") from None


async def _exchange(
    endpoint: Endpoint, messages: list[Any], deadline: float, options: dict[str, Any]
) -> Reply:
    import httpx2
    import openai

    pauses = iter(_PAUSES)
    # The client's own timeout is for each read, which a reply that drips never reaches.
    async with _client(endpoint) as client, asyncio.timeout(deadline - time.monotonic()):
        while True:
            try:
                reply = reply_in(await _body(client, endpoint.model, messages, options))
                return msgspec.structs.replace(reply, text=_without_key(reply.text, endpoint))
            except openai.APIStatusError as error:
                pause = next(pauses, None) if error.status_code in _PASSING else None
                asked = error.response.headers.get("retry-after", "")
                pause = float(asked) if pause and asked.isdecimal() else pause
                if pause is None or time.monotonic() + pause > deadline - 0.1:
                    raise NoAnswerError(_refusal(error.response, endpoint)) from None
                await asyncio.sleep(pause)
            except (openai.APIConnectionError, httpx2.HTTPError):
                raise NoAnswerError(
                    f"the connection to {endpoint.host} failed; check the url and the server"
                ) from None


def _client(endpoint: Endpoint) -> "AsyncOpenAI":
    import httpx2
    import openai

    async def keep_own_headers(request: "Request") -> None:
        """The client adds keys and headers from OPENAI_* variables, which are for another host."""
        for name in set(request.headers) - _OWN_HEADERS:
            del request.headers[name]
        request.headers.update({"accept": "application/json", "user-agent": "levelsense"})
        if endpoint.key:
            request.headers["authorization"] = f"Bearer {endpoint.key}"

    transport = httpx2.AsyncClient(
        event_hooks={"request": [keep_own_headers]},
        follow_redirects=False,
        trust_env=urlsplit(endpoint.url).hostname not in _THIS_MACHINE,  # which allows a proxy
    )
    return openai.AsyncOpenAI(
        base_url=endpoint.url.rstrip("/").removesuffix("/chat/completions"),
        api_key="unused",
        http_client=transport,
        timeout=None,
        max_retries=0,
    )


async def _body(
    client: "AsyncOpenAI", model: str, messages: list[Any], options: dict[str, Any]
) -> bytes:
    body, create = b"", client.chat.completions.with_streaming_response.create
    async with create(model=model, messages=messages, extra_body=options) as response:
        async for chunk in response.iter_bytes():
            if len(body := body + chunk) > _MOST_BYTES:
                raise NoAnswerError("the reply is over 1 MiB, which no answer is")
    return body


def _refusal(response: "Response", endpoint: Endpoint) -> str:
    status, words = response.status_code, f"{endpoint.host} answered {response.status_code}"
    if status in (401, 403):  # its own words may hold a part of the key
        return f"{words}: check the key" if endpoint.key else f"{words}: it needs a key"
    if complaint := _without_key(complaint_in(response.content), endpoint):
        words += f" ({complaint[:160]!r})"
    if status == 429:
        return f"{words}: too many requests; try again later"
    return f"{words}: see its log" if status >= 500 else f"{words}: check the url and the model"


def _without_key(text: str, endpoint: Endpoint) -> str:
    """Local servers take a stand-in such as `x` or `none`, which is no secret and may be a word."""
    return text.replace(endpoint.key, "[key]") if len(endpoint.key) > 6 else text
