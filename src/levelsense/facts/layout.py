"""Where things are: landmarks, clusters and the author's groups, as seen from the anchor."""

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, box_around, to_point, top
from levelsense.facts.inventory import MOST_NAMED, holdings
from levelsense.facts.things import Placed, corners, placed_fields
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place, inside
from levelsense.scene.frame import compass_point
from levelsense.scene.handles import FIELD
from levelsense.spatial.areas import are_in, areas_of
from levelsense.spatial.arrangement.patterns import Pattern, pattern_of
from levelsense.spatial.clusters import clusters_of
from levelsense.spatial.layout import Orientation, are_stowed, lay_out, orientation_of
from levelsense.spatial.survey import survey_of


class Offset(Struct, kw_only=True):
    direction: str
    distance: float  # on the level
    rise: float  # from the anchor's foot to its own
    surrounds: bool  # the anchor stands near its middle, so the direction says little


class Landmark(Placed, kw_only=True):
    salience: float
    offset: Offset | None


class Stowed(Struct):
    count: int
    bounds: tuple[Point, Point]


class Cluster(Struct, kw_only=True):
    handle: str
    count: int
    whole_count: int  # more where the region cuts the cluster
    assets: dict[str, int]  # the commonest
    position: Point
    bounds: tuple[Point, Point]
    orientation: Orientation
    arrangement: Pattern | None
    offset: Offset | None
    under_ground: Stowed | None = None  # of the diffuse field


class Group(Struct, kw_only=True):
    handle: str
    count: int
    position: Point
    offset: Offset | None


class Area(Struct):
    count: int
    bounds: tuple[Point, Point]


class LayoutFacts:
    def __init__(self, level: Revision, place: Place, rows: Array, anchor: int | None) -> None:
        self._level, self._place, self._rows, self._anchor = level, place, rows, anchor
        self._scene, self._objects = level.scene, level.scene.objects
        self._layout = lay_out(level, rows)

    def areas(self) -> list[Area]:
        level, rows = self._level, self._rows
        held = (rows[are_in(each, level, rows)] for each in areas_of(level, rows))
        return [Area(len(each), corners(box_around(self._objects.bounds, each))) for each in held]

    def landmarks(self) -> list[Landmark]:
        objects, saliences = self._objects, survey_of(self._level).saliences
        return [
            Landmark(
                **placed_fields(self._scene, row),
                salience=float(saliences[row] / saliences[self._anchor]),
                offset=None
                if row == self._anchor
                else self._offset(
                    objects.positions[:, row], objects.bounds[row, 0, 2], objects.bounds[row]
                ),
            )
            for row in self._layout.landmarks.tolist()
        ]

    def groups(self) -> list[Group]:
        sites = self._scene.sites
        numbers = sites.top_groups[self._objects.nodes[self._rows]] + 1
        counts, groups = np.bincount(numbers)[1:], []
        for site in top(counts, MOST_NAMED).tolist():
            if counts[site]:
                whole = self._set(sites.handles.handle(site), self._rows[numbers == site + 1])
                groups.append(
                    Group(
                        handle=whole.handle,
                        count=whole.count,
                        position=whole.position,
                        offset=whole.offset,
                    )
                )
        return groups

    def clusters(self) -> list[Cluster]:
        clusters, found = clusters_of(self._level), []
        for index, members in self._layout.clusters.items():
            cluster = self._set(clusters.handle(index), members)
            cluster.arrangement = pattern_of(self._objects.positions.take(members, axis=1))
            if len(members) < clusters.counts[index]:
                cluster.handle = inside(cluster.handle, self._place)
                cluster.whole_count = int(clusters.counts[index])
            found.append(cluster)
        return found

    def field(self) -> Cluster | None:
        members = self._layout.field
        if not len(members):
            return None
        field = self._set(inside(FIELD, self._place), members)
        if len(stowed := self._rows[are_stowed(self._level, self._rows)]):
            field.under_ground = Stowed(
                len(stowed), corners(box_around(self._objects.bounds, stowed))
            )
        return field

    def _set(self, handle: str, members: Array) -> Cluster:
        objects = self._objects
        position = np.array([column[members].mean() for column in objects.positions])
        bounds = box_around(objects.bounds, members)
        foot = position[2] - objects.sizes[members, 2].mean(dtype=float) / 2
        return Cluster(
            handle=handle,
            count=len(members),
            whole_count=len(members),
            assets=holdings(self._scene, members),
            position=to_point(position),
            bounds=corners(bounds),
            orientation=orientation_of(objects.yaws[members]),
            arrangement=None,
            offset=self._offset(position, foot, bounds),
        )

    def _offset(self, position: Array, foot: float, bounds: Array) -> Offset | None:
        if self._anchor is None:
            return None
        shift = (position - self._objects.positions[:, self._anchor])[:2]
        return Offset(
            direction=compass_point(shift),
            distance=float(np.hypot(*shift)),
            rise=float(foot - self._objects.bounds[self._anchor, 0, 2]),
            surrounds=bool((np.abs(shift) < 0.2 * (bounds[1] - bounds[0])[:2]).all()),
        )
