"""Pairs of platforms in the open, each parted by one thing that a player can or cannot cross."""

import numpy as np

from levelsense.evaluation.bank.spaces import shapes
from levelsense.evaluation.bank.spaces.site import Place, Route, Site

DECK, SIDE, PITCH = 6, 5, 16  # too high to drop from, and too far apart to cross between lanes


def lane(site: Site, case: str, y: float) -> Route:
    """Builds from x = -SIDE, and gives the route."""
    gap, rise, reachable = {
        "7 m gap": (7, 0, False),
        "broken bridge": (7, 0, False),
        "bridge": (7, 0, True),
        "low step": (0, site.between(0.15, 0.4), True),
        "high step": (0, site.between(0.5, 1.2), False),
        "gentle slope": (4, 4 * np.tan(np.radians(site.between(10, 40))), True),
        "steep slope": (2, 2 * np.tan(np.radians(site.between(50, 70))), False),
        "safe drop": (0, -site.between(0.6, 1.7), True),
        "long drop": (0, -site.between(2.4, 3.2), False),
        "low beam": (0, 0, False),
        "high beam": (0, 0, True),
    }[case]
    top, y1, middle = DECK + rise, y + SIDE, y + SIDE / 2
    site.add(shapes.box(-SIDE, y, 0, y1, 0, DECK), "Platform", "Bridge")
    site.add(shapes.box(gap, y, gap + SIDE, y1, 0, top), "Platform", "Stairs")
    blockers: tuple[str, ...] = ()
    if case.endswith("bridge"):
        half, depth = site.between(0.6, 1.2), site.pick(0, 0.2)
        spans = [(0, gap)] if reachable else [(0, 2.5), (site.between(4, 5.5), gap)]
        planks = [
            shapes.box(a, middle - half, b, middle + half, DECK - depth, DECK) for a, b in spans
        ]
        site.add(shapes.joined(planks), "Bridge", "Gap")
    elif case.endswith("slope"):
        face = [(0, y, DECK), (gap, y, top), (gap, y1, top), (0, y1, DECK)]
        wedge = shapes.hull([*face, (gap, y, DECK), (gap, y1, DECK)])
        site.add(site.pick(wedge, shapes.sheet(face)), "Ramp", "Cliff")
    elif case.endswith("beam"):
        under = DECK + site.between(*(1.85, 2.2) if reachable else (1.1, 1.75))
        beam = shapes.box(-0.2, y - 1, 0.2, y1 + 1, under, under + 0.4)
        posts = [shapes.box(-0.2, a, 0.2, a + 0.4, 0, under) for a in (y - 1, y1 + 0.6)]
        name = site.add(shapes.joined([beam, *posts]), "Beam", "Archway", asked=True)
        blockers = () if reachable else (name,)
    start, x = (-SIDE / 2, middle, DECK), gap + SIDE / 2
    end: Place | str = (x, middle, top)
    length = (float(gap + SIDE), SIDE + float(np.hypot(gap, rise))) if reachable else None
    if length and case == "gentle slope":
        length = (length[1],) * 2
    if site.chance(0.3):
        crate = shapes.box(x + 0.5, middle - 0.3, x + 1.1, middle + 0.3, top, top + 0.7)
        end = site.add(crate, "Crate", asked=True)
        length = length and (length[0] - 1, length[1])
    return Route(case, start, end, reachable, length=length, blockers=blockers)


def course(site: Site) -> None:
    pairs = [
        ("7 m gap", "broken bridge", "bridge"),
        ("low step", "high step"),
        ("gentle slope", "steep slope"),
        ("safe drop", "long drop"),
        *[("low beam", "high beam")] * site.novel,
    ]
    routes = [lane(site, site.pick(*cases), PITCH * index) for index, cases in enumerate(pairs)]
    site.add_ground()
    site.routes = lambda: routes
