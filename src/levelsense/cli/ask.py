"""The command that answers a question in plain words."""

import json
import sys
import time
from typing import TYPE_CHECKING, Any

import click

from levelsense.cli.options import json_option, unit_option
from levelsense.cli.progress import showing_progress
from levelsense.errors import LevelsenseError, json_line, one_line, printable

if TYPE_CHECKING:
    from levelsense.level.mirror import Mirror
    from levelsense.usage.recorder import Recorder
    from levelsense.user_settings import Endpoint

# The JSON, the text, and whether the question went unanswered or a verdict failed.
_Said = tuple[dict[str, Any], str, bool]


@click.command(context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]})
@click.argument("level")
@click.argument("question")
@click.option("--router", is_flag=True, help="Use no chat model, even if one is set up.")
@unit_option
@json_option
def ask(level: str, question: str, router: bool, unit: str | None, as_json: bool) -> int:
    """Answer a question in plain words. It changes nothing."""
    from levelsense.level.mirror import Mirror
    from levelsense.usage.ratings import request_if_due
    from levelsense.usage.recorder import Recorder
    from levelsense.user_settings import user_settings

    mirror, chat = Mirror(level, unit), None if router else user_settings().chat
    recorder = Recorder("ask", mirror.label, question)
    with showing_progress():
        mirror.revision()
        data, text, has_failed = (
            _by_model(mirror, question, recorder, chat)
            if chat and question.strip()
            else _by_router(mirror, question, recorder)
        )
    click.echo(json_line(data) if as_json else text)
    recorder.flush()
    if sys.stderr.isatty() and (request := request_if_due()):
        click.echo(request, err=True)
    return int(has_failed)


def _by_router(mirror: "Mirror", question: str, recorder: "Recorder") -> _Said:
    from levelsense.tools.guide import guide

    given, started = {"question": question, "run": True}, time.monotonic()
    try:
        reply = guide.call(mirror, given, opens_files=True)
    except LevelsenseError as error:
        recorder.record(guide.name, given, str(error), True, time.monotonic() - started)
        raise
    data, text = reply.data(), reply.text()
    recorder.record(guide.name, given, text, False, time.monotonic() - started)
    is_answered = any(data[key] for key in ("answer", "recipes", "failures"))
    return data, text, reply.failed or not is_answered


def _by_model(mirror: "Mirror", question: str, recorder: "Recorder", chat: "Endpoint") -> _Said:
    from levelsense.cli.asking import ask_model
    from levelsense.models.replies import NoAnswerError

    try:
        steps, said = ask_model(mirror, question, chat, recorder)
    except NoAnswerError as error:
        raise LevelsenseError(f"{error}. With --router, no model is needed") from error
    calls = [
        {"tool": e.call.name, "arguments": e.call.arguments, "reply": e.result.text} for e in steps
    ]
    lines = [f"{e.call.name} {json.dumps(e.call.arguments, ensure_ascii=False)}" for e in steps]
    is_measured = any(not each.result.is_error for each in steps)
    caution = "" if is_measured else ", having measured nothing"
    lines = [*map(one_line, lines), f"{one_line(chat.model)} says{caution}:"]
    text = "\n".join([*lines, *map(printable, said.splitlines())])
    return {"model": chat.model, "calls": calls, "said": said}, text, not is_measured
