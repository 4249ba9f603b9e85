"""What a search by relation found, each match with its evidence."""

from collections.abc import Iterator
from itertools import accumulate

from levelsense.facts.related import FoundRelated, Rejected, Related
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Names, Number, Portion, Text, encode, fields
from levelsense.phrasing import measures
from levelsense.phrasing.paging import Request, page_of, usual_rows
from levelsense.phrasing.search import matched_lines

_SUBJECT = "matches"
_BRIEF = 360  # characters


def _match(thing: Related) -> list[Line]:
    evidence = fields(
        gap=None if thing.distance is None else measures.length(thing.distance),
        dir=thing.direction,
        up=None if thing.rise is None else measures.length(thing.rise),
        seen=None if thing.visible is None else Number(100 * thing.visible, 0, "%", True),
        at=measures.point(thing.position),
    )
    return [say(thing.handle, "relation", thing.relation, thing.anchor, evidence)]


def _rejected(thing: Rejected) -> Line:
    evidence = fields(
        by=thing.blocked_by,
        gap=None if thing.distance is None else measures.length(thing.distance),
        to=thing.anchor,
        instead=Names(tuple(thing.relations)) if thing.relations else None,
    )
    return say(thing.handle, "rejected", Text(thing.reason), evidence)


def _holds(found: FoundRelated) -> list[Line]:
    """A long list in brief. Its room is taken from the rows', so it is kept within bounds."""
    lengths = accumulate(len(name) + 5 for name in found.families)
    held = {k: v for (k, v), n in zip(found.families.items(), lengths, strict=True) if n <= _BRIEF}
    cut = Portion(sum(held.values()), found.total)
    return [say(_SUBJECT, "holds", measures.tally(held), cut if cut.part < cut.whole else None)]


def _rule(found: FoundRelated, request: Request) -> list[Line]:
    if found.total:
        return [say(_SUBJECT, "rule", Text(found.rule))]
    lines: list[Line] = [say(_SUBJECT, "none", Text(f"none meets the rule: {found.rule}"))]
    if found.relation in ("on", "inside") and found.what == "*" and found.rejected:
        call = request.call("capture_view", target=encode(found.rejected[0].anchor))
        words = f"{call} shows what is part of its own mesh, which is not counted"
        lines.append(say(_SUBJECT, "next", Text(words)))
    return lines


def phrase_related(found: FoundRelated, request: Request) -> Iterator[Document]:
    asked = fields(
        what=measures.prose(found.what, 80),
        of=Number(found.considered),
        relation=found.relation,
        anchor=measures.prose(found.anchor, 80),
        anchors=Number(found.anchors) if found.anchors != 1 else None,
        **{name: Number(count) for name, count in found.tallies.items()},
        listed=Number(len(found.matches)) if len(found.matches) < found.total else None,
    )
    essential: list[Line] = [say(_SUBJECT, "count", Number(found.total), asked)]
    if found.unmeasured:
        advice = (
            f"time ran out with {found.unmeasured} unmeasured, so there may be more; give a region"
        )
        essential.append(say(_SUBJECT, "cut", Text(advice)))
    if found.instead:
        is_all = found.instead.get("on") == found.considered > 1
        words = f"all {found.considered} are on it instead" if is_all else None
        meaning = Text(words or "these relations do hold, for so many")
        essential.append(say(_SUBJECT, "similar", measures.tally(found.instead), meaning))
    if found.bearers:
        meaning = Text("so many of them are on these instead")
        essential.append(say(_SUBJECT, "similar", measures.tally(found.bearers), meaning))
    most = usual_rows(found.total, found.limit)
    brief = _holds(found) if found.total > most else []
    notes = [
        *(() if brief else map(_rejected, found.rejected)),
        *matched_lines(_SUBJECT, [each for each in found.matched if each.how != "name"]),
        *_rule(found, request),
    ]
    around = Document(essential + brief + notes)
    _, rows = page_of(request, _SUBJECT, found.matches, _match, around, most)
    yield Document([*essential, *brief, *rows, *notes])
    yield Document([*essential, *rows])
    yield Document([*essential, say(_SUBJECT, "cut", Text("the rest is over the budget"))])
