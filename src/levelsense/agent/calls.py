"""The tool calls in a reply, in the shapes that models and servers really give them."""

import ast
import json
import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any, NamedTuple

from levelsense.models.replies import Reply

_TAGGED = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)
_FUNCTION = re.compile(r"<function=([^>\s]+)>")
_PARAMETER = re.compile(r"<parameter=([^>\s]+)>(.*?)(?:</parameter>|\Z)", re.DOTALL)
_FENCE = re.compile(r"\A```\w*|```\Z")
_TRAILING_COMMA = re.compile(r",\s*\}\Z")
_LONGEST = 100_000


class Call(NamedTuple):
    name: str
    arguments: dict[str, Any]
    fault: str = ""  # why it cannot be made, for the model to read


def calls_in(reply: Reply, names: Collection[str]) -> list[Call]:
    """`names` tells a bare JSON call from an answer that happens to be JSON."""
    if reply.tool_calls:
        return [_call(each.get("function", each)) for each in reply.tool_calls]
    if tagged := _TAGGED.findall(reply.text):
        return [call for each in tagged for call in _written(each)]
    if reply.text:
        bare = _listed(reply.text)
        return bare if all(each.name in names for each in bare) else []
    # A thought may weigh several calls. It has settled on the last only if it came to its end.
    weighed = _TAGGED.findall(reply.thought)
    return _written(weighed[-1]) if weighed and not reply.is_cut_short else []


def plain_name(name: str) -> str:
    """As endpoints demand of a tool's."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64] or "_"


def prose_in(reply: Reply) -> str:
    return _TAGGED.sub("", reply.text).strip()


def _written(text: str) -> list[Call]:
    if function := _FUNCTION.match(text.strip()):
        return [Call(function[1], {key: value.strip() for key, value in _PARAMETER.findall(text)})]
    return _listed(text)


def _listed(text: str) -> list[Call]:
    """Some models write a list of calls, even for one call or none."""
    value = _decoded(text)
    return list(map(_call, value if isinstance(value, list) else [value]))


def _call(function: object) -> Call:
    if not (isinstance(function, dict) and isinstance(name := function.get("name"), str)):
        return Call("unreadable", {}, "a call is one JSON object, with name and arguments")
    given = function.get("arguments", function.get("parameters"))
    if not isinstance(arguments := _decoded(given or {}), dict):
        return Call(name, {}, f"the arguments are not one JSON object: {given!r:.200}. Call again")
    return Call(name.strip(), arguments)


def _decoded(value: object) -> object:
    """Mends only what has one meaning. A call that was cut short is never completed by a guess."""
    for _ in range(2):  # some servers encode it twice
        if isinstance(value, str) and len(value) <= _LONGEST:
            value = _parsed(_TRAILING_COMMA.sub("}", _FENCE.sub("", value.strip()).strip()))
    with suppress(ValueError, TypeError, RecursionError):
        return json.loads(json.dumps(value, ensure_ascii=False, allow_nan=False).encode())
    return None


def _parsed(text: str) -> object:
    for parse in json.JSONDecoder(strict=False).decode, ast.literal_eval:
        with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return parse(text)
    return None
