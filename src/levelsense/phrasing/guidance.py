"""The call that answers a question, and the recipes and failures that bear on it."""

from collections.abc import Iterator

from levelsense.facts.guidance import Call, Guidance
from levelsense.gsdl.document import Document, Line, say
from levelsense.gsdl.values import Class, Fields, Number, Text, Value
from levelsense.phrasing.notes import note_lines
from levelsense.phrasing.paging import Request


def phrase_guidance(guidance: Guidance, request: Request) -> Iterator[Document]:
    for most in 4000, 1500, 700, 200:
        yield Document(guidance_lines(guidance, most))


def guidance_lines(guidance: Guidance, most: int, *, was_run: bool = False) -> list[Line]:
    """`most` is the characters of each note."""
    why = "; ".join(filter(None, [guidance.why, guidance.not_run]))
    marks = ["answered"] * was_run + ["unsure"] * (not guidance.is_sure)
    notes = [*guidance.recipes, *guidance.failures]
    lines = [_call_line(Call(guidance.tool, guidance.arguments, why), *marks)]
    lines += [_call_line(guidance.then, "then")] if guidance.then else []
    lines += [_call_line(guidance.runner_up, "or")] if guidance.runner_up else []
    remembered = [line for note in notes for line in note_lines(note, most)]
    return lines + remembered if guidance.tool else remembered + lines


def _call_line(call: Call, *marks: str) -> Line:
    why = Text(call.why) if call.why else None
    if call.tool is None:
        return say("guide", "none", *map(Class, marks), why)
    arguments = Fields({name: _value(each) for name, each in (call.arguments or {}).items()})
    return say(call.tool, "call", arguments, *map(Class, marks), why)


def _value(argument: object) -> Value:
    if isinstance(argument, bool):
        return str(argument).lower()
    if isinstance(argument, int | float):
        return Number(argument, len(f"{argument:.6f}".rstrip("0").partition(".")[2]))
    return Text(str(argument))
