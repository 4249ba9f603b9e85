"""The one thing that plain words mean, where nothing has them as its handle."""

import re

import numpy as np

from levelsense.arrays import Array, box_around
from levelsense.catalog.superlatives import TIED, box_measure, superlative_in
from levelsense.errors import ArgumentError
from levelsense.gsdl.values import encode
from levelsense.level.revision import Revision
from levelsense.places.called import objects_called
from levelsense.places.loose import loosely_called
from levelsense.places.place import Place, of_object, of_set
from levelsense.places.remarks import remark

ARTICLE = re.compile(r"(?:an?|the|some|any|two|both)\s+(?:two\s+)?", re.IGNORECASE)
PLAIN_WORDS = re.compile(r"[a-z ]+")
_SKIN = 0.1  # of a thing's size: how far outside its box the centre of its door may be


def by_words(level: Revision, text: str) -> Place | None:
    """An asset with one object, words that count one thing, or a superlative with one winner."""
    scene, spelt = level.scene, text.casefold()
    assets = [at for at, each in enumerate(scene.assets) if each.name.casefold() == spelt]
    if assets and not PLAIN_WORDS.fullmatch(text):
        rows = np.flatnonzero(np.isin(scene.objects.assets, assets))
        return of_object(scene, int(rows[0])) if len(rows) == 1 else None
    if not PLAIN_WORDS.fullmatch(text):
        return None
    if len(rows := one_thing(level, text)):
        return of_object(scene, int(rows[0])) if len(rows) == 1 else of_set(scene, text, rows)
    return _utmost(level, text) or _loosely(level, text)


def _loosely(level: Revision, text: str) -> Place | None:
    if not (loose := loosely_called(level, text)):
        return None
    rows = one_thing(level, loose.head) if loose.head else loose.rows
    if not len(rows) or (len(rows) > 1 and not loose.head):
        return None
    remark(loose.remark)
    scene = level.scene
    return of_object(scene, int(rows[0])) if len(rows) == 1 else of_set(scene, text, rows)


def one_thing(level: Revision, words: str) -> Array:
    """Its objects, with the parts that bear its name; none, unless the words count just one."""
    called, bounds = objects_called(level, words), level.scene.objects.bounds
    if len(called.things.rows) != 1:
        return called.rows[:0]
    low, high = box_around(bounds, called.wholes.rows)
    offsets = np.abs(bounds[called.rows].mean(axis=1) - (low + high) / 2)
    return called.rows[(offsets <= (0.5 + _SKIN) * (high - low) + 1e-6).all(axis=1)]


def _utmost(level: Revision, text: str) -> Place | None:
    asked, objects = superlative_in(text), level.scene.objects
    if not asked or asked.is_of_pairs or asked.limit or asked.what == "*":
        return None
    rows = objects_called(level, asked.what).things.rows
    if not len(rows) or not (
        found := box_measure(asked, objects.bounds[rows], objects.sizes[rows])
    ):
        return None
    merits = found.values * asked.sign
    best = rows[merits >= merits.max() - TIED * (1 if found.unit == "m" else abs(merits.max()))]
    if len(best) > 1:
        examples = ", ".join(encode(objects.handles.handle(row)) for row in best[:5])
        raise ArgumentError(f"{len(best)} tie as {text!r}; give one handle, such as {examples}")
    return of_object(level.scene, int(best[0]))


def namesakes(level: Revision, text: str) -> str | None:
    """A warning, where a word is the handle of something unseen, and also names drawn things."""
    scene, handles = level.scene, level.scene.objects.handles
    text = text[article.end() :] if (article := ARTICLE.match(text)) else text
    if not (scene.fixtures and text.replace(" ", "").isalpha()) or len(
        handles.rows(text, exact=True)
    ):
        return None
    sites = scene.sites.handles.rows(text, exact=True)
    if not len(sites) and not len(handles.rows(text, exact=False)):
        sites = scene.sites.handles.rows(text, exact=False)
    if len(sites) != 1 or sites[0] >= len(scene.fixtures):
        return None
    if not len(rows := objects_called(level, text).things.rows):
        return None
    rows = rows[np.argsort(-scene.objects.sizes[rows].prod(axis=1), kind="stable")]
    drawn = " or ".join(encode(handles.handle(row)) for row in rows[:3])
    return (
        f"{text!r} is the handle of an invisible {scene.fixtures[sites[0]].kind}, which this is "
        f"about; for a drawn thing, ask again with {drawn}"
    )
