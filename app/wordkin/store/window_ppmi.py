"""The sparse space of a model with several views, worked out from its window counts."""

import threading
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.formulas import association
from wordkin.recipe import View
from wordkin.store.parts import Weighted, WindowCounts

_AT_CHANCE = 1e-12  # bits; a pair exactly at chance may round to just above it
CELLS_AT_ONCE = 1 << 17
# Rows of common words take a millisecond to weigh, and are asked for again and again.
_LONG_ROW, _REMEMBERED_ROWS = 3000, 512


class Weigher:
    """PPMI as the `ppmi` recipe has it."""

    def __init__(self, counts: WindowCounts) -> None:
        self._counts = counts

    @cached_property
    def _probabilities(self) -> Array:
        return association.smoothed_contexts(self._counts.column_sums, View().alpha)

    def runs(self) -> Iterator[slice]:
        """All the words, in runs whose rows fit the processor's cache."""
        indptr = self._counts.indptr
        cuts = np.searchsorted(indptr[:-1], np.arange(0, indptr[-1], CELLS_AT_ONCE))
        return (slice(*pair) for pair in pairwise(np.union1d(cuts, [0, len(indptr) - 1]).tolist()))

    def rows(self, words: slice) -> Rows:
        rows = self._counts.rows(words)
        bits = self._bits(rows.indices, rows.data, rows.per_cell(self._counts.row_sums[words]))
        return rows._replace(data=bits.astype(np.float32)).where(bits > _AT_CHANCE)

    def row(self, word: int) -> tuple[Array, Array]:
        columns, counts = self._counts.row(word)
        bits = self._bits(columns, counts, float(self._counts.row_sums[word]))
        kept = np.flatnonzero(bits > _AT_CHANCE)
        return columns.take(kept).astype(np.int32), bits.take(kept).astype(np.float32)

    def _bits(self, columns: Array, counts: Array, word_counts: Array | float) -> Array:
        return association.pmi(counts, word_counts, self._probabilities.take(columns), 1)


class WindowPpmi:
    """Reads as `parts.Weighted` does, though only `indptr` and `lengths` are stored.

    A row is weighed when it is asked for. `indices` and `data`, which only a scan of all rows
    needs, are worked out once and then take 8 bytes a cell of this process's memory.
    """

    def __init__(self, counts: WindowCounts, indptr: Array, lengths: Array) -> None:
        self.indptr, self.lengths, self._counts = indptr, lengths, counts
        self._weigher, self._lock = Weigher(counts), threading.Lock()
        self._long_row = lru_cache(_REMEMBERED_ROWS)(self._weigher.row)
        self._whole: Weighted | None = None

    @property
    def contexts(self) -> list[str]:
        return self._counts.contexts

    @property
    def context_ids(self) -> dict[str, int]:
        return self._counts.context_ids

    @property
    def indices(self) -> Array:
        return self._weigh_all().indices

    @property
    def data(self) -> Array:
        return self._weigh_all().data

    def row(self, word: int) -> tuple[Array, Array]:
        if self._whole:
            return self._whole.row(word)
        is_long = self.indptr.item(word + 1) - self.indptr.item(word) >= _LONG_ROW
        return self._long_row(word) if is_long else self._weigher.row(word)

    def _weigh_all(self) -> Weighted:
        with self._lock:
            if self._whole is None:
                indptr = self.indptr
                indices, data = np.empty(indptr[-1], indptr.dtype), np.empty(indptr[-1], np.float32)
                for words in self._weigher.runs():
                    cells = slice(indptr[words.start], indptr[words.stop])
                    _, indices[cells], data[cells] = self._weigher.rows(words)
                self._whole = Weighted(indptr, indices, self._counts.names, data, self.lengths)
            return self._whole


SparseRows = Weighted | WindowPpmi


def open_weighted(counts: WindowCounts | None, **fields: Array) -> SparseRows:
    """From the part's arrays, whether or not they hold its cells."""
    return (
        Weighted(**fields) if counts is None or "data" in fields else WindowPpmi(counts, **fields)
    )
