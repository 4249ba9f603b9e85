"""A level with more rooms than there is time or memory for."""

import itertools
from types import SimpleNamespace

import pytest

from levelsense import gsdl
from levelsense.spatial.space import spaces
from tests.walking.huts import block

EASTS = range(0, 500, 100)


@pytest.fixture
def village(builder):
    """Five huts with no door, each on its own ground and with a chest in it."""
    for x in EASTS:
        block(builder, f"Ground_{x}", (x - 10, x + 10), (-10, 10), (-0.2, 0))
        block(builder, f"Wall_N{x}", (x - 3.2, x + 3.2), (3, 3.2), (0, 3))
        block(builder, f"Wall_S{x}", (x - 3.2, x + 3.2), (-3.2, -3), (0, 3))
        block(builder, f"Wall_W{x}", (x - 3.2, x - 3), (-3, 3), (0, 3))
        block(builder, f"Wall_E{x}", (x + 3, x + 3.2), (-3, 3), (0, 3))
        block(builder, f"Roof_{x}", (x - 3.2, x + 3.2), (-3.2, 3.2), (3, 3.2))
        block(builder, f"Chest_{x}", (x + 1, x + 2), (2, 2.6), (0, 0.6))
    builder.node("PlayerStart", at=(0, -8, 0))
    return builder.open()


def allow(monkeypatch, sites):
    """Each look at the clock takes a second."""
    monkeypatch.setattr(spaces, "time", SimpleNamespace(monotonic=itertools.count().__next__))
    monkeypatch.setattr(spaces, "SECONDS", sites)


def sealed(answer):
    return sorted(name for each in answer.findings for name in each["objects"])


def test_rooms_left_out_are_told_and_never_pass(village, monkeypatch):
    allow(monkeypatch, 0)
    answer = village.audit(checks="sealed_room", fail_on="warning")
    assert (answer.unmeasured_sites, answer.verdict, answer.failed) == (5, "NOT_EVALUATED", True)
    assert "rooms of 5 built-up sites are NOT checked" in answer.text
    assert gsdl.parse(answer.text)
    assert village.audit(checks="floating", fail_on="warning").verdict == "PASS"


def test_a_finding_fails_though_rooms_are_left(village, monkeypatch):
    allow(monkeypatch, 2)
    answer = village.audit(checks="sealed_room", fail_on="warning")
    assert (answer.unmeasured_sites, answer.verdict, len(sealed(answer))) == (3, "FAIL", 2)


def test_a_part_is_not_remembered_as_the_whole(village, monkeypatch):
    allow(monkeypatch, 2)
    village.audit(checks="sealed_room")
    allow(monkeypatch, 5)
    answer = village.audit(checks="sealed_room")
    assert (answer.unmeasured_sites, sealed(answer)) == (0, [f"Chest_{x}" for x in EASTS])


@pytest.mark.parametrize("x", EASTS)
def test_a_region_needs_only_its_own_rooms(village, monkeypatch, x):
    allow(monkeypatch, 1)
    answer = village.audit(region=f"{x - 10}..{x + 10},-10..10", checks="sealed_room")
    assert (answer.unmeasured_sites, sealed(answer)) == (0, [f"Chest_{x}"])


def test_an_empty_region_has_no_rooms_to_check(village):
    answer = village.audit(region="45..55,-5..5", checks="all", fail_on="warning")
    assert (answer.objects, answer.unmeasured_sites, answer.verdict) == (0, 0, "NOT_EVALUATED")


def test_sites_dropped_from_memory_are_still_checked(village, monkeypatch):
    monkeypatch.setattr(spaces, "_KEPT_POINTS", 0)
    assert sealed(village.audit(checks="sealed_room")) == [f"Chest_{x}" for x in EASTS]


def test_a_plan_of_findings_tells_of_rooms_left_out(village, monkeypatch):
    allow(monkeypatch, 0)
    assert village.capture_view(mode="plan", show="findings").unmeasured_sites == 5
