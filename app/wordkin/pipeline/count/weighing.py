"""Applying a view's weighting to its counts, block by block."""

from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.special import xlogy

from wordkin.arrays import Array
from wordkin.formulas.weights import WEIGHTINGS, WORD_WEIGHTS, Margins
from wordkin.pipeline.runtime.blocks import Block, Matrix, column_sums, save_block, squares
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import View


class Weighed(NamedTuple):
    matrix: Matrix
    word_weights: Array


def weigh(runner: Runner, counts: Matrix, view: View, name_likeness: Array) -> Weighed:
    margins = Margins(counts.height, column_sums(runner, counts))
    divisors = None
    if view.weighting == "tfidf":
        task = partial(_weigh_block, runner.folder, view, margins, np.ones(counts.height), None)
        unscaled = Matrix([block for block, _ in runner.run(task, counts.blocks)], counts.columns)
        divisors = np.sqrt(column_sums(runner, unscaled, squares))
        unscaled.delete()
    name_scale = view.scale if view.name_scale is None else view.name_scale
    scales = view.scale + (name_scale - view.scale) * name_likeness
    task = partial(_weigh_block, runner.folder, view, margins, scales, divisors)
    blocks, word_weights = zip(*runner.run(task, counts.blocks), strict=True)
    return Weighed(Matrix(blocks, counts.columns), np.concatenate(word_weights))


def mutual_information(runner: Runner, counts: Matrix) -> float:
    """In bits: the entropies of the two margins, less that of the whole table."""
    columns = column_sums(runner, counts)
    total = columns.sum()
    if not total:
        return 0.0
    cells_less_rows = sum(runner.run(_entropy_terms, counts.blocks))
    nats = (cells_less_rows - xlogy(columns, columns).sum()) / total + np.log(total)
    return max(float(nats / np.log(2)), 0.0)


def _entropy_terms(block: Block) -> float:
    rows = block.load()
    cells = rows.data.astype(np.float64)
    sums = rows.sums(cells)
    return float((cells * np.log(cells)).sum() - xlogy(sums, sums).sum())


def _weigh_block(
    folder: Path, view: View, margins: Margins, scales: Array, divisors: Array | None, block: Block
) -> tuple[Block, Array]:
    rows = block.load()
    values = WEIGHTINGS[view.weighting](rows, margins, view).astype(np.float32)
    values *= rows.per_cell(scales[block.start : block.stop].astype(np.float32))
    if divisors is not None:
        values /= divisors[rows.indices]
    weighed = rows._replace(data=values)
    if not values.all():
        weighed = weighed.where(values != 0)
    word_weight = WORD_WEIGHTS.get(view.weighting)
    word_weights = word_weight(rows, margins) if word_weight else np.ones(len(rows.indptr) - 1)
    return save_block(folder, block.start, weighed), word_weights
