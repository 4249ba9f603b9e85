from typing import Annotated

from msgspec import Meta

from levelsense.facts.verdicts import Verification
from levelsense.level.revision import Revision
from levelsense.phrasing.verdicts import phrase_verification
from levelsense.tools.declaration import tool

_CLAIMS = "Like: A exists; A on B; A clear of B; A height 0.7..0.8; A seated on B; no findings"
_LOOK = "What the user chiefly asked for, as a yes/no question on the first subject."


@tool(phrase_verification)
def verify(
    level: Revision,
    claims: Annotated[str, Meta(description=_CLAIMS, max_length=8000)],
    look: Annotated[str | None, Meta(description=_LOOK, max_length=1000)] = None,
) -> Verification:
    """Check your work before you report it: PASS, or FAIL and what to change."""
    from levelsense.gates.claims import parse_claims

    parsed = parse_claims(claims, leniently=True)
    from levelsense.gates.run import run_gates  # which loads numba

    return run_gates(level, parsed, look)
