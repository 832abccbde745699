"""Keeping each word's best neighbours as tiles of cosines go by."""

import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.pipeline.runtime.jit import inlined, kernel, lowest_bit
from wordkin.store.parts import Neighbors

STORED_NEIGHBORS = 32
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
        self.strips = list(spans(len(vectors), _STRIP))
        self._locks = [threading.RLock() for _ in self.strips]

    def compare_onward(self, strip: int, cosines: Callable[[slice], Array] | None = None) -> None:
        """One strip of words against itself and all later ones: each tile serves both sides.

        `cosines` gives another strip's with this one's, if they need not be exact.
        """
        columns = self.strips[strip]
        own = self.vectors[columns].T.copy()  # BLAS is a tenth faster on it this way round
        for other, rows in enumerate(self.strips[strip:], strip):
            tile = cosines(rows) if cosines else self.vectors[rows] @ own
            row_ids, column_ids = (np.arange(s.start, s.stop) for s in (rows, columns))
            with self._locks[strip], self._locks[other]:
                self.offer(tile, row_ids, column_ids, mutual=other != strip)

    def compare_with_first(self, count: int, words: Array) -> None:
        """These words against the `count` most frequent."""
        vectors = self.vectors[words]
        for columns in spans(count, _STRIP // 2):
            tile = vectors @ self.vectors[columns].T
            self.offer(tile, words, np.arange(columns.start, columns.stop))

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
        for strip in self.strips:
            ids[strip], scores[strip] = self.row_lists(strip)
        return Neighbors(ids, scores)

    def row_lists(self, words: slice) -> tuple[Array, Array]:
        """Their neighbours' ids and cosines, best first. An empty place has -1 for both."""
        keys = np.sort(self._heaps[words])[:, ::-1]
        ranks = (keys >> 32).astype(np.int32)
        cosines = np.where(ranks < 0, ranks ^ _NEVER, ranks).view(np.float32)
        return (~keys).astype(np.int32), np.where(keys == _NONE, -1, cosines.clip(-1, 1))

    def set_lists(self, words: slice, ids: Array, cosines: Array) -> None:
        bits = cosines.view(np.int32).astype(np.int64)
        keys = np.where(bits < 0, bits ^ _NEVER, bits) << 32 | _LOW_BITS - ids.astype(np.int64)
        self._heaps[words] = np.sort(np.where(ids < 0, _NONE, keys))  # a sorted row is a heap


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
