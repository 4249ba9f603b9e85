"""What can be said of a view: its things, their relations, its space and its style."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

import numpy as np

from levelsense.arrays import Array, lengths, to_point, top
from levelsense.atlas.glance import Glance, prominence
from levelsense.atlas.records import PIXELS, Label, Spot
from levelsense.catalog.natures import Nature
from levelsense.facts.bands import grade
from levelsense.level.revision import Revision
from levelsense.spatial.bodies import DOWN, GROW, bodies_of
from levelsense.spatial.relations.verdicts import Verdicts
from levelsense.spatial.space.solids import solids_of
from levelsense.spatial.space.spaces import spaces_of
from levelsense.spatial.terrain.land import land_of
from levelsense.view.style import colors
from levelsense.view.style.light import light_on
from levelsense.view.style.swatches import swatches_at

Said = tuple[Label, float, Spot]
RELATIONS = ("on", "beside", "under", "inside")

_MOST_ASSETS, _MOST_RELATED, _MOST_NEIGHBOURS = 24, 16, 5
_NEIGHBOURLY = (0.6, 1.5)  # metres
_LEAST_SHARE = 0.03  # of the frame, for a colour
_CLUTTERED = 12  # props
_NUMBERS = re.compile(r"[\s._-]*\d+")


class Labeller:
    """For the views of one tile, which show the same things again and again."""

    def __init__(self, level: Revision) -> None:
        self.level, self.scene, self.bodies = level, level.scene, bodies_of(level)
        self._natures, fixtures = solids_of(level).natures, len(level.scene.fixtures)
        sites = self.scene.sites
        self._groups = {
            node: sites.handles.name(site)
            for site, node in enumerate(sites.nodes.tolist())
            if site >= fixtures
        }
        self._markers = self.scene.fixtures_in(None, "volume", "player_start", "marker")
        self._marked = self.scene.nodes.transforms[sites.nodes[self._markers], :, 3]
        self._related: dict[int, list[tuple[str, int]]] = {}
        self._groups_above, self._standing = cache(self._find_groups), cache(self._measure_standing)

    def labels(self, glance: Glance) -> list[Said]:
        best: dict[Label, Said] = {}
        for find in self._things, self._relations, self._surfaces, self._place, self._landforms:
            for label, weight, spot in find(glance):
                if weight > (best[label][1] if label in best else 0):
                    best[label] = label, round(min(float(weight), 1), 3), spot
        return list(best.values())

    def _asset(self, row: int) -> str:
        return self.scene.assets[self.scene.objects.assets[row]].name

    def _things(self, glance: Glance) -> Iterator[Said]:
        shares, groups = glance.shares, Counter[str]()
        _, slots = np.unique(self.scene.objects.assets[glance.rows], return_inverse=True)
        totals = np.bincount(slots, shares)
        for kind in top(totals, _MOST_ASSETS).tolist():
            row = glance.rows[np.where(slots == kind, shares, -1).argmax()]
            yield (
                Label("asset", self._asset(row)),
                float(prominence(totals[kind])),
                glance.spot(row),
            )
        for slot in top(shares, _MOST_ASSETS).tolist():
            row = glance.rows[slot]
            name = _NUMBERS.sub("", self.scene.objects.handles.name(row))
            if name not in _NUMBERS.sub("", self._asset(row)):
                yield Label("name", name), float(prominence(shares[slot])), glance.spot(row)
            for group in self._groups_above(int(self.scene.objects.nodes[row])):
                groups[group] += shares[slot]
        for group, share in groups.most_common(6):
            yield Label("group", group), float(prominence(share / 2)), glance.focus
        props = np.count_nonzero(self._natures[glance.rows[shares > 0.001]] == Nature.PROP)
        if props > _CLUTTERED / 2:
            yield Label("style", "cluttered"), props / (2 * _CLUTTERED), glance.focus
        elif not props:
            yield Label("style", "empty"), 1 / (1 + len(glance.seen) / 20), glance.focus

    def _find_groups(self, node: int) -> tuple[str, ...]:
        names = []
        while (node := int(self.scene.nodes.parents[node])) >= 0:
            if node in self._groups:
                names.append(_NUMBERS.sub("", self._groups[node]))
        return tuple(dict.fromkeys(filter(None, names)))

    def _relations(self, glance: Glance) -> Iterator[Said]:
        bodies, rows = self.bodies, glance.rows
        is_loose = ~(bodies.is_ground[rows] | bodies.is_foliage[rows])
        is_loose &= (self._natures[rows] != Nature.STRUCTURE) & (glance.shares > 0.001)
        slots = np.flatnonzero(is_loose)[top(glance.shares[is_loose], _MOST_RELATED)]
        self._relate(np.array([row for row in rows[slots].tolist() if row not in self._related]))
        shares = dict(zip(rows.tolist(), glance.shares.tolist(), strict=True))
        for row in rows[slots].tolist():
            for relation, other in self._related[row]:
                if other in shares:
                    label = Label("relation", relation, self._asset(row), self._asset(other))
                    weight = prominence(min(shares[row], shares[other]))
                    yield label, float(weight), glance.spot(row)

    def _relate(self, rows: Array) -> None:
        """By the verdicts of `relate`, against the nearest neighbour of each other asset."""
        self._related |= {row: [] for row in rows.tolist()}
        if not len(rows):
            return
        bodies, assets = self.bodies, self.scene.objects.assets
        pairs = bodies.neighbours(
            rows, np.clip(bodies.longest[rows] / bodies.metre, *_NEIGHBOURLY) * bodies.metre
        )
        pairs = pairs.take((assets[pairs.a] != assets[pairs.b]) & ~bodies.is_foliage[pairs.b])
        pairs = pairs.take(~bodies.is_ground[pairs.b])
        pairs = pairs.take(np.lexsort((pairs.b, bodies.box_gaps(pairs))))
        kinds = pairs.a.astype(np.int64) << 32 | assets[pairs.b]
        pairs = pairs.take(np.sort(np.unique(kinds, return_index=True)[1]))
        order = np.argsort(pairs.a, kind="stable")
        ranks = np.arange(len(order)) - np.searchsorted(pairs.a[order], pairs.a[order])
        pairs = pairs.take(order[ranks < _MOST_NEIGHBOURS])
        if len(pairs.a):
            verdicts = Verdicts(bodies, pairs)
            for relation in RELATIONS:
                for row, other in np.transpose(pairs.take(getattr(verdicts, relation))).tolist():
                    self._related[row].append((relation, other))

    def _surfaces(self, glance: Glance) -> Iterator[Said]:
        coats = glance.sight.coats
        shares = np.bincount(coats.ids + 1)[1:] / PIXELS
        for coat in top(shares, 10).tolist():
            name = _NUMBERS.sub("", coats.names[coat])
            yield Label("material", name), float(prominence(shares[coat] / 2)), glance.focus
        swatches = swatches_at(self.level, glance.mask.hits[glance.sample])
        if known := swatches and swatches.known:
            names, groups = np.unique(colors.names_of(known[0]), return_inverse=True)
            for name, share in zip(names.tolist(), np.bincount(groups, known[1]), strict=True):
                if share >= _LEAST_SHARE:
                    yield Label("style", name.split("_")[-1]), share**0.5, glance.focus
            yield Label("style", "dark"), (40 - colors.brightness_of(*known)) / 60, glance.focus
            if grade("saturation", saturation := colors.saturation_of(*known)) == "vivid":
                yield Label("style", "colourful"), saturation / 80, glance.focus

    def _place(self, glance: Glance) -> Iterator[Said]:
        spaces, eye, metre = spaces_of(self.level), glance.pose.eye, self.bodies.metre
        for site in np.unique(spaces.sites.holders(glance.points[::8])).tolist():
            for flight in spaces.site(site).flights if site >= 0 else ():
                share = glance.share_in(flight.box + GROW * 0.05 * metre)
                handle = spaces.site(site).handle(flight.kind, flight.middle, flight.width)
                spot = Spot(handle, to_point(flight.middle.round(2)), round(flight.width, 2))
                yield Label("space", flight.kind), 0.8 * float(prominence(share)), spot
        gaps = lengths(self._marked - glance.focus.centre) / glance.focus.radius
        for near in np.flatnonzero(gaps < 1)[:8].tolist():
            marker, handles = self._markers[near], self.scene.sites.handles
            spot = Spot(handles.handle(marker), to_point(self._marked[near].round(2)), metre)
            yield Label("group", _NUMBERS.sub("", handles.name(marker))), 1 - gaps[near], spot
        if glance.pose.purpose == "overview":
            yield Label("style", "overview"), glance.focus.radius / (60 * metre), glance.focus
            yield Label("style", "outdoors"), 0.3, glance.focus
            return
        # From a doorway, a view may show more of the next space than of its own.
        depth = min(glance.focus.radius / (6 * metre), 1) * (1 - glance.census.sky_pixels / PIXELS)
        for label, weight, room in self._standing(eye):
            yield label, weight * (0.6 + 0.4 * depth), room or glance.focus

    def _measure_standing(self, eye: tuple[float, ...]) -> list[tuple[Label, float, Spot | None]]:
        bodies, point = self.bodies, np.array(eye)
        drop = bodies.world.cast(point, DOWN[None], only=bodies.drawn)["distance"][0]
        light = light_on(bodies, point[None] + DOWN * min(drop, 1.6 * bodies.metre))
        said, spot = [], None
        if space := spaces_of(self.level).at(point):
            radius = round(float(np.ptp(space.room.box[:, :2], axis=0).max()) / 2, 2)
            spot = Spot(space.handle, to_point(space.room.middle.round(2)), radius)
            said.append((Label("space", space.room.kind), 1.0))
        is_indoors = light.sky < 0.12 or bool(space and space.room.height)
        said.append((Label("style", "indoors" if is_indoors else "outdoors"), 1.0))
        said.append((Label("style", "dark"), min((60 - light.level) / 45, 1)))
        said.append((Label("style", "bright"), (light.level - 65) / 35))
        return [(label, weight, spot) for label, weight in said]

    def _landforms(self, glance: Glance) -> Iterator[Said]:
        if land := land_of(self.level):
            grid = land.field.grid
            for form in land.landforms:
                x, y = grid.centres(*np.array(form.cell))
                radius, (east, north, _) = min(form.span) * grid.cell / 2, glance.focus.centre
                if (gap := np.hypot(x - east, y - north)) < radius:
                    peak = np.array([x, y, land.field.heights[form.cell]]).round(2)
                    spot = Spot("", to_point(np.nan_to_num(peak)), round(radius, 2))
                    yield Label("space", form.kind), float(1 - gap / radius), spot
