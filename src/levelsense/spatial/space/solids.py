"""What bounds empty space: colliders where the author made them, and drawn meshes elsewhere."""

from typing import TYPE_CHECKING

import numpy as np

from levelsense.arrays import Array, spread
from levelsense.catalog.natures import Nature, natures_of
from levelsense.level.revision import Revision
from levelsense.scene.columns import Layer
from levelsense.spatial.bodies import Bodies, bodies_of
from levelsense.spatial.neighbours import components

if TYPE_CHECKING:
    from levelsense.geometry.world import Filter

_GLASS_WORDS = ("glas", "vidrio", "verre")
_OPAQUE = 0.95  # exporters mark a material as blended once its texture has an alpha channel


def solids_of(level: Revision) -> "Solids":
    return level.remembered(Solids, lambda: Solids(bodies_of(level)))


class Solids:
    def __init__(self, bodies: Bodies) -> None:
        self.bodies, self.world, self.metre = bodies, bodies.world, bodies.metre
        scene = bodies.scene
        self.natures = natures_of(scene.assets)[scene.objects.assets]
        self.is_glass = np.array(
            [
                (each.alpha == "blend" and each.opacity < _OPAQUE)
                or any(word in each.name.casefold() for word in _GLASS_WORDS)
                for each in scene.materials
            ],
            bool,
        )

    def objects_in(self, box: Array) -> Array:
        return np.sort(self.bodies.around(box[None])[1])

    def are_glazed(self, instances: Array) -> bool:
        scene = self.bodies.scene
        return bool(self.is_glass[scene.slot_materials[scene.instances.palettes[instances]]].any())

    def has_colliders(self, rows: Array) -> bool:
        stops = self.bodies.scene.objects.instance_starts[rows + 1]
        return bool((stops > self.bodies.parts[rows, 1]).any())

    def without(self, rows: Array, *, glass: bool = False) -> "Filter":
        """All that collides but these objects; and but glass, even in a merged mesh."""
        from levelsense.geometry.world import Filter
        from levelsense.scene.surfaces import seen_through

        starts = self.bodies.scene.objects.instance_starts
        only = Filter(int(Layer.COLLIDES), spread(starts[rows], starts[rows + 1] - starts[rows])[0])
        if glass and self.is_glass.any():
            return only._replace(cutouts=seen_through(self.bodies.scene, self.is_glass))
        return only

    def soft(self, rows: Array) -> Array:
        """Those that one walks through: grass, water and smoke, unless they have a collider."""
        is_soft = np.isin(self.natures[rows], (Nature.PLANT, Nature.AIRBORNE))
        is_soft &= self.bodies.scene.objects.instance_starts[rows + 1] == self.bodies.parts[rows, 1]
        # A name may mislead, so a plant the size of a wall still stops the player.
        is_low = self.bodies.sizes[rows, 2] < 1.5 * self.metre
        return rows[
            is_soft & (is_low | self.bodies.is_foliage[rows]) & ~self.are_heaped(rows, is_soft)
        ]

    def are_heaped(self, rows: Array, chosen: Array) -> Array:
        """In a great pile, like the rocks of a cave whose asset is called a barrel."""
        bodies, asked = self.bodies, rows[chosen & ~self.bodies.is_foliage[rows]]
        pairs = bodies.neighbours(asked, 0.0, bodies.mask(asked))
        piles = components(len(asked), *np.searchsorted(asked, np.stack(pairs)))
        low, high = np.full(len(asked), np.inf), np.full(len(asked), -np.inf)
        np.minimum.at(low, piles, bodies.bounds[asked, 0, 2])
        np.maximum.at(high, piles, bodies.bounds[asked, 1, 2])
        is_great = (np.bincount(piles, minlength=len(asked)) >= 30) & (
            high - low > 2.2 * self.metre
        )
        return np.isin(rows, asked[is_great[piles]])

    def greenery(self, rows: Array) -> Array:
        """Those that make no room, however they stand."""
        is_tree = (self.natures[rows] == Nature.TREE) & (
            self.bodies.sizes[rows].min(axis=1) > self.metre
        )
        return np.union1d(self.soft(rows), rows[is_tree | self.bodies.is_foliage[rows]])
