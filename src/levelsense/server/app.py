"""The MCP server. It answers the handshake at once, and no call outlasts a client's patience."""

import asyncio
import base64
import io
import logging
import time
from concurrent.futures import Future
from importlib.metadata import version
from pathlib import Path
from typing import Any

import mcp_types as types
from mcp.server import ServerRequestContext
from mcp.server.lowlevel import Server
from PIL import Image

from levelsense import progress
from levelsense.background import in_background
from levelsense.errors import ArgumentError, LevelsenseError, disk_trouble, one_line
from levelsense.level.mirror import Mirror
from levelsense.server.access import LOCAL, Access
from levelsense.server.profiles import FULL, Profile
from levelsense.tools.level import TOOLS
from levelsense.tools.reply import Reply
from levelsense.usage.recorder import Recorder

CALL_SECONDS = 25.0
LONGEST_SIDE = 768


def create_server(
    mirror: Mirror,
    access: Access = LOCAL,
    profile: Profile = FULL,
    recorder: Recorder | None = None,
) -> Server[Any]:
    offered = profile.tools(mirror.allows_edits, access)
    # Until an edit is reported, the same call joins it, and so it is never made twice.
    unreported: dict[tuple[str, str], Future[list[types.ContentBlock]]] = {}

    def answer(name: str, arguments: dict[str, Any]) -> list[types.ContentBlock]:
        if name not in TOOLS:
            names = ", ".join(each.name for each in offered)
            raise ArgumentError(f"there is no tool {name!r:.60}; the tools are {names}")
        signature = {"author": "agent"} if TOOLS[name].writes else {}
        reply = access.call(mirror, TOOLS[name], profile.presets(name) | arguments | signature)
        if TOOLS[name].writes or (TOOLS[name].edits and reply.facts.outcome == "applied"):
            for key, earlier in unreported.copy().items():
                if key[0] == name and earlier.done():  # what it says may no longer hold
                    unreported.pop(key, None)
        return _content(access, reply)

    async def list_tools(context: Any, parameters: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=offered)

    async def call_tool(
        context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        arguments = call.arguments or {}
        key = call.name, repr(sorted(arguments.items()))
        future = unreported.get(key) or in_background(lambda: answer(call.name, arguments))
        # A dry run changes nothing, and to join an old one would give a pose in an older level.
        is_dry = str(arguments.get("dry_run")).lower() in ("true", "1")
        if (tool := TOOLS.get(call.name)) and not tool.only_reads and not is_dry:
            unreported[key] = future
        if not await _ends_in_time(future, context):
            return _error(
                f"{progress.NOT_READY}: {progress.current()}. Nothing was answered, and the work "
                "goes on; make the same call again"
            )
        if unreported.get(key) is future:
            unreported.pop(key, None)
        try:
            return types.CallToolResult(content=future.result())
        except LevelsenseError as error:
            return _error(access.told(str(error)))
        except Exception as error:
            if trouble := disk_trouble(error):
                return _error(access.told(trouble))
            logging.getLogger("levelsense").exception("%s failed", call.name)
            cause = access.told(repr(error))
            return _error(f"internal error, {cause}; the server's log has the details")

    async def call_and_record(
        context: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        started, result = time.monotonic(), await call_tool(context, call)
        if recorder and isinstance(said := result.content[0], types.TextContent):
            seconds = time.monotonic() - started
            recorder.record(call.name, call.arguments or {}, said.text, result.is_error, seconds)
        return result

    return Server(
        "levelsense",
        version=version("levelsense"),
        instructions=profile.instructions,
        on_list_tools=list_tools,
        on_call_tool=call_and_record,
    )


async def _ends_in_time(future: Future[Any], context: ServerRequestContext[Any]) -> bool:
    """Sends progress while it waits."""
    started, awaited = time.monotonic(), asyncio.wrap_future(future)
    try:
        while not (await asyncio.wait([awaited], timeout=1))[0]:
            if (waited := time.monotonic() - started) > CALL_SECONDS:
                return False
            await context.session.report_progress(waited, message=one_line(progress.current()))
    finally:
        awaited.cancel()  # or asyncio would log an error that we report ourselves
    return True


def _error(message: str) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text=one_line(message))], is_error=True)


def _content(access: Access, reply: Reply) -> list[types.ContentBlock]:
    text = types.TextContent(text=access.told(reply.text()))
    return [text, _picture(reply.image)] if reply.image else [text]


def _picture(path: str) -> types.ImageContent:
    encoded = io.BytesIO(Path(path).read_bytes())
    picture = Image.open(encoded)
    if max(picture.size) > LONGEST_SIDE:
        picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        encoded = io.BytesIO()
        picture.save(encoded, "PNG", compress_level=1)
    return types.ImageContent(
        data=base64.b64encode(encoded.getbuffer()).decode(), mime_type="image/png"
    )
