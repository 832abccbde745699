"""Counting windows, a word at a time.

A word's windows are added into one dense accumulator, and its row is emitted. That needs no
hashing and no list of pairs.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain, pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.pipeline.corpus.shards import MARKS, PUNCTUATION, RARE, UNIT_END
from wordkin.pipeline.count.stretches import FIRST_WORD, Stretch
from wordkin.pipeline.runtime import blocks
from wordkin.pipeline.runtime.accumulator import (
    Accumulator,
    close_row,
    filled_part,
    new_accumulator,
    room_for,
)
from wordkin.pipeline.runtime.jit import kernel, prefetch
from wordkin.pipeline.runtime.runner import Runner, heed_stop
from wordkin.pipeline.runtime.scratch_arrays import ScratchArray, read_only
from wordkin.recipe import Direction, Shape

Result = TypeVar("Result")

# Thinning stretches a window over at most so many times its size. Without a limit, it would span
# the whole of a line that repeats one word, in time that grows as the line's square.
LONGEST_REACH = 100
_NOWHERE = -1
_AHEAD = 8  # occurrences; they lie far apart, and each would wait for memory
STEPS_AT_ONCE = 100_000_000  # at most, between two chances to stop


class Window(NamedTuple):
    """Context word number n has the columns from `n * len(prefixes)` on, one for each prefix."""

    size: int
    shape: Shape
    direction: Direction
    context_numbers: Array  # for each word; negative if it is no context
    punctuation_number: int = -1  # if negative, punctuation takes no place
    # For one stretch: how much thinning has left of each token, as a share of its place.
    presence: Callable[[Stretch], ScratchArray] | None = None

    @property
    def prefixes(self) -> list[str]:
        if self.direction == "positional":
            return [f"{offset:+}/" for offset in range(-self.size, self.size + 1) if offset]
        return ["left/", "right/"] if self.direction == "both" else [""]

    @property
    def columns(self) -> int:
        contexts = max(int(self.context_numbers.max()), self.punctuation_number) + 1
        return contexts * len(self.prefixes)

    @property
    def places(self) -> Array:
        """The prefix that each distance takes, on the left and on the right."""
        distances = np.arange(self.size)
        if self.direction == "positional":
            return np.array([self.size - 1 - distances, self.size + distances])
        left, right = {
            "symmetric": (0, 0),
            "left": (0, _NOWHERE),
            "right": (_NOWHERE, 0),
            "both": (0, 1),
        }[self.direction]
        return np.array([np.full(self.size, left), np.full(self.size, right)])


class _Rules(NamedTuple):
    """A window as the kernel takes it."""

    first_columns: Array  # for each code; past the last column if it is no context
    widths: Array  # for each code, the room that it takes unless it is thinned
    places: Array
    greatest_nearness: float
    is_harmonic: bool
    reach: int  # in tokens


def mark_widths(punctuation: bool) -> Array:
    """The room that each mark takes in a window. A unit's end fills any."""
    widths = np.zeros(len(MARKS), np.float32)
    widths[[RARE, UNIT_END, PUNCTUATION]] = 1, np.inf, punctuation
    return widths


def count_windows(runner: Runner, text: Sequence[Stretch], window: Window) -> blocks.Matrix:
    saved = stream_windows(runner, text, window, partial(blocks.save_block, runner.folder))
    return blocks.Matrix(list(saved), window.columns)


def stream_windows(
    runner: Runner, text: Sequence[Stretch], window: Window, finish: Callable[[int, Rows], Result]
) -> Iterator[Result]:
    """What `finish` makes of each block of rows, given with the number of its first row."""
    if len(text) == 1:
        return _stream_stretch(runner, text[0], window, finish)
    pieces = [count_windows(runner, [stretch], window) for stretch in text]
    return blocks.stream_sum(runner, pieces, finish)


def _stream_stretch(
    runner: Runner, stretch: Stretch, window: Window, finish: Callable[[int, Rows], Result]
) -> Iterator[Result]:
    presence = window.presence(stretch) if window.presence else None
    rules = _rules(window)
    task = partial(_count_share, stretch, presence, rules, window.columns, finish)
    yield from chain.from_iterable(runner.stream(task, _shares(stretch, window)))
    if presence:
        presence.delete()


def _rules(window: Window) -> _Rules:
    numbers = np.append(np.full(FIRST_WORD, -1), window.context_numbers)
    numbers[PUNCTUATION + FIRST_WORD] = window.punctuation_number
    first_columns = np.where(numbers < 0, window.columns, numbers * len(window.prefixes))
    widths = np.ones(len(numbers), np.float32)
    widths[:FIRST_WORD] = mark_widths(window.punctuation_number >= 0)
    return _Rules(
        first_columns.astype(np.uint32),
        widths,
        window.places,
        float(window.size if window.shape == "ramp" else 1),
        window.shape == "harmonic",
        LONGEST_REACH * window.size if window.presence else 2**40,
    )


def _shares(stretch: Stretch, window: Window) -> list[slice]:
    """Runs of words with about equal work. Distinct contexts grow by Heaps' law (1978)."""
    uses = np.diff(stretch.starts.load())
    met = uses * min(window.size * (8 if window.presence else 2), 40)
    cells = np.minimum(np.minimum(met * 0.7, 4 * met**0.75), window.columns * 0.7)
    work = (cells + uses / 4 + 1).astype(np.int64)
    return [slice(*pair) for pair in pairwise(blocks.even_bounds(work))]


def _count_share(
    stretch: Stretch,
    presence: ScratchArray | None,
    rules: _Rules,
    columns: int,
    finish: Callable[[int, Rows], Result],
    words: slice,
) -> list[Result]:
    starts = stretch.starts.part(words.start, words.stop + 1)
    positions, ends = stretch.positions.part(starts[0], starts[-1]), starts[1:] - starts[0]
    shares = presence.load() if presence else read_only(np.zeros(0, np.float32))
    sums, whole = new_accumulator(columns, rules.places.size), not (presence or rules.is_harmonic)
    count = partial(_count_rows, stretch.codes.load(), shares, positions, rules, sums)
    at_once = STEPS_AT_ONCE // (rules.places.size * (LONGEST_REACH if presence else 1))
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
    rules: _Rules,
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
        touched = _add_windows(codes, presence, positions, done, until, rules, sums, touched)
        done = until
        if done == ends[row]:
            close_row(sums, touched, out, row)
            row, touched = row + 1, touched * 0
    return row, done, touched


@kernel
def _add_windows(
    codes: Array,
    presence: Array,
    positions: Array,
    start: int,
    stop: int,
    rules: _Rules,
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
            if places[side, 0] == _NOWHERE:
                continue
            gap, distance = 0.0, 0
            while gap < size and distance < reach:
                distance += 1
                other = np.uint64(position + (2 * side - 1) * distance)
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
