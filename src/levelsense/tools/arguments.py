"""A tool's arguments: flat, typed, and checked here for every interface."""

import inspect
import math
from collections.abc import Mapping
from dataclasses import dataclass
from types import NoneType
from typing import Annotated, Any, TypeAlias, get_args

import msgspec
from msgspec import Meta

from levelsense.errors import ArgumentError, did_you_mean
from levelsense.gsdl.budget import LEAST_BUDGET

_JSON_TYPES = {str: "string", int: "integer", float: "number", bool: "boolean"}
_SPOKEN_TYPES = {str: "text", int: "a whole number", float: "a number", bool: "true or false"}

POSITIONAL = {"positional": True}  # as `Meta.extra`, for an argument that may be left out

Where: TypeAlias = Annotated[
    str | None,
    Meta(description="Name, x,y,z or x0..x1,y0..y1."),
]
Radius: TypeAlias = Annotated[
    float | None,
    Meta(description="Metres to grow the region by.", ge=0, le=10**7),
]
Time: TypeAlias = Annotated[str | None, Meta(description="Seconds, or Clip:seconds.")]
Page: TypeAlias = Annotated[int, Meta(description="Page number.", ge=1, le=10**9)]
Characters: TypeAlias = Annotated[int, Meta(description="Most characters.", ge=LEAST_BUDGET)]


@dataclass(frozen=True)
class Argument:
    name: str
    kind: type
    meta: Meta
    default: Any
    is_required: bool

    @classmethod
    def all_of(cls, parameters: list[inspect.Parameter]) -> list["Argument"]:
        """Each is `Annotated` with its `Meta`."""
        arguments = []
        for parameter in parameters:
            declared, meta = get_args(parameter.annotation)
            (kind,) = set(get_args(declared) or [declared]) - {NoneType}
            is_required = parameter.default is parameter.empty
            default = None if is_required else parameter.default
            arguments.append(cls(parameter.name, kind, meta, default, is_required))
        return arguments

    @property
    def description(self) -> str:
        return self.meta.description or ""

    @property
    def is_positional(self) -> bool:
        """On the command line."""
        return self.is_required or self.meta.extra == POSITIONAL

    @property
    def schema(self) -> dict[str, Any]:
        """No unions, patterns or references: some client or other rejects each of those."""
        schema = {"type": _JSON_TYPES[self.kind], "description": self.description}
        return schema if self.default is None else {**schema, "default": self.default}

    def checked(self, value: Any) -> Any:
        """Models send numbers as text, points as lists, and blanks for what they leave out."""
        if value is None or (isinstance(value, str) and not value.strip()):
            if self.is_required:
                raise ArgumentError(f"{self.name} is missing. {self.description}")
            return self.default
        value = value.tolist() if hasattr(value, "tolist") else value
        if self.kind is str and isinstance(value, list | tuple):
            value = ",".join(map(str, value))
        elif self.kind is str and type(value) in (int, float):
            value = str(value)
        try:
            checked = msgspec.convert(value, Annotated[self.kind, self.meta], strict=False)
            if isinstance(checked, float) and not math.isfinite(checked):
                raise msgspec.ValidationError
        except (msgspec.ValidationError, UnicodeError):
            raise ArgumentError(
                f"{self.name} must be {self._wanted()}, not {value!r:.60}"
            ) from None
        return checked

    def _wanted(self) -> str:
        meta, kind = self.meta, _SPOKEN_TYPES[self.kind]
        if meta.max_length:
            return f"{kind} of at most {meta.max_length} characters"
        if meta.ge is None:
            return kind
        return f"{kind} from {meta.ge}" + ("" if meta.le is None else f" to {meta.le}")


def unknown_argument(tool: str, name: str, valid: list[str]) -> ArgumentError:
    guess = did_you_mean(name, valid)
    return ArgumentError(f"{tool} has no argument {name!r:.60}{guess} It takes: {', '.join(valid)}")


def check_arguments(
    tool: str, declared: list[Argument], given: Mapping[str, Any]
) -> dict[str, Any]:
    valid = [argument.name for argument in declared]
    for name in given:
        if name not in valid:
            raise unknown_argument(tool, name, valid)
    return {argument.name: argument.checked(given.get(argument.name)) for argument in declared}
