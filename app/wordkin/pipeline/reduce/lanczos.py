"""The leading left singular vectors of M, as eigenvectors of M M'.

By block Lanczos with full reorthogonalisation (Golub and Underwood 1977).
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, spans
from wordkin.pipeline.reduce.basis import NOISE, WORDS_PER_TASK, Basis, new_basis
from wordkin.pipeline.reduce.gram import Gram
from wordkin.pipeline.reduce.panels import PANEL
from wordkin.pipeline.reduce.tiles import TiledView, from_matrix
from wordkin.pipeline.runtime.blocks import Block, Matrix, transpose
from wordkin.pipeline.runtime.runner import Runner

DENSE_UP_TO = 1000  # words
WARM_TOLERANCE = 0.25  # from an earlier U, where a last product then mends most of the rest
WARM_STEPS = 4  # at most
_FIRST_CHECK = 2.5  # times the vectors wanted; with fewer, a tenth of the space is still wrong
_CHECK_EVERY = 4 * PANEL  # vectors; a check takes a dense eigendecomposition
_GAIN = 4  # the residual seldom falls by more times than this in so many vectors


class Decomposition(NamedTuple):
    vectors: Array  # U: words by components
    values: Array  # falling, and only those that stand above rounding noise
    unsquared_total: float | None
    is_exact: bool  # then `values` is the whole spectrum, and may outnumber U's columns


class _Step(NamedTuple):
    """Where Q is the basis so far, M M' Q = Q `projected` + `rest` (for its last block alone)."""

    projected: Array  # its upper triangle
    rest: Array


class _Estimate(NamedTuple):
    """The Ritz pairs of a step, the largest first."""

    squares: Array
    mixes: Array  # a column for each: its vector is Q times that
    values: Array  # the singular values that are wanted
    last_rows: Array  # of their mixes: what each takes of the last block
    rest: Array
    residual: float  # relative; the root mean square over those wanted


def decompose(
    runner: Runner, columns: Sequence[Block], words: int, wanted: int, tolerance: float = 1e-3
) -> Decomposition:
    """Of one matrix, given as blocks of its transpose."""
    rows = transpose(runner, Matrix(columns, words))
    view = from_matrix(runner, None if runner.is_roomy else runner.folder, rows)
    found = decompose_views(runner, [view], wanted, tolerance)
    rows.delete()
    view.delete()
    return found


def decompose_views(
    runner: Runner,
    views: Sequence[TiledView],
    wanted: int,
    tolerance: float,
    start: Array | None = None,
) -> Decomposition:
    """M is the views side by side. `start` is an earlier U to improve on."""
    words = len(views[0].row_sizes)
    if words <= max(DENSE_UP_TO, 5 * wanted):
        found = _dense(views, words, wanted)
    elif start is None:
        found = _from_scratch(runner, Gram(runner, views), words, wanted, tolerance)
    else:
        found = _from_earlier(runner, Gram(runner, views), start, wanted)
    # An eigenvector's sign is arbitrary: make its largest entry positive.
    vectors = found.vectors
    vectors *= np.where(vectors.max(axis=0) * (1 + 1e-4) >= -vectors.min(axis=0), 1, -1)
    return found


def _dense(views: Sequence[TiledView], words: int, wanted: int) -> Decomposition:
    gram = np.zeros((words, words))
    for view in views:
        for columns in view.dense_columns(4096):
            gram += columns @ columns.T
    squares, vectors = np.linalg.eigh(gram)
    values = _singular_values(squares[::-1], noise=1e-12)
    leading = vectors[:, ::-1][:, : min(wanted, len(values))]
    return Decomposition(leading.astype(np.float32), values, float(values.sum()), is_exact=True)


def _from_scratch(
    runner: Runner, gram: Gram, words: int, wanted: int, tolerance: float
) -> Decomposition:
    capacity = _whole_blocks(10 * wanted + 30 * PANEL, words, PANEL)
    with new_basis(runner, capacity, words) as basis:
        due = _CHECK_EVERY * math.ceil(_FIRST_CHECK * wanted / _CHECK_EVERY)
        for step in _steps(runner, gram, basis, PANEL):
            if basis.size in (due, capacity):
                found = _estimate(basis, step, wanted)
                if found.residual < tolerance:
                    break
                due += _CHECK_EVERY * max(int(math.log(found.residual / tolerance, _GAIN)), 1)
        vectors = basis.combine(found.mixes[:, : len(found.values)])
    return Decomposition(vectors, found.values, _unsquared_total(found, words), is_exact=False)


def _from_earlier(runner: Runner, gram: Gram, start: Array, wanted: int) -> Decomposition:
    """The whole of the earlier U is the first block, so each block is as large as the vectors."""
    words, width = len(start), -(-max(wanted, start.shape[1]) // PANEL) * PANEL
    with new_basis(runner, _whole_blocks(WARM_STEPS * width, words, width), words) as basis:
        steps = _steps(runner, gram, basis, width, start)
        while True:
            found = _estimate(basis, next(steps), wanted)
            if found.residual < WARM_TOLERANCE or basis.size == basis.capacity:
                return _nystrom(basis, found)
            del found


def _whole_blocks(vectors: int, words: int, width: int) -> int:
    """As many of so many vectors as fill blocks, and leave room for one block more."""
    return min(vectors, words - width) // width * width


def _steps(
    runner: Runner, gram: Gram, basis: Basis, width: int, start: Array | None = None
) -> Iterator[_Step]:
    """Each adds a block to the basis, until it is full."""
    random = np.random.default_rng(0)
    rest = random.standard_normal((basis.words, width), np.float32)
    if start is not None:
        rest[:, : start.shape[1]] = start
    projected = np.zeros((basis.capacity, basis.capacity))
    while basis.size < basis.capacity:
        block = basis.orthonormal(rest, random, projected.diagonal().max())
        del rest
        basis.extend(block)
        rest, size = gram @ block, basis.size
        del block
        # Nearly all of the overlap is with the last two blocks; the second pass mends rounding.
        overlap = basis.remove_from(rest, max(size - 2 * width, 0)) + basis.remove_from(rest)
        projected[:size, size - width : size] = overlap
        runner.progress.show_step(size, None)
        yield _Step(projected[:size, :size], rest)


def _estimate(basis: Basis, step: _Step, wanted: int) -> _Estimate:
    squares, mixes = np.linalg.eigh(step.projected, "U")
    squares, mixes = squares[::-1], mixes[:, ::-1]
    values = _singular_values(squares[:wanted], noise=NOISE)
    last_rows = mixes[-step.rest.shape[1] :, : len(values)]
    misses = np.sum(last_rows * (basis.inner_products(step.rest) @ last_rows), axis=0)
    residual = float(np.sqrt(np.mean(np.abs(misses) / values**4)))
    return _Estimate(squares, mixes, values, last_rows, step.rest, residual)


def _singular_values(squares: Array, noise: float) -> Array:
    return np.asarray(np.sqrt(squares[squares > noise * squares[0]]))


def _nystrom(basis: Basis, found: _Estimate) -> Decomposition:
    """The SVD of M M' U / S. `rest` holds what M M' U has beyond U, so no new product is needed."""
    vectors = basis.combine(found.mixes[:, : len(found.values)] * found.values)
    rows, beyond = list(spans(len(vectors), WORDS_PER_TASK)), found.last_rows / found.values
    for span in rows:
        vectors[span] += found.rest[span] @ beyond.astype("f")
    squares, mixes = np.linalg.eigh(basis.inner_products(vectors))
    values = np.sqrt(squares[::-1])
    for span in rows:
        vectors[span] = vectors[span] @ (mixes[:, ::-1] / values).astype("f")
    return Decomposition(vectors, values, None, is_exact=False)


def _unsquared_total(found: _Estimate, words: int) -> float:
    """Stochastic Lanczos quadrature (Ubaru et al. 2017), with the first block as its probes."""
    kept, squares = len(found.values), found.squares
    weights = np.square(found.mixes[:PANEL, kept:]).sum(axis=0)
    roots = np.sqrt(np.where(squares[kept:] > NOISE * squares[0], squares[kept:], 0))
    return float(found.values.sum() + (words - kept) * (weights @ roots) / weights.sum())
