"""The themes of a description. Each takes how many entries it may name."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from levelsense.arrays import Point
from levelsense.facts.inventory import AssetCount, Named
from levelsense.facts.layout import Cluster, Group, Landmark, Offset
from levelsense.facts.listing import Listing
from levelsense.facts.region import Description
from levelsense.gsdl.document import Comment, Line, Statement, say
from levelsense.gsdl.values import (
    Class,
    Fields,
    Number,
    Portion,
    Tally,
    Text,
    Value,
    Vector,
    encode,
    fields,
)
from levelsense.phrasing import measures
from levelsense.phrasing.assemblies import (
    assembly_lines,
    assembly_totals,
    company_lines,
    company_totals,
    holds,
    pattern_fields,
)
from levelsense.phrasing.notes import note_lines
from levelsense.phrasing.spaces import space_lines, spaces_opening
from levelsense.phrasing.things import fixture_line, means_line, pose

_MOST_GROUPS = 12
_MANY = 12  # objects, from which the way they are turned says something


def summary(region: Description) -> Statement:
    clauses = [
        f"anchor={encode(region.anchor_handle) if region.anchor_handle else 'none'}",
        f"{region.objects} instances/{len(region.assets)} classes",
    ]
    if region.objects and region.density is not None:
        clauses.append(f"density={measures.significant(region.density, 2, '/m²')}")
    if region.objects:
        clauses.append(f"orientation={region.orientation}")
    return say(region.id, "summary", Text(f"{'; '.join(clauses)}."))


def _some(subject: str, predicate: str, named: Named) -> list[Line]:
    return [say(subject, predicate, *measures.some(named))] if named.count else []


def edges(region: Description) -> list[Line]:
    """What the box and the count do not agree about."""
    lines = [
        *_some(region.id, "backdrop", region.backdrop),
        *_some(region.id, "stray", region.strays),
        *_some(region.id, "overlaps", region.overlaps),
    ]
    if region.has_stray_triangles:
        lines.append(say(region.id, "stray", Text("part of a mesh lies outside this box")))
    return lines


def _label(asset: AssetCount) -> str:
    """A family is written as the wildcard that finds it, lest its parts be taken for copies."""
    return asset.name + "*" * (asset.assets > 1)


def asset_line(asset: AssetCount) -> list[Line]:
    details = fields(
        size=Number(asset.size, measures.significant(asset.size, 2).digits, "m", asset.count > 1),
        assets=Number(asset.assets) if asset.assets > 1 else None,
        shapes=Number(asset.shapes) if asset.shapes > 1 else None,
    )
    count = say(_label(asset), "count", Number(asset.count), details)
    if asset.description:
        return [count, means_line(asset.name, asset.description, asset.described_by, 70)]
    return [count]


def inventory(region: Description, listed: Sequence[AssetCount], detailed: int) -> list[Line]:
    lines: list[Line] = [Comment("-- assets (LoD2) --")]
    listed = sorted(listed, key=lambda asset: asset.description is None)
    lines += [line for asset in listed[:detailed] for line in asset_line(asset)]
    if others := {_label(asset): asset.count for asset in listed[detailed:]}:
        lines.append(say(region.id, "also", measures.tally(others)))
    if left := region.objects - sum(asset.count for asset in listed):
        assets = len(region.assets) - sum(asset.assets for asset in listed)
        lines.append(say(region.id, "rest", fields(objects=Number(left), assets=Number(assets))))
    return lines


def size_classes(region: Description) -> Statement:
    return say(region.id, "size_dist", Tally(measures.tally(region.size_classes).amounts, True))


def _offset(offset: Offset) -> Fields:
    """A rise is told where it is over a metre, and steep enough to notice."""
    is_steep = abs(offset.rise) > max(1, 0.1 * offset.distance)
    return fields(
        dir=offset.direction if offset.distance >= 0.05 else None,
        d=measures.length(offset.distance),
        up=measures.length(offset.rise) if is_steep else None,
        surrounds="yes" if offset.surrounds else None,
    )


def _landmark(landmark: Landmark) -> list[Line]:
    offset = landmark.offset and _offset(landmark.offset)
    bound = say(landmark.handle, "bound", measures.size(landmark.size))
    return [bound, say(landmark.handle, "offset", offset)] if offset else [bound]


def _on_the_plan(position: Point) -> Value:
    digits = 0 if max(map(abs, position[:2])) >= 10 else 1
    return Vector(tuple(Number(each, digits) for each in position[:2]), "m")


def _are_telling(cluster: Cluster) -> bool:
    """`Cube.082:1, Cube.121:1` says no more than the cluster's name."""
    stems = {name.rstrip("0123456789._ ") for name in cluster.assets}
    return len(stems) > 1


def _cluster(cluster: Cluster, region: Description, is_full: bool) -> list[Line]:
    anchor, is_turned_apart = region.anchor_handle, cluster.orientation != region.orientation
    whole = Number(cluster.whole_count) if cluster.whole_count > cluster.count else None
    details = fields(
        at=_on_the_plan(cluster.position) if anchor else None,
        span=measures.extent(cluster.bounds),
        orientation=Class(cluster.orientation)
        if is_turned_apart and cluster.count >= _MANY
        else None,
        whole=whole,
    )
    lines: list[Line] = [say(cluster.handle, "count", Number(cluster.count), details)]
    if _are_telling(cluster) and is_full:
        lines.append(holds(cluster.handle, cluster.assets, cluster.count, 2))
    if (pattern := cluster.arrangement) and pattern.kind != "scatter":
        shape = pattern_fields(pattern) if is_full else None
        lines.append(say(cluster.handle, "arranged", Class(pattern.kind), shape))
    if anchor and cluster.offset:
        if region.clusters and cluster is region.clusters[0]:  # the rest have the same
            lines.append(say(cluster.handle, "of", anchor))
        lines.append(say(cluster.handle, "offset", _offset(cluster.offset)))
    else:
        lines.append(say(cluster.handle, "located_at", measures.point(cluster.position, 1)))
    return lines


def _group(group: Group) -> Statement:
    details = fields(count=Number(group.count), at=_on_the_plan(group.position))
    return say(group.handle, "is", "group", details)


def _outline(region: Description, is_full: bool) -> list[Line]:
    """The separate areas and the author's groups, which say more than clusters do."""
    areas = region.areas or []
    lines: list[Line] = [Comment(f"-- {len(areas)} separate areas --")] if areas else []
    lines += [
        say(region.id, "bbox", measures.box(each.bounds, 0), fields(objects=Number(each.count)))
        for each in areas
    ]
    groups, placed = region.groups or [], _MOST_GROUPS * is_full
    if groups:
        lines.append(Comment("-- the author's groups --"))
        lines += [_group(group) for group in groups[:placed]]
    if others := {group.handle: group.count for group in groups[placed:]}:
        lines.append(say(region.id, "groups", measures.tally(others)))
    return lines


def layout(region: Description, is_full: bool) -> list[Line]:
    lines: list[Line] = [*_outline(region, is_full), Comment("-- clusters (LoD1) --")]
    for cluster in region.clusters or ():
        lines += _cluster(cluster, region, is_full)
    if field := region.diffuse_field:
        lines += [
            say(field.handle, "count", Number(field.count)),
            holds(field.handle, field.assets, field.count, 5),
        ]
        if stowed := field.under_ground:
            words = Text(f"{stowed.count} of them lie together under the ground, here")
            lines.append(say(field.handle, "bbox", measures.box(stowed.bounds), words))
    if region.anchor_handle and region.anchor_position:
        lines.append(say(region.anchor_handle, "salience", Number(1, 2, is_estimate=True)))
        where = measures.point(region.anchor_position, 1)
        origin = Text("offsets are from here") if len(region.clusters or ()) > 1 else None
        lines.append(say(region.anchor_handle, "located_at", where, origin))
    if region.landmarks:
        lines.append(Comment("-- landmarks: one object each --"))
        lines += [line for landmark in region.landmarks for line in _landmark(landmark)]
    lines += [size_classes(region), *_some(region.id, "ground", region.ground)]
    return lines


def terrain(region: Description, most: int) -> list[Line]:
    from levelsense.facts.terrain import Terrain
    from levelsense.phrasing.terrain import terrain_lines

    features, ground = region.terrain or [], region.terrain_summary
    facts = Terrain(features=features, ground=ground, is_unmeasured=region.is_beyond_terrain)
    return terrain_lines(region.id, facts, most)


class Theme(NamedTuple):
    """A channel that is a list."""

    listing: Listing[Any]
    phrase: Callable[[Any], list[Line]]
    opening: list[Line]  # its totals, or why it is empty


def lists(region: Description) -> dict[str, Theme]:
    """Those that were asked for."""

    def plain(channel: str, listing: Listing[Any], phrase: Callable[[Any], list[Line]]) -> Theme:
        words = f"the file has no {channel} here"
        if channel == "lights":
            words += "; find what=light gives lamps and torches that are only meshes"
        nothing = say(region.id, "none", Text(words))
        return Theme(listing, phrase, [] if listing else [nothing])

    themes = {"assets": plain("assets", region.assets, asset_line)}
    if region.assemblies is not None:
        themes["assemblies"] = Theme(region.assemblies, assembly_lines, assembly_totals(region))
    if region.co_occurrence is not None:
        themes["relations"] = Theme(region.co_occurrence, company_lines, company_totals(region))
    if region.spaces is not None:
        themes["spaces"] = Theme(region.spaces, space_lines, spaces_opening(region))
    for channel, fixtures in ("lights", region.lights), ("volumes", region.volumes):
        if fixtures is not None:
            themes[channel] = plain(channel, fixtures, fixture_line)
    if region.notes is not None:
        nothing = say(region.id, "none", Text("nothing is remembered here"))
        themes["notes"] = Theme(region.notes, note_lines, [] if region.notes else [nothing])
    if region.instances is not None:
        themes["instances"] = plain("instances", region.instances, pose)
    return themes


def first_of(region: Description, channel: str, theme: Theme, most: int) -> list[Line]:
    lines: list[Line] = [Comment(f"-- {channel} --"), *theme.opening]
    lines += [line for row in theme.listing.first(most) for line in theme.phrase(row)]
    if len(theme.listing) > most:
        cut = Portion(most, len(theme.listing))
        lines.append(say(region.id, "cut", cut, Text(f"channels={channel} lists all")))
    return lines
