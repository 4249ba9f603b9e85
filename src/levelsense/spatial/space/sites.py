"""Where a level has something built, so that only those parts need be searched for rooms."""

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, group_rows
from levelsense.level.revision import Revision
from levelsense.scene.handles import mix
from levelsense.spatial.bodies import DOWN, GROW
from levelsense.spatial.space.footprints import Atlas, boxes_around, cells_under, huddles
from levelsense.spatial.space.pieces import HEADROOM, WIDEST_BUILDING, pieces_of
from levelsense.spatial.space.solids import Solids, solids_of

# All in metres.
_CELL = 0.5
_TOUCH = 0.6  # half the gap between two pieces of one wall
_REACH = 3.0  # half the widest gap between two walls of one site
_LEAST = np.array([2.0, 2.0, HEADROOM])
_LEAST_CAVE = 5.0  # across
_MARGIN = np.array([2.0, 2.0, 0.5])
_WIDEST = 90.0  # a wider site is taken in tiles, unless it is under one roof
_LONGEST_PIECE = 10_000.0  # a longer one is a sky or a mistake, and would give tiles without end
_TILE, _OVERLAP = 56.0, 16.0
_MIDDLE = np.stack(np.meshgrid(*[np.linspace(0.26, 0.74, 7)] * 2), axis=-1).reshape(-1, 2)


class Sites(Struct):
    """The largest first. A room belongs to the first site whose core holds its middle."""

    atlas: Atlas  # of the cores
    boxes: Array  # the cores, with what must be measured round them
    codes: Array  # from the boxes

    @property
    def cores(self) -> Array:
        return self.atlas.boxes

    def holders(self, points: Array) -> Array:
        """The site of each point, or -1."""
        return self.atlas.first_round(np.stack([points, points], axis=1))

    def holding(self, point: Array) -> int | None:
        found = int(self.holders(point[None])[0])
        return found if found >= 0 else None


def sites_of(level: Revision) -> Sites:
    return level.cached(Sites, lambda: _sites(solids_of(level)))


def _sites(solids: Solids) -> Sites:
    metre = solids.metre
    pieces, is_rock = pieces_of(solids)
    fits = np.ptp(pieces[..., :2], axis=1).max(axis=1) <= _LONGEST_PIECE * metre
    pieces, labels = _grouped(pieces[fits] / metre, is_rock[fits])
    wholes = boxes_around(pieces, labels) + GROW * _MARGIN
    is_wide = np.ptp(wholes[..., :2], axis=1).max(axis=1) > _WIDEST
    is_wide[is_wide] = [not _is_one_building(solids, box) for box in wholes[is_wide]]
    wide = np.flatnonzero(is_wide[labels])
    tiled = [_tiles(wholes[label], pieces[wide[rows]]) for label, rows in group_rows(labels[wide])]
    both = np.concatenate([*tiled, np.stack([wholes[~is_wide]] * 2, axis=1)])
    codes = np.zeros(len(both), np.uint64)
    for column in np.rint(both[:, 0].reshape(-1, 6).T).astype(np.int64):
        codes = mix(codes + column.view(np.uint64))
    return Sites(Atlas.of(both[:, 0] * metre, _TILE * metre), both[:, 1] * metre, codes)


def _grouped(pieces: Array, is_rock: Array) -> tuple[Array, Array]:
    """The pieces that are of a site, and the site of each, from the largest down."""
    clumps = huddles(pieces, _TOUCH, _CELL)
    spans = np.diff(boxes_around(pieces, clumps), axis=1)[:, 0]
    is_wild = np.bincount(clumps, ~is_rock) == 0
    lengths = np.maximum(spans[:, 0], spans[:, 1])
    # Only what is as large as a wall reaches out, so that scattered rocks join nothing.
    is_wall = (spans[:, 2] >= HEADROOM) & (lengths >= np.where(is_wild, _LEAST_CAVE, _LEAST[0]))
    pieces, clumps = pieces[is_wall[clumps]], clumps[is_wall[clumps]]
    labels = huddles(pieces, np.minimum(_REACH, 0.75 * lengths[clumps]), _CELL)
    wholes = boxes_around(pieces, labels)
    spans = wholes[:, 1] - wholes[:, 0]
    order = np.argsort(-spans[:, 0] * spans[:, 1], kind="stable")
    is_wild = np.bincount(labels, ~is_wild[clumps]) == 0
    is_roomy = spans[:, :2].min(axis=1) >= np.where(is_wild, _LEAST_CAVE, _LEAST[0])
    # A pillar in a hall, or a hut in a yard, belongs to what is round it.
    outlines = (wholes[order] + GROW * _MARGIN) * (1, 1, 0)
    hosts = order[Atlas.of(outlines, _TILE).first_round(outlines)]
    ranks = np.argsort(order)
    hosts = hosts[ranks][labels]
    is_kept = is_roomy[hosts]
    return pieces[is_kept], np.unique(ranks[hosts[is_kept]], return_inverse=True)[1]


def _tiles(box: Array, pieces: Array) -> Array:
    """The core and the box (N, 2, 2, 3) of each tile that has a piece in it."""
    corner, spans = box[0, :2], (box[1] - box[0])[:2]
    counts = np.ceil(spans / _TILE).astype(int)

    def met_within(margin: float) -> tuple[Array, Array]:
        ranges = (pieces[..., :2] + GROW * margin - corner) / (spans / counts)
        cells, rows = cells_under(ranges.astype(int).clip(0, counts - 1))
        return cells[:, 0] * counts[1] + cells[:, 1], rows

    own, (near, rows) = np.unique(met_within(_MARGIN[0])[0]), met_within(_OVERLAP)
    tiles, place = np.unique(near, return_inverse=True)
    cores = boxes_around(pieces[rows], place)[np.isin(tiles, own)] + GROW * _MARGIN
    cells = np.column_stack(np.divmod(own, counts[1]))
    cores[..., :2] = corner + spans / counts * np.stack([cells, cells + 1], axis=1)
    return np.stack([cores, np.clip(cores + GROW * (_OVERLAP, _OVERLAP, 0), *box)], axis=1)


def _is_one_building(solids: Solids, box: Array) -> bool:
    """Whether a roof covers its middle half, which a building fills however it is turned."""
    spans, metre = box[1] - box[0], solids.metre
    if spans[:2].max() > WIDEST_BUILDING + 2 * _MARGIN[0]:
        return False
    origins = box[0] + spans * np.pad(_MIDDLE, ((0, 0), (0, 1)), constant_values=1)
    ray, hits = solids.world.cast_through(origins * metre, DOWN, spans[2] * metre)
    is_room = (np.diff(ray) == 0) & (np.diff(hits["distance"]) > HEADROOM * metre)
    return len(np.unique(ray[1:][is_room])) > 0.9 * len(origins)
