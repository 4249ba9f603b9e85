"""What the subject of a superlative stands for: objects, groups, rooms or openings."""

import sys

import numpy as np

from levelsense.arrays import Array, centred_in
from levelsense.catalog.how import How
from levelsense.catalog.superlatives import Superlative
from levelsense.errors import ArgumentError
from levelsense.facts.ranking import Ranked, rank_objects, rank_sets
from levelsense.facts.triangles import rank_by_triangles
from levelsense.level.revision import Revision
from levelsense.places.called import objects_called
from levelsense.places.loose import loosely_called, unnamed_buildings
from levelsense.places.phrases import ANYTHING, Phrase
from levelsense.places.questions import run_phrase
from levelsense.places.remarks import remark
from levelsense.places.resolve import Place, resolve
from levelsense.places.traces import groups_called
from levelsense.scene.handles import WHOLE_LEVEL
from levelsense.spatial.extent import Part
from levelsense.spatial.survey import survey_of

_MOST_GROUPS = 256
_ALL_OVER = 0.7  # of the level's width and depth
_BY_SHAPE = ("room", "corridor", "cave", "yard", "doorway", "entrance")
_OF_SPACE = ("room", "space", "area", "place", "opening", "doorway", "entrance", "passage")


def find_extreme(
    level: Revision, asked: Superlative, place: Place, phrase: Phrase | None
) -> Ranked | None:
    """Among those that `phrase` holds for. None where nothing is called so."""
    called = objects_called(level, asked.what).things
    # A `Door_Handle` must not win as the smallest door.
    rows = called.rows[called.ways != How.MODIFIER]
    is_of_boxes = not asked.is_of_triangles
    if (
        is_of_boxes
        and not phrase
        and (not len(rows) or asked.what.casefold().removesuffix("s") in _OF_SPACE)
    ):
        from levelsense.facts.room_ranking import rank_spaces

        if found := rank_spaces(level, asked, place):
            return found
        if not len(rows) and (groups := _groups(level, asked.what, place)):
            return rank_sets(asked, groups)
    if not len(rows) and not len(rows := _stand_ins(level, asked.what)):
        return None
    if place.handle != WHOLE_LEVEL:
        rows = np.intersect1d(rows, place.rows(level.scene), assume_unique=True)
    if is_choosy := is_of_boxes and asked.what == ANYTHING:
        rows = rows[~np.isin(survey_of(level).parts[rows], (Part.GROUND, Part.BACKDROP))]
    rank = rank_objects if is_of_boxes else rank_by_triangles
    found = rank(level, asked, _related(level, phrase, rows) if phrase else rows)
    found.measure.rule += "; ground and sky are left out" * is_choosy
    if is_choosy and found.total and not asked.is_of_pairs:
        winner, spans = found.matches.first(1)[0], np.ptp(survey_of(level).box[:, :2], axis=0)
        if winner.size and (np.sort(winner.size[:2]) > _ALL_OVER * np.sort(spans)).all():
            remark(f"{winner.handle} is taken as one thing, but spans the level and may be many")
    if phrase:
        found.what = f"{asked.what} {phrase.relation} {phrase.anchor}"
    return found


def _stand_ins(level: Revision, what: str) -> Array:
    if loose := loosely_called(level, what):
        remark(loose.remark)
        return loose.rows
    if len(blocks := unnamed_buildings(level, what)):
        remark(f"nothing is called {what!r}, so this ranks unnamed blocks of that size")
    return np.sort(blocks)


def find_by_shape(level: Revision, what: str, place: Place) -> Ranked | None:
    """All the rooms or doorways, the largest first. None for other words, or with none."""
    if what.casefold().removesuffix("s") not in _BY_SHAPE:
        return None
    from levelsense.facts.room_ranking import rank_spaces

    found = rank_spaces(level, Superlative("largest", what, sys.maxsize), place)
    return found if found and found.total else None


def _related(level: Revision, phrase: Phrase, rows: Array) -> Array:
    return np.sort(run_phrase(level, phrase, rows, phrase.limit or 1)[1].pairs.a)


def _groups(level: Revision, what: str, place: Place) -> list[Place]:
    if len(sites := groups_called(level, what)) > _MOST_GROUPS:
        raise ArgumentError(
            f"{len(sites)} groups are called {what!r}; {_MOST_GROUPS} can be ranked"
        )
    groups = [resolve(level, level.scene.sites.handles.handle(each)) for each in sites]
    if not groups or place.handle == WHOLE_LEVEL:
        return groups
    return [groups[at] for at in centred_in(np.array([e.centre for e in groups]).T, place.box)]
