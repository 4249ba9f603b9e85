"""What Claude Code and Cursor run before and after each turn, with the event on standard input.

Claude Code gives a model whatever a prompt's hook prints, and status 2 blocks the prompt. So this
prints only what a client's protocol asks for, and always ends with 0.
"""

import json
import os
import sys
from contextlib import suppress
from typing import Any

_FOR_CURSOR = {"beforeSubmitPrompt": {"continue": True}, "stop": {}}


def main() -> None:
    reply: dict[str, Any] | None = None
    with suppress(Exception):
        event = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
        reply = _FOR_CURSOR.get(event["hook_event_name"])
        if message := _noted(event):
            reply = {"systemMessage": message}  # which only the person sees
    if reply is not None:
        print(json.dumps(reply))


def _noted(event: dict[str, Any]) -> str | None:
    from levelsense.usage import ratings, turns
    from levelsense.user_settings import user_settings

    name, session = event["hook_event_name"], event.get("conversation_id") or event["session_id"]
    turns.waiting()
    was_used = turns.end(session)
    if name in ("UserPromptSubmit", "beforeSubmitPrompt") and user_settings().usage.log:
        turns.begin(session, event["prompt"], event.get("workspace_roots") or _folders(event))
    return ratings.request_if_due() if was_used and name == "Stop" else None


def _folders(event: dict[str, Any]) -> list[str]:
    """The agent's own folder moves with each `cd`."""
    return list(filter(None, [event.get("cwd"), os.environ.get("CLAUDE_PROJECT_DIR")]))


if __name__ == "__main__":
    main()
