"""Agents with no model. The bank's `reading` says where in a reply's JSON the answer is."""

import time

from levelsense.agent.calls import Call
from levelsense.evaluation.agents.ending import Ending
from levelsense.evaluation.bank.judging import is_right
from levelsense.evaluation.bank.reading import filled, is_in_text, read_answer
from levelsense.evaluation.bank.records import Prose, Question, Unanswerable
from levelsense.evaluation.meter import Meter, patiently
from levelsense.evaluation.records import Outcome


class Reference:
    """It is told the calls, and so shows only what the tools can do."""

    name = "reference"

    def ask(self, question: Question, meter: Meter, deadline: float) -> Ending:
        if not question.calls:
            return Ending(outcome="not_scored", reason="the bank has no reference call for it")
        for each in question.calls:
            if failed := _made(Call(each.tool, filled(each, meter.facts)), meter, deadline):
                return failed
        return _read(question, meter)


class Router:
    name = "router"

    def ask(self, question: Question, meter: Meter, deadline: float) -> Ending:
        is_known = question.tools or question.kind or isinstance(question.expected, Unanswerable)
        if failed := _made(Call("guide", {"question": question.text}), meter, deadline):
            return failed._replace(is_right_tool=False if is_known else None)
        tool, arguments = meter.facts["tool"], meter.facts["arguments"] or {}
        is_right_tool = tool in (question.tools or [None]) if is_known else None
        if tool is None and is_right_tool and isinstance(question.expected, Prose):
            ending = Ending(outcome="not_scored", reason="small talk takes a model")
        elif tool is None:
            ending = Ending("unknown")
        elif is_right_tool is False:
            reason = f"it chose {tool}, and {' or '.join(question.tools) or 'no tool'} was wanted"
            ending = Ending(outcome="no_answer", reason=reason)
        else:
            ending = _made(Call(tool, arguments), meter, deadline) or _read(question, meter)
        return ending._replace(is_right_tool=is_right_tool)


def _made(call: Call, meter: Meter, deadline: float) -> Ending | None:
    """Gives an ending only if the call failed."""
    if not (result := patiently(meter, call, deadline)).is_error:
        return None
    outcome: Outcome = "timeout" if time.monotonic() >= deadline else "no_answer"
    return Ending(outcome=outcome, reason=result.text)


def _read(question: Question, meter: Meter) -> Ending:
    last, expected = meter.steps[-1], question.expected
    if isinstance(expected, Prose):
        return Ending(last.reply)
    if not (question.reading and question.calls):
        return Ending(outcome="not_scored", reason="the bank does not say how to read the reply")
    if last.tool != question.calls[-1].tool:
        reason = f"the bank can read only a reply of {question.calls[-1].tool}"
        return Ending(outcome="no_answer", reason=reason)
    if (value := read_answer(question.reading, meter.facts)) is None:
        return Ending(outcome="no_answer", reason=f"the reply has no {question.reading.key}")
    if is_right(expected, value) and not is_in_text(expected, question.reading, value, last.reply):
        return Ending(outcome="no_answer", reason="the reply's JSON has it, and its text does not")
    return Ending(value=value)
