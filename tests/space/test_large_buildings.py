"""A question about one room pays for that room, and a site is divided only once."""

import pytest

import levelsense
from benchmarks.tower import tower
from levelsense.spatial.space import patches, spaces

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
