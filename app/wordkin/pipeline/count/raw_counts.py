"""The raw counts that a model keeps for `/pmi` and its kin, whatever its views are."""

from functools import partial
from pathlib import Path

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.pipeline.count import counting
from wordkin.pipeline.count.counting import Corpus, Counted
from wordkin.pipeline.runtime.blocks import Block, Matrix, column_sums, compact, save_block
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import View
from wordkin.store.manifest import PartName
from wordkin.store.writer import ModelWriter


def store(runner: Runner, writer: ModelWriter, part: PartName, counted: Counted) -> None:
    matrix = counted.matrix
    writer.counts(part, matrix, matrix.cells, counted.contexts)
    writer.arrays(part, column_sums=column_sums(runner, matrix).astype(np.int64))


def store_window(runner: Runner, writer: ModelWriter, corpus: Corpus, size: int) -> Counted:
    """Returns the flat symmetric window's counts, which a view may use again."""
    sides = counting.count(runner, corpus, View(window=size, direction="both")).matrix
    words = corpus.vocabulary.words
    folded = runner.run(partial(_fold_block, runner.folder), sides.blocks)
    both, right = (Matrix(blocks, len(words)) for blocks in zip(*folded, strict=True))
    sides.delete()
    counted = Counted(both, words)
    store(runner, writer, "window_counts", counted)
    writer.packed_counts("window_counts", right, right.cells, prefix="right_")
    right.delete()
    return counted


def store_adjacent(runner: Runner, writer: ModelWriter, corpus: Corpus) -> None:
    counted = counting.count(runner, corpus, View(window=1, direction="right"))
    store(runner, writer, "adjacent_counts", counted)
    counted.matrix.delete()


def store_sentences(runner: Runner, writer: ModelWriter, corpus: Corpus) -> tuple[Counted, int]:
    counted = counting.count(runner, corpus, View(context="sentence"))
    store(runner, writer, "sentence_counts", counted)
    holding, sentences = counting.sentence_margins(runner, corpus)
    writer.arrays("sentence_counts", holding=holding)
    return counted, sentences


def _fold_block(folder: Path, block: Block) -> tuple[Block, Block]:
    rows = block.load()
    indptr, words, *sums = _fold(rows.indptr, rows.indices, rows.data)
    both, right = (
        save_block(folder, block.start, Rows(indptr, words, compact(values, whole=True)))
        for values in sums
    )
    return both, right


@kernel
def _fold(indptr: Array, indices: Array, data: Array) -> tuple[Array, Array, Array, Array]:
    """Columns 2n and 2n + 1 are word n on the left and on the right."""
    folded_indptr, words = np.zeros(len(indptr), np.int64), np.empty(len(indices), np.int32)
    both, right = np.zeros(len(indices), np.int64), np.zeros(len(indices), np.int64)
    filled = 0
    for row in range(len(indptr) - 1):
        previous = -1
        for cell in range(indptr[row], indptr[row + 1]):
            word = indices[cell] >> 1
            filled += word != previous
            words[filled - 1] = previous = word
            both[filled - 1] += data[cell]
            right[filled - 1] += data[cell] * (indices[cell] & 1)
        folded_indptr[row + 1] = filled
    return folded_indptr, words[:filled], both[:filled], right[:filled]
