"""What the tools answer when they are called rightly. It is no model's accuracy, but its bound."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from msgspec import Struct

import levelsense
from levelsense import progress
from levelsense.errors import ArgumentError, LevelsenseError
from levelsense.evaluation.bank.judging import is_right
from levelsense.evaluation.bank.reading import filled, is_in_text, read_answer
from levelsense.evaluation.bank.records import Level, Prose, Question, Reading

if TYPE_CHECKING:
    from levelsense.tools.level import Level as OpenLevel


class Outcome(Struct, kw_only=True):
    id: str
    category: str
    is_right: bool
    given: Any
    calls: int
    characters: int
    fault: str  # empty when right


def prepare(level: Level) -> None:
    """Does what a user would have done before asking."""
    if "atlas" in level.needs:
        from levelsense.atlas.build import build_atlas

        revision = levelsense.open(level.path, level.unit).mirror.revision()
        build_atlas(revision, images=False, captions=False)


def ceiling(questions: Iterable[Question]) -> list[Outcome]:
    """Of those that say how they are answered, level by level."""

    @lru_cache(maxsize=1)
    def opened(level: Level) -> "OpenLevel":
        progress.report(f"asking about {level.path}")
        prepare(level)
        return levelsense.open(level.path, level.unit)

    known = [q for q in questions if q.calls and (q.reading or isinstance(q.expected, Prose))]
    known.sort(key=lambda each: (each.level.path, each.level.needs))
    return [_outcome(each, opened(each.level)) for each in known]


def _outcome(question: Question, level: "OpenLevel") -> Outcome:
    from levelsense.tools.level import TOOLS

    texts: list[str] = []
    reply: dict[str, Any] = {}
    given, expected, reading = None, question.expected, question.reading or Reading("")
    try:
        for call in question.calls:
            if call.tool not in TOOLS or not TOOLS[call.tool].only_reads:
                raise ArgumentError(f"{call.tool!r:.40} is no tool that only answers")
            reply = getattr(level, call.tool)(**filled(call, reply))
            texts.append(str(reply))
        given = read_answer(reading, reply)
        if is_right(expected, given) is False:
            fault = f"the reply gives {given!r:.300}"
        else:
            is_told = is_in_text(expected, reading, given, texts[-1])
            fault = "" if is_told else "the answer is not in the reply's text"
    except LevelsenseError as error:
        fault = f"refused: {error}"
    return Outcome(
        id=question.id,
        category=question.category,
        is_right=not fault,
        given=given,
        calls=len(question.calls),
        characters=sum(map(len, texts)),
        fault=fault,
    )
