"""Real refusals by the operating system, for the length of a block."""

import ctypes
import os
import sys
from contextlib import contextmanager

import pytest

_CAPABILITIES_VERSION, _OVERRIDES_PERMISSIONS = 0x20080522, 1 << 1


@contextmanager
def room_for(size):
    """No file grows past so many bytes."""
    resource = pytest.importorskip("resource")
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, usual[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def read_only(*folders):
    if sys.platform == "win32":
        pytest.skip("a folder's mode does not stop writes on Windows")
    modes = {e: e.stat().st_mode for folder in folders for e in (folder, *folder.rglob("*"))}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    try:
        with _bound_by_permissions():
            assert not any(os.access(each, os.W_OK, effective_ids=True) for each in folders)
            yield
    finally:
        for path, mode in modes.items():
            path.chmod(mode)


@contextmanager
def _bound_by_permissions():
    """Linux's root writes anywhere, until it lays that capability down."""
    if os.geteuid():
        yield
        return
    libc, header = ctypes.CDLL(None), (ctypes.c_uint32 * 2)(_CAPABILITIES_VERSION, 0)
    libc.capget(header, usual := (ctypes.c_uint32 * 6)())
    libc.capset(header, (ctypes.c_uint32 * 6)(usual[0] & ~_OVERRIDES_PERMISSIONS, *usual[1:]))
    try:
        yield
    finally:
        libc.capset(header, usual)
