"""Odd paths, and disks that are read-only, full or damaged."""

import os
import random
import sys

import pytest

import levelsense
from tests.sturdy.hardships import read_only, room_for

PLACE = "place", "study.glb", "Cup_1", "--relation=on", "--anchor=Crate_1", "--allow-edits"
# What each writes, from the level's folder.
OUTPUTS = {
    "新 a.glb": (*PLACE, "--output"),
    "新 snapshot": ("snapshot", "study.glb", "--output"),
    "新 demo.glb": ("demo", "--output"),
    "新 notes.jsonl": ("notes", "export", "study.glb", "--output"),
    "新 catalog.csv": ("catalog", "export", "study.glb", "--output"),
    "新 add-on.zip": ("install", "blender", "--zip"),
}
WRITINGS = [
    ("remember", "study.glb", "Another note", "--at=Wall"),
    ("notes", "import", "study.glb", "notes.jsonl"),
    ("catalog", "set", "study.glb", "Crate", "A crate of pears"),
    ("catalog", "import", "study.glb", "catalog.csv"),
]
QUESTIONS = [
    ("find", "study.glb", "crate"),
    ("describe-region", "study.glb", "--lod=1", "--channels=notes,clusters"),
    ("relate", "study.glb", "Cup_1", "Table_1"),
    ("verify", "study.glb", "Cup_1 on Table_1"),
    ("search-atlas", "study.glb", "low table"),
]
PICTURE = "capture-view", "study.glb", "--target=Table_1", "--size=64x36"
EVAL = "eval", "--bank=bank.toml", "--agent=reference", "--output=新 run"
LAB = "lab", "study.glb", "queue.jsonl", "--patience=0", "--strategies=1", "--attempts=1"


@pytest.fixture
def small_demo(monkeypatch):
    monkeypatch.setattr("levelsense.demo.build", lambda: bytes(9000))


@pytest.fixture
def noted(home, small_demo):
    assert home.run("remember", "study.glb", "桌子 is a low table", "--at=Table_1")[0] == 0
    assert home.run("catalog", "set", "study.glb", "Wall", "A wall of 砖")[0] == 0
    return home


def answers(home):
    said = [home.run(*each) for each in QUESTIONS]
    assert [status for status, *_ in said] == [0] * len(said), said
    return said


def test_every_folder_may_have_spaces_and_chinese_in_its_name(noted):
    for words in [*WRITINGS, PICTURE, *((*words, name) for name, words in OUTPUTS.items())]:
        assert noted.run(*words)[::2] == (0, "")
    assert "桌子 is a low table" in answers(noted)[1][1]
    assert levelsense.open("新 snapshot").find("crate").total == 2
    assert levelsense.open("新 a.glb").verify("Cup_1 on Crate_1").verdict == "PASS"
    assert len(list(noted.cache.glob("captures/*.png"))) >= 1
    assert not any(noted.temp.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems' file names are Unicode")
def test_a_folder_may_have_a_name_that_is_not_utf8(home):
    (folder := home.root / os.fsdecode("关卡".encode("gbk"))).mkdir()
    level = home.level.rename(folder / os.fsdecode("书房.glb".encode("gbk")))
    assert home.run("remember", level, "A note", "--at=Wall")[0] == 0
    for _ in "read", "cached":
        assert "level count 6" in home.run("status", level)[1]
        assert "Cup_1 relation [on" in home.run("relate", level, "Cup_1", "Table_1")[1]


@pytest.mark.parametrize("is_cached", [False, True])
def test_questions_are_answered_where_nothing_can_be_written(noted, is_cached):
    usual, files = answers(noted), noted.files()
    if not is_cached:
        noted.cache.rename(noted.root / "old")
        noted.cache.mkdir()
    with read_only(noted.folder, noted.cache):
        assert answers(noted) == usual
        for words in [*WRITINGS, PICTURE, EVAL, *((*w, name) for name, w in OUTPUTS.items())]:
            status, _, error = noted.run(*words)
            assert status == 2 and "cannot" in error, (words, error)
    assert noted.files() == files


@pytest.mark.parametrize("room", [0, 3000])
def test_a_full_disk_leaves_no_part_of_a_file_and_loses_nothing(noted, room):
    usual = answers(noted)
    noted.cache.rename(noted.root / "old")
    with room_for(room):
        assert answers(noted) == usual
    for words in [*WRITINGS, PICTURE, *((*words, name) for name, words in OUTPUTS.items())]:
        files = noted.files()
        with room_for(room):
            status, _, error = noted.run(*words)
        if status or room < 3000:
            assert status == 2 and "cannot" in error, (words, error)
            assert noted.files() == files, words
    assert answers(noted) == usual
    assert not [*noted.root.rglob("*.partial*"), *noted.temp.iterdir()]


def test_a_full_disk_keeps_the_export_that_was_to_be_replaced(noted):
    for name in "新 notes.jsonl", "新 catalog.csv", "新 add-on.zip":
        words = *OUTPUTS[name], name, *["--force"] * name.endswith("csv")
        assert noted.run(*words)[0] == 0
        files = noted.files()
        with room_for(50):
            assert noted.run(*words)[0] == 2
        assert noted.files() == files


def test_an_evaluation_that_ran_out_of_room_goes_on_once_there_is_some(home):
    for room in 0, 900, 2500:
        with room_for(room):
            status, _, error = home.run(*EVAL)
        assert status == 2 and "make room" in error, error
    assert home.run(*EVAL)[::2] == (0, "")
    assert len((home.folder / "新 run" / "traces.jsonl").read_bytes().splitlines()) == 3


def test_a_night_that_ran_out_of_room_goes_on_once_there_is_some(home, actor):
    level = home.level.read_bytes()
    for room in 0, 900, len(level), 2 * len(level):
        with room_for(room):
            status, _, error = home.run(*LAB)
        assert status != 3 and (status != 2 or "room" in error), error
    _, out, error = home.run(*LAB)
    assert (out.startswith("PASS cup"), error) == (True, "")
    assert home.level.read_bytes() == level


def damaged(data, how, chance):
    at = chance.randrange(len(data))
    if how == "flipped":
        return data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]
    return data[:at] + (bytes(len(data) - at) if how == "zeros" else b"")


@pytest.mark.parametrize("how", ["cut", "flipped", "zeros"])
def test_a_damaged_cache_changes_no_answer(noted, how):
    usual, picture, chance = answers(noted), noted.run(*PICTURE), random.Random(0)
    for path in [each for each in noted.cache.rglob("*") if each.is_file() and each.stat().st_size]:
        data = path.read_bytes()
        path.unlink()  # it may be mapped
        path.write_bytes(damaged(data, how, chance))
    assert noted.run(*PICTURE) == picture
    assert answers(noted) == usual


@pytest.mark.parametrize("how", ["cut", "flipped", "zeros"])
def test_a_damaged_store_is_never_a_crash_and_a_refusal_leaves_it_as_it_is(noted, how):
    store, chance, refusals = noted.folder / ".levelsense" / "store.sqlite", random.Random(0), 0
    whole = store.read_bytes()
    for _ in range(6):
        data = damaged(whole, how, chance)
        while how == "flipped" and _is_in_free_space(whole, data):
            data = damaged(whole, how, chance)
        for words in *QUESTIONS[:2], ("catalog", "list", "study.glb"), *WRITINGS[::2]:
            store.write_bytes(data)
            status, _, error = noted.run(*words)
            assert status == 0 or (status == 2 and "store.sqlite" in error), error
            assert status == 0 or store.read_bytes() == data
            refusals += bool(status)
    assert refusals


def _is_in_free_space(whole, data):
    return not next(a for a, b in zip(whole, data, strict=True) if a != b)
