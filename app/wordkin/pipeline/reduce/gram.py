"""The product M M' X, which is all that the SVD sees of a sparse matrix M.

M comes as blocks of its columns. For one column m, z = m' X and then Y += m z, so nothing as tall
as M is wide is ever held. X is taken a narrow panel at a time, which stays in the processor's
cache while M streams past.
"""

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from wordkin.arrays import Array, Rows, spans
from wordkin.pipeline.runtime.blocks import Block
from wordkin.pipeline.runtime.jit import emit_prefetch, kernel
from wordkin.pipeline.runtime.runner import Runner

PANEL = 32
_CELLS_PER_TASK = 50_000_000
_CACHE_LINE = 64
_AHEAD = 24  # cells


def gram_product(runner: Runner, columns: Sequence[Block], x: Array) -> Array:
    """The blocks are dealt out by size alone, so the sum is the same on any number of workers."""
    tasks = 2 * math.ceil(sum(block.cells for block in columns) / (2 * _CELLS_PER_TASK))
    shares = [columns[first::tasks] for first in range(min(tasks, len(columns)))]
    product = np.zeros_like(x)
    for span in spans(x.shape[1], PANEL):
        for part in runner.shared_map(partial(_share_product, as_panel(x[:, span])), shares):
            product[:, span] += part[:, : span.stop - span.start]
    return product


def _share_product(panel: Array, blocks: Sequence[Block]) -> Array:
    product = as_panel(panel[:, :0])
    for block in blocks:
        add_product(block.load(), panel, product)
    return product


def as_panel(x: Array) -> Array:
    """A copy padded with zeros to PANEL columns, whose rows start on cache lines."""
    size = len(x) * PANEL
    room = np.zeros(size + _CACHE_LINE, np.float32)
    skip = -room.ctypes.data % _CACHE_LINE // room.itemsize
    panel = room[skip : skip + size].reshape(len(x), PANEL)
    panel[:, : x.shape[1]] = x
    return panel


def add_product(columns: Rows, panel: Array, product: Array) -> None:
    _add_columns(columns.indptr, columns.indices, columns.data, panel, product)


def column_products(columns: Rows, panel: Array) -> Array:
    """z for each of the columns."""
    products = np.empty((len(columns.indptr) - 1, PANEL), np.float32)
    _gather_columns(columns.indptr, columns.indices, columns.data, panel, products)
    return products


@kernel
def _gather_columns(indptr: Array, indices: Array, data: Array, x: Array, z: Array) -> None:
    for column in range(len(indptr) - 1):
        _gather(indptr[column], indptr[column + 1], indices, data, x, z[column])


@kernel
def _add_columns(indptr: Array, indices: Array, data: Array, x: Array, y: Array) -> None:
    z = np.empty(PANEL, np.float32)
    for column in range(len(indptr) - 1):
        _gather(indptr[column], indptr[column + 1], indices, data, x, z)
        _scatter(indptr[column], indptr[column + 1], indices, data, y, z)


@intrinsic  # type: ignore[untyped-decorator]
def _gather(_: Any, start: Any, stop: Any, indices: Any, data: Any, x: Any, z: Any) -> Any:
    """z = data @ x[indices], for the cells from start to stop."""
    return types.void(start, stop, indices, data, x, z), partial(_emit_loop, True)


@intrinsic  # type: ignore[untyped-decorator]
def _scatter(_: Any, start: Any, stop: Any, indices: Any, data: Any, y: Any, z: Any) -> Any:
    """y[indices] += outer(data, z), for the cells from start to stop."""
    return types.void(start, stop, indices, data, y, z), partial(_emit_loop, False)


def _emit_loop(gather: bool, context: Any, build: Any, signature: Any, arguments: Any) -> None:
    """Written as LLVM vectors, because numba's own loops keep z in memory, not in registers."""
    row_type, long = ir.VectorType(ir.FloatType(), PANEL), ir.IntType(64)
    zeros = ir.Constant(row_type, None)
    first_lane = ir.Constant(ir.VectorType(ir.IntType(32), PANEL), None)
    indices, data, panel, z = (
        context.make_array(kind)(context, build, array)
        for kind, array in zip(signature.args[2:], arguments[2:], strict=True)
    )

    def row(cell: Any) -> Any:
        word = build.sext(build.load(build.gep(indices.data, [cell])), long)
        return build.gep(build.bitcast(panel.data, row_type.as_pointer()), [word])

    z_at = build.bitcast(z.data, row_type.as_pointer())
    held = cgutils.alloca_once_value(build, zeros if gather else build.load(z_at, align=4))
    with cgutils.for_range_slice(build, *arguments[:2], long(1)) as (cell, _):
        ahead = build.add(cell, long(_AHEAD))
        ahead = build.select(build.icmp_signed("<", ahead, indices.nitems), ahead, cell)
        for byte in range(0, 4 * PANEL, _CACHE_LINE):
            emit_prefetch(build, row(ahead), byte)
        target, source = (held, row(cell)) if gather else (row(cell), held)
        value = build.load(build.gep(data.data, [cell]))
        lanes = build.insert_element(zeros, value, ir.IntType(32)(0))
        factor = build.shuffle_vector(lanes, zeros, first_lane)
        scaled = build.fmul(factor, build.load(source, align=4), flags=["contract"])
        total = build.fadd(build.load(target, align=4), scaled, flags=["contract"])
        build.store(total, target, align=4)
    if gather:
        build.store(build.load(held), z_at, align=4)
