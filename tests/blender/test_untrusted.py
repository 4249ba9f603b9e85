"""The files that a .blend or an FBX names. Nothing here names a real host or leaves its folder."""

import os
import shutil
import struct

import numpy as np
import pytest
from PIL import Image

from levelsense.level.mirror import Mirror
from tests.blender.running import boxes, feet
from tests.blender.test_files import TEXT_FBX

pytestmark = pytest.mark.skipif(os.name == "nt", reason="a share's path would be looked up")

IMPORTER = """
    def importer(name, kind, path):
        inner, tree = (bpy.data.node_groups.new(name, "GeometryNodeTree") for _ in "ab")
        for each in inner, tree:
            each.interface.new_socket("Out", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        steps = ["StringToCurves", "FillCurve"] * (kind == "Text") + ["RealizeInstances"]
        nodes = [inner.nodes.new("GeometryNode" + each) for each in ["Import" + kind, *steps]]
        nodes[0].inputs[0].default_value = path
        nodes.append(inner.nodes.new("NodeGroupOutput"))
        for a, b in zip(nodes, nodes[1:]):
            inner.links.new(a.outputs[0], b.inputs[0])
        group, end = map(tree.nodes.new, ("GeometryNodeGroup", "NodeGroupOutput"))
        group.node_tree = inner
        tree.links.new(group.outputs[0], end.inputs[0])
        box(name).modifiers.new(name, "NODES").node_group = tree
"""
SAVE = (
    "_ = bpy.ops.wm.save_as_mainfile(filepath={!r}, copy=True, relative_remap=False, compress={})"
)


@pytest.fixture
def home(tmp_path):
    (folder := tmp_path / "关卡 one").mkdir()
    return folder


@pytest.fixture
def private(tmp_path):
    (folder := tmp_path / "private").mkdir()
    return folder


def saved(blender, path, compress=False):
    blender(SAVE.format(str(path), compress))
    blender("clear(); add_on.tick()")  # so that it no longer says that it has the file open
    return path


def watch(*paths):
    """Gives those that have been read since."""
    for each in paths:
        os.utime(each, (1, 2))
    paths[0].read_bytes()
    if paths[0].stat().st_atime == 1:
        pytest.skip("this file system does not note reads")
    os.utime(paths[0], (1, 2))
    return lambda: [each.name for each in paths if each.stat().st_atime != 1]


def as_share(path):
    """Windows would take its first folder for a host. Here, it is the same local file."""
    return "\\" + str(path).replace("/", "\\")


def lost(scene, kind):
    return sorted(each.name for each in scene.skipped if each.kind == kind)


def test_import_nodes_never_run_even_in_a_linked_file(blender, home, private):
    if blender("bpy.app.version") < [4, 5]:
        pytest.skip("import nodes came with Blender 4.5")
    (text := private / "diary.txt").write_text("secret")
    (model := private / "part.obj").write_text("v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n")
    blender(IMPORTER)
    blender(f"importer('Part', 'OBJ', {str(model)!r})")
    saved(blender, home / "kit.blend")
    faces = blender(f"""
        importer("Sign", "Text", {str(text)!r})
        box("Well")
        with bpy.data.libraries.load({str(home / "kit.blend")!r}, link=True) as (_, wanted):
            wanted.objects = ["Part"]
        bpy.context.scene.collection.objects.link(wanted.objects[0])
        [len(each.data.polygons) for each in bpy.context.evaluated_depsgraph_get().objects]
    """)
    assert len(faces) == 3
    assert all(faces)  # the trap is real
    path = saved(blender, home / "town.blend")
    read = watch(text, model)
    scene = Mirror(path).revision().scene
    assert (list(feet(scene)), read()) == (["Well"], [])
    assert lost(scene, "geometry") == ["Part: Import OBJ", "Sign: Import Text"]


def test_pictures_are_opened_by_relative_paths_only(blender, home, private):
    for folder in home, home.parent:
        (folder / "textures").mkdir()
    near = home / "textures/Moved.png", home.parent / "textures/above.tga"
    far = [private / f"{name}.png" for name in ("absolute", "share", "doubled", "bumps", "astray")]
    for each in *near, *far:
        Image.new("RGB", (2, 2), "red").save(each)
    (private / "diary.txt").write_text("BM is how this secret starts\n" * 40)
    (home / "wood.tga").symlink_to(private / "diary.txt")
    paths = {
        "moved": "C:\\art\\moved.png",
        "above": "//..\\textures\\above.tga",
        "astray": "//../private/astray.png",
        "absolute": str(far[0]),
        "share": as_share(far[1]),
        "doubled": f"//{far[2]}",
        "wood": "//wood.tga",
        "video": "//../private/diary.txt",
    }
    blender(f"""
        def picture(name, path):
            image = bpy.data.images.new(name, 1, 1)
            image.source, image.filepath_raw = "MOVIE" if name == "video" else "FILE", path
            return image
        for name, path in {paths!r}.items():
            paint(box(name), name, Base_Color=picture(name, path))
        bumps = box("Ground").modifiers.new("Bumps", "DISPLACE")
        bumps.texture = bpy.data.textures.new("Bumps", "IMAGE")
        bumps.texture.image = picture("bumps", {str(far[3])!r})
    """)
    path = saved(blender, home / "town.blend")
    read = watch(*far)
    scene = Mirror(path).revision().scene
    assert read() == []
    found = {each.name: each.data.tobytes() for each in scene.textures}
    assert found == {"moved": near[0].read_bytes(), "above": near[1].read_bytes()}
    assert lost(scene, "texture") == ["absolute", "astray", "doubled", "share", "video", "wood"]
    assert lost(scene, "geometry") == [str(far[3])]


def test_the_add_on_leaves_a_share_unopened(blender, now):
    blender(r"""
        image = bpy.data.images.new("oak", 1, 1)
        image.source, image.filepath_raw = "FILE", r"\\nowhere.invalid\art\oak.png"
        _ = paint(box("Hut"), "Oak", Base_Color=image)
    """)
    (loss,) = now().skipped
    assert "network path" in loss.reason


def test_links_are_followed_by_relative_paths_only(blender, home, private):
    link = """
        with bpy.data.libraries.load({path!r}, link=True) as (_, wanted):
            wanted.collections = [{name!r}]
        kit = bpy.data.collections.get(("Kit", None))
        made = instance({name!r}, wanted.collections[0], into=kit)
        made.instance_collection.library.filepath = {written!r}
    """
    (kits := home.parent / "kits").mkdir()
    Image.new("RGB", (1, 1)).save(kits / "oak.png")
    far = [private / f"{name}.blend" for name in ("Far", "Shared", "Nested")]
    for each in *far, kits / "Packed.blend":
        blender(f"_ = box('Thing', size=(9, 9, 9), into=collection({each.stem!r}))")
        saved(blender, each)
    blender(f"""
        oak = bpy.data.images.load({str(kits / "oak.png")!r})
        oak.filepath_raw = "//oak.png"
        _ = paint(box("Hut", into=collection("Kit")), "Oak", Base_Color=oak)
    """)
    blender(link.format(path=str(far[2]), name="Nested", written=str(far[2])))
    kit = saved(blender, kits / "kit.blend", compress=True)
    blender(f"_ = bpy.ops.wm.save_as_mainfile(filepath={str(home / 'town.blend')!r})")
    blender(
        link.format(
            path=str(kits / "Packed.blend"), name="Packed", written="//../kits/Packed.blend"
        )
    )
    blender("_ = bpy.ops.file.pack_libraries()")
    blender(link.format(path=str(far[0]), name="Far", written=str(far[0])))
    blender(link.format(path=str(far[1]), name="Shared", written=as_share(far[1])))
    blender(link.format(path=str(kit), name="Kit", written="//../kits/kit.blend"))
    path = saved(blender, home / "town.blend", compress=True)
    (kits / "Packed.blend").unlink()
    read = watch(*far)
    scene = Mirror(path).revision().scene
    assert {name: high[2] for name, (_, high) in boxes(scene)} == {"Kit": 1, "Packed": 9}
    assert (read(), [each.name for each in scene.textures]) == ([], ["oak.png"])
    assert sum("only relative paths" in each.reason for each in scene.skipped) == 3


def test_fonts_caches_and_volumes_follow_the_same_rule(blender, home, private):
    points = np.arange(24, dtype="<f4")
    cache = struct.pack("<12s2i2fi", b"POINTCACHE2", 1, 8, 0, 1, 1) + points.tobytes()
    far = [private / name for name in ("far.pc2", "keys", "far.woff2", "far.vdb", "far.abc")]
    for each in *far, home.parent / "near.pc2":
        each.write_bytes(cache)
    (home / "alias.pc2").symlink_to(far[1])
    font = blender("bpy.utils.system_resource('DATAFILES', path='fonts')") + "/DejaVuSansMono.woff2"
    for each in far[2], home / "near.woff2":
        shutil.copyfile(font, each)
    caches = {"Near": "//../near.pc2", "Far": str(far[0]), "Alias": "//alias.pc2"}
    width = blender(f"""
        for name, path in {caches!r}.items():
            cached = box(name).modifiers.new(name, "MESH_CACHE")
            cached.cache_format, cached.filepath = "PC2", path
        for name, path in ("Sign", {str(home / "near.woff2")!r}), ("Note", {str(far[2])!r}):
            words = put(name, bpy.data.curves.new(name, "FONT")).data
            words.body, words.font = "iiii", bpy.data.fonts.load(path)
        put("Smoke", bpy.data.volumes.new("Smoke")).data.filepath = {str(far[3])!r}
        bpy.ops.cachefile.open(filepath={str(far[4])!r}, relative_path=False)
        film = box("Film").modifiers.new("Film", "MESH_SEQUENCE_CACHE")
        film.cache_file = bpy.data.cache_files[0]
        baked = box("Flag").modifiers.new("Cloth", "CLOTH").point_cache
        baked.use_external, baked.filepath = True, {str(private)!r}
        sign = the("Sign").evaluated_get(bpy.context.evaluated_depsgraph_get())
        xs = [v.co.x for v in sign.to_mesh().vertices]
        max(xs) - min(xs)
    """)
    path = saved(blender, home / "town.blend")
    read = watch(*far)
    scene = Mirror(path).revision().scene
    sizes = {name: high - low for name, (low, high) in boxes(scene)}
    assert [sizes[each][0] for each in caches] == [21, 1, 1]
    assert sizes["Sign"][0] == pytest.approx(width) != sizes["Note"][0]
    assert read() == []
    refused = {"//alias.pc2", *map(str, [private, far[0], *far[2:]])}
    assert set(lost(scene, "geometry")) == refused


def test_a_bake_is_read_unless_it_names_another_file(blender, home, private):
    path = home / "town.blend"
    blender(f"""
        heap = scatter("Heap", box("Stone"), [(5, 0, 0)])
        nodes = heap.modifiers[0]
        tree = nodes.node_group
        bake, end = tree.nodes.new("GeometryNodeBake"), tree.nodes["Group Output"].inputs[0]
        if not bake.bake_items:
            bake.bake_items.new("GEOMETRY", "Geometry")
        tree.links.new(end.links[0].from_socket, bake.inputs[0])
        tree.links.new(bake.outputs[0], end)
        bpy.ops.wm.save_as_mainfile(filepath={str(path)!r})
        nodes.bake_directory = "//bakes"
        if hasattr(nodes, "bake_target"):
            nodes.bake_target = "DISK"
        bpy.ops.object.geometry_node_bake_single(
            session_uid=heap.session_uid, modifier_name=nodes.name, bake_id=nodes.bakes[0].bake_id
        )
        heap.data.vertices[0].co.x = 9
    """)
    scene = Mirror(saved(blender, path)).revision().scene
    assert (scene.objects.bounds[:, 1, 0].max(), scene.skipped) == (5.5, [])
    (table,), (blob,) = home.rglob("*.json"), home.rglob("*.blob")
    keys = blob.rename(private / "keys")
    table.write_text(table.read_text().replace(blob.name, os.path.relpath(keys, blob.parent)))
    read = watch(keys)
    scene = Mirror(shutil.copy(path, home / "again.blend")).revision().scene
    assert (lost(scene, "geometry"), read()) == (["//bakes"], [])


def test_an_fbx_opens_no_absolute_path(blender, home, private):
    (home / "maps").mkdir()
    files = {"near": home / "maps/near.png", "far": private / "far.png"}
    for each in files.values():
        Image.new("RGB", (1, 1)).save(each)
    blender(f"""
        for name, path in { {name: str(each) for name, each in files.items()}!r}.items():
            paint(box(name), name, Base_Color=bpy.data.images.load(path))
        the("near")["asset"] = "/Game/Near"
        for name, mode in ("named", "ABSOLUTE"), ("whole", "COPY"):
            bpy.ops.export_scene.fbx(
                filepath={str(home)!r} + f"/{{name}}.fbx",
                path_mode=mode, embed_textures=True, use_custom_props=True,
            )
    """)
    read = watch(files["far"])
    scene = Mirror(home / "named.fbx").revision().scene
    assert (len(scene.textures), len(lost(scene, "texture"))) == (1, 1)
    assert [each["asset"] for each in scene.nodes.extras.values()] == ["/Game/Near"]
    scene = Mirror(home / "whole.fbx").revision().scene
    assert (len(scene.textures), scene.skipped, read()) == (2, [], [])


def test_nor_does_an_fbx_in_text(blender, home, private):
    if blender("bpy.app.version") < [4, 5]:
        pytest.skip("Blender reads FBX as text since 4.5")
    far, near = [private / "far.png", private / "share.png"], home.parent / "near.png"
    (home.parent / "levelsense.toml").touch()
    for each in *far, near:
        Image.new("RGB", (1, 1)).save(each)
    objects, links = 'Material: 3, "Material::Oak", "" {\n}\n', 'C: "OO",3,2\n'
    uses = {
        "DiffuseColor": 'FileName: "D:\\old\\near.png"\nRelativeFilename: "..\\near.png"',
        "EmissiveColor": f'FileName: ; a " in a comment\n"{far[0]}"',
        "TransparentColor": f'FileName: "/{far[1]}"\nRelativeFilename: "{as_share(far[1])}"',
    }
    for number, (use, names) in enumerate(uses.items(), 4):
        objects += f'Texture: {number}, "Texture::{use}", "" {{\n{names}\n}}\n'
        links += f'C: "OP",{number},3,"{use}"\n'
    text = TEXT_FBX.replace("Objects: {\n", "Objects: {\n" + objects)
    (path := home / "ramp.fbx").write_text(text.replace('C: "OO",2,0', links + 'C: "OO",2,0'))
    read = watch(*far)
    scene = Mirror(path).revision().scene
    assert ([each.data.tobytes() for each in scene.textures], read()) == ([near.read_bytes()], [])
