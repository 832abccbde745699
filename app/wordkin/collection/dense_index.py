"""Nearest passages by their encoder's vectors, through a FAISS index in each process's memory.

The index is filled from the database and holds short codes. It gives a shortlist, which is
then scored by the stored vectors. Nothing of it is on disk, so no crash can leave it wrong.
"""

import threading
from collections.abc import Sequence
from typing import Literal, Protocol

import faiss
import numpy as np

from wordkin.arrays import Array, top
from wordkin.collection.database import Reading
from wordkin.collection.text_index import Hits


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
        self._codes = faiss.IndexIDMap(faiss.IndexFlatIP(dim))
        self._last_passage = self._last_vector = 0

    def nearest(self, stored: Reading, queries: Array, k: int) -> list[Hits]:
        with self._lock:
            self._catch_up(stored)
            while True:
                _, shortlists = self._codes.search(queries, k)
                asked = np.unique(shortlists[shortlists > 0])
                passages, documents, vectors = stored.passage_vectors(self._encoder, asked)
                gone = np.setdiff1d(asked[asked <= stored.state.last_passage], passages)
                if not len(gone):
                    return best_of(queries, passages, documents, vectors, k)
                self._codes.remove_ids(gone)

    def _catch_up(self, stored: Reading) -> None:
        passage, vector = stored.state.last_passage, stored.last_vector()
        if passage > self._last_passage or vector > self._last_vector:
            since = stored.vectors_since(self._encoder, self._last_passage, self._last_vector)
            for numbers, vectors in since:
                self._codes.add_with_ids(vectors, numbers)
            self._last_passage, self._last_vector = passage, vector


def best_of(
    queries: Array, passages: Array, documents: Array, vectors: Array, k: int
) -> list[Hits]:
    """For each query, the `k` of these passages with the highest cosines."""
    cosines = queries @ vectors.reshape(-1, queries.shape[1]).T
    return [
        Hits(passages[best], documents[best], row[best])
        for row in cosines
        for best in [top(row, k)]
    ]
