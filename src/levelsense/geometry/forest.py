"""Which instances a world has, and the trees that hold them.

It never changes. An edit returns another that shares the large tree, hides the rows that went
stale, and keeps the changed instances in a small tree of its own.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from levelsense.arrays import Array
from levelsense.geometry.trees import Instances, InstanceTree, MeshTrees, build_instance_tree

_NONE = np.empty(0, np.int32)
_MOST_EDITS = 4096  # past this, one tree of everything is quicker than two


class _Part(NamedTuple):
    tree: InstanceTree
    instances: Instances


@dataclass(frozen=True)
class Forest:
    meshes: MeshTrees
    parts: tuple[_Part, ...]  # the large tree, then the small one if there were edits
    next_id: int
    stale: Array = field(default_factory=lambda: _NONE)  # sorted ids, hidden in the large tree

    @classmethod
    def of(cls, meshes: MeshTrees, instances: Instances, tree: InstanceTree | None = None) -> Self:
        """A world whose instances are known by their rows."""
        part = _Part(tree or build_instance_tree(meshes, instances), instances)
        return cls(meshes, (part,), len(instances.meshes))

    def instances(self, ids: ArrayLike) -> Instances:
        """A copy of these instances as they now stand. KeyError if one is not in the world."""
        wanted = kernel_rows(ids, np.int32)
        if self._is_unedited and (wanted.view(np.uint32) < self.next_id).all():
            return self.parts[0].instances.take(wanted)
        result = Instances(
            *(np.empty((len(wanted), *c.shape[1:]), c.dtype) for c in self.parts[0].instances)
        )
        missing = np.ones(len(wanted), bool)
        for (tree, placed), hidden in self._searches():
            rows = np.searchsorted(tree.ids, wanted)
            here = (rows < len(tree.ids)) & ~np.isin(wanted, hidden)
            here[here] = tree.ids[rows[here]] == wanted[here]
            for column, values in zip(result, placed.take(rows[here]), strict=True):
                column[here] = values
            missing &= ~here
        if missing.any():
            raise KeyError(f"no instance {wanted[missing][0]}")
        return result

    def moved(
        self, ids: ArrayLike, transforms: Array, bounds: Array, meshes: Array | None = None
    ) -> Self:
        """The world with these instances at new transforms (N, 3, 4), inside new bounds."""
        changed = self.instances(ids)._replace(transforms=transforms, bounds=bounds)
        changed = changed if meshes is None else changed._replace(meshes=meshes)
        return self._edited(kernel_rows(ids, np.int32), kernel_rows(ids, np.int32), changed)

    def inserted(self, instances: Instances) -> tuple[Self, Array]:
        """The world with more instances, and their ids. An id is never used twice."""
        ids = np.arange(len(instances.meshes), dtype=np.int32) + np.int32(self.next_id)
        return replace(self._edited(_NONE, ids, instances), next_id=self.next_id + len(ids)), ids

    def deleted(self, ids: ArrayLike) -> Self:
        return self._edited(kernel_rows(ids, np.int32), _NONE, self.instances(ids).take(_NONE))

    @property
    def _is_unedited(self) -> bool:
        return len(self.parts) == 1 and len(self.parts[0].tree.ids) == self.next_id

    def _edited(self, gone: Array, ids: Array, instances: Instances) -> Self:
        stale = np.union1d(self.stale, gone)
        kept, merged = self.parts[:1], [(part, gone) for part in self.parts[1:]]
        if len(stale) + len(ids) + sum(len(part.tree.ids) for part, _ in merged) > _MOST_EDITS:
            kept, merged, stale = (), [(self.parts[0], stale), *merged], _NONE
        for part, hidden in merged:
            rows = np.flatnonzero(~np.isin(part.tree.ids, hidden))
            ids = np.concatenate([ids, part.tree.ids[rows]])
            columns = zip(instances, part.instances.take(rows), strict=True)
            instances = Instances(*map(np.concatenate, columns))
        ids, order = np.unique(ids, return_index=True)
        instances = instances.take(order)
        part = _Part(build_instance_tree(self.meshes, instances, ids), instances)
        return replace(self, parts=(*kept, part), stale=stale)

    def _searches(self, ignore: ArrayLike = ()) -> Iterator[tuple[_Part, Array]]:
        """Each tree, with the sorted ids to pass over in it."""
        ignored = np.sort(kernel_rows(ignore, np.int32))
        hidden = ignored
        if len(self.stale):
            hidden = np.insert(ignored, np.searchsorted(ignored, self.stale), self.stale)
        yield self.parts[0], hidden
        for part in self.parts[1:]:
            yield part, ignored


def kernel_rows(values: ArrayLike, dtype: type, *shape: int) -> Array:
    """The one array layout that kernels are compiled for."""
    rows: Array = np.asarray(values, dtype, order="C")
    return (rows if rows.flags.writeable else rows.copy()).reshape(-1, *shape)
