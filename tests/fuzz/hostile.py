"""Levels built to exhaust or to mislead, each with what must come of it.

That is a number of objects, or words of the refusal.
"""

import json
import struct
import zipfile
import zlib
from io import BytesIO

import DracoPy
import numpy as np

from levelsense.editors.shared.files import DOCUMENT
from levelsense.editors.shared.snapshot import FORMAT
from levelsense.editors.shared.store import MESH_HEADER, name_of
from tests.formats.gltf_files import TRIANGLE, GltfFile
from tests.formats.usd_files import SQUARE, instance, instancer, prim
from tests.fuzz import damage
from tests.fuzz.seeds import BALL, add_box, add_draco, add_meshopt, usda

CASES = {}


def expect(outcome, skipped=""):
    def register(build):
        CASES[build.__name__] = build, outcome, skipped

    return register


def glb(file):
    return {"level.glb": file.glb()}


def with_box(**node):
    """Beside a sound one."""
    file = GltfFile()
    file.node(name="Crate", mesh=add_box(file))
    if node:
        file.node(name="Odd", mesh=0, **node)
    return file


def with_mesh(positions):
    file = with_box()
    file.place(file.primitive(np.reshape(positions, (-1, 3))), name="Odd")
    return file


def with_pictures(pictures):
    file = GltfFile()
    add_box(file)
    (box,) = file.json["meshes"][0]["primitives"]
    for place, image in enumerate(pictures(file)):
        texture = file.add("textures", source=file.add("images", bufferView=image))
        colour = {"baseColorTexture": {"index": texture}}
        material = file.add("materials", pbrMetallicRoughness=colour, alphaMode="MASK")
        file.node(mesh=file.mesh(box | {"material": material}), translation=[2 * place, 0, 0])
    return glb(file)


def blank_png(side, rows=None):
    """At one bit a pixel. With fewer `rows` than it claims, it is cut short."""

    def chunk(body):
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = b"IHDR" + struct.pack(">2I5B", side, side, 1, 0, 0, 0, 0)
    data = b"IDAT" + zlib.compress(bytes((1 + side // 8) * (rows or side)))
    return b"\x89PNG\r\n\x1a\n" + b"".join(map(chunk, (header, data, b"IEND")))


def snapshot(nodes, blob):
    about = {"name": "level", "engine": "Blender", "unit": 1}
    head = {"format": FORMAT, "version": 1, "about": about}
    text = json.dumps(head | {"items": {"all": {"nodes": nodes}}})
    return {DOCUMENT: text.encode(), f"blobs/{name_of(blob)}": blob}


TRIANGLE_BLOB = (
    MESH_HEADER.pack(3, 1, 0, 0, 0) + TRIANGLE.tobytes() + struct.pack("<4i", 0, 1, 2, 0)
)


@expect("cycle")
def gltf_cycle():
    file = with_box(children=[2])
    file.node(children=[1])
    return glb(file)


@expect("more than one parent")
def gltf_graph_that_doubles():
    file = with_box()
    for node in range(60):
        file.node(children=[node, node])
    return glb(file)


@expect(2)
def gltf_deep_hierarchy():
    file = with_box(scale=[2, 2, 2])
    for node in range(1, 5000):
        file.node(name=f"Group_{node}", children=[node])
    return glb(file)


@expect(1501)
def gltf_deep_hierarchy_of_meshes():
    file = with_box()
    for node in range(1500):
        file.node(name=f"Step{node}x", mesh=0, children=[node], translation=[2, 0, 0])
    return glb(file)


@expect(1)
def gltf_deep_skeleton():
    file, count = with_box(), 10_000
    for node in range(count):
        file.node(children=[node + 2] * (node < count - 1))
    file.json["skins"] = [{"joints": list(range(1, count, 2))}]
    return glb(file)


@expect("refers to vertex 3")
def gltf_index_out_of_range():
    file = GltfFile()
    file.place(file.primitive(indices=file.accessor([0, 1, 3], "u2")))
    return glb(file)


@expect(1, "not finite")
def gltf_vertices_that_are_no_numbers():
    return glb(with_mesh(TRIANGLE * [np.nan, 1, 1]))


@expect(1, "not finite")
def gltf_enormous_vertices():
    return glb(with_mesh(TRIANGLE * 1e30))


@expect(1, "geometry Odd")
def gltf_infinite_position():
    return glb(with_box(translation=["inf", 0, 0]))


@expect(1, "geometry Odd")
def gltf_large_mesh_at_a_large_scale():
    file = with_mesh(TRIANGLE * 9e11)
    file.json["nodes"][1]["scale"] = [5e11] * 3
    return glb(file)


@expect(2)
def gltf_far_object():
    return glb(with_box(translation=[9e7, 9e7, 9e7]))


@expect(2)
def gltf_vast_object():
    return glb(with_box(scale=[1e8, 1e8, 1e8]))


@expect(2)
def gltf_long_object():
    return glb(with_box(scale=[1e8, 3, 1], translation=[0, 0, 2]))


@expect(2)
def gltf_tall_object():
    return glb(with_box(scale=[3, 1e8, 3], translation=[0, 0, 2]))


@expect(1, "scaled to nothing")
def gltf_zero_scale():
    return glb(with_box(scale=[0, 0, 0]))


@expect("claims 200,000,000 elements")
def gltf_count_that_lies():
    file = with_box()
    file.json["accessors"][0]["count"] = 200_000_000
    return glb(file)


@expect("but no data")
def gltf_instances_without_data():
    file = with_box(extensions={"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 3}}})
    file.add("accessors", componentType=5126, count=29_000_000, type="VEC3")
    return glb(file)


@expect("placements and the limit")
def gltf_instances_that_share_an_accessor():
    file = with_box()
    copies = {"attributes": {"TRANSLATION": file.accessor(np.zeros((100_000, 3)))}}
    for _ in range(1000):
        file.node(mesh=0, extensions={"EXT_mesh_gpu_instancing": copies})
    return glb(file)


@expect("and the limit")
def gltf_meshes_that_share_an_accessor():
    file = GltfFile()
    strip = file.primitive(np.random.default_rng(0).random((100_000, 3)), mode=5)
    for _ in range(2000):
        file.place(strip)
    return glb(file)


@expect("and the limit")
def gltf_one_mesh_in_many_poses():
    file = GltfFile()
    points = np.random.default_rng(0).random((100_000, 3))
    mesh = file.mesh(file.primitive(points, mode=5, targets=[{"POSITION": 0}]))
    for pose in range(2000):
        file.node(mesh=mesh, weights=[pose / 2000])
    return glb(file)


@expect("too short for its count")
def meshopt_bomb():
    file = GltfFile()
    view = add_meshopt(file, b"\xa1" + bytes(999), 90_000_000, 12, "ATTRIBUTES")
    file.add("accessors", bufferView=view, componentType=5126, count=3, type="VEC3")
    file.place({"attributes": {"POSITION": 0}})
    return glb(file)


@expect("Draco data that cannot be decoded")
def draco_bomb():
    data = DracoPy.encode(BALL.vertices, BALL.faces)
    counts = b"\x80\x80\x80\x80\x01"  # 2**28, in place of one byte each for vertices and faces
    file = GltfFile()
    file.node(mesh=add_draco(file, data[:12] + 2 * counts + data[14:], 42))
    return glb(file)


@expect(1)
def png_bomb():
    return with_pictures(lambda file: [file.view(blank_png(65_536, rows=8))])


@expect(60)
def many_huge_pictures():
    data = blank_png(13_000 // 8 * 8)
    return with_pictures(lambda file: [file.view(data + bytes(each)) for each in range(60)])


@expect(500)
def many_pictures_that_share_their_bytes():
    return with_pictures(lambda file: [file.view(blank_png(8) + bytes(2**24))] * 500)


@expect("bytes of pictures and the limit")
def many_pictures_that_overlap():
    def views(file):
        file.view(bytes(2**24))
        return [file.add("bufferViews", buffer=0, byteLength=2**24 - each) for each in range(600)]

    return with_pictures(views)


@expect(2)
def triangles_that_make_a_deep_tree():
    sizes = 1.01 ** np.arange(-3000, 1500)
    return glb(with_mesh((TRIANGLE + 1) * sizes[:, None, None]))


@expect(2)
def triangles_in_one_place():
    return glb(with_mesh(np.tile(TRIANGLE, (3000, 1))))


@expect(2)
def triangles_without_area():
    return glb(with_mesh(np.zeros((3000, 3))))


@expect(201)
def instances_that_make_a_deep_tree():
    file, sizes = with_box(), np.repeat(1.1 ** np.arange(-195, 5), 3).reshape(-1, 3)
    copies = {"TRANSLATION": file.accessor(3 * sizes), "SCALE": file.accessor(sizes)}
    file.node(mesh=0, extensions={"EXT_mesh_gpu_instancing": {"attributes": copies}})
    return glb(file)


@expect(41)
def instances_in_one_place():
    file = with_box()
    copies = {"TRANSLATION": file.accessor(np.zeros((40, 3)))}
    file.node(mesh=0, extensions={"EXT_mesh_gpu_instancing": {"attributes": copies}})
    return glb(file)


@expect(1)
def obj_face_that_crosses_itself_thousands_of_times():
    points = np.random.default_rng(0).random((2000, 2))
    lines = [*(f"v {x} 0 {y}" for x, y in points), "f " + " ".join(map(str, range(1, 2001)))]
    return {"level.obj": "\n".join(lines).encode()}


@expect(1, "vertices that the file lacks")
def obj_index_out_of_range():
    return {"level.obj": b"v 0 0 0\nv 1 0 0\nv 0 0 1\nf 1 2 3\nf 1 2 99999999999999999999999\n"}


@expect(1)
def snapshot_cycle():
    mesh = name_of(TRIANGLE_BLOB)
    nodes = [{"id": "a", "parent": "b", "mesh": mesh}, {"id": "b", "parent": "a"}]
    return snapshot(nodes, TRIANGLE_BLOB)


@expect(1)
def snapshot_light_that_states_nothing():
    node = {"id": "a", "mesh": name_of(TRIANGLE_BLOB), "fixtures": [{"kind": "light"}]}
    return snapshot([node], TRIANGLE_BLOB)


@expect(0, "counts do not match")
def snapshot_count_that_lies():
    blob = MESH_HEADER.pack(2 * 10**8, 9 * 10**7, 1, 1, 1)
    return snapshot([{"id": "a", "mesh": name_of(blob)}], blob)


@expect("placements and the limit")
def snapshot_copies_that_share_a_blob():
    copies = np.tile(np.eye(3, 4), (100_000, 1)).tobytes()
    node = {"mesh": name_of(TRIANGLE_BLOB), "copies": name_of(copies)}
    files = snapshot([node | {"id": str(each)} for each in range(1000)], TRIANGLE_BLOB)
    return files | {f"blobs/{name_of(copies)}": copies}


@expect(1, "Cycle")
def usd_reference_cycle():
    loop = prim("Xform A", meta="references = </B>"), prim("Xform B", meta="references = </A>")
    return {"level.usda": usda(prim("Cube Crate"), *loop)}


@expect(1, "cycle")
def usd_sublayer_cycle():
    return {"level.usda": usda(prim("Cube Crate"), meta="subLayers = [@level.usda@]")}


def _doubling(copy):
    steps = [
        prim(f"class L{level + 1}", copy("A", f"</L{level}>"), copy("B", f"</L{level}>"))
        for level in range(40)
    ]
    return {"level.usda": usda(prim("class L0", prim("Cube Crate")), *steps, copy("All", "</L40>"))}


@expect("references and the limit")
def usd_references_that_double():
    return _doubling(lambda name, target: prim(f"Xform {name}", meta=f"references = {target}"))


@expect("and the limit")
def usd_instances_that_double():
    return _doubling(instance)


@expect("references and the limit")
def usd_sublayers_that_double():
    return {
        f"{side}{level}.usda": usda(meta=f"subLayers = [@a{level + 1}.usda@, @b{level + 1}.usda@]")
        for level in range(40)
        for side in "ab"
    }


@expect("placements and the limit")
def usd_nested_instancers():
    body = prim("Cube I")
    for depth in range(8, 0, -1):
        body = instancer("I", f"<{'/I' * (depth + 1)}>", [(each, 0, 0) for each in range(99)], body)
    return {"level.usda": usda(body)}


@expect("holds copies of itself")
def usd_instancer_of_itself():
    return {"level.usda": usda(instancer("I", "</I>", [(0, 0, 0)]))}


@expect("nested too deeply")
def usd_deep_hierarchy():
    return {"level.usda": usda('def Xform "A" {\n' * 1000, "}\n" * 1000)}


@expect("OpenUSD crashed")
def usd_text_that_overflows_the_stack():
    return {"level.usda": usda('def Xform "A" {\n' * 200_000, "}\n" * 200_000)}


@expect(1, "faceVertexCounts")
def usd_count_that_lies():
    mesh = prim("Mesh Odd", SQUARE.replace("[4]", "[2000000000]"))
    return {"level.usda": usda(prim("Cube Crate"), mesh)}


@expect(1, "its exposure is not a number")
def usd_light_of_the_wrong_types():
    lamp = prim("SphereLight Lamp", "double2 inputs:exposure = (1, 2)")
    return {"level.usda": usda(prim("Cube Crate"), lamp)}


@expect("export it again")
def usdz_bomb():
    with zipfile.ZipFile(packed := BytesIO(), "w", zipfile.ZIP_DEFLATED) as package:
        package.writestr("level.usda", usda(prim("Cube Crate")) + b" " * 2**24)
    return {"level.usdz": packed.getvalue()}


@expect("damaged")
def usdc_count_that_lies():
    files = damage.sound("usdc")
    data = bytearray(files["level.usdc"])
    # The table of contents has each section's name in 16 bytes, and then where its count is.
    (start,) = struct.unpack_from("<q", data, data.rindex(b"STRINGS\0") + 16)
    struct.pack_into("<q", data, start, 2**30)
    return files | {"level.usdc": bytes(data)}
