"""The orthonormal vectors that a Lanczos run has found so far."""

import mmap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.pipeline.runtime.runner import Runner, fresh_path

NOISE = 1e-7  # of the largest eigenvalue, in single precision
WORDS_PER_TASK = 4096
_CHUNK_BYTES = 128 * 2**20
_MOST_IN_MEMORY = 3e9  # bytes of room; a run seldom fills a third
_LEAST_CHUNK = 128  # vectors


@contextmanager
def new_basis(runner: Runner, capacity: int, words: int) -> Iterator["Basis"]:
    """In memory, of which it takes only what it fills, or else in a mapped file."""
    if not runner.frugal and 4 * capacity * words <= _MOST_IN_MEMORY:
        yield Basis(runner, np.empty((capacity, words), np.float32))
        return
    path = fresh_path(runner.folder)
    with path.open("w+b") as file:
        path.unlink()
        yield _MappedBasis(runner, file, capacity, words)


class Basis:
    """A vector in each row. Blocks come and go with a vector in each column."""

    def __init__(self, runner: Runner, rows: Array) -> None:
        self._map, self._rows, self.size = runner.local_map, rows, 0
        self.capacity, self.words = rows.shape

    def extend(self, block: Array) -> None:
        self._append(block.T)
        self.size += block.shape[1]

    def remove_from(self, block: Array, first: int = 0) -> Array:
        """Project the basis, from row `first` on, out of `block`. Returns the coefficients."""
        coefficients = np.zeros((self.size, block.shape[1]), np.float32)
        for span, rows in self._chunks(first):
            coefficients[span] = sum(self._by_words(partial(_overlap, rows, block)))
            self._by_words(partial(_add_combination, block, rows, -coefficients[span]))
        return coefficients

    def combine(self, coefficients: Array) -> Array:
        combined = np.zeros((self.words, coefficients.shape[1]), np.float32)
        for span, rows in self._chunks():
            mix = coefficients[span].astype(np.float32)
            self._by_words(partial(_add_combination, combined, rows, mix))
        return combined

    def orthonormal(self, block: Array, random: np.random.Generator, scale: float) -> Array:
        """Orthonormal columns that span `block`, with fresh directions where it has run dry.

        `scale` is the size of what `block` is left from. Far below that, it is rounding noise,
        which is not at right angles to the basis.
        """
        while True:
            squares, directions = np.linalg.eigh(self.inner_products(block))
            if squares[0] > max(1e-4 * squares[-1], (NOISE * scale) ** 2):
                # The inverse square root, unlike the eigenvectors, barely moves with rounding.
                return np.asarray(
                    block @ (directions / np.sqrt(squares) @ directions.T).astype("f")
                )
            dry = squares <= 1e-12 * squares[-1]
            block = block @ (directions / np.sqrt(np.where(dry, np.inf, squares))).astype("f")
            block[:, dry] = random.standard_normal((len(block), dry.sum())) / np.sqrt(len(block))
            self.remove_from(block)
            self.remove_from(block)
            scale = 1

    def inner_products(self, block: Array) -> Array:
        """block' block, in double precision."""
        return np.asarray(sum(self._map(partial(_gram, block), spans(self.words, WORDS_PER_TASK))))

    def _append(self, rows: Array) -> None:
        def copy(words: slice) -> None:
            self._rows[self.size : self.size + len(rows), words] = rows[:, words]

        self._by_words(copy)

    def _chunks(self, first: int = 0) -> Iterator[tuple[slice, Array]]:
        step = max(_LEAST_CHUNK, _CHUNK_BYTES // self._rows[0].nbytes)
        for start in range(first, self.size, step):
            span = slice(start, min(start + step, self.size))
            yield span, self._rows[span]

    def _by_words(self, task: Callable[[slice], Any]) -> list[Any]:
        return list(self._map(task, spans(self.words, WORDS_PER_TASK)))


class _MappedBasis(Basis):
    def __init__(self, runner: Runner, file: IO[bytes], capacity: int, words: int) -> None:
        file.truncate(4 * capacity * words)
        self._file, self._mapping = file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        super().__init__(runner, np.frombuffer(self._mapping, np.float32).reshape(capacity, words))

    def _append(self, rows: Array) -> None:
        # Writing through the mapping would turn a full disk into a crash.
        self._file.write(np.ascontiguousarray(rows).data)
        self._file.flush()

    def _chunks(self, first: int = 0) -> Iterator[tuple[slice, Array]]:
        for chunk in super()._chunks(first):
            yield chunk
            self._mapping.madvise(mmap.MADV_DONTNEED)


def _overlap(rows: Array, block: Array, words: slice) -> Array:
    return np.asarray(rows[:, words] @ block[words])


def _add_combination(target: Array, rows: Array, coefficients: Array, words: slice) -> None:
    target[words] += rows[:, words].T @ coefficients


def _gram(block: Array, words: slice) -> Array:
    wide = block[words].astype(np.float64)
    return np.asarray(wide.T @ wide)
