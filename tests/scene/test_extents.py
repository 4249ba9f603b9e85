import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from levelsense.geometry.extents import extents_along


@pytest.mark.parametrize("flattened", [(1, 1, 1), (1, 0, 1), (0, 0, 1), (1, 1, 0)])
def test_upright_and_tilted_copies_reach_as_far_as_their_vertices(flattened):
    random = np.random.default_rng(3)
    points = (random.normal(size=(150, 3)) * flattened).astype(np.float32)
    angles = random.uniform(0, 7, (900, 3))
    angles[200:, 1:] = 0
    directions = Rotation.from_euler("zxy", angles).as_matrix() * random.uniform(-2, 2, (900, 1, 3))
    products = directions @ points.T
    expected = np.stack([products.min(axis=2), products.max(axis=2)], axis=1)
    found = extents_along(points, np.array([0, 150]), np.zeros(900, np.int32), directions)
    assert np.allclose(found, expected, rtol=0, atol=1e-12)
