import csv
import io
import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from levelsense.captions.rows import Row, checked
from levelsense.captions.sheets import from_csv, to_csv
from levelsense.errors import ArgumentError
from tests.captions.shop import (
    BED,
    CHEST,
    LAMP,
    TABLE,
    authors,
    described,
    draft,
    export,
    run,
    shop,
    unattached,
)

WANTED = {"Lamp": 'A lamp; brass, "old"', "Object_1": "Truhe, groß\n宝箱"}
CLEAN = 'asset,description\nLamp,"A lamp; brass, ""old"""\nObject_1,"Truhe, groß\n宝箱"\n'


def parted(separator):
    return re.sub(r"(?m)^(asset|Lamp|Object_1),", rf"\1{separator}", CLEAN)


def sheet(file):
    with file.open(encoding="utf-8-sig", newline="") as opened:
        return list(csv.DictReader(opened))


def edit(file, asset, /, **cells):
    rows = [row | cells if row["asset"] == asset else row for row in sheet(file)]
    with file.open("w", encoding="utf-8", newline="") as opened:
        writer = csv.DictWriter(opened, list(rows[0]), delimiter=",")
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", CLEAN),
        ("a.CSV", "\ufeff" + CLEAN.replace("\n", "\r\n")),
        ("a.csv", CLEAN.replace("\n", "\r")),
        ("a.csv", parted(";")),
        ("a.txt", parted("\t")),
        ("a.csv", parted(", ")),
        ("a.csv", "sep=;\n" + parted(";")),
        ("a.csv", CLEAN.replace("asset,description", " Asset Name ,DESCRIPTION,,")),
        ("a.csv", CLEAN.replace("Lamp,", "LAMP ,")),
        ("a.csv", "Shop, assets;\n;\n" + parted(";").replace("\nO", "\n;\n\nO") + ";\n"),
        ("a.csv", CLEAN + "Object_2,\nasset,description\n"),
        ("a.json", json.dumps(WANTED)),
        (
            "a.json",
            "\ufeff" + json.dumps([{"Name": a, "Description": d} for a, d in WANTED.items()]),
        ),
    ],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    assert run("import", path := shop(tmp_path), tmp_path / name)["added"] == 2
    assert described(path) == WANTED


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("a.csv", "asset,description\nLamp,groß".encode("cp1252"), "not UTF-8"),
        ("a.csv", "", "no row has the headings"),
        ("a.csv", "Lamp,A lamp", "no row has the headings"),
        ("a.csv", "asset,description,Description\nLamp,a,b", "two columns"),
        (
            "a.csv",
            CLEAN + "Lampe,A lamp",
            "line 5: there is no asset 'Lampe'; the nearest are Lamp",
        ),
        ("a.csv", CLEAN + "lamp,Another", "line 5: line 2 describes 'lamp' too"),
        ("a.csv", CLEAN + "Object_2,A table, long", "line 5: 'long' is under no heading"),
        ("a.csv", CLEAN + 'Object_2,"A table\nLamp,x', "line 5: .* quotation marks"),
        ("a.csv", CLEAN + ",A table", "line 5: .* no asset"),
        ("a.csv", CLEAN + "Object_2," + "x" * 2001, "line 5: .* at most 2000"),
        ("a.csv", "asset,description,written_by\nLamp,A lamp, old", "line 2: written_by"),
        ("a.json", '{"Lamp": "One", "Lamp": "Two"}', "given twice"),
        ("a.json", '{"Object_1": "A chest", "Lamp": 7}', "entry 2: description must be text"),
        ("a.json", '{"Lamp": "\\ud800"}', "not text"),
        ("a.json", '{"format": 2, "assets": []}', "upgrade"),
        ("a.json", '{"Lamp": "One",}', "not JSON"),
    ],
    ids=lambda value: str(value)[-20:].encode("unicode_escape").decode(),
)
def test_a_bad_file_is_named_and_changes_nothing(tmp_path, name, content, words):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    with pytest.raises(ArgumentError, match=f"nothing was imported .*{words}"):
        run("import", shop(tmp_path), tmp_path / name)
    assert not (tmp_path / ".levelsense").exists()


def test_unknown_assets_are_left_out_when_that_is_asked_for(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN + "Sofa,A sofa", "utf-8")
    assert (
        run("import", path := shop(tmp_path), tmp_path / "a.csv", "--skip-unknown")["unknown"] == 1
    )
    assert described(path) == WANTED


@settings(max_examples=200)
@given(st.text("=+-@＝'\";,\t\n 1.eé", max_size=8).map(checked), st.sampled_from(",;\t"))  # noqa: RUF001
def test_no_cell_is_a_formula_under_any_separator_and_each_comes_back(text, separator):
    table = to_csv([Row(asset="-1", description=text)], separator)
    for taken_for in {separator, ";", "\t"}:
        cells = [c for row in csv.reader(io.StringIO(table), delimiter=taken_for) for c in row]
        assert not [cell for cell in cells if re.match(r"\s*[-+=@]", cell)]
    assert list(from_csv(table).values()) == [Row(asset="-1", description=text)]


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.json"])
def test_an_export_brings_everything_to_a_new_store(tmp_path, name):
    things = {"=Lamp()": LAMP, "007": TABLE, "Object_1": CHEST}
    path = export(tmp_path / "one/a.glb", things | {"Object_9": BED})
    run("set", path, "=Lamp()", "=1+1")
    run("set", path, "007", "'@ 表\nsecond line")
    run("set", path, "Object_9", "A bed")
    draft(path, "Object_1", "A chest")
    run("export", export(path, things), tmp_path / name)
    assert run("import", path, tmp_path / name)["unchanged"] == 4
    run("import", other := export(tmp_path / "two/b.glb", things), tmp_path / name)
    assert described(other) == {
        "=Lamp()": "=1+1",
        "007": "'@ 表\nsecond line",
        "Object_1": "A chest",
    }
    assert (unattached(other), authors(other)["Object_1"]) == (["A bed"], "model")


def test_a_draft_is_a_persons_once_edited_or_accepted_and_never_replaces_one(tmp_path):
    path = export(tmp_path / "a.glb", {"Bed": BED, "Chest": CHEST, "Lamp": LAMP, "Table": TABLE})
    for asset in "Bed", "Chest", "Lamp", "Table":
        draft(path, asset, "A box")
    run("export", path, "--output", file := tmp_path / "a.csv")
    edit(file, "Bed", description="A bed")
    edit(file, "Chest", written_by="Person")
    run("set", path, "Lamp", "A lamp")
    assert run("import", path, file)["kept"] == 1
    assert described(path) == {"Bed": "A bed", "Chest": "A box", "Lamp": "A lamp", "Table": "A box"}
    assert authors(path) == {"Bed": "person", "Chest": "person", "Lamp": "person", "Table": "model"}


def test_a_sheet_that_was_filled_in_during_a_re_export_finds_its_assets(tmp_path):
    run("export", path := shop(tmp_path), file := tmp_path / "a.csv")
    edit(file, "Object_1", description="A chest")
    edit(file, "Object_2", description="A table")
    export(path, {"Object_1": BED, "Object_2": CHEST})
    assert run("import", path, file)["unattached"] == 1
    assert described(path) == {"Object_2": "A chest"}
    run("export", path, file, "--force")
    file.write_text(file.read_text().replace("Object_2,A table", "Object_1,A table"))
    run("import", path, file)
    assert (described(path), unattached(path)) == (
        {"Object_1": "A table", "Object_2": "A chest"},
        [],
    )


def test_two_artists_sheets_do_not_undo_each_other(tmp_path):
    path = shop(tmp_path)
    for asset in "Lamp", "Object_1":
        run("set", path, asset, "Old")
    for name, asset in ("one.csv", "Lamp"), ("two.csv", "Object_1"):
        run("export", path, tmp_path / name)
        edit(tmp_path / name, asset, description=name)
    run("import", path, tmp_path / "one.csv")
    assert run("import", path, tmp_path / "two.csv")["outdated"] == 1
    assert described(path) == {"Lamp": "one.csv", "Object_1": "two.csv"}
    run("import", path, tmp_path / "two.csv", "--force")
    assert described(path) == {"Lamp": "Old", "Object_1": "two.csv"}


def test_an_export_replaces_neither_edits_nor_the_level(tmp_path):
    run("export", path := shop(tmp_path), file := tmp_path / "a.csv")
    assert file.read_bytes().startswith(b"\xef\xbb\xbfasset,description,")
    edit(file, "Lamp", description="Not yet imported")
    with pytest.raises(ArgumentError, match="--force"):
        run("export", path, file)
    with pytest.raises(ArgumentError, match=r"\.csv"):
        run("export", path, path, "--force")
    assert sheet(file)[0]["description"] == "Not yet imported"
