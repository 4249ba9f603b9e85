"""Saves a level as a snapshot, which reads back as the same level."""

import io
import shutil
import time
import uuid
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec.structs import asdict
from PIL import Image

from levelsense.arrays import group_rows
from levelsense.editors.shared import records
from levelsense.editors.shared.files import DOCUMENT, patiently, write_atomically
from levelsense.editors.shared.records import About, Blob, Item, Node, encode
from levelsense.editors.shared.snapshot import document
from levelsense.editors.shared.store import Store
from levelsense.errors import ArgumentError, LevelError
from levelsense.formats.packing import FARTHEST
from levelsense.formats.snapshot.blobs import BlobError, Blobs
from levelsense.formats.snapshot.document import Document
from levelsense.formats.snapshot.library import TEXTURE_FIELDS
from levelsense.formats.snapshot.parts import FLAGS
from levelsense.formats.source import Source, Use
from levelsense.scene.records import Material, Texture
from levelsense.settings import LevelSettings


def check_is_free(output: Path) -> None:
    is_empty_folder = output.is_dir() and not any(output.iterdir())
    if output.is_symlink() or (output.exists() and not is_empty_folder):
        raise ArgumentError(f"{output} exists, and a snapshot never overwrites; give a new name")


def save(output: Path, settings: LevelSettings, fill: Callable[[Store], Document]) -> None:
    """It is made beside `output` and then renamed, so it is there whole or not at all."""
    partial = output.parent / f".{uuid.uuid4().hex[:12]}.partial"
    try:
        check_is_free(output)
        saved = fill(Store(partial))
        text = document(
            replace(saved.about, file=""),
            {key: encode(saved.items[key]) for key in sorted(saved.items)},
            time=saved.time,
            unknown=saved.unknown,
            materials=saved.materials,
            unit=settings.unit or saved.unit,
            north=settings.north or saved.north,
        )
        write_atomically(partial / DOCUMENT, [text])
        check_is_free(output)
        with suppress(FileNotFoundError):
            output.rmdir()
        patiently(lambda: partial.rename(output), tries=2000)  # it may be hours of work
    except OSError as error:
        raise ArgumentError(f"cannot write {output}: {error.strerror}") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def copy(original: Document, folder: Path, store: Store) -> Document:
    """From another snapshot or from a bridge, with only the blobs that are in use."""
    blobs, nodes = Blobs(folder), [n for item in original.items.values() for n in item.nodes]
    materials = {*original.materials, *(each for node in nodes for each in node.materials if each)}
    names = {each for n in nodes for each in (n.mesh, n.copies, n.copy_numbers, *n.colliders)}
    names |= {node.terrain.grid for node in nodes if node.terrain}
    pictures = set[Blob]()
    try:
        for material in map(blobs.material, materials):
            textures = (getattr(material, field) for field in TEXTURE_FIELDS)
            pictures |= {each.picture for each in textures if each}
        names |= {each for each in pictures if _is_picture(data := blobs.data(each)) or not data}
        for name in filter(None, names | materials):
            store.put(blobs.data(name))
    except BlobError as error:
        raise LevelError(f"cannot copy {folder}: {error}; export the level again") from error
    return original


def convert(source: Source, name: str, store: Store) -> Document:
    """One item holds every node, in the file's own order."""
    pictures = cache(lambda index: _texture(source.textures[index], store))
    materials = [
        store.material(_material(each, number, pictures))
        for number, each in enumerate(source.materials)
    ]
    nodes = _nodes(source)
    _place(source, nodes, materials, store)
    lost = tuple(records.Skipped(**asdict(each)) for each in source.skipped)
    return Document(
        about=About(
            source.name or name,
            source.format,
            source.unit,
            source.generator,
            up=source.up,
            left_handed=source.is_left_handed,
            literal=source.is_literal,
        ),
        items={"level": Item(nodes, lost)},
        time=time.time(),
        materials=materials,
        unit=source.set_unit,
        north=source.north,
    )


def _nodes(source: Source) -> list[Node]:
    nodes, fixtures = source.nodes, defaultdict(list)
    for each in source.fixtures:
        fields = asdict(each)
        fixtures[fields.pop("node")].append(records.Fixture(**fields))
    transforms = np.nan_to_num(nodes.transforms).clip(-FARTHEST, FARTHEST).reshape(-1, 12)
    extras = msgspec.json.decode(msgspec.json.encode(nodes.extras))  # JSON has no NaN
    columns = zip(nodes.parents.tolist(), nodes.roles.tolist(), transforms.tolist(), strict=True)
    return [
        Node(
            nodes.ids[row],
            nodes.names[row],
            tuple(transform),
            None if parent < 0 else parent,
            extras=extras.get(str(row)),
            asset=nodes.assets.get(row),
            fixtures=tuple(fixtures.get(row, ())),
            skeleton=nodes.ids[nodes.skeletons[row]] if row in nodes.skeletons else "",
            **dict[str, Any]({flag: bool(role & bit) for flag, bit in FLAGS.items()}),
        )
        for row, (parent, role, transform) in enumerate(columns)
    ]


def _place(source: Source, nodes: list[Node], materials: list[Blob], store: Store) -> None:
    @cache
    def stored(index: int) -> Blob:
        mesh = source.meshes[index]
        return store.mesh(
            mesh.positions, mesh.triangles, mesh.slots, mesh.normals, mesh.uvs, mesh.colors
        )

    placements = source.placements
    uses = np.full(len(placements.nodes), Use.BOTH) if placements.uses is None else placements.uses
    for row, every in group_rows(placements.nodes):
        node, first = nodes[row], every[0]
        mesh, palette = int(placements.meshes[first]), placements.palettes[first]
        node.mesh, node.mesh_name = stored(mesh), source.meshes[mesh].name
        node.materials = tuple(materials[each] for each in source.palettes[palette])
        is_own = (placements.meshes[every] == mesh) & (uses[every] == uses[first])
        rows, others = every[is_own], every[~is_own]
        if len(others):
            if (uses[others] != Use.COLLIDES).any():
                raise LevelError(f"{node.name!r} draws several meshes, which no snapshot can hold")
            node.colliders = tuple(map(stored, dict.fromkeys(placements.meshes[others].tolist())))
        if uses[first] == Use.COLLIDES:
            node.mesh, node.colliders = None, (stored(mesh), *node.colliders)
        node.passable = bool(uses[first] == Use.DRAWN) and not node.colliders
        transforms, numbers = placements.transforms[rows], placements.copies[rows]
        if numbers[0] >= 0 or len(rows) > 1 or tuple(transforms.ravel().tolist()) != node.transform:
            node.copies = store.copies(transforms)
            if (numbers != np.arange(len(rows))).any():
                node.copy_numbers = store.copy_numbers(numbers)


def _material(
    material: Material, number: int, pictures: Callable[[int], records.Texture]
) -> records.Material:
    fields = asdict(material)
    for field in TEXTURE_FIELDS:
        fields[field] = None if fields[field] is None else pictures(fields[field])
    return records.Material(**fields, number=number)


def _texture(texture: Texture, store: Store) -> records.Texture:
    data = b"" if texture.data is None else texture.data.tobytes()
    if texture.data is None and texture.path:
        with suppress(OSError, ValueError):
            data = Path(texture.path).read_bytes()
    picture = store.put(data if _is_picture(data) else b"")
    return records.Texture(picture, texture.name, texture.wrap)


def _is_picture(data: bytes) -> bool:
    """A level can name any file as a texture. What is no picture must not get into a snapshot."""
    with suppress(OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP", "TGA", "BMP", "TIFF"]).close()
        return True
    return False
