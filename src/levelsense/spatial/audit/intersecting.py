"""Things pushed into each other, or into a wall."""

from functools import partial

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.catalog.natures import Nature, Trait
from levelsense.spatial.audit.cases import Cases, Severity, Why, judged
from levelsense.spatial.audit.scope import SEVERAL, Scope, in_batches
from levelsense.spatial.bodies import GROW, Bodies, Pairs
from levelsense.spatial.contact import slack
from levelsense.spatial.relations.overlap import is_all_in, is_deeper_than, way_out
from levelsense.spatial.support import stands

DEEP = 0.18  # of the lesser one's narrowest side
MOST_MEASURED = 2000  # the others are given the least depth that counts
_MEASURED_INFOS = 4
_USUAL_SHARE = 0.3
_THIN = 0.15  # narrowest side to longest
_LARGEST_UNKNOWN = 3.5  # metres; a larger block is architecture
_WITHIN = 0.1  # of its girth, that may stick out of the other's box


def intersecting(scope: Scope) -> Cases:
    bodies, pairs = scope.bodies, _suspects(scope)
    is_deep = in_batches(
        "measuring overlaps",
        lambda part: is_deeper_than(bodies, part, least_depths(bodies, part.a)),
        pairs,
    )
    pairs = pairs.take(is_deep)
    severities, whys = _judged(scope, pairs)
    may_be_slips = (severities < Severity.INFO) | (whys == Why.UNKNOWN_THING)
    count = min(int(may_be_slips.sum()), MOST_MEASURED) + _MEASURED_INFOS
    measured = np.lexsort((severities, ~may_be_slips))[:count]
    moves = np.full((len(pairs.a), 3), np.nan)
    moves[measured] = in_batches(
        "measuring overlaps", partial(way_out, bodies), pairs.take(measured)
    )
    depths = np.where(np.isnan(moves[:, 0]), least_depths(bodies, pairs.a), lengths(moves))
    events, weights = np.arange(len(depths)) + len(bodies), np.sqrt(depths * bodies.girths[pairs.a])
    return Cases.of(
        pairs.a,
        severities,
        whys,
        depths,
        weights=weights,
        others=pairs.b,
        events=events,
        moves=moves,
    ).with_the_others()


def least_depths(bodies: Bodies, rows: Array) -> Array:
    """That count. A bookcase is not in a wall for a finger's width, however shallow it is."""
    narrowest = np.maximum(bodies.sizes[rows].min(axis=1), 1.5 * _THIN * bodies.longest[rows])
    return np.maximum(DEEP * narrowest, 2.5 * slack(bodies, rows))


def _suspects(scope: Scope) -> Pairs:
    """A movable thing as `a`, with what its box is deep in. Houses are held only against houses."""
    bodies, is_house = scope.bodies, scope.have(Trait.HOUSE) & scope.is_hard
    is_solid = bodies.sizes.min(axis=1) >= _THIN * bodies.longest
    is_block = scope.are(Nature.UNKNOWN) & (bodies.longest < _LARGEST_UNKNOWN * bodies.metre)
    # Other thin things are hung on walls, or stuck into something on purpose.
    is_prop = scope.are(Nature.PROP) & (is_solid | scope.is_on_floor | scope.have(Trait.STANDS))
    is_movable = scope.has & ~scope.is_spare & (is_prop | (is_solid & (is_block | is_house)))
    rows = np.flatnonzero(is_movable)
    margins = np.minimum(0.9 * least_depths(bodies, rows), 0.4 * bodies.sizes[rows].min(axis=1))
    place, others = bodies.around(bodies.bounds[rows], -margins, scope.is_hard & ~scope.is_spare)
    a, b = pairs = Pairs(rows[place], others)
    order = bodies.girths[a] - bodies.girths[b]
    is_lesser = (order < 0) | ((order == 0) & (a > b))
    is_mutual = is_movable[b] & (is_house[a] == is_house[b])
    return pairs.take((is_lesser | ~is_mutual) & (a != b) & (is_house[b] | ~is_house[a]))


def _judged(scope: Scope, pairs: Pairs) -> tuple[Array, Array]:
    bodies, (a, b) = scope.bodies, pairs
    overlaps = np.bincount(np.concatenate(pairs), minlength=len(bodies))
    is_heaped = np.minimum(overlaps[a], overlaps[b]) >= SEVERAL
    is_meant = scope.are_usual(pairs, _USUAL_SHARE) | is_heaped
    is_mounted = ~is_meant & ~scope.have(Trait.LOOSE)[a]
    is_mounted[is_mounted] = ~stands(bodies, a[is_mounted])
    is_unknown = scope.are(Nature.UNKNOWN)[a] & (scope.copies[a] < SEVERAL)
    # A ball on a post is how a blockout makes a tree.
    is_composed = is_unknown & scope.are(Nature.UNKNOWN)[b] & ~scope.is_on_floor[b]
    return judged(
        (is_meant, Severity.INFO, Why.LIKE_SIBLINGS),
        (is_mounted | is_composed | _is_built_in(scope, pairs), Severity.INFO, Why.BY_NATURE),
        (is_unknown, Severity.INFO, Why.UNKNOWN_THING),
        otherwise=(Severity.WARNING, Why.ON_ITS_OWN),
    )


def _is_built_in(scope: Scope, pairs: Pairs) -> Array:
    """One is the other's child; or it is within the other, like a cushion or a room's table."""
    scene, bodies, (a, b) = scope.bodies.scene, scope.bodies, pairs
    node_a, node_b = (scene.objects.nodes[each] for each in pairs)
    is_child = (scene.nodes.parents[node_a] == node_b) | (scene.nodes.parents[node_b] == node_a)
    beyond = ((bodies.bounds[a] - bodies.bounds[b]) * GROW).max(axis=(1, 2))
    is_within = beyond <= _WITHIN * bodies.girths[a]
    is_its_part = scope.families[a] == scope.families[b]
    is_its_part &= (scope.assets[a] != scope.assets[b]) & (scope.copies[a] == scope.copies[b])
    is_indoors = is_within & scope.have(Trait.PLACE)[b]
    is_indoors[is_indoors] = is_all_in(bodies, pairs.take(is_indoors))
    return is_child | is_indoors | (is_within & (is_its_part | ~scope.are(Nature.PROP)[a]))
