"""Facts about the things that bear a name."""

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, box_around, group_rows, top
from levelsense.catalog.how import How
from levelsense.catalog.matching import NameIndex
from levelsense.catalog.query import readings_of
from levelsense.facts.inventory import AssetCount, Named, asset_listing
from levelsense.facts.leads import leads_for
from levelsense.facts.listing import Listing
from levelsense.facts.things import FixtureDetail, Placed, corners, fixture_listing, placed_fields
from levelsense.level.descriptions import descriptions_of
from levelsense.level.revision import Revision
from levelsense.places.called import Called, catalog_of, objects_called
from levelsense.places.loose import shortened, unnamed_buildings
from levelsense.places.resolve import Place
from levelsense.places.traces import (
    groups_called,
    groups_holding,
    indexes_of,
    members_of_group,
    with_parts_called,
)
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
    group_bounds: dict[str, tuple[Point, Point]]  # of the first few, where no object matches
    similar_groups: Named  # that bear only the last word
    with_such_parts: Named
    not_loaded: Named
    not_drawn: Named
    materials: Named
    wearing: Named  # objects that only such a material says are the thing
    blocks: Named  # unnamed, and of a building's size, where one is asked for
    head: tuple[str, int] | None  # the last noun and its count, where the words together have none
    are_flights: bool  # stairs or ramps, whose box is not their climb
    similar: dict[str, int]  # assets, with their objects in the region
    similar_described: list[Described]  # those of them that have a description
    enrichment: list[str]  # the sources of meaning that were used
    searched: Searched


class FoundEach(Struct):
    """Of a list, such as `bats and mushrooms`."""

    kinds: list[Found]


def search(level: Revision, what: str, place: Place, limit: int | None) -> Found:
    scene, survey, catalog = level.scene, survey_of(level), catalog_of(level)
    objects, sites = scene.objects, scene.sites.handles
    indexes = indexes_of(level)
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
    worn = here(catalog.known_by_material(what)) if is_unknown else rows[:0]
    blocks = unnamed_buildings(level, what) if is_unknown else rows[:0]
    blocks = blocks if is_whole else blocks[np.isin(blocks, inside)]
    leads = leads_for(level, what, unmatched, widely=is_unknown and not (len(worn) or len(blocks)))
    short = shortened(level, what)
    if not is_whole:
        groups = groups[:0] if what == "*" else groups_holding(scene, groups, inside)
    # Where the lost and the undrawn would be is not known, and `*` fits them all.
    is_all_of_a_part = what == "*" and not is_whole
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
        group_bounds={} if len(rows) else _bounds_of(scene, groups),
        similar_groups=_named(sites, groups_called(level, what.split(" ")[-1]))
        if is_unknown and is_whole
        else _NOTHING,
        with_such_parts=_NOTHING
        if len(rows)
        else _named(objects.handles, here(with_parts_called(level, what))),
        not_loaded=_NOTHING if is_all_of_a_part else names_in(indexes.lost),
        not_drawn=_NOTHING if len(rows) or is_all_of_a_part else names_in(indexes.undrawn),
        similar=leads.similar,
        similar_described=[
            Described(name=name, **descriptions.fields(asset))
            for asset in descriptions.by_asset
            if (name := scene.assets[asset].name) in leads.similar
        ],
        enrichment=list(dict.fromkeys(leads.sources + drawn_on)),
        materials=_NOTHING if len(rows) else names_in(catalog.materials),
        wearing=_named(objects.handles, worn),
        blocks=_named(objects.handles, blocks),
        head=short and (short.head, len(here(objects_called(level, short.head).things.rows))),
        are_flights=len(rows) > 0 and _is_a_flight(level, what),
        searched=Searched(
            objects=len(inside),
            assets=int(np.count_nonzero(present)),
            kinds=[] if len(rows) else _kinds(level, present),
            nameless=int(present[catalog.are_nameless].sum()),
            text_model=leads.shortfall,
        ),
    )


def _bounds_of(scene: Scene, groups: Array) -> dict[str, tuple[Point, Point]]:
    members = {scene.sites.handles.handle(e): members_of_group(scene, e) for e in groups[:3]}
    return {
        name: corners(box_around(scene.objects.bounds, rows))
        for name, rows in members.items()
        if len(rows)
    }


def _without(called: Called, some: Called) -> Array:
    return called.rows[:0] if some is called else np.setdiff1d(called.rows, some.rows, True)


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


def _is_a_flight(level: Revision, what: str) -> bool:
    heads = [each.head.kind for each in readings_of(what, catalog_of(level).names.reader)[:1]]
    return any(each.name in ("stairs", "ramp") for head in heads if head for each in head.wider)


def _named(handles: Handles, rows: Array) -> Named:
    return Named(len(rows), [handles.handle(row) for row in rows[:_MOST_NAMED]])


def _kinds(level: Revision, counts: Array) -> list[str]:
    survey = survey_of(level)
    totals = np.bincount(survey.families, counts)
    return [survey.family_names[each] for each in top(totals, _MOST_KINDS) if totals[each]]
