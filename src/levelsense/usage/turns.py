"""Prompts that an agent is still answering. One reaches the log only with a call of ours."""

import hashlib
import os
import re
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

from levelsense.usage.folder import append, made_folder, usage_folder
from levelsense.usage.redaction import redacted
from levelsense.user_settings import configured_secrets

KEPT_SECONDS = 30 * 60  # for a turn whose end is never reported

_LONGEST_PROMPT = 1000


class Turn(msgspec.Struct):
    id: str
    prompt: str
    projects: list[str]  # a digest of each folder that the client has open


def begin(session: str, prompt: str, folders: Iterable[str]) -> None:
    text = redacted(prompt.strip(), configured_secrets(), _LONGEST_PROMPT)
    turn = Turn(new_id(), text, [_project(each) for each in folders])
    append(partial := made_folder() / f"{turn.id}.partial", msgspec.json.encode(turn))
    partial.replace(_file(session))


def end(session: str) -> bool:
    """Forgets the prompt, and tells whether it led to a call."""
    was_used = (mark := _file(session).with_suffix(".used")).exists()
    mark.unlink(missing_ok=True)
    _file(session).unlink(missing_ok=True)
    return was_used


def claim(places: Iterable[Path]) -> Turn | None:
    """The newest prompt from a project that holds one of these. No other is our business."""
    around = {_project(str(each)) for place in places for each in (place, *place.parents)}
    for path in waiting():
        with suppress(OSError, msgspec.DecodeError):  # its turn has just ended
            turn = msgspec.json.decode(path.read_bytes(), type=Turn)
            if around.intersection(turn.projects):
                append(path.with_suffix(".used"), b"")
                return turn
    return None


def waiting() -> list[Path]:
    """Newest first. Those that are too old are deleted on the way."""
    ages = {}
    for pattern in "*.turn", "*.used", "*.partial":
        for path in usage_folder().glob(pattern):
            with suppress(OSError):
                if (age := time.time() - path.stat().st_mtime) > KEPT_SECONDS:
                    path.unlink()
                elif path.suffix == ".turn":
                    ages[path] = age
    return sorted(ages, key=ages.__getitem__)


def new_id() -> str:
    return os.urandom(6).hex()


def _file(session: str) -> Path:
    return usage_folder() / f"{_digest(session)}.turn"


def _project(folder: str) -> str:
    """Cursor spells a Windows folder /c:/Game."""
    return _digest(re.sub(r"[\\/]+", "/", folder).strip("/").casefold())


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
