"""Cosines of a query and passages as wholes: in the LSA space, and of their mean word vectors."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from wordkin.arrays import Array, unit
from wordkin.formulas.retrieval import log_tfidf
from wordkin.formulas.weights import HALF_WEIGHT_SHARE, smooth_inverse_frequency
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.ranking.matches import Tokens
from wordkin.query.ranking.terms import Keys, Term
from wordkin.store.topics import Topics
from wordkin.text.analysis import hashed

_MOST_BURSTY = 4  # uses in a document; in a corpus of a few long ones, every word has more
_HALF_WEIGHT_RATIO = 3  # times the mean word's share: every word of a small vocabulary is common
UNKNOWN_WEIGHT = 1.5**0.5  # as a rare word's, whose burstiness is a guess


class Words(NamedTuple):
    """The model's words, to be found by the hashes that a forward index has."""

    hashes: Array  # ascending
    ids: Array  # for each hash
    weights: Array  # for each id: how much it says of a text's subject

    def find(self, hashes: Array) -> Array:
        """Ids, and -1 for a word that the model lacks."""
        places = self.hashes.searchsorted(hashes).clip(max=len(self.hashes) - 1)
        return np.where(self.hashes[places] == hashes, self.ids[places], -1)


@per_model
def words_of(model: LoadedModel) -> Words:
    """Of words that differ only in case, the commonest is found."""
    hashes = np.array([hashed(word.lower()) for word in model.entries], np.uint32)
    hashes, ids = np.unique(hashes, return_index=True)
    half = max(HALF_WEIGHT_SHARE, _HALF_WEIGHT_RATIO / len(model.entries))
    weights = smooth_inverse_frequency(model.probabilities, half)
    # A document's subject recurs in it, unlike "available" (Church and Gale 1995).
    uses, holding = model.stored.vocabulary.counts, model.stored.vocabulary.document_counts
    if uses is None or holding is None:
        weights = weights * UNKNOWN_WEIGHT
    else:
        weights = weights * np.sqrt(np.minimum((uses + 3) / (holding + 2), _MOST_BURSTY))
    words = Words(hashes, ids, weights.astype(np.float32))
    function_words = words.find(np.array(list(map(hashed, model.language.stop_words)), np.uint32))
    words.weights[function_words[function_words >= 0]] = 0
    return words


def topic_row(topics: Topics, forms: Sequence[Keys]) -> int:
    """That of the first form that has one, or -1."""
    rows = topics.rows(np.array([hashed(keys[0]) for keys in forms if len(keys) == 1], np.uint32))
    return next((row for row in rows.tolist() if row >= 0), -1)


def topic_cosines(topics: Topics, terms: Sequence[Term], tokens: Tokens) -> Array:
    """The query keeps its whole length, so topics say little where its weight is in a rare code."""
    rows = np.array([topic_row(topics, term.variants) for term in terms], np.int64)
    weights = unit(np.array([term.weight for term in terms]))
    query = weights[rows >= 0] @ topics.basis[rows[rows >= 0]]
    passage, keys, counts = tokens.counted("key")
    return _cosines(query, tokens, passage, topics.rows(keys), counts, topics.idf, topics.basis)


def vector_cosines(model: LoadedModel, terms: Sequence[Term], tokens: Tokens) -> Array:
    """Times the share of the query's weight that has vectors."""
    words, vectors = words_of(model), model.dense.unit
    ids = words.find(np.array([hashed(term.word) for term in terms], np.uint32))
    weights = np.array([term.weight for term in terms])[ids >= 0]
    query = unit(weights @ vectors[ids[ids >= 0]]) * weights.sum()
    passage, hashes, counts = tokens.counted("word")
    return _cosines(query, tokens, passage, words.find(hashes), counts, words.weights, vectors)


def _cosines(
    query: Array,
    tokens: Tokens,
    passage: Array,
    rows: Array,
    counts: Array,
    weights: Array,
    vectors: Array,
) -> Array:
    """A passage has `counts` of the words with these `rows` of `weights` and `vectors`."""
    kept = np.flatnonzero((rows >= 0) & (weights[rows] > 0))
    bounds = passage[kept].searchsorted(np.arange(len(tokens.lengths) + 1))
    cells = (log_tfidf(counts[kept], weights[rows[kept]]), rows[kept], bounds)
    sums = sparse.csr_array(cells, (len(tokens.lengths), len(vectors))) @ vectors
    return np.asarray((unit(sums) * query).sum(axis=1).clip(0, 1))
