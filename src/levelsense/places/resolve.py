"""The one reader of every argument that names a place or a thing. It never guesses."""

import re
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from levelsense.arrays import Array, box_around, centred_in
from levelsense.errors import ArgumentError
from levelsense.gsdl.values import encode
from levelsense.level.notes import notes_of
from levelsense.level.revision import Revision
from levelsense.notes.records import plain_name
from levelsense.places.spelling import parse_coordinates, spell_box
from levelsense.places.spots import box_of, thing_of
from levelsense.places.unknown import unknown
from levelsense.scene.columns import Scene
from levelsense.scene.handles import FIELD, RESERVED, SOME_REGION, WHOLE_LEVEL, Handles, shown
from levelsense.spatial.clusters import clusters_of
from levelsense.spatial.layout import lay_out
from levelsense.spatial.set_handles import ASSEMBLY, SetHandle, parse_set_handle
from levelsense.spatial.survey import survey_of

if TYPE_CHECKING:
    from levelsense.spatial.space.spaces import Space

POINT_RADIUS = 10.0  # metres around a point that is given as a region
VIEW, SELECTION = "@view", "@selection"

_LONGEST = 1000
_MOST_NESTED = 8
_OF_EMPTY_SPACE = re.compile(
    r"(?:room|corridor|cave|yard|pit|entrance|passage|window|skylight|stairs|ramp)_(\d{4,12})"
)
_LIKE_A_FINDING = re.compile(r"[a-z_]+_\d{6}")


@dataclass(frozen=True)
class Place:
    handle: str  # reads back as this place
    box: Array  # (2, 3); a point's has no size
    members: Array | None = None  # the objects that it stands for, if it is not just a space
    object: int | None = None
    fixture: int | None = None
    space: "Space | None" = None
    beside: "tuple[Space, ...]" = ()  # the spaces that an opening or a flight of stairs joins
    focus: "Place | None" = None  # what to look at, of a finding: its worst event
    aim: tuple[Array, float] | None = None  # a remembered viewpoint's look_at and fov

    @property
    def closed_box(self) -> Array:
        """Something to look at: a point gets some room around it."""
        if not np.isfinite(self.box).all():
            raise ArgumentError(f"{self.handle!r} has no height; give a point x,y,z or a name")
        is_point = (self.box[0] == self.box[1]).all()
        return self.box + is_point * np.array([[-1], [1]]) * POINT_RADIUS / 2

    @property
    def centre(self) -> Array:
        return self.closed_box.mean(axis=0)

    def rows(self, scene: Scene) -> Array:
        """Its members, or the objects whose centre is in it."""
        return (
            centred_in(scene.objects.positions, self.box) if self.members is None else self.members
        )


def whole_level(level: Revision) -> Place:
    return Place(WHOLE_LEVEL, survey_of(level).box, np.arange(len(level.scene.objects)))


def resolve_region(level: Revision, text: str | None, radius: float | None = None) -> Place:
    """The space that a place takes up, grown by `radius`, whatever is in it."""
    place = resolve(level, text) if text else whole_level(level)
    if place.handle == WHOLE_LEVEL or (place.space and not radius):
        return place
    if radius is None:
        radius = POINT_RADIUS if (place.box[0] == place.box[1]).all() else 0.0
    box = place.box + np.array([[-radius], [radius]])
    if radius or place.members is not None or place.fixture is not None:
        box = np.stack([np.floor(box[0] * 100), np.ceil(box[1] * 100)]) / 100 + 0.0
    return Place(spell_box(box), box)


def resolve(level: Revision, text: str) -> Place:
    if place := look_up(level, text):
        return place
    raise unknown(level, _bare(text))


def look_up(level: Revision, text: str) -> Place | None:
    """None where nothing is called so, without the long search for the nearest names."""
    return in_the_level(level, text) or by_a_note(level, _bare(text))


def has_heading(level: Revision, text: str) -> bool:
    """As a camera has, so that it needs nothing to look at."""
    if text.strip().casefold() == VIEW:
        return True
    fixture = place.fixture if (place := look_up(level, text)) else None
    return fixture is not None and level.scene.fixture_direction(fixture) is not None


def by_a_note(level: Revision, text: str) -> Place | None:
    for note in notes_of(level):
        if note.spot and (plain_name(text) or "") in (note.handle, plain_name(note.name)):
            if thing := thing_of(level, note.spot, in_the_level):
                return thing
            box = box_of(level.scene, note.spot)
            if note.spot.asset:
                raise ArgumentError(
                    f"{text!r} is a note on {note.spot.handle}, which is gone; "
                    f"it stood in {spell_box(box.round(2))}"
                )
            if not any(note.spot.size):
                spot, point = note.spot, _point(box[0].round(6))
                aim = spot.look_at and (level.scene.frame.ours(spot.look_at), spot.fov or 70.0)
                return replace(point, aim=aim)
            return Place(spell_box(box := box.round(6)), box)
    return None


def in_the_level(level: Revision, text: str) -> Place | None:
    """By the level's own names, and not by those of notes."""
    if len(text) > _LONGEST:
        raise ArgumentError(f"a place is at most {_LONGEST} characters; use its handle")
    bare = _bare(text)
    place = _by_name(level.scene, text) or _by_name(level.scene, bare) or _derived(level, bare)
    if place or (
        place := _of_empty_space(level, bare.casefold()) or _finding(level, bare.casefold())
    ):
        return place
    coordinates = parse_coordinates(bare, level.scene.frame)
    if coordinates is None:
        return None
    if coordinates.ndim == 1:
        return _point(coordinates)
    return Place(spell_box(coordinates), coordinates)


def _of_empty_space(level: Revision, handle: str) -> Place | None:
    """A room stands for what is in it, and an opening or a flight of stairs for its box."""
    if not (match := _OF_EMPTY_SPACE.fullmatch(handle)):
        return None
    from levelsense.spatial.space.spaces import spaces_of

    for site in spaces_of(level).sites_called(match[1]):
        for space in site.every_space:
            if space.handle == handle:
                return Place(handle, space.room.box, space.contents, space=space)
        if handle in site.ways:
            box, rooms = site.ways[handle]
            return Place(
                handle, box, beside=tuple(site.every_space[each] for each in rooms if each >= 0)
            )
    return None


def _bare(text: str) -> str:
    bare = text.strip()
    return bare[1:-1] if len(bare) > 2 and bare[0] == bare[-1] in "\"'" else bare


def _by_name(scene: Scene, text: str) -> Place | None:
    for exact in () if text.casefold() in RESERVED else (True, False):
        rows = scene.objects.handles.rows(text, exact=exact)
        if len(rows) > 1 and (copies := _instancer(scene, rows)):
            return copies
        if (row := _only(scene.objects.handles, text, rows)) is not None:
            return _object(scene, row)
        sites = scene.sites.handles.rows(text, exact=exact)
        if (site := _only(scene.sites.handles, text, sites)) is not None:
            if site < len(scene.fixtures):
                return _fixture(scene, site)
            members = scene.nodes.below(scene.sites.nodes[site])[scene.objects.nodes]
            return _set_of(scene, scene.sites.handles.handle(site), np.flatnonzero(members))
    return None


def _instancer(scene: Scene, rows: Array) -> Place | None:
    """The copies that one node places all bear its name, which stands for them together."""
    nodes, name = scene.objects.nodes[rows], scene.objects.handles.name(rows[0])
    return _set_of(scene, name, rows) if (nodes == nodes[0]).all() and shown(name) == name else None


def _only(handles: Handles, text: str, rows: Array) -> int | None:
    if len(rows) > 1:
        examples = ", ".join(encode(handles.handle(row)) for row in rows[:5])
        raise ArgumentError(
            f"{len(rows)} things are called {text!r}; give one handle, such as {examples}. "
            f"find lists them all"
        )
    return int(rows[0]) if len(rows) else None


def _derived(level: Revision, text: str) -> Place | None:
    """What our own replies name: the level, clusters, assemblies, the field, and `SET@PLACE`."""
    scene, spelt = level.scene, text.casefold()
    if spelt == WHOLE_LEVEL.casefold():
        return whole_level(level)
    if spelt == SOME_REGION.casefold():
        raise ArgumentError(f"{SOME_REGION} only labels a region in its own reply; give its box")
    if spelt in (VIEW, SELECTION):
        return _in_editor(level, spelt)
    head, cut, tail = text.partition("@")
    handle = parse_set_handle(head)
    if not (handle or head.casefold() == FIELD) or text.count("@") > _MOST_NESTED:
        return None
    if (within := in_the_level(level, tail) if cut else whole_level(level)) is None:
        raise unknown(level, _bare(tail))
    if not handle:
        return _set_of(scene, inside(FIELD, within), lay_out(level, within.rows(scene)).field)
    members = (_assembly if handle.sort == ASSEMBLY else _cluster)(level, handle)
    if members is None:
        return None
    if cut:
        members = np.intersect1d(members, within.rows(scene), assume_unique=True)
    return _set_of(scene, inside(str(handle), within), members)


def _in_editor(level: Revision, word: str) -> Place:
    scene, editor = level.scene, level.editor
    if editor is None:
        raise ArgumentError(
            f"{word} needs a live editor, and this level is a file; give a point or a name"
        )
    if word == VIEW:
        return _point(np.round(editor.camera().eye, 4) + 0.0)
    rows, fixtures = editor.selection()
    if len(rows) == 1:
        return _object(scene, int(rows[0]))
    if len(rows):
        return _set_of(scene, SELECTION, rows)
    if len(fixtures) == 1:
        return _fixture(scene, int(fixtures[0]))
    if len(fixtures):
        return Place(SELECTION, box_around(np.array([*map(scene.fixture_box, fixtures)])))
    raise ArgumentError("nothing that can be measured is selected in the editor; select something")


def _point(point: Array) -> Place:
    return Place(",".join(map(repr, point.tolist())), np.stack([point] * 2))


def _object(scene: Scene, row: int) -> Place:
    handle = scene.objects.handles.handle(row)
    return Place(handle, scene.objects.bounds[row], np.array([row]), object=row)


def _fixture(scene: Scene, site: int) -> Place:
    return Place(scene.sites.handles.handle(site), scene.fixture_box(site), fixture=site)


def _cluster(level: Revision, handle: SetHandle) -> Array | None:
    clusters = clusters_of(level)
    if not (kin := clusters.named(handle)):
        return None
    if clusters.handle(kin[0]) != str(handle):
        raise ArgumentError(
            f"there is no cluster {str(handle)!r}: the level may have changed. "
            f"Its kind now has {', '.join(map(clusters.handle, kin))}"
        )
    return np.flatnonzero(clusters.labels == kin[0])


def _assembly(level: Revision, handle: SetHandle) -> Array | None:
    from levelsense.spatial.assemblies.finder import finder_of
    from levelsense.spatial.assemblies.kinds import KINDS

    if handle.slug not in KINDS:
        return None
    if not (assembly := finder_of(level).named(handle)):
        raise ArgumentError(
            f"there is no assembly {str(handle)!r}: the level may have changed. "
            "describe_region with channels=assemblies gives the current handles"
        )
    return assembly.members


def _finding(level: Revision, handle: str) -> Place | None:
    if not _LIKE_A_FINDING.fullmatch(handle):
        return None
    from levelsense.spatial.audit.findings import cases_of_finding

    if (cases := cases_of_finding(level, handle)) is None:
        return None
    scene, worst = level.scene, np.unique(cases.rows[cases.events == cases.events[0]])
    if np.isnan(spot := cases.places[0]).any():
        focus = _set_of(scene, scene.objects.handles.handle(cases.rows[0]), worst)
    else:
        box = (spot + np.array([[-1, -1, -0.5], [1, 1, 1.5]])).round(2)
        focus = Place(spell_box(box), box)
    return replace(_set_of(scene, handle, np.unique(cases.rows)), focus=focus)


def inside(handle: str, place: Place) -> str:
    """The handle of the part of a set that is in a place."""
    return handle if place.handle == WHOLE_LEVEL else f"{handle}@{place.handle}"


def _set_of(scene: Scene, handle: str, members: Array) -> Place:
    if not len(members):
        raise ArgumentError(f"{handle!r} holds nothing; describe_region gives the current handles")
    return Place(handle, box_around(scene.objects.bounds, members), members)
