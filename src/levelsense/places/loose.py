"""What words may stand for where no object is called by them. Whoever uses it must say so."""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, box_around, overlapping
from levelsense.catalog.heads import LINKS
from levelsense.catalog.how import How
from levelsense.catalog.lexicon import lexicon
from levelsense.catalog.query import is_copied_name, readings_of
from levelsense.catalog.reading import Term
from levelsense.catalog.superlatives import superlative_in
from levelsense.gsdl.values import encode
from levelsense.level.revision import Revision
from levelsense.places.called import catalog_of, objects_called
from levelsense.places.traces import groups_called, members_of_group, names_a_site
from levelsense.spatial.extent import Part
from levelsense.spatial.survey import survey_of

_BESIDE = np.array([[-1.0], [1.0]])  # metres round the things that bear a setting's name
_LEAST_BUILDING = (3.0, 3.0, 2.5)  # metres


class Loose(NamedTuple):
    rows: Array
    remark: str
    head: str | None = None  # the shorter words that count them, if any do


class Shortened(NamedTuple):
    head: str
    dropped: str
    is_safe: bool  # the words that were dropped make it no other thing, and choose among none

    @property
    def remark(self) -> str:
        return f"nothing is called '{self.dropped} {self.head}', so this is of any {self.head!r}"


def shortened(level: Revision, words: str) -> Shortened | None:
    """The last noun, where that counts something and the words together do not."""
    if "*" in words or is_copied_name(words) or len(objects_called(level, words).rows):
        return None
    readings = readings_of(words, catalog_of(level).names.reader)
    if (
        not readings
        or not readings[0].qualifiers
        or superlative_in(words)
        or names_a_site(level, words)
    ):
        return None
    (head, qualifiers), spaced = readings[0], words.split()
    noun, dropped = (" ".join(e) for e in (spaced[-len(head.words) :], spaced[: -len(head.words)]))
    is_last = [each.head.words for each in readings_of(noun, catalog_of(level).names.reader)[:1]]
    if is_last != [head.words] or not LINKS.isdisjoint(words.casefold().split()):
        return None
    if not len(rows := objects_called(level, noun).things.rows):
        return None
    return Shortened(noun, dropped, all(_is_idle(level, each, rows) for each in qualifiers))


def _is_idle(level: Revision, term: Term, rows: Array) -> bool:
    """As `kitchen` is, of counters that all stand by what is so called. `red` never is."""
    scene, catalog, word = level.scene, catalog_of(level), " ".join(term.words)
    if term.kind is None:
        return word == "main" and len(rows) == 1
    if (setting := lexicon().kinds["(setting)"]) not in term.kind.wider:
        return False
    if (catalog.of_objects(catalog.names.saying(Term(("",), setting)))[rows] < How.NONE).any():
        return False  # a `Kitchen_Sink` is not the bathroom's
    named = np.flatnonzero(catalog.of_objects(catalog.names.saying(term)) < How.NONE)
    groups = [members_of_group(scene, each) for each in groups_called(level, word)[:64]]
    if not len(there := np.concatenate([named, *groups])):
        return False
    box = box_around(scene.objects.bounds, there) + _BESIDE
    return bool(overlapping(scene.objects.bounds[rows], box).all())


def loosely_called(level: Revision, words: str) -> Loose | None:
    if len(objects_called(level, words).rows):
        return None
    if (short := shortened(level, words)) and short.is_safe:
        return Loose(objects_called(level, short.head).wholes.rows, short.remark, short.head)
    if len(rows := catalog_of(level).known_by_material(words)):
        one = encode(level.scene.objects.handles.handle(rows[0]))
        which = f"all of {one}" if len(rows) == 1 else f"{len(rows)} objects"
        return Loose(rows, f"{words!r} is taken as {which}, by the name of the material")
    return None


def unnamed_buildings(level: Revision, words: str) -> Array:
    """For a word like `house`: objects of that size whose names say nothing, the largest first."""
    catalog, objects = catalog_of(level), level.scene.objects
    kinds = [e.head.kind for e in readings_of(words, catalog.names.reader)[:1] if not e.qualifiers]
    if not (kinds and kinds[0] and kinds[0].name in ("building", "house")):
        return np.empty(0, np.int64)
    rows = np.flatnonzero(
        catalog.are_plain_shapes[objects.assets]
        & (survey_of(level).parts == Part.CONTENT)
        & (objects.sizes >= _LEAST_BUILDING).all(axis=1)
    )
    return rows[np.argsort(-objects.sizes[rows].prod(axis=1), kind="stable")]
