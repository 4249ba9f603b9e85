"""Tools that are not asynchronous, as an MCP server."""

import base64
import math
from typing import Any

import anyio
import mcp_types as types
from mcp.server.lowlevel import Server

from levelsense.agent.calls import Call
from levelsense.agent.toolbox import Tools


def server_of(
    name: str, instructions: str, tools: Tools, deadline: float = math.inf
) -> Server[Any]:
    async def list_tools(context: Any, parameters: Any) -> types.ListToolsResult:
        listed = [
            types.Tool(
                name=e.name, description=e.description, input_schema=e.schema, annotations=e.hints
            )
            for e in tools.offers
        ]
        return types.ListToolsResult(tools=listed)

    async def call_tool(context: Any, asked: types.CallToolRequestParams) -> types.CallToolResult:
        call = Call(asked.name, asked.arguments or {})
        result = await anyio.to_thread.run_sync(tools.call, call, deadline, abandon_on_cancel=True)
        blocks: list[types.ContentBlock] = [types.TextContent(text=result.text)]
        blocks += [
            types.ImageContent(data=base64.b64encode(each).decode(), mime_type="image/png")
            for each in result.pictures
        ]
        return types.CallToolResult(content=blocks, is_error=result.is_error)

    return Server(name, instructions=instructions, on_list_tools=list_tools, on_call_tool=call_tool)
