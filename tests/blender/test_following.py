"""The mirror follows what the user does in a real Blender."""

import signal
import sys
import textwrap

import pytest

from levelsense.level.mirror import Mirror
from tests.blender.running import Running, assert_same_boxes, feet

YARD = """
    props = collection("Props")
    box("Crate", (2, 0, 0), into=props)
    box("Lid", (0, 0, 1), (1, 1, 0.1), parent=the("Crate"), into=props)
    put("Twin", the("Crate").data, (5, 0, 0))
    bpy.ops.ed.undo_push()
"""
AS_BUILT = {"Crate": [(2, 0, 0)], "Lid": [(2, 0, 1)], "Twin": [(5, 0, 0)]}
GONE = {"Crate": None, "Lid": None}
LOWER = "for each in the('Crate').data.vertices: each.co.z -= 1"
LOWERED = {"Crate": [(2, 0, -1)], "Twin": [(5, 0, -1)]}
EDITS = {
    "move": ("the('Crate').location.y = 3", {"Crate": [(2, 3, 0)], "Lid": [(2, 3, 1)]}),
    "add": ("box('Barrel', (0, 7, 0))", {"Barrel": [(0, 7, 0)]}),
    "delete": ("bpy.data.objects.remove(the('Twin'))", {"Twin": None}),
    "rename": ("the('Crate').name = '箱 1'", {"Crate": None, "箱 1": [(2, 0, 0)]}),
    "swap names": (
        "a, b = the('Crate'), the('Twin'); a.name = 'x'; b.name = 'Crate'; a.name = 'Twin'",
        {"Crate": [(5, 0, 0)], "Twin": [(2, 0, 0)]},
    ),
    "edit a shared mesh": (LOWER, LOWERED),
    "swap a mesh": (
        "the('Twin').data = mesh('m', [(0,0,2), (2,0,2), (0,2,2)], [(0,1,2)])",
        {"Twin": [(6, 1, 2)]},
    ),
    "add a modifier": ("the('Twin').modifiers.new('', 'ARRAY').count = 3", {"Twin": [(6, 0, 0)]}),
    "disable in renders": ("the('Twin').hide_render = True", {"Twin": None}),
    "disable in viewports": ("the('Twin').hide_viewport = True", {"Twin": None}),
    "disable a collection": ("bpy.data.collections['Props'].hide_render = True", GONE),
    "exclude": ("bpy.context.view_layer.layer_collection.children[0].exclude = True", GONE),
    "hide by the eye": (
        "the('Twin').hide_set(True); the('Twin').location.x = 6",
        {"Twin": [(6, 0, 0)]},
    ),
}


@pytest.mark.parametrize("edit", EDITS)
def test_the_next_answer_has_an_edit_its_undo_and_its_redo(blender, now, edit):
    code, changes = EDITS[edit]
    edited = {name: places for name, places in (AS_BUILT | changes).items() if places}
    blender(YARD)
    assert feet(now()) == AS_BUILT
    blender(f"{code}\nbpy.ops.ed.undo_push()")
    assert feet(now()) == edited
    blender("bpy.ops.ed.undo()")
    assert feet(now()) == AS_BUILT
    blender("bpy.ops.ed.redo()")
    assert feet(now()) == edited


@pytest.mark.parametrize("seed", range(3))
def test_after_random_edits_the_mirror_holds_what_blender_draws(blender, now, seed):
    blender(f"import fidget; fidget.begin({seed})")
    for step in range(20):
        assert_same_boxes(now().instances.bounds, blender("fidget.drawn()"))
        print(blender(f"[fidget.fidget() for _ in range({1 + step % 3})]"))


def test_a_mesh_is_followed_in_edit_mode(blender, now):
    blender(YARD + "    bpy.context.view_layer.objects.active = the('Crate')")
    now()
    blender("""
        import bmesh
        bpy.ops.object.mode_set(mode="EDIT")
        for each in bmesh.from_edit_mesh(the("Crate").data).verts:
            each.co.z -= 1
        bmesh.update_edit_mesh(the("Crate").data)
    """)
    assert feet(now()) == AS_BUILT | LOWERED
    blender("bpy.ops.object.mode_set(mode='OBJECT')")
    assert feet(now()) == AS_BUILT | LOWERED


def test_a_change_of_frame_moves_what_is_animated_and_poses_what_is_rigged(blender, now):
    blender("""
        cart, bone = box("Cart"), rig(box("Guard", (0, 5, 0), (1, 1, 2)))
        for frame, x, angle in (1, 0, 0), (20, 8, 1.5707964):
            cart.location.x, bone.rotation_euler.x = x, angle
            cart.keyframe_insert("location", frame=frame)
            bone.keyframe_insert("rotation_euler", frame=frame)
        bpy.context.scene.frame_set(1)
    """)
    assert feet(now()) == {"Cart": [(0, 0, 0)], "Guard": [(0, 5, 0)]}
    blender("bpy.context.scene.frame_set(20)")
    assert feet(now()) == {"Cart": [(8, 0, 0)], "Guard": [(0, 4, -0.5)]}
    assert "Spine" in now().nodes.names


def test_instances_follow_what_they_show(blender, now):
    blender("""
        kit = collection("Kit", linked=False)
        box("Post", into=kit)
        outer = collection("Outer", linked=False)
        instance("Inner", kit, into=outer)
        instance("Gate", outer, (10, 0, 0))
        scatter("Field", box("Rock", hide_render=True), [(0, 5, 0), (0, 9, 0)], As_Instance=True)
    """)
    assert feet(now()) == {"Gate": [(10, 0, 0)], "Rock": [(0, 5, 0), (0, 9, 0)]}
    for code, gate, rocks in [
        ("the('Post').location.y = 2", (10, 2, 0), [(0, 5, 0), (0, 9, 0)]),
        ("box('Beam', (0, 4, 0), into=kit)", (10, 3, 0), [(0, 5, 0), (0, 9, 0)]),
        ("bpy.data.objects.remove(the('Post'))", (10, 4, 0), [(0, 5, 0), (0, 9, 0)]),
        ("the('Gate').location.z = 1", (10, 4, 1), [(0, 5, 0), (0, 9, 0)]),
        ("the('Field').data.vertices[0].co.x = 1", (10, 4, 1), [(0, 9, 0), (1, 5, 0)]),
        ("for e in the('Rock').data.vertices: e.co.z += 2", (10, 4, 1), [(0, 9, 2), (1, 5, 2)]),
        ("for e in the('Beam').data.vertices: e.co.z += 2", (10, 4, 3), [(0, 9, 2), (1, 5, 2)]),
    ]:
        blender(code)
        assert feet(now()) == {"Gate": [gate], "Rock": rocks}, code


def test_instances_that_the_eye_hides_are_not_passed_off_as_absent(blender, level):
    blender("box('Post', into=(kit := collection('Kit', linked=False))); instance('Gate', kit)")
    blender("box('Ground', (0, 0, -1))")
    assert level.status()["objects"] == 2
    blender("the('Gate').hide_set(True)")
    assert [(e["kind"], e["name"]) for e in level.status()["skipped"]] == [("geometry", "Gate")]
    blender("the('Gate').hide_set(False)")
    assert (level.status()["objects"], level.status()["skipped"]) == (2, [])


def test_materials_lights_and_the_unit_are_followed(blender, now):
    blender("""
        wood = paint(box("Crate", (2, 0, 0)), "Wood", Base_Color=(1, 0, 0, 1))
        lamp = put("Lamp", bpy.data.lights.new("Lamp", "POINT")).data
    """)
    before = now().fixtures[0].intensity
    blender("wood.node_tree.nodes['Principled BSDF'].inputs[0].default_value = (0, 1, 0, 1)")
    assert [each.color for each in now().materials] == [(0, 1, 0)]
    blender("paint(the('Crate'), 'Tin'); the('Crate').data.materials.pop(index=0)")
    assert [each.name for each in now().materials] == ["Tin"]
    blender("lamp.energy *= 2")
    assert now().fixtures[0].intensity == pytest.approx(2 * before)
    blender("bpy.context.scene.unit_settings.scale_length = 0.01")
    assert feet(now()) == {"Crate": [(0.02, 0, 0)]}


def test_a_collider_that_is_disabled_is_followed_too(blender, now):
    blender("box('Crate'); box('UCX_Crate', hide_viewport=True, parent=the('Crate'))")
    now()
    for code, x in ("the('Crate').location.x = 3", 3), ("the('UCX_Crate').location.x = 0.25", 3.25):
        blender(code)
        assert now().instances.bounds[:, :, 0].mean(axis=1).tolist() == [3, x]


def test_another_file_or_scene_is_another_level(blender, now, tmp_path):
    blender(f"{YARD}    save({str(tmp_path / 'yard.blend')!r}); the('Twin').location.x = 9")
    assert feet(now())["Twin"] == [(9, 0, 0)]
    for _ in range(2):
        blender(f"bpy.ops.wm.open_mainfile(filepath={str(tmp_path / 'yard.blend')!r})")
        assert feet(now()) == AS_BUILT
        blender("the('Twin').location.x = 7")
        assert feet(now())["Twin"] == [(7, 0, 0)]
    blender("""
        other = bpy.context.window_manager.windows[0].scene = bpy.data.scenes.new("Cellar")
        box("Cask", into=other.collection)
    """)
    assert feet(now()) == {"Cask": [(0, 0, 0)]}


def test_an_edit_among_many_objects_exports_only_its_own(blender, now):
    blender("""
        crate = box("Crate")
        for each in range(300):
            put(f"Crate.{each}", crate.data, (2 * each + 2, 0, 0))
    """)
    now()
    adapter = "add_on.blender.addon.adapter"
    blender(f"""
        asked, fingerprint = [], {adapter}.fingerprint
        {adapter}.fingerprint = lambda key: asked.append(key) or fingerprint(key)
    """)
    for code, key, count in [
        ("the('Crate.7').location.y = 3", "Crate.7", 301),
        ("put('New', crate.data, (0, 9, 0))", "New", 302),
        ("bpy.data.objects.remove(the('Crate.8'))", "Crate.8", 301),
    ]:
        blender(f"asked.clear(); {code}")
        assert len(now().objects) == count
        assert set(blender("asked")) == {key, "/world"}
    blender(f"del {adapter}.fingerprint")


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no SIGKILL")
@pytest.mark.parametrize("victim", ["blobs", "snapshot.json"])
def test_blender_killed_in_the_middle_of_a_write_corrupts_nothing(
    python, tmp_path, monkeypatch, victim
):
    monkeypatch.setenv("LEVELSENSE_EDITORS", str(tmp_path))
    mirror = Mirror("blender")
    with Running(python) as doomed:
        doomed("clear()\n" + textwrap.dedent(YARD))
        assert feet(mirror.revision().scene) == AS_BUILT
        doomed(f"""
            import os, pathlib, signal
            def replace(partial, path, real=pathlib.Path.replace):
                if {victim!r} in path.parts:
                    os.truncate(partial, partial.stat().st_size // 2)
                    os.kill(os.getpid(), signal.SIGKILL)
                return real(partial, path)
            pathlib.Path.replace = replace
            box("Barrel", (0, 7, 0), (1, 2, 3))
            add_on.blender.addon._server._saved = 0
        """)
        mirror.revision()
        assert doomed.process.wait(60) == -signal.SIGKILL
    assert list(tmp_path.rglob("*.partial"))
    with_barrel = AS_BUILT | {"Barrel": [(0, 7, 0)]}
    assert mirror.revision().staleness
    assert feet(mirror.revision().scene) in (AS_BUILT, with_barrel)
    with Running(python) as reborn:
        reborn("clear()\n" + textwrap.dedent(YARD) + "box('Barrel', (0, 7, 0), (1, 2, 3))")
        level = mirror.revision()
        assert (feet(level.scene), level.scene.skipped) == (with_barrel, [])
        assert not level.staleness
