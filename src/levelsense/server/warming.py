"""Compiles the kernels in another process, while a new server waits for its first question.

On a thread it would hold the interpreter, and numba's one lock, against the calls.
"""

import atexit
import os
import subprocess
import sys
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import xxhash

from levelsense.store import cache


def warm_up() -> None:
    if _marker().exists():
        return
    # -P keeps the working folder, which may be an untrusted project, off the import path.
    child = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"LEVELSENSE_TEXT_MODEL": "off"},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    atexit.register(child.kill)


def _marker() -> Path:
    installed = sys.executable, __file__, Path(__file__).stat().st_mtime, version("numba")
    return cache.folder("compiled") / xxhash.xxh3_64_hexdigest(repr(installed).encode())


def _ask_the_demo() -> None:
    """Pictures come first: a call that is compiling meanwhile most likely starts with rays."""
    from levelsense.tools.level import Level

    demo = Level("demo")
    demo.capture_view(target="Chest_02", mode="labeled", size="64x36")
    demo.relate("Chest_03", "Stairs")
    demo.find("* on Table")
    demo.find_path("PlayerStart", "Chest_04")
    demo.audit()
    demo.capture_view(mode="plan", size="128x128")
    demo.describe_region(channels="style, terrain")


def compile_kernels() -> None:
    from filelock import FileLock, Timeout

    from levelsense.geometry import distances, frames, rays
    from levelsense.geometry.compiled import is_kept

    slowest = rays.trace, frames.trace_frame, distances.closest_between_meshes
    with suppress(Timeout), FileLock(f"{_marker()}.lock", blocking=False):
        if not all(map(is_kept, slowest)):
            _ask_the_demo()
        _marker().touch()


if __name__ == "__main__":
    compile_kernels()
