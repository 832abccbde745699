"""Nearest passages by their encoder's vectors, through a FAISS index in each process's memory.

The index is filled from the database with RaBitQ codes (Gao and Long 2024), a bit for each
dimension. It gives a shortlist, which is then scored by the stored vectors. Nothing of it is on
disk, so no crash can leave it wrong.
"""

import threading
from collections.abc import Sequence
from typing import Literal, Protocol

import faiss
import numpy as np
from tantivy import Query

from wordkin.arrays import Array, top
from wordkin.collection.database import Reading
from wordkin.collection.text_index import Hits, View, among

_SAMPLE = 1024  # the first vectors, whose mean centres the codes alike in every process
_SHORTLIST_FACTOR, _SHORTLIST_MARGIN = 4, 200  # two bits a dimension would load ten times slower


class TextEncoder(Protocol):
    @property
    def id(self) -> str: ...

    @property
    def dim(self) -> int: ...

    def encode(self, texts: Sequence[str], role: Literal["passage"], threads: int) -> Array: ...


class DenseIndex:
    def __init__(self, encoder: str, dim: int) -> None:
        self._encoder, self._dim = encoder, dim
        self._lock = threading.Lock()
        self._clear()

    def _clear(self) -> None:
        self._codes = faiss.index_factory(self._dim, "RaBitQfs", faiss.METRIC_INNER_PRODUCT)
        self._passages, self._exists = np.zeros(0, np.int64), np.zeros(0, bool)  # by code
        self._last_passage = self._last_vector = 0

    def nearest(
        self, stored: Reading, view: View, queries: Array, k: int, where: Query | None
    ) -> list[Hits]:
        """For each query, the `k` passages with the highest cosines among those `where`."""
        size = _SHORTLIST_FACTOR * k + _SHORTLIST_MARGIN
        with self._lock:
            self._catch_up(stored)
            while True:
                shortlists = self._shortlists(view, queries, size, where)
                asked = np.unique(np.concatenate([self._passages[:0], *shortlists]))
                passages, documents, vectors = stored.passage_vectors(self._encoder, asked)
                gone = np.setdiff1d(asked[asked <= stored.state.last_passage], passages)
                if not len(gone):
                    break
                self._exists &= ~np.isin(self._passages, gone)
        hits, vectors = [], vectors.reshape(-1, self._dim)
        for query, shortlist in zip(queries, shortlists, strict=True):
            own = np.flatnonzero(np.isin(passages, shortlist))
            cosines = vectors[own] @ query
            best = top(cosines, k)
            hits.append(Hits(passages[own[best]], documents[own[best]], cosines[best]))
        return hits

    def _shortlists(
        self, view: View, queries: Array, size: int, where: Query | None
    ) -> list[Array]:
        if where is None:
            return self._search(queries, size, self._exists)
        # Of a broad filter, testing a deeper list is cheaper than listing all that meets it.
        count = view.count(where)
        depth = 2 * size * len(self._passages) // max(count, 1) + size
        while 0 < 4 * depth * len(queries) < count:
            found = self._search(queries, depth, self._exists)
            tested = np.concatenate(found)
            passing = view.search(among("passage", tested), len(tested), where).passages
            shortlists = [row[np.isin(row, passing)][:size] for row in found]
            if min(map(len, shortlists)) == size:
                return shortlists
            depth *= 4
        allowed = view.search(Query.const_score_query(where, 0), count).passages
        return self._search(queries, size, self._exists & np.isin(self._passages, allowed))

    def _search(self, queries: Array, size: int, is_allowed: Array) -> list[Array]:
        """Passages' numbers for each query, best first unless they are all that is allowed."""
        if np.count_nonzero(is_allowed) <= size:
            return [self._passages[is_allowed]] * len(queries)
        bits = np.packbits(is_allowed, bitorder="little")
        only = faiss.SearchParameters(sel=faiss.IDSelectorBitmap(bits))
        _, places = self._codes.search(queries, size, params=only)
        return [self._passages[row[row >= 0]] for row in places]

    def _catch_up(self, stored: Reading) -> None:
        passage, vector = stored.state.last_passage, stored.last_vector()
        if len(self._passages) > 2 * stored.state.passages:  # most codes are of removed passages
            self._clear()
        if passage <= self._last_passage and vector <= self._last_vector:
            return
        if len(self._passages) < _SAMPLE:
            self._clear()
        since = stored.vectors_since(self._encoder, self._last_passage, self._last_vector)
        added = []
        try:
            for numbers, vectors in since:
                if not self._codes.is_trained:
                    self._codes.train(vectors[:_SAMPLE])
                self._codes.add(vectors)
                added.append(numbers)
        except BaseException:
            self._clear()
            raise
        self._passages = np.concatenate([self._passages, *added])
        self._exists = np.pad(self._exists, (0, sum(map(len, added))), constant_values=True)
        self._last_passage, self._last_vector = passage, vector
