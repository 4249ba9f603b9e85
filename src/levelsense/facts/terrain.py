"""Facts about the ground in a region: its heights, its shapes, its paint and its water."""

from collections import Counter
from collections.abc import Iterator
from typing import Literal

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, top
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place
from levelsense.scene.frame import compass_point
from levelsense.scene.handles import WHOLE_LEVEL
from levelsense.spatial.terrain.clearing import widest_clearing
from levelsense.spatial.terrain.land import FLAT, STEEP, Cover, Heightfield, Land, land_of

_LEAST_PATCH = 0.02  # of the region's ground
_LEAST_WATER = 4  # cells
_MOST_PATCHES = {Cover.WATER: 32, Cover.SLOPE: 6, Cover.FLAT: 6}

Window = tuple[slice, slice]


class Feature(Struct, kw_only=True):
    kind: Literal["hill", "hollow", "slope", "flat", "water"]
    position: Point  # a hill's top, a hollow's bottom, or a point well inside the others
    extent: tuple[float, float]  # east and north
    area: float
    height: float | None = None  # a hill's prominence, or a slope's rise
    depth: float | None = None  # a hollow's prominence, or the deepest water
    steepness: float | None = None  # degrees
    aspect: str | None = None  # the way that a slope falls
    level: float | None = None  # of a flat, or of water
    clear_at: Point | None = None  # the middle of a flat's widest circle on which nothing stands
    clear_width: float | None = None
    handle: str | None = None  # the water's object
    is_on_slope: bool = False  # its height or depth is taken from the general slope


class Ground(Struct, kw_only=True):
    objects: int
    handles: list[str]  # of those that make most of it
    area: float
    coverage: float  # of the region's plan; the other shares are of `area`
    lowest: float
    highest: float
    mean_height: float
    mean_steepness: float
    flat: float
    steep: float
    roofed: float
    water: float
    layers: dict[str, float]
    layers_are: Literal["painted", "materials"]
    cell: float  # the distance between samples
    least_prominence: float


class Terrain(Struct, kw_only=True):
    features: list[Feature]
    ground: Ground | None
    is_unmeasured: bool = False  # the region is beyond the ground that was sampled


def terrain_facts(level: Revision, place: Place) -> Terrain:
    """About the ground under or over a place's plan, whatever its heights."""
    land = land_of(level)
    if land is None:
        return Terrain(features=[], ground=None)
    window = _window(land, place)
    if not land.field.heights[window].size:
        return Terrain(features=[], ground=None, is_unmeasured=True)
    return Terrain(
        features=[*_landforms(land, window), *_patches(level, land, window)],
        ground=ground_facts(level, place),
    )


def ground_facts(level: Revision, place: Place) -> Ground | None:
    land = land_of(level)
    if land is None:
        return None
    field, window = land.field, _window(land, place)
    known = np.isfinite(field.heights[window])
    if not known.any():
        return None
    heights, inclines = field.heights[window][known], field.inclines[window][known]
    owners = np.bincount(field.objects[window][known])
    area, plan = len(heights) * field.grid.cell**2, np.prod(np.ptp(place.box[:, :2], axis=0))
    is_within = place.handle != WHOLE_LEVEL and known.all() and area > 0.9 * plan
    return Ground(
        objects=int(np.count_nonzero(owners)),
        handles=[level.scene.objects.handles.handle(row) for row in top(owners, 3) if owners[row]],
        area=float(plan if is_within else area),
        coverage=1.0 if is_within else float(area / max(plan, area)),
        lowest=float(heights.min()),
        highest=float(heights.max()),
        mean_height=float(heights.mean()),
        mean_steepness=float(inclines.mean()),
        flat=float((inclines < FLAT).mean()),
        steep=float((inclines >= STEEP).mean()),
        roofed=float(field.roofed[window][known].mean()),
        water=float(np.isfinite(field.water_levels[window][known]).mean()),
        layers=_layers(field, window),
        layers_are="painted" if field.is_painted else "materials",
        cell=field.grid.cell,
        least_prominence=land.least_prominence,
    )


def ground_spots(level: Revision, place: Place, most: int) -> Array | None:
    """An even sample of the place's ground, as the hits that rays from above would make."""
    from levelsense.geometry.rays import HIT

    if (land := land_of(level)) is None:
        return None
    field, (rows, columns) = land.field, _window(land, place)
    stride = int((field.heights[rows, columns].size / most) ** 0.5) + 1
    (instances, triangles), (u, v) = (
        each[:, rows, columns][:, ::stride, ::stride].reshape(2, -1)
        for each in (field.triangles, field.spots)
    )
    hits = np.zeros(len(u), HIT)
    hits["instance"], hits["triangle"], hits["u"], hits["v"] = instances, triangles, u, v
    return hits[instances >= 0] if (instances >= 0).any() else None


def _window(land: Land, place: Place) -> Window:
    grid = land.field.grid
    if place.handle == WHOLE_LEVEL:
        return slice(0, grid.rows), slice(0, grid.columns)
    return grid.window(place.box)


def _layers(field: Heightfield, window: Window) -> dict[str, float]:
    amounts, paints = Counter[str](), field.paints[window].ravel()
    for layer in range(max(map(len, field.paint_names))):
        sums = np.bincount(paints, field.weights[layer][window].ravel())
        for paint in np.flatnonzero(sums).tolist():
            amounts[field.paint_names[paint][layer]] += int(sums[paint])
    return {name: amount / amounts.total() for name, amount in amounts.most_common()}


def _position(field: Heightfield, heights: Array, row: int, column: int) -> Point:
    x, y = field.grid.centres(np.array(row), np.array(column))
    return float(x), float(y), float(heights[row, column])


def _landforms(land: Land, window: Window) -> Iterator[Feature]:
    field, cell = land.field, land.field.grid.cell
    for form in land.landforms:
        if all(part.start <= at < part.stop for at, part in zip(form.cell, window, strict=True)):
            yield Feature(
                kind=form.kind,
                position=_position(field, field.heights, *form.cell),
                extent=(form.span[1] * cell, form.span[0] * cell),
                area=form.cells * cell**2,
                height=form.prominence if form.kind == "hill" else None,
                depth=form.prominence if form.kind == "hollow" else None,
                steepness=form.steepness,
                is_on_slope=form.is_on_slope,
            )


def _patches(level: Revision, land: Land, window: Window) -> Iterator[Feature]:
    labels = np.ascontiguousarray(land.patches.labels[window])
    counts = np.bincount(labels.ravel(), minlength=len(land.patches.covers))
    least, counts[0] = _LEAST_PATCH * np.isfinite(land.field.heights[window]).sum(), 0
    for cover, most in _MOST_PATCHES.items():
        sizes = counts * (land.patches.covers == cover)
        for label in top(sizes, most).tolist():
            if sizes[label] >= (_LEAST_WATER if cover == Cover.WATER else max(least, 1)):
                rows, columns = np.divmod(np.flatnonzero(labels == label), labels.shape[1])
                yield _patch(level, land, cover, rows + window[0].start, columns + window[1].start)


def _patch(level: Revision, land: Land, cover: Cover, rows: Array, columns: Array) -> Feature:
    field, cell, cells = land.field, land.field.grid.cell, rows * land.field.grid.columns + columns
    margins = land.patches.margins.take(cells)
    # The centre of a ring is not on it.
    inner = np.flatnonzero(margins >= margins.max() / 2)
    middle = inner[
        np.argmin((rows[inner] - rows.mean()) ** 2 + (columns[inner] - columns.mean()) ** 2)
    ]
    surface = field.water_levels if cover == Cover.WATER else field.heights
    heights = surface.take(cells)
    feature = Feature(
        kind="flat",
        position=_position(field, surface, rows[middle], columns[middle]),
        extent=(float(np.ptp(columns) + 1) * cell, float(np.ptp(rows) + 1) * cell),
        area=len(cells) * cell**2,
    )
    if cover == Cover.SLOPE:
        north, east = (each.take(cells) for each in land.patches.gradients)
        feature.kind, feature.height = "slope", float(np.ptp(heights))
        feature.steepness = float(np.degrees(np.arctan(np.hypot(north, east).mean())))
        feature.aspect = compass_point(-np.array([east.mean(), north.mean()]))
        return feature
    feature.level = float(heights.mean())
    if cover == Cover.FLAT:
        at, width = widest_clearing(level, field, rows, columns)
        feature.clear_at = _position(field, surface, rows[at], columns[at]) if width else None
        feature.clear_width = width
    if cover == Cover.WATER:
        depth = np.fmax.reduce(heights - field.heights.take(cells))
        feature.kind, feature.depth = "water", float(depth) if np.isfinite(depth) else None
        feature.handle = level.scene.objects.handles.handle(field.water_objects.flat[cells[middle]])
    return feature
