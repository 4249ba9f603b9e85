"""`levelsense snapshot` gives the level that it was given."""

import json
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import levelsense
from levelsense import LevelsenseError
from levelsense.cli import commands
from levelsense.editors.shared import records as r
from levelsense.editors.shared.records import Unknown
from levelsense.editors.shared.snapshot import write_snapshot
from levelsense.editors.shared.store import Store, png
from levelsense.formats.snapshot import read, writer
from levelsense.level.mirror import Mirror
from levelsense.settings import LevelSettings
from tests.levels import harbour, names
from tests.tools.test_corpus import APARTMENT, DUNGEON


def snapshot(level, output, *others):
    words = ["snapshot", str(level), "--output", str(output), "--json", *others]
    return json.loads(CliRunner().invoke(commands.levelsense, words, catch_exceptions=False).stdout)


def assert_same(level, saved):
    ours, theirs = (each.mirror.revision().scene for each in (level, saved))
    assert (ours.assets, ours.fixtures) == (theirs.assets, theirs.fixtures)
    assert np.array_equal(ours.objects.bounds, theirs.objects.bounds)
    assert np.array_equal(ours.instances.layers, theirs.instances.layers)
    rows = range(len(ours.objects))
    assert [*map(ours.objects.handles.handle, rows)] == [*map(theirs.objects.handles.handle, rows)]
    assert [*map(ours.source_id, rows)] == [*map(theirs.source_id, rows)]
    last = ours.objects.handles.handle(rows[-1])
    for ask in (lambda e: e.status(), lambda e: e.describe_region(lod=1), lambda e: e.expand(last)):
        assert str(ask(level)) == str(ask(saved))
    # A picture's file is named by its content.
    assert level.capture_view(size="96x54") == saved.capture_view(size="96x54")


def test_the_demo(tmp_path):
    assert snapshot("demo", tmp_path / "demo")["objects"] > 1000
    level, saved = levelsense.open("demo"), levelsense.open(tmp_path / "demo")
    assert_same(level, saved)
    assert level.describe_region(channels="terrain") == saved.describe_region(channels="terrain")


@pytest.mark.parametrize(
    ("name", "unit"), [(DUNGEON, "cm"), ("truck_town/town_model.gltf", None), (APARTMENT, None)]
)
def test_real_levels(corpus, tmp_path, name, unit):
    snapshot(corpus / "levels" / name, tmp_path / "saved", *["--unit", unit] * bool(unit))
    assert_same(
        levelsense.open(corpus / "levels" / name, unit), levelsense.open(tmp_path / "saved")
    )


def test_it_keeps_the_unit_and_north_that_were_set(builder, tmp_path, tmp_path_factory):
    (tmp_path / "levelsense.toml").write_text("unit = 0.5\nnorth = 30")
    first, second = (tmp_path_factory.mktemp("elsewhere") for _ in range(2))
    snapshot(harbour(builder).save(), first)
    snapshot(first, second)
    assert_same(levelsense.open(builder.path), levelsense.open(second))
    assert levelsense.open(second, "m").expand("Lighthouse").size[2] == 30


def test_equal_meshes_are_stored_once(builder, tmp_path):
    for x in range(20):
        builder.put(f"Crate{x}", (x, 0, 0))
    snapshot(builder.save(), tmp_path / "saved")
    assert len(list((tmp_path / "saved/blobs").iterdir())) == 2  # a mesh and a material


def test_a_live_editor_open_or_closed(level, toy, running, project, tmp_path):
    toy.unloaded = [Unknown(((9000, 0, 0), (9900, 900, 900)))]
    del toy.actors["Mast"]
    report = snapshot(project, tmp_path / "live")
    assert (report["objects"], report["stale"]) == (5, None) and "unloaded" in report["incomplete"]
    running.close()
    assert "is closed" in snapshot(project, tmp_path / "closed")["stale"]
    for name in "live", "closed":
        saved = levelsense.open(tmp_path / name)
        assert (names(saved), saved.editor, saved.status().stale) == (names(level), None, None)


def test_it_waits_for_a_virus_scanner_that_has_one_of_its_files(builder, tmp_path, monkeypatch):
    refusals, rename = [PermissionError(13, "Access is denied")] * 3, Path.rename

    def refused(path, target):
        if refusals:
            raise refusals.pop()
        return rename(path, target)

    monkeypatch.setattr(Path, "rename", refused)
    builder.put("Crate")
    assert snapshot(builder.save(), tmp_path / "saved")["objects"] == 1
    assert not refusals


def test_it_never_overwrites_and_leaves_nothing_when_it_fails(builder, tmp_path):
    path = harbour(builder).save()
    snapshot(path, tmp_path / "saved")
    (tmp_path / "broken.glb").write_bytes(b"glTF")
    before = {each: each.read_bytes() for each in tmp_path.rglob("*") if each.is_file()}
    for source, output, message in [
        (path, tmp_path / "saved", "never overwrites"),
        (path, path, "never overwrites"),
        (path, tmp_path, "never overwrites"),
        (path, path / "inside", "cannot write"),
        (tmp_path / "broken.glb", tmp_path / "new", "cannot read"),
    ]:
        with pytest.raises(LevelsenseError, match=message):
            Mirror(source).save(output)
    assert {each: each.read_bytes() for each in tmp_path.rglob("*") if each.is_file()} == before
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("is_copy", [False, True])
def test_embedded_data_that_is_no_picture_stays_out(tmp_path, is_copy):
    secret, picture, store = b"a private letter\n" * 9, png(1, 1, bytes(4)), Store(tmp_path / "a")
    textures = [r.Texture(store.put(data), "wood") for data in (secret, picture)]
    looks = tuple(store.material(r.Material(color_texture=each)) for each in textures)
    mesh = store.mesh(np.eye(3), [0, 1, 2, 0, 2, 1], [0, 1])
    items = {"hut": r.Item([r.Node("hut", "Hut", mesh=mesh, materials=looks)])}
    write_snapshot(tmp_path / "a", r.About("yard", "Blender", 1.0), items)
    if is_copy:
        Mirror(tmp_path / "a").save(tmp_path / "b")
    else:
        source = read(tmp_path / "a")
        writer.save(tmp_path / "b", LevelSettings(), lambda to: writer.convert(source, "yard", to))
    stored = [each.read_bytes() for each in (tmp_path / "b").rglob("*") if each.is_file()]
    assert (picture in stored, secret in stored) == (True, False)
    assert names(levelsense.open(tmp_path / "b")) == ["Hut"]
