"""Whether a barred walk is open once its doors and gates are."""

import time

import numpy as np

from levelsense.arrays import Array
from levelsense.facts.route import Opened, Route, route_between
from levelsense.level.revision import Revision
from levelsense.places.resolve import Place

_MOST_TRIES = 4
_SECONDS = 8.0  # after which no further walk is begun


def route_or_opened(
    level: Revision, start: Place | None, end: Place | None, ignored: Array
) -> Route:
    route = last = route_between(level, start, end, ignored)
    deadline, handles = time.monotonic() + _SECONDS, level.scene.objects.handles
    doors: list[str] = []
    for _ in range(_MOST_TRIES):
        closed = [name for each in last.barriers if each.kind == "closed" for name in each.objects]
        new = [
            e for e in dict.fromkeys(closed) if e not in doors and len(handles.rows(e, exact=True))
        ]
        if not new or time.monotonic() > deadline:
            break
        doors += new
        ignored = np.union1d(ignored, np.concatenate([handles.rows(e, exact=True) for e in new]))
        last = route_between(level, start, end, ignored)
        route.if_opened = Opened(
            doors=list(doors),
            reachable=last.reachable,
            length=last.length,
            narrowest=last.narrowest,
            barriers=last.barriers,
        )
    return route
