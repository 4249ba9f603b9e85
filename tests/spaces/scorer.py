"""Puts the levels to levelsense. Each part yields a mark for everything that it checks."""

from pathlib import Path

import numpy as np
from scipy.optimize import linear_sum_assignment

import levelsense
from levelsense.evaluation.bank.spaces.generator import generate, platforms
from tests.kits.scorer import Mark

COUNTED = {"room", "corridor", "yard", "cave"}


def spelled(site, place, lift=0.0):
    if isinstance(place, str):
        return place
    return ",".join(f"{each:.2f}" for each in site.to_world(np.add(place, (0, 0, lift))))


def ask(tool, *arguments, **options):
    """The tool's answer, or else why there is none."""
    try:
        return tool(*arguments, **options), ""
    except Exception as error:  # any failure is a miss, and the run goes on
        return None, f"raised {error!r:.200}"


def within(value, bounds, share=0.0, slack=0.0):
    low, high = bounds
    return value is not None and low * (1 - share) - slack <= value <= high * (1 + share) + slack


def told(bounds):
    return "..".join(dict.fromkeys(f"{each:.3f}" for each in bounds))


def offset(site, opening, said):
    """How far a reported opening is from a true one, as a share of what is allowed."""
    away = np.linalg.norm(opening.line - site.from_world(said["position"]), axis=1)
    return away.min() / opening.reach


def matched(site, listed):
    """The index of the listed opening that stands for each true one."""
    costs = np.full((len(site.openings), len(listed)), 1e3)
    for (row, column), _ in np.ndenumerate(costs):
        opening, said = site.openings[row], listed[column]
        if (away := offset(site, opening, said)) <= 1:
            costs[row, column] = away + 2 * (said["kind"] not in opening.kinds)
    pairs = zip(*linear_sum_assignment(costs), strict=True)
    return {site.openings[row]: column for row, column in pairs if costs[row, column] < 1e3}


def details(opening, said):
    """Each score that applies to a found opening: whether it is right, and what was expected."""
    if opening.width:
        yield "width", within(said["width"], opening.width, slack=0.02), told(opening.width)
    if opening.passable is not None:
        yield "passable", said["passable"] == opening.passable, opening.passable
    if opening.blocked_by:
        named = set(opening.blocked_by) <= set(said.get("blocked_by") or ())
        yield "blocked_by", named, opening.blocked_by


def judge(site, answer, failure, expected, suffix=""):
    listed = answer["openings"] if answer is not None else []
    matches = matched(site, listed)
    for opening in expected:
        middle = spelled(site, opening.line[len(opening.line) // 2])
        where = f"{'/'.join(opening.kinds)} at {middle}"
        said = listed[matches[opening]] if opening in matches else None
        miss = failure or "not found"
        if said:
            miss = "" if said["kind"] in opening.kinds else f"called {said['kind']}"
        yield Mark(f"found{suffix}", opening.case, miss and f"{where} {miss}")
        for key, right, truth in details(opening, said) if said and not suffix else ():
            miss = "" if right else f"{where}: expected {truth}, said {said.get(key)}"
            yield Mark(f"opening {key}", opening.case, miss)
    for index, said in enumerate(listed):
        true = index in matches.values()
        near = [each for each in site.openings if offset(site, each, said) <= 1]
        if true or not (said["kind"] == "passage" and any(each.long for each in near)):
            where = ",".join(f"{each:.2f}" for each in said["position"])
            miss = f"{'repeated' if near else 'false'} at {where}, {said['width']} wide"
            yield Mark(f"not false{suffix}", f"{site.theme} {said['kind']}", "" if true else miss)


def openings(level, site):
    yield from judge(site, *ask(lambda: level.find_opening()), site.openings)
    # From a place, the room's own openings must be listed, and any other true one may be.
    room = site.spaces[site.seed % len(site.spaces)]
    at = spelled(site, room.spot, lift=1.2)
    own = [each for each in site.openings if room in each.rooms]
    for mark in judge(site, *ask(lambda: level.find_opening(at=at)), own, " from a place"):
        mark.miss = mark.miss and f"from {at}: {mark.miss}"
        yield mark


def rooms(level, site):
    spaces, failure = ask(lambda: level.describe_region(channels="spaces")["spaces"])
    listed = [each for each in spaces or () if each["kind"] in COUNTED]
    said = failure or f"said {sorted((each['kind'], round(each['area'], 1)) for each in listed)}"
    if site.theme == "cave":
        found = any(each["kind"] == "cave" for each in listed)
        yield Mark("cave found", site.style, "" if found else said)
        return
    truth = sorted((each.case, round(float(each.area[1]), 1)) for each in site.spaces)
    miss = f"expected {len(truth)} {truth}, {said}" * (len(listed) != len(truth))
    yield Mark("room count", site.style.partition(",")[0], miss)
    # The contract gives a space no position, so as many as can be are paired by area.
    fits = [[within(each["area"], room.area, 0.1) for each in listed] for room in site.spaces]
    pairs = zip(*linear_sum_assignment(np.array(fits, float), maximize=True), strict=True)
    paired = {row for row, column in pairs if fits[row][column]}
    for row, room in enumerate(site.spaces):
        miss = f"at {spelled(site, room.spot)}: expected {told(room.area)}, {said}"
        yield Mark("room area", room.case, "" if row in paired else miss)


def checks(route, said):
    yield "reachable", said.get("reachable") == route.reachable, route.reachable
    if said.get("reachable") != route.reachable:
        return
    if route.length:
        yield "length", within(said["length"], route.length, 0.1, 0.5), told(route.length)
    if route.narrowest:
        bounds = route.narrowest, route.narrowest
        yield "narrowest", within(said["narrowest"], bounds, slack=0.03), told(bounds)
    if route.blockers:
        yield "blocked_by", set(route.blockers) & set(said["blocked_by"] or ()), route.blockers


def walk(level, site, route):
    start, end = spelled(site, route.start), spelled(site, route.end)
    options = {"ignore": route.ignore} if route.ignore else {}
    said, failure = ask(lambda: dict(level.find_path(start, end, **options)))
    for key, right, truth in checks(route, said or {}):
        miss = (
            f"{start} to {end} {options or ''}: expected {truth}, {failure or f'said {said[key]}'}"
        )
        yield Mark(f"path {key}", route.case, "" if right else miss)


def paths(level, site):
    for route in site.routes():
        yield from walk(level, site, route)


PARTS = {each.__name__: each for each in (openings, rooms, paths)}


def marks(seeds, parts, folder):
    for seed in seeds:
        asked = [(generate(seed), parts)]
        if "paths" in parts and seed % 3 == 2:
            asked.append((platforms(seed), ["paths"]))
        for site, some in asked:
            level = levelsense.open(site.write(Path(folder) / f"{seed}_{site.theme}.glb"))
            for mark in (mark for part in some for mark in PARTS[part](level, site)):
                mark.seed = seed
                mark.miss = mark.miss and f"{mark.miss} ({site.style or site.theme})"
                yield mark
