"""The refusal of a name that is no one place, with places that can be given in its stead."""

from itertools import chain, islice

import numpy as np

from levelsense.arrays import Array, box_around
from levelsense.catalog.query import is_copied_name
from levelsense.catalog.similar import similar_names
from levelsense.catalog.superlatives import superlative_in
from levelsense.errors import ArgumentError, nearest
from levelsense.gsdl.values import encode
from levelsense.level.revision import Revision
from levelsense.places.called import catalog_of, objects_called
from levelsense.places.loose import loosely_called, shortened
from levelsense.places.spelling import spell_box
from levelsense.places.traces import groups_called, indexes_of, with_parts_called

_MOST = 5
MERGED = 5  # objects; a level of so few has its things merged into them


def unknown(level: Revision, text: str) -> ArgumentError:
    scene, spelt = level.scene, text.casefold()
    for lost in scene.skipped:
        if lost.name.casefold() == spelt:
            return ArgumentError(f"{text!r} is in the file but was not loaded: {lost.reason}")
    assets = [at for at, asset in enumerate(scene.assets) if asset.name.casefold() == spelt]
    if len(rows := np.flatnonzero(np.isin(scene.objects.assets, assets))):
        return ArgumentError(
            f"{text!r} is an asset and not one object; its objects are {_choices(level, rows)}"
        )
    if len(rows := objects_called(level, text).things.rows if text.strip() else rows):
        return ArgumentError(
            f"{text!r} counts {len(rows)} objects; give one handle, such as {_choices(level, rows)}"
            if len(rows) > 1 and text.islower()
            else f"nothing is called {text!r}; the nearest names are {_choices(level, rows)}"
        )
    if superlative_in(text):
        return ArgumentError(f"{text!r} is no name; find what={text!r} gives the handle to use")
    if loose := loosely_called(level, text):
        return ArgumentError(f"{loose.remark}; give one handle: {_choices(level, loose.rows)}")
    if short := shortened(level, text):
        rows = objects_called(level, short.head).things.rows
        return ArgumentError(
            f"nothing is called {text!r}; {short.head!r} alone counts {len(rows)}, and nothing "
            f"says that any is {short.dropped!r}: {_choices(level, rows)}"
        )
    names = nearest(text, chain(scene.objects.handles.names, scene.sites.handles.names), 0.65)
    near = ", ".join(map(encode, list(dict.fromkeys([*names, *_like(level, text)]))[:_MOST]))
    advice = f"the nearest names are {near}" if near else "no name is near it"
    if is_copied_name(text) or not text.strip():
        rest = "find searches by word; a place can also be a point x,y,z or a box x0..x1,y0..y1"
    else:
        rest = _traces(level, text) or _absence(level)
    return ArgumentError(f"nothing is called {text!r}; {advice}. {rest}")


def _traces(level: Revision, text: str) -> str | None:
    """What `find` would list, though it counts no object."""
    scene, indexes = level.scene, indexes_of(level)
    sites = [*indexes.fixtures.matching(text), *groups_called(level, text)]
    traces = {
        "Groups or things without pixels bear the word": map(scene.sites.handles.handle, sites),
        "These have a part called so": map(
            scene.objects.handles.handle, with_parts_called(level, text)
        ),
        "In the file, but not loaded or not drawn": (
            index.names[each]
            for index in (indexes.lost, indexes.undrawn)
            for each in index.matching(text)
        ),
    }
    for sort, names in traces.items():
        if some := ", ".join(map(encode, islice(names, _MOST))):
            return f"{sort}: {some}"
    return None


def _absence(level: Revision) -> str:
    """As much as `find` would say, so that it need not be asked."""
    objects = level.scene.objects
    if len(objects) <= MERGED:
        return "Things may be merged into its few meshes; take points from capture_view mode=plan"
    nameless = np.count_nonzero(catalog_of(level).are_nameless[objects.assets])
    return (
        f"find counts 0 too: names, synonyms and tags of all {len(objects)} objects were searched, "
        "not shapes" + f"; {nameless} have no telling name" * bool(nameless)
    )


def _choices(level: Revision, rows: Array) -> str:
    objects = level.scene.objects
    examples = ", ".join(encode(objects.handles.handle(row)) for row in rows[:_MOST])
    low, high = 10 * box_around(objects.bounds, rows)
    box = spell_box(np.stack([np.floor(low), np.ceil(high)]) / 10 + 0.0)
    return examples + f"; all {len(rows)} are in the box {box}" * (len(rows) > 1)


def _like(level: Revision, text: str) -> list[str]:
    """An object of each of a few like assets, the likest first."""
    objects, found = level.scene.objects, list[str]()
    assets, firsts = np.unique(objects.assets, return_index=True)
    for mask in similar_names(catalog_of(level).names, text, widely=True):
        found += [objects.handles.handle(row) for row in firsts[mask[assets]][:_MOST]]
    return found
