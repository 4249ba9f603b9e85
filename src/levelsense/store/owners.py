"""Whose rows are whose. A level is known by its path from the store, so both may move together."""

import sqlite3
import unicodedata
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple

from levelsense.store.database import StoreError, store_for

_KNOWN = ContextVar["dict[Path, Owner] | None"]("owners", default=None)


@contextmanager
def looked_up_once() -> Iterator[None]:
    """Within one call, the folders above a level are searched for its store only once."""
    token = _KNOWN.set({})
    try:
        yield
    finally:
        _KNOWN.reset(token)


class Owner(NamedTuple):
    store: Path
    path: str

    @classmethod
    def of(cls, level: Path) -> "Owner":
        """`level` is a file, or an editor's project folder."""
        if (known := _KNOWN.get()) is None:
            return cls._found(level)
        return known.get(level) or known.setdefault(level, cls._found(level))

    @classmethod
    def _found(cls, level: Path) -> "Owner":
        level = level.resolve() if level.is_dir() else level.parent.resolve() / level.name
        store = store_for(level if level.is_dir() else level.parent)
        return cls(store, spelling(level.relative_to(store.parents[1]).as_posix()))

    def id_in(self, store: sqlite3.Connection) -> str | None:
        return self._column(store, "id")

    def edition_in(self, store: sqlite3.Connection) -> str | None:
        """Changes with every write, however close in time."""
        return self._column(store, "edition")

    def id_for_writing(self, store: sqlite3.Connection) -> str:
        store.execute(
            "INSERT INTO levels VALUES (?, ?, ?) "
            "ON CONFLICT (path) DO UPDATE SET edition = excluded.edition",
            (uuid.uuid4().hex, self.path, uuid.uuid4().hex),
        )
        return str(self.id_in(store))

    def others_in(self, store: sqlite3.Connection) -> list[str]:
        rows = store.execute("SELECT path FROM levels WHERE path != ? ORDER BY path", (self.path,))
        return [str(path) for (path,) in rows]

    def take_over(self, store: sqlite3.Connection, old_path: str) -> None:
        """Give this level all the rows of the one that was at `old_path`, beside its own."""
        old = self._replace(path=old_path).id_in(store)
        if old is None or old_path == self.path:
            others = ", ".join(self.others_in(store)[:20]) or "none"
            raise StoreError(f"{self.store} has no other level {old_path}; it has {others}")
        own = self.id_for_writing(store)
        owned = store.execute(
            "SELECT tables.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS c "
            "WHERE tables.type = 'table' AND c.name = 'level' AND tables.name NOT GLOB '*[^a-z_]*'"
        )
        for (table,) in owned.fetchall():
            store.execute(f"UPDATE {table} SET level = ? WHERE level = ?", (old, own))
        store.execute("DELETE FROM levels WHERE id = ?", (own,))
        store.execute(
            "UPDATE levels SET path = ?, edition = ? WHERE id = ?",
            (self.path, uuid.uuid4().hex, old),
        )

    def _column(self, store: sqlite3.Connection, name: str) -> str | None:
        row = store.execute(f"SELECT {name} FROM levels WHERE path = ?", (self.path,)).fetchone()
        return row[0] if row else None


def spelling(path: str) -> str:
    """The same on Windows, macOS and Linux, which may share one store."""
    path = path.replace("\\", "/").encode(errors="backslashreplace").decode()
    return unicodedata.normalize("NFC", path).lower()
