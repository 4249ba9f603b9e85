import re
from typing import Annotated, Any

from msgspec import Meta

from levelsense.errors import ArgumentError
from levelsense.facts.notes import Noted, noted
from levelsense.facts.viewpoints import SIZE, aim_from, is_viewport, parse_size
from levelsense.level.notes import owner_of
from levelsense.level.revision import Revision
from levelsense.notes import book
from levelsense.notes.records import KINDS, LONGEST_NAME, LONGEST_TEXT, Spot
from levelsense.phrasing.notes import phrase_note
from levelsense.places.called import objects_called
from levelsense.places.resolve import in_the_level, resolve
from levelsense.places.spots import spot_of
from levelsense.tools.declaration import tool

_DELETE = "delete"
_KIND = "note, viewpoint, state ('...; next: ...'), recipe, failure or delete."
_NAMING = re.compile(
    r"(?:(?:this|here) is )?(?P<name>(?:[^\s.:;,!?]+ ){0,4}[^\s.:;,!?]+)(?P<end>[.!]?$|: )",
    re.IGNORECASE,
)


@tool(phrase_note, writes=True)
def remember(
    level: Revision,
    text: Annotated[
        str, Meta(description="'Name: details' names the place.", max_length=LONGEST_TEXT)
    ],
    at: Annotated[str | None, Meta(description="A place, or 'EYE looking at X'.")] = None,
    kind: Annotated[str | None, Meta(description=_KIND)] = None,
    replaces: Annotated[str | None, Meta(description="A note's handle.")] = None,
    author: Annotated[str | None, Meta(description="Who writes.", max_length=80)] = None,
) -> Noted:
    """Keep a note on a place, your state, or what worked or failed."""
    word = (kind or "").strip().casefold()
    if word not in ("", _DELETE, *KINDS):
        raise ArgumentError(f"there is no kind {kind!r:.60}; give {', '.join(KINDS)} or {_DELETE}")
    if word == _DELETE:
        handle = replaces or text
        return noted(
            level, book.write(owner_of(level), None, handle, author=author, is_deleted=True)
        )
    chosen, fields = next((each for each in KINDS if each == word), None), dict[str, Any]()
    if at:
        fields["spot"] = spot = _spot(level, at, is_viewpoint=chosen == "viewpoint")
        chosen = chosen or (None if replaces or spot.look_at is None else "viewpoint")
    elif chosen == "viewpoint" and not replaces:
        raise ArgumentError("a viewpoint needs at: 'EYE looking at X', a camera, or @view")
    if name := _name_in(
        level, text, has_a_place=bool(at) and chosen in (None, "note", "viewpoint")
    ):
        fields["name"] = name
    note = book.write(owner_of(level), chosen, replaces, text=text.strip(), author=author, **fields)
    return noted(level, note)


def _spot(level: Revision, at: str, *, is_viewpoint: bool) -> Spot:
    eye, *aim = re.split(r"(?i)\s+looking at\s+", at, maxsplit=1)
    if not (aim or is_viewpoint or is_viewport(at)):
        return spot_of(level, resolve(level, at))
    camera, frame = (
        aim_from(level, eye, aim[0] if aim else None, None, parse_size(SIZE)).camera,
        level.scene.frame,
    )
    return Spot(
        centre=frame.native(camera.eye), look_at=frame.native(camera.look_at), fov=float(camera.fov)
    )


def _name_in(level: Revision, text: str, *, has_a_place: bool) -> str:
    """What comes before a colon; or all of a short text, if it has a place to be the name of."""
    found = _NAMING.match(text.strip())
    if not found or len(found["name"]) > LONGEST_NAME or not has_a_place:
        return ""
    try:
        is_taken = in_the_level(level, found["name"]) or len(
            objects_called(level, found["name"]).rows
        )
        return "" if is_taken else found["name"]
    except ArgumentError:  # many things are called so
        return ""
