"""A question about one room pays for that room, and a site is divided only once."""

import pytest

import levelsense
from benchmarks.tower import tower
from levelsense.spatial.space import patches, spaces
from tests.levels import Builder

IN_A_ROOM = "9,3.2,4.5"  # upstairs


@pytest.fixture
def path(tmp_path):
    (tmp_path / "tower.glb").write_bytes(tower(0, storeys=2, bays=3))
    return tmp_path / "tower.glb"


def sizes(answer):
    return sorted((each["kind"], round(each["width"], 2)) for each in answer["openings"])


def test_only_the_openings_of_the_room_are_measured(path, monkeypatch):
    measured, measure = [], patches.opening_at
    monkeypatch.setattr(patches, "opening_at", lambda *e: measured.append(e) or measure(*e))
    level = levelsense.open(path)
    assert sizes(level.find_opening(at=IN_A_ROOM)) == [("passage", 1.1), ("window", 1.4)]
    assert len(measured) == 2
    every = sizes(level.find_opening())
    assert every == [("entrance", 1.6)] + [("passage", 1.1)] * 12 + [("window", 1.4)] * 12


def test_a_second_reader_takes_the_rooms_from_the_cache(path, monkeypatch):
    first = levelsense.open(path).describe_region(channels="spaces")
    monkeypatch.setattr(spaces, "Divider", None)
    monkeypatch.setattr(spaces, "flights_in", None)
    second = levelsense.open(path).describe_region(channels="spaces")
    assert second == first
    assert second["space_kinds"] == {"room": 14}


def test_a_handle_of_an_opening_is_known_to_a_second_reader(path):
    door = levelsense.open(path).find_opening(at=IN_A_ROOM)["openings"][0]
    (again,) = levelsense.open(path).find_opening(at=door["handle"])["openings"]
    assert again["position"] == pytest.approx((9, 2, 4.3), abs=0.11)


def test_an_audit_of_a_region_finds_its_blocked_doorway_and_no_other(tmp_path):
    builder = Builder(tmp_path / "huts.glb")
    builder.put("Ground", (10, 0, -1), (60, 30, 1))
    for x in 0, 20:
        builder.put(f"Roof_{x}", (x, 0, 3), (6.2, 6.2, 0.2))
        builder.put(f"Wall_North_{x}", (x, 3, 0), (6.2, 0.2, 3))
        builder.put(f"Wall_Lintel_{x}", (x, -3, 2.2), (1.2, 0.2, 0.8))
        for side in -1, 1:
            builder.put(f"Wall_Side_{x + side + 1}", (x + 3 * side, 0, 0), (0.2, 5.8, 3))
            builder.put(f"Wall_Front_{x + side + 1}", (x + 1.85 * side, -3, 0), (2.5, 0.2, 3))
        builder.put(f"Crate_{x}", (x, -3, 0), (0.9, 0.9, 0.9))
    findings = builder.open().audit(region="19..21,-4..-2", checks="blocked_doorway")["findings"]
    assert [each["objects"] for each in findings] == [["Crate_20"]]
