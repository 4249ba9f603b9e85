"""Work that its caller may give up waiting for."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

Result = TypeVar("Result")


def in_background(work: Callable[[], Result]) -> Future[Result]:
    """On a thread that does not keep the process alive once nobody waits."""
    future: Future[Result] = Future()
    future.set_running_or_notify_cancel()  # so that nobody who waits can cancel it

    def run() -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
