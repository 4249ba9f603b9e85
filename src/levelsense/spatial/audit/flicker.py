"""Z-fighting: two faces in one plane, turned the same way, where they can be seen."""

from functools import partial

import numpy as np

from levelsense.arrays import Array
from levelsense.catalog.natures import Nature
from levelsense.spatial.audit.cases import Cases, Severity, Why, judged
from levelsense.spatial.audit.scope import Scope, in_batches
from levelsense.spatial.bodies import Bodies, Pairs
from levelsense.spatial.samples import surface_with_normals

COPLANAR = 0.0006  # metres
LEAST_SHARE = 0.08  # of what can be seen of the lesser one
_SPOTS = 64
_LEAST_OPEN = 8  # spots, so that a share of very few is not large
_USUAL_SHARE = 0.2
_PARTED = 0.005  # metres
_LIFT = 0.002  # metres off a face, where rays start
_COVERED = 0.15  # metres from a face to what hides it
_WIDE = 0.1  # of the lesser one's box, on every axis
_SHEET = 0.02  # thinnest side to longest
_SQUARE = 0.1  # degrees


def z_fighting(scope: Scope) -> Cases:
    bodies, pairs = scope.bodies, _suspects(scope)
    measured = in_batches("comparing faces", partial(_shared_faces, bodies), pairs, size=2000)
    kept = measured[:, 0] >= LEAST_SHARE
    (a, b), shares, moves = pairs.take(kept), measured[kept, 0], measured[kept, 1:]
    severities, whys = judged(
        (scope.are_usual(Pairs(a, b), _USUAL_SHARE), Severity.INFO, Why.LIKE_SIBLINGS),
        (shares < 2 * LEAST_SHARE, Severity.INFO, Why.SLIGHT),
        otherwise=(Severity.WARNING, Why.ON_ITS_OWN),
    )
    events, weights = np.arange(len(a)) + len(bodies), 0.2 * np.sqrt(shares) * bodies.girths[a]
    return Cases.of(
        a, severities, whys, shares, weights=weights, others=b, events=events, moves=moves
    ).with_the_others()


def _suspects(scope: Scope) -> Pairs:
    """Built things whose boxes share a top, or share space and are square to each other."""
    bodies, hair = scope.bodies, COPLANAR * scope.bodies.metre
    is_built = ~scope.are(Nature.ROCK, Nature.PLANT, Nature.TREE, Nature.FIGURE) & ~scope.is_spare
    pairs = bodies.neighbours(scope.rows[is_built[scope.rows]], hair, is_built)
    order = bodies.girths[pairs.a] - bodies.girths[pairs.b]
    pairs = pairs.take((order < 0) | ((order == 0) & (pairs.a > pairs.b)))
    a, b = bodies.bounds[pairs.a], bodies.bounds[pairs.b]
    shared = np.minimum(a[:, 1], b[:, 1]) - np.maximum(a[:, 0], b[:, 0])
    is_wide = shared >= _WIDE * (a[:, 1] - a[:, 0]) - hair
    yaws = bodies.scene.objects.yaws
    is_square = np.abs((yaws[pairs.a] - yaws[pairs.b] + 45) % 90 - 45) < _SQUARE
    is_thin = bodies.sizes[pairs.a].min(axis=1) < _SHEET * bodies.longest[pairs.a]
    has_one_top = np.abs(a[:, 1, 2] - b[:, 1, 2]) <= hair
    return pairs.take(
        is_wide.all(axis=1) & (is_square | is_thin | has_one_top | scope.is_floor[pairs.a])
    )


def _shared_faces(bodies: Bodies, pairs: Pairs) -> Array:
    """The share of what is seen of `a` that `b` has too, and a move that parts them (N, 4)."""
    hair, lift = COPLANAR * bodies.metre, _LIFT * bodies.metre
    points, normals = surface_with_normals(bodies, pairs.a, _SPOTS)
    origins = points + lift * normals
    hits = bodies.cast_at(pairs.b, origins, -normals, lift + hair)
    is_shared = np.isfinite(hits["distance"]) & (hits["distance"] >= lift - hair) & ~hits["is_back"]
    result, asked = np.zeros((len(pairs.a), 4)), np.flatnonzero(is_shared.sum(axis=1) >= 2)
    is_open = _are_open(bodies, origins[asked], normals[asked])
    is_seen = is_open & is_shared[asked]
    seen = is_seen.sum(axis=1)
    result[asked, 0] = np.where(seen >= 2, seen, 0) / np.maximum(is_open.sum(axis=1), _LEAST_OPEN)
    result[asked, 1:] = _parting(normals[asked], is_seen) * _PARTED * bodies.metre
    return result


def _are_open(bodies: Bodies, origins: Array, normals: Array) -> Array:
    """Nobody sees a face that is covered, or within a solid, or the underside of the world."""
    ahead = bodies.world.cast(origins, normals, only=bodies.drawn).reshape(origins.shape[:2])
    # The floor above may have no underside, and then its back is only a ceiling.
    is_within = ahead["is_back"] & (origins[..., 2] >= bodies.bounds[bodies.owners(ahead), 0, 2])
    is_open = (ahead["distance"] > _COVERED * bodies.metre) & ~is_within
    return is_open & ((normals[..., 2] > -0.5) | np.isfinite(ahead["distance"]))


def _parting(normals: Array, is_seen: Array) -> Array:
    """A step out of every shared plane, since slabs share their sides as well as their tops."""
    steps, each = np.zeros((len(normals), 3)), np.arange(len(normals))
    for _ in range(3):
        is_left = is_seen & (np.abs(np.einsum("nki,ni->nk", normals, steps)) < 0.5)
        uppermost = np.where(is_left, normals[..., 2], -np.inf).argmax(axis=1)
        steps += normals[each, uppermost] * is_left.any(axis=1, keepdims=True)
    return steps
