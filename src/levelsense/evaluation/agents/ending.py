"""What every agent is, and how its work on a question ends."""

from typing import Any, NamedTuple, Protocol

from levelsense.evaluation.bank.records import Choice, Question
from levelsense.evaluation.meter import Meter
from levelsense.evaluation.records import Outcome, Tokens

# The same for every question, so that it gives nothing away.
_FORM = """Answer from the tools. End with one line, in this form:
ANSWER: <the answer alone>
It is one number with its unit, or exact names with commas between, or yes or no, or one word, or \
a point as x, y, z in metres, or a sentence where a description is asked for. It is `none` if the \
level has no such thing, and `unknown` if you cannot tell. Give one answer, with no alternatives."""


class Ending(NamedTuple):
    said: str = ""
    value: Any = None  # from a rule, which needs no words
    outcome: Outcome | None = None  # where there is no answer to mark
    reason: str = ""
    tokens: Tokens | None = None
    is_right_tool: bool | None = None


class Answerer(Protocol):
    name: str

    def ask(self, question: Question, meter: Meter, deadline: float) -> Ending: ...


def prompt_for(question: Question) -> str:
    return f"Question about a game level: {question.text}{_menu(question)}\n\n{_FORM}"


def _menu(question: Question) -> str:
    """Nobody could guess that a circle is to be called a ring. Compass points need no list."""
    choices = question.expected.choices if isinstance(question.expected, Choice) else ()
    is_known = "north" in choices or all(each in question.text for each in choices)
    return "" if is_known else f"\nChoose from: {', '.join(sorted(choices))}."
