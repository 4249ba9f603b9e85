"""All that one anchor is to another, be they objects, sets of objects or points."""

from dataclasses import dataclass, field, replace

import numpy as np

from levelsense.arrays import Array, box_gaps, lengths, top
from levelsense.spatial.bodies import Pairs
from levelsense.spatial.contact import contacts_of, tolerances
from levelsense.spatial.relations import sight
from levelsense.spatial.relations.anchors import POINT, Anchor
from levelsense.spatial.relations.enclosure import are_inside_set, standpoints
from levelsense.spatial.relations.overlap import way_out
from levelsense.spatial.relations.topology import topology_of
from levelsense.spatial.relations.verdicts import NAMES, Verdicts
from levelsense.spatial.support import THICKEST_MAT

_MOST_PARTS = 64  # of a set, that are looked at or whose contacts are judged
_BY_CONTACT = ("on", "supports", "against_wall", "intersects")
_FROM_AFAR = ("beside", "near", "facing")  # all that can hold where their plans lie apart


@dataclass
class Standing:
    distance: float
    points: tuple[Array, Array]
    parts: tuple[int, int] = (POINT, POINT)
    relations: list[str] = field(default_factory=list)
    topology: str = "DC"
    overlap: float | None = None
    barrier: int = -1
    facing_angle: float | None = None
    front_from: str | None = None
    touch_within: float = 0.0
    beside_within: float = 0.0


def standing_of(a: Anchor, b: Anchor) -> Standing:
    if a.point is not None and b.point is not None:
        return Standing(float(lengths(a.point - b.point)), (a.point, b.point))
    if b.point is not None:
        other = standing_of(b, a)
        return replace(
            other,
            points=other.points[::-1],
            parts=other.parts[::-1],
            relations=["contains"] * len(other.relations),
            topology="NTPPi" if other.relations else "DC",
        )
    if a.point is not None:
        pairs, _ = a.closest(b.rows, 1)
        gaps, is_inside = a.gaps(pairs), _encloses(b, a)
        points, parts = (a.point, gaps.points_a[0]), (POINT, int(pairs.a[0]))
        return Standing(
            float(gaps.distances[0]),
            points,
            parts,
            ["inside"] * is_inside,
            "NTPP" if is_inside else "DC",
        )
    if len(a.rows) == len(b.rows) == 1 and a.only_part != b.only_part:
        return _of_objects(Verdicts(a.bodies, Pairs(a.rows, b.rows)))
    return _of_sets(a, b)


def _of_objects(verdicts: Verdicts) -> Standing:
    bodies, pair, gaps = verdicts.bodies, verdicts.pairs, verdicts.gaps
    plans = (bodies.bounds[each[0], :, :2] for each in pair)
    is_apart = box_gaps(*plans) > THICKEST_MAT * bodies.metre
    relations = [name for name in (_FROM_AFAR if is_apart else NAMES) if getattr(verdicts, name)[0]]
    angle, depth = verdicts.facing_angles[0], np.nan
    if "intersects" in relations:
        depth = lengths(way_out(bodies, pair))[0]
    return Standing(
        distance=float(gaps.distances[0]),
        points=(gaps.points_a[0], gaps.points_b[0]),
        parts=(int(pair.a[0]), int(pair.b[0])),
        relations=relations,
        topology="DC" if is_apart else topology_of(verdicts),
        overlap=None if np.isnan(depth) else float(depth),
        barrier=-1 if verdicts.touches[0] else int(verdicts.barriers[0]),
        facing_angle=None if np.isnan(angle) else float(angle),
        front_from=None if np.isnan(angle) else "shape" if verdicts.fronts[1][0] else "convention",
        touch_within=float(tolerances(bodies, pair)[0]),
        beside_within=float(verdicts.beside_reach[0]),
    )


def _of_sets(a: Anchor, b: Anchor) -> Standing:
    """Their closest pieces speak for them, with all that touch."""
    bodies, shared = a.bodies, np.intersect1d(a.rows, b.rows)
    is_part, has_part = len(shared) == len(a.rows), len(shared) == len(b.rows)
    enclosure = ["inside"] if _encloses(b, a) else ["contains"] if _encloses(a, b) else []
    if len(shared):
        topology = ("PO", "TPP", "TPPi", "EQ")[is_part + 2 * has_part]
        relations = ["part_of"] * is_part + ["includes"] * has_part or ["shares_parts"]
        return Standing(
            0.0, (bodies.centres[shared[0]],) * 2, (shared[0],) * 2, relations + enclosure, topology
        )
    standing = _of_objects(Verdicts(bodies, b.closest(a.rows, 1)[0]))
    found = set(standing.relations) - {"facing", "inside", "contains"}
    if "touches" in found:
        few, many = sorted((a.rows, b.rows), key=len)
        pairs = contacts_of(bodies, few[top(bodies.girths[few], _MOST_PARTS)], bodies.mask(many))
        verdicts = Verdicts(bodies, pairs if few is a.rows else pairs.swapped)
        found |= {name for name in _BY_CONTACT if getattr(verdicts, name).any()}
    if enclosure or found & {"on", "supports"}:
        found -= {"beside", "above", "below"}
    topology = "PO" if "intersects" in found else "EC" if "touches" in found else "DC"
    if enclosure:
        topology = "N" * ("touches" not in found) + "TPP" + "i" * (enclosure != ["inside"])
    relations = [name for name in NAMES if name in found or name in enclosure]
    return replace(
        standing, relations=relations, topology=topology, facing_angle=None, front_from=None
    )


def _encloses(outer: Anchor, inner: Anchor) -> bool:
    bodies, rows = inner.bodies, _largest(inner)
    if (np.ptp(inner.box, axis=0) >= np.ptp(outer.box, axis=0))[:2].all():
        return False
    points = standpoints(bodies, rows) if inner.point is None else inner.point[None]
    own = bodies.parts[rows] if inner.point is None else np.zeros((1, 2), int)
    return bool(are_inside_set(bodies, points, own, outer.rows).mean() > 0.9)


def _largest(anchor: Anchor) -> Array:
    return anchor.rows[top(anchor.bodies.girths[anchor.rows], _MOST_PARTS)]


def sight_between(a: Anchor, b: Anchor, standing: Standing) -> sight.Sight:
    """Of the largest parts of `b`, from `a`."""
    bodies, rows = b.bodies, _largest(b)
    eyes = a.eyes()
    spots = sight.spots_on(bodies, rows, eyes[0]) if b.point is None else b.point[None, None]
    ignored = np.concatenate([a.rows, b.rows])
    if {"on", "supports"} & {*standing.relations} and "touches" not in standing.relations:
        ignored = np.append(ignored, sight.trays_between(bodies, *standing.parts))
    return sight.look(bodies, eyes, ignored, spots, np.zeros((len(spots), 2), int))
