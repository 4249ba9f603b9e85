"""A question before it has words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from levelsense.evaluation.bank.records import Call, Expected, Preparation, Reading


@dataclass(frozen=True)
class Draft:
    slots: dict[str, str]
    expected: Expected
    calls: tuple[Call, ...] = ()
    reading: Reading | None = None
    context: str = ""  # said after the question, however it is phrased
    needs: tuple[Preparation, ...] = ()


def call(tool: str, **arguments: Any) -> tuple[Call]:
    return (Call(tool, arguments),)


def band(measure: str, means: dict[str, str]) -> Reading:
    """The winner of a comparison, by however much."""
    strongly = {f"much {word}": winner for word, winner in means.items()}
    return Reading(f"measures.{measure}.band", means=means | strongly)


def spelled(point: Iterable[float]) -> str:
    return ",".join(f"{each:.2f}" for each in point)
