"""Facts about what looks misplaced."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from levelsense.arrays import Array, Point, to_point, top
from levelsense.facts.listing import JSON_PAGE, Listing
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place
from levelsense.places.unknown import MERGED
from levelsense.scene.columns import Scene
from levelsense.scene.handles import WHOLE_LEVEL
from levelsense.spatial.audit.cases import Cases, Kind, Severity, Why
from levelsense.spatial.audit.findings import KINDS, Findings, findings_in
from levelsense.spatial.bodies import Pairs
from levelsense.spatial.survey import survey_of

_UNITS = {
    Kind.DUPLICATE: "copies",
    Kind.ODD_SCALE: "times",
    Kind.TIPPED: "degrees",
    Kind.Z_FIGHTING: "share",
    Kind.ODD_MATERIAL: "share",
    Kind.SEALED_ROOM: "m²",
}
_MOST_EVENTS = 20

_DETAILED = 2000  # triangles


class Fix(Struct, kw_only=True):
    """`native` values are in the source engine's axes and units."""

    action: str  # move, delete or scale
    object: str
    id: str
    frame: str
    with_others: int = 0  # that must move along with it, or be deleted too
    others: list[str] = []  # their handles
    offset: Point | None = None
    native_offset: Point | None = None
    factor: float | None = None


class Event(Struct, kw_only=True):
    """One thing that went wrong: to an object, a stack or a pair."""

    handle: str
    objects: int
    amount: float
    position: Point
    other: str | None  # what it was measured against
    fix: Fix | None


class Finding(Struct, kw_only=True):
    handle: str
    kind: str
    severity: str
    reason: str
    count: int
    objects: list[str]
    handles: list[str]
    assets: dict[str, int]
    amount: float  # of its worst event, as are the position and the fix
    unit: str
    position: Point
    fix: Fix | None
    event_count: int
    events: list[Event]


class Audit(Struct, kw_only=True):
    objects: int
    is_merged: bool  # the level is a few large meshes, whose pieces no check can tell apart
    checks: list[str]
    counts: dict[str, int]  # of findings, by severity
    kinds: dict[str, int]  # of the errors and warnings
    suppressed: int
    unmeasured_sites: int  # whose rooms there was no time to check
    fail_on: str | None
    verdict: str | None  # only with `fail_on`
    failed: bool
    findings: Listing[Finding]


def audit_of(
    level: Revision, place: Place, kinds: Sequence[Kind], fail_on: Severity | None
) -> Audit:
    rows = place.rows(level.scene)
    findings = findings_in(level, None if place.handle == WHOLE_LEVEL else place.box, rows, kinds)
    severities = findings.cases.severities[findings.starts[:-1]]
    is_whole = len(rows) > 0 and not findings.unmeasured_sites
    verdict = None if fail_on is None else _verdict(is_whole, severities <= fail_on)
    slips = np.bincount(findings.kinds[severities < Severity.INFO]).tolist()
    return Audit(
        objects=len(rows),
        is_merged=len(level.scene.objects) <= MERGED and survey_of(level).triangles > _DETAILED,
        checks=list(map(str, kinds)),
        counts={each.name.lower(): int(np.count_nonzero(severities == each)) for each in Severity},
        kinds={str(KINDS[kind]): count for kind, count in enumerate(slips) if count},
        suppressed=findings.suppressed,
        unmeasured_sites=findings.unmeasured_sites,
        fail_on=None if fail_on is None else fail_on.name.lower(),
        verdict=verdict,
        failed=verdict not in (None, "PASS"),
        findings=Listing(
            range(len(severities)), cache(lambda index: _finding(level.scene, findings, index))
        ),
    )


def _verdict(is_whole: bool, is_too_severe: Array) -> str:
    return "FAIL" if is_too_severe.any() else "PASS" if is_whole else "NOT_EVALUATED"


def _finding(scene: Scene, findings: Findings, index: int) -> Finding:
    cases, kind, handles = findings.of(index), KINDS[findings.kinds[index]], scene.objects.handles
    rows = cases.rows[np.sort(np.unique(cases.rows, return_index=True)[1])]
    riders = findings.riders.get(kind, Pairs(rows[:0], rows[:0]))
    bounds = np.flatnonzero(np.diff(cases.events, prepend=-1, append=-1))
    events = [
        _event(scene, kind, cases.take(np.flatnonzero(cases.events == event)), riders)
        for event in dict.fromkeys(cases.events[bounds[:-1][:_MOST_EVENTS]].tolist())
    ]
    counts = np.bincount(scene.objects.assets[rows])
    starts, sites = np.unique(cases.fixtures[cases.fixtures >= 0]), scene.sites.handles
    return Finding(
        handle=findings.handle(index),
        kind=str(kind),
        severity=Severity(cases.severities[0]).name.lower(),
        reason=Why(cases.whys[0]).name.lower(),
        count=len(starts) + len(rows),
        objects=[*map(sites.name, starts), *map(handles.name, rows[:JSON_PAGE])],
        handles=[*map(sites.handle, starts), *map(handles.handle, rows[:JSON_PAGE])],
        assets={
            scene.assets[each].name: int(counts[each]) for each in top(counts, 4) if counts[each]
        },
        amount=events[0].amount,
        unit=_UNITS.get(kind, "m"),
        position=events[0].position,
        fix=events[0].fix,
        event_count=len(np.unique(cases.events)),
        events=events,
    )


def _event(scene: Scene, kind: Kind, cases: Cases, riders: Pairs) -> Event:
    handles, row, other = scene.objects.handles, int(cases.rows[0]), int(cases.others[0])
    place = scene.objects.positions[:, row] if np.isnan(cases.places[0, 0]) else cases.places[0]
    return Event(
        handle=handles.handle(row),
        objects=len(cases.rows),
        amount=float(cases.amounts[0]),
        position=to_point(place),
        other=handles.handle(cases.rows[1] if kind == Kind.DUPLICATE else other)
        if other >= 0 or kind == Kind.DUPLICATE
        else None,
        fix=None if cases.severities[0] == Severity.INFO else _fix(scene, kind, cases, riders),
    )


def _fix(scene: Scene, kind: Kind, cases: Cases, riders: Pairs) -> Fix | None:
    def fix(action: str, row: int, others: Array) -> Fix:
        return Fix(
            action=action,
            object=scene.objects.handles.handle(row),
            id=scene.source_id(row),
            frame=f"{scene.frame.engine}, {scene.frame.axes}",
            with_others=len(others),
            others=[scene.objects.handles.handle(each) for each in others[:JSON_PAGE]],
        )

    if kind == Kind.DUPLICATE:
        return fix("delete", cases.rows[-1], cases.rows[1:-1])
    row, move = cases.rows[0], cases.moves[0]
    if np.isnan(move).any():
        return None
    moved = cases.rows[np.isfinite(cases.moves[:, 0])]
    others = np.setdiff1d(np.append(moved, riders.b[np.isin(riders.a, moved)]), row)
    result = fix("move", row, others)
    if (start := cases.fixtures[0]) >= 0:
        name, node = scene.sites.handles.handle(start), scene.fixtures[start].node
        result = replace(result, object=name, id=scene.nodes.ids[node], with_others=0, others=[])
    if kind == Kind.ODD_SCALE:
        result = replace(result, action="scale", factor=float(1 / cases.amounts[0]))
    if not move.any():
        return result
    return replace(result, offset=to_point(move), native_offset=scene.frame.native(move))
