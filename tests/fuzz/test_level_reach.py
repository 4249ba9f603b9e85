"""A level cannot have a URL opened, or an unrelated file shown. The decoys are made here."""

import os
import socket

import pytest

import levelsense
from levelsense.editors.shared.store import name_of
from tests.formats.gltf_files import GltfFile, one_triangle
from tests.formats.usd_files import prim
from tests.fuzz.hostile import TRIANGLE_BLOB, snapshot
from tests.fuzz.runner import write
from tests.fuzz.seeds import add_box, picture, usd_material, usd_painted, usda

SECRET = "Decoy7f3a"
needs_posix = pytest.mark.skipif(os.name != "posix", reason="it makes links and pipes")
OBJ = "v 0 0 0\nv 1 0 0\nv 0 0 1\nvt 0 0\nusemtl stone\nf 1/1 2/1 3/1\n"


def gltf_buffer(name):
    return {"level.gltf": one_triangle().text(name)}


def gltf_picture(name):
    file = GltfFile()
    texture = {"index": file.add("textures", source=file.add("images", uri=name))}
    material = file.add("materials", pbrMetallicRoughness={"baseColorTexture": texture})
    file.node(mesh=add_box(file, material=material))
    return {"level.glb": file.glb()}


def obj_library(name):
    return {"level.obj": f"mtllib {name}\n{OBJ}".encode()}


def obj_picture(name):
    return obj_library("own.mtl") | {"own.mtl": f"newmtl stone\nmap_Kd {name}\n".encode()}


def usd_picture(name):
    return {"level.usda": usda(usd_material(name), usd_painted("Sign"))}


def usd_sublayer(name):
    return {"level.usda": usda(prim("Cube Crate"), meta=f"subLayers = [@{name}@]")}


def usd_reference(name):
    return {"level.usda": usda(prim("Cube Crate", meta=f"references = @{name}@"))}


def usd_payload_of_a_sublayer(name):
    inner = usda(prim("Xform Odd", meta=f"payload = @{name}@"))
    return usd_sublayer("./inner.usda") | {"inner.usda": inner}


def usd_clip(name):
    clip = f'asset[] assetPaths = [@{name}@]\ndouble2[] active = [(0, 0)]\nstring primPath = "/A"'
    meta = f"clips = {{ dictionary default = {{\n{clip}\n}} }}"
    return {"level.usda": usda(prim("Cube Crate", meta=meta))}


def usd_expression(name):
    meta = f'expressionVariables = {{ string A = "{name}" }}\nsubLayers = [@`"${{A}}"`@]'
    return {"level.usda": usda(prim("Cube Crate"), meta=meta)}


PICTURES = gltf_picture, obj_picture, usd_picture
LAYERS = usd_sublayer, usd_reference, usd_payload_of_a_sublayer, usd_clip, usd_expression
DECOYS = {
    gltf_buffer: ("decoy.bin", one_triangle().binary),
    obj_library: ("decoy.mtl", b"newmtl stone\nKd 0.123 0 0\n"),
    **dict.fromkeys(PICTURES, ("decoy.png", picture())),
    **dict.fromkeys(
        LAYERS, ("decoy.usda", usda(prim(f"Cube {SECRET}"), meta=f'defaultPrim = "{SECRET}"'))
    ),
}


def opened(folder, files):
    return levelsense.open(write(folder, files))


def assert_unused(level):
    scene = level.mirror.revision().scene
    assert scene.skipped
    assert not scene.textures
    assert len(scene.meshes.triangles) != 1 or scene.format == "OBJ"
    assert all(each.color[0] != 0.123 for each in scene.materials)
    assert SECRET not in repr([scene.nodes.names, scene.skipped, level.status().text])


def assert_unused_or_refused(folder, files):
    refusal = ""
    try:
        assert_unused(opened(folder, files))
    except levelsense.LevelError as error:
        refusal = str(error)
    assert SECRET not in refusal


@pytest.mark.parametrize("naming", DECOYS)
def test_no_url_or_network_path_is_opened(tmp_path, naming):
    name, data = DECOYS[naming]
    decoy = write(tmp_path / "private", {name: data})
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/{name}"
        # Elsewhere than on Windows, this network path leads to the decoy.
        shares = [f"/{decoy}"] * (os.name == "posix")
        for place, spelling in enumerate([url, decoy.as_uri(), *shares]):
            assert_unused(opened(tmp_path / str(place), naming(spelling)))
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


@pytest.mark.parametrize("naming", [gltf_buffer, obj_library, *PICTURES])
def test_a_file_elsewhere_is_used_only_within_a_project(tmp_path, naming):
    name, data = DECOYS[naming]
    decoy = write(tmp_path / "private", {name: data})
    assert_unused(opened(tmp_path / "absolute", naming(decoy.as_posix())))
    assert_unused(level := opened(tmp_path / "level", naming(f"../private/{name}")))
    assert "outside the level's folder" in level.status().text
    (tmp_path / "levelsense.toml").touch()
    assert not level.mirror.revision().scene.skipped
    (tmp_path / "levelsense.toml").unlink()
    assert_unused(level)


@pytest.mark.parametrize("naming", PICTURES)
def test_textures_may_lie_in_a_folder_beside_the_levels(tmp_path, naming):
    write(tmp_path / "Textures", {"wall.png": picture()})
    level = opened(tmp_path / "source", naming("../Textures/wall.png"))
    assert len(level.mirror.revision().scene.textures) == 1


@needs_posix
@pytest.mark.parametrize("naming", DECOYS)
def test_links_and_pipes_lead_nowhere(tmp_path, naming):
    name, data = DECOYS[naming]
    os.mkfifo(pipe := tmp_path / "pipe")
    decoy = write(
        tmp_path / "private", {name: f"{SECRET} (".encode() if naming in LAYERS else data}
    )
    for place, target in enumerate([decoy, pipe, os.devnull]):
        (folder := tmp_path / str(place)).mkdir()
        (folder / name).symlink_to(target)
        assert_unused_or_refused(folder, naming(f"./{name}"))


@pytest.mark.parametrize("naming", [obj_library, *LAYERS])
@pytest.mark.parametrize("suffix", [".txt", ".usda", ".usd", ".txt:SDF_FORMAT_ARGS:format=usda"])
def test_no_message_quotes_a_file_of_another_kind(tmp_path, naming, suffix):
    write(tmp_path, {f"notes{suffix.partition(':')[0]}": f"{SECRET} = {SECRET}\n".encode()})
    assert_unused_or_refused(tmp_path, naming(f"./notes{suffix}"))


@needs_posix
@pytest.mark.parametrize("linked", ["blobs", f"blobs/{name_of(TRIANGLE_BLOB)}"])
def test_a_snapshots_blob_is_no_link(tmp_path, linked):
    files = snapshot([{"id": "a", "mesh": name_of(TRIANGLE_BLOB)}], TRIANGLE_BLOB)
    path = write(tmp_path / "level", files)
    (tmp_path / "level" / linked).symlink_to(
        (tmp_path / "level" / linked).rename(tmp_path / "decoy")
    )
    assert_unused(levelsense.open(path))


def test_a_snapshots_blob_is_no_path(tmp_path):
    write(tmp_path, {"decoy": TRIANGLE_BLOB})
    with pytest.raises(levelsense.LevelError, match="no hash"):
        opened(tmp_path / "level", snapshot([{"id": "a", "mesh": "../../decoy"}], TRIANGLE_BLOB))
