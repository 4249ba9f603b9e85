"""Geometric queries on whole objects, in batches. Only what is drawn of an object counts."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from levelsense.arrays import Array, box_gaps, spread
from levelsense.level.revision import Revision
from levelsense.scene.columns import Layer
from levelsense.spatial.extent import Part
from levelsense.spatial.survey import survey_of

if TYPE_CHECKING:
    from levelsense.geometry.world import Gaps, Nearest
    from levelsense.spatial.probes.probe import Columns, Shapes

UP, DOWN = np.array([0.0, 0, 1]), np.array([0.0, 0, -1])
GROW = np.array([[-1.0], [1.0]])  # times a margin, added to a box
FLAT = 0.16  # height to width, of a plate, a cloth or a rug
_NO_MOVE = np.eye(3, 4)[None]


class Pairs(NamedTuple):
    a: Array
    b: Array

    def take(self, chosen: Array) -> "Pairs":
        return Pairs(self.a[chosen], self.b[chosen])

    @property
    def swapped(self) -> "Pairs":
        return Pairs(self.b, self.a)


def among(
    chosen: Array, test: Callable[..., Array], bodies: "Bodies", pairs: Pairs, *more: Array
) -> Array:
    """Which pairs are chosen and pass a test, which is spared the others and their `more`."""
    result = chosen.copy()
    if np.count_nonzero(chosen):  # quicker than `any` for a few
        result[chosen] = test(bodies, pairs.take(chosen), *(each[chosen] for each in more))
    return result


def floats(values: ArrayLike, dimensions: int = 1) -> Array:
    """A copy in the one layout that kernels are compiled for."""
    return np.array(values, float, order="C", ndmin=dimensions)


def bodies_of(level: Revision) -> "Bodies":
    return level.remembered(Bodies, lambda: Bodies(level))


class Bodies:
    def __init__(self, level: Revision) -> None:
        from levelsense.geometry.world import Filter

        scene, survey = level.scene, survey_of(level)
        self.level, self.scene, self.world = level, scene, level.world
        self.bounds, self.sizes = scene.objects.bounds, scene.objects.sizes
        self.box = survey.bounds
        self.centres = scene.objects.positions.T
        self.drawn: Filter = Filter(int(Layer.VISIBLE))
        # The length that a true metre probably has here, so that a wrong unit moves no verdict.
        self.metre = survey.unit_doubt.factor if survey.unit_doubt else 1.0
        self.is_ground = (survey.parts == Part.GROUND) | (survey.parts == Part.BACKDROP)
        self.is_foliage = np.array([each.kind == "Foliage" for each in scene.assets], bool)[
            scene.objects.assets
        ]
        self.longest = survey.largest_sides
        width, depth, height = self.sizes.T
        middle = np.maximum(np.minimum(width, depth), np.minimum(np.maximum(width, depth), height))
        self.girths = np.sqrt(self.longest * middle)  # of its two longest sides
        starts = scene.objects.instance_starts[:-1]
        owners = scene.instances.objects[scene.instances.layers & Layer.VISIBLE != 0]
        counts = np.bincount(owners, minlength=len(starts))
        self.parts = np.column_stack([starts, starts + counts]).astype(np.int32)

    @cached_property
    def slacks(self) -> Array:
        """The widest gap that is still a touch: 1.5% of the longest side, from 1 to 4 cm."""
        longest = self.longest.astype(float)
        least = np.minimum(0.01 * self.metre, 0.1 * longest)  # a chess piece is held to less
        return np.clip(0.015 * longest, least, 0.04 * self.metre)

    @cached_property
    def _is_plain(self) -> bool:
        """Each object is one instance, which has the object's own number."""
        return len(self.scene.instances.objects) == len(self)

    @cached_property
    def is_flat(self) -> Array:
        return self.sizes[:, 2] <= FLAT * np.minimum(self.sizes[:, 0], self.sizes[:, 1])

    @cached_property
    def _for_kernels(self) -> "tuple[Shapes, Columns]":
        from levelsense.spatial.probes.probe import Columns, Shapes

        world, placed = self.world, self.scene.instances
        large, *edits = (part.tree for part in world.parts)
        trees = large, edits[0] if edits else large._replace(ids=large.ids[:0])
        shapes = Shapes(
            world.meshes, trees, world.stale, self.parts, placed.meshes, placed.transforms
        )
        sizes = self.sizes, self.scene.objects.yaws, self.longest, self.girths, self.slacks
        sorts = self.is_ground, self.is_foliage, self.is_flat
        return shapes, Columns(self.bounds, *sizes, *sorts, float(self.metre))

    def probe(
        self, kernel: Callable[..., None], of: Array | Pairs, *more: Any, smallest: int = 256
    ) -> None:
        """Run a kernel of `probes` on these objects or pairs. It fills some of the `more`."""
        from levelsense.spatial.probes.probe import run

        rows = [each.astype(np.int64) for each in (of if isinstance(of, Pairs) else [of])]
        run(kernel, self._for_kernels, *rows, *more, smallest=smallest)

    def ask(self, kernel: Callable[..., None], pairs: Pairs, *more: Any, of: type = bool) -> Array:
        """As `probe`, for a kernel whose last argument takes one answer for each pair."""
        answers: Array = np.empty(len(pairs.a), of)
        self.probe(kernel, pairs, *more, answers)
        return answers

    def __len__(self) -> int:
        return len(self.parts)

    def mask(self, rows: Array) -> Array:
        chosen = np.zeros(len(self), bool)
        chosen[rows] = True
        return chosen

    def instances(self, rows: Array) -> tuple[Array, Array]:
        """The objects' drawn instances, and for each its object's place in `rows`."""
        if self._is_plain:
            return rows, np.arange(len(rows))
        starts, stops = self.parts[rows].T
        return spread(starts, stops - starts)

    def triangles(self, rows: Array) -> Array:
        instances, place = self.instances(rows)
        starts, meshes = self.scene.meshes.triangle_starts, self.scene.instances.meshes[instances]
        return np.bincount(place, starts[meshes + 1] - starts[meshes], len(rows)).astype(np.int64)

    def owners(self, hits: Array) -> Array:
        """The object that each ray hit, or -1."""
        owners = hits["instance"].copy()
        is_hit = owners >= 0
        owners[is_hit] = self.scene.instances.objects[owners[is_hit]]
        return owners

    def lesser_first(self, pairs: Pairs) -> Pairs:
        is_lesser = self.girths[pairs.a] <= self.girths[pairs.b]
        return Pairs(np.where(is_lesser, *pairs), np.where(is_lesser, pairs.b, pairs.a))

    def axes(self, rows: Array) -> Array:
        """Each object's own east, north and up (N, 3, 3), along which `sizes` are taken."""
        yaws = np.radians(self.scene.objects.yaws[rows], dtype=float)
        axes = np.zeros((len(rows), 3, 3))
        axes[:, 0, 0] = axes[:, 1, 1] = np.cos(yaws)
        axes[:, 1, 0], axes[:, 0, 1], axes[:, 2, 2] = np.sin(yaws), -np.sin(yaws), 1
        return axes

    def cast_at(
        self, rows: Array, origins: Array, directions: Array, reach: ArrayLike = np.inf
    ) -> Array:
        """Hits (N, K) of K rays on each object alone. Directions and reaches are broadcast."""
        from levelsense.geometry.rays import HIT
        from levelsense.spatial.probes.probe import cast_at

        rays = floats(origins, 3), floats(directions, 3), floats(reach, 2)
        hits = np.empty((len(rows), np.broadcast(*rays[:2]).shape[1]), HIT)
        self.probe(cast_at, rows, rays, hits)
        return hits

    def nearest_on(self, rows: Array, points: Array) -> "Nearest":
        """The closest point of each object to its own point (N, 3)."""
        return self.world.nearest(points, targets=self.parts[rows])

    def around(
        self, boxes: Array, margins: ArrayLike = 0.0, wanted: Array | None = None
    ) -> tuple[Array, Array]:
        """Each box with each object, of the `wanted` ones, that has a part's box in its margin."""
        owners, is_plain = self.scene.instances.objects, self._is_plain
        mask = wanted if wanted is None or is_plain else wanted[owners]
        grown = boxes + GROW * np.reshape(margins, (-1, 1, 1))
        box, instance = self.world.in_boxes(grown, only=self.drawn, wanted=mask)
        if is_plain:
            return box, instance
        return np.divmod(np.unique(box.astype(np.int64) * len(self) + owners[instance]), len(self))

    def neighbours(self, rows: Array, margins: ArrayLike, wanted: Array | None = None) -> Pairs:
        """The objects, as `a`, with the others whose boxes come within their margins."""
        place, other = self.around(self.bounds[rows], margins, wanted)
        pairs = Pairs(rows[place], other)
        return pairs.take(pairs.a != pairs.b)

    def box_gaps(self, pairs: Pairs) -> Array:
        return box_gaps(self.bounds.take(pairs.a, axis=0), self.bounds.take(pairs.b, axis=0))

    def are_within(self, pairs: Pairs, reach: Array | float) -> Array:
        """Whether their surfaces come so close, which is far quicker to learn than their gap."""
        return self.gaps(pairs, reach * (1 + 1e-9) + 1e-12, any_will_do=True).distances < np.inf

    def gaps(
        self,
        pairs: Pairs,
        reach: ArrayLike = np.inf,
        *,
        moves: Array | None = None,
        any_will_do: bool = False,
    ) -> "Gaps":
        """From surface to surface, as `World.gaps` has it for instances."""
        from levelsense.geometry.world import Gaps
        from levelsense.spatial.probes.gaps import gaps

        moves = _NO_MOVE if moves is None else floats(moves)
        asked = self.scene.instances.bounds, floats(reach), moves, any_will_do
        distances, ends = np.empty(len(pairs.a)), np.empty((2, len(pairs.a), 3))
        self.probe(gaps, pairs, asked, (distances, ends), smallest=64 if any_will_do else 24)
        return Gaps(distances, ends[0], ends[1])
