"""The queue of experiments. It is untrusted: it names no program, endpoint or path."""

import json
import re
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from levelsense.errors import ArgumentError, check_keys, nearest
from levelsense.files import numbered_lines
from levelsense.gates.claims import parse_claims
from levelsense.gates.run import questions_in
from levelsense.lab.conditions import parse_condition
from levelsense.level.stamps import digest

MOST_EXPERIMENTS = 1000
_MOST_BYTES = 4 * 2**20
_MOST_FAULTS = 3
_ID = re.compile(r"\w[\w.-]{0,59}")
_Words = Annotated[str, Meta(max_length=4000)]
_Count = Annotated[int, Meta(ge=1, le=100)]


class Forbidden(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    tools: list[_Words] = []  # names, with * for any letters
    change: list[_Words] = []  # things that must stay as they are
    change_all_but: list[_Words] | None = None
    other: list[_Words] = []  # only told to the model

    @property
    def has_things(self) -> bool:
        return bool(self.change) or self.change_all_but is not None


class Limits(Struct, frozen=True):
    strategies: int = 3
    attempts: int = 3
    minutes: float = 60.0


class Experiment(Struct, kw_only=True, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    id: str
    question: _Words
    claims: _Words
    look: Annotated[str, Meta(max_length=1000)] | None = None
    given: _Words | None = None  # claims that must pass before the work begins
    when: _Words | None = None
    forbidden: Forbidden = Forbidden()
    strategies: _Count | None = None
    attempts: _Count | None = None
    minutes: Annotated[float, Meta(gt=0, le=1440)] | None = None

    @property
    def edition(self) -> str:
        """Changes with what is asked, so that no result stands for another question."""
        return digest(self.question, self.claims, self.look, self.forbidden)

    def limits(self, usual: Limits) -> Limits:
        return Limits(
            self.strategies or usual.strategies,
            self.attempts or usual.attempts,
            self.minutes or usual.minutes,
        )


def read_queue(path: Path) -> dict[int, Experiment]:
    """By the number of its line."""
    lines = numbered_lines(path, _MOST_BYTES)
    if not 0 < len(lines) <= MOST_EXPERIMENTS:
        raise ArgumentError(
            f"{path} must hold 1 to {MOST_EXPERIMENTS:,} experiments, one a line, like "
            '{"id": "cup", "question": "Put the cup on the table.", "claims": "Cup on Table"}'
        )
    queue: dict[int, Experiment] = {}
    faults: dict[int, str] = {}
    earlier: list[str] = []
    for number, line in lines:
        fields: dict[str, Any] = {}
        try:
            fields = _fields(line, len(earlier) + 1)
            queue[number] = _experiment(fields, earlier)
        except (ArgumentError, msgspec.ValidationError, UnicodeError) as error:
            faults[number] = str(error).replace("$.", "")
        earlier.append(str(fields.get("id", "")))
    refuse_faults(path, faults)
    return queue


def refuse_faults(path: Path, faults: dict[int, str]) -> None:
    if faults:
        told = [f"line {number}: {fault}" for number, fault in faults.items()][:_MOST_FAULTS]
        rest = ", ".join(map(str, list(faults)[_MOST_FAULTS:][:20]))
        more = [f"also lines {rest}"] if rest else []
        raise ArgumentError(f"{path.name}, {' | '.join(told + more)}. Nothing was run")


def _fields(line: str, place: int) -> dict[str, Any]:
    try:
        fields = json.loads(line, object_pairs_hook=_once_each)
    except (ValueError, RecursionError) as error:
        where = f" at column {error.colno}" if isinstance(error, json.JSONDecodeError) else ""
        raise ArgumentError(
            f"it is not JSON{where}; write each experiment on one line, in straight double quotes"
        ) from None
    if not isinstance(fields, dict):
        raise ArgumentError("it is not a JSON object; write one experiment a line, in { }")
    check_keys(fields, Experiment.__struct_fields__)
    fields["id"] = str(fields.get("id", place))
    for key in "claims", "given", "look":
        if isinstance(value := fields.get(key), list) and all(isinstance(v, str) for v in value):
            fields[key] = "; ".join(value)
    if isinstance(rules := fields.get("forbidden", {}), str | list):
        rules = {"other": rules}
    if isinstance(rules, dict):
        check_keys(rules, Forbidden.__struct_fields__)
        fields["forbidden"] = {k: [v] if isinstance(v, str) else v for k, v in rules.items()}
    return fields


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise ArgumentError(f"it has {key!r:.40} twice")
        fields[key] = value
    return {key: value for key, value in fields.items() if value not in (None, "")}


def _experiment(fields: dict[str, Any], earlier: list[str]) -> Experiment:
    experiment = msgspec.convert(fields, Experiment)
    msgspec.json.encode(experiment)  # which refuses half a surrogate pair
    if not _ID.fullmatch(experiment.id):
        raise ArgumentError("an id is up to 60 letters, digits, dots and dashes, with no space")
    if experiment.id in earlier:
        raise ArgumentError(f"an earlier line has the id {experiment.id}; give each its own")
    if not experiment.question.strip():
        raise ArgumentError("the question is blank")
    questions_in(experiment.look, parse_claims(experiment.claims))
    if experiment.given:
        parse_claims(experiment.given)
    for choice in parse_condition(experiment.when) if experiment.when else []:
        for name in [term.experiment for term in choice if term.experiment not in earlier]:
            guess = "".join(f"; did you mean {each}?" for each in nearest(name, earlier)[:1])
            raise ArgumentError(f"when names {name!r}, which no earlier line has as its id{guess}")
    return experiment
