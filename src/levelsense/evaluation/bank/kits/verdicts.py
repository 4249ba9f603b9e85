"""Whether A stands in a relation to B: True, False, or None where people could disagree."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from levelsense.evaluation.bank.kits import oracle
from levelsense.evaluation.bank.kits.layout import Layout, Thing, rotation

COMPASS = {
    "N": "north", "NE": "north_east", "E": "east", "SE": "south_east",
    "S": "south", "SW": "south_west", "W": "west", "NW": "north_west",
}  # fmt: skip


class Judge:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.distance = cache(oracle.distance)
        self.sight = cache(oracle.Sight(layout.things).between)
        self.claims = {(claim.a, claim.b): claim for claim in layout.claims}

    def verdict(self, relation: str, a: Thing, b: Thing) -> bool | None:
        if claim := self.claims.get((a, b)):
            if relation in claim.must:
                return True
            if relation in claim.never:
                return False
        if relation in COMPASS.values():
            return self.towards(relation, a, b)
        return getattr(self, relation)(a, b)

    def on(self, a: Thing, b: Thing) -> bool | None:
        return None if b in a.carriers or self.distance(a, b) < 0.1 else False

    def supporting(self, a: Thing, b: Thing) -> bool | None:
        return self.verdict("on", b, a)

    def inside(self, a: Thing, b: Thing) -> bool | None:
        return None if oracle.box_gaps(a.bounds, b.bounds) == 0 else False

    def above(self, a: Thing, b: Thing) -> bool | None:
        aside = oracle.box_gaps(a.bounds[:, :2], b.bounds[:, :2]) > 2
        return False if aside or a.bounds[1, 2] < b.centre[2] else None

    def below(self, a: Thing, b: Thing) -> bool | None:
        return self.verdict("above", b, a)

    under = below

    def beside(self, a: Thing, b: Thing) -> bool | None:
        gap = self.distance(a, b)
        small, large = sorted([max(a.size), max(b.size)])
        if gap > max(3, 1.5 * small, 0.7 * large) or (gap > 0.2 and self.hidden(a, b)):
            return False
        return None

    def near(self, a: Thing, b: Thing) -> bool | None:
        gap = self.distance(a, b)
        if gap > max(15, 5 * max(*a.size, *b.size)):
            return False
        return True if self.verdict("beside", a, b) else None

    def hidden(self, a: Thing, b: Thing) -> bool:
        """A closer look rules out a sliver that the first lines missed."""
        return self.sight(a, b)[0] == 0 and self.sight(a, b, 4000)[0] == 0

    def visible_from(self, a: Thing, b: Thing) -> bool | None:
        return False if self.hidden(a, b) else True if self.sight(a, b)[0] > 0.9 else None

    def bearing(self, a: Thing, b: Thing) -> float | None:
        """Of A from B, or None if they are too close for their sizes to have one."""
        east, north, _ = rotation(self.layout.turn) @ (a.centre - b.centre)
        if np.hypot(east, north) < 2.5 * (max(a.size[:2]) + max(b.size[:2])):
            return None
        return np.degrees(np.arctan2(east, north)) % 360

    def direction(self, a: Thing, b: Thing) -> str | None:
        bearing = self.bearing(a, b)
        if bearing is None or abs(bearing - 45 * round(bearing / 45)) > 12:
            return None
        return list(COMPASS)[round(bearing / 45) % 8]

    def towards(self, word: str, a: Thing, b: Thing) -> bool | None:
        """Whether a compass word means an eighth or a quarter of the circle is left open."""
        bearing = self.bearing(a, b)
        if bearing is None:
            return None
        off = abs((bearing - 45 * list(COMPASS.values()).index(word) + 180) % 360 - 180)
        return True if off < 12 else False if off > 60 else None

    def extreme(self, relation: str, things: Sequence[Thing], anchor: Thing) -> Thing | None:
        """The closest or farthest, if surfaces and centres agree on it, by half a metre."""
        sign = 1 if relation == "closest" else -1
        by_surface = {each: sign * self.distance(each, anchor) for each in things}
        best, *rest = sorted(things, key=by_surface.__getitem__)
        by_centre = min(things, key=lambda each: sign * sum((each.centre - anchor.centre) ** 2))
        is_clear = rest and by_surface[rest[0]] - by_surface[best] > 0.5
        return best if is_clear and best is by_centre else None

    def between(self, a: Thing, first: Thing, second: Thing) -> bool | None:
        line, offset = second.centre - first.centre, a.centre - first.centre
        along = offset @ line / (line @ line)
        aside = np.linalg.norm(offset - along * line)
        if 0.25 < along < 0.75 and aside < 0.3:
            return True
        clearly_not = not -0.1 < along < 1.1 or aside > max(3, 0.6 * np.linalg.norm(line))
        return False if clearly_not else None
