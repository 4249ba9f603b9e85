"""Judges whether things exist, and how many."""

from levelsense.arrays import Array
from levelsense.errors import ArgumentError
from levelsense.facts.verdicts import Check
from levelsense.gates.claims import Claim
from levelsense.gates.outcome import Outcome, UndecidedError, check_of, undecided
from levelsense.gates.structure import WORDS, is_a_name
from levelsense.level.revision import Revision
from levelsense.places.called import objects_called
from levelsense.places.phrases import Phrase
from levelsense.places.questions import run_phrase
from levelsense.places.remarks import strictly
from levelsense.places.resolve import in_the_level, resolve, resolve_region
from levelsense.spatial.space.spaces import spaces_of

FORMS = ("exists", "count")
_MOST_NAMED = 5
_SPACES = ("room", "cave", "corridor", "yard")
_KNOWN_BY_SHAPE = {
    **dict.fromkeys(
        ("opening", "entrance", "passage", "doorway", "window", "skylight"), "find_opening"
    ),
    **dict.fromkeys(("stair", "staircase", "ramp", "hill", "hollow"), "describe_region"),
}


def existence_check(level: Revision, claim: Claim) -> Check:
    try:
        count, named = _counted(level, claim)
    except (UndecidedError, ArgumentError) as error:
        return undecided(claim.text, str(error))
    if not count and not claim.subject.startswith('"'):
        for word in claim.subject.replace(",", " ").split() if " " in claim.subject else ():
            if is_a_name(level, word) or len(objects_called(level, word).rows):
                return undecided(
                    claim.text,
                    f"nothing is called {claim.subject!r}, though something is called {word!r}; "
                    "name one thing a claim, and quote a name that has spaces",
                )
    wanted = claim.range.said("") if claim.range else "at least 1"
    if claim.range and claim.range.high - claim.range.low < 1:
        wanted = f"exactly {round(claim.range.low)}"
    holds = not claim.range.miss(count) if claim.range else count > 0
    # What is not loaded may be more of them.
    is_open = not claim.range or claim.range.high == float("inf")
    if not (holds and is_open) and (unloaded := _unloaded(level, claim.subject)):
        return undecided(claim.text, f"{count} found, but {unloaded}")
    change = f"delete {', '.join(named)}" if claim.is_denied else "add or delete some"
    if not count:
        try:
            with strictly():
                resolve(level, claim.subject)
        except ArgumentError as error:
            change = str(error)
    return check_of(
        level, claim, None, Outcome(holds, {"count": count, "found": named}, wanted, change)
    )


def _counted(level: Revision, claim: Claim) -> tuple[int, list[str]]:
    """A name must be a thing's own: `Cup_2` does not exist because `Cup_1` does."""
    handles, bare = level.scene.objects.handles, claim.subject.strip('"')
    rows: Array = handles.rows(bare, exact=False)
    is_asset = any(each.name.casefold() == bare.casefold() for each in level.scene.assets)
    if is_asset or claim.form == "count" or claim.quantifier or WORDS.fullmatch(claim.subject):
        rows = max(rows, objects_called(level, bare).things.rows, key=len)
    if (kind := claim.subject.removesuffix("s")) in _SPACES:
        return _spaces_counted(level, claim, kind)
    if claim.other:
        rows = run_phrase(level, Phrase("", "inside", claim.other), rows, 1)[1].pairs.a
        return len(rows), [handles.handle(row) for row in rows[:_MOST_NAMED]]
    if not len(rows) and kind in _KNOWN_BY_SHAPE:
        raise UndecidedError(
            f"nothing is named so, but {_KNOWN_BY_SHAPE[kind]} knows them by shape"
        )
    if len(rows):
        return len(rows), [handles.handle(row) for row in rows[:_MOST_NAMED]]
    if len(sites := level.scene.sites.handles.rows(bare, exact=False)):
        return len(sites), [level.scene.sites.handles.handle(each) for each in sites[:_MOST_NAMED]]
    try:
        place = in_the_level(level, claim.subject)
    except ArgumentError:  # a handle that an edit has retired
        return 0, []
    is_a_thing = place and (place.members is not None or place.beside)
    return (1, [place.handle]) if place and is_a_thing else (0, [])


def _spaces_counted(level: Revision, claim: Claim, kind: str) -> tuple[int, list[str]]:
    place = resolve_region(level, claim.other or None)
    spaces, unmeasured = spaces_of(level).within(place.box if claim.other else None)
    if unmeasured:
        raise UndecidedError("there was no time to measure every space; ask again")
    handles = [each.handle for each in spaces if each.room.kind == kind]
    return len(handles), handles[:_MOST_NAMED]


def _unloaded(level: Revision, name: str) -> str | None:
    if len(level.scene.unknown):
        return "parts of the world are not loaded"
    lost = (each for each in level.scene.skipped if each.kind == "geometry")
    word = name.strip('"').casefold().removesuffix("s")
    return next(
        (f"{each.name} was not loaded" for each in lost if word in each.name.casefold()), None
    )
