"""One set of facts, as GSDL for a model or as JSON for a program."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import msgspec

from levelsense.facts.listing import JSON_PAGE, Listing
from levelsense.gsdl.budget import Budget
from levelsense.gsdl.document import Document
from levelsense.gsdl.values import Text
from levelsense.gsdl.vocabulary import WARNINGS
from levelsense.phrasing.paging import Request


@dataclass(frozen=True)
class Reply:
    facts: Any
    phrase: Callable[[Any, Request], Iterator[Document]]
    cautions: dict[str, str]
    project: str
    budget: int
    page: int
    time: str | None = None

    @property
    def image(self) -> str | None:
        return getattr(self.facts, "image", None)

    @property
    def failed(self) -> bool:
        return getattr(self.facts, "failed", False)

    def text(self) -> str:
        budget = Budget(self.budget, {key: Text(words) for key, words in self.cautions.items()})
        return budget.first_that_fits(
            self.phrase(self.facts, Request(budget, self.page, self.project, self.time))
        )

    def data(self) -> dict[str, Any]:
        """Lists of objects, and any that outgrow a page, give the page that was asked for."""
        pages = [1]

        def plain(value: Any) -> Any:
            if isinstance(value, float):
                return round(float(value), 6 if abs(value) >= 0.1 else 12) + 0.0
            if isinstance(value, Listing):
                pages.append(value.pages(JSON_PAGE))
                value = value.page(self.page if pages[-1] > 1 or value.is_main else 1, JSON_PAGE)
            if isinstance(value, msgspec.Struct):
                value = msgspec.structs.asdict(value)
            if isinstance(value, dict):
                return {key: plain(each) for key, each in value.items()}
            return [plain(each) for each in value] if isinstance(value, list | tuple) else value

        data = plain(self.facts)
        if self.page > max(pages):
            self.text()  # its pages are shorter, and it refuses a page that it lacks too
        cautions = {key: self.cautions.get(key) for key in WARNINGS}
        remarks = {key: words for key, words in self.cautions.items() if key not in WARNINGS}
        return {**data, **remarks, **cautions, "page": self.page, "pages": max(pages)}


class Answer(dict[str, Any]):
    """What Python callers get: the JSON keys, also as attributes, and the GSDL as `text`."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(reply.data())
        self._reply = reply

    @cached_property
    def text(self) -> str:
        return self._reply.text()

    def __str__(self) -> str:
        return self.text

    def __getattr__(self, key: str) -> Any:
        if key not in self:
            raise AttributeError(f"this answer has no {key!r}; it has {', '.join(self)}")
        return self[key]
