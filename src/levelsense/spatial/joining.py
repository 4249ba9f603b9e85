"""Sets that kernels join one pair at a time."""

from levelsense.arrays import Array
from levelsense.geometry.kernel import step


@step
def root_of(parents: Array, member: int) -> int:
    """Shortens the way to it, for the next search."""
    while parents[member] != member:
        parents[member] = parents[parents[member]]
        member = parents[member]
    return member
