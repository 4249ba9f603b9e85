"""Works out what one item adds to a level, in a form that is quick to join with the others."""

from dataclasses import asdict
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from levelsense.arrays import Array, transform_box
from levelsense.editors.shared.records import Item, Node
from levelsense.formats.limits import check_limit
from levelsense.formats.snapshot.blobs import BlobError, Blobs
from levelsense.formats.snapshot.library import Library, Model
from levelsense.formats.source import Role, SourceAsset, Use
from levelsense.scene.records import Fixture, Skipped

FLAGS = {each.name.lower(): int(each) for each in Role if each.name}


class Run(NamedTuple):
    """The placements of one mesh by one node."""

    mesh: int
    palette: tuple[str, ...]
    use: int
    transforms: bytes | Array  # float64, twelve for each
    numbers: Array | None  # None for one placement that is no copy


class Part(NamedTuple):
    """A node. Its fixtures and losses do not have its row yet."""

    id: str
    name: str
    parent: int | str | None  # how many nodes back, or an id
    folder: str
    transform: bytes
    role: int
    asset: SourceAsset | None
    extras: Any
    runs: list[Run]
    fixtures: list[Fixture]
    skipped: list[Skipped]
    coarse: Array | None  # its bounds, if it is terrain that can be refined
    skeleton: str = ""


class Parts:
    def __init__(self, blobs: Blobs, library: Library) -> None:
        self._blobs, self._library = blobs, library
        self._copies = cache(blobs.copies)
        self.placements = 0

    def of(self, item: Item) -> tuple[list[Part], list[Skipped]]:
        """Its nodes, and the losses that belong to none of them."""
        parts, lost = (
            [self._part(row, node) for row, node in enumerate(item.nodes)],
            list[Skipped](),
        )
        for each in item.skipped:
            loss = Skipped(kind=each.kind, name=each.name, reason=each.reason)
            is_of_node = each.node is not None and 0 <= each.node < len(parts)
            (parts[each.node or 0].skipped if is_of_node else lost).append(loss)
        return parts, lost

    def _part(self, row: int, node: Node) -> Part:
        transform, skipped = np.array(node.transform).tobytes(), []
        try:
            runs = self._runs(node, transform)
        except BlobError as error:
            runs, skipped = [], [Skipped(kind="geometry", name=node.name, reason=str(error))]
        role = sum(bit for flag, bit in FLAGS.items() if getattr(node, flag))
        if runs and runs[0].use == Use.COLLIDES:
            role |= Role.COLLIDER
        coarse = None
        if runs and node.terrain and node.terrain.coarse:
            coarse = transform_box(
                np.reshape(node.transform, (3, 4)), self._library.meshes[runs[0].mesh].box
            )
        parent = node.parent
        if isinstance(parent, int):
            parent = row - parent if 0 <= parent < row else None
        return Part(
            node.id,
            node.name,
            parent,
            node.folder,
            transform,
            role,
            node.asset and SourceAsset(*node.asset),
            _extras(node),
            runs,
            [Fixture(node=-1, **asdict(each)) for each in node.fixtures],
            skipped,
            coarse,
            node.skeleton,
        )

    def _runs(self, node: Node, transform: bytes) -> list[Run]:
        shapes = [] if node.passable else [self._library.collider(each) for each in node.colliders]
        models: list[tuple[Model, Use]] = [(each, Use.COLLIDES) for each in shapes if each]
        has_mesh = (node.mesh or node.terrain) and not (node.collider and models)
        if has_mesh and (drawn := self._library.drawn(node)):
            is_only_drawn = models or (node.passable and not node.collider)
            models.insert(0, (drawn, Use.DRAWN if is_only_drawn else Use.BOTH))
        if not models:
            return []
        # Counted before they are read, since many nodes can name one large blob.
        count = self._blobs.size(node.copies) // 96 if node.copies else 1
        self.placements += count * len(models)
        check_limit("placements", self.placements)
        transforms, numbers = self._copies(node.copies) if node.copies else transform, None
        if node.copies and node.copy_numbers:
            numbers = self._blobs.copy_numbers(node.copy_numbers, count)
        elif node.copies:
            numbers = np.arange(count, dtype=np.int32)
        return [Run(*model, int(use), transforms, numbers) for model, use in models if count]


def _extras(node: Node) -> Any:
    stated = {"class": node.type, "tags": list(node.tags)}
    if not (stated := {key: value for key, value in stated.items() if value}):
        return node.extras
    is_table = node.extras is None or isinstance(node.extras, dict)
    return stated | ((node.extras or {}) if is_table else {"extras": node.extras})
