from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any

from msgspec import Meta, structs

from levelsense.errors import ArgumentError
from levelsense.facts.guidance import Guidance, guidance_for
from levelsense.gsdl.budget import DEFAULT_BUDGET
from levelsense.level.mirror import Mirror
from levelsense.level.revision import Revision
from levelsense.phrasing.guidance import guidance_lines, phrase_guidance
from levelsense.tools.arguments import check_arguments
from levelsense.tools.declaration import Tool
from levelsense.tools.freshness import answering
from levelsense.tools.reply import Reply

FILES = frozenset({"against", "image", "output"})  # the arguments that name one
_LONGEST_NOTE = 200  # beside an answer


@dataclass(frozen=True)
class _Guided(Reply):
    """With the answer of the call, where that was made."""

    answer: Reply | None = None

    @property
    def image(self) -> str | None:
        return self.answer.image if self.answer else None

    @property
    def failed(self) -> bool:
        return bool(self.answer and self.answer.failed)

    def text(self) -> str:
        if not self.answer:
            return super().text()
        header, _, body = self.answer.text().partition("\n\n")
        lines = guidance_lines(self.facts, _LONGEST_NOTE, was_run=True)
        return "\n".join([header, "", *(each.text for each in lines), body])

    def data(self) -> dict[str, Any]:
        return super().data() | {"answer": self.answer and self.answer.data()}


class _Guiding(Tool[...]):
    """Its function gets the other tools too, and it may call one of them."""

    def __init__(self, function: Callable[..., Guidance]) -> None:
        super().__init__(function, phrase_guidance)

    def call(self, mirror: Mirror, given: Mapping[str, Any], *, opens_files: bool = False) -> Reply:
        """`opens_files` is for a caller who may name the files of this machine."""
        from levelsense.tools.level import TOOLS

        arguments = check_arguments(self.name, self.arguments, given)
        time, tools = arguments.pop("time"), {k: v for k, v in TOOLS.items() if v is not self}
        with answering(mirror, {}, time) as (level, cautions):
            facts: Guidance = self._function((level, tools, mirror.allows_edits), **arguments)
        reply = _Guided(facts, self._phrase, cautions, level.name, DEFAULT_BUDGET, page=1)
        if not (arguments["run"] and facts.tool):
            return reply
        tool, call = tools[facts.tool], dict(facts.arguments or {})
        if not tool.only_reads or (FILES & call.keys() and not opens_files):
            cause = "opens a file" if tool.only_reads else "changes something"
            not_run = f"not run, since it {cause}; make this call yourself"
            return replace(reply, facts=structs.replace(facts, not_run=not_run))
        try:
            answer = tool.call(mirror, ({"time": time} if tool.shares_time else {}) | call)
        except ArgumentError as error:
            raise ArgumentError(f"{tool.name} was called with {call}: {error}") from error
        return replace(reply, answer=answer)


@_Guiding
def guide(
    opened: tuple[Revision, Mapping[str, Tool[Any]], bool],
    question: Annotated[str, Meta(description="In plain English.", max_length=2000)],
    run: Annotated[bool | None, Meta(description="Also make the call.")] = None,
) -> Guidance:
    """The tool and arguments that answer a question, and remembered recipes for it."""
    from levelsense.routing.router import route

    level, tools, allows_edits = opened
    names = {
        name: [each.name for each in tool.arguments]
        for name, tool in tools.items()
        if allows_edits or not tool.edits
    }
    return guidance_for(level, question, route(level, question, names, allows_edits))
