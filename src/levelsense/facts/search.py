"""Facts about the things that bear a name."""

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, group_rows, top
from levelsense.catalog.how import How
from levelsense.catalog.matching import NameIndex
from levelsense.facts.inventory import AssetCount, Named, asset_listing
from levelsense.facts.leads import leads_for
from levelsense.facts.listing import Listing
from levelsense.facts.things import FixtureDetail, Placed, corners, fixture_listing, placed_fields
from levelsense.level.descriptions import Descriptions, descriptions_of
from levelsense.level.revision import Revision
from levelsense.places.called import Called, catalog_of, objects_called
from levelsense.places.resolve import Place
from levelsense.scene.columns import Scene
from levelsense.scene.frame import compass_point
from levelsense.scene.handles import WHOLE_LEVEL, Handles
from levelsense.spatial.survey import survey_of

_MOST_NAMED = 8
_MOST_KINDS = 20
_SAMPLE = 4096
_NOTHING = Named(0, [])


class Searched(Struct, kw_only=True):
    objects: int
    assets: int
    kinds: list[str]  # of what there is most, as a lead to other words
    nameless: int  # objects whose names were made by a tool and that no person has described
    text_model: str | None  # why it was not used to the full, where it was wanted


class Match(Placed, kw_only=True):
    matched: str  # how


class Way(Struct, kw_only=True):
    """One way in which words matched."""

    how: str
    count: int
    assets: Named


class Described(Struct, kw_only=True):
    name: str  # of an asset
    description: str
    described_by: str


class Found(Struct, kw_only=True):
    what: str
    region: tuple[Point, Point] | None
    total: int
    limit: int | None
    matches: Listing[Match]
    assets: Listing[AssetCount]
    matched: list[Way]
    elsewhere: int  # matches outside the region
    fixtures: Listing[FixtureDetail]
    side: str | None  # of the level, by the compass, where they gather on one
    # None of these is counted in the total.
    pieces: Named  # that belong to a match, as a chest's lid does
    namesakes: dict[str, int]  # assets that bear the word but are other things: `Door_Handle`
    namesakes_total: int
    similar_fixtures: Named  # that bear only the last word
    groups: Named
    with_such_parts: Named
    not_loaded: Named
    not_drawn: Named
    materials: Named
    similar: dict[str, int]  # assets, with their objects in the region
    similar_described: list[Described]  # those of them that have a description
    enrichment: list[str]  # the sources of meaning that were used
    searched: Searched


class _Indexes:
    def __init__(self, scene: Scene) -> None:
        labels = enumerate(scene.fixtures)
        self.fixtures = NameIndex(
            [f"{scene.sites.handles.name(i)} [{f.type} {f.kind}]" for i, f in labels]
        )
        self.lost = NameIndex([each.name for each in scene.skipped if each.kind == "geometry"])
        self.undrawn = NameIndex([name for names in scene.undrawn.values() for name in names])


def search(level: Revision, what: str, place: Place, limit: int | None) -> Found:
    scene, survey, catalog = level.scene, survey_of(level), catalog_of(level)
    objects, sites = scene.objects, scene.sites.handles
    indexes = level.remembered(_Indexes, lambda: _Indexes(scene))
    is_whole, inside = place.handle == WHOLE_LEVEL, place.rows(scene)

    def names_in(index: NameIndex) -> Named:
        found = list(dict.fromkeys(index.names[each] for each in index.matching(what)))
        return Named(len(found), found[:_MOST_NAMED])

    def here(rows: Array) -> Array:
        return rows if is_whole else inside[np.isin(inside, rows, kind="table")]

    bearing = objects_called(level, what)
    called, wholes = bearing.things, bearing.wholes
    rows = here(called.rows)
    counts = np.bincount(objects.assets[rows], minlength=len(scene.assets))
    present = np.bincount(objects.assets[inside], minlength=len(scene.assets))
    fixtures_here = scene.fixtures_in(None if is_whole else place.box)
    fixtures = np.intersect1d(fixtures_here, indexes.fixtures.matching(what))
    by_last_word = np.intersect1d(fixtures_here, indexes.fixtures.matching(what.split(" ")[-1]))
    groups = groups_called(level, what)
    is_unknown = not (len(called.rows) or len(fixtures) or len(groups))
    others = here(_without(bearing, wholes))
    asides = np.bincount(objects.assets[others], minlength=len(scene.assets))
    pieces = here(_without(wholes, called))
    unmatched = np.where(counts + asides, 0, present)
    unmatched[objects.assets[pieces]] = 0
    leads = leads_for(level, what, unmatched, widely=is_unknown)
    ways = matched_ways(level, called, rows)
    descriptions = descriptions_of(level)
    drawn_on = [f"{way.how}s" for way in ways if way.how in ("tag", "material", "group")]
    return Found(
        what=what,
        region=None
        if is_whole
        else corners(np.where(np.isfinite(place.box), place.box, survey.bounds)),
        total=len(rows),
        limit=limit,
        matches=match_listing(scene, called, rows[:limit]),
        assets=asset_listing(
            scene,
            counts,
            np.bincount(objects.assets[rows], survey.largest_sides[rows], len(counts)),
            descriptions,
        ),
        matched=ways,
        elsewhere=len(called.rows) - len(rows),
        fixtures=fixture_listing(scene, fixtures),
        side=_side(objects.positions, rows, survey.box) if is_whole else None,
        pieces=_named(objects.handles, pieces),
        namesakes={
            scene.assets[e].name: int(asides[e]) for e in top(asides, _MOST_NAMED) if asides[e]
        },
        namesakes_total=len(others),
        similar_fixtures=_named(sites, np.setdiff1d(by_last_word, fixtures)),
        groups=_named(sites, groups),
        with_such_parts=_NOTHING
        if len(rows)
        else _named(objects.handles, _with_parts(level, what, inside)),
        not_loaded=names_in(indexes.lost),
        not_drawn=_NOTHING if len(rows) else names_in(indexes.undrawn),
        similar=leads.similar,
        similar_described=[
            Described(name=name, **descriptions.fields(asset))
            for asset in descriptions.by_asset
            if (name := scene.assets[asset].name) in leads.similar
        ],
        enrichment=list(dict.fromkeys(leads.sources + drawn_on)),
        materials=_NOTHING if len(rows) else names_in(catalog.materials),
        searched=Searched(
            objects=len(inside),
            assets=int(np.count_nonzero(present)),
            kinds=[] if len(rows) else _kinds(level, present),
            nameless=int(present[_untold(scene, descriptions)].sum()),
            text_model=leads.shortfall,
        ),
    )


def _without(called: Called, some: Called) -> Array:
    return called.rows[:0] if some is called else np.setdiff1d(called.rows, some.rows, True)


def groups_called(level: Revision, what: str) -> Array:
    """As rows of the scene's sites."""
    names = level.scene.sites.handles.name_ids
    sites = np.flatnonzero(np.isin(names, catalog_of(level).sites.matching(what)))
    return sites[sites >= len(level.scene.fixtures)]


def match_listing(scene: Scene, called: Called, rows: Array) -> Listing[Match]:
    return Listing(
        rows,
        lambda row: Match(**placed_fields(scene, row), matched=called.how(row)),
        lambda: scene.objects.handles.longest(rows),
    )


def matched_ways(level: Revision, called: Called, rows: Array) -> list[Way]:
    """How some of the called objects matched, the most direct way first."""
    scene, found = level.scene, []
    ways = called.ways if rows is called.rows else called.ways[np.searchsorted(called.rows, rows)]
    for way, members in group_rows(ways):
        counts = np.bincount(scene.objects.assets[rows[members]])
        names = [scene.assets[each].name for each in top(counts, _MOST_NAMED) if counts[each]]
        assets = Named(int(np.count_nonzero(counts)), names)
        found.append(Way(how=How(way).name.lower(), count=len(members), assets=assets))
    return found


def _side(positions: Array, rows: Array, box: Array) -> str | None:
    """None unless they lie farther from the level's middle than from their own."""
    if len(rows) < 2:
        return None
    offsets = positions[:2, rows[:: len(rows) // _SAMPLE + 1]].T - box[:, :2].mean(axis=0)
    middle, least = offsets.mean(axis=0), 0.1 * np.ptp(box[:, :2], axis=0).min()
    is_aside = np.hypot(*middle) > max(np.hypot(*offsets.std(axis=0)), least)
    return compass_point(middle) if is_aside else None


def _untold(scene: Scene, descriptions: Descriptions) -> Array:
    """The nameless assets that no person has described."""
    untold = np.array([asset.is_nameless for asset in scene.assets], bool)
    untold[[asset for asset, entry in descriptions.by_asset.items() if not entry.is_draft]] = False
    return untold


def _named(handles: Handles, rows: Array) -> Named:
    return Named(len(rows), [handles.handle(row) for row in rows[:_MOST_NAMED]])


def _kinds(level: Revision, counts: Array) -> list[str]:
    survey = survey_of(level)
    totals = np.bincount(survey.families, counts)
    return [survey.family_names[each] for each in top(totals, _MOST_KINDS) if totals[each]]


class _Parts:
    """The meshes that hang below their object's own node."""

    def __init__(self, scene: Scene) -> None:
        instances = scene.instances
        owned = np.arange(scene.objects.instance_starts[-1])
        self.instances = owned[
            instances.nodes[owned] != scene.objects.nodes[instances.objects[owned]]
        ]
        self.nodes = np.unique(instances.nodes[self.instances])
        self.index = NameIndex([scene.nodes.names[node] for node in self.nodes.tolist()])


def _with_parts(level: Revision, what: str, inside: Array) -> Array:
    instances, parts = level.scene.instances, level.remembered(_Parts, lambda: _Parts(level.scene))
    named = np.isin(instances.nodes[parts.instances], parts.nodes[parts.index.matching(what)])
    owners = np.unique(instances.objects[parts.instances[named]])
    return owners[np.isin(owners, inside)]
