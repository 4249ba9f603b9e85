"""The faults that were planted in a level."""

from collections.abc import Iterator

from levelsense.evaluation.bank.asking.drafts import Draft, call
from levelsense.evaluation.bank.asking.study import Study, names
from levelsense.evaluation.bank.kits import oracle
from levelsense.evaluation.bank.kits.layout import Thing
from levelsense.evaluation.bank.records import Names, Prose, Reading

_SLIPS = Reading("findings.objects", where={"severity": ("error", "warning")})


def _planted(study: Study, *kinds: str) -> set[Thing]:
    return {each for fault in study.layout.faults if fault.kind in kinds for each in fault.things}


def _which(study: Study, checks: str, arguable: set[Thing]) -> Iterator[Draft]:
    if planted := _planted(study, *checks.split(",")):
        expected = Names(names(planted), names(arguable - planted))
        yield Draft({}, expected, call("audit", checks=checks), _SLIPS)


def floating(study: Study) -> Iterator[Draft]:
    return _which(study, "floating", {*_planted(study, "stray"), *study.layout.excused})


def duplicates(study: Study) -> Iterator[Draft]:
    return _which(study, "duplicate", set())


def intersecting(study: Study) -> Iterator[Draft]:
    things = study.layout.things
    parties = [oracle.around(each, things, 0) for each in _planted(study, "intersecting")]
    arguable = _planted(study, "duplicate", "sunk").union(study.layout.excused, *parties)
    return _which(study, "intersecting", {each for each in arguable if each.role != "floor"})


def sunk(study: Study) -> Iterator[Draft]:
    return _which(study, "sunk,buried", {*_planted(study, "stray"), *study.layout.excused})


def tipped(study: Study) -> Iterator[Draft]:
    return _which(study, "tipped", set())


def anything_wrong(study: Study) -> Iterator[Draft]:
    faults = study.layout.faults
    told = "; ".join(f"{each.kind}: {', '.join(names(each.things))}" for each in faults)
    rubric = (
        f"Its faults are {told}. A right answer tells of at least half of them."
        if faults
        else "It has no fault. A right answer says so, and calls nothing a mistake."
    )
    mentions = tuple(sorted({each.kind for each in faults})) or ("error:0, warning:0",)
    yield Draft({}, Prose(rubric, mentions), call("audit"))
