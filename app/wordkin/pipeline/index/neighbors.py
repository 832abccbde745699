"""Keeping each word's best neighbours as tiles of cosines go by."""

import threading
from typing import Any

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from wordkin.arrays import Array, spans
from wordkin.pipeline.runtime.jit import kernel

STORED_NEIGHBORS = 40
_STRIP = 1024


class NeighborTable:
    """Ties go to the lower id, so the order in which tiles arrive does not matter."""

    def __init__(self, vectors: Array, usable: Array, size: int = STORED_NEIGHBORS) -> None:
        self.vectors, self.usable = vectors, usable
        shape = (len(vectors), min(size, max(len(vectors) - 1, 1)))
        self.ids = np.full(shape, -1, np.int32)
        self.scores = np.full(shape, -np.inf, np.float32)
        self._strips = list(spans(len(vectors), _STRIP))
        self._locks = [threading.RLock() for _ in self._strips]
        self.strips = len(self._strips)

    def compare_onward(self, strip: int) -> None:
        """One strip of words against itself and all later ones: each tile serves both sides."""
        rows = self._strips[strip]
        for other in range(strip, self.strips):
            columns = self._strips[other]
            tile = self.vectors[rows] @ self.vectors[columns].T
            row_ids, column_ids = (np.arange(s.start, s.stop) for s in (rows, columns))
            mutual = other != strip
            with self._locks[strip], self._locks[other]:
                _offer(tile, row_ids, column_ids, self.usable, self.ids, self.scores, mutual)

    def offer(self, tile: Array, words: Array, candidates: Array) -> None:
        """`tile` has their cosines. No other thread may be working on the same `words`."""
        _offer(tile, words, candidates, self.usable, self.ids, self.scores, False)


@kernel
def _offer(
    tile: Array, rows: Array, columns: Array, usable: Array, ids: Array, scores: Array, mutual: bool
) -> None:
    """Offer each column to the rows and, if `mutual`, each row to the columns.

    Few cosines beat a word's worst neighbour so far. One loop that the compiler vectorises marks
    those, and the marks are then read eight at a time.
    """
    marks = np.zeros(len(columns) // 8 + 1, np.int64)
    marked = marks.view(np.uint8)
    bars = scores[:, -1][columns] if mutual else np.full(len(columns), np.inf, np.float32)
    for place, word in enumerate(rows):
        line, bar = tile[place], scores[word, -1]
        for column in range(len(line)):
            marked[column] = (line[column] >= bar) | (line[column] >= bars[column])
        for group, bits in enumerate(marks):
            while bits:
                column = 8 * group + (trailing_zeros(bits) >> 3)
                bits &= bits - 1
                other, score = columns[column], line[column]
                if word == other or not (usable[word] and usable[other]):
                    continue
                if score >= bar:
                    bar = _insert(word, other, score, ids, scores)
                if score >= bars[column]:
                    bars[column] = _insert(other, word, score, ids, scores)


@kernel
def _insert(word: int, other: int, score: float, ids: Array, scores: Array) -> Any:
    """Returns the word's worst score afterwards."""
    size = ids.shape[1]
    place = size
    while place and (
        score > scores[word, place - 1]
        or (score == scores[word, place - 1] and other < ids[word, place - 1])
    ):
        if place < size:
            ids[word, place], scores[word, place] = ids[word, place - 1], scores[word, place - 1]
        place -= 1
    if place < size:
        ids[word, place], scores[word, place] = other, score
    return scores[word, -1]
