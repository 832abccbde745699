"""Applying a view's weighting to its counts, block by block."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.formulas.weights import WEIGHTINGS, WORD_WEIGHTS, Margins
from wordkin.pipeline.runtime.blocks import Block, Matrix, column_sums, save_block, squares
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import View
from wordkin.store.window_ppmi import Weigher
from wordkin.store.writer import ModelWriter, row_lengths

Result = TypeVar("Result")


def margins_of(runner: Runner, counts: Matrix) -> Margins:
    return Margins(counts.height, column_sums(runner, counts))


def weigh(
    runner: Runner,
    counts: Matrix,
    margins: Margins,
    view: View,
    name_likeness: Array,
    finish: Callable[[int, Rows], Result],
) -> Iterator[Result]:
    """What `finish` makes of each block of weighted rows, given with its first row's number."""
    divisors = _column_lengths(runner, counts, margins, view) if view.weighting == "tfidf" else None
    name_scale = view.scale if view.name_scale is None else view.name_scale
    scales = view.scale + (name_scale - view.scale) * name_likeness
    task = partial(_weigh_block, view, margins, scales, divisors, finish)
    return runner.stream(task, counts.blocks)


def word_weights(counts: Matrix, margins: Margins, view: View) -> Array:
    """The factor that each word's cells share."""
    if (formula := WORD_WEIGHTS.get(view.weighting)) is None:
        return np.ones(counts.height)
    return np.concatenate([formula(rows, margins) for rows in counts])


def store_window_ppmi(runner: Runner, writer: ModelWriter, with_cells: bool) -> None:
    counts = writer.written_window_counts()
    weigher = Weigher(counts)
    if with_cells:
        blocks = runner.stream(weigher.rows, weigher.runs(), local=True)
        writer.weighted(blocks, int(counts.indptr[-1]), counts.contexts)
        return

    def measure(words: slice) -> tuple[Array, Array]:
        rows = weigher.rows(words)
        return np.diff(rows.indptr), row_lengths(rows)

    sizes, lengths = zip(*runner.stream(measure, weigher.runs(), local=True), strict=True)
    writer.offsets("weighted", "indptr", sizes)
    writer.arrays("weighted", lengths=np.concatenate(lengths))


def mutual_information(runner: Runner, counts: Matrix, margins: Margins) -> float:
    """In bits: the entropies of the two margins, less that of the whole table."""
    if not (total := margins.column_sums.sum()):
        return 0.0
    cells_less_rows = sum(runner.run(_entropy_terms, counts.blocks))
    nats = (cells_less_rows - _sum_of_n_log_n(margins.column_sums)) / total + np.log(total)
    return max(float(nats / np.log(2)), 0.0)


def _entropy_terms(block: Block) -> float:
    rows = block.load()
    return _sum_of_n_log_n(rows.data) - _sum_of_n_log_n(rows.sums(rows.data))


def _sum_of_n_log_n(counts: Array) -> float:
    logarithms = np.log(counts if counts.all() else np.where(counts > 0, counts, 1))
    return float(np.einsum("i,i->", counts, logarithms, dtype=np.float64))


def _column_lengths(runner: Runner, counts: Matrix, margins: Margins, view: View) -> Array:
    save = partial(save_block, runner.folder)
    task = partial(_weigh_block, view, margins, np.ones(counts.height), None, save)
    unscaled = Matrix(runner.run(task, counts.blocks), counts.columns)
    lengths = np.sqrt(column_sums(runner, unscaled, squares))
    unscaled.delete()
    return np.asarray(lengths)


def _weigh_block(
    view: View,
    margins: Margins,
    scales: Array,
    divisors: Array | None,
    finish: Callable[[int, Rows], Result],
    block: Block,
) -> Result:
    rows = block.load()
    values = WEIGHTINGS[view.weighting](rows, margins, view).astype(np.float32)
    if ((own_scales := scales[block.start : block.stop]) != 1).any():
        values *= rows.per_cell(own_scales.astype(np.float32))
    if divisors is not None:
        values /= divisors[rows.indices]
    weighed = rows._replace(data=values)
    return finish(block.start, weighed if values.all() else weighed.where(values != 0))
