"""Taking away part of what a word shares with its whole neighbourhood, which is mostly topic."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import faiss
import numpy as np
from scipy.sparse import csr_array

from wordkin.arrays import Array, nonzero_rows, spans
from wordkin.pipeline.index.clusters import assign, compare_nearby
from wordkin.pipeline.index.neighbors import NeighborTable
from wordkin.pipeline.runtime.runner import Runner

# Set on wiki-40m. Searching a tenth of these clusters finds 92% of a neighbourhood.
_AMONG = 30_000  # the most frequent words
_SIZE = 100
_STALE_GROWTH = 1.5  # a word whose count has grown so many times is searched again
_ROWS = 4096
_CLUSTER_WORDS, _CLUSTER_ROUNDS = 128, 4
_LEAST_SEARCHED = 15 * _SIZE


class Neighborhoods(NamedTuple):
    """Finding them is most of the work, so an update keeps those of words that changed little."""

    ids: Array  # a row for each word, filled up with -1
    counts: Array  # each word's, when its row was found; 0 if it has none


def find(
    runner: Runner, vectors: Array, counts: Array, earlier: Neighborhoods | None, share: float = 1
) -> Neighborhoods:
    """For each word, it searches this `share` of the frequent words: those of nearby clusters."""
    table = NeighborTable(vectors, nonzero_rows(vectors), _SIZE)
    kept = np.zeros(len(vectors), bool)
    if earlier and earlier.ids.shape[1] == table.size:
        kept = (counts < _STALE_GROWTH * earlier.counts) & (earlier.ids >= 0).all(axis=1)
    wanted = np.flatnonzero(~kept)
    batches = [wanted[span] for span in spans(len(wanted), _ROWS)]
    runner.run(_searcher(runner, table, share), batches, local=True)
    found = Neighborhoods(table.best_first().ids, counts.copy())
    if earlier and kept.any():
        found.ids[kept], found.counts[kept] = earlier.ids[kept], earlier.counts[kept]
    return found


def _searcher(runner: Runner, table: NeighborTable, share: float) -> Callable[[Array], None]:
    frequent = table.vectors[:_AMONG]
    share = max(share, _LEAST_SEARCHED / len(frequent))
    if share > 0.5:  # a full search is then no slower
        return partial(table.compare_with_first, len(frequent))
    size = len(frequent) // _CLUSTER_WORDS
    kmeans = faiss.Kmeans(frequent.shape[1], size, niter=_CLUSTER_ROUNDS, spherical=True)
    kmeans.train(frequent)
    clusters = assign(runner, frequent, kmeans.centroids)
    return partial(compare_nearby, table, clusters, round(share * size))


def take_away(runner: Runner, vectors: Array, neighborhoods: Array, weights: Array) -> None:
    """In place, with a weight for each word. The rows are no longer of length 1."""
    before = vectors[: neighborhoods.max() + 1].copy()

    def subtract(rows: slice) -> None:
        found = neighborhoods[rows] >= 0
        ids, starts = neighborhoods[rows][found], np.append(0, np.cumsum(found.sum(axis=1)))
        members = csr_array((np.ones(len(ids), np.float32), ids, starts), (len(found), len(before)))
        vectors[rows] -= weights[rows, None] / found.shape[1] * (members @ before)

    runner.run(subtract, list(spans(len(vectors), _ROWS)), local=True)
