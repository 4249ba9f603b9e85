"""What changed since an older file, like changes together."""

from collections.abc import Iterator
from typing import Any

from levelsense.arrays import Point
from levelsense.facts.change_table import Change, ChangeGroup
from levelsense.facts.changes import Changes
from levelsense.facts.fixture_changes import FixtureChange
from levelsense.facts.listing import Listing
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Class, Number, Portion, Size, Text, Value, Vector, fields
from levelsense.phrasing import measures
from levelsense.phrasing.paging import Request, page_of
from levelsense.scene.handles import shown

_SUBJECT = "level"
_MOST_MATERIALS = 3
_MOST_SAMPLED = 300  # rows that are tried for their width


def phrase_changes(changes: Changes, request: Request) -> Iterator[Document]:
    counts = {kind: count for kind, count in changes.counts.items() if count}
    totals = fields(
        since=measures.prose(changes.against, 60),
        within=changes.region and measures.prose(changes.region, 80),
        objects_before=Number(changes.objects[0]),
        now=Number(changes.objects[1]),
        unchanged=Number(changes.unchanged),
        renumbered=Number(changes.renumbered) if changes.renumbered else None,
    )
    essential = [
        say(_SUBJECT, "changed", measures.tally(counts) if counts else "nothing", totals),
        *_doubts(changes),
    ]
    if not counts:
        compared = "names, places, turns, sizes, shapes, materials and lights are all the same"
        yield Document([*essential, say(_SUBJECT, "none", Text(compared))])
        yield Document(essential)
        return
    parts: tuple[Listing[Any], ...] = changes.groups, changes.lights, changes.fixtures

    def row(index: int) -> list[Line]:
        for part in parts:
            if index < len(part):
                break
            index -= len(part)
        (each,) = part.page(index + 1, 1)
        return [_group(each) if isinstance(each, ChangeGroup) else _fixture(each)]

    def widest() -> int:
        sample = range(0, count, count // _MOST_SAMPLED + 1)
        return max(sample, key=lambda index: len(row(index)[0].text.encode()))

    count = sum(map(len, parts))
    _, lines = page_of(
        request, _SUBJECT, Listing(range(count), row, widest), list, Document(essential)
    )
    if any(not each.is_uniform for each in changes.groups.first(_MOST_SAMPLED)):
        yield Document(
            [
                *essential,
                *lines,
                say(_SUBJECT, "next", Text("the same call with lod=0 lists each object")),
            ]
        )
    yield Document([*essential, *lines])
    yield Document([*essential, say(_SUBJECT, "cut", Text("the rest is over the budget"))])


def _doubts(changes: Changes) -> list[Line]:
    lines: list[Line] = []
    if changes.older_incomplete:
        lost = changes.older_incomplete.partition(";")[0]
        lines.append(
            say(
                "older",
                "skipped",
                Text(f"{lost}; a missing part looks added, and a missing texture is not compared"),
            )
        )
    if changes.is_incomplete and changes.counts["removed"]:
        lines.append(say(_SUBJECT, "skipped", Text("what was not loaded looks removed")))
    if changes.units[0] != changes.units[1] and changes.counts["scaled"]:
        older, level = (measures.significant(unit, 2, "m") for unit in changes.units)
        lines.append(say("older", "source", fields(unit=older, level_unit=level)))
    return lines


def _offset(offset: Point | None) -> Vector | None:
    if offset is None or not any(offset):
        return None
    return measures.point(offset, 2 if max(map(abs, offset)) >= 0.05 else 3)


def _angle(angle: float | None) -> Number | None:
    return measures.degrees(angle, int(abs(angle) < 10)) if angle else None


def _scale(scale: Point) -> Value:
    factors = tuple(Number(each, 2 if abs(each - 1) > 0.05 else 3) for each in scale)
    return factors[0] if len(set(map(str, factors))) == 1 else Size(factors)


def _how(change: Change) -> dict[str, Value | None]:
    how: dict[str, Value | None] = {
        "turn": _angle(change.turn),
        "tilt": _angle(change.tilt),
        "scale": change.scale and _scale(change.scale),
        "by_up_to": measures.length(change.amount) if change.amount else None,
        "was": change.was if change.change == "renamed" else None,
        "matched": "by_likeness" if change.is_guess else None,
    }
    if change.materials:
        before, after = map(set, change.materials)
        if before == after:
            how["edited"] = measures.names(sorted(after)[:_MOST_MATERIALS])
        for key, only in ("was", before - after), ("now", after - before):
            how[key] = measures.names(sorted(only)[:_MOST_MATERIALS]) if only else None
    return how


def _group(group: ChangeGroup) -> Line:
    change, at = Class(group.change), measures.point(group.position, 1)
    how = _how(group.first) if group.is_uniform else {}
    if group.count == 1:
        details = fields(at=at, offset=_offset(group.offset), **how)
        return say(group.handles[0], "changed", change, details)
    details = fields(
        count=Number(group.count),
        around=at,
        offset=_offset(group.offset) if group.is_uniform else None,
        each_by_up_to=None
        if group.is_uniform
        else measures.length(group.farthest or 0)
        if group.farthest
        else None,
        **how,
    )
    if not group.group and group.count == len(group.handles):
        return say("objects", "changed", change, details, measures.names(group.handles))
    held = Portion(sum(group.assets.values()), group.count)
    subject, cut = shown(group.group or "") or "objects", held if held.part < held.whole else None
    return say(subject, "changed", change, details, measures.tally(group.assets), cut)


def _value(value: Any) -> Value:
    if isinstance(value, tuple):
        return Vector(tuple(Number(each, 2) for each in value))
    return (
        measures.significant(value, 3) if isinstance(value, int | float) else shown(value or "none")
    )


def _fixture(fixture: FixtureChange) -> Line:
    properties = {
        key: _value(value)
        for name, pair in fixture.properties.items()
        for key, value in zip((f"{name}_was", name), pair, strict=True)
    }
    details = fields(
        at=measures.point(fixture.position, 1),
        offset=_offset(fixture.offset),
        turn=_angle(fixture.turn),
        **properties,
    )
    change = "edited" if fixture.change == "changed" else fixture.change
    return say(fixture.handle, "changed", Class(change), fixture.kind, details)
