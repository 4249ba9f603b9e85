"""Chooses the call: the likeliest intent whose arguments the question fills."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array
from levelsense.facts.guidance import Call, Route
from levelsense.level.revision import Revision
from levelsense.routing import changing, claims, finding, pairs, surveys, views
from levelsense.routing.intents import intents
from levelsense.routing.meaning import scores_by_meaning
from levelsense.routing.measures import measure_call, nearest_call
from levelsense.routing.omissions import omissions
from levelsense.routing.question import Question, read_question
from levelsense.routing.slots import Plan, Slots
from levelsense.routing.things import Thing, Things
from levelsense.routing.tokens import Sort
from levelsense.routing.unmeasured import unmeasured
from levelsense.routing.vocabulary import vocabulary
from levelsense.routing.written import written_call

BLANK = "HANDLE"

_LEAST_SCORE = 0.15
_SURE_SCORE, _SURE_LEAD = 0.65, 0.3
_MEANING = 1.5  # the text model's weight, beside that of the words
_CANDIDATES = 4
_MEASURES = "the tools measure geometry, names, materials and lights"
_NOT_UNDERSTOOD = (
    f"this was not understood; {_MEASURES}. Ask one short question that names its things"
)
_NOT_ENGLISH = "guide reads only English; ask again in English, with the level's names as they are"


class _Candidate(NamedTuple):
    score: float
    call: Call
    then: Call | None


def _refusal(why: str) -> Callable[[Slots], Plan]:
    return lambda slots: Plan(None, {}, why)


FILLERS: dict[str, Callable[[Slots], Plan | None]] = {
    "status": surveys.status,
    "overview": surveys.described(None, 2),
    "layout": surveys.described(None, 1),
    "rooms": surveys.described("spaces"),
    "terrain": surveys.described("terrain"),
    "lights": surveys.described("lights"),
    "volumes": surveys.described("volumes"),
    "assemblies": surveys.assemblies,
    "together": surveys.described("relations"),
    "style": surveys.described("style"),
    "notes": surveys.described("notes"),
    "details": surveys.details,
    "find": finding.find,
    "spread": finding.spread,
    "relate": pairs.relate,
    "compare": pairs.compare,
    "changes": pairs.changes,
    "audit": surveys.audit,
    "openings": surveys.openings,
    "path": pairs.path,
    "view": views.view,
    "plan": views.plan_view,
    "fly": views.fly,
    "verify": claims.verify,
    "place": changing.place,
    "atlas": views.atlas,
    "remember": changing.remember,
    "engine": _refusal(f"{_MEASURES}, not speed or memory; use the engine's profiler"),
    "logic": _refusal(f"{_MEASURES}, and read no Blueprints, code, animation logic or game rules"),
    "audio": _refusal(f"{_MEASURES}, and know nothing of sound"),
    "chat": _refusal(f"this is no question about the level; {_MEASURES}"),
    "edit": _refusal(
        "the only edit here is to place an object by another; use the editor for this"
    ),
}


def route(
    level: Revision, text: str, tools: Mapping[str, Sequence[str]], allows_edits: bool
) -> Route:
    """`tools` has the arguments of each tool on offer."""
    if written := written_call(text, tools):
        return Route(call=_calls(written)[0], is_sure=True)
    things = Things(level)
    question = read_question(text, things)
    if _is_foreign(question):
        return Route(call=Call(None, None, _NOT_ENGLISH), is_sure=True)
    slots = Slots(question, things, allows_edits)
    if nearest := nearest_call(slots):
        return Route(call=_calls(nearest)[0], is_sure=False)
    found = _likeliest(slots)
    last = found.then or found.call
    if left_out := [*unmeasured(slots, last), *omissions(slots, last)]:
        found.call.why, found.is_sure = "; ".join(filter(None, [*left_out, found.call.why])), False
    return found


def _likeliest(slots: Slots) -> Route:
    if settled := measure_call(slots):
        call, then = _calls(settled)
        return Route(call=call, then=then, is_sure=True)
    scores = intents().scores(slots.question)
    found = _chosen(slots, scores)
    if not found.is_sure and (second := scores_by_meaning(slots.question)) is not None:
        return _chosen(slots, (scores + _MEANING * second) / (1 + _MEANING / 2))
    return found


def _chosen(slots: Slots, scores: Array) -> Route:
    if not (candidates := _candidates(slots, scores)):
        return Route(call=Call(None, None, _NOT_UNDERSTOOD), is_sure=False)
    (score, call, then), rival = candidates[0], next(iter(candidates[1:]), None)
    is_clear = rival is None or score - rival.score >= _SURE_LEAD
    is_sure = bool(is_clear and score >= _SURE_SCORE and scores.max() - score < _SURE_LEAD)
    runner_up = rival.call if rival and not is_sure else None
    return Route(call=call, then=then, runner_up=runner_up, is_sure=is_sure)


def _candidates(slots: Slots, scores: Array) -> list[_Candidate]:
    """One for each tool, best first. Intents that come to the same call back each other."""
    best: dict[str | None, _Candidate] = {}
    for index in np.argsort(-scores)[:_CANDIDATES]:
        if scores[index] >= _LEAST_SCORE and (plan := FILLERS[intents().names[index]](slots)):
            found = _Candidate(scores[index], *_calls(plan))
            first = best.setdefault(found.call.tool, found)
            if first is not found and first.call.arguments == found.call.arguments:
                best[found.call.tool] = first._replace(score=first.score + found.score / 2)
    return sorted(best.values(), key=lambda each: -each.score)


def _calls(plan: Plan) -> tuple[Call, Call | None]:
    """Where a thing is not settled, `find` comes first."""
    if plan.tool is None:
        return Call(None, None, plan.why), None
    things = [each for each in plan.arguments.values() if isinstance(each, Thing)]
    if missing := next((each for each in things if not each.many), None):
        why = f"nothing is called {missing.text!r}; this says so, with the nearest names"
        return Call("find", {"what": missing.text}, why), None
    arguments = {
        name: (each.text if each.many == 1 else BLANK) if isinstance(each, Thing) else each
        for name, each in plan.arguments.items()
    }
    why = "; ".join(dict.fromkeys(filter(None, [plan.why, *(each.remark for each in things)])))
    if not (several := next((each for each in things if each.many > 1), None)):
        return Call(plan.tool, arguments, why or None), None
    first = Call("find", {"what": several.text}, f"{several.many} things are {several.text!r}")
    if plan.tool == "verify":
        return Call(first.tool, first.arguments, f"{first.why}; ask again with one handle"), None
    return first, Call(plan.tool, arguments, f"with the one that is meant as {BLANK}")


def _is_foreign(question: Question) -> bool:
    """Names may be in any language, but not the words round them."""
    words = [each.text for each in question.parts if each.sort is Sort.WORD]
    words = [each for text in words for each in text.casefold().split()]
    known = vocabulary()
    foreign = sum(each in known.foreign or not re.fullmatch("[a-z]+", each) for each in words)
    english = sum(
        known.knows(each) and len(each) > 1 and each not in known.foreign for each in words
    )
    is_a_name = len(question.parts) == 1 and any(each.is_known for each in question.mentions)
    return not is_a_name and foreign > 0 and foreign >= english
