"""The inner loops of counting windows: one task's words, each summed in a dense accumulator."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.pipeline.count.stretches import Stretch
from wordkin.pipeline.runtime import blocks
from wordkin.pipeline.runtime.accumulator import (
    Accumulator,
    close_row,
    filled_part,
    new_accumulator,
    room_for,
)
from wordkin.pipeline.runtime.jit import kernel, prefetch
from wordkin.pipeline.runtime.runner import heed_stop
from wordkin.pipeline.runtime.scratch_arrays import ScratchArray, read_only

Result = TypeVar("Result")

NOWHERE = -1  # the place of a side that is not counted
STEPS_AT_ONCE = 100_000_000  # at most, between two chances to stop
_AHEAD = 8  # occurrences; they lie far apart, and each would wait for memory


class Rules(NamedTuple):
    """A window as the kernel takes it."""

    first_columns: Array  # for each code; past the last column if it is no context
    widths: Array  # for each code, the room that it takes unless it is thinned
    places: Array
    greatest_nearness: float
    is_harmonic: bool
    reach: int  # in tokens


def count_share(
    stretch: Stretch,
    presence: ScratchArray | None,
    rules: Rules,
    columns: int,
    finish: Callable[[int, Rows], Result],
    words: slice,
) -> list[Result]:
    """What `finish` makes of each block of these words' rows."""
    starts = stretch.starts.part(words.start, words.stop + 1)
    positions, ends = stretch.positions.part(starts[0], starts[-1]), starts[1:] - starts[0]
    extents = stretch.extents.part(starts[0], starts[-1])
    shares = presence.load() if presence else read_only(np.zeros(0, np.float32))
    sums, whole = new_accumulator(columns, rules.places.size), not (presence or rules.is_harmonic)
    count = partial(_count_rows, stretch.codes.load(), shares, positions, extents, rules, sums)
    at_once = STEPS_AT_ONCE // (2 * rules.reach if presence else rules.places.size)
    enough, finished, first, done = 3 * blocks.BLOCK_CELLS // 2, [], 0, 0
    while first < len(ends):
        out, rows, touched = room_for(len(ends) - first, enough + columns), 0, 0
        while first + rows < len(ends) and out.indptr[rows] < enough:
            heed_stop()
            rows, done, touched = count(ends[first:], out, enough, rows, done, touched, at_once)
        counted = filled_part(out, rows)
        counted = counted._replace(data=blocks.compact(counted.data, whole))
        finished.append(finish(words.start + first, counted))
        first += rows
    return finished


@kernel
def _count_rows(
    codes: Array,
    presence: Array,
    positions: Array,
    extents: Array,
    rules: Rules,
    sums: Accumulator,
    ends: Array,
    out: Rows,
    enough_cells: int,
    row: int,
    done: int,
    touched: int,
    at_once: int,
) -> tuple[int, int, int]:
    """Take up to `at_once` more positions; row r's end at `ends[r]`. It may stop within a row.

    Returns `row`, `done` and `touched` to go on from.
    """
    stop = done + at_once
    while row < len(ends) and out.indptr[row] < enough_cells and done < stop:
        until = min(ends[row], stop)
        touched = _add_windows(
            codes, presence, positions, extents, done, until, rules, sums, touched
        )
        done = until
        if done == ends[row]:
            close_row(sums, touched, out, row)
            row, touched = row + 1, touched * 0  # a plain 0 would be a type, and compiled for
    return row, done, touched


@kernel
def _add_windows(
    codes: Array,
    presence: Array,
    positions: Array,
    extents: Array,
    start: int,
    stop: int,
    rules: Rules,
    sums: Accumulator,
    touched: int,
) -> int:
    """Add the windows around `positions[start:stop]`. Returns how many columns are now touched."""
    first_columns, widths, places, greatest_nearness, is_harmonic, reach = rules
    totals, listed, size, thinned = sums.totals, sums.touched, places.shape[1], len(presence) > 0
    for occurrence in range(start, stop):
        position = positions[occurrence]
        coming = positions[min(occurrence + _AHEAD, len(positions) - 1)]
        for step in (-16, 0, 16) if thinned else (-5, 0, 5):
            prefetch(codes, coming + step)
            prefetch(presence, coming + step if thinned else 0)
        own = presence[position] if thinned else 1.0
        for side in range(2):
            if places[side, 0] == NOWHERE:
                continue
            gap, distance, edge = 0.0, 0, position + side * extents[occurrence]
            while gap < size and distance < reach:
                distance += 1
                other = np.uint64(edge + (2 * side - 1) * distance)
                width = presence[other] if thinned else widths[codes[other]]
                nearness = min(size - gap, greatest_nearness)
                if is_harmonic:
                    nearness /= gap + 1
                column = np.uint64(first_columns[codes[other]] + places[side, np.uint32(gap)])
                listed[np.uint64(touched)] = column
                touched += totals[column] == 0
                totals[column] += nearness * own * width
                gap += width
    return touched
