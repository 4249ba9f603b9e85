"""An object's public methods, as tools. Their signatures are the schemas."""

import inspect
import json
from collections.abc import Callable
from typing import Any

import mcp_types as types
import msgspec

from levelsense.agent.calls import Call
from levelsense.agent.toolbox import Offer, Result, no_such_tool
from levelsense.errors import LevelsenseError


class MethodTools:
    """They only read. One that gives bytes gives a PNG."""

    def __init__(self, owner: object, mended: Callable[[str, Any], Any]) -> None:
        """`mended` is given each argument's name and value before they are checked."""
        self._mended = mended
        names = [each for each in vars(type(owner)) if not each.startswith("_")]
        self._methods: dict[str, Callable[..., Any]] = {e: getattr(owner, e) for e in names}
        self._arguments = {name: _struct_of(each) for name, each in self._methods.items()}
        self.offers = [self._offer(each) for each in names]

    def call(self, call: Call, deadline: float) -> Result:
        if call.name not in self._methods:
            return no_such_tool(call.name, self.offers)
        try:
            given = {key: self._mended(key, each) for key, each in call.arguments.items()}
            arguments = msgspec.convert(given, self._arguments[call.name], strict=False)
            value = self._methods[call.name](**msgspec.structs.asdict(arguments))
        except (msgspec.ValidationError, LevelsenseError) as error:
            return Result(str(error), True)
        if isinstance(value, bytes):
            return Result("a picture", pictures=(value,))
        return Result(json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str))

    def _offer(self, name: str) -> Offer:
        (schema,) = msgspec.json.schema(self._arguments[name])["$defs"].values()
        listed = {key: schema[key] for key in ("type", "properties", "required") if schema.get(key)}
        hints = types.ToolAnnotations(read_only_hint=True)
        return Offer(name, self._methods[name].__doc__ or "", listed, hints=hints)


def _struct_of(method: Callable[..., Any]) -> type[msgspec.Struct]:
    fields: list[Any] = [
        (each.name, each.annotation, *([] if each.default is each.empty else [each.default]))
        for each in inspect.signature(method).parameters.values()
    ]
    return msgspec.defstruct(method.__name__, fields, forbid_unknown_fields=True)
