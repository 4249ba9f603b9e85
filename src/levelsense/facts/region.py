"""Facts about a region, or about any other set of objects."""

from collections.abc import Collection
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, overlapping, to_point, top
from levelsense.facts.assemblies import Arrangement, Assembly, NotExamined, assembly_facts
from levelsense.facts.company import CoOccurrence, Sample, company_facts
from levelsense.facts.inventory import AssetCount, Named, asset_listing, family_listing, named
from levelsense.facts.layout import Area, Cluster, Group, Landmark, LayoutFacts
from levelsense.facts.listing import Listing
from levelsense.facts.notes import Noted, note_listing, notes_in
from levelsense.facts.style import Style, style_of
from levelsense.facts.things import (
    FixtureDetail,
    Placed,
    corners,
    fixture_listing,
    placed_listing,
)
from levelsense.level.descriptions import descriptions_of
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place
from levelsense.scene.columns import Scene
from levelsense.scene.handles import SOME_REGION, WHOLE_LEVEL
from levelsense.spatial.extent import Part
from levelsense.spatial.landmark import anchor_of
from levelsense.spatial.layout import Orientation, orientation_of
from levelsense.spatial.survey import Survey, survey_of

if TYPE_CHECKING:
    from levelsense.facts.spaces import FlightFacts, SpaceFacts, Storey
    from levelsense.facts.terrain import Feature, Ground

CHANNELS = (
    "summary",
    "assets",
    "clusters",
    "assemblies",
    "relations",
    "terrain",
    "spaces",
    "lights",
    "volumes",
    "style",
    "notes",
    "instances",
)
CHANNELS_AT = {
    3: ("summary",),
    2: ("summary", "assets"),
    1: ("summary", "clusters", "lights", "volumes", "notes"),
    0: ("instances",),
}


class Description(Struct, kw_only=True):
    id: str
    handle: str
    is_set: bool  # these are a set's members, not all that is in the bounds
    lod: int
    channels: list[str]
    bounds: tuple[Point, Point]
    objects: int
    anchor: str | None
    anchor_handle: str | None
    anchor_position: Point | None
    density: float | None
    orientation: Orientation
    size_classes: dict[str, int]
    asset_classes: list[str]
    enrichment: list[str]
    assets: Listing[AssetCount]
    families: Listing[AssetCount]
    commonest: dict[str, int]  # the two assets that are placed most often
    ground: Named
    backdrop: Named
    strays: Named
    has_stray_triangles: bool
    overlaps: Named
    areas: list[Area] | None = None
    landmarks: list[Landmark] | None = None
    clusters: list[Cluster] | None = None
    groups: list[Group] | None = None
    diffuse_field: Cluster | None = None
    lights: Listing[FixtureDetail] | None = None
    volumes: Listing[FixtureDetail] | None = None
    instances: Listing[Placed] | None = None
    assemblies: Listing[Assembly] | None = None
    assembly_kinds: dict[str, int] | None = None
    arrangements: Listing[Arrangement] | None = None
    not_examined: NotExamined | None = None
    co_occurrence: Listing[CoOccurrence] | None = None
    co_occurrence_sample: Sample | None = None
    terrain: "list[Feature] | None" = None
    terrain_summary: "Ground | None" = None
    is_beyond_terrain: bool = False
    spaces: "Listing[SpaceFacts] | None" = None
    space_kinds: dict[str, int] | None = None
    storeys: "list[Storey] | None" = None
    flights: "list[FlightFacts] | None" = None
    unmeasured_sites: int | None = None
    style: Style | None = None
    notes: Listing[Noted] | None = None


def describe(level: Revision, place: Place, lod: int, channels: Collection[str]) -> Description:
    scene, survey = level.scene, survey_of(level)
    objects, rows = scene.objects, place.rows(scene)
    is_whole = place.handle == WHOLE_LEVEL
    box = np.where(np.isfinite(place.box), place.box, survey.bounds)
    anchor, parts, assets = anchor_of(level, rows), survey.parts[rows], objects.assets[rows]
    counts = np.bincount(assets, minlength=len(scene.assets))
    lengths = np.bincount(assets, survey.largest_sides[rows], len(scene.assets))
    area = float(np.prod(box[1, :2] - box[0, :2]))
    spread = np.count_nonzero(parts < Part.BACKDROP) if is_whole else len(rows)
    descriptions = descriptions_of(level)
    described = [each for each in descriptions.by_asset if counts[each]]
    facts = Description(
        id=WHOLE_LEVEL if is_whole else SOME_REGION,
        handle=place.handle,
        is_set=place.members is not None and not is_whole,
        lod=lod,
        channels=[channel for channel in CHANNELS if channel in channels],
        bounds=corners(box),
        objects=len(rows),
        anchor=None if anchor is None else objects.handles.name(anchor),
        anchor_handle=None if anchor is None else objects.handles.handle(anchor),
        anchor_position=None if anchor is None else to_point(objects.positions[:, anchor]),
        density=spread / area if area > 0 else None,
        orientation=orientation_of(objects.yaws[rows]),
        size_classes=dict(
            zip("SML", np.bincount(survey.size_classes[rows], minlength=3).tolist(), strict=True)
        ),
        asset_classes=sorted({scene.assets[each].kind for each in np.flatnonzero(counts).tolist()}),
        enrichment=descriptions.sources(described) if "assets" in channels else [],
        assets=asset_listing(scene, counts, lengths, descriptions),
        families=family_listing(survey, counts, lengths, descriptions),
        commonest={scene.assets[e].name: int(counts[e]) for e in top(counts, 2) if counts[e]},
        ground=named(level, _underfoot(scene, rows[parts == Part.GROUND], box)),
        backdrop=named(level, rows[parts == Part.BACKDROP]),
        strays=named(level, rows[parts == Part.STRAY]),
        has_stray_triangles=is_whole and survey.has_stray_triangles,
        overlaps=named(level, _reaching_in(scene, place, rows)),
    )
    if "clusters" in channels:
        layout = LayoutFacts(level, place, rows, anchor)
        facts.areas = layout.areas()
        facts.landmarks, facts.groups = layout.landmarks(), layout.groups()
        facts.clusters, facts.diffuse_field = layout.clusters(), layout.field()
    if "assemblies" in channels:
        facts.assemblies, facts.assembly_kinds, facts.arrangements, facts.not_examined = (
            assembly_facts(level, rows)
        )
    if "relations" in channels:
        facts.co_occurrence, facts.co_occurrence_sample = company_facts(level, rows)
    if "terrain" in channels:
        from levelsense.facts.terrain import terrain_facts

        terrain = terrain_facts(level, place)
        facts.terrain, facts.terrain_summary = terrain.features, terrain.ground
        facts.is_beyond_terrain = terrain.is_unmeasured
    if "spaces" in channels:
        from levelsense.facts.spaces import space_facts

        facts.spaces, facts.space_kinds, facts.storeys, facts.flights, facts.unmeasured_sites = (
            space_facts(level, place)
        )
    if "style" in channels:
        facts.style = style_of(level, place, rows)
    if "notes" in channels:
        facts.notes = note_listing(level, notes_in(level, place))
    if "instances" in channels:
        facts.instances = placed_listing(scene, _telling_first(survey, rows))
    if "lights" in channels:
        facts.lights = fixture_listing(
            scene, scene.fixtures_in(None if is_whole else place.box, "light")
        )
    if "volumes" in channels:
        facts.volumes = fixture_listing(
            scene, scene.fixtures_in(None if is_whole else place.box, "volume", "player_start")
        )
    return facts


def _telling_first(survey: Survey, rows: Array) -> Array:
    """Whoever reads only the first page should meet the sofa before the sockets."""
    first = top(survey.saliences[rows], 200)
    return np.concatenate([rows[first], np.delete(rows, first)])


def _underfoot(scene: Scene, flat: Array, box: Array) -> Array:
    """The flat things that are neither mere tiles nor overhead."""
    sizes, spans = scene.objects.sizes[flat], box[1] - box[0]
    is_wide = sizes[:, 0] * sizes[:, 1] >= 0.1 * spans[0] * spans[1]
    return flat[is_wide & (scene.objects.bounds[flat, 0, 2] <= box[:, 2].mean())]


def _reaching_in(scene: Scene, place: Place, rows: Array) -> Array:
    if place.members is not None:
        return rows[:0]
    reaching = overlapping(scene.objects.bounds, place.box)
    reaching[rows] = False
    return np.flatnonzero(reaching)
