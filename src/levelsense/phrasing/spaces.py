"""Rooms, storeys and stairs."""

from typing import TYPE_CHECKING

from levelsense.gsdl.document import Line, say
from levelsense.gsdl.values import Names, Number, Portion, Text, fields
from levelsense.phrasing import measures

if TYPE_CHECKING:
    from levelsense.facts.region import Description
    from levelsense.facts.spaces import Connection, FlightFacts, SpaceFacts

_MOST_CONTENTS = 4
_MOST_NAMES = 8
_MOST_BARRED = 2
_MOST_FLIGHTS = 5
_SPLIT_LEVEL = 0.5  # metres between the floors of one storey


def space_lines(space: "SpaceFacts") -> list[Line]:
    details = fields(
        area=Number(space.area, 0, "m²", is_estimate=True),
        height=measures.length(space.height) if space.height else "roofless",
        storey=Number(space.storey) if space.storey else None,
        at=measures.point(space.position, 1),
        windows=Number(space.whole_windows) if space.whole_windows else None,
    )
    ways = [each for each in space.connects if each.floor_beyond]
    opened = list({each.to: 0 for each in ways if each.passable is not False})
    shut = list({each.to: 0 for each in ways if each.to not in opened})
    brinks = list({each.to: 0 for each in space.connects if each.to not in opened + shut})
    others = fields(
        impassably=Names(tuple(shut)) if shut else None,
        no_floor_beyond=Names(tuple(brinks)) if brinks else None,
    )
    lines: list[Line] = [say(space.handle, "space", details)]
    if space.connects:
        lines.append(
            say(
                space.handle,
                "connects",
                Names(tuple(opened)),
                others if others.values else None,
            )
        )
    causes = {each.to: each for each in sorted(ways, key=lambda each: each.width or 0)}
    lines += [_barred(space.handle, causes[each]) for each in shut[:_MOST_BARRED]]
    if held := dict(list(space.contents.items())[:_MOST_CONTENTS]):
        cut = Portion(sum(held.values()), space.objects)
        lines.append(
            say(space.handle, "holds", measures.tally(held), cut if cut.part < cut.whole else None)
        )
    return lines


def _barred(handle: str, way: "Connection") -> Line:
    details = fields(
        to=way.to,
        by=Names(tuple(way.blocked_by[:2])) if way.blocked_by else None,
        width=measures.length(way.width) if way.width else None,
        height=measures.length(way.height) if way.height and way.obstacle == "too low" else None,
    )
    return say(handle, "barred", Text(way.obstacle or "a drop"), details)


def _flight(flight: "FlightFacts") -> Line:
    details = fields(
        rise=measures.length(flight.rise),
        width=Number(flight.width, 1, "m", is_estimate=True),
        slope=None
        if flight.slope is None
        else Number(flight.slope, 0, "°", is_estimate=flight.kind == "stairs"),
        up=flight.up,
        foot=measures.point(flight.foot, 1),
        between=Names(flight.spaces) if len(set(flight.spaces)) > 1 else None,
        made_of=Names(tuple(flight.objects[:1])),
    )
    return say(flight.handle, "flight", details)


def spaces_opening(region: "Description") -> list[Line]:
    """What comes before the list of rooms."""
    lines: list[Line] = []
    if region.space_kinds:
        counts = region.space_kinds.values()
        total = fields(in_all=Number(sum(counts))) if len(counts) > 1 else None
        lines.append(say(region.id, "count", measures.tally(region.space_kinds), total))
    else:
        words = "no space here has a floor, walls and headroom; streets and alleys are not listed"
        advice = "capture_view mode=plan shows them, and find_path gives a way's narrowest point"
        lines += [say(region.id, "none", Text(words)), say(region.id, "next", Text(advice))]
    if region.unmeasured_sites:
        advice = (
            f"time ran out with {region.unmeasured_sites} built-up sites unmeasured; give a region"
        )
        lines.append(say(region.id, "cut", Text(advice)))
    for storey in (region.storeys or [])[:_MOST_NAMES]:
        low, high = storey.floor_range
        is_split = high - low > _SPLIT_LEVEL
        details = fields(
            floor=measures.length(storey.floor),
            from_z=measures.length(low) if is_split else None,
            to_z=measures.length(high) if is_split else None,
            spaces=Number(len(storey.spaces)),
            area=Number(storey.area, 0, "m²", True),
        )
        lines.append(say(region.id, "storey", Number(storey.number), details))
    flights = sorted(region.flights or [], key=lambda each: -each.rise * each.width)
    lines += map(_flight, flights[:_MOST_FLIGHTS])
    if len(flights) > _MOST_FLIGHTS:
        lines.append(say(region.id, "cut", Portion(_MOST_FLIGHTS, len(flights)), Text("flights")))
    return lines
