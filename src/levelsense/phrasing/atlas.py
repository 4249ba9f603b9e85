"""What a search of the atlas found, and what a stored viewpoint shows."""

from collections.abc import Iterator, Sequence

from levelsense.facts.atlas import AtlasSearch, Found, Shown, StoredView
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Names, Number, Portion, Text, Value, fields
from levelsense.phrasing import measures
from levelsense.phrasing.notes import note_lines
from levelsense.phrasing.paging import Request
from levelsense.scene.handles import shown

_NAMED = 4
_STALE = "the level has changed since the atlas was built; levelsense atlas build updates it"


def in_brief(table: Sequence[Shown], pixels: int) -> str:
    """The assets that fill most of a view."""
    totals: dict[str, int] = {}
    for row in table:
        totals[row.asset] = totals.get(row.asset, 0) + row.pixels
    largest = sorted(totals.items(), key=lambda item: -item[1])[:_NAMED]
    return ", ".join(f"{shown(name[:40])} {measures.share(own, pixels)}" for name, own in largest)


def phrase_search(search: AtlasSearch, request: Request) -> Iterator[Document]:
    header: dict[str, Value] = {}
    if search.enrichment:
        header["enrichment"] = Names(tuple(search.enrichment))
    remarks = [_STALE] * search.is_out_of_date + search.remarks
    closing = [say("atlas", "checked", Text(each)) for each in remarks]
    if not (count := len(search.results)):
        if search.by == "text" and not search.viewpoints:
            words = f"{request.call('capture_view')} shows what has no name of its own"
            closing.append(say("atlas", "next", Text(words)))
        yield Document([_nothing(search), *closing], header)
    for kept in range(count, 0, -1):
        lines = [
            line
            for rank, each in enumerate(search.results[:kept], 1)
            for line in _lines(rank, each)
        ]
        cut = [say("atlas", "cut", Portion(kept, count), Text("places"))] * (kept < count)
        yield Document([*lines, *cut, *closing], header)


def _nothing(search: AtlasSearch) -> Line:
    details = fields(
        **{
            "absent" if search.viewpoints else "unnamed": measures.names(search.absent)
            if search.absent
            else None
        },
        changed_since_the_build=measures.names(search.changed) if search.changed else None,
        present=measures.names(search.apart) if search.apart else None,
        viewpoints=Number(search.viewpoints),
        notes=Number(search.notes) if search.by == "text" else None,
    )
    words = "no place fits" if search.by == "text" else "not found: no view of this level fits it"
    if search.by == "text" and not search.viewpoints:
        words += " by name; the shapes of objects were not searched"
    return say("atlas", "none", Text(words), details)


def _lines(rank: int, found: Found) -> Iterator[Line]:
    subject = f"place_{rank}"
    details = fields(
        target=found.target,
        score=Number(found.score, 2) if found.confidence is None else None,
        confidence=None if found.confidence is None else Number(found.confidence, 2, "", True),
        lacks=measures.names(found.lacks) if found.lacks else None,
    )
    words = "a note" if found.note else found.text
    yield say(subject, "matched", measures.prose(words, 360), details)
    if found.note:
        yield from note_lines(found.note)
    if found.eye and found.look_at and found.fov and found.native:
        pose = fields(
            eye=measures.point(found.eye),
            look_at=measures.point(found.look_at),
            fov=measures.degrees(found.fov),
        )
        yield say(subject, "camera", pose)
        if rotation := found.native.rotation:
            theirs = fields(
                frame=Text(f"{found.native.engine}, {found.native.axes}"),
                location=measures.point(found.native.eye, 0, unit=""),
                pitch=measures.degrees(rotation.pitch),
                yaw=measures.degrees(rotation.yaw),
            )
            yield say(subject, "native", theirs)


def phrase_stored_view(view: StoredView) -> Document:
    subject = f"viewpoint_{view.number}"
    pose = fields(
        eye=measures.point(view.eye),
        look_at=measures.point(view.look_at),
        fov=measures.degrees(view.fov),
    )
    lines: list[Line] = [say(subject, "camera", pose)]
    for row in view.table:
        details = fields(asset=row.asset, where=row.where, distance=measures.length(row.distance))
        lines.append(say(row.handle, "pixels", measures.share(row.pixels, view.pixels), details))
    if view.sky_pixels:
        lines.append(say("sky", "pixels", measures.share(view.sky_pixels, view.pixels)))
    if view.objects > len(view.table):
        lines.append(say(subject, "cut", Portion(len(view.table), view.objects), Text("objects")))
    if view.caption:
        lines.append(say(subject, "opinion", measures.prose(view.caption, 400)))
    return Document(lines)
