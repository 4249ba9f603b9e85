"""OpenUSD, which is given a process of its own."""

from levelsense.formats.usd.guarded import read

__all__ = ["read"]
