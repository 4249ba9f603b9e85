"""Files as Windows saves them, tables that name no level, and renamed Unreal projects."""

from dataclasses import replace

import pytest

import levelsense
from levelsense.settings import settings_for
from tests.bridge.conftest import project, start, toy  # noqa: F401
from tests.captions.shop import run
from tests.sturdy.samples import READERS, SAMPLES


@pytest.mark.parametrize("name", SAMPLES)
def test_marks_line_ends_and_utf16_read_as_a_clean_file_does(tmp_path, monkeypatch, name):
    monkeypatch.delenv("LEVELSENSE_BLENDER", raising=False)
    (tmp_path / "study.glb").touch()
    path, text, read = tmp_path / name, SAMPLES[name], READERS[name]
    path.write_bytes(text.encode())
    clean = read(path)
    assert not repr(clean).isascii()
    for encoding in "utf-8", "utf-8-sig", "utf-16":
        path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
        assert read(path) == clean
    path.write_bytes(text.encode("gbk"))
    with pytest.raises(levelsense.LevelsenseError, match="save it as UTF-8"):
        read(path)


@pytest.mark.parametrize("name", ["kep.glb", "keep", "keep.gltf", "maps/keep.glb", "C:/keep.glb"])
def test_a_mistyped_table_stops_the_level_that_it_was_meant_for(tmp_path, name):
    (tmp_path / "keep.glb").touch()
    (tmp_path / "levelsense.toml").write_text(f'[levels."{name}"]\nunit = "cm"')
    with pytest.raises(levelsense.LevelError, match=r'no level; .* \[levels."keep.glb"\]'):
        settings_for(tmp_path / "keep.glb")


def test_other_levels_get_one_warning_and_only_of_tables_that_name_nothing(tmp_path, caplog):
    for name in "Maps/Keep2.glb", "Game/Game.uproject", "Game/Content/Maps/Keep3.umap":
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    names = "maps\\keep2.GLB", "game/keep3", "harbour.glb"
    (tmp_path / "levelsense.toml").write_text("".join(f"[levels.'{n}']\nunit=2\n" for n in names))
    assert [settings_for(tmp_path / "keep.glb").unit for _ in "ab"] == [None, None]
    (warning,) = caplog.messages
    assert '[levels."harbour.glb"] names no level' in warning


def notes_in(folder):
    return [
        each["text"] for each in levelsense.open(folder).describe_region(channels="notes").notes
    ]


def open_map(toy, path):  # noqa: F811
    about = type(toy).about(toy)
    toy.about = lambda: replace(about, id=path)


def test_a_renamed_project_gets_the_notes_of_all_its_maps_back(project, start, toy):  # noqa: F811
    for path in "/Game/A", "/Game/B":
        open_map(toy, path)
        editor = start(toy)
        levelsense.open(project).remember(f"Of {path}", at="0,0,0")
        editor.close()
    assert run("list", project)["lost_levels"] == []
    (old,) = project.glob("*.uproject")
    old.rename(project / "Sequel.uproject")
    assert (notes_in(project), run("list", project)["lost_levels"]) == ([], [old.name.lower()])
    run("relink", project, old)
    assert notes_in(project) == ["Of /Game/B"]
    open_map(toy, "/Game/A")
    start(toy)
    assert notes_in(project) == ["Of /Game/A"]


def test_a_renamed_map_gets_its_notes_back_once_the_old_one_is_gone(project, start, toy):  # noqa: F811
    open_map(toy, "/Game/Old")
    editor = start(toy)
    levelsense.open(project).remember("Mine", at="0,0,0")
    editor.close()
    open_map(toy, "/Game/New")
    start(toy)
    (project / "Content").mkdir(exist_ok=True)
    (old := project / "Content" / "Old.umap").touch()
    with pytest.raises(levelsense.ArgumentError, match="still there"):
        run("relink", project, "/Game/Old")
    old.unlink()
    assert notes_in(project) == []
    run("relink", project, "/Game/Old")
    assert notes_in(project) == ["Mine"]
