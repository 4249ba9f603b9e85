"""Facts about the ways into enclosed spaces."""

from collections import Counter

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, Point, to_point
from levelsense.catalog.natures import Nature
from levelsense.facts.listing import Listing
from levelsense.level.revision import Revision
from levelsense.places.called import objects_called
from levelsense.places.resolve import Place
from levelsense.scene.frame import compass_point, heading_of
from levelsense.spatial.bodies import DOWN, GROW, UP, bodies_of
from levelsense.spatial.relations.overlap import is_in_solid
from levelsense.spatial.space.lanes import lane_through
from levelsense.spatial.space.openings import Opening
from levelsense.spatial.space.spaces import Space, spaces_of
from levelsense.spatial.survey import survey_of

KINDS = ("entrance", "passage", "window", "skylight")
OUTSIDE = "outside"
_WORDS = {"door": KINDS[:2], "doorway": KINDS[:2], "exit": KINDS[:1], "opening": KINDS}


class Pose(Struct):
    eye: Point
    look_at: Point


class OpeningFacts(Struct, kw_only=True):
    handle: str
    kind: str
    passable: bool | None  # withheld while the unit is in doubt
    obstacle: str | None
    position: Point
    native_position: Point
    facing: str  # from the first of its spaces to the second
    heading: float | None
    width: float
    clear_width: float | None  # where a door's leaf or furniture takes up part of it
    narrowed_by: list[str]
    height: float
    sill: float
    spaces: tuple[str, str]
    floor_beyond: bool  # within a safe drop
    framed_by: list[str]
    blocked_by: list[str]
    evidence: str
    evidence_reason: str
    camera: Pose


class NearestSpace(Struct):
    handle: str
    distance: float
    direction: str
    position: Point


class FoundOpenings(Struct, kw_only=True):
    at: str | None
    standing: str  # enclosed, or why not; everywhere, with no place given
    solid: str | None
    nearest: NearestSpace | None
    spaces: list[str]
    open_to: list[str]  # other spaces, across a floor or a drop that has no frame
    kinds: tuple[str, ...]  # that were asked for
    counts: dict[str, int]
    whole_windows: int  # where the panes of one object that is called a window count once
    passable: int | None
    chinks: int
    geometry: str  # collision or drawn
    player: Point  # radius, height and step
    unmeasured_sites: int
    openings: Listing[OpeningFacts]


def kinds_called(word: str) -> tuple[str, ...]:
    """The kinds of opening that a word stands for, if any."""
    word = word.strip().casefold().removeprefix("the ").removesuffix("s")
    return (word,) if word in KINDS else _WORDS.get(word, ())


def find_openings(
    level: Revision, place: Place | None, kind: str | None = None, ways: tuple[str, ...] = KINDS
) -> FoundOpenings:
    """Of the spaces at a place; or with none, of all spaces or those of one kind."""
    every, player = spaces_of(level), level.settings.player
    spaces, unmeasured = every.within(None) if place is None else _spaces_at(level, place)
    spaces = [each for each in spaces if kind in (None, each.room.kind)]
    pairs = {id(each): (space, each) for space in reversed(spaces) for each in space.openings}
    own = [each for each in pairs.values() if place and _handle(*each) == place.handle]
    found = sorted(
        own or (pair for pair in pairs.values() if pair[1].kind in ways),
        key=lambda pair: (KINDS.index(pair[1].kind), bool(pair[1].obstacle), -pair[1].width),
    )
    standing, solid, nearest = "everywhere" if place is None else "enclosed", None, None
    if place is not None and not spaces:
        (standing, solid), nearest = _standing(level, place), _nearest(level, place.centre)
    sites = {space.site.index: space.site.plan for space in spaces}
    has_colliders = any(every.solids.has_colliders(plan.rows) for plan in sites.values())
    counts = Counter(opening.kind for _, opening in found)
    return FoundOpenings(
        at=place.handle if place else kind,
        standing=standing,
        solid=None if solid is None else level.scene.objects.handles.handle(solid),
        nearest=nearest,
        spaces=[space.handle for space in spaces],
        open_to=[each.handle for each in _open_to(spaces)],
        kinds=ways,
        counts={kind: counts[kind] for kind in KINDS if counts[kind]},
        whole_windows=count_windows(level, [each for _, each in found if each.kind == "window"]),
        passable=None
        if survey_of(level).unit_doubt
        else sum(not each.obstacle for _, each in found),
        chinks=sum(space.site.openings.chinks(space.index) for space in spaces),
        geometry="collision" if has_colliders else "drawn",
        player=(player.radius, player.height, player.step),
        unmeasured_sites=unmeasured,
        openings=Listing(range(len(found)), lambda index: opening_facts(level, *found[index])),
    )


def count_windows(level: Revision, panes: list[Opening]) -> int:
    if len(panes) < 2:
        return len(panes)
    named, owners = objects_called(level, "window").wholes.rows, level.scene.instances.objects
    named = named[spaces_of(level).solids.natures[named] != Nature.STRUCTURE]
    frames = [np.intersect1d(owners[each.frame], named) for each in panes]
    return len({int(frame[0]) if len(frame) else ~at for at, frame in enumerate(frames)})


def _open_to(spaces: list[Space]) -> list[Space]:
    known = {*spaces, *(own.beyond(each) for own in spaces for each in own.openings)}
    return list({each: 0 for own in spaces for each in own.beside if each not in known})


def _spaces_at(level: Revision, place: Place) -> tuple[list[Space], int]:
    """The space that a point or a small thing is in, or those in a larger place."""
    every = spaces_of(level)
    if place.beside:
        return list(place.beside), 0
    is_large = np.ptp(place.box, axis=0)[:2].min() > 2.5 * every.solids.metre
    if place.space is None and is_large:
        spaces, unmeasured = every.within(place.box)
        held = [
            each for each in spaces if _holds(place.box, each.room.middle + UP * every.solids.metre)
        ]
        if spaces or unmeasured:
            return held or spaces, unmeasured
    first = (
        place.space
        or every.at(place.centre)
        or (None if place.object is None else _holder(level, place.object))
    )
    spaces = [first] if first else []
    # A cave is one place, however many chambers it has.
    for space in spaces:
        for other in map(space.beyond, space.openings):
            if other and other not in spaces and "cave" == space.room.kind == other.room.kind:
                spaces.append(other)
    return spaces, 0


def _standing(level: Revision, place: Place) -> tuple[str, int | None]:
    """Why a place has no space, and the object that it is in."""
    bodies, point = bodies_of(level), place.centre
    rows = bodies.around(np.stack([point, point])[None])[1]
    if len(rows := rows[is_in_solid(bodies, rows, np.tile(point, (len(rows), 1)))]):
        return "solid", int(rows[0])
    if np.ptp(place.box, axis=0).any():
        return "none_within", None
    is_roofed, has_floor = bodies.world.blocked(point, np.stack([UP, DOWN]), only=bodies.drawn)
    return "no_floor" if not has_floor else "under_cover" if is_roofed else "open_air", None


def _holds(box: Array, point: Array) -> bool:
    return bool(((box[0] <= point) & (point <= box[1])).all())


def _holder(level: Revision, row: int) -> Space | None:
    spaces = spaces_of(level).within(
        level.scene.objects.bounds[row] + GROW * bodies_of(level).metre
    )[0]
    return next((space for space in spaces if row in space.contents), None)


def _nearest(level: Revision, point: Array) -> NearestSpace | None:
    if not (nearest := spaces_of(level).nearest(point)):
        return None
    middle = nearest[0].room.middle
    return NearestSpace(
        nearest[0].handle, nearest[1], compass_point(middle - point), to_point(middle)
    )


def opening_facts(level: Revision, space: Space, opening: Opening) -> OpeningFacts:
    scene, other = level.scene, space.beyond(opening)
    outward = opening.outward * (1 if opening.rooms[0] == space.index else -1)
    is_level, is_in_doubt = opening.kind != "skylight", bool(survey_of(level).unit_doubt)
    evidence, reason = _evidence(opening)
    lane = lane_through(space.site.plan, opening)
    return OpeningFacts(
        handle=_handle(space, opening),
        kind=opening.kind,
        passable=None if is_in_doubt else not opening.obstacle,
        obstacle=None if is_in_doubt else opening.obstacle,
        position=to_point(opening.middle),
        native_position=scene.frame.native(opening.middle),
        facing=compass_point(outward) if is_level else "up",
        heading=float(heading_of(*outward[:2])) if is_level else None,
        width=opening.width,
        clear_width=lane.width if lane else None,
        narrowed_by=handles_of_instances(level, lane.instances) if lane else [],
        height=opening.height,
        sill=opening.sill,
        spaces=(space.handle, other.handle if other else OUTSIDE),
        floor_beyond=opening.has_floor_beyond and is_level,
        framed_by=handles_of_instances(level, opening.frame),
        blocked_by=handles_of_instances(level, opening.blockers),
        evidence=evidence,
        evidence_reason=reason,
        camera=_camera(space, opening, outward),
    )


def _handle(space: Space, opening: Opening) -> str:
    return space.site.handle(opening.kind, opening.middle, opening.width)


def handles_of_instances(level: Revision, instances: Array) -> list[str]:
    """A blocking volume belongs to no object, and goes by its node's name."""
    scene = level.scene
    names = (
        scene.objects.handles.handle(row) if row >= 0 else scene.nodes.names[node]
        for row, node in zip(
            scene.instances.objects[instances], scene.instances.nodes[instances], strict=True
        )
    )
    return list(dict.fromkeys(names))


def _evidence(opening: Opening) -> tuple[str, str]:
    if opening.is_rough:
        return "fair", "its frame is rough; this is the narrowest of many slices"
    if not opening.has_lintel:
        return "good", "both sides were measured; it is open above, so its height is theirs"
    return "strong", "all its sides were measured on the triangles"


def _camera(space: Space, opening: Opening, outward: Array) -> Pose:
    """From within, as far back as shows all of it and as the room allows."""
    plan = space.site.plan
    back = np.array([0.1, 0.1, -1]) if opening.kind == "skylight" else -outward
    wanted = 1.4 * max(opening.width, 1.6 * opening.height)
    room = plan.world.cast(opening.middle, back, only=plan.shell)["distance"][0]
    return Pose(
        to_point(opening.middle + back * min(wanted, 0.85 * room)), to_point(opening.middle)
    )
