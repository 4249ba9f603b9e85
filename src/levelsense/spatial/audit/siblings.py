"""One among its siblings that is of another size or material."""

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.catalog.natures import Nature
from levelsense.scene.handles import mix
from levelsense.spatial.audit.cases import Cases, Severity, Why, judged
from levelsense.spatial.audit.looks import looks_of
from levelsense.spatial.audit.scope import SEVERAL, Scope, keys_of, quantiles
from levelsense.spatial.bodies import DOWN, UP, Bodies
from levelsense.spatial.contact import slack
from levelsense.spatial.samples import tips

LEAST_SIBLINGS = 4
ODD_SCALE = 1.6  # times, beyond the sizes of the usual siblings
_FREE_SCALE = 5  # times, within which a rock may be any size
_EVEN = 0.2  # between the logarithms of its scales along each axis
_LARGE_SHARE = 1 / 3  # of a prop's siblings, from which on an oddity is a second sort
_SOME_SHARE = 0.15  # likewise for trees and buildings, which are varied more freely
_ALIKE_SHARE, _STRANGE_SHARE = 0.75, 0.1  # of siblings, by their materials


class Siblings:
    """The objects that have enough copies: of one asset, and with as many triangles."""

    def __init__(self, scope: Scope) -> None:
        self.scope, bodies = scope, scope.bodies
        rows = scope.rows[scope.siblings[scope.rows] >= LEAST_SIBLINGS]
        keys = keys_of(scope.assets[rows], bodies.triangles(rows))
        _, labels, counts = np.unique(keys, return_inverse=True, return_counts=True)
        kept = counts[labels] >= LEAST_SIBLINGS
        self.rows, self.labels, self.counts = rows[kept], labels[kept], counts[labels[kept]]
        self.first_parts = bodies.parts[self.rows, 0]
        self.linear = bodies.scene.instances.transforms[self.first_parts, :, :3]

    def tally(self, chosen: Array) -> Array:
        return np.bincount(self.labels, chosen)[self.labels]

    def are_many(self, chosen: Array) -> Array:
        """Whether so many of each one's siblings are chosen that it looks meant."""
        scope, rows = self.scope, self.rows
        # Two of ten barrels are two slips; two drawers, or two skulls on a throne, are a design.
        is_plain = (scope.kin_stand & ~scope.are(Nature.UNKNOWN, Nature.FITTING))[rows]
        shares = np.where(is_plain & scope.are(Nature.PROP)[rows], _LARGE_SHARE, _SOME_SHARE)
        least = np.where(is_plain, SEVERAL, 2)
        return self.tally(chosen) >= np.maximum(least, shares * self.counts)

    def typical(self, strangeness: Array) -> Array:
        """For each, the index of its least strange sibling."""
        least = np.full(self.labels.max(initial=0) + 1, np.inf)
        np.minimum.at(least, self.labels, strangeness.astype(float))
        best = np.flatnonzero(~(strangeness > least[self.labels]))
        first = np.full(len(least), len(self.labels))
        np.minimum.at(first, self.labels[best], best)
        return first[self.labels]


def odd_scale(siblings: Siblings) -> Cases:
    scope, bodies = siblings.scope, siblings.scope.bodies
    placed, meshes = bodies.scene.instances, bodies.scene.meshes
    # A mesh's spread takes in any scale that was baked into it.
    spreads = np.maximum(meshes.spreads[placed.meshes[siblings.first_parts]], 1e-30)
    sizes = np.log(lengths(siblings.linear.mT) * spreads[:, None])
    is_prop = scope.are(Nature.PROP, Nature.FIGURE)[siblings.rows]
    excess = _excesses(siblings.labels, sizes, is_prop)
    odd = np.flatnonzero(excess)
    rows, factors = siblings.rows[odd], np.exp(excess[odd])
    (usual,) = quantiles(siblings.labels, sizes[:, 0], 0.5)
    typical = siblings.typical(np.abs(sizes[:, 0] - usual) + (excess != 0))[odd]
    is_even = np.ptp(sizes[odd] - sizes[typical], axis=1) < _EVEN
    is_free = (scope.are(Nature.ROCK, Nature.AIRBORNE) | scope.is_nameless)[rows]
    is_free &= np.abs(excess[odd]) < np.log(_FREE_SCALE)
    severities, whys = judged(
        (_are_a_second_size(siblings, excess, is_prop)[odd], Severity.INFO, Why.LIKE_SIBLINGS),
        (is_free | ~(is_even | is_prop[odd]), Severity.INFO, Why.BY_NATURE),
        otherwise=(Severity.WARNING, Why.UNLIKE_SIBLINGS),
    )
    models = siblings.rows[typical]
    weights = 0.3 * np.maximum(bodies.girths[rows], bodies.girths[models])
    # One factor mends it only if it is even.
    moves = np.where(is_even[:, None], _moves_to_stay_put(bodies, rows, 1 / factors), np.nan)
    return Cases.of(rows, severities, whys, factors, weights=weights, others=models, moves=moves)


def _excesses(labels: Array, sizes: Array, is_prop: Array) -> Array:
    """The logarithm of each one's size over the usual, where that is odd, or else zero."""
    result = np.zeros(len(labels))
    # Walls and beams are stretched on purpose, so for them all three axes must agree.
    for size, applies in (np.median(sizes, axis=1), True), *((axis, is_prop) for axis in sizes.T):
        low, usual, high = quantiles(labels, size, 0.25, 0.5, 0.7)
        # Where most props are of one size, several odd ones do not widen the range.
        reach = np.where(is_prop, 3 * quantiles(labels, np.abs(size - usual), 0.51)[0], np.inf)
        low, high = np.maximum(low, usual - reach), np.minimum(high, usual + reach)
        margin = np.log(ODD_SCALE) + 1.5 * (high - low)
        is_beyond = applies & ((size > high + margin) | (size < low - margin))
        result = np.where(is_beyond & (result == 0), size - usual, result)
    return result


def _are_a_second_size(siblings: Siblings, excess: Array, is_prop: Array) -> Array:
    is_odd = excess != 0
    (usual,) = quantiles(2 * siblings.labels + is_odd, excess, 0.5)
    is_alike = is_odd & ((np.abs(excess - usual) < _EVEN) | ~is_prop)
    return is_alike & siblings.are_many(is_alike)


def _moves_to_stay_put(bodies: Bodies, rows: Array, factors: Array) -> Array:
    """What keeps a thing on its floor when it is scaled about a pivot that is not at its foot."""
    scene, lifts, feet = bodies.scene, slack(bodies, rows), tips(bodies, rows, DOWN)
    own, reaches = (each.repeat(feet.shape[1], axis=0) for each in (bodies.parts[rows], 2 * lifts))
    hits = bodies.world.cast(
        feet + UP * lifts[:, None, None], DOWN, reaches, only=bodies.drawn, own=own
    )
    is_flush = (np.isfinite(hits["distance"]) & ~hits["is_back"]).reshape(feet.shape[:2]).any(1)
    starts, stops = bodies.parts[rows].T
    pivots = np.where(
        stops - starts == 1,
        scene.instances.transforms[starts, 2, 3],
        scene.nodes.transforms[scene.objects.nodes[rows], 2, 3],
    )
    rises = (bodies.bounds[rows, 0, 2] - pivots) * (1 - factors)
    return UP * np.where(is_flush & (np.abs(rises) > lifts / 10), rises, 0)[:, None]


def odd_material(siblings: Siblings) -> Cases:
    scope, labels = siblings.scope, siblings.labels
    looks = looks_of(scope.bodies, siblings.rows)
    _, kind, counts = np.unique(
        looks + mix(labels.astype(np.uint64)), return_inverse=True, return_counts=True
    )
    peers = counts[kind]
    typical = siblings.typical(-peers)
    is_odd = (peers[typical] >= _ALIKE_SHARE * siblings.counts) & (peers != peers[typical])
    odd = np.flatnonzero(is_odd)
    rows, strangers = siblings.rows[odd], siblings.tally(is_odd)[odd]
    are_many = (strangers >= SEVERAL) & (strangers > _STRANGE_SHARE * siblings.counts[odd])
    severities, whys = judged(
        (are_many, Severity.INFO, Why.LIKE_SIBLINGS),
        (scope.is_nameless[rows], Severity.INFO, Why.UNKNOWN_THING),
        otherwise=(Severity.WARNING, Why.UNLIKE_SIBLINGS),
    )
    weights, shares = 0.1 * scope.bodies.girths[rows], peers[typical[odd]] / siblings.counts[odd]
    return Cases.of(
        rows, severities, whys, shares, weights=weights, others=siblings.rows[typical[odd]]
    )
