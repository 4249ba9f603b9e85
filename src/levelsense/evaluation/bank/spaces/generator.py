"""Seeded levels whose openings, rooms and routes are known."""

from pathlib import Path

from levelsense.evaluation.bank.spaces.building import Building
from levelsense.evaluation.bank.spaces.cave import MOST_ROCKS, Cave
from levelsense.evaluation.bank.spaces.course import course
from levelsense.evaluation.bank.spaces.routes import Walker
from levelsense.evaluation.bank.spaces.site import Site


def building(seed: int) -> Site:
    site = Site(seed, "building")
    built = Building(site)
    site.routes = lambda: Walker(built).routes()
    return site


def cave(seed: int, rocks: int | None = None) -> Site:
    site = Site(seed, "cave")
    site.routes = Cave(site, rocks).routes
    return site


def platforms(seed: int) -> Site:
    site = Site(seed, "platforms")
    course(site)
    return site


def generate(seed: int) -> Site:
    """A cave for every third seed, and otherwise a building. `write` saves it."""
    return cave(seed) if seed % 3 == 2 else building(seed)


def rock_cave(path: Path, seed: int = 0) -> Site:
    """Writes a cave of exactly 3,000 rocks, and gives its site."""
    site = cave(seed, MOST_ROCKS)
    site.write(path)
    return site
