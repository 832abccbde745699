"""Sparse matrices on disk, as blocks of rows that tasks map one at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros
from scipy import sparse

from wordkin.arrays import Array, Rows
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner, fresh_path

BLOCK_CELLS = 3_000_000


@dataclass(frozen=True)
class Block:
    path: Path
    start: int
    stop: int
    cells: int
    dtype: str

    def load(self) -> Rows:
        raw = np.asarray(np.memmap(self.path, mode="r"))
        data_at = 8 * (self.stop - self.start + 1)
        indices_at = len(raw) - 4 * self.cells
        return Rows(
            indptr=raw[:data_at].view(np.int64),
            indices=raw[indices_at:].view(np.int32),
            data=raw[data_at:indices_at].view(self.dtype),
        )


def save_block(folder: Path, start: int, rows: Rows) -> Block:
    path = fresh_path(folder)
    with path.open("wb") as file:
        file.write(rows.indptr.astype(np.int64, copy=False).data)
        file.write(rows.data.data)
        file.write(rows.indices.astype(np.int32, copy=False).data)
    return Block(path, start, start + len(rows.indptr) - 1, len(rows.data), rows.data.dtype.str)


def compact(values: Array, whole: bool) -> Array:
    """Whole numbers stay exact however large; fractions are kept to single precision."""
    if not whole:
        return values.astype(np.float32)
    return values.astype(np.uint32 if values.max(initial=0) < 2**32 else np.int64)


@dataclass(frozen=True)
class Matrix:
    blocks: Sequence[Block]
    columns: int

    @property
    def height(self) -> int:
        return self.blocks[-1].stop

    @property
    def cells(self) -> int:
        return sum(block.cells for block in self.blocks)

    def __iter__(self) -> Iterator[Rows]:
        return (block.load() for block in self.blocks)

    def row_sizes(self) -> Array:
        return np.concatenate([np.diff(rows.indptr) for rows in self])

    def delete(self) -> None:
        for block in self.blocks:
            block.path.unlink(missing_ok=True)


def as_csr(rows: Rows, columns: int) -> Any:
    arrays = (rows.data, rows.indices, rows.indptr.astype(np.int32))
    return sparse.csr_array(arrays, shape=(len(rows.indptr) - 1, columns))


def from_cells(
    folder: Path, rows: Array, columns: Array, counts: Array, shape: tuple[int, int]
) -> Matrix:
    """A piece from a list of cells. Repeated cells add up."""
    csr = sparse.coo_array((counts, (rows, columns)), shape=shape).tocsr()
    cells = Rows(csr.indptr, csr.indices, compact(csr.data, whole=True))
    return Matrix([save_block(folder, 0, cells)], shape[1])


def add_up(runner: Runner, pieces: Iterable[Matrix]) -> Matrix:
    """The sum of pieces of one shape, which are used up. Their rows need not be sorted."""
    pieces = list(pieces)
    sizes = np.asarray(sum(piece.row_sizes() for piece in pieces))
    ends = np.cumsum(sizes + len(pieces))
    cuts = np.searchsorted(ends, np.arange(BLOCK_CELLS, ends[-1], BLOCK_CELLS))
    bounds = np.unique([0, *cuts, len(ends)]).tolist()
    blocks = [block for piece in pieces for block in piece.blocks]
    shares = [
        (
            start,
            stop,
            int(sizes[start:stop].sum()),
            [block for block in blocks if block.start < stop and start < block.stop],
        )
        for start, stop in pairwise(bounds)
    ]
    columns = pieces[0].columns
    total = Matrix(runner.run(partial(_add_rows, runner.folder, columns), shares), columns)
    for piece in pieces:
        piece.delete()
    return total


def transpose(runner: Runner, matrix: Matrix) -> Matrix:
    task = partial(_transpose_block, runner.folder, matrix.height, matrix.columns)
    return add_up(runner, runner.run(task, matrix.blocks))


def column_sums(runner: Runner, matrix: Matrix, of: Callable[[Array], Array] = np.asarray) -> Array:
    sums = np.zeros(matrix.columns)
    for part in runner.stream(partial(_block_column_sums, matrix.columns, of), matrix.blocks):
        sums += part
    return sums


def squares(values: Array) -> Array:
    return np.square(values, dtype=np.float64)


def _block_column_sums(columns: int, of: Callable[[Array], Array], block: Block) -> Array:
    rows, sums = block.load(), np.zeros(columns)
    _add_by_column(rows.indices, of(rows.data).astype(np.float64), sums)
    return sums


@kernel
def _add_by_column(indices: Array, values: Array, sums: Array) -> None:
    for cell in range(len(indices)):
        sums[indices[cell]] += values[cell]


def _transpose_block(folder: Path, height: int, columns: int, block: Block) -> Matrix:
    csc = as_csr(block.load(), columns).tocsc()
    flipped = Rows(csc.indptr, csc.indices + block.start, csc.data)
    return Matrix([save_block(folder, 0, flipped)], height)


def _add_rows(folder: Path, columns: int, share: tuple[int, int, int, list[Block]]) -> Block:
    start, stop, cells, blocks = share
    indptrs = np.empty((len(blocks), stop - start + 1), np.int64)
    indices, data, gathered = np.empty(cells, np.int32), np.empty(cells), 0
    for indptr, block in zip(indptrs, blocks, strict=True):
        rows = block.load()
        wanted = np.arange(start, stop + 1).clip(block.start, block.stop) - block.start
        first, last = rows.indptr[wanted[[0, -1]]]
        indptr[:] = rows.indptr[wanted] - first + gathered
        # Views would keep every piece mapped, each with a descriptor and megabytes of pages.
        indices[gathered : gathered + last - first] = rows.indices[first:last]
        data[gathered : gathered + last - first] = rows.data[first:last]
        gathered += last - first
    indptr, summed_indices, sums = _merge(indptrs, indices, data, columns)
    whole = np.dtype(blocks[0].dtype).kind != "f"
    return save_block(folder, start, Rows(indptr, summed_indices, compact(sums, whole)))


@kernel
def _merge(indptrs: Array, indices: Array, data: Array, columns: int) -> tuple[Array, Array, Array]:
    """Sum rows in a dense accumulator. Two levels of bitmap give the columns back in order."""
    totals = np.zeros(columns)
    marks = np.zeros(columns // 64 + 1, np.int64)
    marked_groups = np.zeros(len(marks) // 64 + 1, np.int64)
    indptr = np.zeros(indptrs.shape[1], np.int64)
    merged_indices, sums, filled = np.empty_like(indices), np.empty_like(data), 0
    for row in range(indptrs.shape[1] - 1):
        for piece in range(len(indptrs)):
            for cell in range(indptrs[piece, row], indptrs[piece, row + 1]):
                column = np.int64(indices[cell])
                totals[column] += data[cell]
                marks[column >> 6] |= 1 << (column & 63)
                marked_groups[column >> 12] |= 1 << ((column >> 6) & 63)
        for top in range(len(marked_groups)):
            while marked_groups[top]:
                group = top * 64 + trailing_zeros(marked_groups[top])
                marked_groups[top] &= marked_groups[top] - 1
                bits, marks[group] = marks[group], 0
                while bits:
                    column = group * 64 + trailing_zeros(bits)
                    bits &= bits - 1
                    merged_indices[filled], sums[filled] = column, totals[column]
                    totals[column] = 0
                    filled += 1
        indptr[row + 1] = filled
    return indptr, merged_indices[:filled], sums[:filled]
