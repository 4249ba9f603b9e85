"""A mask as text, at each level of detail."""

import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

import levelsense
from levelsense import ArgumentError, gsdl
from levelsense.demo.shapes import box
from tests.levels import harbour, said
from tests.view.cards import NORTHWARD, card, lines, pixels, rows

FLAT = {**NORTHWARD, "mode": "mask"}


def told_pixels(answer):
    rest = sum(each.values[0].values["pixels"].value for each in lines(answer, "rest"))
    return rest + sum(each.values[0].value for each in lines(answer, "pixels"))


def crowd(builder, random, count):
    """Boxes with long names in two scripts, extras, and a few shared meshes."""
    meshes = [builder.cuboid(random.uniform(0.3, 2, 3), f"Kind{'x' * n}") for n in range(6)]
    for index in range(count):
        name = random.choice(["Crate", "木箱" * 30, 'Say "hi".\nview', "Pine_" + "y" * 55])
        name = f"{name}_{index}" if index % 2 else f"{index}{name}"
        at = random.uniform((-9, 0, -5), (9, 9, 4))
        builder.node(name, meshes[index % 6], at=at, extras={"note": "z" * 300})
    return builder.open()


@pytest.mark.parametrize("seed", range(4))
def test_every_level_keeps_its_limit_adds_up_and_has_the_same_objects(builder, seed):
    random = np.random.default_rng(seed)
    level = crowd(builder, random, 15 * 2**seed)
    complete = level.capture_view(**FLAT).objects
    for lod, limit in enumerate([8000, 4000, 1500, 400]):
        for budget in 450, 900, 1500, 4000, 100_000:
            answer = level.capture_view(**FLAT, lod=lod, budget=budget)
            assert len(str(answer)) <= min(budget, limit)
            assert answer.objects == complete
            assert sum(each["pixels"] for each in complete) + answer.sky_pixels == 20_000
            table = sum(each["pixels"] for each in answer.table)
            assert table + answer.rest["pixels"] + answer.sky_pixels == 20_000
            if lines(answer, "pixels"):
                assert told_pixels(answer) == 20_000
                assert len(lines(answer, "pixels")) == len(answer.table) + 1
            else:
                assert lod == 3 or (budget < 1500 and "LoD3" in said(answer, "cut")["view"][0])


def test_the_pages_of_instances_reach_every_object_once(builder):
    level = crowd(builder, np.random.default_rng(9), 90)
    first = level.capture_view(**FLAT, lod=0)
    pages = [level.capture_view(**FLAT, lod=0, page=n + 1) for n in range(first.table_pages)]
    told = [(s.subject, s.values[0].value) for page in pages for s in lines(page, "pixels")[:-1]]
    assert len(pages) > 2
    assert told == [(each["handle"], each["pixels"]) for each in first.objects]
    with pytest.raises(ArgumentError, match=f"the pages are 1 to {len(pages)}"):
        level.capture_view(**FLAT, lod=0, page=len(pages) + 1)


def test_json_pages_hold_thousands_of_objects_with_their_own_places(builder):
    x, z = np.meshgrid(np.arange(50) * 0.4 - 9.9, np.arange(24) * 0.4 - 4.8)
    places = np.column_stack([x.ravel(), 0 * x.ravel(), z.ravel()])
    builder.scatter("Stud", builder.cuboid((0.2, 0.001, 0.2)), places)
    level = builder.open()
    found = [each for page in (1, 2) for each in level.capture_view(**FLAT, page=page).objects]
    boxes = {(4 * i, 96 - 4 * j, 4 * i + 1, 97 - 4 * j) for i in range(50) for j in range(24)}
    assert len(found) == 1200
    assert {tuple(each["box"]) for each in found} == boxes


def test_foliage_is_traced_to_its_asset_and_told_of_as_clusters(builder):
    level = harbour(builder).open()
    view = {"eye": "10,-130,60", "look_at": "10,0,0", "fov": 100, "mode": "mask"}
    answer = level.capture_view(**view)
    groves = {each["name"]: each for each in answer.table if each["kind"] == "cluster"}
    for name in "Grove_A", "Grove_B":
        own = [each["pixels"] for each in answer.objects if each["name"] == name]
        grove = groves[name]
        assert (grove["asset"], grove["is_foliage"]) == ("Birch", True)
        assert (grove["pixels"], grove["objects"]) == (sum(own), len(own))
        assert said(answer, "pixels")[grove["handle"]][1].values["asset"] == "Birch"
        assert level.expand(grove["handle"]).objects >= len(own)
    birch = rows(level.capture_view(**view, lod=2))["Birch"]
    assert birch["pixels"] == groves["Grove_A"]["pixels"] + groves["Grove_B"]["pixels"]
    sentence = said(level.capture_view(**view, lod=3), "summary")["view"][0]
    assert sentence.startswith("looking N and down at")
    assert sentence.index("Ground") < sentence.index("Birch")


def test_what_is_looked_at_has_its_own_row_however_small(builder):
    answer = harbour(builder).open().capture_view("0,120,9", "Crate.002", mode="mask")
    assert rows(answer)["Crate.002"]["pixels"] == pixels(answer)["Crate.002"] < 50
    assert "Crate.001" not in rows(answer)


def test_what_is_looked_at_keeps_its_details_when_larger_rows_lose_theirs(builder):
    builder.node("Key", builder.cuboid((0.3, 0.3, 0.3)), at=(0, -2, 0), extras={"opens": "gate"})
    level = crowd(builder, np.random.default_rng(0), 12)
    answer = level.capture_view(**FLAT | {"look_at": "Key"})
    assert (answer.table[-1]["name"], "view" in said(answer, "cut")) == ("Key", True)
    assert "gate" in said(answer, "extras")["Key"][0]


def test_place_spread_and_distance(builder):
    card(builder, "Beam", -9, 9, 4, 5)
    card(builder, "Post", -10, -9, -5, 3)
    card(builder, "Sign", 8, 9, -4, -3)
    card(builder, "Wall", -12, 12, -6, 6, y=10)
    table = rows(builder.open().capture_view(**FLAT))
    assert {name: (each["where"], each["spread"]) for name, each in table.items()} == {
        "Beam": ("top", "wide"),
        "Post": ("left", "tall"),
        "Sign": ("bottom_right", "compact"),
        "Wall": ("centre", "broad"),
    }
    assert table["Sign"]["box"] == [180, 80, 189, 89]
    nearest, farthest = np.linalg.norm([(8.05, 10, 3.05), (8.95, 10, 3.95)], axis=1)
    assert (table["Sign"]["distance"], table["Sign"]["farthest"]) == pytest.approx(
        (nearest, farthest)
    )


def test_things_at_both_edges_are_not_said_to_be_in_the_centre(builder):
    places = [(-9, 0, 0), (-8, 0, 0), (9, 0, 0)]
    builder.scatter("Lamp", builder.cuboid((0.4, 0.01, 1), "Lamp"), places)
    (lamps,) = builder.open().capture_view(**FLAT, lod=2).table
    assert (lamps["where"], lamps["spread"], lamps["objects"]) == ("left", "scattered", 3)


def test_extras_are_told_as_text(builder):
    extras = {"loot": 'gold".\nview lacks'}
    builder.node("Chest", builder.cuboid(), extras=extras)
    answer = builder.open().capture_view(**FLAT)
    assert rows(answer)["Chest"]["extras"] == extras
    assert "gold" in said(answer, "extras")["Chest"][0]
    assert not lines(answer, "lacks")


def painted(builder):
    """A card whose left 3/4 is grass, and whose right is sand above and mostly snow below."""
    weights = np.zeros((100, 200, 4), np.uint8)
    weights[:, :150, 0], weights[:50, 150:, 1], weights[50:, 150:, 1:3] = 255, 255, (100, 155)
    texture = builder.texture("Weights", Image.fromarray(weights))
    layers = {"names": ["grass", "sand", "snow"], "texture": texture}
    card(
        builder, "Slope", -10, 10, -5, 5, material=builder.material("M", extras={"layers": layers})
    )
    return builder.open()


def test_terrain_is_split_by_its_strongest_painted_layer(builder):
    level = painted(builder)
    answer = level.capture_view(**FLAT, pixel="190,90", lod=1)
    layers = rows(answer)["Slope"]["layers"]
    assert [(each["name"], each["pixels"], each["where"]) for each in layers] == [
        ("grass", 15_000, "centre"),
        ("sand", 2500, "top_right"),
        ("snow", 2500, "bottom_right"),
    ]
    assert [each.values[0] for each in lines(answer, "layers")] == ["grass", "sand", "snow"]
    assert (answer.pixel["hit"]["layer"], answer.pixel["hit"]["material"]) == ("snow", "M")
    shares = said(level.capture_view(**FLAT, lod=2), "layers")["Slope"][0].amounts
    assert shares["grass"].value == 75


def test_ground_without_layers_is_split_by_material_and_a_rug_is_not(builder):
    def strips(name, count, side, z):
        parts = [
            box((side / count, side, 0.01), ((n + 0.5) * side / count - side / 2, 0, z), material=m)
            for n, m in enumerate(builder.material(f"{name}{n}") for n in range(count))
        ]
        builder.node(name, builder.mesh(name, parts))

    strips("Field", 10, 20, -0.005)
    strips("Rug", 2, 2, 0.01)
    table = rows(builder.open().capture_view("0,0,10", "0,0,0", 90, "200x200", mode="mask"))
    layers = table["Field"]["layers"]
    assert [each["pixels"] for each in layers] == [4000] * 7 + [12_000 - 400]
    assert (layers[-1]["name"], layers[0]["is_painted"]) == (None, False)
    assert (table["Rug"]["layers"], table["Rug"]["materials"]) == ([], {"Rug0": 200, "Rug1": 200})


@pytest.mark.parametrize(
    ("name", "meaning"), [("SM_SkySphere", "sky"), ("Cloud_02", "clouds"), ("Sky_Tower", None)]
)
def test_a_mesh_that_depicts_the_sky_means_it_and_keeps_its_pixels(builder, name, meaning):
    card(builder, name, -30, 30, -30, 30, y=10)
    answer = builder.open().capture_view(**FLAT)
    assert (pixels(answer), answer.sky_pixels) == ({name: 20_000}, 0)
    assert rows(answer)[name]["atmosphere"] == meaning
    assert (name in said(answer, "means")) == bool(meaning)
    assert ("no open sky" in said(answer, "summary")["view"][0]) == (meaning != "sky")


def test_the_void_below_the_horizon_is_told_from_the_sky(builder):
    card(builder, "Wall", -10, 0, -5, 0)
    answer = builder.open().capture_view(**FLAT)
    assert (answer.sky_pixels, answer.void_pixels) == (15_000, 5000)


def glazed(builder, panes):
    glass = builder.material("Glass", opacity=0.3, alpha="blend")
    for index in range(panes):
        builder.put(f"Pane_{index}", (0, 0.005 + index / 4, -1), (4, 0.01, 2), glass)
    card(builder, "Statue", 0, 8, -2, 2, y=10, material=builder.material("Marble"))
    return builder.open()


@pytest.mark.parametrize("panes", [1, 3])
def test_what_lies_behind_glass_is_told_apart_from_what_owns_pixels(builder, panes):
    answer = glazed(builder, panes).capture_view(**FLAT)
    through = rows(answer)["Pane_0"]["through"]
    assert pixels(answer) == {"Pane_0": 800, "Statue": 400}
    assert through == answer.through
    assert (through["pixels"], through["sky_pixels"]) == (800, 400)
    assert [(each["name"], each["pixels"]) for each in through["objects"]] == [("Statue", 400)]
    assert said(answer, "through")["Pane_0"][0].amounts["Statue"].value == 2
    assert rows(answer)["Statue"]["through"] is None
    assert "Pane_0 (clear, showing " in said(answer, "summary")["view"][0]


def test_a_blended_material_is_clear_only_where_its_texture_is(builder):
    texels = np.full((20, 40, 4), 255, np.uint8)
    texels[:, :10, 3] = 100
    material = builder.material("Door", alpha="blend", texture=Image.fromarray(texels))
    card(builder, "Door", -2, 2, -1, 1, material=material)
    assert builder.open().capture_view(**FLAT).through["pixels"] == 200


def test_a_pixel_tells_its_surface_and_what_is_behind_it(builder):
    level = glazed(builder, 1)
    answer = level.capture_view(**FLAT, pixel=[110, 45], lod=3)
    hit, behind = answer.pixel["hit"], answer.pixel["behind"]
    assert (hit["name"], hit["material"], behind["name"]) == ("Pane_0", "Glass", "Statue")
    assert hit["point"] == pytest.approx([1.05, 0, 0.45], abs=1e-5)
    assert behind["point"] == pytest.approx([2.1, 10, 0.9], abs=1e-5)
    assert behind["native_point"] == pytest.approx([2.1, 0.9, -10], abs=1e-5)
    assert behind["distance"] == pytest.approx(np.linalg.norm([2.1, 20, 0.9]))
    assert hit["normal"] == pytest.approx([0, -1, 0])
    assert [said(answer, each)["pixel"][0] for each in ("hit", "through")] == ["Pane_0", "Statue"]
    sky = level.capture_view(**FLAT, pixel="(0, 0)")
    assert (sky.pixel["hit"], said(sky, "hit")["pixel"][0]) == (None, "sky")


@pytest.mark.parametrize("mode", ["labeled", "mask", "depth", "normal"])
@pytest.mark.parametrize("size", ["1x1", "3x40"])
def test_an_empty_or_tiny_frame_is_answered(builder, mode, size):
    builder.put("Box", (0, 0, -0.5))
    level = builder.open()
    for eye, count in ("0,-1,0", 1), ("0,-1,-50", 0):
        for lod in range(4):
            aim = "0,0,0" if count else "0,-1,-60"
            answer = level.capture_view(eye, aim, 1, size, mode=mode, lod=lod)
            assert len(answer.table) == count
            assert list(gsdl.parse(str(answer)).statements())


@pytest.mark.parametrize(
    ("name", "double_sided", "is_told"),
    [
        ("Wall", False, True),
        ("Banner", True, False),
        ("Terrain", True, True),
        ("Sky", False, False),
    ],
)
def test_the_back_of_what_should_be_seen_from_the_front_is_told(
    builder, name, double_sided, is_told
):
    card(builder, name, -9, 9, -4, 4, material=builder.material("M", double_sided=double_sided))
    level = builder.open()
    assert level.capture_view(**FLAT).from_behind is None
    answer = level.capture_view(**FLAT | {"eye": "0,10,0"}, lod=3)
    assert (answer.from_behind == name) == (name in said(answer, "sight")) == is_told


def test_the_example_in_the_manual_is_what_the_demo_answers():
    page = (Path(__file__).parents[2] / "docs" / "seeing.md").read_text(encoding="utf-8")
    shown = page.partition("--mode=labeled\n")[2].partition("\n```")[0]
    answer = levelsense.open("demo").capture_view("4,-62,9", "0,0,4", mode="labeled")
    shown, told = (set(re.sub(r"_c\d+", "", t).split("\n")) for t in (shown, answer.text))
    assert {""} != shown <= told
