"""The stages of reading, in order."""

from functools import partial
from pathlib import Path

import numpy as np

from levelsense.errors import LevelError
from levelsense.formats.gltf.accessors import Accessors
from levelsense.formats.gltf.buffers import Buffers
from levelsense.formats.gltf.clips import read_clips
from levelsense.formats.gltf.container import parse, unread_extensions
from levelsense.formats.gltf.files import Files
from levelsense.formats.gltf.fixtures import read_fixtures
from levelsense.formats.gltf.hierarchy import read_hierarchy
from levelsense.formats.gltf.materials import Materials
from levelsense.formats.gltf.meshes import Meshes
from levelsense.formats.gltf.physics import read_colliders, read_triggers
from levelsense.formats.gltf.placements import place_meshes
from levelsense.formats.gltf.player import GltfPlayer
from levelsense.formats.gltf.scenes import choose_scene
from levelsense.formats.gltf.textures import Textures
from levelsense.formats.source import Source
from levelsense.scene.records import Skipped


def read(path: Path, *, scene: str | None = None) -> Source:
    """Read a .gltf or .glb file. `scene` is the name or index of one other than the default."""
    try:
        if path.exists() and not path.is_file():
            raise LevelError("it is not a regular file")
        data = path.read_bytes()
    except OSError as error:
        raise LevelError(f"it cannot be opened: {error.strerror}") from None
    return read_bytes(data, path.parent, scene=scene)


@np.errstate(all="ignore")  # numbers that are not finite are passed on, to be reported by object
def read_bytes(data: bytes, folder: Path | None, *, scene: str | None = None) -> Source:
    """Read a file's contents. The files that it names are looked for from `folder`, if any."""
    document, binary = parse(data)
    skipped = [
        Skipped(kind="feature", name=name, reason="levelsense does not read this glTF extension")
        for name in unread_extensions(document.extensions_used)
    ]
    hierarchy = read_hierarchy(document, choose_scene(document, scene, skipped), skipped)
    files = Files(folder)
    buffers = Buffers(document, binary, files)
    accessors = Accessors(document, buffers)
    textures = Textures(document, buffers, files, skipped)
    materials = Materials(document, textures, skipped)
    meshes = Meshes(document, accessors, materials, skipped)
    colliders = read_colliders(document, hierarchy, meshes, skipped)
    triggers = read_triggers(document, hierarchy, meshes, skipped)
    placements = place_meshes(document, hierarchy, accessors, meshes, colliders)
    clips = read_clips(document, hierarchy.file_nodes, accessors, skipped)
    decoded = document, hierarchy, accessors, meshes, placements, list(clips.values())
    return Source(
        format="glTF",
        generator=document.asset.generator or "",
        up="Y",
        unit=1.0,
        nodes=hierarchy.nodes,
        meshes=meshes.found,
        placements=placements,
        palettes=list(meshes.palettes),
        materials=materials.found,
        textures=textures.detached(),
        fixtures=read_fixtures(document, hierarchy.described) + triggers,
        skipped=list(dict.fromkeys(skipped)),
        files=list(files.asked),
        clips=list(clips),
        player=partial(GltfPlayer, *decoded) if clips else None,
    )
