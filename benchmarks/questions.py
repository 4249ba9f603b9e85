"""A question or more for every tool, about any level, and the time that each may take."""

from typing import NamedTuple

import numpy as np

from levelsense.arrays import Array, lengths
from levelsense.level.revision import Revision

SMALL = 25_000  # objects, up to which the targets for 10k hold
_WALK = 30.0  # metres


class Question(NamedTuple):
    title: str
    tool: str
    arguments: dict
    # Seconds, in a small level and a large one.
    first: tuple[float | None, float | None] = (None, None)
    again: tuple[float | None, float | None] = (None, None)


class Topics(NamedTuple):
    """What a level is asked about."""

    thing: str  # a small object near the middle
    neighbour: str
    distant: str  # a walk away
    kind: str  # words for the thing
    other_kind: str
    here: Array  # at eye height by the thing
    bounds: Array


def topics_of(level: Revision, random: np.random.Generator) -> Topics:
    objects, assets = level.scene.objects, level.scene.assets
    centres = objects.positions.T
    middle = np.argsort(lengths(centres - np.median(centres, axis=0)))[:60]
    smaller = middle[np.argsort(objects.sizes[middle].max(axis=1))[: (len(middle) + 1) // 2]]
    thing = random.choice(smaller)
    away = lengths((centres - centres[thing]) * (1, 1, 3))
    others = np.flatnonzero(objects.assets != objects.assets[thing])
    here = centres[thing] + (0, 0, objects.sizes[thing, 2] / 2 + 1)

    def best(scores: Array) -> str:
        """A level of one mesh has only points to offer."""
        if not len(others):
            return _point(here + 1)
        return objects.handles.handle(others[scores[others].argmin()])

    other = others[away[others].argmin()] if len(others) else thing
    words = [assets[objects.assets[row]].name.split("_")[0] for row in (thing, other)]
    bounds = np.percentile(objects.bounds.reshape(-1, 3), (1, 99), axis=0)
    handle = objects.handles.handle(thing)
    return Topics(handle, best(away), best(np.abs(away - _WALK)), *words, here, bounds)


def questions_about(topics: Topics, file: str) -> list[Question]:
    """In this order the first bears the reading of the level, and `relate` the index for rays."""
    thing, neighbour, distant, kind, other_kind, here, (low, high) = topics
    square = "{:.1f}..{:.1f},{:.1f}..{:.1f}".format
    near = square(here[0] - 20, here[0] + 20, here[1] - 20, here[1] + 20)
    west = square(low[0], (low[0] + high[0]) / 2, low[1], high[1])
    span = high - low
    air = low + span * (0.05, 0.05, 1) + (0, 0, span.max() / 5)
    on_foot = {"eye": _point(here), "look_at": _point(here + np.array([3, 10, -1]))}
    from_air = {"eye": _point(air), "look_at": _point(low + span * (0.4, 0.4, 0))}
    summary, lookup = (0.02, 0.2), (0.02, 0.1)

    def ask(title: str, first=(None, None), again=None, **arguments: object) -> Question:
        targets = again if isinstance(again, tuple) else (again, again)
        return Question(title, title.split()[0].strip(","), arguments, first, targets)

    return [
        ask("status, with loading", first=(6, 6)),
        ask("describe_region", again=summary, lod=1),
        ask("describe_region, half of it", again=summary, region=west, lod=2),
        ask("expand", handle=thing),
        ask("find", again=lookup, what=kind),
        ask("relate, with indexing", again=0.005, a=thing, b=neighbour),
        ask("find near a thing", again=lookup, what="*", relation="near", anchor=thing),
        ask("find many pairs", again=lookup, what=kind, relation="beside", anchor=other_kind),
        ask("capture_view on foot", again=0.4, **on_foot),
        ask("capture_view from the air", again=0.4, **from_air),
        ask("capture_view, a plan", mode="plan"),
        ask("fly_to", first=(0.2, 0.2), again=0.2, target=thing),
        ask("find_opening", first=(1, 1), at=_point(here)),
        ask("find_path", first=(2, 2), again=0.05, start=thing, end=distant),
        ask("verify", again=0.02, claims=f'"{thing}" clear'),
        ask("place, dry run", object=thing, relation="drop", dry_run=True),
        ask("describe_region, spaces", region=near, channels="spaces"),
        ask("describe_region, assemblies", channels="assemblies"),
        ask("describe_region, terrain", channels="terrain"),
        ask("compare", a=west, b=near),
        ask("compare with a file", against=file),
        ask("audit", first=(1, 60)),
        ask("remember", text="Lookout: a good place to wait", at=thing),
        ask("search_atlas, in notes", text="a lookout"),
        ask("guide", question=f"How many {kind} are there?"),
    ]


def _point(point: Array) -> str:
    return "{:.2f},{:.2f},{:.2f}".format(*point)
