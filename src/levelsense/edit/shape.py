"""A thing as the solver sees it: stood upright, as points about the middle of its foot."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from levelsense.arrays import Array, lengths, top
from levelsense.catalog.natures import Nature, Trait, have_trait, kinds_of, natures_of
from levelsense.spatial.audit.scope import SEVERAL
from levelsense.spatial.bodies import UP, Bodies
from levelsense.spatial.figures.figure import vertices_of
from levelsense.spatial.samples import surface_points

_ANGLES = np.radians(np.arange(24) * 15)
AROUND = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_PLUMB, _NEARLY = np.cos(np.radians([0.5, 25]))
_GRID = np.stack(np.meshgrid(*[np.linspace(0.03, 0.97, 9)] * 2), axis=-1).reshape(-1, 2)
_PLUMB_NATURES = (Nature.TREE, Nature.PLANT, Nature.FIGURE, Nature.STRUCTURE)
_LONGEST_LOOSE = 1.5  # metres
_SOME = 64  # vertices of its foot, and as many of the rest


@dataclass(frozen=True)
class Shape:
    bodies: Bodies
    lead: int  # the object that it stands on its feet with
    rows: Array  # all that go with it
    turn: Array  # (3, 3) that stands it upright
    foot: Array  # where the middle of its foot is now
    points: Array  # (P, 3): vertices, and a grid over its underside
    weight: Array  # (3,): its centre of mass

    @classmethod
    def of(
        cls, bodies: Bodies, lead: int, rows: Array, *, is_tipped: bool = False, hangs: bool = False
    ) -> "Shape":
        """One that stands square is left so, unless it `is_tipped` or could not stay up."""
        vertices = np.unique(vertices_of(bodies.scene, bodies.instances(rows)[0]), axis=0)
        middles = surface_points(bodies, rows, 128).mean(axis=1)
        weight = np.average(middles, axis=0, weights=bodies.girths[rows].astype(float) ** 3 + 1e-30)
        for up in _ways_up(bodies, lead, is_tipped):
            shape = cls._stood(bodies, lead, rows, vertices, weight, up)
            if shape.is_balanced:
                break
        if shape.stands or hangs or len(rows) > 1 or not _may_lie(bodies, lead):
            return shape
        # The face of its hull that is nearest its centre of mass is always a stable one.
        faces = ConvexHull(vertices - weight, qhull_options="QJ").equations
        return cls._stood(bodies, lead, rows, vertices, weight, -faces[faces[:, 3].argmax(), :3])

    @classmethod
    def _stood(
        cls, bodies: Bodies, lead: int, rows: Array, vertices: Array, weight: Array, up: Array
    ) -> "Shape":
        turn = turn_onto(up, UP)
        points = (vertices - weight) @ turn.T
        low, high = points.min(axis=0), points.max(axis=0)
        origin = np.append((low + high)[:2] / 2, low[2])
        grid = np.column_stack(
            [low[:2] + _GRID * (high - low)[:2], np.full(len(_GRID), low[2] - 1)]
        )
        hits = bodies.cast_at(rows, np.tile(grid @ turn + weight, (len(rows), 1, 1)), up)
        grid[:, 2] += hits["distance"].min(axis=0)
        sole = points[points[:, 2] <= low[2] + bodies.slacks[lead] / 2]
        telling = [each[(each[:, :2] @ AROUND.T).argmax(axis=0)] for each in (sole, points)]
        telling += [each[:: len(each) // _SOME + 1] for each in (sole, points)]
        telling += [points[top(points[:, 2] * way, 8)] for way in (-1, 1)]
        points = np.unique(np.concatenate([*telling, grid[np.isfinite(grid[:, 2])]]), axis=0)
        return cls(bodies, lead, rows, turn, weight + origin @ turn, points - origin, -origin)

    @cached_property
    def slack(self) -> float:
        return float(self.bodies.slacks[self.lead])

    @cached_property
    def radius(self) -> float:
        return max(float(lengths(self.points[:, :2]).max()), self.slack)

    @cached_property
    def height(self) -> float:
        return float(self.points[:, 2].max())

    @cached_property
    def is_sole(self) -> Array:
        return self.points[:, 2] <= self.slack / 2

    @cached_property
    def margin(self) -> float:
        """The slope on which it would tip over."""
        reaches = ((self.points[self.is_sole] - self.weight)[:, :2] @ AROUND.T).max(axis=0)
        return float(reaches.min() / max(self.weight[2], 1e-9))

    @property
    def stands(self) -> bool:
        """By itself, if only just."""
        return self.margin > 0.02

    @property
    def is_balanced(self) -> bool:
        return self.margin > 0.15

    @cached_property
    def balance(self) -> Array:
        """What must be over its support. A tree may lean, so long as its trunk is borne."""
        sole = self.points[self.is_sole]
        return self.weight if self.stands else (sole.min(axis=0) + sole.max(axis=0)) / 2

    @cached_property
    def axes(self) -> Array:
        """Its own east and north (2, 3), once it is upright."""
        east = self.turn @ self.bodies.axes(np.array([self.lead]))[0, 0]
        if not np.allclose(self.turn, np.eye(3)):
            own = (self.turn @ self.bodies.scene.pivot(self.lead)[:, :3]).T
            east = own[(np.abs(own[:, 2]) / lengths(own)).round(3).argmin()]
        east = east * (1, 1, 0) / lengths(east[:2])
        return np.array([east, np.cross(UP, east)])

    def motions(self, feet: Array, turns: Array) -> Array:
        """The moves (K, 3, 4) that put its foot at each place, turned so from upright."""
        linear = turns @ self.turn
        return np.concatenate([linear, (feet - linear @ self.foot)[..., None]], axis=2)


def yawed(angles: Array) -> Array:
    """Rotations (K, 3, 3) about the vertical, by radians counter-clockwise."""
    return np.asarray(Rotation.from_rotvec(np.outer(angles, UP)).as_matrix())


def turn_onto(start: Array, end: Array) -> Array:
    if lengths(start - end) < 1e-9:
        return np.eye(3)
    return np.asarray(Rotation.align_vectors(end[None], start[None])[0].as_matrix())


def stays_plumb(bodies: Bodies, row: int) -> bool:
    return natures_of([bodies.scene.assets[bodies.scene.objects.assets[row]]])[0] in _PLUMB_NATURES


def _may_lie(bodies: Bodies, row: int) -> bool:
    """A key does not stand on its edge; but a signpost does, and so may all of a level's swords."""
    assets = bodies.scene.objects.assets
    is_rare = np.count_nonzero(assets == assets[row]) < SEVERAL
    is_small = bodies.longest[row] < _LONGEST_LOOSE * bodies.metre
    is_carried = have_trait(kinds_of([bodies.scene.assets[assets[row]]]), Trait.CARRIED)[0]
    is_solid = bodies.triangles(np.array([row]))[0] >= 4
    return bool(is_rare and (is_small or is_carried) and is_solid) and not stays_plumb(bodies, row)


def _own_axes(bodies: Bodies, row: int) -> Array:
    axes = bodies.scene.pivot(row)[:, :3].T
    return axes / lengths(axes)[:, None]


def _ways_up(bodies: Bodies, row: int, is_tipped: bool) -> list[Array]:
    """What may be its up, the likeliest first. The last is taken even if it does not balance."""
    assets, axes = bodies.scene.objects.assets, _own_axes(bodies, row)
    nearest = axes[np.abs(axes[:, 2]).argmax()]
    nearest = nearest * np.sign(nearest[2])
    if nearest[2] >= _PLUMB and not is_tipped:
        return [UP if nearest[2] > 1 - 1e-9 else nearest]
    kin = np.flatnonzero(assets == assets[row])[:50]
    rises = np.array([_own_axes(bodies, each)[:, 2] for each in kin])
    votes = (np.sign(rises) * (np.abs(rises) >= _NEARLY) * (kin != row)[:, None]).sum(axis=0)
    if votes.any():
        axis = np.abs(votes).argmax()
        usual = axes[axis] * np.sign(votes[axis])
        return [usual] if is_tipped or usual[2] >= _NEARLY else [UP, usual]
    # Many exporters lay a model's own north upright.
    return [nearest, UP, axes[2]] if nearest[2] >= _NEARLY else [UP, axes[2]]
