"""The structural gate: is everything there that the claims speak of?"""

import re
from collections.abc import Callable

from levelsense.arrays import overlapping
from levelsense.errors import ArgumentError
from levelsense.facts.openings import OUTSIDE
from levelsense.facts.verdicts import Check
from levelsense.gates.claims import Claim
from levelsense.level.revision import Revision
from levelsense.places.anchors import read_anchor
from levelsense.places.called import objects_called
from levelsense.places.remarks import strictly
from levelsense.places.resolve import Place, by_a_note, resolve
from levelsense.spatial.bodies import GROW

MOST_SUBJECTS = 200
WORDS = re.compile("[a-z ]+")
_THE = re.compile("^the ", re.IGNORECASE)
_FAR_REACHING = ("visible_from", "closest", "farthest")
_OF_A_PLACE = ("reachable", "in_view", "luminance", "position", "distance")  # as their `other`


def as_meant(level: Revision, claim: Claim) -> Claim:
    """`No Entry Sign` and `The Keep` may be names, and otherwise `the` says nothing."""
    if claim.lead and is_a_name(level, claim.lead + claim.subject):
        is_denied = claim.is_denied != (claim.lead.casefold() == "no ")
        return claim._replace(
            subject=claim.lead + claim.subject, quantifier="", is_denied=is_denied
        )
    subject, other = (
        name if is_a_name(level, name) else _THE.sub("", name)
        for name in (claim.subject, claim.other)
    )
    return claim._replace(subject=subject, other=other)


def is_a_name(level: Revision, text: str) -> bool:
    tables = level.scene.objects.handles, level.scene.sites.handles
    return any(len(each.rows(text, exact=False)) for each in tables)


def subjects_of(level: Revision, claim: Claim) -> list[Place]:
    if not claim.quantifier:
        return [resolve(level, claim.subject)]
    handles, bare = level.scene.objects.handles, claim.subject.strip('"')
    is_a_group = len(level.scene.sites.handles.rows(bare, exact=True)) > 0
    if is_a_group or not len(rows := objects_called(level, bare).wholes.rows):
        place = resolve(level, claim.subject)
        if place.members is None:
            return [place]
        rows = place.members
    if len(rows) > MOST_SUBJECTS:
        raise ArgumentError(
            f"{claim.subject!r} counts {len(rows):,} objects, and a claim takes {MOST_SUBJECTS}; "
            "count them with find"
        )
    bounds = level.scene.objects.bounds
    return [Place(handles.handle(row), bounds[row], row[None], int(row)) for row in rows]


def names_check(level: Revision, claim: Claim, subjects: Callable[[Claim], object]) -> Check | None:
    """None where all that it names is there."""
    try:
        if claim.subject:
            with strictly():
                subjects(claim)
        if claim.form != "findings":
            _refuse_note(level, claim.subject)
        if claim.form not in _OF_A_PLACE and claim.word != "inside":
            _refuse_note(level, claim.other)
        others = re.split(r"(?i) and ", claim.other) if claim.word == "between" else [claim.other]
        for name in filter(None, [*others, claim.aim]):
            # `find` would take `Table_9` for any table, and so pass a claim about nothing.
            with strictly():
                if claim.form in ("relation", "clear", "distance") and WORDS.fullmatch(name):
                    read_anchor(level, name)
                elif claim.form != "reachable" or name.casefold() != OUTSIDE:
                    resolve(level, name)
    except ArgumentError as error:
        threshold = "each name is of one thing in the level"
        return Check(claim=claim.text, verdict="FAIL", threshold=threshold, change=str(error))
    return None


def _refuse_note(level: Revision, name: str) -> None:
    """Else to write `Throne` on a crate would build a throne."""
    if name and (place := by_a_note(level, name.strip('"'))) and not is_a_name(level, name):
        raise ArgumentError(f"{name!r} is only a note on {place.handle}; claim this of that")


def touches_the_unknown(level: Revision, claim: Claim, subjects: list[Place]) -> bool:
    """Whether what an editor has not loaded could overturn a pass."""
    is_plain = claim.form == "relation" and not claim.is_denied and claim.word not in _FAR_REACHING
    if not len(unknown := level.scene.unknown) or claim.quantifier == "every":
        return len(unknown) > 0
    if is_plain or claim.form in ("size", "position", "distance", "seated", "standing"):
        return False
    if claim.form in ("clear", "findings", "knee_room"):
        return any(
            overlapping(unknown, each.box + GROW * (claim.length or 1)).any() for each in subjects
        )
    return True
