"""Sizes past which a level is refused before its memory is spent."""

from levelsense.errors import LevelError

LIMITS = {
    "nodes": 5_000_000,
    "placements": 30_000_000,
    "stored triangles": 100_000_000,
    "stored vertices": 300_000_000,
    "references": 5_000_000,
    "corners in a concave face": 20_000,
    "bytes of pictures": 8 * 2**30,
    "bytes once decompressed": 8 * 2**30,
}


def check_limit(what: str, count: int) -> None:
    if count > LIMITS[what]:
        raise LevelError(
            f"it has {count:,} {what} and the limit is {LIMITS[what]:,}; export a part of it"
        )
