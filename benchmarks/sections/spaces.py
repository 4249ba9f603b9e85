"""`find_opening` and `find_path`: in a cave, in a building, and at one place in a landscape."""

from collections.abc import Iterator
from itertools import count, permutations
from pathlib import Path
from statistics import median

import numpy as np

import levelsense
from benchmarks.bench import Bench, Level
from benchmarks.client import TWO_POINTS, time_first_calls, time_new_calls
from benchmarks.peers import blender
from benchmarks.table import Row
from benchmarks.timing import seconds
from levelsense.evaluation.bank.spaces.generator import building, rock_cave
from levelsense.evaluation.bank.spaces.site import Site
from levelsense.tools.level import TOOLS
from tests.spaces.scorer import matched, spelled

_ROUNDS, _SERVERS = 5, 3
_RAYS = 125, 250, 500, 1000, 2000, 4000, 8000  # from each station
_ROUTES = 40
_WALK = 40  # metres
_STREETS = 0, 13  # far apart, and both in the smaller town
_LEFT_OUT = "bpy is told a point inside, and leaves out rooms, passages, frames and passability"


def measure(bench: Bench) -> Iterator[Row]:
    yield from _cave_rows(bench)
    yield from _building_rows(bench)
    for size, level in bench.levels.items():
        yield from _place_rows(size, level)


def _cave_rows(bench: Bench) -> Iterator[Row]:
    file = bench.folder / "cave.glb"
    site = rock_cave(file, bench.seed)
    found = levelsense.open(file).find_opening().openings
    ours = median(time_first_calls(file, "find_opening"))
    yield Row("First find_opening through MCP, cave of 3,000 rocks", "s", ours, most=1)
    ours = median(_first_call(file, "find_opening", {}) for _ in range(_ROUNDS))
    row = Row("  in process", "s", ours, "bpy", speedup=10, note=f"we find {_score(site, found)}")
    if rival := blender.find(bench.blender_python):
        inside = site.to_world(site.spaces[0].spot).tolist()
        reports = rival.answer(file, None, [["openings", inside, rays] for rays in _RAYS])
        finds = [len(_entrances(site, each.answer["openings"])) for each in reports]
        best = np.argmax(finds)  # in hindsight, which favours bpy
        time, answer = reports[best]
        note = (
            f"{row.note}; bpy finds {_score(site, answer['openings'])}, with {_RAYS[best]:,} rays "
            f"from each of {answer['stations']} stations, the fewest that find as many; {_LEFT_OUT}"
        )
        row = row._replace(theirs=time, note=note)
    yield row


def _entrances(site: Site, listed: list[dict]) -> list[tuple[float, tuple[float, float]]]:
    """The width that is given for each true entrance that is found, and its true bounds."""
    return [
        (listed[index]["width"], true.width)
        for true, index in matched(site, listed).items()
        if listed[index]["kind"] == "entrance" and "entrance" in true.kinds
    ]


def _score(site: Site, listed: list[dict]) -> str:
    found, true = _entrances(site, listed), sum("entrance" in each.kinds for each in site.openings)
    false = sum(each["kind"] == "entrance" for each in listed) - len(found)
    errors = [abs(width - np.clip(width, *bounds)) for width, bounds in found]
    widths = f", widths within {max(errors) * 100:.1f} cm" if errors else ""
    return f"{len(found)} of {true} entrances and {false} false{widths}"


def _building_rows(bench: Bench) -> Iterator[Row]:
    """The first building of a dozen rooms or more whose three storeys can be climbed."""
    site = next(filter(_is_climbed, map(building, count(bench.seed))))
    file = site.write(bench.folder / "building.glb")
    spots = [spelled(site, each.spot) for each in sorted(site.spaces, key=lambda e: e.spot[2])]
    first = {"start": spots[0], "end": spots[-1]}
    others = [{"start": a, "end": b} for a, b in permutations(spots, 2)]
    others = bench.random().permutation([each for each in others if each != first])[:_ROUTES]
    level = levelsense.open(file)
    note = f"{site.style}; {len(spots)} rooms; {_told(level.find_path(**first))}"
    ours = median(time_first_calls(file, "find_path", call=first))
    yield Row("First find_path through MCP, building", "s", ours, most=2, note=note)
    times = [time_new_calls(file, "find_path", [first, *others])[1:] for _ in range(_SERVERS)]
    times = np.median(times, axis=0)
    is_found = np.array([level.find_path(**each).way_found for each in others])
    for title, each in ("with a way", times[is_found]), ("with no way", times[~is_found]):
        if len(each):
            note = f"worst of {len(each)}, each new to the server; "
            note += f"typical {np.median(each) * 1e3:.1f} ms"
            yield Row(f"  then between other rooms, {title}", "ms", max(each), most=0.05, note=note)


def _is_climbed(site: Site) -> bool:
    is_large = site.style.startswith("3 storeys") and len(site.spaces) >= 12
    return is_large and any(
        route.reachable and route.case.startswith("up") and route.end[2] - route.start[2] > 5
        for route in site.routes()
    )


def _place_rows(size: str, level: Level) -> Iterator[Row]:
    """In the same streets of each town. A second place shows what is not paid for again."""
    file, opened = level.file(), levelsense.open(level.file())
    streets = [
        [",".join(f"{each:.2f}" for each in end) for end in level.landscape.street(_WALK, number)]
        for number in _STREETS
    ]
    points = [{"at": start} for start, _ in streets]
    walks = [{"start": start, "end": end} for start, end in streets]
    for tool, title, calls, notes in (
        ("find_opening", "at a point", points, [opened.find_opening(**e).standing for e in points]),
        ("find_path", f"of {_WALK} m", walks, [_told(opened.find_path(**e)) for e in walks]),
    ):
        ours = median(time_first_calls(file, tool, call=calls[0]))
        yield Row(f"First {tool} {title} through MCP, {size}", "s", ours, note=notes[0])
        ours = median(time_new_calls(file, tool, calls)[1] for _ in range(_SERVERS))
        yield Row("  then across the town", "s", ours, note=notes[1])


def _told(route: dict) -> str:
    return f"a walk of {route.length:.0f} m" if route.way_found else "no way"


def _first_call(file: Path, tool: str, arguments: dict) -> float:
    file.touch()  # so that nothing comes from the cache on disk
    level = levelsense.open(file)
    level.relate(**TWO_POINTS)
    return seconds(lambda: TOOLS[tool].call(level.mirror, arguments).text())
