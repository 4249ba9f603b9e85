"""Runs the checks, each once, and leaves out what another finding explains."""

import threading
from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace

from levelsense import progress
from levelsense.arrays import Array, box_gaps
from levelsense.catalog.natures import Nature
from levelsense.spatial.audit import siblings
from levelsense.spatial.audit.buried import buried_islands
from levelsense.spatial.audit.cases import OF_ROOMS, Cases, Kind, Severity, Why, judged
from levelsense.spatial.audit.duplicates import duplicates
from levelsense.spatial.audit.fixes import with_safe_moves
from levelsense.spatial.audit.flicker import z_fighting
from levelsense.spatial.audit.floating import floating
from levelsense.spatial.audit.intersecting import intersecting
from levelsense.spatial.audit.islands import Islands
from levelsense.spatial.audit.perched import perched
from levelsense.spatial.audit.scope import Scope
from levelsense.spatial.audit.sunk import sunk
from levelsense.spatial.audit.tipped import tipped
from levelsense.spatial.bodies import Pairs
from levelsense.spatial.extent import Part
from levelsense.spatial.survey import survey_of

if TYPE_CHECKING:
    from levelsense.spatial.audit.play import Play

_EXPLAINED_BY = {
    Kind.STRAY: (Kind.BURIED,),
    Kind.FLOATING: (Kind.STRAY,),
    Kind.SUNK: (Kind.TIPPED, Kind.ODD_SCALE),
    Kind.INTERSECTING: (Kind.DUPLICATE, Kind.BURIED, Kind.STRAY),
    Kind.Z_FIGHTING: (Kind.DUPLICATE, Kind.BURIED, Kind.STRAY, Kind.INTERSECTING),
}
_OF_PAIRS = (Kind.DUPLICATE, Kind.INTERSECTING)
_OF_PLACING = (Kind.FLOATING, Kind.SUNK, Kind.BURIED, Kind.INTERSECTING)
_FEW_UNTIDY, _UNTIDY_SHARE = 10, 0.1  # objects, and their share, that a tidy level may have


class Checks:
    def __init__(self, scope: Scope) -> None:
        self.scope, self._lock = scope, threading.RLock()
        self._measured, self._found = dict[Kind, Cases](), dict[Kind, Cases]()
        self.riders = dict[Kind, Pairs]()  # each object that a fix moves, with what it carries

    def cases(self, kind: Kind) -> Cases:
        with self._lock:
            if kind not in self._found:
                cases = self._measure(kind)
                for cause in _EXPLAINED_BY.get(kind, ()) if len(cases.rows) else ():
                    cases = _unexplained(cases, self.cases(cause), by_pairs=cause in _OF_PAIRS)
                if kind in _OF_PLACING and len(cases.rows):
                    cases, self.riders[kind] = with_safe_moves(
                        self.scope, self._without_doubts(cases), may_slide=kind in _OF_PAIRS
                    )
                self._found[kind] = cases
            return self._found[kind]

    def unmeasured_sites(self, kind: Kind) -> int:
        """Those that its cases leave out."""
        return self._play.unmeasured_sites if kind in OF_ROOMS else 0

    def _measure(self, kind: Kind) -> Cases:
        if kind not in self._measured:
            progress.report(f"checking: {kind}")
            self._measured[kind] = self._checks[kind]()
        return self._measured[kind]

    def _without_doubts(self, cases: Cases) -> Cases:
        """Where all else sits cleanly, a thing needs no telling name to be out of place."""
        is_doubted = cases.whys == Why.UNKNOWN_THING
        if not (is_doubted.any() and self._is_tidy):
            return cases
        severities, whys = cases.severities.copy(), cases.whys.copy()
        severities[is_doubted], whys[is_doubted] = Severity.WARNING, Why.ON_ITS_OWN
        return replace(cases, severities=severities, whys=whys)

    @cached_property
    def _is_tidy(self) -> bool:
        """Plain faults do not count against it, nor do rocks and clouds: only what may be meant."""
        scope, cases = self.scope, Cases.joined(*map(self._measure, _OF_PLACING))
        rows = np.unique(cases.rows[cases.severities == Severity.INFO])
        is_wild = scope.are(Nature.ROCK, Nature.PLANT, Nature.AIRBORNE)[rows]
        return bool(np.count_nonzero(~is_wild) <= max(_FEW_UNTIDY, _UNTIDY_SHARE * len(scope.rows)))

    @property
    def _checks(self) -> dict[Kind, Callable[[], Cases]]:
        return {
            Kind.STRAY: self._strays,
            Kind.DUPLICATE: lambda: duplicates(self.scope),
            Kind.BURIED: lambda: Cases.joined(
                buried_islands(self._islands), self._sunk[0].take(self._sunk[1])
            ),
            Kind.ODD_SCALE: lambda: siblings.odd_scale(self._siblings),
            Kind.TIPPED: lambda: tipped(self._siblings),
            Kind.FLOATING: lambda: Cases.joined(floating(self._islands), perched(self._islands)),
            Kind.SUNK: lambda: self._sunk[0].take(~self._sunk[1]),
            Kind.INTERSECTING: lambda: intersecting(self.scope),
            Kind.Z_FIGHTING: lambda: z_fighting(self.scope),
            Kind.ODD_MATERIAL: lambda: siblings.odd_material(self._siblings),
            Kind.BLOCKED_START: lambda: self._play.blocked_starts(),
            Kind.SEALED_ROOM: lambda: self._play.sealed_rooms(),
            Kind.BLOCKED_DOORWAY: lambda: self._play.blocked_doorways(),
            Kind.UNCLIMBABLE: lambda: self._play.unclimbable(),
            Kind.HOLE: lambda: self._play.holes(),
        }

    @cached_property
    def _play(self) -> "Play":
        from levelsense.spatial.audit.play import Play

        return Play(self.scope)

    @cached_property
    def _islands(self) -> Islands:
        return Islands(self.scope)

    @cached_property
    def _siblings(self) -> siblings.Siblings:
        return siblings.Siblings(self.scope)

    @cached_property
    def _sunk(self) -> tuple[Cases, Array]:
        return sunk(self.scope)

    def _strays(self) -> Cases:
        scope, bodies = self.scope, self.scope.bodies
        rows = scope.rows[scope.parts[scope.rows] == Part.STRAY]
        distances = box_gaps(bodies.bounds[rows], survey_of(bodies.level).box)
        severities, whys = judged(
            (scope.are(Nature.AIRBORNE)[rows], Severity.INFO, Why.BY_NATURE),
            otherwise=(Severity.WARNING, Why.ON_ITS_OWN),
        )
        return Cases.of(rows, severities, whys, distances, weights=bodies.girths[rows])


def _unexplained(cases: Cases, causes: Cases, *, by_pairs: bool) -> Cases:
    """A copy explains its overlap with the original, and only that."""
    causes = causes.take(causes.severities < Severity.INFO)
    is_explained = np.isin(cases.rows, causes.rows)
    if by_pairs:
        is_explained &= np.isin(cases.others, causes.rows)
    return cases.take(~np.isin(cases.events, cases.events[is_explained]))
