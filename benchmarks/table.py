"""The results, and the Markdown table that shows them."""

from collections.abc import Sequence
from typing import NamedTuple

_HEADINGS = ("Measure", "levelsense", "Peer", "Our speed", "Target", "Verdict", "Note")
_UNITS = {"s": 1, "ms": 1e-3, "MB": 1e6}


class Row(NamedTuple):
    """Figures are seconds or bytes, so less is always better. `unit` is only for show."""

    measure: str
    unit: str
    ours: float
    peer: str = ""
    theirs: float | None = None  # None where the peer is absent
    most: float | None = None  # a target for our figure
    speedup: float | None = None  # or a target for theirs over ours
    note: str = ""

    def cells(self) -> tuple[str, ...]:
        absent = self.theirs is None
        peer = self.peer and f"{self.peer}: {'absent' if absent else self._shown(self.theirs)}"
        ratio = "" if absent else f"{_rounded(self.theirs / self.ours)}×"
        return self.measure, self._shown(self.ours), peer, ratio, *self._judged(), self.note

    def _judged(self) -> tuple[str, str]:
        """The target and the verdict."""
        if self.most:
            target, limit = self._shown(self.most), self.most
        elif self.speedup:
            target, limit = f"{self.speedup:g}×", self.theirs and self.theirs / self.speedup
        else:
            return "", ""
        return target, "skipped" if limit is None else "met" if self.ours <= limit else "MISSED"

    def _shown(self, figure: float) -> str:
        return f"{_rounded(figure / _UNITS[self.unit])} {self.unit}"


def _rounded(figure: float) -> str:
    """Three figures, and no exponent in the thousands."""
    return f"{float(f'{figure:.3g}'):g}"


def render(rows: Sequence[Row]) -> str:
    lines = [_HEADINGS, *(row.cells() for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def grid(lines: Sequence[Sequence[str]]) -> str:
    """A Markdown table with no padding. The first line is its headings."""
    headings, *body = lines
    return "\n".join(
        f"| {' | '.join(line)} |" for line in (headings, ["---"] * len(headings), *body)
    )


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1e3:.0f} ms"
    return f"{seconds:.{int(seconds < 9.95)}f} s"


def marked(text: str, figure: float, most: float | None) -> str:
    return f"**{text}**" if most and figure > most else text
