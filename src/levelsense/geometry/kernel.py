"""How Python functions become machine code.

Kernels never allocate: the caller passes every buffer. That frees them from reference counting,
which would otherwise cost more than a box test. They release the GIL and check no bounds.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba
from numba.core import event

from levelsense import progress
from levelsense.geometry.compiled import KernelCache

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """Compile a function that Python calls, and keep the result on disk."""
    compiled = numba.njit(nogil=True, **_OPTIONS)(function)
    with suppress(RuntimeError):  # no folder can be written to
        compiled._cache = KernelCache(function)
    return cast(Function, compiled)


def step(function: Function) -> Function:
    """Compile a function that only kernels call, into their own code."""
    compiled = numba.njit(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(function)
    return cast(Function, compiled)


def routine(function: Function) -> Function:
    """Compile a function that only kernels call, and that is too long to repeat at each call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


class _CompileNotice(event.Listener):  # type: ignore[misc]
    def on_start(self, started: Any) -> None:
        if started.data["dispatcher"].py_func.__module__.startswith("levelsense."):
            progress.report("compiling kernels for this machine, once only")

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
