"""Multiplying a tile by a panel: a few columns of a dense matrix, as wide as some registers."""

from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from wordkin.arrays import Array
from wordkin.pipeline.reduce.tiles import Cells
from wordkin.pipeline.runtime.jit import inlined, kernel, prefetch

PANEL = 32
_CACHE_LINE = 64
_AHEAD = 12  # columns


def new_panel(rows: int) -> Array:
    """Zeros, with rows that start on cache lines."""
    room = np.zeros(rows * PANEL + _CACHE_LINE, np.float32)
    skip = -room.ctypes.data % _CACHE_LINE // room.itemsize
    return room[skip : skip + rows * PANEL].reshape(rows, PANEL)


def as_panel(x: Array) -> Array:
    """A copy, padded with zeros to PANEL columns."""
    panel = new_panel(len(x))
    panel[:, : x.shape[1]] = x
    return panel


@kernel
def add_to_columns(tile: Cells, by_word: Array, by_column: Array, first_column: int) -> None:
    """by_column += tile' by_word. Both are panels, and `by_column` starts at `first_column`."""
    columns, bounds, values, words = tile
    for n in range(len(columns)):
        column = columns[n] - first_column
        _fetch_ahead(columns, n, first_column, by_column)
        _gather(bounds[n], bounds[n + 1], column, words, values, by_word, by_column)


@kernel
def add_to_words(tile: Cells, by_word: Array, by_column: Array, first_column: int) -> None:
    """by_word += tile by_column."""
    columns, bounds, values, words = tile
    for n in range(len(columns)):
        column = columns[n] - first_column
        _fetch_ahead(columns, n, first_column, by_column)
        _scatter(bounds[n], bounds[n + 1], column, words, values, by_word, by_column)


@inlined
def _fetch_ahead(columns: Array, n: int, first_column: int, by_column: Array) -> None:
    """A tile of rare words skips most columns, so the processor cannot foresee which are next."""
    coming = (np.int64(columns[min(n + _AHEAD, len(columns) - 1)]) - first_column) * PANEL
    prefetch(by_column, coming)
    prefetch(by_column, coming + PANEL // 2)


@intrinsic  # type: ignore[untyped-decorator]
def _gather(_: Any, start: Any, stop: Any, c: Any, words: Any, values: Any, x: Any, z: Any) -> Any:
    """z[c] += values @ x[words], for the cells from start to stop."""
    return types.void(*[types.int64] * 3, words, values, x, z), partial(_emit_loop, True)


@intrinsic  # type: ignore[untyped-decorator]
def _scatter(_: Any, start: Any, stop: Any, c: Any, words: Any, values: Any, x: Any, z: Any) -> Any:
    """x[words] += outer(values, z[c]), for the cells from start to stop."""
    return types.void(*[types.int64] * 3, words, values, x, z), partial(_emit_loop, False)


def _emit_loop(gather: bool, context: Any, build: Any, signature: Any, arguments: Any) -> None:
    """Written as LLVM vectors, which keep z[c] in registers. numba's own loops took eight times as
    long on wiki-40m.
    """
    row_type, long = ir.VectorType(ir.FloatType(), PANEL), ir.IntType(64)
    zeros = ir.Constant(row_type, None)
    first_lane = ir.Constant(ir.VectorType(ir.IntType(32), PANEL), None)
    start, stop, column = arguments[:3]
    words, values, x, z = (
        context.make_array(kind)(context, build, array).data
        for kind, array in zip(signature.args[3:], arguments[3:], strict=True)
    )

    def row(panel: Any, number: Any) -> Any:
        return build.gep(build.bitcast(panel, row_type.as_pointer()), [number])

    held = cgutils.alloca_once_value(build, build.load(row(z, column), align=4))
    with cgutils.for_range_slice(build, start, stop, long(1)) as (cell, _):
        of_word = row(x, build.zext(build.load(build.gep(words, [cell])), long))
        target, source = (held, of_word) if gather else (of_word, held)
        value = build.load(build.gep(values, [cell]))
        lanes = build.insert_element(zeros, value, ir.IntType(32)(0))
        factor = build.shuffle_vector(lanes, zeros, first_lane)
        scaled = build.fmul(factor, build.load(source, align=4), flags=["contract"])
        total = build.fadd(build.load(target, align=4), scaled, flags=["contract"])
        build.store(total, target, align=4)
    if gather:
        build.store(build.load(held), row(z, column), align=4)
