"""Fair questions that need one call, on levels small enough to check by eye."""

import pytest

from tests.levels import said


@pytest.fixture
def yard(builder):
    for x in range(-2, 3):
        builder.put("Floor_Tile", (4 * x, 0, -0.2), (4, 4, 0.2))
    for name, x in ("Barrel_1", -3), ("Crate", 0), ("Barrel_2", 3):
        builder.put(name, (x, 0, 0))
    builder.camera("Shot", at=(-3, -2, 0.5), angle=40)
    return builder.open()


def test_the_floor_is_not_between_what_stands_on_it(yard):
    found = yard.find("*", relation="between", anchor="Barrel_1 and Barrel_2")
    assert [each["name"] for each in found.matches] == ["Crate"]


@pytest.mark.parametrize(
    ("target", "seen", "of"), [("Barrel_1", 1, 1), ("Crate", 0, 1), ("barrels", 1, 2)]
)
def test_a_camera_stays_put_and_tells_whether_it_shows_a_target(yard, target, seen, of):
    view = yard.capture_view(eye="Shot", target=target, lod=3, size="64x36")
    assert (view.heading, view.sought["objects"], view.sought["of"]) == (0, seen, of)
    assert (said(view, "pixels")["target"][0].value > 0) == bool(seen)


def test_the_first_page_of_an_audit_tells_of_every_kind_of_slip(builder):
    builder.put("Ground", (0, 0, -1), (200, 200, 1))
    for index, name in enumerate(["Barrel", "Crate", "Chair", "Table", "Chest", "Bed", "Stool"]):
        builder.put(name, (5 * index, 0, 1), (1, 1, 1 + index / 10))
    for name in "Bench_1", "Bench_2":
        builder.put(name, (0, 10, 0))
    audit = builder.open().audit()
    assert audit.kinds.keys() == {"floating", "duplicate"}
    assert audit.kinds["duplicate"] == 1
