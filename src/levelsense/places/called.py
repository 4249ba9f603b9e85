"""The objects that count as what a few words say. Every tool that counts by name asks here."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from levelsense.arrays import Array
from levelsense.catalog.how import How
from levelsense.catalog.objects import Catalog
from levelsense.catalog.pieces import lesser_pieces
from levelsense.level.descriptions import Descriptions, descriptions_of
from levelsense.level.revision import Revision
from levelsense.scene.columns import Scene

_REMEMBERED_QUERIES = 16


@dataclass(frozen=True)
class Called:
    scene: Scene
    rows: Array  # of objects, sorted and read-only
    ways: Array  # a `How` for each of the rows

    @cached_property
    def wholes(self) -> "Called":
        """Without each `Door_Handle`, unless no name is plainly a door's."""
        is_plain = bool((self.ways <= How.TRANSLATION).any())
        return self._only(self.ways != How.MODIFIER) if is_plain else self

    @cached_property
    def things(self) -> "Called":
        """What is counted: the wholes, and of one in several pieces, the largest."""
        wholes = self.wholes
        lesser = lesser_pieces(self.scene, wholes.rows)
        return wholes._only(~np.isin(wholes.rows, lesser)) if len(lesser) else wholes

    def _only(self, are_kept: Array) -> "Called":
        if are_kept.all():
            return self
        return Called(self.scene, self.rows[are_kept], self.ways[are_kept])

    def how(self, row: int) -> str:
        """How one of the rows matched, in a word."""
        return How(self.ways[np.searchsorted(self.rows, row)]).name.lower()


def catalog_of(level: Revision) -> Catalog:
    return _memory_of(level).catalog


def objects_called(level: Revision, what: str) -> Called:
    return _memory_of(level).called(what.strip())


def is_plainly_called(level: Revision, what: str) -> bool:
    """An `Exit_Sign` bears the word, and is no exit."""
    return bool((objects_called(level, what).ways < How.MODIFIER).any())


class _Latest(dict[Descriptions, "_Memory"]):
    """What was worked out under the descriptions as they last were."""


def _memory_of(level: Revision) -> "_Memory":
    latest, descriptions = level.remembered(_Latest, _Latest), descriptions_of(level)
    if (memory := latest.get(descriptions)) is None:
        memory = _Memory(level, descriptions)
        latest.clear()
        latest[descriptions] = memory
    return memory


class _Memory:
    def __init__(self, level: Revision, descriptions: Descriptions) -> None:
        self.catalog = Catalog(level.scene, descriptions.by_asset)
        self._scene, self._handles = level.scene, level.scene.objects.handles
        self.called = lru_cache(_REMEMBERED_QUERIES)(self._work_out)

    def _work_out(self, what: str) -> Called:
        ways = self.catalog.ways(what)
        if not (ways == How.NAME).any() and len(own := self._handles.rows(what, exact=False)):
            ways[:] = How.NONE
            ways[own] = How.HANDLE
        rows = np.flatnonzero(ways < How.NONE)
        rows.flags.writeable = False
        return Called(self._scene, rows, ways[rows])
