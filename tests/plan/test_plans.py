import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageChops

import levelsense
from levelsense import gsdl
from levelsense.demo.glb import Part
from levelsense.errors import ArgumentError
from levelsense.spatial.space.spaces import spaces_of
from levelsense.view.plan import inks
from levelsense.view.plan.drawing import Drawing
from levelsense.view.plan.sheet import Sheet
from tests.levels import Builder, harbour, said
from tests.plan.reading import areas, color_at, is_dark, marks, pixel_of
from tests.walking.huts import block, ground, hut, walls


def plan_of(level, size="400x400", **arguments):
    return level.capture_view(mode="plan", size=size, **arguments)


@pytest.fixture(scope="module")
def house(tmp_path_factory):
    """The hut with a table in it, under a second storey with a bed. The ground is wide."""
    builder = Builder(tmp_path_factory.mktemp("house") / "house.glb")
    ground(builder, 30)
    walls(builder)
    for name, x, y in (
        ("North", (-3.2, 3.2), (3, 3.2)),
        ("South", (-3.2, 3.2), (-3.2, -3)),
        ("West", (-3.2, -3), (-3, 3)),
        ("East", (3, 3.2), (-3, 3)),
    ):
        block(builder, f"Wall_Upper_{name}", x, y, (3.2, 6))
    block(builder, "Roof_Top", (-3.2, 3.2), (-3.2, 3.2), (6, 6.2))
    builder.put("Table", (1.5, 1.5, 0), (1.5, 1, 0.8))
    builder.put("Wardrobe", (-2.2, 2, 0), (1, 0.6, 2))
    builder.put("Bed", (-1.5, -1, 3.2), (1, 2, 0.5))
    builder.put("Crate", (-1.5, 0, 1), (0.6, 0.6, 0.6))
    return builder.open()


@pytest.mark.parametrize("origin", [(0, 0), (81_234, -47_000)])
@pytest.mark.parametrize("size", [None, "640x360", "300x700", "96x64"])
def test_the_rule_in_the_text_finds_a_thing_in_the_picture(builder, origin, size):
    x, y = origin
    builder.put("Ground", (x, y, -1), (60, 40, 1))
    builder.put("Red", (x + 18, y + 11, 0), (8, 6, 1), builder.material("Red", (1, 0, 0)))
    builder.put("Blue", (x - 20, y - 9, 0), (8, 6, 1), builder.material("Blue", (0, 0, 1)))
    plan = plan_of(builder.open(), size, show="none")
    for (east, north), channel in ((18, 11), 0), ((-20, -9), 2):
        for corner in (-3, -2), (3, 2):
            color = color_at(plan, x + east + corner[0], y + north + corner[1])
            assert color[channel] > color[1] + 80
    assert areas(plan)["Red"] == pytest.approx(48, rel=0.2 if size == "96x64" else 0.05)
    assert (
        sum(each["pixels"] for each in plan.objects) + plan.sky_pixels == plan.width * plan.height
    )
    with Image.open(plan.image) as picture:
        assert picture.size == (plan.width, plan.height)
    assert max(plan.width, plan.height) <= 768


def test_an_outdoor_level_is_seen_from_above_with_its_landmark_and_groves(builder):
    level = harbour(builder).open()
    plan = plan_of(level, None)
    assert plan.cut is None
    (lighthouse,) = (each for each in plan.marks if each["label"] == "Lighthouse")
    assert tuple(lighthouse["pixel"]) == pixel_of(plan, 0, 0)
    groves = {each["count"]: each for each in marks(plan, "cluster")}
    for count, middle in (60, (-50, -50)), (40, (70, 0)):
        assert np.abs(np.subtract(groves[count]["position"][:2], middle)).max() < 12
        assert level.expand(groves[count]["handle"]).objects == count


def test_rooms_are_not_looked_for_unless_they_are_wanted(builder):
    walls(builder)
    for index, corner in enumerate([(-30, -30), (30, -30), (30, 30), (-30, 30)]):
        builder.put(f"Cart_{index}", (*corner, 0), (2, 3, 1.5))
    ground(builder, 40)
    level = builder.open()
    assert "Roof" in areas(plan := plan_of(level))
    assert "show=rooms" in plan.text
    assert not list(spaces_of(level.mirror.revision()).measured(None))
    assert "Roof" not in areas(plan_of(level, show="rooms"))


def test_a_roofed_level_is_cut_unasked(builder):
    ground(builder, 5)
    walls(builder)
    plan = plan_of(builder.open())
    assert plan.cut == pytest.approx(1.2, abs=0.01)
    assert {"Roof", "Lintel"}.isdisjoint(areas(plan))
    assert areas(plan)["Wall_North"] == pytest.approx(6.4 * 0.2, rel=0.2)
    assert all(is_dark(plan, *spot) for spot in [(0, 3.1), (-3.1, 0), (3.1, 1), (2, -3.1)])
    assert not any(is_dark(plan, *spot) for spot in [(0.2, -3.1), (2, 2), (-2.8, -2.8)])
    (room,), (door,) = marks(plan, "room"), marks(plan, "entrance")
    assert room["area"] == pytest.approx(36, rel=0.1)
    assert (door["width"], door["passable"]) == (pytest.approx(1.2, abs=0.02), True)
    assert tuple(color_at(plan, *door["position"][:2])) == inks.DOOR


@pytest.mark.parametrize(
    ("target", "floor", "shown", "hidden"),
    [
        ("0,0,1", 0, "Table", "Bed"),
        ("Table", 0, "Table", "Bed"),
        ("-5..5,-5..5,0..2.5", 0, "Table", "Bed"),
        ("-5..5,-5..5,-1..9", 0, "Table", "Bed"),
        ("-4..4,-4..4", 0, "Table", "Bed"),
        ("0,0,3.2", 3.2, "Bed", "Table"),
        ("Bed", 3.2, "Bed", "Table"),
        ("-5..5,-5..5,3..6", 3.2, "Bed", "Table"),
        ("-5..5,-5..5,4..5", 3.2, "Bed", "Table"),
    ],
)
def test_the_target_chooses_the_storey(house, target, floor, shown, hidden):
    plan = plan_of(house, target=target)
    assert plan.cut == pytest.approx(floor + 1.2, abs=0.01)
    assert shown in areas(plan)
    assert hidden not in areas(plan)
    assert is_dark(plan, 0.2, -3.1) == (floor > 0)  # only the ground floor has a door


def test_the_reply_leads_to_the_other_storey(house):
    (other,) = plan_of(house, target="Table").other_storeys
    assert "Bed" in areas(plan_of(house, target=other["target"]))


def test_tall_furniture_is_drawn_whole_and_not_as_wall(house):
    plan = plan_of(house, target="0,0,1", show="rooms")
    assert areas(plan)["Wardrobe"] == pytest.approx(0.6, rel=0.1)
    assert not is_dark(plan, -2.2, 2)


def test_each_floor_of_a_split_level_has_its_own_cut(builder):
    for name, (west, east), z in ("Low", (-8, 0), 0), ("High", (0, 8), 3):
        block(builder, f"Floor_{name}", (west, east), (-3, 3), (-0.2, z))
        block(builder, f"Roof_{name}", (west, east), (-3.2, 3.2), (z + 2.6, z + 2.8))
        for side, y in ("North", (3, 3.2)), ("South", (-3.2, -3)):
            block(builder, f"Wall_{name}_{side}", (west, east), y, (0, z + 2.6))
        builder.put(f"Table_{name}", ((west + east) / 2, 1, z), (1.5, 1, 0.8))
    for name, x, top in ("West", -8, 2.6), ("Middle", 0, 5.6), ("East", 8, 5.6):
        block(builder, f"Wall_{name}", (x - 0.1, x + 0.1), (-3, 3), (0, top))
    plan = plan_of(builder.open())
    assert plan.cut_range == pytest.approx([1.2, 4.2], abs=0.01)
    assert [areas(plan)[name] for name in ("Table_Low", "Table_High")] == pytest.approx(
        [1.5] * 2, rel=0.1
    )
    assert {"Roof_Low", "Roof_High"}.isdisjoint(areas(plan))


@pytest.mark.parametrize("winding", [1, -1])
def test_walls_without_thickness_are_lines_whichever_way_they_face(builder, winding):
    ground(builder, 3.5)
    corners = np.array([(-3, -3), (3, -3), (3, 3), (-3, 3)], float)
    for index, (a, b) in enumerate(zip(corners, np.roll(corners, -1, axis=0), strict=True)):
        quad = np.array([(*a, 0), (*b, 0), (*b, 3), (*a, 3)])
        triangles = np.array([(0, 1, 2), (0, 2, 3)])[:, ::winding]
        builder.node(f"Wall_{index}", builder.mesh("", [Part(quad, triangles)]))
    builder.put("Table", (1.5, 1.5, 0), (1.5, 1, 0.8))
    plan = plan_of(builder.open(), show="rooms")
    step = plan.metres_per_pixel
    assert any(is_dark(plan, 3 + off * step, 0) for off in (-1, 0, 1))
    assert not is_dark(plan, -2, -2)
    assert "Table" in areas(plan)


def test_a_thing_under_the_ground_or_far_over_it_is_in_its_own_plan(builder):
    harbour(builder).put("Chest", (20, 20, -9))
    builder.put("Barrel", (-20, 20, 4000))
    level = builder.open()
    for name in "Chest", "Barrel":
        assert areas(plan_of(level, target=name))[name] == pytest.approx(1, rel=0.15)


def test_a_sky_dome_hides_nothing(builder):
    harbour(builder).put("SkyBox", (0, 0, -2000), (9000, 9000, 2020))
    assert "Cart" in areas(plan_of(builder.open()))


def test_a_route_is_drawn_through_the_doorway(house):
    plan = plan_of(house, show="rooms, route 0,-9,0 to 0,2,0, findings")
    assert plan.overlays == ["rooms", "findings"]
    assert plan.route["length"] == pytest.approx(11, abs=0.3)
    across = [tuple(color_at(plan, x, -3.1)) for x in np.linspace(-0.6, 0.6, 30)]
    assert inks.ROUTE in across


def test_a_route_that_is_cut_off_shows_its_barrier(builder):
    plan = plan_of(hut(builder, door=0.5).open(), show="route from 0,-8,0 to 0,0,0")
    assert plan.route["reachable"] is False
    assert marks(plan, "barrier")[0]["position"][:2] == pytest.approx([0, -3.1], abs=0.5)
    assert "unreachable" in plan.text


def test_a_finding_has_a_number_that_the_text_explains(house):
    plan = plan_of(house, show="findings")
    (finding,) = (each for each in plan.marks if each["objects"] == ["Crate"])
    assert finding["position"][:2] == pytest.approx([-1.5, 0], abs=0.4)
    assert said(plan, "marks")[finding["handle"]][0].value == int(finding["label"])
    assert finding["handle"] in {each["handle"] for each in house.audit().findings}


def test_a_name_that_the_font_lacks_gets_a_number(builder):
    ground(builder, 20)
    builder.put("灯塔", size=(3, 3, 12))
    plan = plan_of(builder.open())
    assert [(each["handle"], each["label"]) for each in plan.marks] == [("灯塔", "1")]
    assert said(plan, "marks")["灯塔"][0].value == 1


@pytest.mark.parametrize(
    ("show", "advice"),
    [
        ("roms", "did you mean rooms"),
        ("route Table", "START to END"),
        ("route Tabel to Bed", "Table"),
    ],
)
def test_a_bad_overlay_is_refused_with_the_next_step(house, show, advice):
    with pytest.raises(ArgumentError, match=advice):
        plan_of(house, show=show)


def test_rooms_are_found_from_far_off_until_they_are_too_small_to_see(house):
    assert marks(plan_of(house, target="-300..300,-300..300", show="rooms"), "room")
    with pytest.raises(ArgumentError, match="smaller box"):
        plan_of(house, target="-600..600,-600..600", show="rooms")


@pytest.mark.parametrize("size", ["1x1", "3x200", "160x160", "400x400"])
@pytest.mark.parametrize("target", ["Table", "500..510,500..510", "0..0,0..0", "0,0,900"])
def test_any_sheet_of_any_place_is_answered_within_the_budget(house, target, size):
    plan = plan_of(house, size, target=target, show="all", budget=600)
    assert len(plan.text) <= 600
    assert next(gsdl.parse(plan.text).statements()).predicate == "image"
    assert bool(plan.objects) == (not target.startswith("500"))


@settings(max_examples=10)
@given(st.integers(0, 10**6))
def test_no_label_is_written_over_another(seed):
    sheet = Sheet.around(np.array([(0, 0, 0), (30, 20, 0)], float), (320, 240))
    random, paper = np.random.default_rng(seed), Image.new("RGB", sheet.shape[::-1], inks.PAPER)
    drawing = Drawing(sheet, paper)
    for point in random.uniform(0, 20, (25, 3)):
        drawing.label_thing(point, "W" * random.integers(1, 9))
        drawing.label_place(point, "Hall", 9, note="12 m²")
    words, blank = drawing.letters.words, Image.new("RGB", (320, 240), inks.PAPER)
    inked = np.zeros((240, 320), int)
    for word in words:
        drawing.letters.words, picture = [word._replace(has_halo=False)], blank.copy()
        drawing.letters.print_on(picture)
        inked += np.asarray(ImageChops.difference(picture, blank).convert("L")) > 60
    assert len(words) > 15
    assert inked.max() == 1


def test_the_unreal_apartment_is_seen_without_its_ceiling(corpus):
    plan = plan_of(levelsense.open(corpus / "levels/usd_unreal_apartment/apartmentICRA.usda"))
    assert {"SM_Sofa", "SM_Couchtisch"} <= areas(plan).keys()
    assert not any("Ceiling" in name for name in areas(plan))
