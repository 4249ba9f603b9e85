"""A tool is declared once, as a function from a level and arguments to facts."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, Self, TypeVar, overload

from levelsense.errors import ArgumentError
from levelsense.gsdl.budget import DEFAULT_BUDGET
from levelsense.gsdl.document import Document
from levelsense.level.mirror import Mirror
from levelsense.level.revision import Revision
from levelsense.phrasing.paging import Request
from levelsense.tools.arguments import Argument, Time, check_arguments
from levelsense.tools.freshness import answering
from levelsense.tools.reply import Answer, Reply

Parameters = ParamSpec("Parameters")
Facts = TypeVar("Facts")

# A tool that takes it is given the level as it stands at that time.
_TIME = inspect.Parameter("time", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=Time)


class _HasMirror(Protocol):
    mirror: Mirror


class Tool(Generic[Parameters]):
    """As an attribute of `Level`, it is also that class's method."""

    edits = False  # such a tool is offered only where the user allows edits

    def __init__(
        self,
        function: Callable[Concatenate[Revision, Parameters], Any],
        phrase: Callable[[Any, Request], Iterator[Document]],
        *,
        takes_time: bool = True,
        writes: bool = False,
    ) -> None:
        self.writes = writes  # to the store
        self.name = function.__name__
        self.description = " ".join((function.__doc__ or "").split())
        self._parameters = list(inspect.signature(function).parameters.values())[1:]
        self.shares_time = takes_time
        self._parameters += [_TIME] * takes_time
        self.arguments = Argument.all_of(self._parameters)
        self._function: Callable[..., Any] = function
        self._phrase = phrase

    @property
    def only_reads(self) -> bool:
        return not (self.edits or self.writes)

    def call(self, mirror: Mirror, given: Mapping[str, Any]) -> Reply:
        arguments = check_arguments(self.name, self.arguments, given)
        time = arguments.pop(_TIME.name) if self.shares_time else None
        with answering(mirror, arguments, time) as (level, cautions):
            facts = self._function(level, **arguments)
        return Reply(
            facts=facts,
            phrase=self._phrase,
            cautions=cautions,
            project=level.name,
            budget=arguments.get("budget", DEFAULT_BUDGET),
            page=arguments.get("page", 1),
            time=time,
        )

    @overload
    def __get__(self, level: None, owner: type) -> Self: ...
    @overload
    def __get__(self, level: _HasMirror, owner: type) -> Callable[..., Answer]: ...
    def __get__(self, level: _HasMirror | None, owner: type) -> Any:
        if level is None:
            return self
        names = [argument.name for argument in self.arguments]

        def method(*values: Any, **named: Any) -> Answer:
            if len(values) > len(names) or not named.keys().isdisjoint(names[: len(values)]):
                raise ArgumentError(f"{self.name} takes each of these once: {', '.join(names)}")
            return Answer(self.call(level.mirror, dict(zip(names, values, strict=False)) | named))

        method.__name__, method.__doc__ = self.name, self.description
        vars(method)["__signature__"] = inspect.Signature(
            self._parameters, return_annotation=Answer
        )
        return method


def tool(
    phrase: Callable[[Facts, Request], Iterator[Document]],
    *,
    takes_time: bool = True,
    writes: bool = False,
) -> Callable[[Callable[Concatenate[Revision, Parameters], Facts]], Tool[Parameters]]:
    """The docstring is what a model reads. `page` and `budget` are applied to the reply."""
    return lambda function: Tool(function, phrase, takes_time=takes_time, writes=writes)
