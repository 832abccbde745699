"""Compiling the build's inner loops.

A kernel is plain loops over arrays that its caller makes, since numpy calls inside one take seconds
to compile. numba's cache follows only a kernel's own file: after changing a helper in another,
delete the `.nbi` files.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function, **options: Any) -> Function:
    """Kernels release the GIL and run under the build's own pool, never numba's OpenMP."""
    options |= {"nogil": True, "no_cfunc_wrapper": True}  # a quarter less time to compile
    try:
        return cast(Function, numba.njit(function, cache=True, **options))
    except RuntimeError:  # no folder is writable, as in a read-only container
        return cast(Function, numba.njit(function, **options))


def bare_kernel(function: Function) -> Function:
    """It can make no array, and so counts no references, which would double a tight loop's time."""
    return kernel(function, _nrt=False)


def inlined(function: Function) -> Function:
    """For a kernel's helper, which is too short to be worth a call."""
    return cast(Function, numba.njit(function, inline="always"))


_DE_BRUIJN = 0x03F79D71B4CB0A89
_BIT_PLACES = np.argsort([(_DE_BRUIJN << place) % 2**64 >> 58 for place in range(64)])


@kernel
def lowest_bit(bits: int) -> Any:
    """The place of the lowest bit that is set (Leiserson, Prokop and Randall 1998)."""
    return _BIT_PLACES[np.uint64((bits & -bits) * _DE_BRUIJN) >> np.uint64(58)]


def load_compiler() -> None:
    """numba imports most of itself only when the first kernel is called."""
    lowest_bit(1)


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """Start to bring `array.flat[index]` into the cache. An index out of bounds does no harm.

    It rests on numba's and llvmlite's internals, and saves a fifth of the time of counting.
    """

    def generate(context: Any, build: Any, signature: Any, arguments: Any) -> None:
        data = context.make_array(signature.args[0])(context, build, arguments[0]).data
        address = build.bitcast(build.gep(data, [arguments[1]]), cgutils.voidptr_t)
        kind = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(build.module, kind, "llvm.prefetch.p0")
        build.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # read, keep, data

    return numba.void(array, numba.int64), generate
