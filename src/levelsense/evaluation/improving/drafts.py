"""A bank of the logged questions that went badly. Our replies are no truth, and stay out."""

import json
from collections.abc import Sequence
from pathlib import Path

from levelsense.errors import printable
from levelsense.evaluation.improving.episodes import plain
from levelsense.evaluation.improving.gaps import Gap
from levelsense.files import write_new

_OPENING = """\
# Drafts from the call log. For each, measure the answer in your editor and fill it in, or
# delete the question. Do not take an answer from levelsense, since that is what is on trial.
# Add a level's unit if it needs one, and split = "held_out" to those that no one is to tune to.
category = "from_use"
"""


def write_drafts(gaps: Sequence[Gap], path: Path) -> int:
    """Gives how many there are. With none, it writes no file."""
    drafts: dict[tuple[str, str], str] = {}
    for gap in gaps:
        for each in gap.episodes:
            if plain(each.question) and not each.trace:
                drafts.setdefault(
                    (plain(each.question), each.level),
                    f"\n# {printable(gap.capability)}\n[[question]]\n"
                    f"id = {_quoted(f'use-{each.id}')}\n"
                    f"level = {_quoted(each.level.replace(chr(92), '/'))}\n"
                    f"text = {_quoted(each.question)}\n# answer =\n",
                )
    if drafts:
        write_new(path, "".join([_OPENING, *drafts.values()]).encode())
    return len(drafts)


def _quoted(text: str) -> str:
    """TOML's escapes are JSON's, but for surrogates and DEL."""
    spelt = json.dumps(text, ensure_ascii=False)
    return "".join(each if each.isprintable() else f"\\U{ord(each):08x}" for each in spelt)
