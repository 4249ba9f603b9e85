"""`python -m levelsense.tools.reference` writes docs/tools.md and signatures.json."""

from pathlib import Path

from levelsense.tools.level import TOOLS
from levelsense.tools.signatures import write_signatures

_OPENING = """\
# Tools

Generated from the tools' declarations by `uv run python -m levelsense.tools.reference`.
[Interfaces](interfaces.md) has what they share: places, pages, errors and JSON keys.
[GSDL](gsdl.md#levels-of-detail) has the levels of detail, the channels and the budget.
[Relations](relations.md#finding-by-relation) lists every `relation`, and [Audit](audit.md#checks)
every check.
"""


def reference_page() -> str:
    parts = [_OPENING]
    for tool in TOOLS.values():
        positional = [
            each.name.upper() if each.is_required else f"[{each.name.upper()}]"
            for each in tool.arguments
            if each.is_positional
        ]
        command = " ".join(["levelsense", tool.name.replace("_", "-"), "LEVEL", *positional])
        parts += [f"## `{tool.name}`\n", f"{tool.description}\n", f"    {command} [OPTIONS]\n"]
        parts += ["| Argument | Type | Default | Meaning |", "| --- | --- | --- | --- |"]
        for each in tool.arguments:
            default = (
                "required" if each.is_required else "" if each.default is None else each.default
            )
            meaning = each.description.replace("*", r"\*")
            parts.append(f"| `{each.name}` | {each.schema['type']} | {default} | {meaning} |")
        parts.append("")
    return "\n".join(parts)


if __name__ == "__main__":
    Path("docs/tools.md").write_text(reference_page(), encoding="utf-8", newline="\n")
    write_signatures(TOOLS.values())
