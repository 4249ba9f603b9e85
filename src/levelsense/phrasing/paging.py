"""One page of a long list. Its size depends on the budget alone, so that pages never overlap."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from levelsense.facts.listing import Listing, check_page
from levelsense.gsdl.budget import Budget
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Number, Portion, Text, fields

Row = TypeVar("Row")

_DIGITS_TO_SPARE = 14  # for each line, since other rows' numbers may be longer
_PAGE_LINES = 120  # characters


class Request(NamedTuple):
    """What a phrasing needs beside its facts."""

    budget: Budget
    page: int
    project: str
    time: str | None = None

    def call(self, tool: str, **arguments: str) -> str:
        """Another call, about the same moment as this one."""
        moment = [] if self.time is None else [f"time={self.time}"]
        return " ".join([tool, *(f"{k}={v}" for k, v in arguments.items()), *moment])


def usual_rows(total: int, limit: int | None) -> int:
    """A list that one page cannot hold anyway is only sampled, unless a limit asks for more."""
    return (20 if total <= 20 else 10) if limit is None else min(max(limit, 1), 150)


def page_of(
    request: Request,
    subject: str,
    listing: Listing[Row],
    phrase: Callable[[Row], Sequence[Line]],
    around: Document,
    most_rows: int = 80,
) -> tuple[list[Row], list[Line]]:
    """The page's rows and their lines. `around` is the rest of the reply."""
    widths = (
        sum(len(line.text.encode()) + 3 + _DIGITS_TO_SPARE for line in phrase(row))
        for row in listing.widest()
    )
    room = request.budget.room(around) - _PAGE_LINES
    size = min(max(room // max(widths, default=1), 1), most_rows)
    pages = listing.pages(size)
    check_page(request.page, pages)
    rows = listing.page(request.page, size)
    lines = [line for row in rows for line in phrase(row)]
    if pages > 1:
        shown = fields(rows=Number(len(rows)), of=Number(len(listing)))
        lines.append(say(subject, "page", Portion(request.page, pages), shown))
    if request.page < pages:
        lines.append(say(subject, "next", Text(f"the same call with page={request.page + 1}")))
    return rows, lines


def shortened(subject: str, lines: Sequence[Line]) -> Iterator[Document]:
    """Drafts of a reply whose lines come in the order of their worth."""
    yield Document(lines)
    for kept in range(len(lines) - 1, 0, -1):
        yield Document(
            [*lines[:kept], say(subject, "cut", Portion(kept, len(lines)), Text("lines"))]
        )
