"""A view at its level of detail, with less said of each row as the budget demands."""

from collections.abc import Iterator

from levelsense.facts.listing import check_page
from levelsense.facts.plan import PlanView
from levelsense.facts.view import AskedPlan, View
from levelsense.gsdl.budget import LEVEL_LIMITS, MOST_BYTES
from levelsense.gsdl.document import Comment, Document, Line, say
from levelsense.gsdl.values import Names, Number, Portion, Text, Value, fields
from levelsense.phrasing.camera import camera_lines
from levelsense.phrasing.framing import framed_lines
from levelsense.phrasing.opinion import opinion_lines
from levelsense.phrasing.paging import Request
from levelsense.phrasing.plan import phrase_plan
from levelsense.phrasing.view import remarks
from levelsense.phrasing.view.rows import Detail, Rows
from levelsense.phrasing.view.sentence import summary

_MOST_ROWS = 24
_FIXED = 700  # characters that are no row: the picture's path, the camera, the summary
_ROW_WIDTHS = {0: 200, 1: 190, 2: 110, 3: 110}
_TITLES = {0: "instances (LoD0)", 1: "clusters and objects (LoD1)", 2: "assets (LoD2)"}


def rows_within(lod: int, budget: int) -> int:
    """It depends on nothing else, so that marks match the text and pages never overlap."""
    characters = min(budget, LEVEL_LIMITS.get(lod, MOST_BYTES))
    return min(max((characters - _FIXED) // _ROW_WIDTHS[lod], 1), _MOST_ROWS)


def phrase_picture(facts: View | PlanView, request: Request) -> Iterator[Document]:
    """What was measured, and then apart from it what a vision model thinks."""
    opinion = facts.opinion if isinstance(facts, View | AskedPlan) else None
    most = min(request.budget.characters, MOST_BYTES) // 3
    said = opinion_lines("view", opinion, most) if opinion else []
    for draft in (
        _phrase_view(facts, request) if isinstance(facts, View) else phrase_plan(facts, request)
    ):
        yield Document([*draft.body, *said], draft.header)


def _phrase_view(view: View, request: Request) -> Iterator[Document]:
    check_page(request.page, view.table_pages)
    header: dict[str, Value] = (
        {"enrichment": Names(tuple(view.enrichment))} if view.enrichment else {}
    )
    # It was asked for by name, so it comes on top of a level's own limit.
    asked, warnings = remarks.pixel_lines(view.pixel) if view.pixel else [], remarks.warnings(view)
    framed = framed_lines(view.framing) if view.framing else []
    image, cut = say("view", "image", Text(view.image)), list[Line]()
    levels = [(view.lod, _tables(view, request.page))] if view.lod < 3 else []
    if levels:
        cut = [say("view", "cut", Text(f"LoD{view.lod} is over the budget; this is LoD3"))]
    for lod, drafts in [*levels, (3, _sentences(view, cut))]:
        for lines in drafts:
            lines = [*warnings, *framed[: None if lod < 3 else 1], *lines]
            if len(str(Document([image, *lines], header))) <= LEVEL_LIMITS.get(lod, MOST_BYTES):
                yield Document([image, *asked, *lines], header)
    yield Document([image, *asked, *warnings, *framed[:1], summary(view, 0), *cut])


def _tables(view: View, page: int) -> Iterator[list[Line]]:
    rows, count, is_assets = Rows(view), len(view.table), view.lod == 2
    camera, native = camera_lines("view", view, view.framing.digits if view.framing else 2)
    heading = [
        *remarks.legend(view),
        Comment(f"-- {_TITLES[view.lod]}; shares are of the frame --"),
    ]
    brief, onward = remarks.surroundings_in_brief(view), _onward(view, page)
    near = brief if is_assets or page > 1 else remarks.surroundings(view)
    opening = [camera, *[native] * (not is_assets), summary(view, 4), *heading]
    terser = say("view", "cut", Text("details of the smaller rows"))
    fewer = sorted({count * part // 4 for part in range(4)}, reverse=True)

    whole = Detail(count, count, count, count)
    yield [*opening, *rows.table(whole), *near, *onward]
    if is_assets:  # whose table says what the summary does
        opening = [camera, *heading]
        yield [*opening, *rows.table(whole), *near, *onward]
    for full in fewer:
        yield [*opening, *rows.table(whole._replace(full=full)), *near, terser, *onward]
    plain = whole._replace(full=0, longest=80)
    details = [plain]
    # A mark needs its row, and so does a page.
    if view.lod and view.mode not in ("labeled", "mask"):
        details += [plain._replace(listed=each) for each in fewer[:2] if each]
    details += [details[-1]._replace(explained=each) for each in fewer]
    details += [details[-1]._replace(placed=each) for each in fewer]
    for detail in details:
        yield [camera, *heading, *rows.table(detail), *brief, terser, *onward]
    yield [*heading[:-1], *rows.table(details[-1]), *remarks.lacks_in_brief(view), terser, *onward]


def _onward(view: View, page: int) -> list[Line]:
    if view.lod:
        words = "lod=0 lists every object" if view.lod == 1 else "lod=1 names the objects"
        has_more = len(view.objects) > 1
        return [say("view", "next", Text(f"the same call with {words}"))] * has_more
    shown = fields(rows=Number(len(view.table)), of=Number(len(view.objects)))
    lines: list[Line] = [
        say("view", "page", Portion(page, view.table_pages), shown),
        say("view", "next", Text(f"the same call with page={page + 1}")),
    ]
    return lines[: (view.table_pages > 1) + (page < view.table_pages)]


def _sentences(view: View, cut: list[Line]) -> Iterator[list[Line]]:
    fixed = [*(remarks.legend(view) if view.depth else ()), *cut]
    for lacks in remarks.lacks_in_brief(view), remarks.lacks_in_brief(view, 0):
        for longest, described in (48, 40), (24, 24), (24, 0), (16, 0):
            yield [summary(view, 4, longest, described), *lacks, *fixed]
    for named in 3, 2, 1, 0:
        yield [summary(view, named, 24), *lacks, *fixed]
