"""Any agent that is a program. It gets an empty folder, a prompt, and a server to connect to."""

import json
import re
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from levelsense.agent.command import Command, run_program
from levelsense.agent.hatch import open_hatch
from levelsense.agent.serving import server_of
from levelsense.evaluation.agents.ending import Ending, prompt_for
from levelsense.evaluation.bank.records import Question
from levelsense.evaluation.meter import Meter
from levelsense.evaluation.records import Tokens

SERVER = "levelsense"  # the baseline too, so that one list of allowed tools serves for both
_FILES = {"prompt_file": "prompt.txt", "mcp_config": ".mcp.json", "mcp_script": "server.py"}
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_UNLOGGED = {"LEVELSENSE_USAGE": "off"}  # or its hook would log held-out questions
_LONGEST = 20_000


class CommandAgent:
    def __init__(self, template: str) -> None:
        self._command = Command(template, ["question"], [*_FILES, "python"])
        self.name = self._command.name

    def ask(self, question: Question, meter: Meter, deadline: float) -> Ending:
        prompt = prompt_for(question)
        with (
            tempfile.TemporaryDirectory(prefix="question-", ignore_cleanup_errors=True) as folder,
            open_hatch(server_of(SERVER, meter.instructions, meter, deadline)) as hatch,
        ):
            paths = {key: str(Path(folder, name)) for key, name in _FILES.items()}
            server = {"command": sys.executable, "args": ["-I", "-S", paths["mcp_script"]]}
            config = json.dumps({"mcpServers": {SERVER: server}}, indent=2)
            for path, text in zip(paths.values(), (prompt, config, hatch.script()), strict=True):
                Path(path).write_text(text, "utf-8", "replace")
            words = self._command.words({**paths, "question": prompt, "python": sys.executable})
            given = "" if self._command.uses & {"question", "prompt_file"} else prompt
            ended = run_program(words, Path(folder), deadline - time.monotonic(), given, _UNLOGGED)
        said, tokens = _read(_COLOURS.sub("", ended.output).replace(prompt, ""))
        ending = Ending(said[-_LONGEST:], tokens=tokens or meter.estimate(prompt, said))
        complaint = (ended.errors.strip() or said).rpartition("\n")[2][:200]
        how = "the time ran out" if ended.status is None else f"its status was {ended.status}"
        how += f": {complaint}" if complaint and ended.status != 0 else ""
        if not hatch.links:  # so it is not the tools that would be scored
            reason = f"{self.name} never connected to the server, and {how}; check the command"
            return ending._replace(outcome="not_run", reason=reason)
        if ended.status and not meter.steps:  # as when its own endpoint is down
            return ending._replace(outcome="not_run", reason=f"{self.name} made no call, and {how}")
        if ended.status == 0:
            return ending
        return ending._replace(outcome="timeout" if ended.status is None else "crashed", reason=how)


def _read(output: str) -> tuple[str, Tokens | None]:
    """Its words. Where it prints JSON, or lines of it, those are in the last record."""
    for text in output, output.strip().rpartition("\n")[2]:
        with suppress(ValueError, RecursionError):
            if isinstance(record := json.loads(text), dict) and isinstance(
                said := record.get("result", record.get("response")), str
            ):
                return said.strip(), _tokens(record.get("usage"))
    return output.strip(), None


def _tokens(usage: Any) -> Tokens | None:
    counts = usage if isinstance(usage, dict) else {}
    keys = "input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens"
    *read, written = (each if isinstance(each := counts.get(key), int) else 0 for key in keys)
    return Tokens(sum(read), written) if sum(read) else None
