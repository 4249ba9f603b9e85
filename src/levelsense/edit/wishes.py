"""Reads what `place` is asked to do. It loads no kernel."""

import re
from typing import NamedTuple

from levelsense.errors import ArgumentError, nearest
from levelsense.level.revision import Revision
from levelsense.places.phrases import WORDINGS
from levelsense.places.remarks import strictly
from levelsense.places.resolve import Place, look_up, resolve

_WITH_AN_ANCHOR = ("on", "inside", "beside", "against", "facing", "seated")
_RELATIONS = {
    **{words: name for words, name in WORDINGS.items() if name in _WITH_AN_ANCHOR},
    **dict.fromkeys(("seated", "seated on", "seated in", "seat", "sit", "sit on"), "seated"),
    **dict.fromkeys(("drop", "dropped", "down"), "drop"),
    **dict.fromkeys(("ground", "on ground", "to ground", "drop to ground", "floor"), "ground"),
    **dict.fromkeys(("fix", "mend"), "fix"),
}
_CHOICES = (
    "on, inside, beside, against, facing or seated, with an anchor; or drop or ground, with none"
)
_THE_GROUND = re.compile(r"(?:the )?(?:ground|floor)", re.IGNORECASE)


class Wish(NamedTuple):
    subject: Place
    relation: str
    anchor: Place | None


def read_wish(
    level: Revision, thing: str, words: str | None, anchor: str | None, is_a_copy: bool
) -> Wish:
    with strictly():
        subject = resolve(level, thing)
    relation = _relation(words) if words else "on" if anchor else ""
    if subject.focus:  # only a finding has one
        if relation not in ("", "fix") or anchor or is_a_copy:
            raise ArgumentError(
                f"{subject.handle} is a finding: give it alone to apply its fix, or name its object"
            )
        return Wish(subject, "fix", None)
    if subject.members is None or subject.space:
        raise ArgumentError(f"{subject.handle} is no object; give an object's name, as find does")
    if relation in ("", "fix"):
        raise ArgumentError(
            f"give a relation: {_CHOICES}. To apply a fix, give a finding's handle from audit"
        )
    if anchor and relation in ("on", "drop", "ground") and _is_the_ground(level, anchor):
        return Wish(subject, "ground", None)
    if anchor and relation in ("drop", "ground"):
        relation = "on"
    if relation in _WITH_AN_ANCHOR and not anchor:
        raise ArgumentError(f"{relation} needs an anchor: the thing to place it by")
    with strictly():
        return Wish(subject, relation, resolve(level, anchor) if anchor else None)


def _relation(words: str) -> str:
    spelling = " ".join(re.sub(r"[_-]|\bthe\b", " ", words.casefold()).split())
    if spelling in _RELATIONS:
        return _RELATIONS[spelling]
    guess = "".join(
        f"; did you mean {_RELATIONS[e]}?" for e in nearest(spelling, _RELATIONS, 0.7)[:1]
    )
    raise ArgumentError(f"place has no relation {words!r:.60}{guess or '.'} Give {_CHOICES}")


def _is_the_ground(level: Revision, anchor: str) -> bool:
    """Those words, unless they are one thing's name."""
    try:
        return bool(_THE_GROUND.fullmatch(anchor.strip())) and not look_up(level, anchor)
    except ArgumentError:
        return True
