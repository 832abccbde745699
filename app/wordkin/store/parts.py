"""The parts of a model, each a few mapped arrays. A field's name is part of its file's name."""

from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from wordkin.arrays import Array, Rows

BIG_COUNT = 255
EXACT_UP_TO = 200_000  # words; a search among so few is a full scan, and above that approximate


def pack_names(names: Iterable[str]) -> Array:
    return np.frombuffer("\0".join([*names, ""]).encode(), np.uint8)


def unpack_names(packed: Array) -> list[str]:
    return packed.tobytes().decode().split("\0")[:-1]


@dataclass(frozen=True)
class Vocabulary:
    """Words by falling count, ties in alphabetical order. A word's position is its id."""

    names: Array
    alphabetical: Array  # ids, ordered by spelling
    counts: Array | None = None  # imported vectors have none
    document_counts: Array | None = None

    @cached_property
    def words(self) -> list[str]:
        return unpack_names(self.names)

    @cached_property
    def ids(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    def starting_with(self, prefix: str) -> Array:
        """Ids of the words with this prefix, in alphabetical order."""
        start, stop = (
            bisect_left(self.alphabetical, bound, key=self.words.__getitem__)
            for bound in (prefix, prefix + "\U0010ffff")
        )
        return self.alphabetical[start:stop]


@dataclass(frozen=True)
class Terms:
    """What a build found out about its entries. All but `keyness` are ids."""

    multiword: Array  # those that were counted beside their words: rows, but no contexts
    key_terms: Array  # words and multi-word terms, best first
    keyness: Array  # of each of those
    abbreviations: Array  # rows of a short and a long form; of one short form's, the best first
    identifiers: Array


@dataclass(frozen=True)
class Vectors:
    """A word's stored vector is `unit[id] * lengths[id]`. A word with no context has length 0."""

    unit: Array
    lengths: Array


@dataclass(frozen=True)
class Neighbors:
    """Each word's nearest others by cosine, best first. A short row is filled with id -1."""

    ids: Array
    scores: Array


@dataclass(frozen=True)
class Columns:
    """A sparse matrix's layout: words are rows, and named contexts are columns."""

    indptr: Array
    indices: Array
    names: Array

    @cached_property
    def contexts(self) -> list[str]:
        return unpack_names(self.names)

    @cached_property
    def context_ids(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.contexts)}

    def cells(self, word: int) -> slice:
        return slice(int(self.indptr[word]), int(self.indptr[word + 1]))


@dataclass(frozen=True)
class Weighted(Columns):
    """The sparse space: a one-view recipe's weighted rows, or else PPMI of the window counts."""

    data: Array
    lengths: Array

    def row(self, word: int) -> tuple[Array, Array]:
        cells = self.cells(word)
        return self.indices[cells], self.data[cells]


@dataclass(frozen=True)
class Counts(Columns):
    """Raw whole-number counts.

    Most are small, so each takes a byte. `BIG_COUNT` there stands for the number kept in
    `big`, at the place where `big_at` has that cell.
    """

    small: Array
    big_at: Array
    big: Array
    row_sums: Array
    column_sums: Array

    @cached_property
    def total(self) -> int:
        """Without the rows of multi-word terms, which count their words' contexts again."""
        return int(self.column_sums.sum())

    def values(self, cells: slice) -> Array:
        return _unpack_counts(self.small, self.big_at, self.big, cells)

    def row(self, word: int) -> tuple[Array, Array]:
        cells = self.cells(word)
        return self.indices[cells], self.values(cells)

    def rows(self, words: slice) -> Rows:
        indptr = self.indptr[words.start : words.stop + 1]
        cells = slice(int(indptr[0]), int(indptr[-1]))
        return Rows(indptr - indptr[0], self.indices[cells], self.values(cells))

    def count(self, word: int, context: int) -> int:
        cells = self.cells(word)
        cell = bisect_left(self.indices, context, cells.start, cells.stop)
        if cell == cells.stop or self.indices[cell] != context:
            return 0
        return int(self.values(slice(cell, cell + 1))[0])


@dataclass(frozen=True)
class WindowCounts(Counts):
    """Both sides of the window summed, and cell by cell, how many stood on the right.

    Read it through its methods: `packed_counts` has no arrays for `indices` and the small counts.
    """

    right_small: Array
    right_big_at: Array
    right_big: Array
    right_row_sums: Array

    def right(self, cells: slice) -> Array:
        return _unpack_counts(self.right_small, self.right_big_at, self.right_big, cells)


@dataclass(frozen=True)
class SentenceCounts(Counts):
    """Sentences that hold both of two different words, and that hold each word."""

    holding: Array


@dataclass(frozen=True)
class Documents:
    """What searching a one-view document model takes.

    A query weighs its words as the recipe did: a local weight from the count, times
    `word_weights`. After an SVD, those weights times `basis` (U) give a vector to compare
    with `unit` (the rows of V S, at length 1). Without one, documents are the columns of the
    weighted part, and `lengths` are those columns' lengths.
    """

    names: Array
    word_weights: Array
    lengths: Array
    unit: Array | None = None
    basis: Array | None = None

    @cached_property
    def ids(self) -> list[str]:
        return unpack_names(self.names)


def _unpack_counts(small: Array, big_at: Array, big: Array, cells: slice) -> Array:
    values = small[cells].astype(np.int64)
    first, last = big_at.searchsorted(np.array([cells.start, cells.stop], big_at.dtype)).tolist()
    if first < last:
        values[big_at[first:last] - cells.start] = big[first:last]
    return values
