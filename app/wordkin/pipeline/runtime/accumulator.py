"""Summing one sparse row at a time in a dense array (Gustavson 1978), for use inside kernels."""

from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.pipeline.runtime.jit import kernel, lowest_bit


class Accumulator(NamedTuple):
    """A kernel adds to `totals`, and lists in `touched` each column that was still at zero."""

    totals: Array
    touched: Array
    marks: Array  # a bit for each column
    marked_groups: Array  # a bit for each of `marks`


def new_accumulator(columns: int, ignored: int = 0) -> Accumulator:
    """What is added to the `ignored` columns after the last is lost, which saves a branch."""
    totals = np.append(np.zeros(columns), np.ones(ignored))
    marks, groups = (np.zeros((columns >> bits) + 1, np.int64) for bits in (6, 12))
    return Accumulator(totals, np.empty(columns + 1, np.uint32), marks, groups)


def room_for(rows: int, cells: int) -> Rows:
    return Rows(np.zeros(rows + 1, np.int64), np.empty(cells, np.int32), np.empty(cells))


def filled_part(room: Rows, rows: int) -> Rows:
    cells = room.indptr[rows]
    return Rows(room.indptr[: rows + 1], room.indices[:cells], room.data[:cells])


@kernel
def close_row(sums: Accumulator, columns_touched: int, out: Rows, row: int) -> None:
    """Move the sums to `out`, and leave zeros. The two bitmaps put the columns in order."""
    totals, touched, marks, marked_groups = sums
    for place in range(columns_touched):
        column = touched[place]
        marks[column >> 6] |= 1 << (column & 63)
        marked_groups[column >> 12] |= 1 << ((column >> 6) & 63)
    filled = out.indptr[row]
    for top in range(len(marked_groups)):
        groups, marked_groups[top] = marked_groups[top], 0
        while groups:
            group = top * 64 + lowest_bit(groups)
            groups &= groups - 1
            bits, marks[group] = marks[group], 0
            while bits:
                found = group * 64 + lowest_bit(bits)
                bits &= bits - 1
                out.indices[filled], out.data[filled] = found, totals[found]
                totals[found] = 0
                filled += 1
    out.indptr[row + 1] = filled
