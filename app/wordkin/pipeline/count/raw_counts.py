"""The raw counts that a model keeps for `/pmi` and its kin, whatever its views are."""

from functools import partial

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.pipeline.count import counting
from wordkin.pipeline.count.counting import Corpus, Counted
from wordkin.pipeline.count.windows import stream_windows
from wordkin.pipeline.runtime.blocks import column_sums
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.runtime.runner import Runner
from wordkin.recipe import View
from wordkin.store.manifest import PartName
from wordkin.store.packed_counts import PackedRows, pack
from wordkin.store.writer import ModelWriter

_NO_ROWS = np.zeros(0, np.int32)


def store(
    runner: Runner, writer: ModelWriter, part: PartName, counted: Counted, without: Array = _NO_ROWS
) -> None:
    """The columns are summed `without` these rows."""
    matrix = counted.matrix
    writer.counts(part, matrix, matrix.cells, counted.contexts)
    sums = column_sums(runner, matrix).astype(np.int64)
    for block in matrix.blocks if len(without) else ():
        rows = block.load()
        left_out = rows.per_cell(np.isin(np.arange(block.start, block.stop), without))
        np.subtract.at(sums, rows.indices[left_out], rows.data[left_out].astype(np.int64))
    writer.arrays(part, column_sums=sums)


def store_window(runner: Runner, writer: ModelWriter, corpus: Corpus, size: int) -> None:
    window, words = counting.window_of(runner, corpus, View(window=size, direction="both"))
    packed = stream_windows(runner, corpus.text, window, partial(_pack_sides, len(words)))
    writer.window_counts(packed, words, corpus.vocabulary.terms)


def store_adjacent(runner: Runner, writer: ModelWriter, corpus: Corpus) -> None:
    counted = counting.count(runner, corpus, View(window=1, direction="right"))
    store(runner, writer, "adjacent_counts", counted, corpus.vocabulary.terms)
    counted.matrix.delete()


def store_sentences(runner: Runner, writer: ModelWriter, corpus: Corpus) -> tuple[Counted, int]:
    counted = counting.count(runner, corpus, View(context="sentence"))
    store(runner, writer, "sentence_counts", counted)
    holding, sentences = counting.sentence_margins(runner, corpus)
    writer.arrays("sentence_counts", holding=holding)
    return counted, sentences


def _pack_sides(words: int, start: int, sides: Rows) -> PackedRows:
    wide = np.uint32 if sides.data.max(initial=0) < 2**31 else np.int64
    counts, right = np.zeros((2, len(sides.data)), wide)
    both = Rows(np.zeros_like(sides.indptr), np.empty_like(sides.indices), counts)
    cells = _fold(sides, both, right)
    return pack(Rows(both.indptr, both.indices[:cells], counts[:cells]), right[:cells], words)


@kernel
def _fold(sides: Rows, both: Rows, right: Array) -> int:
    """Columns 2n and 2n + 1 are word n on the left and on the right."""
    filled = 0
    for row in range(len(sides.indptr) - 1):
        previous = -1
        for cell in range(sides.indptr[row], sides.indptr[row + 1]):
            word = sides.indices[cell] >> 1
            filled += word != previous
            both.indices[filled - 1] = previous = word
            both.data[filled - 1] += sides.data[cell]
            right[filled - 1] += sides.data[cell] * (sides.indices[cell] & 1)
        both.indptr[row + 1] = filled
    return filled
