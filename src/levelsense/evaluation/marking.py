"""Gives an answer its outcome."""

import json

from levelsense.evaluation.agents.ending import Ending
from levelsense.evaluation.answers import (
    Unclear,
    final_answer,
    is_admission,
    value_of,
)
from levelsense.evaluation.bank.judging import is_right
from levelsense.evaluation.bank.records import Names, Prose
from levelsense.evaluation.judge import Judge
from levelsense.evaluation.naming import LevelNames, invented_in
from levelsense.evaluation.records import Trace

_REASONS = {
    Unclear.ADMITTED: "",
    Unclear.HEDGED: "it gave more than one answer, or only a bound",
    Unclear.UNREADABLE: "its answer is not of the kind that was asked for",
}


def mark(trace: Trace, ending: Ending, names: LevelNames, judge: Judge, schema: str) -> None:
    """Fills in the trace, which has its steps."""
    expected, value = trace.expected, ending.value
    trace.said, trace.reason = ending.said, ending.reason
    if ending.outcome:
        trace.outcome = ending.outcome
    elif isinstance(expected, Prose):
        trace.answer = final_answer(ending.said)
        if not ending.said:
            trace.outcome, trace.reason = "no_answer", "it said nothing"
        else:
            trace.outcome, trace.reason = judge.mark(trace.question, expected.rubric, ending.said)
        if trace.outcome == "wrong" and is_admission(trace.answer):
            trace.outcome = "admitted"
    elif value is not None:
        trace.answer = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        trace.outcome = "right" if is_right(expected, value) else "wrong"
    elif not (answer := final_answer(ending.said)):
        trace.outcome, trace.reason = "no_answer", "it did not end with an ANSWER line"
    else:
        trace.answer, value = answer, value_of(answer, expected, trace.question, names)
        if isinstance(value, Unclear):
            trace.outcome, trace.reason = value.value, _REASONS[value]
        else:
            trace.outcome = "right" if is_right(expected, value) else "wrong"
    if ending.value is None and ending.tokens:
        is_listed = isinstance(expected, Names) and isinstance(value, list)
        listed = [each for each in value if len(each.split()) == 1] if is_listed else []
        # An error repeats the name that it refuses.
        replies = (each.reply for each in trace.steps if not each.is_error)
        read = "\n".join([trace.question, schema, *replies])
        trace.invented = invented_in(trace.answer, listed, names, read)
