"""Sets of objects that touch each other and nothing else. A sound level is just one."""

from functools import cached_property

import numpy as np
from msgspec.structs import replace

from levelsense import progress
from levelsense.arrays import Array, box_around, least_of_each
from levelsense.catalog.natures import Nature, Trait
from levelsense.spatial.audit.cases import Cases
from levelsense.spatial.audit.scope import Scope
from levelsense.spatial.bodies import DOWN, UP, Bodies, Pairs
from levelsense.spatial.contact import contacts_of, joined
from levelsense.spatial.extent import Part
from levelsense.spatial.neighbours import components
from levelsense.spatial.samples import plan_grid, tips
from levelsense.spatial.support import stands

_LOWEST_MEMBERS = 8  # of an island, from which rays look for what is beneath it
_LEAST_GROUND = 0.1  # of the plan of what hangs over it
_MANY_IN_THE_VOID, _VOID_SHARE = 5, 0.3  # islands, and their share of all objects


class Islands:
    """All but the mainland. `leads` has the bulkiest object of each, and `places` index that."""

    def __init__(self, scope: Scope) -> None:
        self.scope, bodies = scope, scope.bodies
        progress.report("following chains of contact")
        is_grounded, copies = scope.is_on_floor, scope.copy_links
        spares = copies.take(scope.is_spare[copies.a] | scope.is_spare[copies.b])
        self._links = joined(
            scope.floor_contacts,
            spares,
            self._contacts(scope.rows[~is_grounded[scope.rows]]),
        )
        rows, labels = self._adrift()
        # What touches a floor was not asked what else it touches, and that floor may be adrift.
        self._links = joined(self._links, self._contacts(rows[is_grounded[rows]]))
        self.rows, labels = self._adrift()
        self.places = np.unique(labels, return_inverse=True)[1]
        self.leads = self._leads()
        self.place_of = np.full(len(bodies) + 1, -1)  # the extra entry is for a ray's miss
        self.place_of[self.rows] = self.places

    def _leads(self) -> Array:
        """A cloud may carry a crate, but does not excuse one that it only brushes."""
        scope, rows = self.scope, self.rows
        is_vapour = scope.have(Trait.VAPOUR)[rows]
        is_loose = self.have_any(is_vapour)[self.places] & scope.are(Nature.PROP)[rows]
        is_loose[is_loose] = ~stands(scope.bodies, rows[is_loose])
        is_passed_over = is_vapour & self.have_any(is_loose)[self.places]
        bulks = np.where(is_passed_over, -1, scope.bodies.sizes[rows].prod(axis=1))
        return rows[least_of_each(self.places, -bulks)]

    def have_any(self, chosen: Array) -> Array:
        """For each island, whether any of its members is chosen, of `rows`."""
        return np.bincount(self.places, chosen) > 0

    def _contacts(self, rows: Array) -> Pairs:
        """A tree does not hang in its neighbours' branches, though a crown sits on its trunk."""
        bodies, is_green = self.scope.bodies, self.scope.are(Nature.TREE, Nature.PLANT)
        is_paired = ~self.scope.is_spare
        pairs = contacts_of(bodies, rows[is_paired[rows]], is_paired)
        is_whole_tree = self.scope.are(Nature.TREE) & self.scope.kin_stand
        return pairs.take(~(is_whole_tree[pairs.a] & is_green[pairs.b]))

    def _adrift(self) -> tuple[Array, Array]:
        scope, bodies = self.scope, self.scope.bodies
        labels = components(len(bodies), *self._links)
        is_held = np.zeros(len(bodies), bool)
        is_held[labels[~scope.has]] = True  # by a backdrop, or by what is out of the scope
        rows = scope.rows
        content = rows[scope.parts[rows] != Part.STRAY]
        if len(content) and not is_held[labels[rows]].any():
            is_held[_mainland(scope, content, labels[content])] = True
        rows = rows[~is_held[labels[rows]]]
        return rows, labels[rows]

    def for_members(self, cases: Cases, chosen: Array) -> Cases:
        """From a case for each island to one for each object of the chosen islands."""
        is_member = chosen[self.places]
        return replace(
            cases.take(self.places[is_member]), rows=self.rows[is_member].astype(np.int32)
        )

    @cached_property
    def lack_ground(self) -> bool:
        """Whether so much has nothing over or under it that the ground must be in another file."""
        is_in_the_void = (self.beneath[1] < 0) & (self.overhead[1] < 0)
        count = np.count_nonzero(is_in_the_void[self.places])
        return bool(
            is_in_the_void.sum() >= _MANY_IN_THE_VOID and count > _VOID_SHARE * len(self.scope.rows)
        )

    @cached_property
    def low_members(self) -> Array:
        """Indices into `rows`: the few lowest objects of each island."""
        order = np.lexsort((self.scope.bodies.bounds[self.rows, 0, 2], self.places))
        ranks = np.arange(len(order)) - np.searchsorted(self.places[order], self.places[order])
        return order[ranks < _LOWEST_MEMBERS]

    @cached_property
    def beneath(self) -> tuple[Array, Array, Array]:
        """For each island: how far it would fall, onto what, and whether that is a face's back."""
        rows = self.rows[self.low_members]
        return self._first_met(undersides(self.scope.bodies, rows), rows, DOWN)

    @cached_property
    def overhead(self) -> tuple[Array, Array, Array]:
        """Likewise, upward from the top of its lead."""
        return self._first_met(tips(self.scope.bodies, self.leads, UP), self.leads, UP)

    def _first_met(self, points: Array, rows: Array, way: Array) -> tuple[Array, Array, Array]:
        bodies, origins = self.scope.bodies, points.reshape(-1, 3)
        places = self.place_of[rows].repeat(points.shape[1])
        ray, hits = bodies.world.cast_through(origins, way, only=bodies.drawn)
        is_other = self.place_of[bodies.owners(hits)] != places[ray]
        is_other &= ~self.scope.are(Nature.TREE, Nature.PLANT)[bodies.owners(hits)]
        places, hits = places[ray[is_other]], hits[is_other]
        first = least_of_each(places, hits["distance"])
        distances, met = np.full(len(self.leads), np.inf), np.full(len(self.leads), -1)
        is_back = np.zeros(len(self.leads), bool)
        hits, places = hits[first], places[first]
        distances[places], met[places], is_back[places] = (
            hits["distance"],
            bodies.owners(hits),
            hits["is_back"],
        )
        return distances, met, is_back


def _mainland(scope: Scope, rows: Array, labels: Array) -> int:
    """The label of the widest set, or of the ground that lies beneath it."""
    bodies = scope.bodies
    bounds = bodies.bounds[rows]
    plans = bodies.sizes[rows, :2].prod(axis=1) * ~scope.are(Nature.AIRBORNE)[rows]
    widest = int(np.bincount(labels, plans + 1e-12).argmax())
    is_its = labels == widest
    low, high = box_around(bodies.bounds, rows[is_its])
    floors = plans * scope.is_floor[rows]
    own_floor = floors[is_its & (bounds[:, 0, 2] < (low[2] + high[2]) / 2)].sum()
    is_beneath = ~is_its & (bounds[:, 0, 2] < low[2])
    is_beneath &= np.all((bounds[:, 0, :2] < high[:2]) & (bounds[:, 1, :2] > low[:2]), axis=1)
    grounds = np.bincount(labels, floors) * (np.bincount(labels, floors * is_beneath) > 0)
    is_ground = grounds.max() > max(own_floor, _LEAST_GROUND * (high - low)[:2].prod())
    return int(grounds.argmax()) if is_ground else widest


def undersides(bodies: Bodies, rows: Array) -> Array:
    """Its feet, and points between them, since a wide thing may hang over a narrow one."""
    feet, points = tips(bodies, rows, DOWN), plan_grid(bodies, rows)[:, ::2]
    points[..., 2] = bodies.bounds[rows, 0, 2:] - bodies.longest[rows, None]
    depths = bodies.cast_at(rows, points, UP)["distance"]
    points[..., 2] += np.where(np.isfinite(depths), depths, 0)
    between = np.where(np.isfinite(depths)[..., None], points, feet[:, :1])
    return np.concatenate([feet, between], axis=1)
