"""What a reply must own up to, where words were taken for something that they do not name."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_REMARKS = ContextVar[list[str]]("remarks")


@contextmanager
def remarks_kept() -> Iterator[list[str]]:
    token = _REMARKS.set([])
    try:
        yield _REMARKS.get()
    finally:
        _REMARKS.reset(token)


def remark(words: str) -> None:
    if words not in (kept := _REMARKS.get([])):
        kept.append(words)
