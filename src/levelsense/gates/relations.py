"""Judges how one thing stands to another, by the very searches that `find` runs."""

import numpy as np

from levelsense.arrays import Array, commonest_first, to_point
from levelsense.facts.verdicts import Measured
from levelsense.gates.claims import Claim
from levelsense.gates.outcome import Outcome, UndecidedError
from levelsense.level.revision import Revision
from levelsense.places.anchors import anchor_at, read_anchor
from levelsense.places.phrases import Phrase
from levelsense.places.questions import try_phrase
from levelsense.places.resolve import Place, resolve
from levelsense.scene.frame import compass_point, heading_of
from levelsense.spatial.bodies import DOWN, Pairs
from levelsense.spatial.contact import contacts_of
from levelsense.spatial.neighbours import components
from levelsense.spatial.relations.anchors import Anchor
from levelsense.spatial.relations.bearings import HALF_SECTOR, WINDS
from levelsense.spatial.relations.standing import Standing, sight_between, standing_of
from levelsense.spatial.relations.table import RANKINGS, RELATIONS

_OF_THE_WHOLE = ("inside", "between", *WINDS)
_OF_ANY_PART = ("supporting", "holding", "containing", "touching", "intersecting", *RANKINGS)
_BY_TOUCH = ("touching", "attached_to", "hanging_from", "against")
_MOST_MEMBERS = 2000
_MOST_NAMED = 5


def objects_of(subject: Place) -> Array:
    if subject.members is None or subject.space:
        raise UndecidedError(f"{subject.handle} has no surfaces; claim this of an object")
    if len(subject.members) > _MOST_MEMBERS:
        raise UndecidedError(f"{subject.handle} has over {_MOST_MEMBERS:,} objects; name a part")
    return subject.members


def others_of(level: Revision, text: str) -> Place:
    """One place, or all that lower-case words count."""
    if text.islower() and isinstance(meant := read_anchor(level, text), Anchor):
        return Place(text, meant.box, meant.rows)
    return resolve(level, text)


def relation(level: Revision, claim: Claim, subject: Place) -> Outcome:
    phrase, own = Phrase("", claim.word, claim.other, claim.length), anchor_at(level, subject)
    rows, rule = own.rows, RELATIONS[claim.word].rule
    if claim.word == "visible_from":
        return _visible(level, claim, subject)
    if subject.members is None or subject.space:
        return _of_a_point(level, claim, subject)
    if claim.word in RANKINGS:
        assets = level.scene.objects.assets
        rows, rule = (
            np.flatnonzero(np.isin(assets, assets[rows])),
            f"among those of its asset, {rule}",
        )
    anchor, hits = try_phrase(
        level, phrase, rows if claim.word in RANKINGS else objects_of(subject), 1
    )
    found = np.isin(own.rows, hits.pairs.a[:1] if claim.word in RANKINGS else hits.pairs.a)
    holds = bool(found.any()) and (claim.is_denied or _is_of_all(own, found, claim.word))
    if hits.unmeasured and (not holds or claim.word in RANKINGS):
        raise UndecidedError("there was no time to measure all of it")
    handles, rule = level.scene.objects.handles, hits.rule or rule
    if not anchor.can_be_measured:
        return Outcome(holds, {"at": to_point(own.centre)}, rule, f"move it into {claim.other}")
    anchor = _nearest_thing(anchor, own, hits.pairs)
    standing = standing_of(own, anchor)
    measured = _measured(level, standing) | {"direction": compass_point(own.centre - anchor.centre)}
    if claim.word not in WINDS:
        del measured["direction"]
    if claim.word == "facing" and standing.front_from == "convention":
        measured["front"] = "assumed_by_convention"
    if claim.word in RANKINGS and len(hits.pairs.a):
        measured[claim.word] = handles.handle(hits.pairs.a[0])
    if not holds and found.any():
        others = [handles.handle(row) for row in own.rows[~found][:_MOST_NAMED]]
        return Outcome(holds, {"not_so": others}, rule, "it is so of only some of its members")
    if not (holds or claim.is_denied):
        return Outcome(holds, measured, rule, *_remedy(claim, own, anchor, standing))
    return Outcome(holds, measured, rule)


def _is_of_all(own: Anchor, found: Array, word: str) -> bool:
    """A house is on the ground if its walls are, but each of some chairs has to be."""
    if found.all() or word in _OF_ANY_PART:
        return True
    if word in _OF_THE_WHOLE:
        return False
    pairs = contacts_of(own.bodies, own.rows, own.bodies.mask(own.rows))
    pieces = components(len(own.bodies), *pairs)[own.rows]
    return bool(np.isin(pieces, pieces[found]).all())


def _nearest_thing(anchor: Anchor, own: Anchor, found: Pairs) -> Anchor:
    """Of the many things that words may stand for, the one that the claim is true of or nearest."""
    if anchor.is_one_thing:
        return anchor
    parts = found.b[found.b >= 0]
    return Anchor(anchor.bodies, parts[:1] if len(parts) else anchor.closest(own.rows, 1)[0].b)


def _measured(level: Revision, standing: Standing) -> Measured:
    measured: Measured = {"gap": standing.distance, "is": standing.relations}
    if standing.overlap is not None:
        measured["overlap"] = standing.overlap
    if standing.barrier >= 0:
        measured["parted_by"] = level.scene.objects.handles.handle(standing.barrier)
    return measured


def _remedy(
    claim: Claim, own: Anchor, anchor: Anchor, standing: Standing
) -> tuple[str, Array | None]:
    toward = standing.points[1] - standing.points[0]
    if claim.word == "on" and (drop := _drop(own, anchor)) is not None:
        return f"lower it by {drop:.3f} m", DOWN * drop
    if claim.word in _BY_TOUCH and standing.distance > standing.touch_within:
        return f"move it {standing.distance:.3f} m, until they touch", toward
    if claim.word == "beside" and standing.barrier >= 0:
        return "bring it round to the same side of what parts them", None
    if claim.word == "facing" and standing.facing_angle is not None:
        return f"its front is {standing.facing_angle:.0f}° off; turn it, or bring it nearer", None
    if claim.word in ("beside", "near") and standing.distance > standing.beside_within:
        reach = standing.beside_within if claim.length is None else claim.length
        return f"bring it within {reach:.2f} m, {compass_point(toward)} of where it is", None
    return f"move it so that it is {claim.word.replace('_', ' ')} {claim.other}", None


def _drop(own: Anchor, anchor: Anchor) -> float | None:
    """How far it is straight over the anchor."""
    if len(own.rows) != 1:
        return None
    foot = np.append(own.centre[:2], own.box[0, 2])
    hits = own.bodies.world.cast(foot, DOWN, only=own.bodies.drawn, own=own.bodies.parts[own.rows])
    return float(hits["distance"][0]) if own.bodies.owners(hits)[0] in anchor.rows else None


def _of_a_point(level: Revision, claim: Claim, subject: Place) -> Outcome:
    """A light, a player start or a marker can be inside something, but has no surfaces."""
    other = resolve(level, claim.other)
    if claim.word in WINDS:
        east, north, _ = offset = subject.centre - other.centre
        turn = abs((heading_of(east, north) - 45 * WINDS.index(claim.word) + 180) % 360 - 180)
        measured: Measured = {
            "direction": compass_point(offset),
            "apart": float(np.hypot(east, north)),
        }
        holds = bool(turn <= HALF_SECTOR and np.hypot(east, north) > 1e-3)
        return Outcome(holds, measured, RELATIONS[claim.word].rule, "move it")
    if claim.word != "inside" or subject.space:
        raise UndecidedError(f"{subject.handle} has no surfaces; claim a direction or a distance")
    point, own = subject.centre, anchor_at(level, subject)
    if other.space:
        holds = bool(other.space.site.plan.rooms_at(point[None])[0] == other.space.index)
    elif other.members is None:
        holds = bool(((other.box[0] <= point) & (point <= other.box[1])).all())
    else:
        holds = "inside" in standing_of(own, anchor_at(level, other)).relations
    return Outcome(
        bool(holds), {"at": to_point(point)}, "it is within it", f"move it into {other.handle}"
    )


def _visible(level: Revision, claim: Claim, subject: Place) -> Outcome:
    viewer, own = anchor_at(level, resolve(level, claim.other)), anchor_at(level, subject)
    if subject.space:
        raise UndecidedError(f"{subject.handle} has no surfaces; claim this of a thing in it")
    seen = sight_between(viewer, own, standing_of(viewer, own))
    share, blockers = float(seen.shares.mean()), seen.blockers
    names = [
        level.scene.objects.handles.handle(row)
        for row in commonest_first(blockers[blockers >= 0])[:3]
    ]
    measured: Measured = {"visible_share": share, "blocked_by": names}
    change = "" if claim.is_denied else f"move it, or what hides it: {', '.join(names)}"
    eyes = (
        "" if viewer.point is not None else f", from any side of {claim.other} (a point is exact)"
    )
    return Outcome(share > 0, measured, RELATIONS["visible_from"].rule + eyes, change)


def before(level: Revision, claim: Claim, subject: Place) -> Outcome:
    other = resolve(level, claim.other)
    turned = claim._replace(word="facing", other=subject.handle, is_denied=False)
    outcome = relation(level, turned, other)
    threshold = f"{other.handle} is near, and its front is turned to it"
    return Outcome(
        outcome.holds,
        outcome.measured,
        threshold,
        "" if claim.is_denied else f"move it before {other.handle}",
    )
