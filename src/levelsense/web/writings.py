"""Notes and asset descriptions, as the page lists and edits them."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from msgspec import Meta, Struct

from levelsense.arrays import Array, to_point
from levelsense.captions import editing
from levelsense.captions.rows import checked
from levelsense.facts.notes import Noted, noted
from levelsense.level.descriptions import attacher_of, descriptions_of
from levelsense.level.notes import notes_of
from levelsense.places.resolve import resolve
from levelsense.web.studio import Name, Studio

_MOST_ASSETS = 60


class Filter(Struct):
    words: Name = ""


class Thing(Struct):
    handle: Name


class Description(Struct):
    asset: Name
    text: Annotated[str, Meta(max_length=10_000)]


class _Tally(NamedTuple):
    assets: Array
    firsts: Array  # an object of each
    counts: Array


def _tally(assets: Array) -> _Tally:
    return _Tally(*np.unique(assets, return_index=True, return_counts=True))


def notes(studio: Studio, _: None) -> list[Noted]:
    """The newest first, each with all of its text, since an edit starts from that."""
    level, listed = studio.shown, []
    for note in reversed(notes_of(level)):
        listed.append(each := noted(level, note))
        each.text = note.text
    return listed


def assets(studio: Studio, asked: Filter) -> dict[str, Any]:
    """Those whose name or description has every word; the commonest first."""
    level = studio.shown
    scene, descriptions = level.scene, descriptions_of(level)
    placed, firsts, counts = level.remembered(_Tally, lambda: _tally(scene.objects.assets))
    words = asked.words.casefold().split()

    def matches(asset: int) -> bool:
        entry = descriptions.get(asset)
        text = f"{scene.assets[asset].name} {entry.text if entry else ''}".casefold()
        return all(word in text for word in words)

    found = [each for each in np.argsort(-counts, kind="stable") if matches(placed[each])]
    rows = [
        {
            "asset": scene.assets[placed[each]].name,
            "objects": int(counts[each]),
            "example": scene.objects.handles.handle(int(firsts[each])),
            **descriptions.fields(placed[each]),
        }
        for each in found[:_MOST_ASSETS]
    ]
    return {"total": len(found), "assets": rows}


def describe(studio: Studio, asked: Description) -> None:
    level = studio.refreshed()
    asset = editing.asset_called(level, asked.asset)
    editing.save(level, [attacher_of(level).entry(asset, checked(asked.text), None)])


def thing(studio: Studio, asked: Thing) -> dict[str, Any]:
    """Any place. One object, or a finding about one, has an asset to describe."""
    level, scene = studio.shown, studio.shown.scene
    place = resolve(level, asked.handle)
    rows, box = np.empty(0, int) if place.members is None else place.members, place.closed_box
    facts = {
        "objects": len(rows),
        "position": to_point(place.centre),
        "extent": to_point(box[1] - box[0]),
    }
    if len(rows) != 1:
        return facts
    asset = scene.objects.assets[rows[0]]
    own = {"asset": scene.assets[asset].name, "id": scene.source_id(rows[0])}
    return facts | own | descriptions_of(level).fields(asset)
