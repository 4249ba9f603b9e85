"""Ends all that a program has started. A child may leave its group, or outlive its parent."""

import ctypes
import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import psutil

if sys.platform == "win32":
    # Suspended, so that it starts nothing before it is in its job.
    APART: dict[str, Any] = {"creationflags": 0x4 | subprocess.CREATE_NEW_PROCESS_GROUP}

    _SET_QUOTA_AND_TERMINATE = 0x101
    _kernel = ctypes.WinDLL("kernel32")
    _kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p

    @contextmanager
    def _group(pid: int) -> Iterator[None]:
        job = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        try:
            process = ctypes.c_void_p(_kernel.OpenProcess(_SET_QUOTA_AND_TERMINATE, False, pid))
            _kernel.AssignProcessToJobObject(job, process)
            _kernel.CloseHandle(process)
            psutil.Process(pid).resume()
            yield
        finally:
            _kernel.TerminateJobObject(job, 1)
            _kernel.CloseHandle(job)

else:
    APART: dict[str, Any] = {"start_new_session": True}

    @contextmanager
    def _group(pid: int) -> Iterator[None]:
        try:
            yield
        finally:
            with suppress(OSError):
                os.killpg(pid, signal.SIGKILL)


@contextmanager
def ending_with_its_offspring(process: "subprocess.Popen[bytes]") -> Iterator[None]:
    """For one that was started with the options in `APART`."""
    children = []
    try:
        with _group(process.pid):
            try:
                yield
            finally:
                with suppress(psutil.Error):
                    if process.returncode is None:  # or else its number may be another's by now
                        children = psutil.Process(process.pid).children(recursive=True)
    finally:
        for each in [process, *children]:
            with suppress(psutil.Error, OSError):
                each.kill()
        process.wait()
