"""Fetching a query's candidate passages from the text and dense indexes, and scoring them."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
import tantivy
from tantivy import Occur

from wordkin.arrays import Array
from wordkin.collection.filters import Filter
from wordkin.collection.snapshot import Snapshot
from wordkin.collection.text_index import among
from wordkin.encoder.encoders import Encoder
from wordkin.formulas.retrieval import bm25_idf
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.text import check_length
from wordkin.query.ranking import scoring
from wordkin.query.ranking.encoding import above_chance
from wordkin.query.ranking.matches import Matches, Tokens
from wordkin.query.ranking.terms import MAX_QUERY_CHARACTERS, Keys, Query, read_query
from wordkin.readers.passages import title_keys
from wordkin.search.syntax import Parsed, parse
from wordkin.text.analysis import analyzer_of, flag_key

_MOST_TERMS = 40  # of a long query, that fetch candidates; all of them score
_TITLE_BOOST = 100
_LEAST_LIKENESS = 0.2  # the encoder's figure that finds a passage which has no word of the query
_COUNTED_EXACTLY = 1000  # passages; the index's quick count includes some that were deleted
_COMPLETIONS = 20


class IndexedWords:
    """A collection as a query's `Corpus`."""

    def __init__(self, model: LoadedModel, snapshot: Snapshot) -> None:
        self._snapshot, self.spellings = snapshot, _single_words(model)
        self._holding: dict[Keys, int] = {}

    def holding(self, keys: Keys) -> int:
        """The number of passages with these tokens in a row."""
        if keys not in self._holding:
            snapshot = self._snapshot
            count = min(snapshot.searcher.doc_freq("terms", key) for key in keys)
            if count and (count <= _COUNTED_EXACTLY or len(keys) > 1):
                count = snapshot.count(phrase_query(keys))
            self._holding[keys] = min(count, snapshot.passage_count)
        return self._holding[keys]

    def idf(self, word: str, forms: Sequence[Keys]) -> float:
        return float(bm25_idf(max(1, *map(self.holding, forms)), self._snapshot.passage_count))

    def lacks(self, word: str, forms: Sequence[Keys]) -> bool:
        return not any(map(self.holding, forms))

    def keys_from(self, prefix: str) -> list[str]:
        found = self._snapshot.searcher.terms_with_prefix("terms", prefix, limit=_COMPLETIONS)
        return [key for key, _ in found]


@per_model
def _single_words(model: LoadedModel) -> list[str]:
    return sorted(filter(str.isalpha, model.entries))


class Pool(NamedTuple):
    """Candidate passages."""

    passages: Array  # their numbers
    documents: Array
    matches: Matches
    figures: scoring.Figures
    is_all: bool  # a deeper pool would have no more


class Retrieval:
    """One query against one state of a collection."""

    def __init__(
        self,
        model: LoadedModel,
        snapshot: Snapshot,
        query: Query,
        encoder: Encoder | None,
        vector: Array | None,
        where: tantivy.Query | None,
        left_out: Array,
    ) -> None:
        """`where` is what a passage must meet, and `left_out` has documents' numbers."""
        self.model, self.snapshot, self.query = model, snapshot, query
        self.encoder, self._vector = encoder, vector
        self._where, self._left_out = where, left_out
        self._by_words = _without(self._candidate_query(), left_out)

    def pool(self, depth: int) -> Pool:
        """The best `depth` passages by BM25, and the best half as many by the encoder."""
        snapshot, encoder, vector = self.snapshot, self.encoder, self._vector
        passages, documents, _ = snapshot.search(self._by_words, depth, self._where)
        is_all = len(passages) < depth
        if encoder and vector is not None:
            (near,) = snapshot.nearest(encoder, vector, depth // 2, self._where)
            alike = above_chance(encoder, near.scores) >= _LEAST_LIKENESS
            is_all &= int(alike.sum()) < depth // 2
            new = (
                alike & ~np.isin(near.passages, passages) & ~np.isin(near.documents, self._left_out)
            )
            passages = np.concatenate([passages, near.passages[new]])
            documents = np.concatenate([documents, near.documents[new]])
        order = np.argsort(passages)  # so that equal scores keep the order of writing
        passages, documents = passages[order], documents[order]
        tokens = Tokens.of(snapshot.tokens(passages))
        matches, figures = scoring.passage_figures(self.model, self.query, tokens)
        if encoder and vector is not None:
            vectors = snapshot.vectors(encoder, passages)
            cosines = above_chance(encoder, vectors @ vector)
            # A passage that still waits for the encoder is judged by its words.
            figures["encoder"] = np.where(vectors.any(axis=1), cosines, scoring.score_of(figures))
        return Pool(passages, documents, matches, figures, bool(is_all))

    def _candidate_query(self) -> tantivy.Query:
        """The index multiplies each clause by its own IDF, which a term's weight has already."""
        searcher, boosts = self.snapshot.searcher, Counter[Keys]()
        terms = sorted(self.query.terms, key=lambda term: (term.unknown, -term.weight))
        for term in terms[:_MOST_TERMS]:
            for keys, match in term.forms.items():
                holding = np.array([searcher.doc_freq("terms", key) for key in keys])
                if holding.all():
                    idf = bm25_idf(holding, max(searcher.num_docs, holding.max())).sum()
                    boosts[keys] += term.weight * match / idf
        if self.query.terms:
            titles = title_keys(analyzer_of(self.model.language), self.query.text)
            boosts.update({(key,): _TITLE_BOOST for key in titles})
        return any_of(
            [tantivy.Query.boost_query(phrase_query(keys), boost) for keys, boost in boosts.items()]
        )


def retrieval_for(
    model: LoadedModel,
    snapshot: Snapshot,
    text: str,
    filter: Filter | None,
    encoder: Encoder | None,
) -> tuple[Retrieval, str | None]:
    """With a note if the query's operators were read as plain text, as they left no passage."""
    check_length([text], MAX_QUERY_CHARACTERS, "A query")
    words, where = IndexedWords(model, snapshot), snapshot.where(filter)
    parsed = parse(
        analyzer_of(model.language), text, lambda word: words.holding((flag_key(word),)) > 0
    )

    def of(parsed: Parsed) -> Retrieval:
        query = read_query(model, parsed.text, words)
        vector = encoder.encode([parsed.text], "query")[0] if encoder and query.terms else None
        left_out = _documents_with(snapshot, any_of(list(map(phrase_query, parsed.excluded))))
        required = all_of([where, _having(snapshot, parsed.phrases)])
        return Retrieval(model, snapshot, query, encoder, vector, required, left_out)

    found = of(parsed)
    if parsed.strict or not (parsed.phrases or parsed.excluded) or len(found.pool(2).passages):
        return found, None
    note = "No document meets the quotation marks and minus signs, so they were read as plain text."
    return of(Parsed(text, [], [], False)), note


def phrase_query(keys: Sequence[str]) -> tantivy.Query:
    if len(keys) == 1:
        return tantivy.Query.term_query(Snapshot.schema, "terms", keys[0], "freq")
    return tantivy.Query.phrase_query(Snapshot.schema, "terms", list(keys))


def any_of(queries: Sequence[tantivy.Query]) -> tantivy.Query:
    return tantivy.Query.boolean_query([(Occur.Should, query) for query in queries])


def all_of(queries: Sequence[tantivy.Query | None]) -> tantivy.Query | None:
    clauses = [(Occur.Must, query) for query in queries if query is not None]
    return tantivy.Query.boolean_query(clauses) if clauses else None


def _having(snapshot: Snapshot, phrases: list[list[str]]) -> tantivy.Query | None:
    """Passages with one of the phrases, in documents that have them all."""
    queries = list(map(phrase_query, phrases))
    if len(queries) < 2:
        return all_of(queries)
    documents = reduce(np.intersect1d, (_documents_with(snapshot, query) for query in queries))
    return all_of([any_of(queries), among("document", documents)])


def _documents_with(snapshot: Snapshot, query: tantivy.Query) -> Array:
    count = snapshot.count(query)
    return np.unique(snapshot.search(query, count).documents) if count else np.zeros(0, np.int64)


def _without(query: tantivy.Query, documents: Array) -> tantivy.Query:
    clauses = [(Occur.Must, query), (Occur.MustNot, among("document", documents))]
    return tantivy.Query.boolean_query(clauses) if len(documents) else query
