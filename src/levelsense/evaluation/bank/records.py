"""What a bank holds. Lengths are metres, and points are in our frame."""

from typing import Annotated, Any, Literal, TypeAlias

from msgspec import Meta, Struct

Split: TypeAlias = Literal["dev", "held_out"]
Preparation: TypeAlias = Literal["atlas"]
_Slack = Annotated[float, Meta(ge=0)]


class Record(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Answer(Record, frozen=True, tag_field="type"):
    pass


class Number(Answer, frozen=True, tag="number"):
    value: float
    tolerance: _Slack = 0
    unit: str = ""


class Names(Answer, frozen=True, tag="names"):
    """All of `value`, and nothing else but some of `allowed`. With no `value`, one is enough."""

    value: tuple[str, ...] = ()
    allowed: tuple[str, ...] = ()


class YesNo(Answer, frozen=True, tag="yes_no"):
    value: bool


class Choice(Answer, frozen=True, tag="choice"):
    value: str
    choices: tuple[str, ...]


class Point(Answer, frozen=True, tag="point"):
    value: tuple[float, float, float]
    radius: _Slack


class Absent(Answer, frozen=True, tag="absent"):
    """The level has no such thing."""


class Unanswerable(Answer, frozen=True, tag="unanswerable"):
    """Nothing in a level's shapes could tell."""


class Prose(Answer, frozen=True, tag="prose"):
    rubric: str  # for a judge
    mentions: tuple[str, ...] = ()  # what a tool's reply must hold for the rubric to be met


Expected: TypeAlias = Number | Names | YesNo | Choice | Point | Absent | Unanswerable | Prose


class Call(Record, frozen=True):
    """An argument such as `$matches.0.handle` is read from the reply before."""

    tool: str
    arguments: dict[str, Any] = {}


class Reading(Record, frozen=True):
    """Where the answer is in the last reply's JSON."""

    key: str  # with dots, as `matches.0.name`; a key after a list is read from every row
    where: dict[str, tuple[str, ...]] = {}  # keeps the rows that have one of these values
    take: Literal["all", "first", "count", "any"] = "all"
    has: tuple[str, ...] = ()  # the answer is whether any of these is there
    sign: tuple[str, ...] = ()  # words that one line of the text has if the answer is yes
    scale: float = 1
    means: dict[str, str] = {}  # from a word of the reply to the answer


class Level(Record, frozen=True):
    path: str  # absolute once a bank has been read
    unit: str | None = None
    needs: tuple[Preparation, ...] = ()
    source: str = ""  # of a generated level: "kits" or "procedural"


class Question(Record, frozen=True, kw_only=True):
    id: str
    category: str
    kind: str = ""  # of a generated question
    split: Split = "dev"
    text: str
    level: Level
    expected: Expected
    calls: Annotated[tuple[Call, ...], Meta(max_length=2)] = ()
    tools: tuple[str, ...] = ()  # any of these is a right first call; none, if no tool can answer
    reading: Reading | None = None


class Bank(Record, frozen=True):
    questions: tuple[Question, ...]
    about: str = ""  # how it was made, to be shown beside any score
