"""What a run leaves: a trace for each time that a question was put, and what they are of."""

from typing import Any, Literal, TypeAlias

from msgspec import Struct

from levelsense.evaluation.bank.records import Expected, Split

FORMAT = 1

Agent: TypeAlias = Literal["model", "command", "router", "reference"]
Outcome: TypeAlias = Literal[
    "right",
    "wrong",  # and stated as a fact
    "admitted",  # it said that it could not tell
    "hedged",
    "no_answer",
    "timeout",
    "crashed",
    "not_scored",  # it answered, and neither a rule nor a judge could tell
    "not_run",  # no fault of the agent's, as when its endpoint is down
]
UNCOUNTED = "not_scored", "not_run"


class Step(Struct, kw_only=True):
    """One call, as the server's side saw it."""

    tool: str
    arguments: dict[str, Any]
    reply: str
    is_error: bool = False
    seconds: float = 0.0


class Tokens(Struct):
    read: int
    written: int
    is_estimate: bool = False


class Trace(Struct, kw_only=True):
    id: str
    repeat: int = 1
    edition: str = ""  # a digest of the question, its answer and its level's file
    category: str
    kind: str = ""
    split: Split = "dev"
    level: str = ""  # its file's name
    question: str
    expected: Expected
    tools: tuple[str, ...] = ()  # the right first calls
    outcome: Outcome = "not_run"
    reason: str = ""
    answer: str = ""  # what was scored
    said: str = ""  # all of the agent's last words
    is_right_tool: bool | None = None  # None where that has no meaning
    invented: list[str] = []  # names that neither the level nor any reply has
    steps: list[Step] = []
    tokens: Tokens | None = None  # None where no model took part
    schema_characters: int = 0
    seconds: float = 0.0


class About(Struct, kw_only=True):
    format: int = FORMAT
    agent: Agent
    name: str = ""  # of the model or the program
    command: str = ""  # a digest of its template, which may hold a key
    server: str = "full"  # a profile, or "baseline"
    judge: str = ""
    bank: str = ""  # how it was made
    digest: str = ""  # of the editions of the chosen questions
    seed: int = 0
    questions: int = 0
    repeats: int = 1
    timeout: float = 0.0
    calls: int = 0  # the most for one question
    started: str = ""
    version: str = ""
    stopped: str = ""  # why it ended early


class Run(Struct):
    about: About
    traces: list[Trace]
