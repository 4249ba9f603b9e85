"""Clients that call at once, while an exporter writes version after version."""

import random
from collections import Counter
from contextlib import asynccontextmanager

import anyio
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from tests.crowd.questions import QUESTIONS, verdict
from tests.crowd.versions import WAYS, export

HARMLESS = "right", "not ready"


@asynccontextmanager
async def over_http(url):
    async with (
        httpx2.AsyncClient(timeout=600, trust_env=False, verify=False) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http)) as client,
    ):
        yield client


class Crowd:
    """`level` holds version 0. A new one is begun after each `between` answers."""

    def __init__(self, level, calls, between, seed=0, watch=lambda crowd: None):
        self.verdicts, self.faults, self.overlapping = Counter(), [], 0
        self.whole = self.begun = 0
        self._level, self._left, self._between = level, calls, between
        self._random, self._watch = random.Random(seed), watch

    def run(self, connections):
        """Each is an asynchronous context that gives a client."""

        async def together():
            async with anyio.create_task_group() as exporter:
                exporter.start_soon(self._export)
                async with anyio.create_task_group() as clients:
                    for each in connections:
                        clients.start_soon(self._ask, each)
                exporter.cancel_scope.cancel()

        anyio.run(together)
        return self

    async def _export(self):
        while True:
            due = self.verdicts.total() + self._between
            while self.verdicts.total() < due:
                await anyio.sleep(0.005)
            for _ in range(self._random.choice([1, 1, 1, 2])):  # some save twice in a row
                self.begun += 1
                way = WAYS[self.begun % len(WAYS)]
                await anyio.to_thread.run_sync(export, self._level, self.begun, way)
                self.whole = self.begun

    async def _ask(self, connection):
        async with connection as client:
            while self._left > 0:
                self._left -= 1
                tool, arguments, facts = self._random.choice(QUESTIONS)
                if tool == "remember":  # the same words would join a write that is under way
                    arguments = arguments | {"text": f"Seen {self._random.random()}"}
                oldest, result = self.whole, await client.call_tool(tool, arguments)
                text = result.content[0].text
                said = verdict(facts, text, result.is_error, oldest, self.begun)
                self.verdicts[said] += 1
                self.overlapping += self.begun > oldest
                self._left += said == "not ready"
                if said not in HARMLESS:
                    self.faults.append(f"{said}: {tool} in {oldest}..{self.begun}: {text}")
                self._watch(self)
