"""What a search found or, with its evidence, that it found nothing."""

from collections.abc import Iterator

from levelsense.facts.inventory import Named
from levelsense.facts.search import Found, FoundEach, Way
from levelsense.facts.things import Placed
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Names, Number, Portion, Text, Value, fields
from levelsense.phrasing import measures
from levelsense.phrasing.paging import Request, page_of, shortened, usual_rows
from levelsense.phrasing.things import fixture_line, means_line
from levelsense.places.unknown import MERGED

_SUBJECT = "matches"
_MOST_ASSETS = 10
_MOST_FIXTURES = 5
_MOST_MEANINGS = 4
_USUAL_ROWS = 20
_LANDFORMS = "hill peak summit mountain valley hollow slope lake pond river clearing square plaza"
_UNNAMED = "no object is called so, but there may be some: such things seldom have a name"
_DOUBTS = {
    "modifier": Text("the word is in the name, which may be of another thing"),
    "model_labelled": Text("a model's description says so, and no person has checked it"),
}


def _match(thing: Placed) -> list[Line]:
    span = fields(span=measures.extent(thing.bounds))
    return [say(thing.handle, "located_at", measures.point(thing.position), span)]


def matched_lines(subject: str, ways: list[Way]) -> list[Line]:
    """The assets are named where they do not simply bear the words asked for."""
    return [
        say(
            subject,
            "matched",
            fields(by=way.how, objects=Number(way.count)),
            *(() if way.how == "name" else measures.some(way.assets)),
            _DOUBTS.get(way.how),
        )
        for way in ways
    ]


def _evidence(found: Found) -> str:
    searched = found.searched
    words = f"nothing among {searched.objects} objects of {searched.assets} assets is called so"
    if searched.nameless:
        words += f"; {searched.nameless} with no telling name could be anything"
    is_described = not {"descriptions", "model_labelled"}.isdisjoint(found.enrichment)
    searched_in = "tags and descriptions" if is_described else "synonyms and tags"
    words += f". Names, {searched_in} were searched, not shapes"
    return f"{words}. {searched.text_model}" if searched.text_model else words


def _not_counted(found: Found) -> list[Line]:
    """What bears the name without being an object of that name."""
    others = (
        ("groups", found.groups, "groups of objects have this name; expand opens one"),
        ("parts", found.with_such_parts, "objects have a part of this name"),
        ("similar", found.wearing, "have no name that says so, but wear a material of this name"),
        ("similar", found.blocks, "unnamed blocks of a building's size, the largest first"),
        ("skipped", found.not_loaded, "in the file, but not loaded"),
        ("not_drawn", found.not_drawn, "hidden meshes, colliders or spare LODs"),
    )
    lines: list[Line] = [
        say(_SUBJECT, predicate, Number(named.count), Text(meaning), *measures.some(named))
        for predicate, named, meaning in others
        if named.count
    ]
    if found.fixtures:
        lines.append(say(_SUBJECT, "fixtures", Number(len(found.fixtures)), Text("without pixels")))
    return lines


def _leads(found: Found) -> list[Line]:
    lines: list[Line] = [
        say(name, "bbox", measures.box(box), fields(span=measures.extent(box)))
        for name, box in found.group_bounds.items()
    ]
    if (groups := found.similar_groups).count:
        meaning = Text("groups that bear the last word")
        lines.append(
            say(_SUBJECT, "similar", Number(groups.count), *measures.some(groups), meaning)
        )
    if found.head and found.head[1]:
        words = f"{found.head[0]!r} alone; nothing says that the other words fit any"
        lines.append(say(_SUBJECT, "similar", Number(found.head[1]), Text(words)))
    if found.similar:
        lines.append(say(_SUBJECT, "similar", measures.tally(found.similar), Text("not counted")))
    if (alike := found.similar_fixtures).count:
        meaning = Text("markers or other things without pixels; not counted")
        lines.append(say(_SUBJECT, "similar", Number(alike.count), *measures.some(alike), meaning))
    if (pieces := found.pieces).count:
        meaning = Text("further pieces of the matches; not counted again")
        lines.append(say(_SUBJECT, "parts", Number(pieces.count), *measures.some(pieces), meaning))
    if found.namesakes:
        held = dict(list(found.namesakes.items())[:_MOST_MEANINGS])
        cut = Portion(sum(held.values()), found.namesakes_total)
        meaning = Text(
            "the word is in their names, but they seem parts or other things; not counted"
        )
        lines.append(
            say(
                _SUBJECT,
                "similar",
                measures.tally(held),
                cut if cut.part < cut.whole else None,
                meaning,
            )
        )
    if found.materials.count:
        lines.append(say(_SUBJECT, "materials", *measures.some(found.materials), Text("named so")))
    return lines


def _by_shape(found: Found, request: Request) -> list[Line]:
    """Rooms, doorways and hills are there without anything being called so."""
    word = found.what.casefold().split(" ")[-1].removesuffix("s")
    if word == "point" and found.what.casefold() == word:  # the highest or the lowest
        word = "peak"
    if any(way.how != "modifier" for way in found.matched):
        return []
    calls = {
        "room corridor cave yard hall storey stair staircase ramp": request.call(
            "describe_region", channels="spaces"
        ),
        "alley alleyway street lane": request.call("capture_view", mode="plan"),
        "door doorway entrance exit opening passage window skylight": request.call("find_opening"),
        _LANDFORMS: request.call("describe_region", channels="terrain"),
    }
    return [
        say(_SUBJECT, "next", Text(f"{call} finds them by shape"))
        for words, call in calls.items()
        if word in words.split()
    ]


def _meanings(found: Found) -> list[Line]:
    """Of the assets that matched or, with none, of those that came near."""
    assets = found.assets.first(_MOST_ASSETS) if found.total else found.similar_described
    lines = [means_line(a.name, a.description, a.described_by) for a in assets if a.description]
    return [*lines[:_MOST_MEANINGS]]


def phrase_found(found: Found, request: Request) -> Iterator[Document]:
    others = _not_counted(found)
    header: dict[str, Value] = {"enrichment": Names(tuple(found.enrichment))}
    asked = fields(
        what=measures.prose(found.what, 80),
        counting=Text("single objects, not those on the next lines") if others else None,
        bbox=found.region and measures.box(found.region),
        side_of_level=found.side,
        elsewhere=Number(found.elsewhere) if found.elsewhere else None,
        listed=Number(len(found.matches)) if len(found.matches) < found.total else None,
    )
    essential: list[Line] = [say(_SUBJECT, "count", Number(found.total), asked), *others]
    lines = [*matched_lines(_SUBJECT, found.matched), *_leads(found), *_meanings(found)]
    lines += (by_shape := _by_shape(found, request))
    if found.are_flights:
        call = request.call("describe_region", channels="spaces")
        lines.append(
            say(
                _SUBJECT,
                "next",
                Text(f"span is not the climb; {call} measures those that join floors"),
            )
        )
    if found.total:
        held = {asset.name: asset.count for asset in found.assets.first(_MOST_ASSETS)}
        cut = Portion(sum(held.values()), found.total)
        if found.total > 1 or not found.matches:
            lines.append(
                say(_SUBJECT, "holds", measures.tally(held), cut if cut.part < cut.whole else None)
            )
        few = min(found.limit or _MOST_FIXTURES, _USUAL_ROWS)
        ending = [line for each in found.fixtures.first(few) for line in fixture_line(each)]
        if len(found.fixtures) > few:
            shown = Portion(few, len(found.fixtures))
            ending.append(say(_SUBJECT, "cut", shown, Text("things without pixels")))
        most = usual_rows(found.total, found.limit)
        around = Document(essential + lines + ending, header)
        rows = [*page_of(request, _SUBJECT, found.matches, _match, around, most)[1], *ending]
    else:
        if not others:
            essential.append(
                say(_SUBJECT, "none", Text(_UNNAMED if by_shape else _evidence(found)))
            )
        elif found.searched.text_model:
            lines.append(say(_SUBJECT, "checked", Text(found.searched.text_model)))
        searched = found.searched
        if not (others or by_shape) and (searched.nameless or 0 < searched.objects <= MERGED):
            words = f"{request.call('capture_view')} shows what has no name of its own"
            lines.append(say(_SUBJECT, "next", Text(words)))
        if not (others or by_shape) and found.searched.kinds:
            lines.append(
                say(
                    "level",
                    "holds",
                    measures.names(found.searched.kinds),
                    Text("the commonest names"),
                )
            )
        _, rows = page_of(
            request,
            _SUBJECT,
            found.fixtures,
            fixture_line,
            Document(essential + lines, header),
            _USUAL_ROWS,
        )
    yield Document([*essential, *lines, *rows], header)
    cut_line = say(_SUBJECT, "cut", Text("the rest is over the budget"))
    yield Document([*essential, *matched_lines(_SUBJECT, found.matched), cut_line])
    yield Document([*essential, cut_line])


def phrase_each(found: FoundEach, request: Request) -> Iterator[Document]:
    counts, lines = list[Line](), list[Line]()
    for kind in found.kinds:
        asked = fields(
            what=measures.prose(kind.what, 40),
            elsewhere=Number(kind.elsewhere) if kind.elsewhere else None,
        )
        names = [each.handle for each in kind.matches.first(_MOST_FIXTURES)]
        counts.append(say(_SUBJECT, "count", Number(kind.total), asked))
        lines.append(counts[-1])
        if names:
            lines.append(say(_SUBJECT, "holds", *measures.some(Named(kind.total, names))))
        lines += matched_lines(_SUBJECT, [way for way in kind.matched if way.how != "name"])
        lines += (others := _not_counted(kind))
        if not (kind.total or kind.elsewhere or others):
            lines += _by_shape(kind, request) or [say(_SUBJECT, "none", Text(_evidence(kind)))]
    yield Document(lines)
    yield from shortened(_SUBJECT, [*counts, say(_SUBJECT, "cut", Text("ask of one for more"))])
