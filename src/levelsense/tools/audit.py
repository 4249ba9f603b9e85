import re
from typing import Annotated

from msgspec import Meta

from levelsense.errors import ArgumentError, did_you_mean
from levelsense.facts.audit import Audit, audit_of
from levelsense.gsdl.budget import DEFAULT_BUDGET
from levelsense.level.revision import Revision
from levelsense.phrasing.audit import phrase_audit
from levelsense.places.resolve import Place, resolve, resolve_region
from levelsense.places.sets import together
from levelsense.spatial.audit.cases import Kind, Severity, usual_kinds
from levelsense.tools.arguments import Characters, Page, Where
from levelsense.tools.declaration import tool

_CHECKS = "With commas, or all. Default: all, but play checks only with a player start."
_FAIL_ON = "Severity that fails: error, warning or info."


@tool(phrase_audit)
def audit(
    level: Revision,
    region: Where = None,
    checks: Annotated[str | None, Meta(description=_CHECKS, max_length=400)] = None,
    fail_on: Annotated[str | None, Meta(description=_FAIL_ON)] = None,
    budget: Characters = DEFAULT_BUDGET,
    page: Page = 1,
) -> Audit:
    """What is misplaced (floating, sunk, intersecting, duplicate, tipped, odd_scale...) or spoils
    play (hole, sealed_room, blocked_doorway...), with fixes. Info is probably meant."""
    words = [word for word in re.split(r"\s*[,;]\s*", checks or "") if word] or ["all"]
    kinds = {_one_of(word, [*Kind, "all"], "check") for word in words}
    severity = fail_on and _one_of(fail_on, [each.name.lower() for each in Severity], "severity")
    place = _things(level, region) if region else None
    if place is None or place.members is None:
        place = resolve_region(level, region)
    chosen = (
        [kind for kind in Kind if kinds & {kind, "all"}] if checks else usual_kinds(level.scene)
    )
    return audit_of(level, place, chosen, Severity[severity.upper()] if severity else None)


def _things(level: Revision, text: str) -> Place:
    try:
        return resolve(level, text)
    except ArgumentError:
        if kind := together(level, text):
            return kind
        raise


def _one_of(word: str, choices: list[str], what: str) -> str:
    spelling = re.sub(r"[\s-]+", "_", word.strip().casefold())
    if (found := spelling if spelling in choices else spelling.removesuffix("s")) in choices:
        return found
    guess = did_you_mean(spelling, choices)
    raise ArgumentError(f"there is no {what} {word!r:.60}{guess} Give {', '.join(choices)}")
