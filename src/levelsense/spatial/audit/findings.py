"""Gathers like cases into findings, and ranks them."""

import re
from collections.abc import Iterable
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, centred_in, least_of_each, starts_of
from levelsense.errors import LevelError
from levelsense.level.revision import Revision
from levelsense.scene.handles import mix
from levelsense.settings import FILE_NAME
from levelsense.spatial.audit.cases import OF_ROOMS, Cases, Kind, Severity
from levelsense.spatial.audit.checks import Checks
from levelsense.spatial.audit.scope import Scope
from levelsense.spatial.bodies import GROW, Bodies, Pairs, bodies_of
from levelsense.spatial.support import stands

KINDS = tuple(Kind)
MANY = 6  # like events, from which on they are one finding

_HANDLE = re.compile(rf"({'|'.join(KINDS)})_(\d{{6}})", re.IGNORECASE)
_WHOLE_AT_ONCE = 50_000  # objects; in a larger level, a region is audited with its surroundings
_SURROUNDINGS = 30  # metres, at the least


class Findings(NamedTuple):
    """The cases are in the findings' order, and in each the worst event comes first."""

    cases: Cases
    kinds: Array  # (findings,) indices into KINDS
    starts: Array  # (findings + 1,)
    codes: Array  # from the objects, so that an edit cannot give a handle to another finding
    suppressed: int
    unmeasured_sites: int
    riders: dict[Kind, Pairs]  # each object that a fix moves, with what it carries

    def of(self, finding: int) -> Cases:
        return self.cases.take(np.arange(*self.starts[finding : finding + 2]))

    def handle(self, finding: int) -> str:
        return f"{KINDS[self.kinds[finding]]}_{self.codes[finding]:06d}"


def findings_in(level: Revision, box: Array | None, rows: Array, kinds: Iterable[Kind]) -> Findings:
    """Of the events that any of the rows, which lie in the box, has a part in."""
    bodies, nearby = bodies_of(level), cache(partial(_checks_around, level, box))
    checks = nearby() if len(bodies) > _WHOLE_AT_ONCE else _checks_around(level, None)
    is_asked = bodies.mask(rows)
    found, labels, suppressed, unmeasured = [], [], 0, 0
    if unknown := {name for name, _ in level.settings.suppress} - {*KINDS, "all"}:
        raise LevelError(
            f"{FILE_NAME} suppresses {min(unknown)!r}, which is no check; "
            f"give all, {', '.join(KINDS)}"
        )
    for kind in kinds:
        checker = checks
        # Rooms, and doorways above all, take long to measure; only those nearby concern the rows.
        if kind == Kind.BLOCKED_DOORWAY and box is not None and len(rows):
            checker = Checks(Scope(bodies, rows))
        elif kind in OF_ROOMS:
            checker = nearby()
        cases, unmeasured = checker.cases(kind), max(unmeasured, checker.unmeasured_sites(kind))
        cases = cases.take(np.isin(cases.events, cases.events[is_asked[cases.rows]]))
        muted = _muted(bodies, kind, cases, _are_suppressed(level, kind, cases.rows))
        found.append(cases := cases.take(~np.isin(cases.events, muted)))
        labels.append(_gathered(checks.scope.kin, cases) * len(KINDS) + KINDS.index(kind))
        suppressed += len(muted)
    if unmeasured:
        level.forget(Checks)  # so that asking again gets further
    ranked = _ranked(level, Cases.joined(*found), np.concatenate([np.empty(0, int), *labels]))
    return Findings(*ranked, suppressed, unmeasured, checks.riders)


def _ranked(level: Revision, cases: Cases, labels: Array) -> tuple[Cases, Array, Array, Array]:
    """The cases in order, and the findings' kinds, starts and codes."""
    distinct, finding = np.unique(labels, return_inverse=True)
    worst = least_of_each(finding, -cases.weights)
    # Many of a kind weigh more than one, but not as much as their sum.
    weights = cases.weights[worst] * np.bincount(finding) ** 0.25
    ranked = np.lexsort((-weights, cases.severities[worst]))
    rank = np.argsort(ranked)[finding]
    is_led = cases.rows != cases.events
    order = np.lexsort((np.isnan(cases.moves[:, 0]), is_led, cases.events, -cases.weights, rank))
    digests = np.zeros(len(ranked), np.uint64)
    np.add.at(digests, rank, level.scene.objects.handles.keys[cases.rows])
    starts, codes = starts_of(np.bincount(rank)), mix(digests) % np.uint64(10**6)
    return cases.take(order), distinct[ranked] % len(KINDS), starts, codes


def cases_of_finding(level: Revision, text: str) -> Cases | None:
    """Of the whole level's finding with this handle."""
    if not (match := _HANDLE.fullmatch(text)):
        return None
    rows = np.arange(len(level.scene.objects))
    findings = findings_in(level, None, rows, [Kind(match[1].casefold())])
    same = np.flatnonzero(findings.codes == int(match[2]))
    return findings.of(same[0]) if len(same) == 1 else None


def _checks_around(level: Revision, box: Array | None) -> Checks:
    bodies = bodies_of(level)
    if box is None:
        return level.remembered(Checks, lambda: Checks(Scope(bodies, np.arange(len(bodies)))))
    margin = max(_SURROUNDINGS * bodies.metre, 0.25 * np.ptp(box[:, :2], axis=0).max())
    rows = centred_in(level.scene.objects.positions, box + GROW * margin)
    if len(rows) > len(bodies) / 2:
        return _checks_around(level, None)
    return Checks(Scope(bodies, rows))


def _gathered(kin: Array, cases: Cases) -> Array:
    """A label for each case: by kin where events are many, by reason where they look meant."""
    _, first, event = np.unique(cases.events, return_index=True, return_inverse=True)
    leads = np.where(cases.events[first] < len(kin), cases.events[first], cases.rows[first])
    severities, whys = cases.severities[first].astype(np.int64), cases.whys[first].astype(np.int64)
    is_info = severities == Severity.INFO
    sorts = np.where(is_info, whys, kin[leads].astype(np.int64)) << 2 | severities
    _, like, counts = np.unique(sorts, return_inverse=True, return_counts=True)
    return np.where(is_info | (counts[like] >= MANY), like, len(counts) + np.arange(len(first)))[
        event
    ]


def _muted(bodies: Bodies, kind: Kind, cases: Cases, is_named: Array) -> Array:
    """Events. Either party speaks for a pair; for a stack, its lead or what bears the rest."""
    events = np.unique(cases.events[is_named])
    if kind not in (Kind.FLOATING, Kind.BURIED) or not len(events):
        return events
    is_unspoken = np.isin(cases.events, events) & ~is_named
    is_unspoken &= ~np.isin(cases.events, cases.rows[is_named])
    is_unspoken[is_unspoken] = ~stands(bodies, cases.rows[is_unspoken])
    return np.setdiff1d(events, cases.events[is_unspoken])


def _are_suppressed(level: Revision, kind: Kind, rows: Array) -> Array:
    scene = level.scene
    patterns = [pattern for name, pattern in level.settings.suppress if name in (kind, "all")]
    if not patterns:
        return np.zeros(len(rows), bool)
    # Only `*` is special, since names hold brackets.
    fits = re.compile(
        "|".join(".*".join(map(re.escape, each.split("*"))) for each in patterns), re.I | re.S
    ).fullmatch
    handles = scene.objects.handles
    by_name = np.array([bool(fits(name)) for name in handles.names], bool)
    by_asset = np.array([bool(fits(asset.name)) for asset in scene.assets], bool)
    named = np.concatenate([handles.rows(each, exact=False) for each in patterns])
    return (
        by_name[handles.name_ids[rows]]
        | by_asset[scene.objects.assets[rows]]
        | np.isin(rows, named)
    )
