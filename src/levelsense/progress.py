"""Long work says what it is doing here; each interface shows it in its own way."""

import logging

NOT_READY = "not ready yet"  # how an MCP error begins when the same call is to be made again

_log = logging.getLogger("levelsense")
_stage = ""


def report(stage: str) -> None:
    global _stage
    if stage != _stage:
        _log.info("%s", stage)
    _stage = stage


def current() -> str:
    """The last stage that any thread reported."""
    return _stage
