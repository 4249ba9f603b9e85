import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from levelsense.spatial.neighbours import chains


@pytest.mark.parametrize("count", [40, 3000, 20_000])
def test_chains_are_those_of_a_search_of_every_pair(count):
    """On whole metres no two points share a small cell, so the link is exact."""
    side = round((count / 0.12) ** (1 / 3))
    places = np.random.default_rng(count).choice(side**3, count, replace=False)
    points = np.array(np.unravel_index(places, (side,) * 3), float)
    tree = KDTree(points.T)
    groups, expected = connected_components(tree.sparse_distance_matrix(tree, 1.5))
    labels = chains(points, 1.5)
    assert 1 < groups < count
    assert len(set(labels)) == len(set(zip(labels, expected, strict=True))) == groups
