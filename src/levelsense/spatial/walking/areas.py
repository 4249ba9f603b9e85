"""A room, or the outside, as an end of a walk."""

from dataclasses import dataclass

import numpy as np

from levelsense.arrays import Array, least_of_each, lengths, overlapping
from levelsense.catalog.natures import kinds_of
from levelsense.spatial.bodies import GROW, UP, Bodies
from levelsense.spatial.space.spaces import Space, Spaces
from levelsense.spatial.walking.ends import End
from levelsense.spatial.walking.ground import Ground
from levelsense.spatial.walking.pinches import Barrier

_LEAST_SHARE = 0.2  # of a room's floor; less may be the far side of its closed door
_SITE_MARGIN = 2.0  # metres, in which nothing is built
_DOORSTEP = 1.0  # metres


@dataclass(frozen=True)
class InRoom(End):
    space: Space

    def stands(self, bodies: Bodies, ground: Ground) -> Array:
        """Those nearest its middle, on each large part of its floor."""
        plan, metre = self.space.site.plan, bodies.metre
        stands = ground.stands_in(self.box + GROW * 0.3 * metre)
        stands = stands[plan.rooms_at(ground.feet[stands] + UP * 0.3 * metre) == self.space.index]
        floors = bodies.scene.instances.objects[ground.floors[stands]]
        if not len(stands := stands[~np.isin(floors, plan.furniture)]):
            return stands
        patches = np.unique(ground.patches(stands), return_inverse=True)[1]
        distances, sizes = (
            lengths(ground.feet[stands] - self.space.room.middle),
            np.bincount(patches),
        )
        is_near = distances < distances[least_of_each(patches, distances)][patches] + 0.3 * metre
        return stands[is_near & (sizes[patches] >= min(_LEAST_SHARE * len(stands), sizes.max()))]


@dataclass(frozen=True)
class Outside(End):
    spaces: Spaces

    @classmethod
    def of(cls, spaces: Spaces, box: Array) -> "Outside":
        """Of the site that the middle of this box is in."""
        if (site := spaces.sites.holding(box.mean(axis=0))) is None:
            return cls(box + GROW * 2 * _SITE_MARGIN * spaces.solids.metre, spaces)
        return cls(spaces.sites.boxes[site], spaces)

    def stands(self, bodies: Bodies, ground: Ground) -> Array:
        """Those in no room that are joined to the edge of the site, and off the doorsteps."""
        box, metre = self.box.copy(), bodies.metre
        box[:, 2] = ground.box[:, 2]
        stands = ground.stands_in(box)
        is_indoors = np.zeros(len(ground.feet), bool)
        for site in np.flatnonzero(overlapping(self.spaces.sites.cores, box)).tolist():
            asked = ground.stands_in(self.spaces.sites.cores[site])
            rooms = self.spaces.site(site).plan.rooms_at(ground.feet[asked] + UP * 0.3 * metre)
            is_indoors[asked[rooms >= 0]] = True
        stands = stands[~is_indoors[stands]]
        insets = ((box[:, :2] - ground.feet[stands, None, :2]) * GROW).min(axis=(1, 2))
        patches = ground.patches(stands)
        at_edge = insets < 0.95 * _SITE_MARGIN * metre
        at_edge[at_edge] = ~_are_on_a_roof(bodies, ground, stands[at_edge])
        is_out = np.isin(patches, patches[at_edge])
        stands = stands[is_out] if is_out.any() else _on_an_apron(ground, stands, is_indoors)
        clear = np.setdiff1d(stands, ground.around(np.flatnonzero(is_indoors), _DOORSTEP * metre))
        return clear if len(clear) else stands

    def lack(self, bodies: Bodies, ground: Ground) -> Barrier:
        return super().lack(bodies, ground)._replace(kind="no_outside")


def _on_an_apron(ground: Ground, stands: Array, is_indoors: Array) -> Array:
    """Where the ground ends short of the site's edge: under the sky, and joined to a room."""
    capsule, patches = ground.capsule, ground.patches(np.append(stands, np.flatnonzero(is_indoors)))
    stands = stands[np.isin(patches[: len(stands)], patches[len(stands) :])]
    heads = ground.feet[stands] + UP * capsule.player.height
    return stands[~capsule.world.blocked(heads, UP, np.inf, only=capsule.only)]


def _are_on_a_roof(bodies: Bodies, ground: Ground, stands: Array) -> Array:
    scene = bodies.scene
    rows = scene.instances.objects[ground.floors[stands]]
    assets, of_stand = np.unique(scene.objects.assets[rows], return_inverse=True)
    kinds = kinds_of([scene.assets[each] for each in assets])
    is_overhead = np.array([not each.isdisjoint(("roof", "ceiling")) for each in kinds], bool)
    return is_overhead[of_stand] & (rows >= 0)
