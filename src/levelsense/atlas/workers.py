"""Who makes the tiles: this machine's cores, or a Dask cluster."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

import msgspec

from levelsense import progress
from levelsense.atlas.keys import keys_of
from levelsense.atlas.records import Tile
from levelsense.atlas.tiles import make_tile
from levelsense.atlas.tiling import Job
from levelsense.errors import ArgumentError, LevelError, LevelsenseError
from levelsense.geometry.threads import WORKERS
from levelsense.level.mirror import DEMO, Mirror
from levelsense.level.revision import Revision
from levelsense.models import pictures
from levelsense.models.hub import NoModelError

CONNECT_SECONDS, WAIT_SECONDS = 10, 120


class Crew(NamedTuple):
    size: int
    start: Callable[[Job, Tile | None], Callable[[], Tile]]  # gives what waits for the tile


@contextmanager
def on_cores(level: Revision, model: pictures.PictureModel | None) -> Iterator[Crew]:
    pool = ThreadPoolExecutor(WORKERS)
    try:
        yield Crew(WORKERS, lambda job, old: pool.submit(make_tile, level, job, old, model).result)
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def on_cluster(level: Revision, scheduler: str, with_vectors: bool) -> Iterator[Crew]:
    """Workers read the level for themselves. Dask gives a lost worker's tiles to the others."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise ArgumentError(
            '--scheduler needs an extra: in the clone of levelsense, run uv tool install ".[dask]"'
        ) from None
    if level.editor:
        raise ArgumentError("a cluster cannot reach an editor; build from a levelsense snapshot")
    source = str(level.path or DEMO), level.settings.unit, keys_of(level).content, with_vectors

    connect: Any = Client  # which has no types

    def wait_for_a_worker() -> None:
        if not client.nthreads():
            progress.report("waiting for a Dask worker")
            client.wait_for_workers(1, WAIT_SECONDS)

    def start(job: Job, earlier: Tile | None) -> Callable[[], Tile]:
        future = client.submit(_work, *source, msgspec.msgpack.encode((job, earlier)), pure=False)

        def finish() -> Tile:
            while True:
                try:
                    return msgspec.msgpack.decode(future.result(timeout=5), type=Tile)
                except TimeoutError:
                    wait_for_a_worker()

        return finish

    try:
        with connect(scheduler, timeout=CONNECT_SECONDS, set_as_default=False) as client:
            wait_for_a_worker()
            yield Crew(sum(client.nthreads().values()), start)
    except (OSError, ValueError, CancelledError, KilledWorker) as error:
        raise LevelsenseError(
            f"the Dask cluster at {scheduler} failed: {error}; check the scheduler and its "
            "workers, then build again, which keeps the tiles that are done"
        ) from error


def _work(path: str, unit: float | None, content: int, with_vectors: bool, task: bytes) -> bytes:
    try:
        level = _mirror(path, unit).revision()
        model = pictures.picture_model(may_download=True) if with_vectors else None
    except (LevelError, NoModelError) as error:
        raise LevelError(f"a worker lacks the level or the image model: {error}") from None
    if keys_of(level).content != content:
        raise LevelError(f"a worker's {path} differs from this one; give all the same files")
    job, earlier = msgspec.msgpack.decode(task, type=tuple[Job, Tile | None])
    return msgspec.msgpack.encode(make_tile(level, job, earlier, model))


_mirror = lru_cache(1)(Mirror)
