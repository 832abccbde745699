"""Counting one shard's windows, a word at a time.

Each word's positions are listed, its windows are added into one dense accumulator, and the row is
emitted. That needs no hashing and no list of pairs.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.pipeline.corpus.shards import MARKS, PUNCTUATION, UNIT_END
from wordkin.pipeline.runtime import blocks
from wordkin.pipeline.runtime.jit import kernel, prefetch
from wordkin.recipe import Direction, Shape

_FLAT, _RAMP, _HARMONIC = range(3)
_SHAPES: dict[Shape, int] = {"flat": _FLAT, "ramp": _RAMP, "harmonic": _HARMONIC}
_NOWHERE = -1
_AHEAD = 8  # occurrences; they lie far apart, and each would wait for memory


class Window(NamedTuple):
    """Context word number n has the columns from `n * len(prefixes)` on, one for each prefix."""

    size: int
    shape: Shape
    direction: Direction
    context_numbers: Array  # for each word; negative if it is no context
    punctuation_number: int = -1

    @property
    def prefixes(self) -> list[str]:
        if self.direction == "positional":
            return [f"{offset:+}/" for offset in range(-self.size, self.size + 1) if offset]
        return ["left/", "right/"] if self.direction == "both" else [""]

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


def count_windows(
    folder: Path, window: Window, tokens: Array, presence: Array | None = None
) -> blocks.Matrix:
    """`tokens` ends with UNIT_END. `presence` is how much of each token thinning has left."""
    words, stride = len(window.context_numbers), len(window.prefixes)
    numbers = np.append(window.context_numbers, np.full(len(MARKS), -1))
    numbers[PUNCTUATION] = window.punctuation_number
    columns = (int(numbers.max()) + 1) * stride
    stream = np.append(np.int32(UNIT_END), tokens)
    room = np.ones(len(stream), np.float32)
    room[1:] = 1 if presence is None else presence
    room[stream == UNIT_END] = np.inf
    occurrences = _occurrences(stream, words)
    along_the_text = (numbers * stride).astype(np.int32)[stream], room
    whole = presence is None and window.shape != "harmonic"
    counted, start = [], 0
    while start < words:
        indptr, indices, sums = _count_rows(
            start,
            *occurrences,
            *along_the_text,
            window.places,
            _SHAPES[window.shape],
            columns,
            blocks.BLOCK_CELLS,
        )
        rows = Rows(indptr, indices, blocks.compact(sums, whole))
        counted.append(blocks.save_block(folder, start, rows))
        start = counted[-1].stop
    return blocks.Matrix(counted, columns)


@kernel
def _occurrences(stream: Array, words: int) -> tuple[Array, Array]:
    """Word w stands at `positions[starts[w] : starts[w + 1]]`."""
    starts = np.zeros(words + 2, np.int64)
    for token in stream:
        if token >= 0:
            starts[token + 2] += 1
    starts = np.cumsum(starts)
    positions = np.empty(starts[-1], np.int32)
    for position, token in enumerate(stream):
        if token >= 0:
            positions[starts[token + 1]] = position
            starts[token + 1] += 1
    return starts[:-1], positions


@kernel
def _count_rows(
    first_word: int,
    starts: Array,
    positions: Array,
    first_columns: Array,
    presence: Array,
    places: Array,
    shape: int,
    columns: int,
    enough_cells: int,
) -> tuple[Array, Array, Array]:
    """Rows from `first_word` on, until they hold enough cells. A unit's end fills any window."""
    size, totals, last = places.shape[1], np.zeros(columns), len(positions) - 1
    indptr = np.zeros(len(starts) - first_word, np.int64)
    indices = np.empty(enough_cells + columns + 1, np.int32)
    sums, filled, rows = np.empty(len(indices)), 0, 0
    while rows < len(indptr) - 1 and filled < enough_cells:
        for occurrence in range(starts[first_word + rows], starts[first_word + rows + 1]):
            position, coming = positions[occurrence], positions[min(occurrence + _AHEAD, last)]
            for place in (coming - 7, coming + 7):
                prefetch(first_columns, place)
                prefetch(presence, place)
            for side in range(2):
                if places[side, 0] == _NOWHERE:
                    continue
                other, gap = np.int64(position), 0.0
                while gap < size:
                    other += 2 * side - 1
                    if first_columns[other] >= 0:
                        if shape == _HARMONIC:
                            nearness = min(size - gap, 1.0) / (gap + 1)
                        else:
                            nearness = size - gap if shape == _RAMP else min(size - gap, 1.0)
                        column = first_columns[other] + places[side, int(gap)]
                        indices[filled] = column
                        filled += totals[column] == 0
                        totals[column] += nearness * presence[position] * presence[other]
                    gap += presence[other]
        for cell in range(indptr[rows], filled):
            sums[cell] = totals[indices[cell]]
            totals[indices[cell]] = 0
        rows += 1
        indptr[rows] = filled
    return indptr[: rows + 1], indices[:filled], sums[:filled]
