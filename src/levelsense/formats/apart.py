"""Runs another's native decoder in a process of its own, since a damaged file can crash it.

The process serves one call after another, and ends when it has been idle for a while.
"""

import faulthandler
import importlib
import os
import struct
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple, TypeVar

import msgspec
import numpy as np
import psutil

from levelsense.arrays import Array
from levelsense.errors import LevelError

Result = TypeVar("Result")

_IDLE_SECONDS = 5.0
_MOST_IDLE_BYTES = 256 * 2**20
_LENGTHS = struct.Struct("<QQ")


class Allowance(NamedTuple):
    seconds: float = 600.0
    memory: int = psutil.virtual_memory().total // 2


class StoppedError(Exception):
    """The decoder did not finish. Holds what it did, like `crashed`."""


def call(function: str, kind: type[Result], allowance: Allowance, *arguments: Any) -> Result:
    """`function` is `module:name`. It gets plain values, and gives a `kind` or a LevelError."""
    with _lock:
        worker = _workers.get(os.getpid())  # a forked process cannot share its parent's
        if not worker or worker.process.poll() is not None:
            worker = _workers[os.getpid()] = _Worker()
        return worker.call(function, kind, allowance, arguments)


@contextmanager
def growing_by(most: int) -> Iterator[None]:
    """Narrows the allowance for a step whose need is known. Outside a worker it does nothing."""
    if _replies:
        _send(_replies, ("memory", str(psutil.Process().memory_info().rss + most)))
    try:
        yield
    finally:
        if _replies:
            _send(_replies, ("memory", str(sys.maxsize)))


class _Worker:
    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],  # -P: the current folder may be a level's
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        assert self.process.stdin
        assert self.process.stdout
        self._requests, self._replies = self.process.stdin, self.process.stdout
        # On Windows a virtual environment's python is only a launcher, so the worker gives its id.
        self._decoder = psutil.Process(_receive(self._replies, int))
        self._allowance, self._since, self._end = Allowance(), time.monotonic(), "crashed"
        threading.Thread(target=self._watch, daemon=True).start()

    def call(self, function: str, kind: type[Result], allowance: Allowance, given: Any) -> Result:
        self._since, self._allowance = time.monotonic(), allowance
        try:
            _send(self._requests, (function, given, allowance.seconds, Path.cwd()))
            outcome, text = _receive(self._replies, tuple[str, str])
            while outcome == "memory":
                self._allowance = allowance._replace(memory=min(int(text), allowance.memory))
                outcome, text = _receive(self._replies, tuple[str, str])
            if outcome == "done":
                return _receive(self._replies, kind)
        except (EOFError, OSError):
            self._stop()
            raise StoppedError(self._end) from None
        except BaseException:  # or the next call would get the rest of this one's reply
            self._stop()
            raise
        finally:
            self._since = time.monotonic()
        raise LevelError(text) if outcome == "refused" else RuntimeError(text)

    def _watch(self) -> None:
        with suppress(psutil.Error):
            while self.process.poll() is None:
                time.sleep(0.05)
                self._look()

    def _look(self) -> None:
        is_idle = _lock.acquire(blocking=False)
        try:
            held, (seconds, memory) = self._decoder.memory_info().rss, self._allowance
            passed = time.monotonic() - self._since
            if is_idle:
                if passed > _IDLE_SECONDS or held > _MOST_IDLE_BYTES:
                    self._stop()
            elif held > memory:
                self._end = f"was stopped at {memory / 2**30:.1f} GB of memory"
                self._decoder.kill()
            elif passed > seconds:
                self._end = f"was stopped after {seconds:.0f} s"
                self._decoder.kill()
        finally:
            if is_idle:
                _lock.release()

    def _stop(self) -> None:
        with suppress(psutil.Error):
            self._decoder.kill()
        with suppress(OSError), self.process:
            pass  # closes the pipes, and waits


_lock = threading.Lock()
_workers: dict[int, _Worker] = {}
_replies: IO[bytes] | None = None  # in a worker


def _send(pipe: IO[bytes], *values: Any) -> None:
    """Each is MessagePack, and then its arrays as they lie in memory."""
    for chunk in [chunk for value in values for chunk in _chunks(value)]:
        pipe.write(chunk)
    pipe.flush()


def _chunks(value: Any) -> list[Any]:
    arrays: list[Array] = []

    def plain(item: Any) -> Any:
        if isinstance(item, np.ndarray):
            arrays.append(np.ascontiguousarray(item))
            return len(arrays) - 1
        return os.fsencode(item) if isinstance(item, Path) else item.item()

    body = msgspec.msgpack.encode(value, enc_hook=plain)
    layouts = msgspec.msgpack.encode([(each.dtype.str, each.shape) for each in arrays])
    return [_LENGTHS.pack(len(body), len(layouts)), body, layouts, *map(_bytes_of, arrays)]


def _bytes_of(array: Array) -> memoryview:
    return array.reshape(-1).view(np.uint8).data


def _receive(pipe: IO[bytes], kind: type[Result]) -> Result:
    def read(shape: Any, dtype: str = "u1") -> Array:
        array = np.empty(shape, dtype)
        if pipe.readinto(_bytes_of(array)) != array.nbytes:  # type: ignore[attr-defined]
            raise EOFError
        return array

    def rich(wanted: type, item: Any) -> Any:
        return Path(os.fsdecode(item)) if wanted is Path else arrays[item]

    body, layouts = (read(each).data for each in _LENGTHS.unpack(read(_LENGTHS.size).data))
    arrays = [read(shape, dtype) for dtype, shape in msgspec.msgpack.decode(layouts)]
    try:
        return msgspec.msgpack.decode(body, type=kind, dec_hook=rich)
    finally:
        arrays.clear()


def _serve() -> None:
    global _replies
    replies = _replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a decoder prints must stay out of the replies
    _send(replies, os.getpid())
    while True:
        request = _receive(sys.stdin.buffer, tuple[str, list[Any], float, Path])
        function, arguments, seconds, folder = request
        faulthandler.dump_traceback_later(seconds + 5, exit=True)  # if nobody watches any more
        module, _, name = function.partition(":")
        try:
            os.chdir(folder)
            _send(replies, ("done", ""), getattr(importlib.import_module(module), name)(*arguments))
        except LevelError as error:
            _send(replies, ("refused", str(error).encode(errors="replace").decode()))
        except MemoryError:
            _send(replies, ("refused", "it is damaged, or too large for this machine's memory"))
        except Exception:
            _send(replies, ("failed", traceback.format_exc()))
        faulthandler.cancel_dump_traceback_later()


if __name__ == "__main__":
    from levelsense.formats import apart  # the copy of this module that decoders import

    with suppress(EOFError):
        apart._serve()
