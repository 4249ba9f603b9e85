"""Cuts polygons into triangles that cover what the polygons cover, and nothing else."""

import numpy as np

from levelsense.arrays import Array, starts_of
from levelsense.formats.limits import check_limit

STRAIGHT = 1e-6  # the sine of a turn that is only rounding


def triangulate(positions: Array, counts: Array, indices: Array) -> tuple[Array, Array]:
    """Triangles (T, 3) of corners, and the face (T,) that each comes from.

    Faces of `counts` corners lie end to end in `indices`, which index `positions` (V, 3). A corner
    is a place in `indices`, so it also finds values that are stored for each corner. A face of n
    corners gives n - 2 triangles, wound as it is; a face of fewer than three gives none.
    """
    if (counts == 3).all():
        return np.arange(len(indices)).reshape(-1, 3), np.arange(len(counts))
    starts = starts_of(counts)
    yields = np.maximum(counts - 2, 0)
    firsts = starts_of(yields)
    faces = np.repeat(np.arange(len(counts)), yields)
    steps = np.arange(len(faces)) - firsts[faces]
    fans = np.stack([np.zeros_like(steps), steps + 1, steps + 2], axis=1)
    triangles = fans + starts[faces, None]
    # Points that are not finite show no dents, so their faces stay fans.
    with np.errstate(invalid="ignore", over="ignore"):
        for count in np.unique(counts[counts > 3]):
            chosen = np.flatnonzero(counts == count)
            outlines = _flatten(positions[indices[starts[chosen, None] + np.arange(count)]])
            dented, cuts = _cut_dented(outlines)
            rows = firsts[chosen[dented], None] + np.arange(count - 2)
            triangles[rows] = cuts + starts[chosen[dented], None, None]
    return triangles, faces


def _flatten(polygons: Array) -> Array:
    """Polygons (F, n, 3) as counter-clockwise outlines (F, n) in the complex plane."""
    polygons = polygons.astype(np.float64) - polygons[:, :1]
    normals = np.cross(polygons[:, 1:-1], polygons[:, 2:]).sum(axis=1)
    faces, axes = np.arange(len(polygons)), np.abs(normals).argmax(axis=1)
    across, up = polygons[faces, :, (axes + 1) % 3], polygons[faces, :, (axes + 2) % 3]
    return across + 1j * up * np.sign(normals[faces, axes, None])


def _cut_dented(outlines: Array) -> tuple[Array, Array]:
    """Which outlines (F, n) a plain fan could fill wrongly, and their triangles (D, n - 2, 3)."""
    count = outlines.shape[1]
    edges = np.roll(outlines, -1, axis=1) - outlines
    turns = np.roll(edges, 1, axis=1).conj() * edges
    slack = STRAIGHT * np.abs(turns)
    # A repeated point, or an edge that doubles back, can hide a dent.
    dents = (turns.imag < -slack) | ((turns.imag <= slack) & (turns.real <= 0))
    dented = np.flatnonzero(dents.any(axis=1) & outlines.imag.any(axis=1))
    dents = dents[dented]
    # A lone dent sees every other corner, so a fan from it is right.
    fan = np.array([(0, step, step + 1) for step in range(1, count - 1)])
    cuts = (fan + dents.argmax(axis=1)[:, None, None]) % count
    if count > 4:
        for row in np.flatnonzero(dents.sum(axis=1) > 1):
            cuts[row] = _clip_ears(outlines[dented[row]])
    return dented, cuts


def _clip_ears(outline: Array) -> list[tuple[int, int, int]]:
    check_limit("corners in a concave face", len(outline))
    ring = list(range(len(outline)))
    remaining = outline.copy()
    slack = STRAIGHT * float(np.abs(outline).max())
    triangles = []
    place, refused, is_tangled = 0, 0, False
    while len(ring) > 2:
        place %= len(ring)
        corners = (ring[place - 1], ring[place], ring[(place + 1) % len(ring)])
        # An outline that crosses itself can run out of ears, and then no filling is right.
        is_tangled = is_tangled or refused > len(ring)
        if is_tangled or _is_ear(remaining, corners, slack):
            triangles.append(corners)
            remaining[ring.pop(place)] = np.nan
            place, refused = place - 1, 0
        else:
            place, refused = place + 1, refused + 1
    return triangles


def _is_ear(points: Array, corners: tuple[int, int, int], slack: float) -> bool:
    """Whether a corner can be cut off. Points within `slack` of an edge count as on it."""
    before, tip, after = (complex(points[corner]) for corner in corners)
    turn = ((tip - before).conjugate() * (after - tip)).imag
    if abs(turn) <= slack * max(abs(tip - before), abs(after - tip)):
        return True
    if turn < 0:
        return False
    for start, end in ((before, tip), (tip, after), (after, before)):
        edge = end - start
        points = points[(edge.conjugate() * (points - start)).imag >= -slack * abs(edge)]
    # The bridge to a hole visits its ends twice, and those visits are not in the way.
    return set(points.tolist()) <= {before, tip, after}
