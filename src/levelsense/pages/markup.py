"""HTML in which all text is escaped, since nothing but `tag` makes markup."""

from collections.abc import Iterable
from html import escape
from typing import TypeAlias

from levelsense.errors import printable


class Markup(str):
    __slots__ = ()


Child: TypeAlias = "str | Iterable[Child] | None"


def tag(name: str, /, *children: Child, **attributes: str) -> Markup:
    """`name` may end in classes, as in `p.note`."""
    name, *classes = name.split(".")
    pairs = {"class": " ".join(classes)} | attributes if classes else attributes
    spelt = "".join(f' {key}="{escape(printable(value))}"' for key, value in pairs.items())
    end = "" if name in ("img", "meta") else f"{_joined(children)}</{name}>"
    return Markup(f"<{name}{spelt}>{end}")


def _joined(child: Child) -> str:
    if child is None or isinstance(child, Markup):
        return child or ""
    if isinstance(child, str):
        return escape("\n".join(map(printable, child.split("\n"))))
    return "".join(map(_joined, child))
