"""Has a stage read in another process, since OpenUSD trusts what its files say."""

import os
from functools import partial
from pathlib import Path
from typing import Any

from levelsense.errors import LevelError
from levelsense.formats import apart
from levelsense.formats.source import Player, Source
from levelsense.progress import report


def read(path: Path, time: Any = None) -> Source:
    """At a time code, or else at the stage's start."""
    report("reading the USD stage")
    path, code = path.absolute(), None if time is None else time.GetValue()
    source: Source = _call("read_still", Source, path, code)
    if source.clips:
        source.player = partial(_player, path, code)
    return source


def _player(path: Path, code: float | None) -> Player:
    """Poses are wanted by the hundred, so they are made here, once that has proved harmless."""
    from levelsense.formats.usd.reader import read_player

    report("copying the animated prims")
    if code is None:
        _call("rehearse", bool, path)
    return read_player(path, code, partial(read, path))


def _call(name: str, kind: type, path: Path, *more: Any) -> Any:
    function = f"levelsense.formats.usd.reader:{name}"
    try:
        return apart.call(function, kind, apart.Allowance(), os.fsencode(path), *more)
    except apart.StoppedError as error:
        raise LevelError(
            f"OpenUSD {error} while reading it, so it is damaged or too large; export it again, "
            "or a part of it"
        ) from None
