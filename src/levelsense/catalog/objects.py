"""Weighs all that is known of a level's objects against a query."""

from collections.abc import Callable, Mapping
from functools import cached_property

import numpy as np

from levelsense.arrays import Array
from levelsense.catalog.annotations import (
    Annotations,
    descriptions_in,
    of_assets,
    subject_in,
    tags_of,
)
from levelsense.catalog.entries import Entry
from levelsense.catalog.how import How
from levelsense.catalog.lexicon import Role, lexicon
from levelsense.catalog.matching import NameIndex
from levelsense.catalog.meaning import Meanings
from levelsense.catalog.query import Wanted, readings_of
from levelsense.catalog.reading import Term
from levelsense.catalog.wearing import wearing
from levelsense.scene.columns import Scene

_SHAPES = ("plane", "cube", "block", "cylinder", "sphere")
_SOURCES = {How.TAG: "tags", How.DESCRIPTION: "descriptions", How.MODEL_LABELLED: "model_labelled"}


class Catalog:
    """Arrays have a `How` for each object. `descriptions` are by asset."""

    def __init__(self, scene: Scene, descriptions: Mapping[int, Entry]) -> None:
        self._scene = scene
        # One index for both, so that they agree on the languages in use. Assets come first.
        self.names = NameIndex([each.name for each in scene.assets] + scene.objects.handles.names)
        self._descriptions, self._meanings = descriptions, dict[str, Meanings]()
        written, drafted = (
            of_assets(scene, {a: e.text for a, e in descriptions.items() if e.is_draft is wanted})
            for wanted in (False, True)
        )
        self._of_assets = written, drafted
        annotations = [
            (How.TAG, tags_of(scene)),
            (How.DESCRIPTION, descriptions_in(scene)),
            (How.DESCRIPTION, written),
            (How.MODEL_LABELLED, drafted),
        ]
        self._annotations = [(how, each) for how, each in annotations if each.index.names]
        self._are_nameless = np.array([asset.is_nameless for asset in scene.assets], bool)

    @property
    def sources(self) -> list[str]:
        """Of meaning, beside the names themselves."""
        return ["lexicon", *dict.fromkeys(_SOURCES[how] for how, _ in self._annotations)]

    def meanings(self, key: str) -> Meanings:
        """Of the assets, by their descriptions where they have them."""
        if key not in self._meanings:
            texts = [asset.name for asset in self._scene.assets]
            for asset, entry in self._descriptions.items():
                if not entry.is_draft or self._are_untold[asset]:
                    texts[asset] = subject_in(entry.text)
            self._meanings[key] = Meanings(texts, key)
        return self._meanings[key]

    def mentioning(self, query: str) -> Array:
        """Whether each asset's description has the query's words, in whatever role."""
        found = np.zeros(len(self._scene.assets), bool)
        for each in self._of_assets:
            for head, qualifiers in (
                readings_of(query, self.names.reader) if each.index.names else ()
            ):
                ways = np.maximum.reduce([*map(each.whole.saying, [head, *qualifiers])])
                found[each.owners(ways < How.NONE)] = True
        return found

    @cached_property
    def _are_untold(self) -> Array:
        """The assets whose names do not say what they are."""
        return self._are_nameless | ~self.names.senses.have_heads[: len(self._scene.assets)]

    @cached_property
    def are_plain_shapes(self) -> Array:
        """The assets whose names say nothing, or only from which shape they were modelled."""
        kinds, senses = lexicon().kinds, self.names.senses
        shapes = [senses.just(kinds[each]) for each in _SHAPES if each in kinds]
        return self._are_untold | np.any(shapes, axis=0)[: len(self._scene.assets)]

    @cached_property
    def are_nameless(self) -> Array:
        """The assets that a tool named, and that no person has described."""
        nameless = self._are_nameless.copy()
        nameless[[asset for asset, each in self._descriptions.items() if not each.is_draft]] = False
        return nameless

    def known_by_material(self, query: str) -> Array:
        """Objects that wear a material named after the thing, and whose own names do not say
        otherwise: a wall that wears `Chest_Wood` is no chest, but terrain may be a mountain."""
        readings = [] if "*" in query else readings_of(query, self.materials.reader)
        kind = readings[0].head.kind if readings else None
        if not kind or kind.is_attribute:
            return np.empty(0, np.int64)
        materials = self.materials.fitting(readings[0]) < How.MODIFIER
        is_ground = self.names.senses.just(lexicon().kinds["ground"])[: len(self._scene.assets)]
        may_be = self.are_plain_shapes | (is_ground & (kind.role <= Role.NATURAL))
        rows = np.flatnonzero(may_be[self._scene.objects.assets] & materials.any())
        return rows[wearing(self._scene, rows, materials)] if len(rows) else rows

    @cached_property
    def materials(self) -> NameIndex:
        return NameIndex([material.name for material in self._scene.materials])

    @cached_property
    def sites(self) -> NameIndex:
        return NameIndex(self._scene.sites.handles.names)

    def ways(self, query: str) -> Array:
        literal = self.names.literally(query)
        if NameIndex.is_literal_only(query, literal):
            return self.of_objects(literal)
        readings = readings_of(query, self.names.reader)
        if readings:
            is_aside = self.names.being(readings[0].head) == How.MODIFIER
            literal[is_aside & (literal == How.NAME)] = How.MODIFIER
        # A `chest with iron bands` is no iron chest, and is found by just those words.
        in_clauses = "with" in query.casefold().split()
        fitting = (self._fitting(each, in_clauses=in_clauses) for each in readings)
        return np.minimum.reduce([self.of_objects(literal), *fitting])

    def of_objects(self, ways: Array) -> Array:
        """From a `How` for each of `names`."""
        objects = self._scene.objects
        of_names = ways[len(self._scene.assets) :]
        return np.minimum(ways.take(objects.assets), of_names.take(objects.handles.name_ids))

    def _fitting(self, wanted: Wanted, *, in_clauses: bool) -> Array:
        named = self.of_objects(self.names.being(wanted.head))
        # A tool's `Box001` may be anything, so it is not counted among containers.
        named[(named == How.KIND) & self._are_nameless.take(self._scene.objects.assets)] = How.NONE
        ways = self._or_annotated(named.copy(), lambda each: each.being(wanted.head))
        # A model may take a barrel for a chest, so its word counts only where the name has none.
        if len(drafted := np.flatnonzero(ways == How.MODEL_LABELLED)):
            told = drafted[~self._are_untold[self._scene.objects.assets[drafted]]]
            ways[told] = named[told]
        for term in wanted.qualifiers:
            if len(rows := np.flatnonzero(ways < How.NONE)):
                ways[rows] = np.maximum(ways[rows], self._qualified(term, rows, in_clauses))
        return ways

    def _qualified(self, term: Term, rows: Array, in_clauses: bool) -> Array:
        """Materials and groups tell what a thing is like or where it is, never what it is."""
        named = self.of_objects(self.names.saying(term))
        ways = self._or_annotated(
            named, lambda each: (each.whole if in_clauses else each.index).saying(term) < How.NONE
        )[rows]
        left = np.flatnonzero(np.isin(ways, (How.MODEL_LABELLED, How.NONE)))
        if term.kind and term.kind.may_be_material:
            if (materials := self.materials.saying(term) < How.NONE).any():
                ways[left[wearing(self._scene, rows[left], materials)]] = How.MATERIAL
        elif not term.words[0].isdigit() and not (term.kind and term.kind.is_attribute):
            ways[left[self._in_group(term, rows[left])]] = How.GROUP
        return ways

    def _in_group(self, term: Term, rows: Array) -> Array:
        scene = self._scene
        groups = np.zeros(len(scene.nodes.parents) + 1, bool)  # the last is every root's parent
        named = self.sites.saying(term) < How.NONE
        groups[scene.sites.nodes[named[scene.sites.handles.name_ids]]] = True
        parents, inside = np.append(scene.nodes.parents, -1), np.zeros(len(rows), bool)
        nodes = scene.objects.nodes[rows]
        while named.any() and (nodes >= 0).any():
            inside |= groups[nodes]
            nodes = parents[nodes]
        return inside

    def _or_annotated(self, ways: Array, choose: Callable[[Annotations], Array]) -> Array:
        for how, annotations in self._annotations:
            if (chosen := choose(annotations)).any():
                ways[annotations.objects(chosen) & (ways > how)] = how
        return ways
