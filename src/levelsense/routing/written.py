"""Reads a question that is a call already, as replies write them: `expand Chest_02 lod=1`."""

import re
from collections.abc import Mapping, Sequence

from levelsense.routing.slots import Plan

_CALL = re.compile(r"`?(?P<tool>[a-z_-]+)(?: call)?(?P<rest>(?:[ (].*?)?)[).`]*", re.DOTALL)
_NAMED = re.compile(r"""(?:--)?(\w+)=(?:"([^"]*)"|'([^']*)'|(.*?)(?=,? +(?:--)?\w+=|$))""")
# These are verbs too, so that `find the well` is a question, and not a call.
_VERBS = {"find", "compare", "verify", "place", "remember", "audit", "relate", "expand"}


def written_call(text: str, tools: Mapping[str, Sequence[str]]) -> Plan | None:
    """`tools` has each tool's arguments, in order."""
    if (
        not (call := _CALL.fullmatch(text.strip()))
        or (tool := call["tool"].replace("-", "_")) not in tools
    ):
        return None
    rest, names = call["rest"].strip(" ("), tools[tool]
    arguments = {each[1]: each[2] or each[3] or each[4] for each in _NAMED.finditer(rest)}
    if (tool in _VERBS and not arguments) or not arguments.keys() <= {*names}:
        return None
    loose = re.findall(r'"([^"]*)"|([^\s"]+)', _NAMED.sub("", rest).strip(" ,"))
    values = [quoted or bare.rstrip(",") for quoted, bare in loose]
    values = [each for each in values if each not in ("to", "from", "and", "")]
    open_names = [each for each in names[:2] if each not in arguments]
    if tool not in ("relate", "compare", "find_path"):
        values, open_names = [" ".join(values)] * bool(values), open_names[:1]
    if len(values) > len(open_names) or (values and open_names[0] == "page"):
        return None
    return Plan(tool, dict(zip(open_names, values, strict=False)) | arguments)
