"""Hands calls to the log, on a thread of its own, so that it can neither slow nor fail one."""

import atexit
import json
import logging
import queue
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from levelsense.errors import one_line
from levelsense.user_settings import user_settings

_MOST_QUEUED = 256
_PAUSE_SECONDS = 60  # with no hook, a longer silence is taken for the end of a question
_LAST_SECONDS = 2.0  # for what is still queued when the process ends


class Recorder:
    """`via` is stdio, http or ask. `question` is for one that serves a single question."""

    def __init__(self, via: str, level: str, question: str = "") -> None:
        self._via, self._level, self._asked = via, level, question
        self._turn, self._question, self._last = "", question, 0.0
        self._has_warned = False
        self._queue: queue.Queue[Callable[[], None]] = queue.Queue(_MOST_QUEUED)
        threading.Thread(target=self._work, daemon=True).start()
        atexit.register(self.flush)

    def record(
        self, tool: str, arguments: Mapping[str, Any], reply: str, is_error: bool, seconds: float
    ) -> None:
        with suppress(queue.Full):
            self._queue.put_nowait(
                partial(self._write, tool, dict(arguments), reply, is_error, seconds)
            )

    def flush(self) -> None:
        with suppress(queue.Full):
            self._queue.put_nowait((done := threading.Event()).set)
            done.wait(_LAST_SECONDS)

    def _work(self) -> None:
        while True:
            try:
                self._queue.get()()
            except Exception as error:
                if not self._has_warned:
                    logging.getLogger("levelsense").warning(one_line(f"not logged: {error}"))
                self._has_warned = True

    def _write(
        self, tool: str, arguments: dict[str, Any], reply: str, is_error: bool, seconds: float
    ) -> None:
        if not user_settings().usage.log:
            return
        from levelsense.usage import log

        path = Path(self._level).expanduser().absolute()
        self._follow(path, arguments.get("question") if tool == "guide" else None, seconds)
        log.write(
            log.Call(
                turn=self._turn,
                via=self._via,
                level=str(path) if path.exists() else self._level,
                question=self._question,
                tool=tool,
                arguments=json.dumps(arguments, ensure_ascii=False, sort_keys=True, default=str),
                reply=reply,
                characters=len(reply),
                is_error=is_error,
                seconds=round(seconds, 3),
            )
        )

    def _follow(self, level: Path, guided: object, seconds: float) -> None:
        """Works out which question a call belongs to."""
        from levelsense.usage import turns

        now = time.monotonic()
        if self._asked:
            self._turn = self._turn or turns.new_id()
        elif turn := turns.claim([Path.cwd(), level]):
            self._turn, self._question, now = turn.id, turn.prompt, 0.0
        elif guided or not self._last or now - seconds - self._last > _PAUSE_SECONDS:
            self._turn, self._question = turns.new_id(), str(guided or "")
        self._last = now
