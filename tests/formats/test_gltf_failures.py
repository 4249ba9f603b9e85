"""Files that are odd, incomplete or broken."""

import codecs
import copy
import json
import random
import struct

import numpy as np
import pytest

from levelsense.errors import LevelError
from levelsense.formats.gltf import read, read_bytes
from levelsense.formats.limits import LIMITS
from tests.formats.gltf_files import TRIANGLE, GltfFile, checked, one_triangle, world_triangles


def refusal(data):
    with pytest.raises(LevelError) as caught:
        read_bytes(data, None)
    assert "\n" not in str(caught.value)
    return str(caught.value)


def full_file():
    """A little of everything."""
    file = GltfFile()
    use = {"index": file.texture(sampler=file.add("samplers", wrapS=33071))}
    use["extensions"] = {"KHR_texture_transform": {"rotation": 1, "scale": [2, 2]}}
    file.add(
        "materials",
        pbrMetallicRoughness={"baseColorTexture": use},
        extras={"layers": {"names": ["grass"], "texture": 0}},
    )
    file.add("materials", emissiveTexture=use, emissiveFactor=[1, 1, 1], alphaMode="MASK")
    attributes = {
        "NORMAL": file.accessor(TRIANGLE),
        "TEXCOORD_0": file.accessor(TRIANGLE[:, :2], "u2", normalized=True),
        "COLOR_0": file.accessor(TRIANGLE),
        "JOINTS_0": file.accessor(np.zeros((3, 4)), "u1"),
        "WEIGHTS_0": file.accessor(np.eye(4)[:3]),
    }
    indices = file.accessor([0, 1, 2], "u2")
    sparse = {
        "count": 1,
        "indices": {"bufferView": file.view(b"\1"), "componentType": 5121},
        "values": {"bufferView": file.view(TRIANGLE.tobytes())},
    }
    targets = [{"POSITION": file.accessor(TRIANGLE, sparse=sparse)}]
    file.mesh(
        file.primitive(TRIANGLE, attributes, indices=indices, material=0, targets=targets),
        file.primitive(TRIANGLE + 2, attributes, mode=5, material=1),
        weights=[1],
    )
    file.add("skins", joints=[1], inverseBindMatrices=file.accessor([np.eye(4).ravel()]))
    file.add("cameras", type="perspective", perspective={"yfov": 1})
    copies = {"TRANSLATION": file.accessor(TRIANGLE), "SCALE": file.accessor(TRIANGLE + 1)}
    body = {"collider": {"shape": 0}, "trigger": {"shape": 1}}
    file.node(mesh=0, skin=0, children=[1], matrix=np.eye(4).ravel().tolist())
    file.node(camera=0, scale=[1, 2, 3], extensions={"KHR_lights_punctual": {"light": 0}})
    file.node(mesh=0, extensions={"EXT_mesh_gpu_instancing": {"attributes": copies}})
    file.node(mesh=0, rotation=[0, 1, 0, 0], extensions={"OMI_physics_body": body})
    shapes = [
        {"type": "convex", "convex": {"mesh": 0}},
        {"type": "box", "box": {"size": [1, 1, 1]}},
    ]
    file.json |= {
        "scene": 0,
        "scenes": [{"nodes": [0, 2, 3]}],
        "extensions": {
            "KHR_lights_punctual": {"lights": [{"type": "spot"}]},
            "OMI_physics_shape": {"shapes": shapes},
        },
    }
    file.json = json.loads(file.text())
    return file


def change(document, path, value):
    *parents, last = path
    for key in parents:
        document = document[key]
    document[last] = value


def paths(value, prefix=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*prefix, key)
            yield from paths(value[key], (*prefix, key))


def loads_or_is_refused(data):
    try:
        checked(read_bytes(data, None))
    except LevelError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "it is empty"),
        (b"glTF\2", "it is truncated"),
        (struct.pack("<4sII", b"glTF", 2, 1200).ljust(640), "promises 1,200 bytes and it has 640"),
        (struct.pack("<4sII", b"glTF", 1, 12), "it is glTF 1.0"),
        (struct.pack("<4sII", b"glTF", 2, 12), "without a JSON chunk"),
        (b"\x89PNG\r\n", "it is not glTF"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        (b'{"asset": {"vers', "it is truncated"),
        (b'{"asset": oops}', "JSON is malformed"),
        (b'{"name": "a package"}', "JSON but not glTF"),
        (b'{"asset": {"version": "1.0"}, "nodes": {"root": {}}}', "it is glTF 1.0"),
        (b'{"asset": {"version": "3.0"}}', "version '3.0'"),
        (b'{"extras": ' + b"[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_gltf_2_is_refused_with_the_cause(data, cause):
    assert cause in refusal(data)


@pytest.mark.parametrize(
    ("path", "value", "cause"),
    [
        (["extensionsRequired"], ["ACME_voxels"], "requires 'ACME_voxels'"),
        (["nodes", 1, "children"], [0], "cycle"),
        (["nodes", 2, "children"], [2], "node 2 is its own ancestor"),
        (["nodes", 2, "children"], [1], "node 1 has more than one parent"),
        (["nodes", 2, "children"], [-1], "node -1"),
        (["nodes", 2, "mesh"], -1, "mesh -1"),
        (["nodes", 2, "mesh"], 7, "mesh 7 and has 1"),
        (["nodes", 2, "scale"], [1], "$.nodes[2].scale"),
        (["scene"], 4, "scene 4"),
        (["meshes", 0, "primitives", 0, "material"], -2, "material -2"),
        (["accessors", 7, "count"], 2, "vertex 2 and has 2"),
        (["accessors", 7, "count"], 50_000_000, "claims 50,000,000 elements"),
        (["accessors", 7, "count"], 2**40, "the limit is"),
        (["accessors", 0, "count"], 2, "has 2 elements and must have 3"),
        (["accessors", 5, "componentType"], 5126, "accessor 5"),
        (["accessors", 10], {"componentType": 5126, "count": 9**7, "type": "VEC3"}, "no data"),
        (["bufferViews", 1, "byteLength"], 10**9, "buffer view 1 ends at"),
    ],
)
def test_a_broken_document_is_refused_with_the_cause(path, value, cause):
    file = full_file()
    change(file.json, path, value)
    assert cause in refusal(file.text())


@pytest.mark.parametrize("what", ["nodes", "placements", "stored triangles", "stored vertices"])
def test_limits_hold_for_the_whole_file(what, monkeypatch):
    file = GltfFile()
    for _ in range(5):
        file.place()
    monkeypatch.setitem(LIMITS, what, 4)
    assert f"{what} and the limit is 4" in refusal(file.glb())


def test_unknown_extensions_are_reported_unless_cosmetic():
    file = one_triangle()
    file.json["extensionsRequired"] = ["KHR_materials_sheen", "KHR_texture_basisu"]
    file.json["extensionsUsed"] = ["KHR_materials_sheen", "MSFT_lod"]
    assert [(item.kind, item.name) for item in file.read().skipped] == [("feature", "MSFT_lod")]


def test_text_as_windows_tools_write_it():
    file = one_triangle()
    file.json["nodes"][0]["name"] = "door"
    text = file.text().replace(b"\n", b"\r\n")
    code_page = text.replace(b"door", "Tür".encode("cp1252"))
    for data in (codecs.BOM_UTF8 + text, text.decode().encode("utf-16"), code_page):
        assert np.array_equal(world_triangles(read_bytes(data, None)), [TRIANGLE])


def test_a_path_that_is_no_file_is_refused(tmp_path):
    for path in (tmp_path, tmp_path / "absent.glb"):
        with pytest.raises(LevelError):
            read(path)


@pytest.mark.parametrize(
    ("uri", "name"),
    [
        ("a%20b.bin", "level/a b.bin"),
        ("a b#1.bin", "level/a b#1.bin"),
        ("a%20b.bin", "level/a%20b.bin"),
        ("%E2%9D%A4.dat", "level/❤.dat"),
        ("..\\shared.BIN", "shared.BIN"),
    ],
)
def test_buffers_are_found_by_relative_paths(tmp_path, uri, name):
    file = one_triangle()
    (tmp_path / "level").mkdir()
    (tmp_path / name).write_bytes(file.binary)
    (tmp_path / "level/level.gltf").write_bytes(file.text(uri))
    source = read(tmp_path / "level/level.gltf")
    assert np.array_equal(world_triangles(source), [TRIANGLE])
    assert source.files == [tmp_path / name]


def test_other_places_are_not_opened(tmp_path):
    file = one_triangle()
    folder = tmp_path / "level"
    (folder / "folder.bin").mkdir(parents=True)
    real = tmp_path / "real.bin"
    for path in (real, tmp_path / "notes.txt"):
        path.write_bytes(file.binary)
    reasons = {
        str(real): "not a relative path",
        real.as_uri(): "not a relative path",
        "/" + real.as_posix(): "not a relative path",
        "%5C" + str(real).replace("/", "%5C"): "not a relative path",
        "../notes.txt": "outside the level's folder",
        "folder.bin": "missing",
    }
    for uri, reason in reasons.items():
        source = read_bytes(file.text(uri), folder)
        assert source.meshes == []
        assert reason in source.skipped[0].reason


def test_missing_files_are_reported_and_the_rest_loads(tmp_path):
    file = one_triangle()
    texture = {"index": file.add("textures", source=file.add("images", uri="gone.png"))}
    material = file.add("materials", pbrMetallicRoughness={"baseColorTexture": texture})
    file.place(file.primitive(TRIANGLE + 1, material=material))
    file.node(mesh=0)
    file.json["buffers"] = [{"byteLength": 72}, {"byteLength": 36, "uri": "gone.bin"}]
    file.json["bufferViews"][0]["buffer"] = 1
    source = file.read(tmp_path)
    assert np.array_equal(world_triangles(source), [TRIANGLE + 1])
    reports = [(item.kind, item.node) for item in source.skipped]
    assert reports == [("geometry", 0), ("texture", None), ("geometry", 2)]
    assert source.files == [tmp_path / "gone.bin", tmp_path / "gone.png"]


def test_a_short_buffer_file_is_refused(tmp_path):
    (tmp_path / "short.bin").write_bytes(bytes(10))
    with pytest.raises(LevelError, match="should have 36 bytes and has 10"):
        read_bytes(one_triangle().text("short.bin"), tmp_path)


@pytest.mark.filterwarnings("error")
def test_any_changed_value_loads_or_is_refused():
    file = full_file()
    assert len(file.read().placements.nodes) == 6
    values = [-1, 0, 1, 2, 5, 5121, 5126, 2**31, 10**30, 1e308, "nan", "VEC4", "a\nb", None, [], {}]
    chooser = random.Random(0)
    original = file.json
    for path in paths(original):
        for value in chooser.sample(values, 4):
            file.json = copy.deepcopy(original)
            change(file.json, path, value)
            loads_or_is_refused(file.glb())


@pytest.mark.filterwarnings("error")
def test_any_changed_bytes_load_or_are_refused():
    file = full_file()
    del file.json["buffers"]
    data = file.glb()
    chooser = random.Random(0)
    for start, stop in [(0, 20), (20, len(data)), (len(data) - len(file.binary), len(data))] * 150:
        damaged = bytearray(data)
        for _ in range(2):
            damaged[chooser.randrange(start, stop)] = chooser.choice([0, 48, 57, 127, 128, 255])
        loads_or_is_refused(bytes(damaged))
        assert refusal(data[: chooser.randrange(start, stop)])
