"""What a mention means in one level. Where words fit several things, none of them is chosen."""

import re
from collections.abc import Container
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, overlapping
from levelsense.catalog.how import How
from levelsense.catalog.superlatives import Superlative
from levelsense.catalog.words import words_of
from levelsense.errors import ArgumentError
from levelsense.facts.extremes import find_extreme
from levelsense.level.revision import Revision
from levelsense.places.called import catalog_of, objects_called
from levelsense.places.phrases import Phrase
from levelsense.places.resolve import VIEW, by_a_note, look_up, resolve, whole_level
from levelsense.routing.question import SIDE, START, Mention
from levelsense.routing.tokens import Sort

# These are looked up by the tool itself, since that may take a survey of the rooms or an audit.
_DERIVED = re.compile(r"(?i)@\w+|r1|[a-z_]+_(?:[ac]\d{3,}|\d{4,})(?:@.+)?|diffuse_field(?:@.+)?")
_SPACES = re.compile(r"(?i)(?:room|corridor|cave|yard|pit)_\d{4,}")
_MOST_PIECES = 4
_SLACK = np.array([[-0.01], [0.01]])


class Thing(NamedTuple):
    text: str  # a handle where there is just one, and otherwise words for `find`
    many: int = 1
    is_a_place: bool = False  # a group, a room or a box, and no single object
    remark: str = ""
    is_a_piece: bool = False
    is_found: bool = True  # a name that is not is passed on, and the tool gives the nearest


class Things:
    def __init__(self, level: Revision) -> None:
        self.level, self._scene = level, level.scene

    @cached_property
    def words(self) -> Container[str]:
        catalog = catalog_of(self.level)
        return catalog.names.vocabulary | catalog.sites.vocabulary

    def has(self, text: str) -> bool:
        tables = self._scene.objects.handles, self._scene.sites.handles
        return any(len(each.rows(text, exact=False)) for each in tables)

    def is_a_camera(self, text: str) -> bool:
        sites, fixtures = self._scene.sites.handles.rows(text, exact=False), self._scene.fixtures
        return any(each < len(fixtures) and fixtures[each].kind == "camera" for each in sites)

    def fixtures(self, kind: str) -> list[str]:
        handles, fixtures = self._scene.sites.handles, self._scene.fixtures
        return [handles.handle(index) for index, each in enumerate(fixtures) if each.kind == kind]

    def meant(self, mention: Mention) -> Thing:
        text = mention.text
        if mention.sort is Sort.BOX and (side := SIDE.fullmatch(text)):
            return self.side(side["wind"], side["whole"])
        if mention.sort in (Sort.POINT, Sort.BOX):
            return Thing(text, is_a_place=mention.sort is Sort.BOX)
        if mention.sort is Sort.NAME:
            return self._named(text) or self._counted(text, is_a_name=True)
        if text == START and (starts := self.fixtures("player_start")):
            return Thing(starts[0]) if len(starts) == 1 else Thing(START, len(starts))
        if mention.extreme:
            return self._utmost(text, mention.extreme)
        if text in ("camera", "cam"):
            return self.camera()
        if not (mention.is_a_kind and text.endswith("s")) and (named := self._named(text)):
            # `Crate` may be one of `Crate`, `Crate.001` and so on.
            is_a_group = len(self._scene.sites.handles.rows(text, exact=False))
            if is_a_group or not text.islower() or len(self.rows(text)) < 2:
                return named
        called = objects_called(self.level, text).wholes
        # `The table` is the one thing of that name, though desks count as tables.
        if not mention.is_a_kind and len(own := called.rows[called.ways == How.NAME]) == 1:
            said = f"one of {len(called.rows)} that is named {text!r}"
            return self._object(own[0], said * (len(called.rows) > 1))
        if not mention.is_a_kind and (main := self._main_piece(called.rows, text)) is not None:
            return self._object(main, f"main piece of the {text}")._replace(is_a_piece=True)
        return self._counted(text)

    def side(self, wind: str, of: str | None = None) -> Thing:
        from levelsense.places.quarters import part_of_level  # loads numba

        whole = self.meant(Mention(Sort.WORD, of)) if of else Thing("the level")
        # Words for nothing are more often the level's own, as in `the east half of the dungeon`.
        whole = whole if whole.many else Thing("the level")
        said = f"the {wind} of {whole.text}"
        with suppress(ArgumentError):
            if place := part_of_level(self.level, said):
                return Thing(place.handle, is_a_place=True, remark=f"{place.handle} is {said}")
        return whole

    def camera(self) -> Thing:
        """The viewport, where there is one."""
        if self.level.editor or not (cameras := self.fixtures("camera")):
            return Thing(VIEW)
        return Thing(cameras[0]) if len(cameras) == 1 else Thing("camera", len(cameras))

    def centre(self, thing: Thing) -> list[float]:
        return resolve(self.level, thing.text).centre.tolist()

    def rows(self, words: str) -> Array:
        return objects_called(self.level, words).wholes.rows

    def narrowed(self, mention: Mention, relation: str, anchor: Thing) -> Thing:
        """As in `the chest beside the stairs`."""
        thing = self.meant(mention)
        if thing.many < 2 or not anchor.many or not len(rows := self.rows(thing.text)):
            return thing
        from levelsense.places.questions import run_phrase  # loads numba

        with suppress(ArgumentError):
            hits = run_phrase(self.level, Phrase(thing.text, relation, anchor.text), rows, 1)[1]
            said = f"{thing.text} {relation.replace('_', ' ')} {anchor.text}"
            if len(found := np.unique(hits.pairs.a)) == 1:
                return self._object(found[0], said)
            return Thing(said, len(found))
        return thing

    def _main_piece(self, rows: Array, words: str) -> int | None:
        """`Chest_Top` and `Chest_Bot` are one chest, where two `Crate`s in a stack are not."""
        if not 1 < len(rows) <= _MOST_PIECES:
            return None
        objects = self._scene.objects
        names = [
            tuple(w for w in words_of(objects.handles.name(e)) if len(w) > 2 and w.isalpha())
            for e in rows
        ]
        bounds = objects.bounds[rows]
        main = np.ptp(bounds, axis=1).prod(axis=1).argmax()
        if len({*names}) < len(rows) or not overlapping(bounds, bounds[main] + _SLACK).all():
            return None
        said = tuple(words_of(words))  # `Stove` is the stove, though `Counter_Stove` is larger
        return int(rows[names.index(said) if said in names else main])

    def _utmost(self, words: str, superlative: str) -> Thing:
        said = f"{superlative} {words}"
        with suppress(ArgumentError):
            asked, everywhere = Superlative(superlative, words), whole_level(self.level)
            if not (found := find_extreme(self.level, asked, everywhere, None)) or not found.total:
                return Thing(words, 0)
            if found.tied > 1:
                return Thing(said, found.tied)
            handle = found.matches.first(1)[0].handle
            return Thing(handle, is_a_place=not self.has(handle), remark=f"{handle} is the {said}")
        return self._counted(words)

    def _object(self, row: int, said: str = "") -> Thing:
        handle = self._scene.objects.handles.handle(row)
        return Thing(handle, remark=said and f"{handle} is the {said}")

    def _named(self, text: str) -> Thing | None:
        with suppress(ArgumentError):  # many things have that name
            if self.has(text) and (place := look_up(self.level, text)):
                return Thing(
                    place.handle, is_a_place=place.object is None and place.fixture is None
                )
            if _DERIVED.fullmatch(text):
                return Thing(text, is_a_place=text[0] != "@")
            if place := by_a_note(self.level, text):
                return Thing(text, is_a_place=place.object is None)
        return None

    def _counted(self, words: str, *, is_a_name: bool = False) -> Thing:
        if len(rows := self.rows(words)):
            return self._object(rows[0]) if len(rows) == 1 else Thing(words, len(rows))
        handles = self._scene.sites.handles
        sites = np.flatnonzero(
            np.isin(handles.name_ids, catalog_of(self.level).sites.matching(words))
        )
        if len(sites) == 1:
            return Thing(
                handles.handle(sites[0]), is_a_place=bool(sites[0] >= len(self._scene.fixtures))
            )
        if is_a_name and not len(sites):
            return Thing(words, remark=f"nothing in the level is called {words}", is_found=False)
        return Thing(words, len(sites))


def is_a_space(thing: Thing) -> bool:
    return bool(_SPACES.fullmatch(thing.text))
