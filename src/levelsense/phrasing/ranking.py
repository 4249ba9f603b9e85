"""The most or the least of some things, with the runner-up and any tie."""

from collections.abc import Iterator
from functools import partial

from levelsense.facts.ranking import Measure, Rank, Ranked
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Fields, Number, Text, fields
from levelsense.phrasing import measures
from levelsense.phrasing.paging import Request, page_of

_SUBJECT = "matches"


def _evidence(measure: Measure, rank: Rank) -> Fields:
    if measure.name == "light":
        amount = Number(rank.value, is_estimate=True)
    elif measure.name == "triangles":
        amount = Number(int(rank.value))
    elif measure.name == "area":
        amount = Number(rank.value, int(rank.value < 10), "m²", is_estimate=True)
    elif measure.unit == "m":
        amount = measures.length(rank.value)
    else:
        amount = measures.significant(rank.value, 3, measure.unit)
    size = measures.size(rank.size) if rank.size and not rank.other else None
    copies = Number(rank.copies) if rank.copies else None
    return fields(**{measure.name: amount}, to=rank.other, size=size, copies=copies)


def _row(measure: Measure, rank: Rank) -> list[Line]:
    return [say(rank.handle, "located_at", measures.point(rank.position), _evidence(measure, rank))]


def phrase_ranked(found: Ranked, request: Request) -> Iterator[Document]:
    asked = fields(
        what=measures.prose(f"{found.superlative} {found.what}", 80),
        of=Number(found.considered),
        tied_for_first=Number(found.tied) if found.tied > 1 else None,
        not_measured=Number(found.left_out) if found.left_out else None,
    )
    count = say(_SUBJECT, "count", Number(found.total), asked)
    notes: list[Line] = [say(_SUBJECT, "rule", Text(f"{found.measure.name}: {found.measure.rule}"))]
    if second := found.runner_up:
        evidence = _evidence(found.measure, second)
        standing = Text("tied, and past the limit" if found.tied > found.total else "the next")
        notes.insert(0, say(second.handle, "rejected", standing, evidence))
    row = partial(_row, found.measure)
    _, rows = page_of(request, _SUBJECT, found.matches, row, Document([count, *notes]))
    yield Document([count, *rows, *notes])
    yield Document([count, *rows])
    yield Document([count, say(_SUBJECT, "cut", Text("the rest is over the budget"))])
