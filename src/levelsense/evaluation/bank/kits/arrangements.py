"""Like things set out in a pattern, within about 6 m of a point."""

from collections.abc import Callable, Iterable
from itertools import product

import numpy as np

from levelsense.arrays import Array
from levelsense.evaluation.bank.kits.layout import Group, Layout, Thing


def scattered(layout: Layout, count: int, radius: float, spacing: float) -> list[Array]:
    points: list[Array] = []
    for _ in range(40 * count):
        point = np.array([layout.uniform(-radius, radius), layout.uniform(-radius, radius)])
        if np.hypot(*point) < radius and all(np.hypot(*(point - p)) > spacing for p in points):
            points.append(point)
        if len(points) == count:
            break
    return points


def arrange(layout: Layout, kind: str, put: Callable[[float, float], Thing]) -> None:
    """`put(x, y)` makes one member."""
    points: Iterable[Iterable[float]]
    between = layout.random.randint
    if kind == "row":
        points = [(x, 0) for x in np.linspace(-5.8, 5.8, between(5, 6))]
    elif kind == "ring":
        angles = np.linspace(0, 2 * np.pi, between(7, 11), endpoint=False)
        points = layout.uniform(4.2, 5.5) * np.column_stack([np.cos(angles), np.sin(angles)])
    elif kind == "grid":
        points = product(np.linspace(-4.2, 4.2, between(3, 4)), np.linspace(-3.2, 3.2, 3))
    else:
        points = scattered(layout, between(10, 13), 6, 2.2)
    slack = 0.08 if layout.held_back else 0.02  # placed by hand
    things = [put(*(each + layout.uniform(-slack, slack) for each in point)) for point in points]
    layout.arrangements.append(Group(kind, things))
