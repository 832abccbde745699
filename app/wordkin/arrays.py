"""Names for array types, and the few array helpers that every layer uses."""

from collections.abc import Iterator
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]


class Rows(NamedTuple):
    """Consecutive rows of a sparse matrix, in CSR form, with each row's columns ascending."""

    indptr: Array
    indices: Array
    data: Array

    def per_cell(self, row_values: Array) -> Array:
        """One value for each row, repeated for each of that row's cells."""
        return np.repeat(row_values, np.diff(self.indptr))

    def sums(self, cell_values: Array) -> Array:
        """Each row's sum of `cell_values`, in 64 bits."""
        wide = np.float64 if cell_values.dtype.kind == "f" else np.int64
        filled = np.flatnonzero(np.diff(self.indptr))
        sums: Array = np.zeros(len(self.indptr) - 1, wide)
        sums[filled] = np.add.reduceat(cell_values, self.indptr[filled], dtype=wide)
        return sums

    def where(self, keep: Array) -> "Rows":
        kept = np.flatnonzero(keep)
        return Rows(np.searchsorted(kept, self.indptr), self.indices[kept], self.data[kept])


def spans(total: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, total)) for start in range(0, total, size))


def unit(vectors: Array) -> Array:
    """Vectors along the last axis, scaled to length 1. A zero vector stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Array = vectors / np.where(lengths > 0, lengths, 1)
    return scaled


def top(scores: Array, k: int) -> Array:
    """Positions of the k highest scores, best first; of equal scores, the earlier position."""
    if 0 < k < len(scores):
        candidates = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
    else:
        candidates = np.arange(len(scores))
    return candidates[np.argsort(-scores[candidates], kind="stable")[:k]]


def distinct(values: Array) -> Array:
    """As `np.unique`, which hashes whole numbers and then takes ten times as long."""
    ordered = np.sort(values)
    return np.asarray(ordered[np.append(True, ordered[1:] != ordered[:-1])[: len(ordered)]])


def nonzero_rows(vectors: Array) -> Array:
    return np.asarray(vectors.any(axis=1))
