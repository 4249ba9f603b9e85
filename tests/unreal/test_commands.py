"""Installing the plugin, and exporting a map with a stand-in for the editor's program."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from pytest import approx

import levelsense
from levelsense import LevelsenseError
from levelsense.bridge.unreal import installing
from levelsense.bridge.unreal.project import Project
from levelsense.cli import commands
from levelsense.store.installing import RECORD, _digest
from tests.levels import names
from tests.unreal.asking import reach, scene

CODE = Path("Content/Python/levelsense_editor/unreal")


def run(*words):
    words = [*map(str, words), "--json"]
    return json.loads(CliRunner().invoke(commands.levelsense, words, catch_exceptions=False).stdout)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def installed(project):
    return Path(run("install", "unreal", project)["folder"])


def test_it_is_a_content_only_plugin_and_installing_again_changes_nothing(project, installed):
    assert installed == project / "Plugins/Levelsense"
    descriptor = json.loads((installed / "Levelsense.uplugin").read_text())
    assert (descriptor["FileVersion"], descriptor["CanContainContent"]) == (3, True)
    assert "Modules" not in descriptor
    for path, data in contents(installed).items():
        path.write_bytes(data.replace(b"\n", b"\r\n"))  # as version control may
    assert run("install", "unreal", project / "Game.uproject")["changed"] == 0


def test_the_plugin_imports_only_unreal_and_the_standard_library(installed):
    import ast

    nodes = [
        it for path in installed.rglob("*.py") for it in ast.walk(ast.parse(path.read_bytes()))
    ]
    modules = {name.name for it in nodes if isinstance(it, ast.Import) for name in it.names}
    modules |= {it.module for it in nodes if isinstance(it, ast.ImportFrom) and not it.level}
    roots = {each.partition(".")[0] for each in modules}
    assert roots - sys.stdlib_module_names == {"unreal", "levelsense_editor"}
    called = {it.attr for it in nodes if isinstance(it, ast.Attribute)}
    assert not [each for each in called if each.startswith("save_")]


def test_an_upgrade_replaces_its_own_files_and_keeps_others(project, monkeypatch):
    files = installing._files()
    older = files | {f"{CODE.as_posix()}/{name}.py": b"old" for name in ("meshes", "gone")}
    with monkeypatch.context() as patch:
        patch.setattr(installing, "_files", lambda: older)
        first = Path(run("install", "unreal", project)["folder"])
    (moved := project / "Plugins/Tools").mkdir()
    plugin = first.rename(moved / "Levelsense")
    (plugin / CODE / "studio.py").write_text("theirs")
    assert run("install", "unreal", project) == {"folder": str(plugin), "changed": 3}
    assert (plugin / CODE / "meshes.py").read_bytes() == files[f"{CODE.as_posix()}/meshes.py"]
    assert not (plugin / CODE / "gone.py").exists()
    assert (plugin / CODE / "studio.py").read_text() == "theirs"


@pytest.mark.parametrize("is_read_only", [False, True])
def test_a_changed_or_read_only_file_stops_it_before_it_writes(project, installed, is_read_only):
    (installed / CODE / "actors.py").unlink()
    path = installed / (RECORD if is_read_only else CODE / "meshes.py")
    path.write_text("{}")
    path.chmod(0o444 if is_read_only else 0o644)
    before = contents(project)
    with pytest.raises(LevelsenseError, match="read-only" if is_read_only else "was changed"):
        run("install", "unreal", project)
    assert contents(project) == before


def test_a_record_that_names_other_files_deletes_none(project, installed):
    descriptor = project / "Game.uproject"
    digest = _digest(descriptor.read_bytes())
    record = {"../../Game.uproject": digest, str(descriptor): digest}
    (installed / RECORD).write_text(json.dumps(record))
    run("install", "unreal", project)
    assert descriptor.exists()


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (None, "no Unreal project"),
        (b"[", "cannot read"),
        (b"[]", "cannot read"),
        ('{"EngineAssociation": "5.3"}'.encode("utf-16"), "5.4 or later"),
    ],
)
def test_what_is_no_usable_project(tmp_path, data, message):
    if data:
        (tmp_path / "Old.UPROJECT").write_bytes(data)
    with pytest.raises(LevelsenseError, match=message):
        run("install", "unreal", tmp_path)
    assert not (tmp_path / "Plugins").exists()


@pytest.fixture
def saved(project):
    for name in "Maps/Valley", "Maps/Broken", "Old/Broken":
        (path := project / "Content" / f"{name}.umap").parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def test_the_spellings_of_a_map(project, saved):
    find, file = Project(project).map_path, project / "Content/Maps/Valley.umap"
    for name in "valley", "/Game/Maps/Valley.Valley", r"Content\Maps\Valley.umap", str(file):
        assert find(name) == "/Game/Maps/Valley"
    assert find("/Dlc/Maps/Isle") == "/Dlc/Maps/Isle"
    with pytest.raises(LevelsenseError, match="2 maps are called Broken"):
        find("Broken")
    with pytest.raises(LevelsenseError, match="no map Valey; give one like /Game/Maps/Valley"):
        find("Valey")


@pytest.fixture
def export(project, installed, saved, tmp_path):
    program = tmp_path / "UE 5.6/Engine/Binaries/Linux/UnrealEditor"
    program.parent.mkdir(parents=True)
    root = str(Path(__file__).parents[2])
    code = (
        f"import sys; sys.path.insert(0, {root!r}); "
        "from tests.unreal.program import main; main(*sys.argv[1:])"
    )
    words, editor = [sys.executable, "-c", code], tmp_path / "UE 5.6"
    if sys.platform == "win32":
        editor = program.with_suffix(".cmd")
        editor.write_text(f"@{subprocess.list2cmdline(words)} %*", "oem")
    else:
        program.write_text(f'#!/bin/sh\nexec {shlex.join(words)} "$@"')
        program.chmod(0o755)
    options = "--output", tmp_path / "out" / "valley", "--editor", editor
    return lambda *words: run("unreal", "export", project, *words, *options)


@pytest.mark.parametrize("all_layers", [False, True])
def test_a_whole_map_is_exported_cell_by_cell(export, project, all_layers):
    result = export("Valley", *["--all-layers"] * all_layers)
    level = levelsense.open(result["output"])
    assert names(level) == [
        "Cask",
        *["Ghost"] * all_layers,
        "Hut0",
        "Hut1",
        "Hut2",
        "Proxy(1, 0)",
        "Tent",
        "Tent",
    ]
    assert level.expand("Hut2").position == approx([1200, -10, 1.5])
    assert reach(level, [(40, -5, 1), (41, -5, 1)], (0, 0, -1)) == approx([1, 0.5], abs=0.01)
    unknown = [] if all_layers else [[(-0.5, 899.5, 0), (0.5, 900.5, 1)]]
    assert scene(level).unknown == approx(np.reshape(unknown, (-1, 2, 3)))
    assert (result["unknown"], result["skipped"]) == (len(unknown), 0)
    assert int((project / "most loaded").read_text()) == 3  # of eight
    assert not (project / "Saved/Levelsense").exists()
    with pytest.raises(LevelsenseError, match="never overwrites"):
        export("Valley")


@pytest.mark.parametrize(
    ("name", "trouble", "timeout", "message"),
    [
        ("Valley", "crash", 60, "quit with status 0 while reading cell 1 of 6"),
        ("Valley", "hang", 0.3, "was stopped after 0.3 s of starting"),
        ("Old/Broken", "", 60, "could not open the map /Game/Old/Broken"),
    ],
)
def test_an_export_that_fails_leaves_nothing(
    export, tmp_path, monkeypatch, name, trouble, timeout, message
):
    monkeypatch.setenv("TROUBLE", trouble)
    with pytest.raises(LevelsenseError, match=message):
        export(name, "--timeout", timeout)
    assert list((tmp_path / "out").iterdir()) == []


def test_a_missing_editor_or_plugin_is_named(project, saved, tmp_path, monkeypatch):
    words = "unreal", "export", project, "Valley", "--output", tmp_path / "out", "--editor"
    with pytest.raises(LevelsenseError, match="is no program; give the path of UnrealEditor"):
        run(*words, tmp_path)
    monkeypatch.chdir(Path(sys.executable).parent)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(LevelsenseError, match="run levelsense install unreal"):
        run(*words, f"./{Path(sys.executable).name}")
