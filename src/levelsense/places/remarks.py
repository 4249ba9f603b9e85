"""What a reply must own up to, where words were taken for something that they do not name."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from levelsense.errors import ArgumentError

_REMARKS = ContextVar[list[str]]("remarks")


@contextmanager
def remarks_kept() -> Iterator[list[str]]:
    token = _REMARKS.set([])
    try:
        yield _REMARKS.get()
    finally:
        _REMARKS.reset(token)


@contextmanager
def strictly() -> Iterator[None]:
    """For what is judged or moved, where a remark beside the outcome would come too late."""
    with remarks_kept() as remarks:
        yield
    if remarks:
        raise ArgumentError(
            f"this takes names, not guesses; give a handle. Elsewhere, {remarks[0]}"
        )


def remark(words: str) -> None:
    if words not in (kept := _REMARKS.get([])):
        kept.append(words)
