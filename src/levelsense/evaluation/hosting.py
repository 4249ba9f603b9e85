"""The server that a question is answered from. Run as a module, it serves on standard input."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

import anyio
import msgspec
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from levelsense.evaluation.baseline import baseline_server
from levelsense.evaluation.plan import BASELINE
from levelsense.level.mirror import Mirror
from levelsense.level.revision import Revision
from levelsense.server.access import LOCAL, Access
from levelsense.server.app import create_server
from levelsense.server.profiles import PROFILES
from levelsense.tools.declaration import Tool
from levelsense.tools.reply import Reply

if TYPE_CHECKING:
    from levelsense.editors.shared.records import Box

FACTS = "\n\x1e"  # between a reply's text and its JSON. GSDL holds no control character


class Order(msgspec.Struct):
    level: str
    unit: str | None
    origin: str  # where the level is said to lie, so that its store is a private one
    server: str
    has_facts: bool


class Borrowed(Mirror):
    """A level whose notes are kept elsewhere."""

    def __init__(self, order: Order) -> None:
        super().__init__(order.level, order.unit)
        self._origin = Path(order.origin)

    def revision(self, refine: "Box | None" = None) -> Revision:
        level = super().revision(refine)
        level.origin = self._origin
        return level


@dataclass(frozen=True, kw_only=True)
class _Twofold(Reply):
    whole: Reply  # which may be of any subclass

    def text(self) -> str:
        return f"{self.whole.text()}{FACTS}{msgspec.json.encode(self.whole.data()).decode()}"


class _WithFacts(Access):
    """For agents that are rules, and so cannot read GSDL."""

    def call(self, mirror: Mirror, tool: Tool[Any], arguments: Mapping[str, Any]) -> Reply:
        reply = super().call(mirror, tool, arguments)
        return _Twofold(**{e.name: getattr(reply, e.name) for e in fields(Reply)}, whole=reply)


def server_for(order: Order, mirror: Mirror) -> Server[Any]:
    if order.server == BASELINE:
        return baseline_server(mirror)
    return create_server(mirror, _WithFacts() if order.has_facts else LOCAL, PROFILES[order.server])


async def _serve(order: Order) -> None:
    server = server_for(order, Borrowed(order))
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


if __name__ == "__main__":
    anyio.run(_serve, msgspec.json.decode(sys.argv[1], type=Order))
