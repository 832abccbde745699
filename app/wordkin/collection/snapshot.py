"""One unchanging state of a collection, with its indexes: all that a search is given."""

from collections.abc import Callable, Iterable

import numpy as np
from tantivy import Query

from wordkin.arrays import Array
from wordkin.collection import filters, text_index
from wordkin.collection.database import Reading, State
from wordkin.collection.dense_index import DenseIndex, TextEncoder
from wordkin.collection.text_index import Hits, View
from wordkin.text.language import Language, language_of
from wordkin.text.tokenizer import Tokenizer


def language_in(state: State) -> Language:
    return language_of(Tokenizer(language=state.tokenizer_language), state.language)


class Snapshot:
    """Passages and documents go by numbers, which hold for as long as they are unchanged."""

    schema = text_index.SCHEMA  # "terms" has the words; "passage" and "document" are integers

    def __init__(
        self, stored: Reading, view: View, dense: Callable[[TextEncoder], DenseIndex]
    ) -> None:
        self.stored, self._view, self._dense = stored, view, dense
        self.language, self.revision = language_in(stored.state), stored.state.revision
        self.document_count, self.passage_count = stored.state.documents, stored.state.passages
        self.searcher = view.searcher  # its `doc_freq` counts deleted rows until they are merged
        self.search, self.count = view.search, view.count
        self.get, self.text, self.token_blobs = stored.get, stored.text, stored.token_blobs
        self.passages, self.passages_of = stored.passages, stored.passages_of
        self.tokens = stored.tokens

    def where(self, filter: filters.Filter | None) -> Query | None:
        conditions = [] if filter is None else filters.conditions(filter)
        return text_index.query_for(conditions) if conditions else None

    def of_documents(self, ids: Iterable[str]) -> Query:
        return text_index.query_for([[filters.id_term(id) for id in ids]])

    def ids(self, after: str | None = None, limit: int = -1) -> list[str]:
        return [listed.id for listed in self.stored.listed(after or "", "", limit)]

    def passages_with(self, trigrams: Array, most: int = 32) -> tuple[Array, Array, Array]:
        """Places in `trigrams`, each with a passage that has that trigram, and its document."""
        return self._view.passages_with(trigrams, most)

    def vectors(self, encoder: TextEncoder, passages: Iterable[int]) -> Array:
        """Shape (passages, dim), with zeros for those that are not yet encoded."""
        asked = np.fromiter(passages, np.int64)
        found, _, stored = self.stored.passage_vectors(encoder.id, asked)
        vectors, is_found = np.zeros((len(asked), encoder.dim), np.float32), np.isin(asked, found)
        if len(found):
            vectors[is_found] = stored[found.searchsorted(asked[is_found])]
        return vectors

    def nearest(
        self, encoder: TextEncoder, queries: Array, k: int, where: Query | None = None
    ) -> list[Hits]:
        """For each of the unit vectors (n, dim), the `k` closest passages, with their cosines."""
        queries = np.ascontiguousarray(queries, np.float32).reshape(-1, encoder.dim)
        return self._dense(encoder).nearest(self.stored, self._view, queries, k, where)
