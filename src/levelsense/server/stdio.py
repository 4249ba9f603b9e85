"""Serves over standard input and output."""

import anyio
from mcp.server.stdio import stdio_server

from levelsense.background import in_background
from levelsense.level.mirror import Mirror
from levelsense.server.app import create_server
from levelsense.server.profiles import Profile
from levelsense.server.warming import warm_up
from levelsense.spatial.clusters import clusters_of
from levelsense.usage.recorder import Recorder


def serve(mirror: Mirror, profile: Profile) -> None:
    server = create_server(mirror, profile=profile, recorder=Recorder("stdio", mirror.label))

    async def run() -> None:
        # The SDK points the process's stdout at stderr, so native libraries cannot break the link.
        async with stdio_server() as (incoming, outgoing):
            # If this fails, the first call fails in the same way, and reports it.
            loading = in_background(lambda: clusters_of(mirror.revision()))
            loading.add_done_callback(lambda _: warm_up())
            await server.run(incoming, outgoing, server.create_initialization_options())

    anyio.run(run)
