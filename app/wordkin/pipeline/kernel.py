"""Compiling the build's inner loops."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Kernels release the GIL and run under the build's own pool, never numba's OpenMP."""
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True))
    except RuntimeError:  # no folder is writable, as in a read-only container
        return cast(Function, numba.njit(function, nogil=True))
