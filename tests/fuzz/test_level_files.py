"""Whatever a level's files hold, it is answered or refused, within caps on time and memory."""

import pytest

from tests.fuzz import damage
from tests.fuzz.hostile import CASES
from tests.fuzz.runner import ALLOWED, Runner, write


@pytest.fixture(scope="module")
def warmed(tmp_path_factory):
    with Runner(tmp_path_factory.mktemp("fuzz")) as runner:
        yield runner, runner.warm_up()


@pytest.fixture
def runner(warmed):
    return warmed[0]


def test_the_levels_that_get_damaged_are_sound(warmed):
    for verdict in warmed[1].values():
        assert verdict["outcome"] == "answered", verdict
        assert verdict["objects"] >= 8
        assert all(each.startswith("feature") for each in verdict["skipped"])


@pytest.mark.parametrize("name", CASES)
def test_a_hostile_level(runner, name):
    build, outcome, skipped = CASES[name]
    verdict = runner.run(build())
    if isinstance(outcome, str):
        assert verdict["outcome"] == "refused", verdict
        assert outcome in verdict["text"]
    else:
        assert verdict.get("objects") == outcome, verdict
        assert skipped in str(verdict["skipped"]) if skipped else not verdict["skipped"]


def test_damaged_levels(runner):
    verdicts = {number: runner.run(damage.case(0, number)[1]) for number in range(22)}
    assert not {key: each for key, each in verdicts.items() if each["outcome"] not in ALLOWED}
    assert {each["outcome"] for each in verdicts.values()} == set(ALLOWED)


@pytest.mark.parametrize(("cap", "outcome"), [("seconds", "hang"), ("memory", "memory")])
def test_the_runner_enforces_its_caps(tmp_path, cap, outcome):
    with Runner(tmp_path) as fresh:
        assert fresh.open(write(tmp_path, damage.sound("obj")), **{cap: 0})["outcome"] == outcome
