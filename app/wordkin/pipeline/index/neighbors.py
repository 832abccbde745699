"""Keeping each word's best neighbours as tiles of cosines go by."""

import threading
from typing import Any

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.pipeline.runtime.jit import inlined, kernel, lowest_bit
from wordkin.store.parts import Neighbors

STORED_NEIGHBORS = 40
_STRIP = 1024
_LOW_BITS = 2**32 - 1
_NONE = -(2**63)  # the key of an empty place
_NEVER = 2**31 - 1  # a rank that no cosine reaches


class NeighborTable:
    """Each word has a heap of keys, with the worst on top.

    A key is a cosine's rank above the neighbour's id, inverted. So ties go to the lower id, and
    the order in which tiles arrive does not matter.
    """

    def __init__(self, vectors: Array, usable: Array, size: int = STORED_NEIGHBORS) -> None:
        self.vectors, self.usable = vectors, usable
        self.size = min(size, max(len(vectors) - 1, 1))
        self._heaps = np.full((len(vectors), self.size), _NONE, np.int64)
        self._strips = list(spans(len(vectors), _STRIP))
        self._locks = [threading.RLock() for _ in self._strips]
        self.strips = len(self._strips)

    def compare_onward(self, strip: int) -> None:
        """One strip of words against itself and all later ones: each tile serves both sides."""
        columns = self._strips[strip]
        own = self.vectors[columns].T.copy()  # BLAS is a tenth faster on it this way round
        for other in range(strip, self.strips):
            rows = self._strips[other]
            tile = self.vectors[rows] @ own
            row_ids, column_ids = (np.arange(s.start, s.stop) for s in (rows, columns))
            with self._locks[strip], self._locks[other]:
                self.offer(tile, row_ids, column_ids, mutual=other != strip)

    def offer(self, tile: Array, words: Array, candidates: Array, mutual: bool = False) -> None:
        """`tile` has their cosines. If `mutual`, the words are offered to the candidates too.

        No other thread may be working on those that are offered to.
        """
        bars = self._heaps[candidates, 0] >> 32 if mutual else np.full(len(candidates), _NEVER)
        marks = np.zeros(len(candidates) // 8 + 1, np.int64)
        scratch = bars.astype(np.int32), marks, marks.view(np.uint8)
        _offer(tile.view(np.int32), words, candidates, self.usable, self._heaps, *scratch)

    def best_first(self) -> Neighbors:
        ids, scores = np.empty(self._heaps.shape, np.int32), np.empty(self._heaps.shape, np.float32)
        for strip in self._strips:
            keys = np.sort(self._heaps[strip])[:, ::-1]
            ranks, empty = (keys >> 32).astype(np.int32), keys == _NONE
            ids[strip] = (~keys).astype(np.int32)  # an empty place gives -1
            cosines = np.where(ranks < 0, ranks ^ _NEVER, ranks).view(np.float32)
            scores[strip] = np.where(empty, -1, cosines.clip(-1, 1))
        return Neighbors(ids, scores)


@kernel
def _offer(
    tile: Array,
    rows: Array,
    columns: Array,
    usable: Array,
    heaps: Array,
    bars: Array,
    marks: Array,
    marked: Array,
) -> None:
    """`tile` holds the cosines' bits, and `bars` each column's worst rank so far.

    Few cosines beat a word's worst neighbour. One loop that the compiler vectorises sets a byte of
    `marked` for those, and `marks` reads the same bytes eight at a time.
    """
    for place in range(len(rows)):
        word, line = rows[place], tile[place]
        bar = np.int32(heaps[word, 0] >> 32)
        for column in range(len(line)):
            marked[column] = _rank(line[column]) >= min(bar, bars[column])
        for group in range(len(marks)):
            bits = marks[group]
            while bits:
                found = 8 * group + (lowest_bit(bits) >> 3)
                bits &= bits - 1
                other, rank = columns[found], np.int64(_rank(line[found]))
                if word != other and usable[word] and usable[other]:
                    _push(heaps, word, rank << 32 | _LOW_BITS - other)
                    if rank >= bars[found]:
                        _push(heaps, other, rank << 32 | _LOW_BITS - word)
                        bars[found] = heaps[other, 0] >> 32


@inlined
def _rank(bits: Any) -> Any:
    """A whole number that is ordered as the float with these bits is."""
    return np.int32(bits ^ (bits >> 31) & _NEVER)


@kernel
def _push(heaps: Array, word: int, key: int) -> None:
    """In place of the word's worst key, if it is better."""
    own, size, one = np.uint64(word), heaps.shape[1], np.uint64(1)
    if key <= heaps[own, 0]:
        return
    place, child = np.uint64(0), one
    while child < size:
        if child + one < size:
            child += np.uint64(heaps[own, child + one] < heaps[own, child])
        if heaps[own, child] >= key:
            break
        heaps[own, place] = heaps[own, child]
        place, child = child, child + child + one
    heaps[own, place] = key
