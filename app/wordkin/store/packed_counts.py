"""The window counts at three bytes a cell, as they are stored from format 2 on.

A cell has the low 16 bits of its column. The rest follow from its page: each row is cut into one
for every 65,536 columns. One more byte holds its count and, below that, the part of the count that
stood on the right. A number that fills its four bits is kept apart, as in `parts.Counts`.
"""

from bisect import bisect_left
from dataclasses import dataclass
from typing import NamedTuple, cast

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.store.parts import WindowCounts

PAGE_COLUMNS = 2**16
_FULL = 15


class PackedRows(NamedTuple):
    """Consecutive rows, ready to be written. Places are counted from their first cell."""

    page_sizes: Array  # rows by pages
    low_ids: Array
    sides: Array
    big_at: Array
    big: Array
    right_big_at: Array
    right_big: Array
    row_sums: Array
    right_row_sums: Array


def pack(both: Rows, right: Array, columns: int) -> PackedRows:
    counts, nibble = both.data, np.uint8(16)
    big_at, right_big_at = np.flatnonzero(counts >= _FULL), np.flatnonzero(right >= _FULL)
    high, low = (np.minimum(numbers, _FULL).astype(np.uint8) for numbers in (counts, right))
    return PackedRows(
        _page_sizes(both, pages=-(-columns // PAGE_COLUMNS)),
        (both.indices & (PAGE_COLUMNS - 1)).astype(np.uint16),
        high * nibble + low,
        big_at,
        counts[big_at],
        right_big_at,
        right[right_big_at],
        both.sums(counts),
        both.sums(right),
    )


def _page_sizes(rows: Rows, pages: int) -> Array:
    page_of = rows.indices // PAGE_COLUMNS
    bounds = np.union1d(rows.indptr, np.flatnonzero(page_of[1:] != page_of[:-1]) + 1)
    row_of = np.searchsorted(rows.indptr, bounds[:-1], "right") - 1
    sizes = np.zeros((len(rows.indptr) - 1, pages), np.int64)
    sizes[row_of, page_of[bounds[:-1]]] = np.diff(bounds)
    return sizes


def open_window_counts(**fields: Array) -> WindowCounts:
    """From the part's arrays, in either format."""
    if "sides" not in fields:
        return WindowCounts(**fields)
    page_starts, low_ids, sides = (fields.pop(name) for name in ("page_starts", "low_ids", "sides"))
    pages = (len(page_starts) - 1) // int(np.count_nonzero(fields["names"] == 0))
    return _PackedWindowCounts(
        indices=cast(Array, _Ids(page_starts, low_ids, pages)),
        small=cast(Array, _Nibbles(sides, high=True)),
        right_small=cast(Array, _Nibbles(sides, high=False)),
        **{"column_sums": fields["row_sums"]} | fields,  # without terms, the table is symmetric
    )


@dataclass(frozen=True)
class _Nibbles:
    """Stands in for an array of which only slices are taken."""

    sides: Array
    high: bool

    def __len__(self) -> int:
        return len(self.sides)

    def __getitem__(self, cells: slice) -> Array:
        return np.asarray(self.sides[cells] >> 4 if self.high else self.sides[cells] & _FULL)


@dataclass(frozen=True)
class _Ids:
    """The cells' columns, likewise."""

    page_starts: Array
    low_ids: Array
    pages: int  # in a row

    def __len__(self) -> int:
        return len(self.low_ids)

    def __getitem__(self, cells: slice) -> Array:
        ids = self.low_ids[cells].astype(np.intp)
        if self.pages > 1 and len(ids):
            ends = np.array(cells.indices(len(self))[:2], self.page_starts.dtype)
            first, last = self.page_starts.searchsorted(ends - ends.dtype.type([0, 1]), "right")
            sizes = np.diff(self.page_starts[first - 1 : last + 1].clip(*ends))
            ids += np.repeat(np.arange(first - 1, last) % self.pages * PAGE_COLUMNS, sizes)
        return ids

    def of_word(self, word: int) -> tuple[slice, Array]:
        start, *later, stop = self._pages(word)
        ids = self.low_ids[start:stop].astype(np.intp)
        for page in later:
            if page < stop:
                ids[page - start :] += PAGE_COLUMNS
        return slice(start, stop), ids

    def find(self, word: int, column: int) -> int | None:
        page, low = divmod(column, PAGE_COLUMNS)
        if page >= self.pages:
            return None
        start, stop = self._pages(word)[page : page + 2]
        cell = bisect_left(self.low_ids.data, low, start, stop)
        return cell if cell < stop and self.low_ids[cell] == low else None

    def _pages(self, word: int) -> list[int]:
        """Words that were added after the counting, as a prior's are, have empty rows."""
        first = int(word) * self.pages
        starts: list[int] = self.page_starts[first : first + self.pages + 1].tolist()
        return starts if len(starts) > 1 else [len(self)] * (self.pages + 1)


class _PackedWindowCounts(WindowCounts):
    def row(self, word: int) -> tuple[Array, Array]:
        cells, ids = cast(_Ids, self.indices).of_word(word)
        return ids, self.values(cells)

    def count(self, word: int, context: int) -> int:
        cell = cast(_Ids, self.indices).find(word, context)
        return 0 if cell is None else int(self.values(slice(cell, cell + 1))[0])
