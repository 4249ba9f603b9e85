"""Joins tiles into the index that searches read. No thumbnail or table is held meanwhile."""

from collections import defaultdict

import numpy as np

from levelsense.arrays import Array, starts_of
from levelsense.atlas.keys import AtlasKeys
from levelsense.atlas.records import (
    PIXELS,
    PURPOSES,
    Index,
    Label,
    Shot,
    Spot,
    Texts,
    Tile,
)
from levelsense.catalog.words import spelt_words
from levelsense.phrasing.atlas import in_brief

_OF_A_CAPTION = 0.7


class Indexer:
    def __init__(self, keys: AtlasKeys, spacing: float) -> None:
        self._keys, self._spacing = keys, spacing
        self._sorted = np.sort(keys.objects)
        self._is_seen = np.zeros(len(keys.objects), bool)
        self._labels: dict[Label, int] = {}
        self._columns: dict[str, list[Array]] = defaultdict(list)
        self._summaries, self._handles = list[Texts](), list[Texts]()
        self._tiles, self._counts = list[str](), list[int]()
        self._views = self._spots = self._captions = 0

    def add(self, name: str, tile: Tile) -> None:
        shots, spots = tile.shots, dict[Spot, int]()
        postings = np.array(
            [
                (
                    self._labels.setdefault(label, len(self._labels)),
                    self._views + view,
                    max(round(255 * weight), 1),
                    self._spots + spots.setdefault(spot, len(spots)),
                )
                for view, shot in enumerate(shots)
                for label, weight, spot in (*shot.labels, *_caption_words(shot))
            ],
            np.int32,
        ).reshape(-1, 4)
        columns: dict[str, Array] = {
            "labels": postings[:, 0].copy(),
            "views": postings[:, 1].copy(),
            "weights": postings[:, 2].astype(np.uint8),
            "spots": postings[:, 3].copy(),
            "poses": np.array([(*s.pose.eye, *s.pose.look_at, s.pose.fov) for s in shots], float),
            "purposes": np.array([PURPOSES.index(each.pose.purpose) for each in shots], np.uint8),
            "vectors": np.frombuffer(b"".join(each.vector for each in shots), np.int8),
            "has_vector": np.array([bool(each.patches) for each in shots], bool),
            "spheres": np.array([(*each.centre, each.radius) for each in spots], np.float32),
            "spot_keys": np.array([each.key for each in spots], np.uint64),
        }
        for key, column in columns.items():
            self._columns[key].append(column.ravel())
        self._summaries.append(Texts.of([in_brief(each.table, PIXELS) for each in shots]))
        self._handles.append(Texts.of([each.handle for each in spots]))
        seen = np.frombuffer(tile.seen, np.uint64)
        places = np.searchsorted(self._sorted, seen).clip(max=len(self._sorted) - 1)
        self._is_seen[places[self._sorted[places] == seen]] = True
        self._tiles.append(name)
        self._counts.append(len(shots))
        self._views, self._spots = self._views + len(shots), self._spots + len(spots)
        self._captions += sum(each.caption is not None for each in shots)

    def index(self) -> Index:
        def whole(key: str) -> Array:
            return np.concatenate(self._columns.pop(key))

        labels = whole("labels")
        order = np.argsort(labels, kind="stable")
        has_vectors = self._views and whole("has_vector").all()
        return Index(
            content=self._keys.content,
            spacing=self._spacing,
            objects=len(self._is_seen),
            seen=int(self._is_seen.sum()),
            captions=self._captions,
            tiles=self._tiles,
            tile_starts=starts_of(self._counts),
            poses=whole("poses").reshape(-1, 7),
            purposes=whole("purposes"),
            summaries=Texts.joined(self._summaries),
            vectors=whole("vectors").reshape(self._views, -1)
            if has_vectors
            else np.empty((self._views, 0), np.int8),
            labels=list(self._labels),
            label_starts=starts_of(np.bincount(labels, minlength=len(self._labels))),
            views=whole("views")[order],
            weights=whole("weights")[order],
            spots=whole("spots")[order],
            spheres=whole("spheres").reshape(-1, 4),
            spot_keys=whole("spot_keys"),
            spot_handles=Texts.joined(self._handles),
        )


def _caption_words(shot: Shot) -> list[tuple[Label, float, Spot]]:
    words = dict.fromkeys(each for each in spelt_words(shot.caption or "") if not each.isdigit())
    return [(Label("caption", word), _OF_A_CAPTION, shot.focus) for word in words]
