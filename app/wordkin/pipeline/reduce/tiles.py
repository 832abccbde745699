"""A weighted view as the SVD reads it: tiles of a few words each, stored column by column.

A product visits a tile's words in no order, and a tile has so few that they stay in the cache.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, Rows, spans
from wordkin.pipeline.runtime.blocks import Block, Matrix
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner
from wordkin.pipeline.runtime.scratch_arrays import ScratchArray, keep_array, read_only

TILE_WORDS = 2048  # their rows of a panel fill 256 kB


class Cells(NamedTuple):
    """Column `columns[n]` has the cells from `bounds[n]` to `bounds[n + 1]`. None is empty."""

    columns: Array
    bounds: Array
    values: Array
    words: Array  # counted from the tile's first

    def within(self, band: slice) -> "Cells":
        start, stop = np.searchsorted(self.columns, np.array([band.start, band.stop], np.uint32))
        return self._replace(columns=self.columns[start:stop], bounds=self.bounds[start : stop + 1])


@dataclass(frozen=True)
class Tile:
    stored: ScratchArray  # the bytes of its cells
    words: slice
    columns: int  # that are not empty

    def load(self) -> Cells:
        raw = self.stored.load()
        values_at = 4 * (2 * self.columns + 1)
        index = raw[:values_at].view(np.uint32)
        words_at = values_at + 4 * int(index[-1])
        values, words = raw[values_at:words_at].view(np.float32), raw[words_at:].view(np.uint16)
        return Cells(index[: self.columns], index[self.columns :], values, words)


@dataclass(frozen=True)
class TiledView:
    tiles: Sequence[Tile]
    column_sizes: Array
    row_sizes: Array
    squared_total: float

    @property
    def cells(self) -> int:
        return int(self.row_sizes.sum())

    def dense_columns(self, at_once: int) -> Iterator[Array]:
        """The matrix itself, so many columns at a time."""
        for band in spans(len(self.column_sizes), at_once):
            dense = np.zeros((len(self.row_sizes), band.stop - band.start))
            for tile in self.tiles:
                columns, bounds, values, words = tile.load().within(band)
                cells = slice(bounds[0], bounds[-1])
                places = np.repeat(columns - band.start, np.diff(bounds))
                dense[tile.words][words[cells], places] = values[cells]
            yield dense

    def delete(self) -> None:
        for tile in self.tiles:
            tile.stored.delete()


def from_matrix(runner: Runner, folder: Path | None, matrix: Matrix) -> TiledView:
    return joined(runner.stream(partial(_from_block, folder, matrix.columns), matrix.blocks))


def _from_block(folder: Path | None, columns: int, block: Block) -> TiledView:
    return from_rows(folder, columns, block.start, block.load())


def from_rows(folder: Path | None, columns: int, start: int, rows: Rows) -> TiledView:
    """`rows` are those of the words from `start` on. `joined` puts such parts together."""
    tiles, sizes = [], np.zeros(columns, np.int64)
    for words, cells in split(rows, columns):
        stored = keep_array(folder, np.concatenate([array.view(np.uint8) for array in cells]))
        own = slice(start + words.start, start + words.stop)
        tiles.append(Tile(stored, own, len(cells.columns)))
        sizes[cells.columns] += np.diff(cells.bounds)
    squares = float(np.einsum("i,i->", rows.data, rows.data, dtype=np.float64))
    return TiledView(tiles, sizes, np.diff(rows.indptr), squares)


def joined(parts: Iterator[TiledView]) -> TiledView:
    first = next(parts)
    tiles, column_sizes, row_sizes = [*first.tiles], first.column_sizes, [first.row_sizes]
    squared_total = first.squared_total
    for part in parts:
        tiles += part.tiles
        column_sizes = column_sizes + part.column_sizes
        row_sizes.append(part.row_sizes)
        squared_total += part.squared_total
    return TiledView(tiles, column_sizes, np.concatenate(row_sizes), squared_total)


def split(rows: Rows, columns: int) -> Iterator[tuple[slice, Cells]]:
    """The tiles that hold any cell."""
    indices, data = (
        read_only(rows.indices.view(np.uint32)),
        read_only(rows.data.astype("f", copy=False)),
    )
    for words in spans(len(rows.indptr) - 1, TILE_WORDS):
        indptr = rows.indptr[words.start : words.stop + 1].astype(np.int64)
        if size := indptr[-1] - indptr[0]:
            ends = np.zeros(columns + 1, np.uint32)
            values, offsets = np.empty(size, np.float32), np.empty(size, np.uint16)
            _sort_by_column(indptr, indices, data, ends, values, offsets)
            filled = np.flatnonzero(np.diff(ends[:-1], prepend=np.uint32(0)))
            bounds = np.append(np.uint32(0), ends[filled])
            arrays = filled.astype(np.uint32), bounds, values, offsets
            yield words, Cells(*map(read_only, arrays))


@kernel
def _sort_by_column(
    indptr: Array, indices: Array, data: Array, ends: Array, values: Array, words: Array
) -> None:
    """A counting sort. `ends` comes as zeros, and is left with each column's end."""
    for cell in range(indptr[0], indptr[-1]):
        ends[indices[cell] + 1] += 1
    for column in range(1, len(ends)):
        ends[column] += ends[column - 1]
    for word in range(len(indptr) - 1):
        for cell in range(indptr[word], indptr[word + 1]):
            place = ends[indices[cell]]
            values[place], words[place] = data[cell], word
            ends[indices[cell]] += 1
