"""Finds distinct places that fit some words, among the viewpoints and the notes."""

import numpy as np

from levelsense.arrays import Array, lengths, top
from levelsense.atlas import scoring
from levelsense.atlas.by_notes import NoteSearch
from levelsense.atlas.keys import keys_of
from levelsense.atlas.meanings import embedder_or_why_not
from levelsense.atlas.records import Index
from levelsense.atlas.results import found_at
from levelsense.atlas.scoring import Demand
from levelsense.atlas.shelf import shelf_of
from levelsense.atlas.stored import is_out_of_date
from levelsense.atlas.vocabulary import Matches, Vocabulary, vocabulary_of
from levelsense.atlas.wishes import Wish, wishes_in
from levelsense.facts.atlas import AtlasSearch, Found, Reason
from levelsense.level.revision import Revision
from levelsense.models.embedder import Embedder

_NO_VIEWS = (
    "notes, names, rooms and terrain, but no views: "
    "there is no atlas until the user runs levelsense atlas build"
)
_LEAST_MET = 0.52  # of the query's weight
_LEAST_OF_THE_BEST = 0.6
_CANDIDATES = 3000
_SURE = 0.6  # the strength from which a word's own matches will do


def search_text(level: Revision, text: str, limit: int = 5) -> AtlasSearch:
    index, model = shelf_of(level).index(), embedder_or_why_not()
    embedder = None if isinstance(model, str) else model
    notes = NoteSearch(level)
    search = AtlasSearch(results=notes.found(text, embedder, limit), by="text", notes=len(notes))
    if index is None:
        from levelsense.atlas.by_clues import add_by_clues

        add_by_clues(level, search, text, limit)
        search.remarks.append(_NO_VIEWS)
    else:
        search.viewpoints, search.is_out_of_date = len(index), is_out_of_date(level, index)
        views = _ViewSearch(level, index, notes, text, embedder) if len(index) else None
        search.results += views.found(limit, search.results) if views else []
        if views and not search.results:
            for each in views.demands:
                if each.wish and not each.is_unwanted:
                    unmet = search.changed if len(each.labels) else search.absent
                    (search.apart if each.is_met_anywhere else unmet).append(each.text[:40])
    search.results = sorted(search.results, key=lambda each: -each.score)[:limit]
    used = {reason.source for each in search.results for reason in each.reasons}
    sources = {"description": "descriptions", "caption": "model_labelled"}
    search.enrichment = sorted({sources.get(e, e) for e in used & {*sources, "model_labelled"}})
    if isinstance(model, str) and not search.results:
        search.remarks.append(f"words only, with no text model: {model}")
    return search


class _ViewSearch:
    def __init__(
        self, level: Revision, index: Index, notes: NoteSearch, text: str, embedder: Embedder | None
    ) -> None:
        self._level, self._index = level, index
        self._vocabulary = vocabulary = vocabulary_of(level, index)
        wishes = wishes_in(text, vocabulary.whole.reader)
        self.demands = scoring.demands_of(
            vocabulary, wishes, _matches(vocabulary, wishes, embedder)
        )
        self._noted: list[tuple[Array, list[str]] | None] = []
        self._values = []
        for demand in self.demands:
            scoring.meet(
                index, demand, None if demand.is_unwanted else _current_spots(level, index)
            )
            assert demand.values is not None
            self._noted.append(noted := notes.near(index, demand.text) if demand.wish else None)
            values = np.maximum(demand.values, 0.8 * (noted[0] >= 0)) if noted else demand.values
            scoring.weigh(demand, values)
            if demand.wish is None:  # a relation holds or does not, however small it looks
                values = (values > 0) * (0.8 + 0.2 * values)
            self._values.append(values)

    def _scores(self) -> Array:
        scores, met = np.zeros((2, len(self._index)), np.float32)
        if total := sum(each.weight for each in self.demands):
            for demand, values in zip(self.demands, self._values, strict=True):
                scores += np.float32(demand.weight / total) * values
                met += np.float32(demand.weight / total) * (values > 0)
        elif self.demands:  # it only rules things out
            scores[:] = met[:] = _LEAST_MET + 0.01
        for demand, values in zip(self.demands, self._values, strict=True):
            if demand.is_unwanted:
                met *= values == 0
        return scores * (met >= _LEAST_MET)

    def _are_clear(self, points: Array, reach: float) -> Array:
        """Of what is unwanted, which a view may have its back to."""
        index, are_clear = self._index, np.ones(len(points), bool)
        for demand in self.demands:
            if demand.is_unwanted and len(demand.labels) and len(points):
                from scipy.spatial import KDTree

                starts, is_one = index.label_starts, np.zeros(len(index.spheres), bool)
                for label in demand.labels.tolist():
                    is_one[index.spots[starts[label] : starts[label + 1]]] = True
                things = index.spheres[is_one & (index.spot_keys > 0), :3]
                least = reach if demand.wish else 0.01
                are_clear &= np.isinf(KDTree(things).query(points, distance_upper_bound=least)[0])
        return are_clear

    def found(self, limit: int, notes: list[Found]) -> list[Found]:
        scores = self._scores()
        fitting = np.flatnonzero(scores > _LEAST_OF_THE_BEST * scores.max())
        views = fitting[top(scores[fitting], _CANDIDATES)]
        spots = self._spots(views)
        poses = self._index.poses[views]
        spheres = np.column_stack([poses[:, 3:6], np.full(len(views), self._index.spacing)])
        spheres[spots >= 0] = self._index.spheres[spots[spots >= 0]]
        nearest = min(self._index.spacing, 6.0)
        is_left, results = self._are_clear(spheres[:, :3], nearest), list[Found]()
        for note in notes:
            if note.note and note.note.position:
                is_left &= lengths(spheres[:, :3] - note.note.position) > nearest
        while is_left.any() and len(results) < limit:
            at = int(is_left.argmax())
            results.append(self._found(int(views[at]), int(spots[at]), float(scores[views[at]])))
            offsets = (spheres[:, :3] - spheres[at, :3]) * (1, 1, 2)  # a storey is another place
            is_left &= lengths(offsets) > np.maximum(spheres[:, 3], max(spheres[at, 3], nearest))
            is_left &= lengths(poses[:, :3] - poses[at, :3]) > nearest / 3
        return results

    def _spots(self, views: Array) -> Array:
        """Each view's place is that of the most telling thing that it has, or -1."""
        spots = np.full(len(views), -1)
        for demand in sorted(
            self.demands,
            key=lambda d: (d.wish is None or d.wish.is_thing, d.wish is None, d.weight),
        ):
            assert demand.values is not None and demand.postings is not None
            has = (demand.values[views] > 0) & (not demand.is_unwanted)
            spots[has] = self._index.spots[demand.postings[views[has]]]
        return spots

    def _found(self, view: int, spot: int, score: float) -> Found:
        reasons, lacks = [], []
        for demand, values, noted in zip(self.demands, self._values, self._noted, strict=True):
            assert demand.values is not None
            if demand.is_unwanted:
                reasons.append(Reason(f"no {demand.text}", "mask", "none in view or close by"))
            elif not values[view]:
                lacks.append(demand.text[:60])
            elif noted and values[view] > demand.values[view]:
                reasons.append(Reason(demand.text, "note", noted[1][noted[0][view]]))
            else:
                reasons.append(self._reason(demand, view))
        camera, shows = self._index.pose(view).camera(), self._index.summaries[view]
        said = "; ".join(
            f"{each.word}{' ~ ' if each.is_by_meaning else ': '}{each.match}"
            + f" ({each.source})" * (each.source != "asset")
            for each in reasons
        )
        found = found_at(self._level, camera, f"{said}. In view: {shows}", score)
        found.viewpoint, found.reasons, found.lacks, found.shows = view, reasons, lacks, shows
        found.target = (self._index.spot_handles[spot] or None) if spot >= 0 else None
        return found

    def _reason(self, demand: Demand, view: int) -> Reason:
        assert demand.postings is not None
        label = int(np.searchsorted(self._index.label_starts, demand.postings[view], "right")) - 1
        at = int((demand.labels == label).argmax())
        if (text := demand.texts[at]) < 0:
            _, relation, subject, anchor = self._index.labels[label]
            return Reason(demand.text, "relation", f"{subject} {relation} {anchor}"[:100])
        source, words = self._vocabulary.sources[text], self._vocabulary.texts[text][:100]
        return Reason(demand.text, source, words, bool(demand.are_by_meaning[at]))


def _matches(
    vocabulary: Vocabulary, wishes: list[Wish], embedder: Embedder | None
) -> list[Matches]:
    matches = [vocabulary.by_words(each) for each in wishes]
    unsure = [
        at
        for at, wish in enumerate(wishes)
        if matches[at].strengths.max(initial=0) < _SURE
        and (wish.is_thing or not (wish.term.kind or wish.style))
    ]
    if embedder and unsure:
        asked = embedder.vectors([wishes[at].text for at in unsure])
        for at, likeness in zip(unsure, vocabulary.phrases.likeness(embedder, asked), strict=True):
            own, meant = (
                matches[at].strengths,
                vocabulary.by_meaning(wishes[at], likeness).strengths,
            )
            matches[at] = Matches(
                np.maximum(own, meant), matches[at].are_by_meaning | (meant > own)
            )
    return matches


def _current_spots(level: Revision, index: Index) -> Array | None:
    """So that nothing is found where an edit has taken it away. None while all are current."""
    if not is_out_of_date(level, index):
        return None
    if "current_spots" not in vars(index):
        keys = np.append(keys_of(level).objects, np.uint64(0))
        vars(index)["current_spots"] = np.isin(index.spot_keys, keys)
    return vars(index)["current_spots"]
