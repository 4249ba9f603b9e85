"""The tools of several MCP servers under one roof, for callers that are not asynchronous."""

import base64
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TextIO

import anyio
import mcp_types as types
from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.server.lowlevel import Server

from levelsense.agent.calls import Call, plain_name
from levelsense.errors import LevelsenseError, did_you_mean, one_line

OWN = ""  # the name of the server whose tools keep their own names

Target = Server[Any] | StdioServerParameters | str

_START_SECONDS = 60.0
_CALL_SECONDS = 300.0
_MOST_PAGES = 20


class ServerError(LevelsenseError):
    """A server did not start, or its link has broken."""


class Offer(NamedTuple):
    name: str
    description: str
    schema: dict[str, Any]
    server: str = OWN
    own_name: str = ""  # what its server calls it
    hints: types.ToolAnnotations | None = None

    @property
    def declared(self) -> dict[str, Any]:
        function = {"name": self.name, "description": self.description, "parameters": self.schema}
        return {"type": "function", "function": function}


class Result(NamedTuple):
    text: str
    is_error: bool = False
    pictures: tuple[bytes, ...] = ()


class Tools(Protocol):
    @property
    def offers(self) -> list[Offer]: ...
    def call(self, call: Call, deadline: float) -> Result: ...


class _Link(NamedTuple):
    client: Client
    offers: list[Offer]
    closing: ExitStack


def no_such_tool(name: str, offers: list[Offer]) -> Result:
    names = [each.name for each in offers]
    guess = did_you_mean(name, names)
    return Result(f"there is no tool {name!r:.60}{guess} The tools are {', '.join(names)}", True)


class Toolbox:
    def __init__(self, portal: BlockingPortal, log: TextIO) -> None:
        self._portal, self._log = portal, log
        self._links: dict[str, _Link] = {}

    @property
    def offers(self) -> list[Offer]:
        return [each for name in sorted(self._links) for each in self._links[name].offers]

    @property
    def instructions(self) -> str:
        return "\n".join(filter(None, (each.client.instructions for each in self._links.values())))

    def connect(self, server: str, target: Target) -> None:
        """In place of any server of that name. Its tools are called `server_tool`."""
        self.disconnect(server)
        # Without "legacy", a server in this process is called directly, and not by JSON-RPC.
        mode = "legacy" if isinstance(target, Server) else "auto"
        link = (
            stdio_client(target, self._log) if isinstance(target, StdioServerParameters) else target
        )
        client = Client(link, mode=mode, read_timeout_seconds=_START_SECONDS)
        closing = ExitStack()
        try:
            closing.enter_context(self._portal.wrap_async_context_manager(client))
            tools = self._portal.call(_listed, client)
        except Exception as error:
            with suppress(Exception):
                closing.close()
            raise ServerError(
                f"the MCP server {server or 'levelsense'} did not start: {_cause(error)}; "
                f"check its settings, and see {self._log.name}"
            ) from error
        self._links[server] = _Link(client, [_offer(server, each) for each in tools], closing)

    def disconnect(self, *servers: str) -> None:
        for link in filter(None, [self._links.pop(each, None) for each in servers]):
            with suppress(Exception):  # a server that has died is as gone as one that was stopped
                link.closing.close()

    def close(self) -> None:
        self.disconnect(*self._links)

    def call(self, call: Call, deadline: float) -> Result:
        """Raises `ServerError`. All else that goes wrong is an answer for the model."""
        offer = next((each for each in self.offers if each.name == call.name), None)
        if offer is None:
            return no_such_tool(call.name, self.offers)
        client, seconds = self._links[offer.server].client, deadline - time.monotonic()
        try:
            result = self._portal.call(_called, client, offer.own_name, call.arguments, seconds)
        except TimeoutError:
            return Result(f"{call.name} did not answer in time, and may still take effect", True)
        except Exception as error:
            if getattr(error, "code", types.CONNECTION_CLOSED) != types.CONNECTION_CLOSED:
                return Result(_cause(error), True)
            raise ServerError(
                f"the MCP server {offer.server or 'levelsense'} failed: {_cause(error)}"
            ) from error
        return _result(result)


@contextmanager
def open_toolbox(log: Path) -> Iterator[Toolbox]:
    """What the programs print goes to `log`."""
    with log.open("a", encoding="utf-8") as file, start_blocking_portal() as portal:
        toolbox = Toolbox(portal, file)
        try:
            yield toolbox
        finally:
            toolbox.close()


async def _listed(client: Client) -> list[types.Tool]:
    pages = [await client.list_tools()]
    while pages[-1].next_cursor and len(pages) < _MOST_PAGES:
        pages.append(await client.list_tools(cursor=pages[-1].next_cursor))
    return [tool for page in pages for tool in page.tools]


async def _called(
    client: Client, name: str, arguments: dict[str, Any], seconds: float
) -> types.CallToolResult:
    with anyio.fail_after(min(seconds, _CALL_SECONDS)):
        return await client.call_tool(name, arguments, read_timeout_seconds=2 * _CALL_SECONDS)


def _offer(server: str, tool: types.Tool) -> Offer:
    name = plain_name(f"{server}_{tool.name}" if server else tool.name)
    return Offer(
        name, tool.description or "", tool.input_schema, server, tool.name, tool.annotations
    )


def _result(result: types.CallToolResult) -> Result:
    texts, pictures = [], []
    for block in result.content:
        if isinstance(block, types.TextContent):
            texts.append(block.text)
        elif isinstance(block, types.ImageContent):
            with suppress(ValueError):
                pictures.append(base64.b64decode(block.data))
    text = "\n".join(texts) or str(result.structured_content or "done, with no text")
    return Result(text, bool(result.is_error), tuple(pictures))


def _cause(error: BaseException) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    return one_line(str(error) or type(error).__name__)
