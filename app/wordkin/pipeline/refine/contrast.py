"""Taking away part of what a word shares with its whole neighbourhood, which is mostly topic."""

from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wordkin.arrays import Array, nonzero_rows, spans
from wordkin.pipeline.index.neighbors import NeighborTable
from wordkin.pipeline.runtime.runner import Runner

_AMONG = 30_000  # the most frequent words
_SIZE = 100
_STALE_GROWTH = 1.5  # a word whose count has grown so many times is searched again
_ROWS, _COLUMNS = 1024, 2048


class Neighborhoods(NamedTuple):
    """Finding them is most of the work, so an update keeps those of words that changed little."""

    ids: Array  # a row for each word, filled up with -1
    counts: Array  # each word's, when its row was found; 0 if it has none


def find(
    runner: Runner, vectors: Array, counts: Array, earlier: Neighborhoods | None
) -> Neighborhoods:
    table, found_at = NeighborTable(vectors, nonzero_rows(vectors), _SIZE), counts.copy()
    kept = np.zeros(len(vectors), bool)
    if earlier and earlier.ids.shape == table.ids.shape:
        kept = (counts < _STALE_GROWTH * earlier.counts) & (earlier.ids >= 0).all(axis=1)
        table.ids[kept], found_at[kept] = earlier.ids[kept], earlier.counts[kept]
    wanted = np.flatnonzero(~kept)
    batches = [wanted[span] for span in spans(len(wanted), _ROWS)]
    runner.run(partial(_search, table), batches, local=True)
    return Neighborhoods(table.ids, found_at)


def _search(table: NeighborTable, words: Array) -> None:
    vectors = table.vectors[words]
    for columns in spans(min(len(table.vectors), _AMONG), _COLUMNS):
        tile = vectors @ table.vectors[columns].T
        table.offer(tile, words, np.arange(columns.start, columns.stop))


def take_away(runner: Runner, vectors: Array, neighborhoods: Array, weight: float) -> None:
    """In place. The rows are no longer of length 1."""
    before = vectors[: neighborhoods.max() + 1].copy()

    def subtract(rows: slice) -> None:
        found = neighborhoods[rows] >= 0
        cells = np.ones(found.sum(), np.float32), (found.nonzero()[0], neighborhoods[rows][found])
        members = csr_array(cells, (len(found), len(before)))
        vectors[rows] -= weight / found.shape[1] * (members @ before)

    runner.run(subtract, list(spans(len(vectors), _ROWS)), local=True)
