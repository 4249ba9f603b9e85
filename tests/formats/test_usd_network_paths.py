"""Wherever a stage keeps a path, USD resolves it as the value is read, and so looks at its host."""

import os

import pytest
from pxr import Sdf, Usd

import levelsense
from levelsense.formats.usd.files import open_stage
from tests.formats.usd_files import instance, prim
from tests.fuzz.runner import write
from tests.fuzz.seeds import usda

pytestmark = pytest.mark.skipif(os.name != "posix", reason="only there is //folder a local decoy")

TEMPLATE = """string templateAssetPath = "./clip.#.usda"
double templateStartTime = 1
double templateEndTime = 2
double templateStride = 1"""
LISTED = "asset[] assetPaths = [@./clip.1.usda@]\ndouble2[] active = [(0, 0)]"


def clipped(head, *lines):
    table = "\n".join([*lines, 'string primPath = "/A"'])
    return prim(head, "asset file", meta=f"clips = {{ dictionary default = {{\n{table}\n}} }}")


def clip(name):
    return {"clip.1.usda": usda(prim("Xform A", f"asset file.timeSamples = {{1: @{name}@}}"))}


def value(stage, path="/A.file"):
    return stage.GetAttributeAtPath(path).Get(1)


def by_template(folder, name):
    files = {"level.usda": usda(clipped("Cube A", TEMPLATE))} | clip(name)
    return value(open_stage(write(folder, files)))


def by_template_with_manifest(folder, name):
    """USD then opens a clip only when its value is wanted."""
    level = usda(clipped("Cube A", TEMPLATE, "asset manifestAssetPath = @./manifest.usda@"))
    files = {"level.usda": level, "manifest.usda": usda(prim("Xform A", "asset file"))}
    return value(open_stage(write(folder, files | clip(name))))


def by_template_in_an_instance(folder, name):
    part = usda(prim("Xform Kit", clipped("Cube A", TEMPLATE)))
    files = {"level.usda": usda(instance("One", "@./part.usda@</Kit>")), "part.usda": part}
    return value(open_stage(write(folder, files | clip(name))), "/One/A.file")


def by_template_in_a_package(folder, name):
    files = {"level.usda": usda(clipped("Cube A", TEMPLATE))} | clip(name)
    write(folder, files)
    with Sdf.ZipFileWriter.CreateNew(str(folder / "level.usdz")) as package:
        for each in files:
            package.AddFile(str(folder / each), each)
    return value(open_stage(folder / "level.usdz"))


def as_a_manifests_default(folder, name):
    files = {
        "level.usda": usda(clipped("Cube A", LISTED, "asset manifestAssetPath = @./list.usda@")),
        "list.usda": usda(prim("Xform A", f"asset file = @{name}@")),
        "clip.1.usda": usda(prim("Xform A")),
    }
    return value(open_stage(write(folder, files)))


def in_another_table(folder, name):
    level = usda(prim("Shader A", meta=f"sdrMetadata = {{ asset file = @{name}@ }}"))
    stage = open_stage(write(folder, {"level.usda": level}))
    return stage.GetPrimAtPath("/A").GetAllAuthoredMetadata()["sdrMetadata"]["file"]


def in_an_attributes_table(folder, name):
    level = usda(prim("Cube A", f"double size (customData = {{ asset file = @{name}@ }})"))
    stage = open_stage(write(folder, {"level.usda": level}))
    return stage.GetAttributeAtPath("/A.size").GetCustomDataByKey("file")


@pytest.mark.parametrize(
    "read",
    [
        by_template,
        by_template_with_manifest,
        by_template_in_an_instance,
        by_template_in_a_package,
        as_a_manifests_default,
        in_another_table,
        in_an_attributes_table,
    ],
)
def test_a_local_path_is_resolved_and_a_network_path_is_not(tmp_path, read):
    decoy = write(tmp_path, {"decoy.png": b""})
    assert read(tmp_path / "local", decoy).resolvedPath == str(decoy)
    assert not read(tmp_path / "network", f"/{decoy}").resolvedPath


def test_an_array_edit_of_paths_is_emptied(tmp_path):
    """USD looks at its paths too, though it does not hand over what it found."""
    edit = f"asset[] file = edit [append @/{tmp_path / 'decoy.png'}@]"
    path = write(tmp_path, {"level.usda": usda(prim("Cube A", edit))})
    assert "decoy" in str(value(Usd.Stage.Open(str(path))))
    assert "decoy" not in str(value(open_stage(path)))


def stored_as_a_number(folder, store):
    layer = Sdf.Layer.CreateAnonymous()
    spec = Sdf.AttributeSpec(Sdf.CreatePrimInLayer(layer, "/A"), "file", Sdf.ValueTypeNames.Asset)
    store(spec, Sdf.AssetPath(f"/{write(folder, {'decoy.png': b''})}"))
    spec.SetInfo("typeName", "float")
    layer.Export(str(path := folder / "level.usdc"))
    assert value(Usd.Stage.Open(str(path))).resolvedPath
    return path


def test_a_path_that_is_stored_as_a_number_is_not_resolved(tmp_path):
    path = stored_as_a_number(tmp_path, lambda spec, share: spec.SetInfo("default", share))
    assert not value(open_stage(path)).resolvedPath


def test_one_among_a_numbers_samples_is_refused(tmp_path):
    path = stored_as_a_number(tmp_path, lambda spec, share: spec.SetTimeSample(1, share))
    with pytest.raises(levelsense.LevelError, match="damaged"):
        levelsense.open(path)


def test_a_remark_in_a_legacy_encoding_does_not_stop_the_search(tmp_path):
    layer = Sdf.Layer.CreateAnonymous()
    layer.ImportFromString(usda(prim("Cube Crate"), meta='doc = "QZXJ"').decode())
    layer.Export(str(path := tmp_path / "level.usdc"))
    assert path.read_bytes().count(b"QZXJ") == 1
    path.write_bytes(path.read_bytes().replace(b"QZXJ", "木箱".encode("gbk")))
    assert [each["handle"] for each in levelsense.open(path).find("Crate").matches] == ["Crate"]


def test_samples_under_another_name_are_refused(tmp_path):
    layer = Sdf.Layer.CreateAnonymous()
    layer.ImportFromString(usda(prim("Cube Crate", "double size.timeSamples = {0: 1}")).decode())
    layer.Export(str(path := tmp_path / "level.usdc"))
    assert path.read_bytes().count(b"timeSamples") == 1
    path.write_bytes(path.read_bytes().replace(b"timeSamples", b"displayName"))
    with pytest.raises(levelsense.LevelError, match="damaged"):
        levelsense.open(path)


RARE_VALUES = """#usda 1.0
(
    subLayers = [@./empty.usda@ (offset = 2; scale = 3)]
    relocates = { </A/Old>: </A/New> }
    expressionVariables = { string X = "a" }
    studioList = [1, 2]
)
def Xform "A" (permission = private; prepend studioOp = [1]; inactiveIds = [1]) {
    opaque o
    pathExpression e = "/A//"
    timecode[] ts = [3]
    double blocked = None
    double c.timeSamples = { 0: None, 1: 2 }
    double s.spline = { bezier, 0: 1; post linear, 2: 3, }
    int[] edited = edit [append 1]
    rel r = [</A>] (noLoadHint = true)
}
def Cube "Crate" {}
"""


@pytest.mark.parametrize("suffix", ["usda", "usdc"])
def test_rare_but_valid_values_do_not_stop_the_search(tmp_path, suffix):
    write(tmp_path, {"empty.usda": usda()})
    layer = Sdf.Layer.CreateAnonymous()
    layer.ImportFromString(RARE_VALUES)
    layer.Export(str(path := tmp_path / f"level.{suffix}"))
    assert [each["handle"] for each in levelsense.open(path).find("Crate").matches] == ["Crate"]
