"""Runs kernels on every core.

A plain thread pool over kernels that release the GIL is safe when several callers come at once,
which numba's default parallel backend is not.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

WORKERS = os.cpu_count() or 1
_PARTS_PER_WORKER = 8  # so that a slow part, like the horizon of a picture, leaves no core idle
_CHUNK = 8192


@cache
def _pool(process: int) -> ThreadPoolExecutor:
    # One for each process, because a forked child inherits a pool but not its threads.
    return ThreadPoolExecutor(WORKERS, thread_name_prefix="levelsense")


def in_parts(work: Callable[[int, int], object], count: int, smallest: int) -> None:
    """Call `work(start, stop)` on parts of `range(count)`, none much shorter than `smallest`."""
    size = max(smallest, -(-count // (WORKERS * _PARTS_PER_WORKER)))
    if count <= size or WORKERS == 1:
        work(0, count)
        return
    starts = range(0, count, size)
    list(_pool(os.getpid()).map(lambda start: work(start, min(start + size, count)), starts))


def in_chunks(work: Callable[[slice], object], count: int) -> None:
    """For numpy's work on long columns, in slices whose temporary arrays stay in cache."""

    def part(start: int, stop: int) -> None:
        for first in range(start, stop, _CHUNK):
            work(slice(first, min(first + _CHUNK, stop)))

    in_parts(part, count, 4 * _CHUNK)
