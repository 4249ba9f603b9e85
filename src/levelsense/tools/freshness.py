"""Gets the revision that a call should be answered from, and what to warn of with it."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from levelsense.arrays import overlapping
from levelsense.errors import ArgumentError, LevelError
from levelsense.facts.status import blind_spots, cautions_of
from levelsense.level.mirror import Mirror
from levelsense.level.moments import parse_time
from levelsense.level.revision import Revision
from levelsense.places.remarks import remarks_kept
from levelsense.places.scope import EVERYWHERE, Scope, ambiguity, scope_of
from levelsense.store.owners import looked_up_once

WIDEST_REFINED = 300.0  # metres: an editor samples its terrain slowly


@contextmanager
def answering(
    mirror: Mirror, arguments: Mapping[str, Any], time: str | None = None
) -> Iterator[tuple[Revision, dict[str, str]]]:
    level = mirror.revision()
    if time:
        level = level.at(*parse_time(time))
    scope = scope_of(level, arguments)
    if level.editor and not level.staleness and _is_worth_refining(level, scope):
        with suppress(LevelError):  # then the answer says that its terrain is coarse
            level = mirror.revision(refine=level.editor.native_box(scope.ground))
    try:
        moment = {"time": level.moment.label} if level.moment else {}
        with looked_up_once(), remarks_kept() as remarks:
            cautions = moment | cautions_of(level, scope) | ambiguity(level, arguments)
            yield level, cautions
            if remarks:
                cautions["taken"] = "; ".join(remarks)
    except ArgumentError as error:
        # That a thing is not there is an answer too, and is as doubtful as any other.
        if doubts := [each for each in (level.staleness, blind_spots(level, EVERYWHERE)) if each]:
            raise ArgumentError(f"{error}. Note that {'; '.join(doubts)}") from error
        raise


def _is_worth_refining(level: Revision, scope: Scope) -> bool:
    is_local = np.ptp(scope.focus[:, :2], axis=0).max() <= WIDEST_REFINED
    return bool(is_local and overlapping(level.scene.coarse, scope.ground).any())
