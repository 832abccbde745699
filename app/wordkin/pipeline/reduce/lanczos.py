"""The leading left singular vectors of M, as eigenvectors of M M', by block Lanczos."""

import mmap
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.pipeline.reduce.gram import PANEL, gram_product
from wordkin.pipeline.runtime.blocks import Block, as_csr
from wordkin.pipeline.runtime.runner import Runner, fresh_path

DENSE_UP_TO = 1000  # words
TOLERANCE = 1e-3  # root mean square of the eigenpairs' relative residuals
WARM_TOLERANCE = 0.25  # from an earlier U, where a last product then mends most of the rest
WARM_STEPS = 4  # at most
_NOISE = 1e-7  # of the largest eigenvalue, in single precision
_CHUNK_BYTES = 128 * 2**20
_WORDS_PER_TASK = 8192


class Decomposition(NamedTuple):
    vectors: Array  # U: words by components
    values: Array  # falling, and only those that stand above rounding noise
    unsquared_total: float | None
    is_exact: bool  # then `values` is the whole spectrum, and may outnumber U's columns


def decompose(
    runner: Runner, columns: Sequence[Block], words: int, wanted: int, start: Array | None = None
) -> Decomposition:
    """`columns` are blocks of M's transpose. `start` is an earlier U to improve on."""
    if words <= max(DENSE_UP_TO, 5 * wanted):
        found = _dense(columns, words, wanted)
    else:
        found = _lanczos(runner, columns, words, wanted, start)
    # An eigenvector's sign is arbitrary: make its largest entry positive.
    vectors = found.vectors
    vectors *= np.where(vectors.max(axis=0) * (1 + 1e-4) >= -vectors.min(axis=0), 1, -1)
    return found


def _dense(columns: Sequence[Block], words: int, wanted: int) -> Decomposition:
    gram = np.zeros((words, words))
    for block in columns:
        transposed = as_csr(block.load(), words).astype(np.float64)
        for span in spans(transposed.shape[0], 4096):
            dense = transposed[span].toarray()
            gram += dense.T @ dense
    squares, vectors = np.linalg.eigh(gram)
    values = _singular_values(squares[::-1], noise=1e-12)
    leading = vectors[:, ::-1][:, : min(wanted, len(values))]
    return Decomposition(leading.astype(np.float32), values, float(values.sum()), is_exact=True)


def _singular_values(squares: Array, noise: float) -> Array:
    return np.asarray(np.sqrt(squares[squares > noise * squares[0]]))


class _Basis:
    """Orthonormal vectors, a row each, in a mapped file."""

    def __init__(self, runner: Runner, capacity: int, words: int) -> None:
        self._path, self._frugal, self._map = (
            fresh_path(runner.folder),
            runner.frugal,
            runner.local_map,
        )
        self._file = self._path.open("w+b")
        self._file.truncate(4 * capacity * words)
        self._mapping = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
        self._rows = np.frombuffer(self._mapping, np.float32).reshape(capacity, words)
        self.size = 0

    def extend(self, block: Array) -> None:
        # Writing through the mapping would turn a full disk into a crash.
        self._file.write(np.ascontiguousarray(block.T).data)
        self._file.flush()
        self.size += block.shape[1]

    def chunks(self, first: int = 0) -> Iterator[tuple[slice, Array]]:
        step = max(4 * PANEL, _CHUNK_BYTES // self._rows[0].nbytes)
        for start in range(first, self.size, step):
            span = slice(start, min(start + step, self.size))
            yield span, self._rows[span]
            if self._frugal:
                self._mapping.madvise(mmap.MADV_DONTNEED)

    def remove_from(self, block: Array, first: int = 0) -> Array:
        """Project the basis, from row `first` on, out of `block`. Returns the coefficients."""
        coefficients = np.zeros((self.size, block.shape[1]), np.float32)
        for span, rows in self.chunks(first):
            coefficients[span] = sum(self._by_words(partial(_overlap, rows, block)))
            self._by_words(partial(_add_combination, block, rows, -coefficients[span]))
        return coefficients

    def combine(self, coefficients: Array) -> Array:
        combined = np.zeros((self._rows.shape[1], coefficients.shape[1]), np.float32)
        for span, rows in self.chunks():
            mix = coefficients[span].astype(np.float32)
            self._by_words(partial(_add_combination, combined, rows, mix))
        return combined

    def _by_words(self, task: Callable[[slice], Any]) -> list[Any]:
        return list(self._map(task, spans(self._rows.shape[1], _WORDS_PER_TASK)))

    def close(self) -> None:
        self._file.close()
        self._path.unlink()


def _overlap(rows: Array, block: Array, words: slice) -> Array:
    return np.asarray(rows[:, words] @ block[words])


def _add_combination(target: Array, rows: Array, coefficients: Array, words: slice) -> None:
    target[words] += rows[:, words].T @ coefficients


def _lanczos(
    runner: Runner, columns: Sequence[Block], words: int, wanted: int, start: Array | None
) -> Decomposition:
    random, warm = np.random.default_rng(0), start is not None
    width = PANEL if start is None else -(-max(wanted, start.shape[1]) // PANEL) * PANEL
    capacity = WARM_STEPS * width if warm else 10 * wanted + 30 * PANEL
    capacity = min(capacity, words - width) // width * width
    block = random.standard_normal((words, width), np.float32)
    if start is not None:
        block[:, : start.shape[1]] = start
    basis = _Basis(runner, capacity, words)
    projected = np.zeros((capacity, capacity))
    try:
        block = _orthonormal(block, basis, random, 0)
        while True:
            basis.extend(block)
            size = basis.size
            rest = gram_product(runner, columns, block)
            del block  # from an earlier U, each block is as large as the vectors
            # Nearly all of the overlap is with the last two blocks; the second pass mends rounding.
            overlap = basis.remove_from(rest, max(size - 2 * width, 0)) + basis.remove_from(rest)
            projected[:size, size - width : size] = overlap
            runner.progress.show_step(size, None)
            if warm or size == capacity or (size >= 3 * wanted and size % (4 * PANEL) == 0):
                squares, mixes = np.linalg.eigh(projected[:size, :size], "U")
                squares, mixes = squares[::-1], mixes[:, ::-1]
                values = _singular_values(squares[:wanted], noise=_NOISE)
                residual = _residual(rest, mixes[-width:, : len(values)], values)
                if size == capacity or residual < (WARM_TOLERANCE if warm else TOLERANCE):
                    break
            block = _orthonormal(rest, basis, random, projected.diagonal().max())
            del rest
        vectors = basis.combine(mixes[:, : len(values)])
    finally:
        basis.close()
    if warm:
        return _nystrom(vectors, values, rest, mixes[-width:, : len(values)])
    total = _unsquared_total(squares, mixes, values, words)
    return Decomposition(vectors, values, total, is_exact=False)


def _nystrom(vectors: Array, values: Array, rest: Array, last_rows: Array) -> Decomposition:
    """The SVD of M M' U / S. `rest` holds what M M' U has beyond U, so no new product is needed."""
    rows, beyond = list(spans(len(vectors), _WORDS_PER_TASK)), (last_rows / values).astype("f")
    for span in rows:
        vectors[span] = vectors[span] * values + rest[span] @ beyond
    squares, mixes = np.linalg.eigh(_inner_products(vectors))
    values = np.sqrt(squares[::-1])
    for span in rows:
        vectors[span] = vectors[span] @ (mixes[:, ::-1] / values).astype("f")
    return Decomposition(vectors, values, None, is_exact=False)


def _residual(rest: Array, last_rows: Array, values: Array) -> float:
    squared = np.einsum("ik,ij,jk->k", last_rows, _inner_products(rest), last_rows, optimize=True)
    return float(np.sqrt(np.mean(np.abs(squared) / values**4)))


def _unsquared_total(squares: Array, mixes: Array, values: Array, words: int) -> float:
    """Stochastic Lanczos quadrature, with the random first block as its probes."""
    rest = slice(len(values), None)
    weights = np.square(mixes[:PANEL, rest]).sum(axis=0)
    roots = np.sqrt(np.where(squares[rest] > _NOISE * squares[0], squares[rest], 0))
    return float(values.sum() + (words - len(values)) * (weights @ roots) / weights.sum())


def _inner_products(block: Array) -> Array:
    products = np.zeros((block.shape[1], block.shape[1]))
    for span in spans(len(block), 8192):
        wide = block[span].astype(np.float64)
        products += wide.T @ wide
    return products


def _orthonormal(block: Array, basis: _Basis, random: np.random.Generator, scale: float) -> Array:
    """Orthonormal columns that span `block`, with fresh directions where it has run dry.

    `scale` is the size of what `block` is left from. Far below that, it is rounding noise, which
    is not at right angles to the basis.
    """
    while True:
        products = _inner_products(block)
        squares, directions = np.linalg.eigh(products)
        if squares[0] > max(1e-4 * squares[-1], (_NOISE * scale) ** 2):
            # The inverse square root, unlike the eigenvectors, barely moves with rounding.
            return np.asarray(block @ (directions / np.sqrt(squares) @ directions.T).astype("f"))
        dry = squares <= 1e-12 * squares[-1]
        block = block @ (directions / np.sqrt(np.where(dry, np.inf, squares))).astype("f")
        block[:, dry] = random.standard_normal((len(block), dry.sum())) / np.sqrt(len(block))
        basis.remove_from(block)
        basis.remove_from(block)
        scale = 1
