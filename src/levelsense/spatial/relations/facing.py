"""Which way a thing faces. A barrel has no front, and so faces nothing."""

from functools import lru_cache

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.catalog.natures import KNOWN, kinds_of
from levelsense.scene.columns import Asset, Scene
from levelsense.spatial.bodies import Bodies, Pairs
from levelsense.spatial.samples import surface_points, turned_centres

WIDEST_ANGLE = 35  # degrees between its front and the other thing
_FRONTED = {
    *(
        "character",
        "creature",
        "statue",
        "vehicle",
        "seat",
        "chest",
        "cabinet",
        "wardrobe",
        "shelf",
    ),
    *("screen", "camera", "cannon", "sign", "painting", "mirror", "appliance", "fireplace"),
}
_BACKED = {"furniture", "toilet", "piano", "stairs", "ramp"}


@lru_cache(4096)
def _kinds_of(name: str, is_nameless: bool) -> frozenset[str]:
    return kinds_of([Asset(name=name, is_nameless=is_nameless)])[0]


def are_of_fronted_kinds(scene: Scene, rows: Array) -> Array:
    return _are_of(scene, rows, _FRONTED)


def _are_of(scene: Scene, rows: Array, wanted: set[str]) -> Array:
    assets = (scene.assets[each] for each in scene.objects.assets[rows].tolist())
    kinds = (_kinds_of(each.name, each.is_nameless) for each in assets)
    return np.array([not wanted.isdisjoint(each) for each in kinds], bool)


def may_have_backs(scene: Scene, rows: Array) -> Array:
    """A torch or a handle leans to one side too, but only these face away from it."""
    return _are_of(scene, rows, _FRONTED | _BACKED) | ~_are_of(scene, rows, {KNOWN})


def fronts(bodies: Bodies, rows: Array) -> tuple[Array, Array]:
    """Level unit vectors (N, 3), zero where there is no front; and whether the shape showed it.

    A high back shows the front of a seat. Failing that, glTF says that +Z is the front.
    """
    scene, axes, sizes = bodies.scene, bodies.axes(rows), np.maximum(bodies.sizes[rows], 1e-9)
    offsets = surface_points(bodies, rows, 96) - turned_centres(bodies, rows)[:, None]
    shares = offsets @ axes.mT / sizes[:, None]
    is_high = shares[..., 2:] > 0.25
    back = (shares * is_high).sum(axis=1)[:, :2] / np.maximum(is_high.sum(axis=1), 1)
    sideways, backward = np.sort(np.abs(back), axis=1).T
    by_shape = (backward >= 0.24) & (sideways < 0.6 * backward) & ~bodies.is_foliage[rows]
    by_shape[by_shape] = may_have_backs(scene, rows[by_shape])
    axis, each = np.abs(back).argmax(axis=1), np.arange(len(rows))
    shown = -np.sign(back[each, axis, None]) * axes[each, axis]
    is_fronted = are_of_fronted_kinds(scene, rows) & (scene.frame.engine == "glTF")
    return np.where(by_shape[:, None], shown, -axes[:, 1] * is_fronted[:, None]), by_shape


def facing_angles(bodies: Bodies, pairs: Pairs, front: Array) -> Array:
    """Degrees from the front of `a` to the middle or the nearest part of `b`; NaN with no front."""
    centres = bodies.centres[pairs.a]
    ahead = centres + front * bodies.box_gaps(pairs)[:, None]
    goals = np.stack([bodies.centres[pairs.b], bodies.nearest_on(pairs.b, ahead).points])
    offsets = (goals - centres) * (1, 1, 0)
    # What is straight above or below lies in no direction.
    spans = np.maximum(lengths(offsets), 0.25 * bodies.sizes[pairs.a, :2].min(axis=1) + 1e-9)
    cosines = (np.einsum("sni,ni->sn", offsets, front) / spans).max(axis=0)
    return np.where(front.any(axis=1), np.degrees(np.arccos(cosines.clip(-1, 1))), np.nan)
