"""Copies in one place."""

import numpy as np

from levelsense.spatial.audit.cases import Cases, Severity, Why
from levelsense.spatial.audit.looks import looks_of
from levelsense.spatial.audit.scope import Scope
from levelsense.spatial.neighbours import components


def duplicates(scope: Scope) -> Cases:
    bodies, pairs = scope.bodies, scope.copy_links
    rows = np.union1d(*pairs)
    labels = components(len(bodies), *pairs)[rows]
    copies = np.bincount(labels)[labels]
    # In another material it may be a variant, of which the game shows one at a time.
    is_variant = np.bincount(labels, looks_of(bodies, rows) != looks_of(bodies, labels))[labels] > 0
    severities = np.where(is_variant, Severity.WARNING, Severity.ERROR)
    weights = bodies.girths[rows] / 2
    return Cases.of(rows, severities, Why.ON_ITS_OWN, copies, weights=weights, events=labels)
