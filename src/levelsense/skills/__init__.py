"""The Agent Skills, and how they get into a project."""

import codecs
from pathlib import Path

from levelsense.errors import ArgumentError
from levelsense.store.installing import install_files

# When each is to be read.
SKILLS = {
    "levelsense": "Before you answer a question about a level, or report an edit to one",
    "levelsense-with-epic-mcp": "Before you use Epic's Unreal MCP",
}
# Claude Code reads the second, and other agents the first.
HOMES = ".agents/skills", ".claude/skills"


def install_skills(project: Path) -> list[Path]:
    """Gives what changed."""
    agents = project / "AGENTS.md"
    try:
        pointers = _missing_pointers(agents)
        changed = [
            folder / "SKILL.md"
            for folder in (project / home / name for home in HOMES for name in SKILLS)
            if install_files(folder, {"SKILL.md": text_of(folder.name).encode()})
        ]
        if pointers:
            with agents.open("ab") as file:
                file.write(pointers)
    except OSError as error:
        raise ArgumentError(f"cannot add to {agents}: {error.strerror}") from error
    return [*changed, agents] if pointers else changed


def text_of(name: str) -> str:
    return (Path(__file__).parent / name / "SKILL.md").read_text(encoding="utf-8")


def _missing_pointers(agents: Path) -> bytes:
    """What to append, in ASCII and with the file's own line endings."""
    if not agents.resolve().is_relative_to(agents.parent.resolve()):
        raise ArgumentError(f"{agents} is a link out of the project; remove it, and install again")
    old = agents.read_bytes() if agents.exists() else b""
    if old.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise ArgumentError(f"{agents} is UTF-16; save it as UTF-8, and install again")
    lines = [
        f"{when}, read `{path}`.".encode()
        for name, when in SKILLS.items()
        if (path := f"{HOMES[0]}/{name}/SKILL.md").encode() not in old
    ]
    end = b"\r\n" if b"\r\n" in old else b"\n"
    gap = end * (1 if old.endswith(b"\n") else 2) if old and lines else b""
    return gap + b"".join(line + end for line in lines)
