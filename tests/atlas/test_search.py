import io
import json
from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import try_to_load_from_cache
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from levelsense import gsdl
from levelsense.atlas import stored
from levelsense.atlas.by_picture import search_picture
from levelsense.atlas.likeness import patches_of
from levelsense.atlas.resection import Ties, guessed, stance_of
from levelsense.atlas.screenshots import read_picture, without_panels
from levelsense.captions.editing import save
from levelsense.errors import ArgumentError
from levelsense.level.descriptions import attacher_of
from levelsense.models import hub, pictures
from levelsense.phrasing.atlas import phrase_stored_view
from levelsense.tools.level import TOOLS
from levelsense.view.camera import Camera
from tests.atlas.screenshots import as_people_take_it
from tests.atlas.standins import CAMP, CELLAR, STORE, hamlet
from tests.levels import harbour


def seen_from(level, result):
    view = level.capture_view(
        result["eye"], result["look_at"], result["fov"], "160x90", mode="mask"
    )
    return {each["name"] for each in view["objects"]}


def screenshot(level, eye, look_at, fov, size="400x300"):
    return Image.open(level.capture_view(eye, look_at, fov, size)["image"])


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("where are the barrels and the anvil?", {"Barrel.000", "Anvil"}),
        ("casks next to a wooden box", {"Barrel.002", "Crate"}),
        ("a cup on a table", {"Cup", "Table"}),
        ("a cup beside a table", {"Cup.001", "Table.001"}),
        ("the dark room with a chest", {"Chest", "Roof"}),
        ("a chest outdoors", {"Chest.001"}),
        ("the blacksmith", {"Anvil"}),
    ],
)
def test_the_first_place_shows_what_was_asked_for(mapped, query, names):
    first = mapped.search_atlas(query)["results"][0]
    assert names <= seen_from(mapped, first)
    assert not first["lacks"]
    assert mapped.fly_to(first["target"])["verdict"] == "PASS"


def test_two_groups_of_barrels_are_two_places(mapped):
    results = mapped.search_atlas("barrels", limit=20)["results"]
    places = [mapped.find(each["target"])["matches"][0]["position"][:2] for each in results]
    assert np.array(sorted(places)) == pytest.approx(np.array([CAMP, STORE]), abs=1.5)


@pytest.mark.parametrize(
    ("query", "targets"),
    [
        ("barrels without the anvil", {"Barrel.002", "Barrel.003"}),
        ("barrels that aren't near an anvil", {"Barrel.002", "Barrel.003"}),
        ("barrels far from the crate", {"Barrel.000", "Barrel.001"}),
        ("barrels with no tables, crates or anvils", set()),
        ("a cup not on a table", {"Cup.001"}),
    ],
)
def test_what_is_unwanted_is_ruled_out(mapped, query, targets):
    found = {each["target"] for each in mapped.search_atlas(query)["results"]}
    assert found <= targets
    assert bool(found) == bool(targets)


@pytest.mark.parametrize("query", ["parking lot with cars", "a car by the barrels", "the", "xqzt"])
def test_nothing_fits_what_the_level_lacks(mapped, query):
    answer = mapped.search_atlas(query)
    assert answer["results"] == []
    assert ("cars" in query) <= ("cars" in answer["absent"])
    assert "no place fits" in answer.text


def test_a_partial_fit_says_what_it_lacks(mapped):
    assert mapped.search_atlas("barrels, an anvil, a crate and a piano")["results"][0]["lacks"]


def test_a_description_counts_at_once(mapped):
    assert not mapped.search_atlas("obelisk")["results"]
    level = mapped.mirror.revision()
    (asset,) = (at for at, each in enumerate(level.scene.assets) if each.is_nameless)
    save(level, [attacher_of(level).entry(asset, "An obelisk with runes", None)])
    answer = mapped.search_atlas("obelisk")
    assert (answer["results"][0]["target"], answer["enrichment"]) == ("Object_7", ["descriptions"])


def test_a_note_is_a_place_and_lends_its_words_to_the_views_near_it(mapped):
    handle = mapped.remember("smugglers meet here", at="Crate")["handle"]
    assert mapped.search_atlas("smugglers")["results"][0]["note"]["handle"] == handle
    first = mapped.search_atlas("the smugglers' barrels")["results"][0]
    assert first["target"] in ("Barrel.002", "Barrel.003", handle)
    assert "note" in {each["source"] for each in first["reasons"]}


def test_with_no_atlas_notes_are_searched_and_the_reply_says_how_to_build(builder):
    level = hamlet(builder).open()
    level.remember('the famine village "\n<script>', at="Anvil")
    answer = level.search_atlas("famine")
    assert "Anvil" in seen_from(level, answer["results"][0])
    assert "atlas build" in answer.text
    assert {each.subject for each in gsdl.parse(answer.text).statements()} > {"place_1", "atlas"}


def test_meaning_finds_what_words_do_not(mapped, monkeypatch):
    if not (folder := hub.cached_folder()):
        pytest.skip("there is no local copy of the text model")
    mapped.remember("the peasants are starving", at="Table")
    assert not mapped.search_atlas("hungry farmers")["results"]
    monkeypatch.setenv(hub.SETTING, str(folder))
    assert mapped.search_atlas("hungry farmers")["results"][0]["note"]["on"] == "Table"
    assert not mapped.search_atlas("parking lot with cars")["results"]


@settings(max_examples=40)
@given(st.text(min_size=1, max_size=40) | st.text("barel no,in the桶_.0", min_size=1))
def test_any_words_get_an_answer_that_parses(mapped, text):
    if text.strip():
        assert list(gsdl.parse(mapped.search_atlas(text).text).statements())


def test_a_stored_view_has_the_mask_that_a_capture_has(mapped):
    level = mapped.mirror.revision()
    view = stored.stored_view(level, mapped.search_atlas("anvil")["results"][0]["viewpoint"])
    taken = mapped.capture_view(view.eye, view.look_at, view.fov, "160x90")
    assert {r.handle: r.pixels for r in view.table} == {
        e["handle"]: e["pixels"] for e in taken["objects"]
    }
    shot = stored.stored_shot(level, view.number)
    thumbnail = np.asarray(Image.open(io.BytesIO(shot.thumbnail)), float)
    assert np.abs(thumbnail - Image.open(taken["image"]).convert("RGB")).mean() < 6
    assert "Anvil pixels" in str(phrase_stored_view(view))
    with pytest.raises(ArgumentError, match="no viewpoint -1"):
        stored.stored_view(level, -1)


def test_a_screenshot_in_an_editors_window_is_placed(mapped, tmp_path):
    eye, look_at = (10.3, 1.2, 2.1), (6, 6.5, 0.4)
    (path := tmp_path / "截图 1.JPG").write_bytes(
        as_people_take_it(screenshot(mapped, eye, look_at, 70), True)
    )
    first = mapped.search_atlas(image=str(path))["results"][0]
    assert np.linalg.norm(np.subtract(first["eye"], eye)) < 0.5
    assert first["fov"] == pytest.approx(70, abs=6)
    assert first["confidence"] > 0.5


def test_a_picture_of_another_level_is_not_found(mapped, builder):
    picture = screenshot(harbour(builder).open(), (50, -10, 3), (70, 0, 3), 70)
    assert search_picture(mapped.mirror.revision(), picture.convert("RGB")).results == []


@pytest.mark.parametrize("with_panels", [True, False])
def test_panels_are_cut_off_and_nothing_else(mapped, with_panels):
    view = screenshot(mapped, (15, 15, 4), (*CELLAR, 1), 80, "300x200")
    picture = Image.open(io.BytesIO(as_people_take_it(view, with_panels)))
    assert without_panels(picture).size == pytest.approx((900, 600), abs=6)


@pytest.mark.parametrize("seed", range(5))
def test_a_camera_is_recovered_though_four_ties_in_ten_are_wrong(seed):
    random = np.random.default_rng(seed)
    true = Camera.looking(
        random.normal(0, 1, 3), (10, *random.normal(0, 2, 2)), 50 + 10 * seed, 1, 1
    )
    points = random.uniform((5, -4, -3), (20, 4, 3), (100, 3))
    places = np.column_stack(true.project(points)[:2]) - 0.5
    places[:40] = random.uniform(-0.5, 0.5, (40, 2))
    start = stance_of(Camera.looking((-1, 2, 0), (10, -2, 0), 85, 1, 1))
    found = guessed(start, Ties(points, places, np.tile(np.eye(2), (100, 1, 1))), 0.005)
    assert found == pytest.approx(stance_of(true), abs=0.1)


@pytest.mark.parametrize(
    ("size", "cut", "cause"),
    [
        ((64, 64), 0, "no picture"),
        ((64, 64), 45, "damaged"),
        ((8, 8), None, "too small"),
        ((8000, 7000), None, "megapixels"),
    ],
)
def test_a_bad_picture_gets_its_cause(size, cut, cause):
    Image.new("1", size).save(encoded := io.BytesIO(), "PNG")
    with pytest.raises(ArgumentError, match=cause):
        read_picture(encoded.getvalue()[:cut])


def test_it_takes_text_or_an_image_and_its_schema_is_small(mapped):
    for arguments in {}, {"text": "a", "image": "b.png"}:
        with pytest.raises(ArgumentError, match="either"):
            mapped.search_atlas(**arguments)
    tool = TOOLS["search_atlas"]
    schema = [tool.name, tool.description, {each.name: each.schema for each in tool.arguments}]
    assert len(json.dumps(schema, separators=(",", ":"))) < 350


def test_the_real_image_model_follows_a_picture_that_has_moved():
    file = try_to_load_from_cache(pictures.REPOSITORY, pictures.FILE, revision=pictures.REVISION)
    if not isinstance(file, str):
        pytest.skip("there is no local copy of the image model")
    blots = np.random.default_rng(0).integers(0, 255, (14, 24, 3), np.uint8)
    whole, model = Image.fromarray(blots).resize((168, 98)), pictures.Dino(Path(file))
    left, right = (patches_of(model, whole.crop((x, 0, x + 140, 98)), (10, 7)) for x in (0, 28))
    shifts = ((right @ left.T).argmax(axis=1) - np.arange(70)).reshape(7, 10)[:, :8]
    assert (shifts == 2).mean() > 0.8
