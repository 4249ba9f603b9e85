"""One object, or one thing without pixels."""

import json
from collections.abc import Iterator

from levelsense.arrays import Point
from levelsense.facts.front import GUESSED
from levelsense.facts.things import FixtureDetail, Native, ObjectDetail, Placed
from levelsense.gsdl.document import Document, Line, Statement, say
from levelsense.gsdl.values import Names, Number, Portion, Pose, Text, Value, fields
from levelsense.level.descriptions import source_of
from levelsense.phrasing import measures
from levelsense.phrasing.paging import Request, shortened

_MOST_NAMED = 12


def pose(thing: Placed) -> list[Line]:
    where = Pose(measures.point(thing.position), measures.heading(thing.yaw, 1))
    return [say(thing.handle, "pose", where), say(thing.handle, "bound", measures.size(thing.size))]


def means_line(subject: str, text: str, described_by: str | None, most: int = 120) -> Statement:
    author = fields(by="model") if described_by == "model" else None
    return say(subject, "means", measures.prose(text, most), author)


def fixture_line(fixture: FixtureDetail) -> list[Line]:
    is_endless = fixture.type in ("sun", "sky")
    intensity = None
    if fixture.intensity is not None:
        intensity = measures.significant(fixture.intensity, 3, most_digits=2)
    details = fields(
        at=None if is_endless else measures.point(fixture.position),
        size=fixture.bounds and measures.extent(fixture.bounds),
        heading=None if fixture.heading is None else measures.heading(fixture.heading),
        pitch=None if fixture.pitch is None else measures.degrees(fixture.pitch),
        angle=None if fixture.angle is None else measures.degrees(fixture.angle),
        color=fixture.color and Text(_hex(fixture.color)),
        intensity=intensity,
        unit=fixture.intensity_unit,
        range=None if fixture.range is None else measures.length(fixture.range),
    )
    kind = "_".join(filter(None, (fixture.type, fixture.kind)))
    return [say(fixture.handle, "is", kind, details if details.values else None)]


def _hex(linear: Point) -> str:
    return "#" + "".join(f"{round(255 * min(max(part, 0), 1) ** (1 / 2.2)):02x}" for part in linear)


def _native(handle: str, native: Native) -> Statement:
    details = fields(
        frame=Text(f"{native.engine}, {native.axes}"),
        id=measures.prose(native.id, 400),
        pivot=measures.point(native.pivot, unit=""),
        centre=measures.point(native.position, unit=""),
    )
    return say(handle, "native", details)


def phrase_fixture(fixture: FixtureDetail, request: Request) -> Iterator[Document]:
    yield Document([*fixture_line(fixture), _native(fixture.handle, fixture.native)])


def _front(thing: ObjectDetail) -> Line:
    """Said even where it is unknown, or the yaw would be taken for it."""
    facing = fields(faces=thing.faces or "unknown", by=thing.front_from)
    words = GUESSED if thing.front_from == "convention" else "yaw is not its facing"
    return say(thing.handle, "direction", facing, Text(words))


def phrase_object(thing: ObjectDetail, request: Request) -> Iterator[Document]:
    handle, materials = thing.handle, thing.materials[:_MOST_NAMED]
    path = measures.prose(thing.asset_path) if thing.asset_path else None
    collision = "collider" if thing.has_collider else "own_triangles"
    meaning: list[Line] = []
    header: dict[str, Value] = {}
    if thing.description and thing.described_by:
        meaning = [means_line(thing.asset, thing.description, thing.described_by, 600)]
        header = {"enrichment": Names((source_of(thing.described_by),))}
    lines = [
        *pose(thing),
        _front(thing),
        say(handle, "bbox", measures.box(thing.bounds, 2)),
        say(handle, "pivot", measures.point(thing.pivot)),
        say(handle, "asset", thing.asset, fields(count=Number(thing.asset_count), path=path)),
        *meaning,
        say(handle, "triangles", Number(thing.triangles)),
        say(handle, "collision", collision if thing.collides else "none"),
        _native(handle, thing.native),
    ]
    if materials:
        cut = Portion(len(materials), len(thing.materials))
        lines.append(
            say(
                handle,
                "materials",
                measures.names(materials),
                cut if cut.part < cut.whole else None,
                fields(guessed=measures.names(thing.guessed[:_MOST_NAMED]))
                if thing.guessed
                else None,
            )
        )
    if thing.groups:
        lines.append(say(handle, "in", measures.names(thing.groups[-_MOST_NAMED:])))
    if thing.extras:
        lines.append(
            say(handle, "extras", measures.prose(json.dumps(thing.extras, ensure_ascii=False), 400))
        )
    yield from (Document(draft.body, header) for draft in shortened(handle, lines))
