import gc
import os
import sys
from pathlib import Path

import numpy as np
import pytest
from pxr import Sdf, UsdUtils

from levelsense.errors import LevelError
from levelsense.formats.usd import read
from tests.formats.usd_files import (
    SQUARE,
    at,
    carriers,
    instance,
    instancer,
    load,
    origins,
    prim,
    write,
)


def write_as(path, *prims, meta=""):
    text = write(path.with_name("text.usda"), *prims, meta=meta)
    if path.suffix == ".usdz":
        crate = write_as(path.with_name("inner.usdc"), *prims, meta=meta)
        UsdUtils.CreateNewUsdzPackage(str(crate), str(path))
    else:
        Sdf.Layer.FindOrOpen(str(text)).Export(str(path))
    return path


def big_mesh():
    """Large enough for USD to hand out views of the mapped file."""
    points = [tuple(row) for row in np.random.default_rng(0).random((999, 3)).tolist()]
    return prim(
        "Mesh A",
        f"point3f[] points = {points}",
        f"normal3f[] normals = {points}",
        f"int[] faceVertexCounts = {[3] * 333}",
        f"int[] faceVertexIndices = {list(range(999))}",
    )


@pytest.mark.parametrize("arc", ["references", "payload"])
def test_a_missing_file_is_reported_and_the_load_goes_on(tmp_path, capfd, arc):
    write(tmp_path / "kit/oven.usda", prim("Oven", meta=f"{arc} = @../gone/body.usda@"))
    door = prim("Cube Door", at(0, 1, 0))
    oven = prim("Oven_1", at(5, 0, 0), door, meta="references = @kit/oven.usda@</Oven>")
    source = load(tmp_path, oven)
    (entry,) = source.skipped
    assert (entry.kind, entry.name, entry.node) == ("geometry", "Oven_1", 0)
    assert entry.reason.endswith(" ../gone/body.usda is missing")
    assert source.files == [tmp_path / "gone/body.usda", tmp_path / "kit/oven.usda"]
    assert origins(source) == [(5, 1, 0)]
    assert capfd.readouterr() == ("", "")


def test_faults_outside_the_nodes_are_reported(tmp_path):
    (tmp_path / "bad.usda").write_text("#usda 1.0\ndef {{")
    source = load(
        tmp_path,
        prim("over Shed", meta="references = @./shed.usda@"),
        prim("Material Oak", meta="references = @./oak.usda@"),
        meta="subLayers = [@./gone.usda@, @./bad.usda@]",
    )
    assert {(entry.kind, entry.reason) for entry in source.skipped} == {
        ("geometry", "the sublayer ./gone.usda is missing"),
        ("geometry", "the sublayer ./bad.usda cannot be read"),
        ("geometry", "the reference ./shed.usda is missing"),
        ("texture", "the reference ./oak.usda is missing"),
    }
    assert source.files == [tmp_path / f"{name}.usda" for name in ("bad", "gone", "oak", "shed")]


def test_every_instance_reports_what_its_prototype_lacks(tmp_path):
    model = prim("class Xform M", prim("Part", meta="payload = @gone.usda@"))
    source = load(tmp_path, model, instance("A", "</M>"), instance("B", "</M>"))
    assert [source.nodes.ids[entry.node] for entry in source.skipped] == ["/A/Part", "/B/Part"]
    assert tmp_path / "gone.usda" in source.files


def test_a_missing_value_clip_is_reported(tmp_path):
    clips = """clips = {
        dictionary default = {
            asset[] assetPaths = [@./frame.usda@]
            double2[] active = [(0, 0)]
            string primPath = "/A"
        }
    }"""
    level = prim("Mesh A", meta=clips)
    missing = load(tmp_path, level, meta="startTimeCode = 0")
    assert [entry.kind for entry in missing.skipped] == ["geometry"]
    assert missing.files == [tmp_path / "frame.usda"]
    write(tmp_path / "frame.usda", prim("Mesh A", SQUARE))
    present = load(tmp_path, level, meta="startTimeCode = 0")
    assert (present.skipped, present.files) == ([], [tmp_path / "frame.usda"])


@pytest.mark.parametrize("is_held", [False, True])
def test_a_second_read_sees_a_changed_layer(tmp_path, is_held):
    part = write(tmp_path / "part.usda", prim("Cube Old"))
    holder = is_held and Sdf.Layer.FindOrOpen(str(part))
    assert carriers(load(tmp_path, meta="subLayers = [@part.usda@]")) == ["/Old"]
    os.utime(write(part, prim("Cube New")), (1, 1))
    assert carriers(read(tmp_path / "level.usda")) == ["/New"]
    del holder


@pytest.mark.skipif(sys.platform != "linux", reason="needs /proc to see open files")
@pytest.mark.parametrize("suffix", [".usdc", ".usdz"])
@pytest.mark.parametrize(
    "fault", ["", instancer("I", "</I>", [(0, 0, 0)])], ids=["read", "refused"]
)
def test_no_file_stays_open(tmp_path, suffix, fault):
    path = write_as(
        tmp_path / f"level{suffix}",
        big_mesh(),
        prim("Mesh B", "int[] faceVertexCounts = [3]"),
        fault,
    )
    gc.disable()
    try:
        try:
            kept = read(path)
        except LevelError as error:
            kept = error
        opened = [str(link.resolve()) for link in Path("/proc/self/fd").iterdir()]
        assert str(tmp_path) not in Path("/proc/self/maps").read_text() + "".join(opened)
        assert isinstance(kept, LevelError) == bool(fault)
    finally:
        gc.enable()


def refusal(path):
    with pytest.raises(LevelError) as caught:
        read(path)
    message = str(caught.value)
    assert not any(part in message for part in ("\n", path.name, str(path.parent), "pxr", ".cpp"))
    return message


@pytest.mark.parametrize("suffix", [".usd", ".usda", ".usdc", ".usdz"])
@pytest.mark.parametrize(
    ("content", "cause"), [(None, "cannot be opened"), (b"", "empty"), (b"glTF\2", "USD file")]
)
def test_what_is_not_usd_is_refused(tmp_path, suffix, content, cause):
    path = tmp_path / f"level{suffix}"
    if content is not None:
        path.write_bytes(content)
    assert cause in refusal(path)


@pytest.mark.parametrize("suffix", [".usd", ".usda", ".usdc", ".usdz"])
def test_a_truncated_file_is_refused_silently(tmp_path, capfd, suffix):
    whole = write_as(tmp_path / f"whole{suffix}", big_mesh()).read_bytes()
    for share in (0.003, 0.1, 0.5, 0.9, 0.99):
        path = tmp_path / f"level{suffix}"
        path.write_bytes(whole[: int(len(whole) * share)])
        assert "export it again" in refusal(path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("meta", "cause"),
    [('upAxis = "X"', "upAxis"), ("metersPerUnit = 0", "metersPerUnit"), ("= 1", "line 3")],
)
def test_a_bad_header_is_refused(tmp_path, meta, cause):
    assert cause in refusal(write(tmp_path / "level.usda", meta=meta))


def test_awkward_file_names(tmp_path):
    path = write(
        tmp_path / "Übung [1] @home" / "My Level.USDA", prim("A", meta="payload = @./a b.usda@")
    )
    source = read(path)
    assert source.skipped[0].reason == "the payload ./a b.usda is missing"
    assert source.files == [path.with_name("a b.usda")]
