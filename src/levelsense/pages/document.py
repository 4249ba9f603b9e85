"""The frame of a report, and the parts that reports share."""

import json
from pathlib import Path
from typing import Any

from levelsense.editors.shared.files import write_atomically
from levelsense.errors import ArgumentError, writing_to
from levelsense.pages.markup import Child, Markup, tag

_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


def document(kind: str, title: str, *body: Child) -> str:
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", **{"http-equiv": "Content-Security-Policy", "content": _POLICY}),
        tag("meta", name="viewport", content="width=device-width"),
        tag("title", title),
        tag("style", Markup(Path(__file__).with_name("page.css").read_text("utf-8"))),
    )
    return f"{_start(kind)}{head}{tag('body', tag('h1', title), *body)}</html>\n"


def check_is_free(output: Path, kind: str) -> None:
    """Only a report of the same kind is written over."""
    with writing_to(output):
        if output.exists() and not output.read_bytes().startswith(_start(kind).encode()):
            raise ArgumentError(f"{output} exists and is no report of {kind}; give a new name")


def write_page(output: Path, page: str) -> None:
    with writing_to(output):
        write_atomically(output, [page.encode()])


def badge(words: str, tone: str) -> Markup:
    return tag("span", words, **{"class": f"badge {tone}"})


def call_item(
    tool: str, arguments: dict[str, Any], reply: str, is_error: bool, *more: Child
) -> Markup:
    call = tag("code", tag("b", tool), " ", json.dumps(arguments, ensure_ascii=False))
    return tag("li", call, *more, tag("pre.error" if is_error else "pre", reply))


def _start(kind: str) -> str:
    return f'<!doctype html><html lang="en" data-page="levelsense {kind}">'
