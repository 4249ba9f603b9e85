"""An MCP server of this process, for another program to start as if it were its own.

What that program starts is a relay, which knows a port and nothing of what is served.
"""

import hmac
import secrets
import socket
import socketserver
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import anyio
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server


class Hatch(socketserver.ThreadingTCPServer):
    daemon_threads, block_on_close = True, False

    def __init__(self, server: Server[Any]) -> None:
        super().__init__(("127.0.0.1", 0), socketserver.BaseRequestHandler)
        self._server, self._secret = server, secrets.token_hex(16)
        self.links: list[socket.socket] = []

    def script(self) -> str:
        """For any Python to run."""
        source = Path(__file__).with_name("relay.py").read_text("utf-8")
        return f"{source}\n\nrelay({self.server_address[1]}, {self._secret!r})\n"

    def finish_request(self, request: Any, client_address: Any) -> None:
        request.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        incoming = request.makefile("r", encoding="utf-8", errors="replace")
        outgoing = request.makefile("w", encoding="utf-8", newline="\n")

        async def serve() -> None:
            async with stdio_server(anyio.wrap_file(incoming), anyio.wrap_file(outgoing)) as ends:
                await self._server.run(
                    ends[0], ends[1], self._server.create_initialization_options()
                )

        with suppress(OSError, ExceptionGroup), incoming, outgoing:  # its program may be killed
            if hmac.compare_digest(incoming.readline(64).strip().encode(), self._secret.encode()):
                self.links.append(request)
                anyio.run(serve)


@contextmanager
def open_hatch(server: Server[Any]) -> Iterator[Hatch]:
    with Hatch(server) as hatch:
        threading.Thread(target=hatch.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield hatch
        finally:
            hatch.shutdown()
            for link in hatch.links:
                with suppress(OSError):
                    link.shutdown(socket.SHUT_RDWR)
