"""Lays a reader's meshes end to end, each stored once, and drops what cannot be measured."""

from typing import NamedTuple

import numpy as np
import xxhash

from levelsense.arrays import Array, area_normals, determinants, lengths, starts_of
from levelsense.formats.axes import Conversion
from levelsense.formats.source import SourceMesh
from levelsense.scene.columns import Meshes

FARTHEST = 1e12  # a larger coordinate is damage, and its square would overflow float32
_THINNEST = 1e-6
_BATCH = 16_384  # triangles at a time, which stay in the processor's cache


class Packed(NamedTuple):
    meshes: Meshes
    rows: Array  # the packed mesh for each of the reader's, or -1 where nothing was left
    damaged: list[int]  # those of the reader's that lost triangles


def pack_meshes(
    meshes: list[SourceMesh], conversion: Conversion, earlier: Packed | None = None
) -> Packed:
    """`earlier` has the first of them packed already."""
    if earlier:
        more = meshes[len(earlier.rows) :]
        return joined(earlier, pack_meshes(more, conversion)) if more else earlier
    distinct: list[SourceMesh] = []
    seen: dict[int, int] = {}
    rows, damaged = np.full(len(meshes), -1, np.int32), list[int]()
    sharing: dict[tuple[int, ...], int] = {}  # one mesh under many names is read only once
    for index, mesh in enumerate(meshes):
        if (first := sharing.setdefault(tuple(map(id, _columns(mesh))), index)) != index:
            rows[index] = rows[first]
            damaged += [index] * (first in damaged)
            continue
        if not np.abs(mesh.positions).max() < FARTHEST:
            sound = (np.abs(mesh.positions[mesh.triangles]) < FARTHEST).all(axis=(1, 2))
            if not sound.all():
                damaged.append(index)
            mesh.triangles, mesh.slots = mesh.triangles[sound], mesh.slots[sound]
        if len(mesh.triangles):
            rows[index] = seen.setdefault(_digest(mesh), len(distinct))
            if rows[index] == len(distinct):
                distinct.append(mesh)
    return Packed(_end_to_end(distinct, conversion), rows, damaged)


def joined(first: Packed, second: Packed) -> Packed:
    a, b = first.meshes, second.meshes
    b.triangles += len(a.positions)
    b.vertex_starts = b.vertex_starts[1:] + len(a.positions)
    b.triangle_starts = b.triangle_starts[1:] + len(a.triangles)
    columns = {
        name: np.concatenate([getattr(a, name), getattr(b, name)]) for name in a.__struct_fields__
    }
    rows = np.where(second.rows < 0, second.rows, second.rows + len(a.areas))
    damaged = first.damaged + [each + len(first.rows) for each in second.damaged]
    return Packed(Meshes(**columns), np.append(first.rows, rows), damaged)


def _columns(mesh: SourceMesh) -> tuple[Array | None, ...]:
    return mesh.positions, mesh.triangles, mesh.slots, mesh.normals, mesh.uvs, mesh.colors


def _digest(mesh: SourceMesh) -> int:
    digest = xxhash.xxh3_128()
    for column in _columns(mesh):
        digest.update(b"-" if column is None else np.ascontiguousarray(column).data)
    return digest.intdigest()


def _end_to_end(meshes: list[SourceMesh], conversion: Conversion) -> Meshes:
    vertex_starts = starts_of([len(mesh.positions) for mesh in meshes])
    triangle_starts = starts_of([len(mesh.triangles) for mesh in meshes])
    count = vertex_starts[-1]
    positions, normals = np.empty((count, 3), np.float32), np.zeros((count, 3), np.float32)
    uvs, colors = np.zeros((count, 2), np.float32), np.full((count, 4), 255, np.uint8)
    triangles = np.empty((triangle_starts[-1], 3), np.int32)
    slots = np.empty(triangle_starts[-1], np.int32)
    for index, mesh in enumerate(meshes):
        vertices = slice(*vertex_starts[index : index + 2])
        faces = slice(*triangle_starts[index : index + 2])
        positions[vertices] = mesh.positions
        triangles[faces], slots[faces] = mesh.triangles + vertices.start, mesh.slots
        if mesh.normals is not None:
            normals[vertices] = mesh.normals
        if mesh.uvs is not None:
            uvs[vertices] = mesh.uvs
        if mesh.colors is not None:
            colors[vertices] = np.nan_to_num(mesh.colors).clip(0, 1) * 255 + 0.5
    # Bounds are taken over vertices, so those that no triangle uses must go.
    used = np.zeros(count, bool)
    used[triangles] = True
    if not used.all():
        renumbered = starts_of(used)
        triangles, vertex_starts = renumbered[triangles].astype(np.int32), renumbered[vertex_starts]
        positions, normals, uvs, colors = positions[used], normals[used], uvs[used], colors[used]
    for column in normals, uvs:
        column[~np.isfinite(column)] = 0
    positions = conversion.points(positions)
    areas, spreads = _areas_and_spreads(positions, triangles, triangle_starts)
    return Meshes(
        positions=positions,
        areas=areas,
        spreads=spreads,
        normals=conversion.directions(normals),
        uvs=uvs,
        colors=colors,
        triangles=triangles,
        slots=slots,
        vertex_starts=vertex_starts,
        triangle_starts=triangle_starts,
    )


def _areas_and_spreads(positions: Array, triangles: Array, starts: Array) -> tuple[Array, Array]:
    counts, starts = np.diff(starts), starts[:-1]
    areas, middles = np.empty(len(triangles)), np.empty((3, len(triangles)), np.float32)
    for start in range(0, len(triangles), _BATCH):
        part = slice(start, start + _BATCH)
        a, b, c = positions.take(triangles[part].T, axis=0)
        areas[part], middles[:, part] = lengths(area_normals(a, b, c).astype(float)), (a + b + c).T
    spreads = np.zeros(len(counts))
    for column in middles:
        offsets = np.repeat(np.add.reduceat(column, starts, dtype=float) / counts, counts)
        offsets -= column
        spreads += np.add.reduceat(np.square(offsets, out=offsets), starts)
    return np.add.reduceat(areas, starts) / 2, np.sqrt(spreads / counts) / 3


def mend_transforms(transforms: Array) -> tuple[Array, Array]:
    """Which rows are damaged, and which are scaled to nothing. Flattened ones are mended in place.

    Scaling one axis to zero leaves a surface that engines draw, and rays need it invertible.
    """
    flat = transforms.reshape(-1, 12)
    damaged = ~(np.einsum("ij,ij->i", flat, flat) < FARTHEST**2)
    transforms[damaged] = 0
    volumes = np.abs(determinants(transforms))
    sizes = np.einsum("nij,nij->n", transforms[:, :, :3], transforms[:, :, :3])
    thin = np.flatnonzero((volumes <= _THINNEST**2 * sizes**1.5) | (sizes < 1e-24))
    left, scales, right = np.linalg.svd(transforms[thin, :, :3])
    vanished = np.zeros(len(flat), bool)
    vanished[thin] = scales[:, 1] <= np.maximum(_THINNEST**2 * scales[:, 0], 1e-12)
    scales[:, 2] = np.maximum(scales[:, 2], _THINNEST * scales[:, 1])
    transforms[thin, :, :3] = left * scales[:, None] @ right
    return damaged, vanished & ~damaged


def reach_too_far(packed: Packed, meshes: Array, transforms: Array, unit: float) -> Array | bool:
    """Which placements do, although their meshes and their transforms are each within bounds."""
    points, starts = packed.meshes.positions, packed.meshes.vertex_starts[:-1]

    def largest(values: Array) -> float:
        return float(max(values.max(initial=0), -values.min(initial=0)))

    if largest(transforms) * (largest(points) + unit) < FARTHEST:
        return False
    reaches = np.append(np.maximum.reduceat(np.abs(points).max(axis=1), starts), 0)
    sizes = np.abs(transforms).max(axis=1)
    scaled = sizes[:, :3].max(axis=1) * reaches[packed.rows[meshes]]
    return scaled + sizes[:, 3] * unit >= FARTHEST
