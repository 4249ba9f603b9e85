"""Short names that mean one thing each, in this process and in the next.

A handle is the author's name where that is unique. Otherwise a key follows it, as in
`Pine.kdxq`. The key comes from the name and the position, never from a running number, so after
an edit a handle means the same thing or nothing.
"""

import re
from collections import Counter
from collections.abc import Container
from functools import cached_property, lru_cache

import numpy as np
import xxhash
from msgspec import Struct

from levelsense.arrays import Array

LONGEST_NAME = 64
# What replies call the level, any other region, and the objects in no cluster.
WHOLE_LEVEL, SOME_REGION, FIELD = "R1", "R2", "diffuse_field"
RESERVED = {WHOLE_LEVEL.casefold(), SOME_REGION.casefold(), FIELD}

_LETTERS = "bcdfghjkmnpqstxz"  # no digits, as in Blender's `.001`, and no vowels to spell words
_FROM_HEX = str.maketrans("0123456789abcdef", _LETTERS)
_TO_HEX = str.maketrans(_LETTERS, "0123456789abcdef")
_KEYED = re.compile(rf"(.*)\.([{_LETTERS}]{{4,16}})", re.IGNORECASE)


@lru_cache(maxsize=2**16)
def shown(name: str) -> str:
    """A name that is safe to print and to type back."""
    if len(name) <= LONGEST_NAME and name.isprintable() and '"' not in name and "\\" not in name:
        return name.strip()
    kept = name[: LONGEST_NAME - 16]
    return "".join(c if c.isprintable() and c not in '"\\' else "_" for c in kept).strip()


def mix(values: Array) -> Array:
    """Scramble uint64 values, so that near ones end far apart."""
    values = (values ^ values >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ values >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return values ^ values >> np.uint64(31)


class Handles(Struct, dict=True):
    names: list[str]  # distinct
    name_ids: Array  # (N,) int32
    keys: Array  # (N,) uint64, distinct
    key_lengths: Array  # (N,) uint8: letters to print, or 0 where the name is enough

    @classmethod
    def of(
        cls, names: list[str], name_ids: Array, positions: Array, taken: Container[str] = ()
    ) -> "Handles":
        """For things at `positions` (N, 3). Casefolded names in `taken` always get a key."""
        digests = [xxhash.xxh3_64_intdigest(name.encode(errors="replace")) for name in names]
        keys = np.array(digests, np.uint64)[name_ids]
        for axis in range(3):
            keys = mix(keys + np.rint(positions[:, axis] * 1000).astype(np.int64).view(np.uint64))
        order = np.argsort(keys)
        if (np.diff(keys[order]) == 0).any():  # copies in one place differ only by their turn
            order = np.argsort(keys, kind="stable")
            turns = (np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])).astype("u8")
            keys[order] += mix(turns)
            order = np.argsort(keys)
        counts = np.bincount(name_ids, minlength=len(names))
        # Three spare letters make it unlikely that a new thing takes a deleted one's key.
        least = np.ceil(np.log2(np.maximum(counts, 2)) / 4).astype(np.uint8) + 3
        lengths = np.maximum(_distinguishing_lengths(keys, order), least[name_ids])
        spellings = [name.casefold() for name in names]
        uses = Counter([*spellings, *RESERVED])
        plain = np.array(
            [
                uses[s] == 1 and s not in taken and shown(n) == n
                for n, s in zip(names, spellings, strict=True)
            ],
            bool,
        )
        lengths[(plain & (counts == 1))[name_ids]] = 0
        return cls(names, name_ids.astype(np.int32), keys, lengths)

    def __len__(self) -> int:
        return len(self.name_ids)

    def name(self, row: int) -> str:
        return self.names[self.name_ids[row]]

    def handle(self, row: int) -> str:
        name, length = self.name(row), self.key_lengths[row]
        if not length:
            return name
        return f"{shown(name)}.{f'{self.keys[row]:016x}'[:length].translate(_FROM_HEX)}"

    def longest(self, rows: Array) -> int:
        """The row, among these, whose handle takes the most bytes to print."""
        return int(rows[np.argmax(self._widths[self.name_ids[rows]] + self.key_lengths[rows])])

    def rows(self, text: str, *, exact: bool) -> Array:
        """Everything that a name or a handle may mean."""
        ids = self._ids_by_spelling.get(text.casefold(), [])
        if ids := [each for each in ids if not exact or self.names[each] == text]:
            return np.flatnonzero(np.isin(self.name_ids, ids, kind="sort"))
        if not (keyed := _KEYED.fullmatch(text)):
            return np.empty(0, np.int64)
        stem, key = keyed[1].casefold(), keyed[2].lower().translate(_TO_HEX)
        rows = np.flatnonzero(self._key_starts == int(key[:4], 16))
        rows = rows[self.keys[rows] >> np.uint64(64 - 4 * len(key)) == int(key, 16)]
        return rows[[shown(self.name(row)).casefold() == stem for row in rows.tolist()]]

    @cached_property
    def _ids_by_spelling(self) -> dict[str, list[int]]:
        ids: dict[str, list[int]] = {}
        for index, name in enumerate(self.names):
            ids.setdefault(name.casefold(), []).append(index)
        return ids

    @cached_property
    def _key_starts(self) -> Array:
        """The first four letters of each, which are far quicker to search."""
        return (self.keys >> np.uint64(48)).astype(np.uint16)

    @cached_property
    def _widths(self) -> Array:
        return np.array([len(shown(name).encode()) for name in self.names], np.int32)


def _distinguishing_lengths(keys: Array, order: Array) -> Array:
    """How many letters tell each key from its neighbours in sorted order."""
    ordered = keys[order]
    differing_bits = np.frexp((ordered[1:] ^ ordered[:-1]).astype(float))[1]
    needed = ((64 - np.minimum(differing_bits, 64)) // 4 + 2).clip(max=16).astype(np.uint8)
    lengths = np.zeros(len(keys), np.uint8)
    lengths[order[1:]] = needed
    lengths[order[:-1]] = np.maximum(lengths[order[:-1]], needed)
    return lengths
