"""The SQLite file that holds what people wrote. Unlike the cache, it can never be rebuilt.

It keeps SQLite's rollback journal, which works on a network share and lets a reader leave no file.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from levelsense.errors import LevelsenseError

FOLDER, FILE = ".levelsense", "store.sqlite"

_APPLICATION = int.from_bytes(b"lvls")
_WAIT_SECONDS = 15  # for another writer
_READ_SECONDS = 20  # a store that came with a download may hold a view that never ends


class StoreError(LevelsenseError):
    """The store cannot be used, and has been left as it was."""


@cache
def migrations() -> list[str]:
    """A store's format is the number of these that it has had. A released one never changes."""
    files = sorted(Path(__file__).with_name("migrations").glob("*.sql"))
    return [each.read_text(encoding="utf-8") for each in files]


def store_for(folder: Path) -> Path:
    """The nearest store in or above the folder, or else where a write would make one."""
    root = next((each for each in (folder, *folder.parents) if (each / FOLDER).is_dir()), folder)
    return root / FOLDER / FILE


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One state of the store in today's format. A missing or older one is made up in memory."""
    deadline = time.monotonic() + _READ_SECONDS
    with _explained(path), closing(_connect(path if path.exists() else None, "rw")) as store:
        store.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
        store.execute("BEGIN")
        if _format_of(store, path) == len(migrations()):
            yield store
            return
        with closing(_connect(None, "rw")) as copy:
            copy.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
            store.backup(copy)
            _migrate(copy, path)
            yield copy


@contextmanager
def writing(path: Path) -> Iterator[sqlite3.Connection]:
    """One transaction, which has the store to itself. An exception undoes all of it."""
    with _explained(path):
        path.parent.mkdir(exist_ok=True)
        with closing(_connect(path, "rwc")) as store:
            store.execute("BEGIN IMMEDIATE")
            _migrate(store, path)
            yield store
            store.execute("COMMIT")


def _connect(path: Path | None, mode: str) -> sqlite3.Connection:
    # SQLite takes no host in a URI, so a share's `file://host/` must become `file:////host/`.
    address = path.as_uri().removeprefix("file:") if path else ":memory:"
    address = f"//{address}" if path and not address.startswith("///") else address
    store = sqlite3.connect(
        f"file:{address}?mode={mode}", timeout=_WAIT_SECONDS, isolation_level=None, uri=True
    )
    store.execute("PRAGMA trusted_schema = OFF")
    store.execute("PRAGMA foreign_keys = ON")
    return store


def _format_of(store: sqlite3.Connection, path: Path) -> int:
    (application,) = store.execute("PRAGMA application_id").fetchone()
    (version,) = store.execute("PRAGMA user_version").fetchone()
    if application != _APPLICATION or version < 1:
        if store.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise StoreError(f"{path} is not a store of levelsense; move it away")
        return 0
    if version > len(migrations()):
        raise StoreError(
            f"{path} has format {version}, from a newer levelsense, and this one reads up to "
            f"{len(migrations())}; upgrade levelsense. The file was not changed"
        )
    return version


def _migrate(store: sqlite3.Connection, path: Path) -> None:
    done = _format_of(store, path)
    for number, script in enumerate(migrations()[done:], done + 1):
        # `executescript` would commit, and so let another writer in halfway.
        statement = ""
        for line in script.splitlines(keepends=True):
            if sqlite3.complete_statement(statement := statement + line):
                store.execute(statement)
                statement = ""
        store.execute(f"PRAGMA application_id = {_APPLICATION}")
        store.execute(f"PRAGMA user_version = {number}")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise StoreError(
            f"cannot use {path}: {error.strerror}; make its folder writable, or make a "
            f"{FOLDER} folder above it"
        ) from error
    except sqlite3.Error as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith("SQLITE_BUSY"):
            step = "another program is writing it, so try again"
        elif name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_FULL", "SQLITE_IOERR")):
            step = "check that it can be written, is checked out, and has room on its disk"
        else:
            step = "restore it from version control or a backup, or move it away"
        raise StoreError(f"cannot use {path}: {error}; {step}. Nothing was changed") from error
