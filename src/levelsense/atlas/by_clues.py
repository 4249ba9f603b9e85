"""Finds places with no atlas: where the things, rooms and landforms of a query are together."""

import numpy as np

from levelsense.arrays import Array, box_gaps, centred_in
from levelsense.atlas.clues import Clue, clues_in
from levelsense.atlas.results import found_at
from levelsense.facts.atlas import AtlasSearch, Found, Reason
from levelsense.level.revision import Revision
from levelsense.view.framing.search import frame

_TOGETHER = 4.0  # metres between two things of one place
_CANDIDATES = 200
_SCORE = 0.8  # of a place that has every word; a note that has them is surer


def add_by_clues(level: Revision, search: AtlasSearch, text: str, limit: int) -> None:
    clues = list(clues_in(level, text))
    wanted = [each for each in clues if not each.is_unwanted]
    search.absent = [each.word[:40] for each in wanted if not len(each.boxes)]
    if not wanted or search.absent:
        return
    # The rarest thing tells most; only with none is the room or the landform itself the place.
    lead = min(wanted, key=lambda each: (each.source != "asset", len(each.boxes)))
    places: list[tuple[float, int, list[int]]] = []
    for at in range(0, len(lead.boxes), len(lead.boxes) // _CANDIDATES + 1):
        nearest = [(at, 0.0) if e is lead else _nearest(e, lead, lead.boxes[at]) for e in clues]
        pairs = zip(clues, nearest, strict=True)
        if all((which >= 0) != clue.is_unwanted for clue, (which, _) in pairs):
            places.append((sum(gap for _, gap in nearest), at, [which for which, _ in nearest]))
    kept: list[Array] = []
    for _, at, which in sorted(places):
        box = lead.boxes[at]
        is_new = lead.source != "asset" or all(box_gaps(box, each) > _TOGETHER for each in kept)
        if is_new and len(kept) < limit:
            kept.append(box)
            search.results.append(_found(level, lead, at, clues, which))
    if not kept:
        search.apart = [each.word[:40] for each in wanted]


def _nearest(clue: Clue, lead: Clue, box: Array) -> tuple[int, float]:
    """Which of the clue's places goes with the box, or -1; and how far off it is."""
    middle = box.mean(axis=0)
    if clue.source == "space":
        holds = ((clue.boxes[:, 0] <= middle) & (middle <= clue.boxes[:, 1])).all(axis=1)
        return (int(holds.argmax()) if holds.any() else -1), 0.0
    if lead.source == "space" and clue.source == "asset":
        held = centred_in(clue.boxes.mean(axis=1).T, box)
        return (int(held[0]) if len(held) else -1), 0.0
    gaps = box_gaps(clue.boxes, box)
    is_close = gaps.min(initial=np.inf) <= _TOGETHER
    return (int(gaps.argmin()), float(gaps.min())) if is_close else (-1, 0.0)


def _found(level: Revision, lead: Clue, at: int, clues: list[Clue], which: list[int]) -> Found:
    reasons = [
        Reason(f"no {clue.word}", clue.source, "none close by")
        if clue.is_unwanted
        else Reason(clue.word, clue.source, clue.place(each)[1])
        for clue, each in zip(clues, which, strict=True)
    ]
    place = lead.place(at)[0]
    said = "; ".join(f"{each.word}: {each.match}" for each in reasons)
    found = found_at(level, frame(level, place).camera, said, _SCORE)
    found.reasons, found.target = reasons, place.handle
    return found
