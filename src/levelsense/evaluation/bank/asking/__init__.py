"""Makes questions of each kind from a level and the truth about it."""
