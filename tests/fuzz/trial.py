"""The child process: loads each level that it is given, asks it questions, and says how it went."""

import json
import os
import re
import sys
import traceback
import warnings
from contextlib import suppress

import numpy as np

import levelsense
from levelsense.errors import ArgumentError, LevelError
from levelsense.level import quiet

quiet.QUIET_SECONDS = 0.0  # each level has just been written

QUESTIONS = [
    ("status", {}),
    ("describe_region", {"lod": 1}),
    ("describe_region", {"lod": 0, "channels": "instances, lights, volumes, style"}),
    ("find", {"what": "*"}),
    ("audit", {}),
    ("capture_view", {"eye": "14,-9,7", "look_at": "0,0,1", "size": "64x64"}),
    ("find_opening", {}),
]
NOT_A_NUMBER = re.compile(r"(?<=[=,(~ ])-?(?:nan|inf)\b")


def check_scene(scene):
    """What the kernels rely on, since they check no bounds."""
    meshes, instances, objects = scene.meshes, scene.instances, scene.objects
    slots = np.maximum.reduceat(meshes.slots, meshes.triangle_starts[:-1])
    textures = [
        getattr(each, f"{use}_texture")
        for each in scene.materials
        for use in ("color", "emissive", "opacity", "layer")
    ]
    for name, (indices, least, count) in {
        "triangles": (meshes.triangles, 0, len(meshes.positions)),
        "meshes": (instances.meshes, 0, len(meshes.areas)),
        "objects": (instances.objects, -1, len(objects)),
        "nodes": (instances.nodes, 0, len(scene.nodes.names)),
        "slots": (meshes.slots, 0, np.inf),
        "palettes": (instances.palettes + slots[instances.meshes], 0, len(scene.slot_materials)),
        "materials": (scene.slot_materials, 0, len(scene.materials)),
        "textures": (np.array([e for e in textures if e is not None]), 0, len(scene.textures)),
        "channels": (np.array([each.opacity_channel for each in scene.materials]), 0, 4),
        "assets": (objects.assets, 0, len(scene.assets)),
        "parents": (scene.nodes.parents, -1, np.arange(len(scene.nodes.names))),
    }.items():
        assert ((least <= indices) & (indices < count)).all(), f"{name} are out of range"
    for table in meshes, instances, objects, scene.nodes:
        for name in table.__struct_fields__:
            if isinstance(column := getattr(table, name), np.ndarray):
                assert np.isfinite(column).all(), f"{name} are not finite"


def examine(path, asks):
    print("open", file=sys.stderr, flush=True)
    level = levelsense.open(path)
    scene = level.mirror.revision().scene
    check_scene(scene)
    said = []
    played = [("describe_region", {"time": "0.5"})] * bool(scene.clips)
    for tool, arguments in QUESTIONS + played if asks else QUESTIONS[:1]:
        print(tool, file=sys.stderr, flush=True)  # so that a hang has a name
        with suppress(ArgumentError):  # such as an eye inside a solid
            answer = getattr(level, tool)(**arguments)
            json.dumps(answer, allow_nan=False)
            own_words = re.sub(r'"(?:[^"\\]|\\.)*"', "", answer.text)
            assert not NOT_A_NUMBER.search(own_words), f"{tool} says what is not a number"
            said.append(answer.text)
    return {
        "outcome": "answered",
        "objects": len(scene.objects),
        "skipped": [f"{each.kind} {each.name}: {each.reason}" for each in scene.skipped[:20]],
        "text": "\n".join(said),
    }


def verdict(path, asks):
    try:
        return examine(path, asks)
    except LevelError as error:
        return {"outcome": "refused", "text": str(error)}
    except Exception as error:
        ours = [e for e in traceback.extract_tb(error.__traceback__) if "levelsense" in e.filename]
        where = [f"{os.path.relpath(each.filename)}:{each.lineno}" for each in ours[:-3:-1]]
        return {"outcome": "fault", "text": f"{where} {repr(error)[-260:]}"}


if __name__ == "__main__":
    warnings.simplefilter("error", RuntimeWarning)
    warnings.simplefilter("error", UserWarning)
    for line in sys.stdin:
        print(json.dumps(verdict(*json.loads(line))), flush=True)
