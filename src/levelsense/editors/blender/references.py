"""Settles every file that loaded data names, before Blender evaluates any of it."""

import json
import os
import re
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import bpy

from ..shared.reach import OUT_OF_REACH, Reach
from ..shared.records import Skipped
from .paths import NOT_RELATIVE, is_relative, locate
from .pictures import NO_VIDEO, checked

# Any bytes may pass for vertices. USD is left out, since it names further files.
_SUFFIXES = {
    *(".abc", ".btx", ".mdd", ".pc2", ".vdb"),
    *(".otc", ".otf", ".pfb", ".ttc", ".ttf", ".woff", ".woff2"),
}
_DEEPEST = 5


class References:
    def __init__(self, scratch: Path) -> None:
        self.files: list[Path] = []
        self.skipped: list[Skipped] = []
        self._nowhere = str(scratch / "nothing")

    def settle(self, folder_of: Callable[[Any], Path]) -> None:
        """`folder_of` gives the folder that a block's relative paths start from."""
        data = bpy.data
        for tree in data.node_groups:
            for node in [e for e in tree.nodes if e.bl_idname.startswith("GeometryNodeImport")]:
                reason = "nodes that import a file are not run; apply the modifier, or bake it"
                self._skip(f"{tree.name}: {node.name}", reason)
                tree.nodes.remove(node)  # a driver could unmute it
        for scene in data.scenes:
            scene.sequence_editor_clear()
        # A video's decoder follows playlists, and draws text files.
        for medium in *data.sounds, *data.movieclips:
            medium.filepath = self._nowhere
        for picture in data.images:
            self._picture(picture, folder_of(picture))
        owners = [*data.fonts, *data.volumes, *data.cache_files]
        owners += [each.rigidbody_world for each in data.scenes if each.rigidbody_world]
        owners += [each for thing in data.objects for each in thing.modifiers]
        found = [each for owner in owners for each in _paths(owner)]  # some by two routes
        for holder, field in {(e[0].as_pointer(), e[1].identifier): e for e in found}.values():
            self._file(holder, field, folder_of(holder.id_data))

    def _picture(self, picture: Any, folder: Path) -> None:
        """Only what decodes as a picture gets any further."""
        if not (written := picture.filepath_raw):
            return
        path = Path(self._nowhere) if picture.source == "MOVIE" else locate(written, folder)
        reach = Reach(folder)
        is_barred = (picture.source == "TILED" or os.path.exists(path)) and not reach.holds(path)  # noqa: PTH110
        self.files += reach.grants
        path = Path(self._nowhere) if is_barred else path
        picture.filepath_raw = str(path)
        checked.add(picture.session_uid)
        if picture.packed_file or picture.source == "GENERATED":
            return
        self.files.append(path)
        if not os.path.exists(path) and picture.source != "TILED":  # noqa: PTH110
            reason = "the file is missing" if is_relative(written) else NOT_RELATIVE
            reason = NO_VIDEO if picture.source == "MOVIE" else reason
            reason = f"it {OUT_OF_REACH}" if is_barred else reason
            users = bpy.data.user_map(subset=[picture])[picture]
            if any(isinstance(e, bpy.types.Texture | bpy.types.GeometryNodeTree) for e in users):
                self._skip(written, reason)
            elif users and (
                is_barred or not is_relative(written)
            ):  # a material reports its own loss
                self.skipped.append(Skipped("feature", written, reason))

    def _file(self, holder: Any, field: Any, folder: Path) -> None:
        written = getattr(holder, field.identifier)
        if written in ("", "<builtin>"):
            return
        path, is_folder = locate(written, folder), field.subtype == "DIR_PATH"
        if isinstance(holder, bpy.types.FluidDomainSettings):
            reason = "fluids are not read, since Blender may rewrite their cache; apply it"
        elif not is_folder and {path.suffix.lower(), path.resolve().suffix.lower()} - _SUFFIXES:
            reason = "it is not a font, a volume, or an Alembic, MDD or PC2 cache"
        elif is_folder and not _is_sound_bake(path):
            reason = "this bake is damaged, or names files that are not its own; bake it again"
        elif is_relative(written) and is_folder:  # made only when something is baked
            reason = ""
        else:
            self.files.append(path)
            lack = "the file is missing" if is_relative(written) else NOT_RELATIVE
            reason = "" if os.path.exists(path) else lack  # noqa: PTH110
        setattr(holder, field.identifier, self._nowhere if reason else str(path))
        is_idle = getattr(holder, "packed_file", None) or not holder.id_data.users
        is_idle = is_idle or (isinstance(holder, bpy.types.OceanModifier) and not holder.is_cached)
        if reason and not is_idle:
            self._skip(written, reason)

    def _skip(self, name: str, reason: str) -> None:
        if (loss := Skipped("geometry", name, reason)) not in self.skipped:
            self.skipped.append(loss)


def _is_sound_bake(folder: Path) -> bool:
    """A bake of geometry nodes names the files whose bytes it takes."""
    for table in *folder.glob("meta/*"), *folder.glob("*/meta/*"):
        records: list[list[tuple[str, Any]]] = []
        try:
            json.loads(table.read_bytes(), object_pairs_hook=records.append)
        except (OSError, ValueError):
            return False
        slices = [each for each in records if "start" in dict(each)]
        for name in {str(value) for each in slices for key, value in each if key == "name"}:
            if not re.fullmatch(r"[\w.-]+", name):
                return False
            if (table.parent.with_name("blobs") / name).resolve().suffix != ".blob":
                return False
    return True


def _paths(owner: Any, depth: int = _DEEPEST) -> Iterator[tuple[Any, Any]]:
    """Each property at or below `owner` that Blender declares to be a path, and its holder."""
    for field in _routes(owner.bl_rna, depth):
        if field.type == "STRING":
            yield owner, field
        elif value := getattr(owner, field.identifier):
            for each in value if field.type == "COLLECTION" else [value]:
                yield from _paths(each, depth - 1)


@cache
def _routes(kind: Any, depth: int) -> list[Any]:
    return [
        field
        for field in kind.properties
        if field.identifier not in ("rna_type", *bpy.types.ID.bl_rna.properties.keys())
        if (field.subtype in ("FILE_PATH", "DIR_PATH") and not field.is_readonly)
        or (
            depth
            and field.type in ("POINTER", "COLLECTION")
            and "library" not in field.fixed_type.properties  # another block has its own turn
            and _routes(field.fixed_type, depth - 1)
        )
    ]
