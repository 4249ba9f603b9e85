"""A walk, or what cuts it off."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from levelsense.gsdl.document import Document, Line, Statement, say
from levelsense.gsdl.values import Class, Fields, Names, Number, Portion, Text, Value, fields
from levelsense.phrasing import measures
from levelsense.phrasing.paging import Request, shortened

if TYPE_CHECKING:
    from levelsense.facts.route import Opened, Route, Spot

_SUBJECT = "path"
_MOST_VIA = 24
_VERDICTS = {True: "reachable", False: "unreachable", None: "undecided"}
# How each barrier reads, and what its amount is.
_BARRIERS = {
    "closed": ("a closed door or gate", ""),
    "obstacle": ("something stands in the way", ""),
    "narrow": ("too narrow", "width"),
    "low": ("too low", "height"),
    "step": ("a step too high", "height"),
    "slope": ("too steep", "slope"),
    "gap": ("a gap in the floor", "width"),
    "drop": ("a drop too deep", "height"),
    "wall": ("walled off", ""),
    "no_footing": ("there is nowhere to stand at the end, or in reach of it", ""),
    "no_outside": ("there is no floor round the building to stand on", ""),
    "solid": ("the end is inside a solid; give its name to walk up to it", ""),
    "aloft": ("the end is in the air, out of reach of the floor", "height"),
}
_CAVEATS = {
    "start_aloft": ("the start is in the air, so the walk begins on the floor below", "at"),
    "start_below": ("the walk begins at the foot of the start, not on top of it", "top"),
    "end_short": ("there is nowhere to stand at the end, so the walk stops short of it", "at"),
    "end_below": ("the end is only touched from below; give its top as a point to try that", "top"),
}


def _where(spot: "Spot") -> dict[str, Value | None]:
    return {
        "at": measures.point(spot.position, 1),
        "by": Names(tuple(spot.objects[:3])) if spot.objects else None,
    }


def _barrier(spot: "Spot", step: float, subject: str = _SUBJECT) -> Statement:
    words, measure = _BARRIERS[spot.kind]
    amount = (
        None
        if spot.amount is None
        else (measures.degrees if measure == "slope" else measures.length)(spot.amount)
    )
    limit = measures.length(step) if spot.kind == "step" else None
    details = fields(**{measure or "amount": amount}, limit=limit, **_where(spot))
    return say(subject, "barred", Text(words), details)


def _side(route: "Route") -> list[Line]:
    words = f"it begins on the {route.start_side} side of the start, and does not pass through it"
    return [say(_SUBJECT, "route", Text(words))] if route.start_side else []


def _squeeze(spot: "Spot") -> Statement:
    scope = Text("on this line; another may be wider") if spot.kind == "narrowest" else None
    return say(
        _SUBJECT, spot.kind, measures.length(spot.amount or 0), fields(**_where(spot)), scope
    )


def _caveat(spot: "Spot") -> Statement:
    words, where = _CAVEATS[spot.kind]
    amount = "gap" if spot.kind == "end_short" else "height"
    details: dict[str, Value] = {
        amount: measures.length(spot.amount or 0),
        where: measures.point(spot.position, 1),
    }
    return say(_SUBJECT, "route", Text(words), Fields(details))


def _if_opened(opened: "Opened", step: float) -> list[Line]:
    details = fields(
        opening=Names(tuple(opened.doors)),
        length=None if opened.length is None else Number(opened.length, 1, "m", is_estimate=True),
        narrowest=measures.length(opened.narrowest) if opened.narrowest else None,
    )
    return [
        say("if_opened", "route", Class(_VERDICTS[opened.reachable]), details),
        *(_barrier(each, step, "if_opened") for each in opened.barriers[:2]),
    ]


def phrase_route(route: "Route", request: Request) -> Iterator[Document]:
    radius, height, step = route.player
    summary = fields(
        start=route.start,
        end=route.end,
        length=None if route.length is None else Number(route.length, 1, "m", is_estimate=True),
        climb=measures.length(route.climb) if route.climb and abs(route.climb) > 0.2 else None,
        ignoring=Number(route.ignored) if route.ignored else None,
        why=route.doubt and Text(route.doubt),
    )
    lines: list[Line] = [
        say(_SUBJECT, "route", Class(_VERDICTS[route.reachable]), summary),
        *map(_caveat, route.caveats),
        *_side(route),
        *(_barrier(each, step) for each in route.barriers),
        *(_if_opened(route.if_opened, step) if route.if_opened else ()),
    ]
    if route.starts_at and route.ends_at:
        first, last = (measures.point(each, 1) for each in (route.starts_at, route.ends_at))
        lines.append(say(_SUBJECT, "route", fields(starts_at=first, ends_at=last)))
    if via := route.via[:_MOST_VIA]:
        lines.append(
            say(
                _SUBJECT,
                "via",
                Names(tuple(via)),
                Portion(len(via), len(route.via)) if len(via) < len(route.via) else None,
            )
        )
    lines += map(_squeeze, route.squeezes)
    lines += [
        say(_SUBJECT, "via", each.kind, measures.length(each.amount or 0), fields(**_where(each)))
        for each in route.leaps[:4]
    ]
    if closed := [
        name
        for each in route.barriers
        if each.kind == "obstacle" or (each.kind == "closed" and not route.if_opened)
        for name in each.objects
    ]:
        lines.append(
            say(_SUBJECT, "next", Text(f"the same call with ignore={'; '.join(closed[:4])}"))
        )
    lines.append(
        say(
            _SUBJECT,
            "rule",
            fields(player=measures.size((2 * radius, 2 * radius, height)), geometry=route.geometry),
        )
    )
    yield from shortened(_SUBJECT, lines)
