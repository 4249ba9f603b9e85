"""What a statement can say. A plain `str` is a name; `encode` writes any value."""

import json
import re
from dataclasses import dataclass
from typing import TypeAlias

from levelsense.errors import printable

NAME = re.compile(r"[^\W\d]\w*(?:[.-]\w+)*")
UNIT = re.compile(r"/m²|m²|m³|[a-z]+|[°%]")


def quote(text: str) -> str:
    return printable(json.dumps(text, ensure_ascii=False))


def encode(value: "Value") -> str:
    if isinstance(value, str):
        return value if NAME.fullmatch(value) and value.isprintable() else quote(value)
    return str(value)


@dataclass(frozen=True)
class Text:
    """Prose, which is always quoted. The parser returns every quoted string as a `str`."""

    text: str

    def __str__(self) -> str:
        return quote(self.text)


@dataclass(frozen=True)
class Number:
    value: float
    digits: int = 0
    unit: str = ""
    is_estimate: bool = False

    def __str__(self) -> str:
        return f"{'~' * self.is_estimate}{self.value:z.{self.digits}f}{self.unit}"


@dataclass(frozen=True)
class Class:
    """A word that a documented rule chose."""

    word: str

    def __str__(self) -> str:
        return f"{self.word}#"


@dataclass(frozen=True)
class Vector:
    parts: tuple[Number, ...]
    unit: str = ""

    def __str__(self) -> str:
        return f"[{', '.join(map(str, self.parts))}]{self.unit}"


@dataclass(frozen=True)
class Size:
    parts: tuple[Number, ...]
    unit: str = ""

    def __str__(self) -> str:
        return f"[{'×'.join(map(str, self.parts))}]{self.unit}"


@dataclass(frozen=True)
class Box:
    spans: tuple[tuple[Number, Number], ...]
    unit: str = ""

    def __str__(self) -> str:
        return f"[{', '.join(f'{low}..{high}' for low, high in self.spans)}]{self.unit}"


@dataclass(frozen=True)
class Pose:
    position: Vector
    yaw: Number

    def __str__(self) -> str:
        return f"{self.position} @ yaw={self.yaw}"


@dataclass(frozen=True)
class Names:
    names: tuple[str, ...]

    def __str__(self) -> str:
        return f"[{', '.join(map(encode, self.names))}]"


@dataclass(frozen=True)
class Portion:
    part: int
    whole: int

    def __str__(self) -> str:
        return f"({self.part} of {self.whole})"


@dataclass(frozen=True)
class Fields:
    values: dict[str, "Value"]

    def __str__(self) -> str:
        return f"({', '.join(f'{key}={encode(value)}' for key, value in self.values.items())})"


@dataclass(frozen=True)
class Tally:
    amounts: dict[str, Number]
    is_classed: bool = False

    def __str__(self) -> str:
        entries = ", ".join(f"{encode(key)}:{amount}" for key, amount in self.amounts.items())
        return f"{{{entries}}}{'#' * self.is_classed}"


Value: TypeAlias = (
    str | Text | Number | Class | Vector | Size | Box | Pose | Names | Portion | Fields | Tally
)


def fields(**values: Value | None) -> Fields:
    return Fields({key: value for key, value in values.items() if value is not None})
