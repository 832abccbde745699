"""Sparse matrices on disk, as blocks of rows that tasks map one at a time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from scipy import sparse

from wordkin.arrays import Array, Rows
from wordkin.pipeline.runtime.accumulator import (
    Accumulator,
    close_row,
    filled_part,
    new_accumulator,
    room_for,
)
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner, fresh_path

Result = TypeVar("Result")

BLOCK_CELLS = 3_000_000
_FEWEST_SHARES, _LEAST_SHARE = 8, 200_000  # so that a small corpus keeps several cores busy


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


def even_bounds(work: Array) -> list[int]:
    """Where to cut rows, each with so much work in cells, into tasks."""
    ends = np.cumsum(work)
    share = min(BLOCK_CELLS, max(ends[-1] // _FEWEST_SHARES + 1, _LEAST_SHARE))
    cuts = np.searchsorted(ends, np.arange(share, ends[-1], share))
    return sorted({0, *cuts.tolist(), len(ends)})


class _Share(NamedTuple):
    """Some rows of a sum, and the pieces' blocks that hold them."""

    rows: slice
    cells: int
    blocks: list[Block]


def add_up(runner: Runner, pieces: Sequence[Matrix]) -> Matrix:
    """The sum of pieces of one shape, which are used up."""
    if len(pieces) == 1 and pieces[0].cells <= BLOCK_CELLS:
        return pieces[0]
    blocks = stream_sum(runner, pieces, partial(save_block, runner.folder))
    return Matrix(list(blocks), pieces[0].columns)


def stream_sum(
    runner: Runner, pieces: Sequence[Matrix], finish: Callable[[int, Rows], Result]
) -> Iterator[Result]:
    """What `finish` makes of each block of that sum, given with the number of its first row."""
    sizes = np.asarray(sum(piece.row_sizes() for piece in pieces))
    blocks = [block for piece in pieces for block in piece.blocks]
    shares = [
        _Share(
            slice(start, stop),
            int(sizes[start:stop].sum()),
            [block for block in blocks if block.start < stop and start < block.stop],
        )
        for start, stop in pairwise(even_bounds(sizes + len(pieces)))
    ]
    yield from runner.stream(partial(_add_rows, pieces[0].columns, finish), shares)
    for piece in pieces:
        piece.delete()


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


def _add_rows(columns: int, finish: Callable[[int, Rows], Result], share: _Share) -> Result:
    rows = share.rows.stop - share.rows.start
    summed = room_for(rows, share.cells)
    _merge(_gathered(share), new_accumulator(columns), summed)
    summed, whole = filled_part(summed, rows), np.dtype(share.blocks[0].dtype).kind != "f"
    return finish(share.rows.start, summed._replace(data=compact(summed.data, whole)))


def _gathered(share: _Share) -> Rows:
    """The blocks' cells in one list, with an `indptr` into it for each block."""
    wanted = np.arange(share.rows.start, share.rows.stop + 1)
    indptrs = np.empty((len(share.blocks), len(wanted)), np.int64)
    indices, data, filled = np.empty(share.cells, np.int32), np.empty(share.cells), 0
    for indptr, block in zip(indptrs, share.blocks, strict=True):
        rows = block.load()
        own = rows.indptr[wanted.clip(block.start, block.stop) - block.start]
        indptr[:] = own - own[0] + filled
        # Views would keep every piece mapped, each with a descriptor and megabytes of pages.
        indices[filled : indptr[-1]] = rows.indices[own[0] : own[-1]]
        data[filled : indptr[-1]] = rows.data[own[0] : own[-1]]
        filled = indptr[-1]
    return Rows(indptrs, indices, data)


@kernel
def _merge(pieces: Rows, sums: Accumulator, out: Rows) -> None:
    indptrs, indices, data = pieces
    for row in range(indptrs.shape[1] - 1):
        touched = 0
        for piece in range(len(indptrs)):
            for cell in range(indptrs[piece, row], indptrs[piece, row + 1]):
                sums.touched[touched] = column = indices[cell]
                touched += sums.totals[column] == 0
                sums.totals[column] += data[cell]
        close_row(sums, touched, out, row)
