"""Stairs and ramps, known by their shape."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from msgspec import Struct

from levelsense.arrays import Array, commonest_first, group_rows, lengths, overlapping
from levelsense.spatial.bodies import DOWN, GROW, UP
from levelsense.spatial.space.risers import Risers, risers_in, runs_of

if TYPE_CHECKING:
    from levelsense.spatial.space.plan import Plan

_LARGEST = 150.0  # square metres; more is a hillside
_LEAST_WIDTH, _LEAST_RISE = 0.7, 0.4
_LEAST_STEPS = 3
_RAMP_END = 0.5  # metres of rise within which a ramp meets a floor


@dataclass
class Flight:
    kind: str  # stairs or ramp
    foot: Array
    head: Array
    width: float
    slope: float  # degrees
    risers: Array  # none for a ramp
    instances: Array  # the commonest first
    box: Array

    @property
    def middle(self) -> Array:
        return (self.foot + self.head) / 2

    @property
    def riser(self) -> float:
        return float(np.quantile(self.risers, 0.75)) if len(self.risers) else 0.0


class Flights(Struct):
    found: list[Flight]


def flights_in(plan: "Plan") -> list[Flight]:
    risers = risers_in(plan)
    stairs = [
        flight
        for _, rows in group_rows(runs_of(risers, plan.metre))
        if len(rows) >= _LEAST_STEPS
        for flight in _stairs(Risers(*(each[rows] for each in risers)), plan.metre)
    ]
    climbing = np.flatnonzero(plan.flights >= 0)
    ramps = [
        flight
        for _, rows in group_rows(plan.flights[climbing])
        if 0.3 < len(rows) * (plan.lattice.step / plan.metre) ** 2 < _LARGEST
        for flight in _ramp(plan, climbing[rows])
        if not any(_is_set_in(each, flight, plan.metre) for each in stairs)
    ]
    return [each for each in stairs + ramps if _is_for_walking(plan, each)]


def _stairs(risers: Risers, metre: float) -> Iterator[Flight]:
    widths, bottoms, riser = lengths(risers.ways), risers.feet[:, 2], np.median(risers.rises)
    # A rug or a crack may cut one step into several.
    steps = np.unique(np.rint((bottoms - bottoms.min()) / riser), return_inverse=True)[1]
    if steps.max() + 1 < _LEAST_STEPS:
        return
    is_first, is_last = steps == 0, steps == steps.max()
    tops = risers.feet + UP * risers.rises[:, None]
    foot = np.average(risers.feet[is_first], axis=0, weights=widths[is_first])
    head = np.average(tops[is_last], axis=0, weights=widths[is_last])
    way = risers.ways.sum(axis=0)
    is_straight = lengths(way) > 0.95 * widths.sum()
    slope = np.degrees(np.arctan2(head[2] - foot[2] - riser, lengths((head - foot)[:2])))
    halves = np.cross(np.pad(risers.ways, ((0, 0), (0, 1))), UP) / 2
    ends = np.concatenate([risers.feet - halves, tops + halves])
    if slope >= 8 and (is_straight or steps.max() >= 2 * _LEAST_STEPS):
        yield Flight(
            "stairs",
            foot,
            head,
            float(np.median(np.bincount(steps, widths))),
            float(slope) if is_straight else 0.0,
            risers.rises,
            commonest_first(risers.instances),
            np.stack([ends.min(axis=0), ends.max(axis=0)]) + GROW * 0.1 * metre,
        )


def _ramp(plan: "Plan", spots: Array) -> Iterator[Flight]:
    step, metre = plan.lattice.step, plan.metre
    hits = plan.world.cast(plan.lattice.points(plan.floors.cells[spots]), DOWN, only=plan.shell)
    normals = plan.solids.bodies.scene.normals_at(hits)
    normals *= np.sign(normals[:, 2:])
    normal = np.median(normals, axis=0)
    is_on_it = lengths(normals - normal) < 0.02
    slope = float(np.degrees(np.arctan2(lengths(normal[:2]), normal[2])))
    if is_on_it.mean() < 0.75 or not 6 < slope < 60:
        return
    points = plan.feet(spots[is_on_it])
    low, high = points[:, 2].min(), points[:, 2].max()
    foot, head = (points[np.abs(points[:, 2] - each) < step].mean(axis=0) for each in (low, high))
    # The level ends were left out of it, so it goes on to the floors there.
    beside = plan.floors.links[spots].ravel()
    ends = plan.feet(beside[(beside >= 0) & (plan.flights[beside] < 0)])[:, 2]
    foot[2] = _commonest(ends[(ends < low) & (ends > low - _RAMP_END * metre)], low, metre)
    head[2] = _commonest(ends[(ends > high) & (ends < high + _RAMP_END * metre)], high, metre)
    width = float(np.ptp(points @ np.cross(normal, UP)) / lengths(normal[:2]) + step)
    length = lengths((head - foot)[:2])
    is_oblong = len(points) * step**2 > 0.75 * length * width  # a facet of a hill is a triangle
    # A shorter one is a fallen slab, and a wider one a bank.
    if is_oblong and length > 1.5 * metre and width < 8 * length + metre:
        box = np.stack([points.min(axis=0), points.max(axis=0)]) + GROW * step
        instances = commonest_first(hits["instance"][is_on_it])
        yield Flight("ramp", foot, head, width, slope, np.empty(0), instances, box)


def _is_set_in(stairs: Flight, bank: Flight, metre: float) -> bool:
    is_beside = overlapping(stairs.box[None], bank.box + GROW * 1.5 * metre)[0]
    return bool(is_beside and abs(stairs.slope - bank.slope) < 4)


def _is_for_walking(plan: "Plan", flight: Flight) -> bool:
    return bool(
        flight.width >= _LEAST_WIDTH * plan.metre
        and flight.head[2] - flight.foot[2] >= _LEAST_RISE * plan.metre
        and _starts_from_a_floor(plan, flight)
    )


def _starts_from_a_floor(plan: "Plan", flight: Flight) -> bool:
    """Which a roof, or the stepped top of a wall, does not."""
    away = (flight.foot - flight.head) * (1, 1, 0)
    ways = np.array([away, np.cross(away, UP), np.cross(UP, away)]) / max(
        float(lengths(away)), 1e-9
    )
    reaches = np.array([0, flight.width / 2, flight.width / 2]) + 0.8 * plan.metre
    cells = plan.lattice.cells(flight.foot + ways * reaches[:, None] + UP * 0.5 * plan.metre)
    spots = plan.floors.under(cells, plan.lattice.cuts.shape)
    is_level = cells[:, 2] - plan.floors.cells[spots, 2] < plan.lattice.steps(plan.metre)
    return bool(((spots >= 0) & is_level & plan.is_firm[spots]).any())


def _commonest(heights: Array, otherwise: float, metre: float) -> float:
    if not len(heights):
        return otherwise
    return float(
        heights[
            np.count_nonzero(np.abs(heights[:200, None] - heights) < 0.02 * metre, axis=1).argmax()
        ]
    )
