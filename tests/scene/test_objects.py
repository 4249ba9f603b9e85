"""What counts as one object, and as one asset."""

import numpy as np
import pytest

import levelsense
from levelsense.demo.shapes import box
from levelsense.scene.columns import Layer
from tests.levels import counts, names


@pytest.mark.parametrize(
    "parts",
    [
        ("Chest_Wood_0", "Chest_Metal_0"),
        ("Chest_primitive0", "Chest_primitive1"),
        ("Object_4", "Object_5"),
        ("Wood", "Metal"),
        ("", ""),
    ],
)
def test_a_mesh_that_an_exporter_split_by_material_is_one_object(builder, parts):
    chest = builder.node("Chest", at=(3, 4, 0), parent=builder.node("RootNode"))
    for name, material, lift in zip(parts, ("Wood", "Metal"), (0, 1), strict=True):
        mesh = builder.mesh("", [box((1, 1, 1), (0, 0, lift + 0.5), builder.material(material))])
        builder.node(name, mesh, parent=chest)
    level = builder.open()
    assert names(level) == ["Chest"]
    detail = level.expand("chest")
    assert (detail.position, detail.pivot, detail.size) == ([3, 4, 1], [3, 4, 0], [1, 1, 2])
    assert (detail.triangles, detail.materials) == (24, ["Wood", "Metal"])


@pytest.mark.parametrize("children", [("Trees_1", "Trees_2"), ("Object_1", "Object_2"), ("", "")])
def test_things_placed_in_a_group_stay_apart(builder, children):
    group = builder.node("Trees")
    for index, name in enumerate(children):
        builder.put(name, (5 * index, 0, 0), material=builder.material(f"M{index}"), parent=group)
    level = builder.open()
    assert level.status().objects == 2
    assert level.expand("Trees").objects == 2


def test_a_thing_attached_to_another_is_its_own_object(builder):
    builder.put("Sword", (1, 0, 1), parent=builder.put("Knight"))
    level = builder.open()
    assert names(level) == ["Knight", "Sword"]
    assert level.expand("Sword").groups == ["Knight"]


@pytest.mark.parametrize(
    ("copies", "asset"),
    [
        (("Crate", "Crate.001", "Crate.016"), "Crate"),
        (("Crate_01", "Crate_02", "Crate_03"), "Crate"),
        (("Crate", "Crate (1)", "Crate (2)"), "Crate"),
        (("SM_Crate", "SM_Crate2", "SM_Crate3"), "SM_Crate"),
        (("Rock_01", "Rock_01.001", "Rock_01.002"), "Rock_01"),
        (("Cube", "Cube.001", "Cube.002"), "Cube"),
    ],
)
def test_copies_are_one_asset_although_their_meshes_were_duplicated(builder, copies, asset):
    for index, name in enumerate(copies):
        builder.put(name, (2 * index, 0, 0), size=(1, 1, 1 + index * 1e-5))
    assert counts(builder.open().describe_region()) == {asset: 3}


def test_a_name_that_a_tool_gave_does_not_make_different_shapes_one_asset(builder):
    for name, size in ("Cube.001", (1, 1, 1)), ("Cube.002", (1, 1, 1)), ("Cube.003", (1, 2, 5)):
        builder.put(name, size=size)
    assert counts(builder.open().describe_region()) == {"Cube.001": 2, "Cube.003": 1}


def test_a_shared_mesh_names_the_asset_unless_a_tool_named_it(builder):
    chair, cube = builder.cuboid(name="SM_Chair"), builder.cuboid(name="Cube")
    for name, mesh in ("Mine", chair), ("Yours", chair), ("Wall_1", cube), ("Table_1", cube):
        builder.node(name, mesh)
    assert counts(builder.open().describe_region()) == {"SM_Chair": 2, "Wall": 1, "Table": 1}


@pytest.mark.parametrize(
    "collider",
    ["UCX_Table_00", "UBX_Table", "Table-colonly", "Table_collider", "TableCollision", "Table_col"],
)
def test_a_collider_is_no_object_owns_no_pixel_and_collides_in_its_place(builder, collider):
    builder.put("Table")
    builder.put(collider, size=(3, 3, 3))
    builder.put("Stool", (5, 0, 0))
    level = builder.open()
    assert names(level) == ["Stool", "Table"]
    assert level.expand("Table").size == [1, 1, 1]
    assert [level.expand(name).has_collider for name in ("Table", "Stool")] == [True, False]
    assert level.capture_view("0,0,9", "0,0,0", fov=2, size="1x1").objects[0]["distance"] == 8
    revision = level.mirror.revision()
    assert (revision.scene.instances.layers & Layer.COLLIDES != 0).tolist() == [False, True, True]


@pytest.mark.parametrize(
    "name", ["Col_01", "Stone_Column", "Protocol", "Wall [collider]", "Flood1"]
)
def test_a_name_that_only_resembles_a_convention_is_an_object(builder, name):
    builder.put(name)
    builder.put("Stone", (3, 0, 0))
    assert names(builder.open()) == sorted([name, "Stone"])


def test_an_invisible_wall_is_a_blocking_volume(builder):
    builder.put("Rock")
    builder.put("Edge-colonly", (10, 0, 0), size=(1, 8, 4))
    answer = builder.open().describe_region(channels="volumes")
    assert answer.objects == 1
    assert [(each["type"], each["bounds"]) for each in answer.volumes] == [
        ("blocking", [[9.5, -4, 0], [10.5, 4, 4]])
    ]


@pytest.mark.parametrize("is_grouped", [True, False])
def test_levels_of_detail_are_one_object_drawn_at_the_finest(builder, is_grouped):
    for index, x in enumerate((0, 10)):
        suffix, group = ".001" * index, None
        if is_grouped:
            group = builder.node(f"Tree{suffix}", at=(x, 0, 0))
        for lod in 2, 0, 1:
            at = (0 if is_grouped else x, 0, 0)
            builder.put(f"Tree_LOD{lod}{suffix}", at, size=(1, 1, 5 + lod), parent=group)
    level = builder.open()
    assert names(level) == ["Tree", "Tree.001"]
    assert (level.status().triangles, level.status().bounds[1]) == (24, [10.5, 0.5, 5])


def test_each_scattered_copy_is_an_object_with_its_own_pose(builder):
    mesh = builder.cuboid((1, 2, 6), "Pine")
    builder.scatter("Pines", mesh, [(0, 0, 0), (10, 20, 1)], yaws=[0, 30], scales=[1, 2])
    level = builder.open()
    second = level.expand(level.find("pine").matches[1]["handle"])
    assert second.yaw == pytest.approx(30, abs=1e-3)
    assert second.size == pytest.approx([2, 4, 12], abs=1e-4)
    assert second.position == pytest.approx([10, 20, 7])
    assert (second.native["id"], second.native["pivot"]) == ("nodes/0[1]", [10, 1, -20])
    assert level.describe_region().asset_classes == ["Foliage"]


def test_what_cannot_be_measured_is_reported_and_the_rest_is_loaded(builder):
    builder.put("Sound")
    builder.put("Gone", scale=0)
    builder.put("Decal", (0, 0, 5), scale=(1, 1, 0))
    torn = box((1, 1, 1), (9, 0, 0))
    torn.positions[0] = np.nan
    builder.node("Torn", builder.mesh("Torn", [torn]))
    builder._file.tables["accessors"][-2] |= {"min": [0] * 3, "max": [1] * 3}
    level = builder.open()
    assert names(level) == ["Decal", "Sound", "Torn"]
    assert {(each["name"], each["kind"]) for each in level.status().skipped} == {
        ("Torn", "geometry"),
        ("Gone", "feature"),
    }
    assert level.capture_view("0,0,9", "0,0,0", fov=2, size="1x1").objects[0]["name"] == "Decal"


def test_an_unreal_export_gives_positions_in_unreals_own_frame(tmp_path):
    path = tmp_path / "map.usda"
    path.write_text(
        """#usda 1.0
(metersPerUnit = 0.01
 upAxis = "Z")
def Xform "Root" (assetInfo = {dictionary unreal = {string engineVersion = "5.4.1"}}) {
    def Cube "Block" {
        double size = 100
        double3 xformOp:translate = (100, 200, 50)
        uniform token[] xformOpOrder = ["xformOp:translate"]
    }
}"""
    )
    level = levelsense.open(path)
    block = level.expand("Block")
    assert (block.position, block.native["position"]) == ([1, 2, 0.5], [100, -200, 50])
    assert level.find("block", region="native:100,-200,50", radius=0.1).total == 1
    assert level.find("block", region="native:100,200,50", radius=0.1).total == 0
