import numpy as np
import pytest
from click.testing import CliRunner

from levelsense import ArgumentError, gsdl
from levelsense.cli.commands import levelsense as command
from tests.gates.rooms import last_check, study, verdicts
from tests.levels import Builder
from tests.walking.huts import hut


@pytest.fixture(scope="module")
def level(tmp_path_factory):
    return study(Builder(tmp_path_factory.mktemp("study") / "level.glb")).open()


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("Cup_1 exists", "Cup_2 exists"),
        ("Cup_2 does not exist", "Cup_1 does not exist"),
        ("Crate exists", "Crate does not exist"),
        ("no car exists", "no crate exists"),
        ("crate count 2", "crate count 3..5"),
        ("Cup_1 on Table_1", "Cup_1 on Floor"),
        ("Cup_1 not on Floor", "Cup_1 not on Table_1"),
        ("Table_1 supporting Cup_1", "Crate_1 supporting Cup_1"),
        ("every crate on Floor", "every crate east of Table_1"),
        ("a crate east of Table_1", "a crate west of Table_1"),
        ("no crate on Table_1", "no crate on Floor"),
        ("Crate_1 closest to Table_1", "Crate_2 closest to Table_1"),
        ("Wall between Table_1 and Crate_2", "Crate_1 between Table_1 and Crate_2"),
        ("Crate_1 inside 1..3,-1..1", "Crate_2 inside 1..3,-1..1"),
        ("Crate_1 visible from Cup_1", "Crate_2 visible from Cup_1"),
        ("Crate_1 clear of Table_1 by 0.89", "Crate_1 clear of Table_1 by 0.93"),
        ("Crate_1 clear by 0.89", "Crate_1 clear by 0.93"),
        ("Crate_1 clear of 3..4,0..1,0..1", "Crate_1 clear of 2..4,0..1,0..1"),
        ("Table_1 height 0.72..0.80", "Table_1 height 0.76..0.80"),
        ("Table_1 is 160 cm wide", "Table_1 is 160 cm deep"),
        ("Crate_2 distance to Wall 0.5", "Crate_2 is within 0.4 m of Wall"),
        ("Cup_1 at 0.2,0,0.75", "Cup_1 at 0.2,0.02,0.75"),
        ("Cup_1 at native:0.2,0.75,0", "Cup_1 at native:0.2,0.8,0"),
        ("Crate_1 in view from 2,-4,1", "Crate_1 in view from 2,-4,1 looking at 2,-9,1"),
        ("Crate_2 in view from 0,7,1", "Crate_2 in view from 0,-4,2"),
        ("Cup_1 in view", "Cup_1 in view from 0,-9,2"),
    ],
)
def test_a_true_claim_passes_and_its_false_twin_fails(level, true, false):
    passed, failed = level.verify(true), level.verify(false)
    assert (passed.verdict, failed.verdict) == ("PASS", "FAIL"), f"{passed}\n{failed}"
    assert last_check(failed)["threshold"]
    assert last_check(failed)["change"]
    for answer in passed, failed:
        assert next(gsdl.parse(answer.text).statements()).values[0].word == answer.verdict


def test_no_gate_runs_after_one_has_failed_and_none_that_is_not_needed(level):
    assert verdicts(level.verify("Cup_1 exists")) == {"structural": "PASS"}
    answer = level.verify("Cup_1 on Tabel_1; Cup_1 in view", look="Is it a cup?")
    assert verdicts(answer) == {"structural": "FAIL"} | dict.fromkeys(
        ("geometric", "capture", "vision"), "NOT_EVALUATED"
    )
    assert "Table_1" in answer.gates[0]["checks"][0]["change"]
    answer = level.verify("Cup_1 on Floor; Cup_1 in view")
    assert list(verdicts(answer).values()) == ["PASS", "FAIL", "NOT_EVALUATED"]


@pytest.mark.parametrize("seed", range(6))
def test_the_move_that_a_failure_gives_mends_it(tmp_path, seed):
    random = np.random.default_rng(seed)
    claim, at = [
        ("Cup_1 on Table_1", (*random.uniform(-0.3, 0.3, 2), random.uniform(0.8, 1.2))),
        ("Cup_1 clear of Table_1", (*random.uniform(-0.3, 0.3, 2), random.uniform(0.7, 0.73))),
        ("Cup_1 distance to Wall 1..1.2", (random.uniform(-2, 2), random.uniform(2.1, 2.9), 0)),
    ][seed % 3]
    answer = study(Builder(tmp_path / "a.glb"), cup=at).open().verify(claim)
    assert answer.verdict == "FAIL"
    moved = np.add(at, last_check(answer)["move"]["offset"])
    assert study(Builder(tmp_path / "b.glb"), cup=moved).open().verify(claim).verdict == "PASS"


def test_a_thing_lost_inside_another_is_not_clear_of_it(builder):
    level = study(builder, cup=(2, 0, 0.2)).open()
    assert level.verify("Cup_1 clear of Crate_1").verdict == "FAIL"
    assert level.verify("Crate_1 clear").verdict == "FAIL"
    assert level.verify("Table_1 clear").verdict == "PASS"


def test_findings_fail_only_where_they_are(builder):
    study(builder).put("Crate_3", (6, 6, 0.5), (0.6, 0.6, 0.6))
    level = builder.open()
    assert level.verify("no findings in -3..3,-3..3").verdict == "PASS"
    answer = level.verify("no findings")
    assert verdicts(answer) == {"geometric": "FAIL"}
    assert "floating Crate_3" in last_check(answer)["change"]
    assert level.verify("no findings in 50..60,50..60").verdict == "NOT_EVALUATED"


@pytest.mark.parametrize(("door", "verdict"), [(1.2, "PASS"), (0.5, "FAIL")])
def test_reachable(builder, door, verdict):
    hut(builder, door).put("Chest", (0, 2, 0), (0.8, 0.5, 0.5))
    assert builder.open().verify("Chest reachable from 0,-7,0.5").verdict == verdict


@pytest.mark.parametrize(("albedo", "verdict"), [(0.8, "PASS"), (0.1, "FAIL")])
def test_a_figure_must_stand_out_from_its_backdrop(builder, albedo, verdict):
    dark = builder.material("Dark", (0.1,) * 3)
    builder.put("Backdrop", (0, 1, -5), (20, 0.1, 12), dark)
    builder.put("Figure", size=(0.5, 0.1, 1.8), material=builder.material("F", (albedo,) * 3))
    assert builder.open().verify("Figure luminance at least 2 from 0,-5,1").verdict == verdict


def test_a_size_is_not_judged_while_the_unit_is_in_doubt(builder):
    study(builder)
    for name, at in ("Door", 5), ("Door.001", 7), ("Door.002", 9):
        builder.put(name, (at, -5, 0), (1, 0.1, 2.1))
    answer = builder.open().verify("Table_1 height 0.75")
    assert answer.verdict == "PASS"
    shrunk = Builder(builder.path.with_name("cm.glb"))
    shrunk.put("Floor", (0, 0, -20), (2000, 2000, 20))
    for index in range(4):
        shrunk.put(f"Door.{index:03}", (200 * index, 0, 0), (100, 10, 210))
        shrunk.put(f"Chair.{index:03}", (200 * index, 300, 0), (45, 45, 90))
    assert shrunk.open().verify("Door.000 height 2.1").verdict == "NOT_EVALUATED"
    assert shrunk.open("cm").verify("Door.000 height 2.1").verdict == "PASS"


@pytest.mark.parametrize(("claim", "status"), [("Cup_1 on Table_1", 0), ("Cup_1 on Wall", 1)])
def test_the_command_gives_the_verdict_as_its_status(builder, claim, status):
    arguments = ["verify", str(study(builder).save()), claim]
    assert CliRunner().invoke(command, arguments, standalone_mode=False).return_value == status


@pytest.mark.parametrize("slip", ["Cup_1 wobbles", "Cup_1 on Table_1 and Crate_1 on Floor"])
def test_one_unreadable_claim_does_not_stop_the_others(level, slip):
    answer = level.verify(f"{slip}; Cup_1 on Table_1")
    checks = {each["claim"]: each for gate in answer.gates for each in gate["checks"]}
    assert answer.verdict == checks[slip]["verdict"] == "NOT_EVALUATED"
    assert slip in checks[slip]["reason"]
    assert checks["Cup_1 on Table_1"]["verdict"] == "PASS"
    assert level.verify(f"Cup_1 on Floor; {slip}").verdict == "FAIL"
    with pytest.raises(ArgumentError, match=slip):
        level.verify(f"{slip}; Crate_1 wobbles")
