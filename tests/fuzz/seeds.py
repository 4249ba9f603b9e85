"""Sound levels, one for each format, that use all that its reader reads."""

import io

import DracoPy
import meshoptimizer
import numpy as np
import trimesh
from PIL import Image

from levelsense.editors.shared import records
from levelsense.editors.shared.files import DOCUMENT
from levelsense.editors.shared.snapshot import document
from levelsense.editors.shared.store import Store
from tests.formats.gltf_files import TRIANGLE
from tests.formats.test_gltf_failures import full_file
from tests.formats.usd_files import SQUARE, TWO_SQUARES, at, instance, instancer, prim

BOX = trimesh.creation.box()
BALL = trimesh.creation.icosphere(1)
ROOM = {  # a size and a position, with Y up
    "Floor": ([6, 0.2, 6], [0, -0.1, 0]),
    "Roof": ([6, 0.2, 6], [0, 3.1, 0]),
    "Wall_1": ([0.2, 3, 6], [-3, 1.5, 0]),
    "Wall_2": ([0.2, 3, 6], [3, 1.5, 0]),
    "Wall_3": ([6, 3, 0.2], [0, 1.5, 3]),
    "Wall_4": ([5, 3, 0.2], [0.5, 1.5, -3]),
    "Crate": ([1, 1, 1], [1, 0.5, 1]),
    "UCX_Crate": ([1, 1, 1], [1, 0.5, 1]),
}


def picture(kind="PNG"):
    texels = np.arange(256, dtype=np.uint8).reshape(8, 8, 4)
    Image.fromarray(texels[..., : 3 if kind == "JPEG" else 4]).save(file := io.BytesIO(), kind)
    return file.getvalue()


def add_box(file, **more):
    indices = file.accessor(BOX.faces.ravel(), "u2")
    attributes = {"TEXCOORD_0": file.accessor(BOX.vertices[:, :2])}
    return file.mesh(file.primitive(BOX.vertices, attributes, indices=indices, **more))


def add_draco(file, data, count):
    draco = {"bufferView": file.view(data), "attributes": {"POSITION": 0}}
    positions = file.add("accessors", componentType=5126, count=count, type="VEC3")
    extensions = {"KHR_draco_mesh_compression": draco}
    return file.mesh({"attributes": {"POSITION": positions}, "extensions": extensions})


def add_meshopt(file, data, count, stride, mode):
    index = file.view(data)
    view = file.json["bufferViews"][index]
    packed = view | {"byteStride": stride, "count": count, "mode": mode}
    view["extensions"] = {"EXT_meshopt_compression": packed}
    return index


def gltf():
    file = full_file()
    first, meshes = len(file.json["nodes"]), []
    file.json["images"][0]["bufferView"] = file.view(picture())
    for kind in "JPEG", "WEBP":
        colour = {"baseColorTexture": {"index": file.texture(picture(kind))}}
        material = file.add("materials", pbrMetallicRoughness=colour, alphaMode="MASK")
        meshes.append(add_box(file, material=material))
    box = add_box(file)
    for name, (scale, translation) in ROOM.items():
        file.node(name=name, mesh=box, scale=scale, translation=translation)
    points, faces = BALL.vertices.astype("f4"), BALL.faces.astype("u4")
    meshes.append(add_draco(file, DracoPy.encode(points, faces), len(points)))
    meshes.append(add_draco(file, DracoPy.encode(points, faces, preserve_order=True), len(points)))
    data = meshoptimizer.encode_vertex_buffer(points, len(points), 12)
    view = add_meshopt(file, data, len(points), 12, "ATTRIBUTES")
    positions = file.add("accessors", bufferView=view, componentType=5126, count=42, type="VEC3")
    data = meshoptimizer.encode_index_buffer(faces.ravel(), faces.size, len(points))
    view = add_meshopt(file, data, faces.size, 4, "TRIANGLES")
    indices = file.add("accessors", bufferView=view, componentType=5125, count=240, type="SCALAR")
    meshes.append(file.mesh({"attributes": {"POSITION": positions}, "indices": indices}))
    for place, mesh in enumerate(meshes):
        file.node(name=f"Rock_{place}", mesh=mesh, translation=[6, 0.5, 2 * place], extras={"a": 1})
    file.node(name="PlayerStart", translation=[0, 0.1, 0])
    file.json["scenes"][0]["nodes"] += range(first, len(file.json["nodes"]))
    times = file.accessor([0, 1, 2])
    tracks = [
        (first + 6, "translation", TRIANGLE, "LINEAR"),
        (1, "rotation", np.eye(4)[1:], "LINEAR"),
        (2, "scale", np.ones((9, 3)), "CUBICSPLINE"),
        (0, "weights", [0, 1, 0], "STEP"),
    ]
    file.add(
        "animations",
        channels=[
            {"sampler": row, "target": {"node": node, "path": path}}
            for row, (node, path, *_) in enumerate(tracks)
        ],
        samplers=[
            {"input": times, "output": file.accessor(values), "interpolation": interpolation}
            for *_, values, interpolation in tracks
        ],
    )
    file.json["buffers"] = [{"byteLength": len(file.binary)}]
    return file


def obj():
    lines = ["mtllib level.mtl", "vt 0 0", "vt 1 0", "vt 1 1", "vn 0 1 0"]
    for name, (scale, translation) in ROOM.items():
        lines += [f"o {name}", "g part", "usemtl stone"]
        lines += ["v {:g} {:g} {:g} 1 0 0".format(*v) for v in BOX.vertices * scale + translation]
        lines += ["f {}/1/1 {}/2/1 {}//1".format(*face) for face in BOX.faces - 8]
    lines += ["o Comb", "usemtl glass", *(f"v {x} 0 {9 + x % 2}" for x in range(6))]
    lines += ["v 5 0 12", "v 0 0 12", "f 65 66 67 68 69 70 71 72", "l 1 2"]
    library = "newmtl stone\nKd 1 0.5 0\nmap_Kd -s 2 2 -o 1 1 a.png\n"
    library += "newmtl glass\nd 0.5\nTr 0.5\nKe 1 1 1\nmap_d -clamp on a.png\n"
    return {
        "level.obj": "\n".join(lines).encode(),
        "level.mtl": library.encode(),
        "a.png": picture(),
    }


def usd_material(texture):
    return prim(
        "Material Stone",
        "token outputs:surface.connect = </Stone/Surface.outputs:surface>",
        prim(
            "Shader Surface",
            'uniform token info:id = "UsdPreviewSurface"',
            "color3f inputs:diffuseColor.connect = </Stone/Picture.outputs:rgb>",
            "color3f inputs:emissiveColor = (0.1, 0, 0)",
            "float inputs:opacity = 0.9",
            "float inputs:opacityThreshold = 0.5",
            "token outputs:surface",
        ),
        prim(
            "Shader Picture",
            'uniform token info:id = "UsdUVTexture"',
            f"asset inputs:file = @{texture}@",
            "float4 inputs:scale = (1, 1, 1, 1)",
            "float3 outputs:rgb",
        ),
    )


def usd_painted(name, *body):
    return prim(
        f"Mesh {name}",
        SQUARE,
        'texCoord2f[] primvars:st = [(0, 0), (1, 1)] (interpolation = "faceVarying")',
        "int[] primvars:st:indices = [0, 1, 1, 0]",
        "rel material:binding = </Stone>",
        *body,
        meta='apiSchemas = ["MaterialBindingAPI"]',
    )


def usda(*prims, meta=""):
    return "\n".join(["#usda 1.0", "(", "metersPerUnit = 1", meta, ")", *prims]).encode()


def usd():
    same = "((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))"
    room = [
        prim(
            f"Cube {name}",
            "double size = 1",
            f"double3 xformOp:translate = {tuple(translation)}",
            f"float3 xformOp:scale = {tuple(scale)}",
            'uniform token[] xformOpOrder = ["xformOp:translate", "xformOp:scale"]',
        )
        for name, (scale, translation) in ROOM.items()
    ]
    skeleton = prim(
        "Skeleton Bones",
        'uniform token[] joints = ["hip", "hip/knee"]',
        f"uniform matrix4d[] bindTransforms = [{same}, {same}]",
        f"uniform matrix4d[] restTransforms = [{same}, {same}]",
    )
    skin = prim(
        "Mesh Skin",
        SQUARE,
        'int[] primvars:skel:jointIndices = [0, 0, 1, 1] (interpolation = "vertex")',
        'float[] primvars:skel:jointWeights = [1, 1, 1, 1] (interpolation = "vertex")',
        "rel skel:skeleton = </Figure/Bones>",
        meta='apiSchemas = ["SkelBindingAPI"]',
    )
    inner = instancer("Inner", "</Wood/Inner/Tree>", [(0, 0, 0), (2, 0, 0)], prim("Cone Tree"))
    level = usda(
        *room,
        usd_material("./a.png"),
        usd_painted("Sign", at(0, 1, 2), "normal3f[] normals = [(0, 0, 1)]"),
        prim("SkelRoot Figure", skeleton, skin),
        instance("Barrel_1", "@./part.usda@</Barrel>", at(6, 1, 0)),
        instance("Barrel_2", "@./part.usda@</Barrel>", at(6, 1, 3)),
        instancer(
            "Wood",
            "</Wood/Inner>",
            [(9, 0, 0), (9, 0, 5)],
            "float3[] scales = [(1, 1, 1), (2, 2, 2)]",
            "quath[] orientations = [(1, 0, 0, 0), (0, 0, 1, 0)]",
            "int64[] invisibleIds = [7]",
            inner,
        ),
        prim(
            "Mesh Flag",
            TWO_SQUARES,
            'color3f[] primvars:displayColor = [(1, 0, 0), (0, 1, 0)] (interpolation = "uniform")',
            "float[] primvars:displayOpacity = [0.5]",
            "bool doubleSided = 1",
            "double3 xformOp:translate.timeSamples = { 0: (0, 4, 0), 48: (3, 4, 0) }",
            'uniform token[] xformOpOrder = ["xformOp:translate"]',
            "custom double userProperties:weight = 3",
            prim(
                "GeomSubset Half",
                'uniform token familyName = "materialBind"',
                "int[] indices = [1]",
            ),
            meta='customData = { int count = 1 }\nassetInfo = { string name = "Flag" }',
        ),
        prim(
            "SphereLight Lamp",
            "float inputs:intensity = 50",
            "float inputs:exposure = 1",
            "color3f inputs:color = (1, 1, 1)",
            "float inputs:shaping:cone:angle = 30",
            at(0, 2, 0),
        ),
        prim("Camera Eye", "float focalLength = 35", "float horizontalAperture = 20", at(0, 2, 2)),
        prim("Volume Fog", "float3[] extent = [(0, 0, 0), (1, 1, 1)]"),
        meta="startTimeCode = 0\nendTimeCode = 48\ntimeCodesPerSecond = 24",
    )
    body = prim("Capsule Body", "double radius = 0.5", "double height = 1", 'token axis = "Y"')
    part = usda(prim("Xform Barrel", body, meta='kind = "component"'))
    return {"level.usda": level, "part.usda": part, "a.png": picture()}


def snapshot(folder):
    """Its files, by their paths within it."""
    store, node = Store(folder), records.Node
    box = store.mesh(BOX.vertices, BOX.faces, uvs=BOX.vertices[:, :2], normals=BOX.vertices)
    texture = records.Texture(store.put(picture()), "a")
    looks = {"color": (1, 0, 0), "opacity": 0.9, "cutoff": 0.4, "opacity_channel": 2}
    stone = store.material(
        records.Material(color_texture=texture, opacity_texture=texture, alpha="mask", **looks)
    )

    def placed(scale, where):
        return records.matrix(
            (where[0], where[2], where[1]), (0, 0, 0, 1), np.take(scale, [0, 2, 1]).tolist()
        )

    nodes = [node(name, name, placed(*pose), folder="A/B", mesh=box) for name, pose in ROOM.items()]
    grid = store.grid(3, 3, [-1.0] * 9, [[255] * 9, [0] * 9])
    copies = store.copies(np.array([placed([1, 1, 2], [9, 0, y]) for y in range(3)]))
    fixtures = (
        records.Fixture("light", "spot", (0, 0, -1), None, (1, 1, 1), 50, "cd", 9, 40),
        records.Fixture("camera", "perspective", (0, 1, 0), angle=70),
        records.Fixture("volume", "blocking", box=((0, 0, 0), (1, 1, 1))),
        records.Fixture("player_start"),
    )
    nodes += [
        node("land", "Land", terrain=records.Terrain(grid, (20, 20), ("Grass", "Dirt"), True)),
        node("wood", "Tree", mesh=box, copies=copies, copy_numbers=store.copy_numbers([4, 5, 9])),
        node("sign", "Sign", parent=0, mesh=box, materials=(stone,), colliders=(box,), whole=True),
        node("things", "Lamp", placed([1, 1, 1], [0, 1, 0]), "sign", fixtures=fixtures),
    ]
    lost = records.Skipped("feature", "decal", "it is not read", 1)
    items = {"all": records.encode(records.Item(nodes, (lost,)))}
    text = document(
        records.About("level", "Blender", 1.0),
        items,
        unknown=[records.Unknown(((30, 0, 0), (40, 9, 9)))],
    )
    blobs = {f"blobs/{each.name}": each.read_bytes() for each in sorted(store.folder.iterdir())}
    return {DOCUMENT: text, **blobs}
