"""Puts the hook into a client's settings, and takes it out, leaving the rest as it was."""

import codecs
import json
import os
import re
import shlex
import shutil
import sys
from pathlib import Path
from typing import Any

from levelsense.errors import ArgumentError
from levelsense.usage.folder import append

MODULE = "levelsense.usage.hook"

# Without -P, a project's own json.py would be imported, and so run.
_WORDS = ["-P", "-m", MODULE]


def settings_file(client: str) -> Path:
    if client == "cursor":
        return Path.home() / ".cursor" / "hooks.json"
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude") / "settings.json"


def configuration(client: str) -> dict[str, Any]:
    if client == "cursor":
        entries = [{"command": _command_line()}]
        return {"version": 1, "hooks": {"beforeSubmitPrompt": entries, "stop": entries}}
    hook = {"type": "command", "command": sys.executable, "args": _WORDS, "timeout": 5}
    return {"hooks": {"UserPromptSubmit": [{"hooks": [hook]}], "Stop": [{"hooks": [hook]}]}}


def is_installed(path: Path) -> bool:
    return path.is_file() and MODULE.encode() in path.read_bytes()


def install(client: str, path: Path, *, remove: bool = False) -> bool:
    """Tells whether the file changed."""
    path = path.expanduser().resolve()  # a link to it stays a link
    try:
        old = path.read_bytes() if path.exists() else b""
        text = old.decode("utf-8-sig")
        settings = json.loads(text.strip() or "{}", object_pairs_hook=_once_each)
        if (changed := _changed(settings, configuration(client), remove)) == settings:
            return False
        _save(path, _like(old, changed))
    except OSError as error:
        raise ArgumentError(f"cannot change {path}: {error.strerror}; use --print") from error
    except (ValueError, TypeError, AttributeError, RecursionError) as error:
        raise ArgumentError(
            f"{path} is not plain UTF-8 JSON with a table of hooks ({error}), and was left as it "
            "is; mend it, or add what --print shows"
        ) from error
    return True


def _changed(settings: dict[str, Any], ours: dict[str, Any], remove: bool) -> dict[str, Any]:
    hooks = settings.get("hooks", {}).copy()
    for event, wanted in ours["hooks"].items():
        if not isinstance(entries := hooks.get(event, []), list):
            raise TypeError(f"{event} is not a list")
        if remove or wanted[0] not in entries:
            hooks[event] = _others(entries) + ([] if remove else wanted)
            if not hooks[event]:
                del hooks[event]
    if remove:
        return settings if hooks == settings.get("hooks", {}) else settings | {"hooks": hooks}
    return settings | {k: v for k, v in ours.items() if k not in settings} | {"hooks": hooks}


def _others(entries: list[Any]) -> list[Any]:
    """The user may have put a hook of their own into our group."""
    kept = []
    for entry in entries:
        if MODULE not in json.dumps(entry):
            kept.append(entry)
        elif rest := _others(entry.get("hooks", [])):
            kept.append(entry | {"hooks": rest})
    return kept


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(table := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return table


def _like(old: bytes, settings: dict[str, Any]) -> bytes:
    """With the old file's indent, line ends and byte order mark."""
    indent = found[1].decode() if (found := re.search(rb'\n([ \t]+)"', old)) else "  "
    data = f"{json.dumps(settings, indent=indent, ensure_ascii=False)}\n".encode()
    mark = codecs.BOM_UTF8 if old.startswith(codecs.BOM_UTF8) else b""
    return mark + (data.replace(b"\n", b"\r\n") if b"\r\n" in old else data)


def _save(path: Path, data: bytes) -> None:
    if path.exists() and not path.stat().st_mode & 0o200:
        raise ArgumentError(f"{path} is read-only; make it writable, or use --print")
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    try:
        append(partial, data)  # private from the start, since such a file may hold keys
        if path.exists():
            shutil.copymode(path, partial)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _command_line() -> str:
    """Cursor takes only a line for a shell, which on Windows is PowerShell."""
    program = Path(sys.executable).as_posix()
    if sys.platform == "win32" and shlex.quote(program) != program:
        return " ".join(["&", "'{}'".format(program.replace("'", "''")), *_WORDS])
    return shlex.join([program, *_WORDS])
