"""Keeps compiled kernels on disk, in the folder that numba chooses. This uses numba's private API.

numba's own files are an index and numbered entries. They fall out of step when a writer dies, the
disk is full or two write at once, and then stale code is run.
"""

import logging
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import xxhash
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from levelsense.editors.shared.files import remove, write_atomically


class KernelCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        # numba watches only the kernel's own file, so it would run stale code after a step changed.
        folders = Path(__file__).parent, Path(function.__code__.co_filename).parent
        stamp = self._impl.locator.get_source_stamp(), *map(_steps_digest, folders)
        self._cache_file = _Files(Path(self.cache_path), self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """numba would first import all that it can compile, which is half of a command's start."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)


def is_kept(kernel: Any) -> bool:
    return isinstance(kernel._cache, KernelCache) and kernel._cache._cache_file.has_any()


class _Files:
    """One for each signature, named after all that it depends on, and led by its checksum."""

    def __init__(self, folder: Path, name: str, stamp: object) -> None:
        self._folder, self._name = folder, name
        self._current = f"{name}.{_digest((stamp, numba.__version__))}"

    def has_any(self) -> bool:
        return any(self._folder.glob(f"{self._current}*"))

    def load(self, key: object) -> Any:
        with suppress(OSError):
            data = self._path(key).read_bytes()
            if data[:8] == xxhash.xxh3_64_digest(data[8:]):
                return pickle.loads(data[8:])
        return None

    def save(self, key: object, compiled: object) -> None:
        for path in self._folder.glob(f"{self._name}.*"):
            if not path.name.startswith(self._current):
                remove(path)
        data = dumps(compiled)
        try:
            write_atomically(self._path(key), [xxhash.xxh3_64_digest(data), data])
        except OSError as error:
            logging.getLogger("levelsense").warning(
                "a kernel was not kept, so it will be compiled again: %s", error.strerror
            )

    def _path(self, key: object) -> Path:
        return self._folder / f"{self._current}{_digest(key)}.nbc"


def _digest(value: object) -> str:
    return xxhash.xxh3_64_hexdigest(repr(value).encode())


@cache
def _steps_digest(folder: Path) -> str:
    """Of the files in a folder whose code can be compiled into another file's kernels."""
    texts = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return xxhash.xxh3_64_hexdigest(
        b"".join(text for text in texts if b"@step" in text or b"numba" in text)
    )
