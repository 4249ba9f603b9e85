"""The verdicts given through this server, and the design gate's refusals that still stand."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from levelsense.errors import ArgumentError
from levelsense.gates import refusals
from levelsense.gates.refusals import Refusal
from levelsense.level.revision import Revision
from levelsense.places.resolve import resolve
from levelsense.web.state import told
from levelsense.web.studio import Name, Studio


class Acceptance(Struct):
    """It names the refusal that the person saw, so that it cannot fall on a later one."""

    target: Name
    question: Name
    fingerprint: Name
    reason: Annotated[str, Meta(max_length=2000)]


def verdicts(studio: Studio, _: None) -> Any:
    level = studio.shown
    standing = [
        {**msgspec.structs.asdict(each), "override": refusals.override_of(level, each)}
        for each in _standing(level)
    ]
    return told(studio, {"runs": list(studio.runs), "refusals": standing})


def override(studio: Studio, asked: Acceptance) -> None:
    """Only behind a route that has made sure that a person asks for it."""
    if not asked.reason.strip():
        raise ArgumentError("an override needs a reason; say why it is right all the same")
    level, seen = studio.refreshed(), (asked.target, asked.question, asked.fingerprint)
    for each in _standing(level):
        if (each.target, each.question, each.fingerprint) == seen:
            return refusals.override(level, each, asked.reason.strip())
    raise ArgumentError(f"that verdict does not stand against {asked.target} now; run verify")


def _standing(level: Revision) -> Iterator[Refusal]:
    """Those whose things have neither changed nor gone."""
    for each in refusals.refusals_of(level):
        with suppress(ArgumentError):
            if each.fingerprint == refusals.fingerprint_of(level, resolve(level, each.target)):
                yield each
