"""The router, the reference calls, the baseline's tools, the figures, and bad input."""

import json
import sys
import time
from pathlib import Path

import pytest
from msgspec.structs import replace
from scipy.stats import binomtest

from levelsense.agent.calls import Call
from levelsense.agent.toolbox import OWN, open_toolbox
from levelsense.evaluation.bank.files import read_bank, write_bank
from levelsense.evaluation.bank.records import Bank, Level, Number, Unanswerable
from levelsense.evaluation.baseline import baseline_server
from levelsense.evaluation.comparing import sign_test
from levelsense.evaluation.folder import read_run
from levelsense.evaluation.plan import Host, Plan
from levelsense.evaluation.records import Trace
from levelsense.evaluation.running import run
from levelsense.evaluation.scores import scores_of, wilson
from levelsense.level.mirror import Mirror
from tests.evaluation.hall import BANK, CRATES, GAP, LOOK, question
from tests.levels import harbour


def test_the_reference_is_a_ceiling_that_can_fall(hall):
    hall.set(*BANK, LOOK, replace(GAP, id="false", expected=Number(1.0, 0.02, "m")))
    status, out, _ = hall.sit("--agent=reference")
    wanted = {each.id: "right" for each in BANK} | {"look": "not_scored", "false": "wrong"}
    assert (status, hall.outcomes()) == (0, wanted)
    for text in out, (hall.folder / "run/report.html").read_text("utf-8"):
        assert "a ceiling, not a model" in text
    assert not (hall.folder / ".levelsense").exists()


def test_the_router_is_scored_on_its_tool_and_on_its_answer(hall):
    hall.set(
        CRATES,
        replace(CRATES, id="false", expected=Number(3)),
        replace(CRATES, id="other", tools=("audit",)),
        question("fps", "unanswerable", "What frame rate does this run at?", Unanswerable()),
    )
    scores = hall.scores()
    wanted = {"crates": "right", "false": "wrong", "other": "no_answer", "fps": "right"}
    assert (hall.outcomes(), scores["right_tool"], scores["tokens_read"]) == (wanted, 0.75, None)


def test_another_program_can_serve_the_tools(hall):
    hall.set(CRATES)
    plan = Plan("reference", banks=[hall.bank], host=Host())
    assert [each.outcome for each in run(plan, hall.folder / "a").traces] == ["right"]
    broken = plan._replace(host=Host(words=[sys.executable, "-S", "-c", "pass"]))
    assert [each.outcome for each in run(broken, hall.folder / "b").traces] == ["not_run"]


def test_with_no_arguments_it_generates_a_bank_that_can_be_shared(hall, monkeypatch):
    def make_bank(folder, seed, split, kits):
        folder.mkdir(parents=True)
        made = replace(CRATES, id=f"{split}-{seed}", split=split, level=Level(str(hall.level)))
        write_bank(Bank((made,)), folder)
        return read_bank(folder)

    monkeypatch.setattr("levelsense.evaluation.bank.making.make_bank", make_bank)
    status, out, _ = hall.run("eval")
    (first,) = Path("levelsense-eval").iterdir()
    assert (status, "router alone" in out, "(held_out)" in out) == (0, True, True)
    assert hall.run("eval", "--output", first, "--repeats=2")[0] == 0
    assert len((found := read_run(first)).traces) == 4
    assert hall.run("eval", "bank", "--output=shared", f"--seed={found.about.seed}")[0] == 0
    assert "holds other files" in hall.run("eval", "bank", "--output=shared")[2]
    hall.run("eval", "--bank=shared", "--agent=reference", "--output=second")
    assert json.loads(hall.run("eval", "compare", first, "second", "--json")[1])["paired"] == 2


def test_an_unreadable_level_loses_only_its_own_questions(hall):
    (hall.folder / "bad.glb").write_text("no level")
    hall.set(question("bad", "counting", "How many?", Number(1), level="bad.glb"), CRATES)
    status, out, _ = hall.sit("--agent=reference")
    assert (status, hall.outcomes()) == (1, {"bad": "not_run", "crates": "right"})
    assert "bad.glb" in out


def test_a_limit_covers_the_categories_and_repeats_by_its_seed(hall):
    hall.set(*(replace(CRATES, id=f"c{each}") for each in range(30)), GAP)
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        hall.scores("--agent=reference", "--limit=3", f"--seed={seed}", name=name)
        assert "gap" in hall.traces(name)
    assert hall.outcomes("a") == hall.outcomes("b") != hall.outcomes("c")


def test_the_baseline_tells_the_truth_about_one_actor_a_call(builder, tmp_path):
    mirror = Mirror(harbour(builder, birches=200).save())
    with open_toolbox(tmp_path / "log") as toolbox:
        toolbox.connect(OWN, baseline_server(mirror))

        def call(tool, **arguments):
            result = toolbox.call(Call(tool, arguments), time.monotonic() + 600)
            return result if result.is_error or result.pictures else json.loads(result.text)

        pages = [call("find_actors", name="birch", page=each)["actors"] for each in (1, 2, 3)]
        assert len({*pages[0], *pages[1]}) == 240
        assert pages[2] == []
        assert call("get_properties", actor=pages[1][0])["mesh"] == "Birch"
        assert call("get_actor_bounds", actor="lighthouse") == {
            "min": [-3, -3, 0],
            "max": [3, 3, 30],
        }
        cart = call("get_actor_transform", actor="Cart")
        assert (cart["location"], cart["scale"]) == ([30, -60, 0], [1, 1, 1])
        assert cart["rotation"] == {"pitch": 0, "yaw": -30, "roll": 0}
        assert call("trace_world", start=[10, 0, 1], end="0, 0, 1") == 7
        assert call("trace_world", start=[10, 0, 1], end=[4, 0, 1]) is None
        assert call("capture_viewport", eye=[20, 0, 2], look_at=[0, 0, 2]).pictures
        assert call("get_actor_bounds", actor="Van").is_error
        assert call("trace_world", start=[1, 2], end=[0, 0, 0]).is_error


@pytest.mark.parametrize(("right", "count"), [(0, 1), (1, 1), (3, 10), (19, 22), (150, 300)])
def test_the_statistics_are_scipys(right, count):
    test = binomtest(right, count)
    assert wilson(right / count, count) == pytest.approx(
        test.proportion_ci(method="wilson"), abs=1e-6
    )
    assert sign_test(right, count - right) == pytest.approx(test.pvalue)


def test_repeats_do_not_narrow_the_interval():
    def traces(repeats):
        return [
            Trace(
                id=outcome,
                repeat=each,
                category="c",
                question="?",
                expected=Number(1),
                outcome=outcome,
            )
            for outcome in ("right", "wrong", "not_run", "not_scored")
            for each in range(repeats)
        ]

    assert scores_of(traces(9)).interval == scores_of(traces(1)).interval == wilson(0.5, 2)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--agent=model"], "LEVELSENSE_CHAT_URL"),
        (["--agent=command"], "--command"),
        (["--server=baseline"], "give --agent model"),
        (["--command=no-such-agent"], "no program"),
        (["--command="], "is empty"),
        ([f'--command="{sys.executable}'], "not closed"),
        ([f'--command="{sys.executable}" {{prompt}}'], "{prompt_file}"),
        (["--category=cuonting"], "counting"),
        (["--split=held_out"], "no question"),
        (["--timeout=nan"], "timeout"),
        (["--bank=nowhere.toml"], "nowhere.toml"),
        (["--output=."], "holds other files"),
    ],
)
def test_bad_input_is_refused_in_a_line_and_leaves_nothing(hall, options, words):
    status, _, err = hall.sit(*options)
    assert (status, words in err, "\n" in err) == (2, True, False), err
    assert not (hall.folder / "run").exists()


def test_another_programs_traces_are_not_taken_for_a_run(hall):
    theirs = {"traces.jsonl": b'{"span": 1}\nunfinished', "report.html": b"<p>mine"}
    (folder := hall.folder / "run").mkdir()
    for name, data in theirs.items():
        (folder / name).write_bytes(data)
    status, _, err = hall.sit("--agent=reference")
    assert {each.name: each.read_bytes() for each in folder.iterdir()} == theirs
    assert (status, "holds other files" in err) == (2, True)
