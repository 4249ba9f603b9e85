import json
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from levelsense.agent.calls import Call, calls_in
from levelsense.agent.history import History, size_of
from levelsense.agent.loop import Loop
from levelsense.agent.model import Model, NoToolCallsError
from levelsense.agent.toolbox import OWN, open_toolbox
from levelsense.models.replies import NoAnswerError, Reply
from levelsense.server.app import create_server
from levelsense.user_settings import Endpoint
from tests.gates.rooms import study
from tests.models.scripted import completion

CUP = Call("find", {"what": "cup"})
WRITTEN = '<tool_call>{"name": "find", "arguments": {"what": "cup"}}</tool_call>'


def native(arguments):
    return Reply("", [{"function": {"name": "find", "arguments": arguments}}], False)


@pytest.mark.parametrize(
    "reply",
    [
        native('{"what": "cup"}'),
        native({"what": "cup"}),
        native(json.dumps('{"what": "cup"}')),
        native("{'what': 'cup'}"),
        native('```json\n{"what": "cup",}\n```'),
        Reply(f"I will look. {WRITTEN}", [], False),
        Reply('{"name": "find", "parameters": {"what": "cup"}}', [], False),
        Reply('<tool_call>[{"name": "find", "arguments": {"what": "cup"}}]</tool_call>', [], False),
        Reply('[{"name": "find", "arguments": {"what": "cup"}}]', [], False),
        Reply("<tool_call><function=find>\n<parameter=what>\ncup\n</parameter>", [], False),
        Reply("", [], False, f"{WRITTEN.replace('cup', 'mug')} No, rather {WRITTEN}"),
    ],
)
def test_a_call_is_read_however_it_was_written(reply):
    assert calls_in(reply, ["find"]) == [CUP]


@pytest.mark.parametrize(
    "reply",
    [
        Reply("It is on the table.", [], False, f"I could {WRITTEN}, but I know."),
        Reply("", [], True, f"{WRITTEN} or perhaps"),
        Reply('{"name": "Cup_1", "height": 3}', [], False),
        Reply("<tool_call>[]</tool_call>", [], False),
        Reply("[1, 2, 3]", [], False),
    ],
)
def test_what_was_only_weighed_or_said_is_no_call(reply):
    assert calls_in(reply, ["find"]) == []


@pytest.mark.parametrize("arguments", ['{"what": "cu', "[1]", '{"a": NaN}', '{"a": "\\ud800"}', 3])
def test_arguments_with_no_one_meaning_are_not_guessed(arguments):
    (call,) = calls_in(native(arguments), ["find"])
    assert (call.arguments, "not one JSON object" in call.fault) == ({}, True)


@given(st.lists(st.integers(0, 9000), min_size=1, max_size=25), st.integers(1500, 20000))
def test_a_history_fits_and_keeps_its_task_and_its_last_call(lengths, room):
    history = History("Rules", "Task")
    for number, length in enumerate(lengths):
        history.add("", [Call("find", {"page": number})], ["杯" * length])
    rules, task, *turns = messages = history.within(room)
    assert size_of(messages) <= room
    assert (rules["content"], task["content"]) == ("Rules", "Task")
    assert json.loads(turns[-2]["tool_calls"][0]["function"]["arguments"])["page"] == number
    assert [e["tool_calls"][0]["id"] for e in turns[::2]] == [
        e["tool_call_id"] for e in turns[1::2]
    ]


@pytest.fixture
def looping(actor, builder, tmp_path):
    with open_toolbox(tmp_path / "log") as toolbox:
        toolbox.connect(OWN, create_server(study(builder).open().mirror))

        def looping(*turns, seconds=60, patience=0):
            actor.plays["it"] = [turns]
            model = Model(Endpoint(actor.url, "scripted"), patience)
            loop = Loop(model, toolbox, History("Rules", "Task: it"), time.monotonic() + seconds)
            return loop, list(loop)

        yield looping


def test_faults_go_back_to_the_model_in_a_history_that_a_server_can_read(actor, looping):
    broken = completion(None, tool_calls=native('{"what": "cu').tool_calls)
    thinking = completion("", reasoning_content=WRITTEN), completion(f"<think>{WRITTEN}</think>")
    loop, steps = looping(broken, ("fnd", {}), ("find", {"wat": "cup"}), *thinking, "One cup.")
    assert [each.result.is_error for each in steps] == [True, True, True, False, False]
    assert "did you mean find?" in steps[1].result.text
    assert "Cup_1" in actor.asked[-1].body["messages"][-1]["content"]
    assert actor.asked[-1].body["messages"][2]["tool_calls"][0]["function"]["arguments"] == "{}"
    assert (loop.said, loop.ending) == ("One cup.", "a turn had no tool call")


def test_a_model_that_goes_round_in_circles_is_stopped(looping):
    loop, steps = looping(*[("status", {})] * 10)
    assert (len(steps), "kept making one call" in loop.ending) == (3, True)


def test_a_model_that_never_answers_is_stopped(actor, looping):
    loop, steps = looping(lambda call: actor.ended.wait(), seconds=0.3)
    assert (steps, loop.ending) == ([], "the time ran out")


def test_a_context_that_is_smaller_than_it_was_said_to_be_is_learnt(actor, looping):
    def small(call):
        if size_of(call.body["messages"]) < 800:
            return "It fits."
        return call.send(400, {"error": {"message": "the request exceeds the context size"}})

    loop, _ = looping(("describe_region", {"lod": 0}), small)
    assert (loop.said, len(actor.asked) > 2) == ("It fits.", True)


def test_a_failing_endpoint_is_waited_for_only_with_patience(looping):
    answers = iter([None, None, "Back."])

    def flaky(call):
        return next(answers) or call.send(404, {})

    with pytest.raises(NoAnswerError, match="404"):
        looping(flaky)
    assert looping(flaky, patience=30)[0].said == "Back."


def test_the_probe_is_made_once_and_fails_a_model_with_no_tools(actor):
    model, soon = Model(Endpoint(actor.url, "scripted")), time.monotonic() + 60
    actor.has_tools = False
    with pytest.raises(NoToolCallsError, match="--jinja"):
        model.probe(soon)
    actor.has_tools, actor.probes = True, []
    model.probe(soon)
    model.probe(soon)
    assert len(actor.probes) == 1
