"""Asks questions in turn through one interface, and prints a line of JSON for each.

It is a process of its own, so that its peak memory is known and a question can be abandoned.
"""

import asyncio
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from statistics import median
from typing import TypeAlias

import levelsense

Ask: TypeAlias = Callable[[str, dict], Awaitable[object]]

_REPEATS, _REPEAT_SECONDS = 5, 0.3  # no more repeats are begun after either
_TOO_SLOW = 10  # seconds, to be repeated at all

_waited: list[float] = []  # for a server to start, which counts towards the first answer


@asynccontextmanager
async def _python(file: str, unit: float | None) -> AsyncIterator[Ask]:
    opened = []

    def call(tool: str, arguments: dict) -> str:
        if not opened:
            opened.append(levelsense.open(file, unit, allow_edits=True))
        return str(getattr(opened[0], tool)(**arguments))

    yield lambda tool, arguments: asyncio.to_thread(call, tool, arguments)


@asynccontextmanager
async def _cli(file: str, unit: float | None) -> AsyncIterator[Ask]:
    from levelsense.tools.signatures import read_signatures

    signatures = {each.name: each for each in read_signatures()}

    async def ask(tool: str, arguments: dict) -> None:
        named = dict(arguments, **({"unit": unit} if unit else {}))
        positional = [each.name for each in signatures[tool].parameters if each.is_positional]
        values = [named.pop(name) for name in positional if name in named]
        words = [f"--{name.replace('_', '-')}={value}" for name, value in named.items()]
        words += ["--allow-edits"] * signatures[tool].edits
        command = "-m", "levelsense", tool.replace("_", "-"), *words, "--", file, *values
        process = await asyncio.create_subprocess_exec(
            sys.executable, *command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        try:
            _, said = await process.communicate()
        except asyncio.CancelledError:
            process.kill()
            await process.wait()
            raise
        if process.returncode not in (0, 1):  # 1 is a verdict of FAIL
            kind = levelsense.ArgumentError if process.returncode == 2 else RuntimeError
            raise kind(said.decode(errors="replace").strip().rpartition("\n")[2])

    yield ask


@asynccontextmanager
async def _mcp(file: str, unit: float | None) -> AsyncIterator[Ask]:
    from mcp import Client, StdioServerParameters

    words = ["-m", "levelsense", "mcp", file, "--allow-edits", *[f"--unit={unit}"] * bool(unit)]
    server = StdioServerParameters(command=sys.executable, args=words, env=dict(os.environ))

    async def ask(tool: str, arguments: dict) -> None:
        result = await client.call_tool(tool, arguments)
        while result.is_error and (said := result.content[0].text).startswith("not ready yet"):
            result = await client.call_tool(tool, arguments)
        if result.is_error:
            raise (RuntimeError if said.startswith("internal") else levelsense.ArgumentError)(said)

    started = time.perf_counter()
    async with Client(server) as client:
        _waited.append(time.perf_counter() - started)
        yield ask


INTERFACES = {"Python": _python, "CLI": _cli, "MCP": _mcp}


async def _timed(ask: Ask, tool: str, arguments: dict, limit: float, repeats: int) -> dict:
    async def once() -> float:
        started = time.perf_counter()
        await asyncio.wait_for(ask(tool, arguments), limit)
        return time.perf_counter() - started

    try:
        first, again = await once() + (_waited.pop() if _waited else 0), []
        while len(again) < repeats and sum(again) < _REPEAT_SECONDS and first < _TOO_SLOW:
            again.append(await once())
    except TimeoutError:
        return {"fault": f"over {limit:g} s"}
    except levelsense.LevelsenseError as error:
        return {"fault": "refused", "cause": str(error)}
    except Exception as error:
        return {"fault": "failed", "cause": repr(error)}
    return {"first": first, "again": median(again) if again else None}


async def _run(plan: dict) -> None:
    """Stops at a question that runs out of time, since its work would slow the next."""
    async with INTERFACES[plan["interface"]](plan["file"], plan["unit"]) as ask:
        for tool, arguments in plan["questions"]:
            repeats = _REPEATS * plan["repeats"]
            timing = await _timed(ask, tool, arguments, plan["limit"], repeats)
            print(json.dumps(timing), flush=True)
            if timing.get("fault", "").startswith("over"):
                break
    if threading.active_count() > 1:
        os._exit(0)  # Python would wait for the abandoned work


if __name__ == "__main__":
    asyncio.run(_run(json.loads(sys.argv[1])))
