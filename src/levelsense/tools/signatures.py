"""What the command line needs of each declaration, in a file: importing the tools is slow.

`python -m levelsense.tools.reference` writes the file, and a test keeps it current.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:
    from levelsense.tools.declaration import Tool

FILE = Path(__file__).with_name("signatures.json")


class Parameter(msgspec.Struct, omit_defaults=True):
    name: str
    type: str
    help: str
    is_required: bool = False
    is_positional: bool = False


class Signature(msgspec.Struct, omit_defaults=True):
    name: str  # of its module too
    description: str
    parameters: list[Parameter]
    edits: bool = False


def read_signatures() -> list[Signature]:
    return msgspec.json.decode(FILE.read_bytes(), type=list[Signature])


def write_signatures(tools: "Iterable[Tool[Any]]") -> None:
    encoded = msgspec.json.encode([signature_of(tool) for tool in tools])
    FILE.write_bytes(msgspec.json.format(encoded, indent=1) + b"\n")


def signature_of(tool: "Tool[Any]") -> Signature:
    parameters = [
        Parameter(
            each.name,
            each.schema["type"],
            each.description + ("" if each.default is None else f" Default: {each.default}."),
            each.is_required,
            each.is_positional,
        )
        for each in tool.arguments
    ]
    return Signature(tool.name, tool.description, parameters, tool.edits)
