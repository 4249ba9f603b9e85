"""What sort of shape an object has, read from rays, so that its name need not say."""

from enum import IntFlag

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.spatial.bodies import Bodies
from levelsense.spatial.samples import outermost

_ACROSS = np.linspace(-0.437, 0.437, 8)  # of a side, from its middle
_HEIGHTS = np.linspace(0.06, 0.94, 10)
_AT_A_TIME = 4096


class Form(IntFlag):
    UPRIGHT = 1  # its sides are steep: a wall, a tower, a barrel
    SQUARE = 2  # its sides face along its own axes: a wall, a crate
    FULL = 4  # it fills most of its outline: a rock, but no chair
    EVEN = 8  # its left is as its right
    STEMMED = 16  # it spreads from a narrow foot, as a tree does
    POINTED = 32  # it tapers all the way up, as a fir does
    DOMED = 64  # it narrows at the top, as a ball does and a barrel does not
    SOLID = 128  # no ray gets far into it, as they do into a sheaf of stalks


class Forms:
    """Copies that lie the same way up share one measurement."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies, scene = bodies, bodies.scene
        first = bodies.parts[:, 0]
        ups = scene.instances.transforms[:, 2, :3][first]
        tilts = np.rint(3 * ups / np.maximum(lengths(ups), 1e-12)[:, None] + 3) @ (1, 7, 49)
        models = scene.instances.meshes[first].astype(np.int64) * len(scene.assets)
        _, self._examples, self._models = np.unique(
            (models + scene.objects.assets) * 7**3 + tilts.astype(np.int64),
            return_index=True,
            return_inverse=True,
        )
        self._forms = np.full(len(self._examples), -1, np.int16)
        self._twists = np.zeros(len(self._examples))

    def of(self, rows: Array) -> tuple[Array, Array]:
        """Each object's `Form`, and the radians from its own axes to those of its faces."""
        models = self._models[rows]
        fresh = np.unique(models[self._forms[models] < 0])
        for start in range(0, len(fresh), _AT_A_TIME):
            some = fresh[start : start + _AT_A_TIME]
            self._twists[some] = _twists(self._bodies, self._examples[some])
            self._forms[some] = _forms(self._bodies, self._examples[some], self._twists[some])
        return self._forms[models], self._twists[models]


def plans(bodies: Bodies, rows: Array, twists: Array) -> tuple[Array, Array, Array]:
    """The level axes (N, 2, 3), middles (N, 3) and sides (N, 2) of boxes turned with the faces."""
    east, north, _ = bodies.axes(rows).transpose(1, 0, 2)
    cosines, sines = np.cos(twists)[:, None], np.sin(twists)[:, None]
    axes = np.stack([cosines * east + sines * north, cosines * north - sines * east], axis=1)
    ways = np.concatenate([axes, -axes], axis=1)
    reaches = np.einsum("nki,nki->nk", outermost(bodies, rows, ways), ways)
    middles = np.einsum("nk,nki->ni", reaches[:, :2] - reaches[:, 2:], axes) / 2
    middles[:, 2] = bodies.centres[rows, 2]
    return axes, middles, reaches[:, :2] + reaches[:, 2:]


def _views(bodies: Bodies, rows: Array, twists: Array) -> tuple[Array, Array]:
    """From the front and the side: depths (N, 2, heights, across) as shares of the box, infinite
    for a miss, and the normals (..., 3) there, along the box's axes."""
    axes, middles, sides = plans(bodies, rows, twists)
    sides = np.maximum(sides, 1e-3 * bodies.longest[rows, None])
    spans = (axes * sides[..., None])[:, :, None, None]
    origins = middles[:, None, None, None] - spans + _ACROSS[:, None] * spans[:, ::-1]
    origins = origins.repeat(len(_HEIGHTS), axis=2)
    origins[..., 2] += (_HEIGHTS[:, None] - 0.5) * bodies.sizes[rows, 2, None, None, None]
    ways = np.broadcast_to(axes[:, :, None, None], origins.shape)
    hits = bodies.cast_at(rows, *(each.reshape(len(rows), -1, 3) for each in (origins, ways)))
    is_hit, normals = hits["instance"] >= 0, np.zeros((*hits.shape, 3))
    normals[is_hit] = bodies.scene.normals_at(hits[is_hit])
    normals[..., :2] = normals @ axes.mT
    depths = hits["distance"].reshape(origins.shape[:-1]) / sides[..., None, None] - 0.5
    return depths, normals.reshape(origins.shape)


def _twists(bodies: Bodies, rows: Array) -> Array:
    """An exporter may have turned the vertices instead of the object."""
    _, normals = _views(bodies, rows, np.zeros(len(rows)))
    quarters = (normals[..., 0] + 1j * normals[..., 1]).reshape(len(rows), -1) ** 4
    total = quarters.sum(axis=1)
    twists = np.angle(total) / 4
    is_clear = (np.abs(total) > 0.6 * np.abs(quarters).sum(axis=1)) & (np.abs(twists) > 0.03)
    sides = plans(bodies, rows, twists)[2]
    return twists * (is_clear & (sides.prod(axis=1) < 0.95 * bodies.sizes[rows, :2].prod(axis=1)))


def _forms(bodies: Bodies, rows: Array, twists: Array) -> Array:
    depths, normals = _views(bodies, rows, twists)
    seen = np.isfinite(depths)

    def share(chosen: Array, lowest: int = len(_HEIGHTS)) -> Array:
        part, whole = (each[:, :, :lowest].sum(axis=(1, 2, 3)) for each in (chosen & seen, seen))
        return part / np.maximum(whole, 1)

    depths = np.where(seen, depths, 9)
    widths = (seen * (2 * np.abs(_ACROSS) + 0.125)).max(axis=(1, 3))  # at each height
    is_square = share(np.abs(normals[..., :2]).max(axis=-1) > 0.97) > 0.55
    # A stone on its point widens steadily, where a trunk stays thin or ends under its crown.
    has_stem = (widths[:, :4].max(axis=1) < 0.55) | (np.diff(widths[:, :5]).max(axis=1) > 0.45)
    tests = {
        Form.UPRIGHT: is_square | (share(np.abs(normals[..., 2]) < 0.4, 6) > 0.8),  # roof aside
        Form.SQUARE: is_square,
        Form.FULL: seen.mean(axis=(2, 3)).min(axis=1) > 0.4,
        Form.EVEN: share(np.abs(depths - depths[..., ::-1]) < 0.04) > 0.75,
        Form.STEMMED: (widths[:, :2].max(axis=1) < 0.65) & (widths[:, 0] < 0.55) & has_stem,
        Form.POINTED: (widths[:, 6:].max(axis=1) < 0.6) & (widths[:, 8:].max(axis=1) < 0.3),
        Form.DOMED: widths[:, -1] < 0.7,
        Form.SOLID: share(depths < 0.55) > 0.85,
    }
    return np.sum([int(form) * passes for form, passes in tests.items()], axis=0)
