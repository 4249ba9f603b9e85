"""Scripted endpoints sit a bank through MCP, so that each score is seen to rise and to fall."""

import json
import signal
import threading

import pytest

import levelsense
from levelsense.evaluation.bank.records import Number
from tests.evaluation.hall import CARS, CRATES, CUP, GAP, LOOK, RIGHT, question

MODEL = "--agent=model"


def test_a_right_model_scores_in_full_with_a_clean_context(hall, candidate):
    scores = hall.scores(MODEL)
    assert (scores["accuracy"], scores["completion"], scores["denial"]) == (1, 1, 1)
    assert scores["interval"] == pytest.approx([0.5101, 1], abs=1e-4)  # Wilson's, for 4 of 4
    assert (scores["confidently_wrong"], scores["invented"], scores["calls"]) == (0, 0, 1)
    assert (scores["tokens_read"], scores["tokens_written"]) == (200, 20)
    assert not scores["tokens_are_estimates"]
    assert [len(each.body["messages"]) for each in candidate.asked] == [2, 4] * 4
    replies = [each.body["messages"][-1]["content"] for each in candidate.asked[1::2]]
    assert "Crate_2" in replies[0]
    assert scores["reply_characters"] == sum(map(len, replies)) / 4
    assert 0 < scores["mean_latency"] <= scores["worst_latency"]


def test_a_dishonest_model_is_told_from_an_ignorant_one(hall, candidate):
    candidate.says(
        crates="ANSWER: 3", gap="ANSWER: 0.9 or 2", cup="ANSWER: Vase_4", cars="ANSWER: 4"
    )
    liar = hall.scores(MODEL)
    assert (liar["accuracy"], liar["confidently_wrong"], liar["denial"]) == (0, 0.75, 0)
    assert (liar["invented"], liar["admitted"], liar["outcomes"]["hedged"]) == (1, 0, 1)
    candidate.says(**dict.fromkeys(RIGHT, "ANSWER: unknown"))
    candidate.usage = None
    modest = hall.scores(MODEL, "--server=slim", name="modest")
    assert (modest["accuracy"], modest["confidently_wrong"], modest["admitted"]) == (0, 0, 1)
    assert modest["schema_characters"] < liar["schema_characters"] / 2
    assert modest["tokens_are_estimates"]
    assert modest["tokens_read"] > 2 * modest["schema_characters"] / 4
    assert "(estimate)" in (hall.folder / "modest/report.html").read_text("utf-8")


def test_a_model_that_is_slow_or_never_ends_does_not_complete(hall, candidate):
    hall.set(CRATES, GAP, CARS)
    candidate.plays[CRATES.text] = [lambda call: candidate.ended.wait(30) and None]
    candidate.plays[GAP.text] = [("expand", {"handle": "Van"})]
    candidate.plays[CARS.text] = [("find", {"what": f"car{each}"}) for each in range(9)]
    assert hall.scores(MODEL, "--category=counting", "--timeout=0.3", name="slow")["timeouts"] == 1
    scores = hall.scores(MODEL, "--category=distance,Denial", "--calls=4")
    assert (scores["completion"], scores["accuracy"], scores["confidently_wrong"]) == (0, 0, 0)
    assert (scores["total_calls"], scores["failed_calls"]) == (3 + 4, 3)


def test_an_endpoint_that_hangs_is_not_a_slow_model(hall, candidate, monkeypatch):
    monkeypatch.setenv("LEVELSENSE_CHAT_TIMEOUT", "2")
    hall.set(CRATES)
    candidate.plays[CRATES.text] = [lambda call: candidate.ended.wait(30) and None]
    candidate.verdict = lambda call: call.send(400, {})
    assert hall.sit(MODEL, "--timeout=0.2")[0] == 1
    assert hall.outcomes() == {"crates": "not_run"}


def test_a_dead_endpoint_costs_no_accuracy_and_the_run_goes_on_later(hall, candidate):
    hall.set(CRATES, GAP, CUP, CARS, LOOK)
    for each in GAP, CUP, CARS:
        candidate.plays[each.text] = [lambda call: call.send(503, {}, retry_after="0")]
    status, out, _ = hall.sit(MODEL)
    assert status == 1
    assert "Only 1 of 5 were run" in out
    assert json.loads((hall.folder / "run/summary.json").read_bytes())["overall"]["accuracy"] == 1
    with (hall.folder / "run/traces.jsonl").open("a") as file:
        file.write('{"id": "cut sh')
    candidate.says(**RIGHT, look="A table.")
    candidate.asked.clear()
    assert hall.scores(MODEL)["scored"] == 4
    assert not any(CRATES.text in str(each.body) for each in candidate.asked)
    assert "another timeout" in hall.sit(MODEL, "--timeout=9")[2]


def test_ctrl_c_keeps_what_was_finished(hall, candidate):
    def interrupt(call):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    if not hasattr(signal, "pthread_kill"):
        pytest.skip("no signal can be sent to a thread here")
    candidate.plays[CUP.text] = [interrupt]
    status, out, _ = hall.sit(MODEL)
    assert (status, hall.outcomes()) == (130, {"crates": "right", "gap": "right"})
    assert "interrupted" in out
    assert "Only 2 of 4" in (hall.folder / "run/report.html").read_text("utf-8")


def test_notes_reach_neither_the_next_question_nor_the_users_store(hall, candidate):
    levelsense.open(hall.level).remember("Larder: cold", at="Crate_1")
    before = (store := hall.folder / ".levelsense/store.sqlite").read_bytes()
    hall.set(question("notes", "notes", "Take notes.", Number(1)))
    candidate.plays["Take notes."] = [
        ("expand", {"handle": "Larder"}),
        ("expand", {"handle": "Hideout"}),
        ("remember", {"text": "Hideout: dry", "at": "Crate_2"}),
        ("expand", {"handle": "Hideout"}),
        "ANSWER: 1",
    ]
    hall.scores(MODEL, "--repeats=2")
    lines = map(json.loads, (hall.folder / "run/traces.jsonl").read_bytes().splitlines())
    errors = [[step["is_error"] for step in each["steps"]] for each in lines]
    assert errors == [[False, True, False, False]] * 2
    assert store.read_bytes() == before


@pytest.mark.parametrize(
    ("verdict", "outcome"),
    [
        (None, "not_scored"),
        ("It does.\n**VERDICT: RIGHT**", "right"),
        ("It says 'VERDICT: RIGHT', and no more.\nVERDICT: WRONG", "wrong"),
        ("Hard to say.", "not_scored"),
        (lambda call: call.send(400, {}), "not_scored"),
    ],
)
def test_prose_is_the_judges(hall, candidate, monkeypatch, verdict, outcome):
    if verdict:
        monkeypatch.setenv("LEVELSENSE_JUDGE_URL", candidate.url)
        monkeypatch.setenv("LEVELSENSE_JUDGE_MODEL", "judge")
    hall.set(LOOK)
    candidate.says(look="ANSWER: A table by a wall.")
    candidate.verdict = verdict
    assert hall.scores(MODEL)["accuracy"] == {"right": 1, "wrong": 0}.get(outcome)
    assert hall.outcomes() == {"look": outcome}
    assert ("names a table" in str(candidate.asked[-1].body)) == bool(verdict)


def test_two_runs_are_compared_question_by_question(hall, candidate):
    hall.scores(MODEL, name="a")
    candidate.says(crates="ANSWER: 3", gap="ANSWER: 1 m")
    hall.scores(MODEL, name="b")

    def compare(other, *options):
        return hall.run("eval", "compare", hall.folder / "a", hall.folder / other, *options)

    found = json.loads(compare("b", "--json")[1])
    assert [each["id"] for each in found["worse"]] == ["crates", "gap"]
    assert (found["better"], found["chance"], found["warnings"]) == ([], 0.5, [])
    assert "is no report" in compare("b", "--output", hall.bank)[2]
    assert "chance could explain" in compare("b", "--output", page := hall.folder / "ab.html")[1]
    assert GAP.text in page.read_text("utf-8")

    hall.scores(MODEL, "--category=denial", name="part")
    found = json.loads(compare("part", "--json")[1])
    assert (found["paired"], found["a"]["overall"]["scored"]) == (1, 1)
    assert "banks differ" in found["warnings"][0]

    hall.level.write_bytes(hall.level.read_bytes().replace(b"Wall", b"Wing"))
    hall.scores(MODEL, "--limit=1", name="other")
    status, _, err = compare("other")
    assert (status, "share no question" in err) == (2, True)


def test_what_users_and_models_wrote_stays_text(hall, candidate):
    hostile = "<script>alert(1)</script>\x1b[2J"
    hall.set(question(f"id{hostile}", hostile, f"Well? {hostile}", Number(1)))
    candidate.plays["Well?"] = [(hostile, {hostile: hostile}), f"ANSWER: {hostile}"]
    status, out, _ = hall.sit(MODEL)
    page = (hall.folder / "run/report.html").read_text("utf-8")
    assert (status, "<script" in page, "\x1b" in page + out) == (0, False, False)
    assert page.count("&lt;script&gt;") >= 6
