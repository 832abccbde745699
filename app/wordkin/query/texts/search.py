"""Scoring the kept documents by their words, their topics and their words' meanings."""

from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, top, unit
from wordkin.formulas.retrieval import bm25_idf, saturation
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.text import WordIds
from wordkin.query.texts.search_terms import Term, summed
from wordkin.store.search_index import SearchIndex

# Shares of the score. Set on Cranfield, and checked on the Python FAQ and the PostgreSQL manual.
_WORDS, _TOPICS, _VECTORS = 0.4, 0.4, 0.2
_LEAST_TOPIC = 0.15  # the cosine that finds a passage which has no word of the query
_SHORTLIST = 2000  # passages; reading the topics of 100,000 takes 4 ms
_CANDIDATES = 300  # documents whose word vectors are read


class Scored(NamedTuple):
    document: int
    passage: int  # its best
    score: float


def term_weights(index: SearchIndex, terms: list[Term]) -> Array:
    passages = len(index.passage_documents)
    return np.array([term.strength * bm25_idf(len(term.passages), passages) for term in terms])


def best_documents(
    model: LoadedModel, index: SearchIndex, terms: list[Term], k: int
) -> list[Scored]:
    """A document scores as its best passage does, from 0 to 1."""
    if not terms:
        return []
    weights = term_weights(index, terms)
    in_passage, in_document = _bm25(index, terms, weights)
    words = (in_passage + in_document[index.passage_documents]) / 2
    shortlist = _shortlist(index, words * (in_passage > 0), k)
    topics = _topic_cosines(index, terms, weights, shortlist)
    scores = _WORDS * words[shortlist] + _TOPICS * topics
    found = (in_passage[shortlist] > 0) | (topics >= _LEAST_TOPIC)
    passages, scores = np.arange(len(words))[shortlist][found], scores[found]
    best = _best_of_each(index.passage_documents[passages], scores, max(k, _CANDIDATES))
    passages = passages[best]
    final = scores[best] + _VECTORS * _vector_cosines(model, index, terms, weights, passages)
    return [
        Scored(
            index.passage_documents.item(passages[place]), passages.item(place), final.item(place)
        )
        for place in top(final, k).tolist()
    ]


def _bm25(index: SearchIndex, terms: list[Term], weights: Array) -> tuple[Array, Array]:
    """Of each passage and of each document, as a share of the most that the query can score."""
    passages = np.zeros(len(index.passage_lengths), np.float32)
    documents = np.zeros(len(index.document_lengths), np.float32)
    document_weights = []
    for term, share in zip(terms, (weights / weights.sum()).tolist(), strict=True):
        lengths = index.passage_lengths[term.passages]
        passages[term.passages] += share * saturation(term.counts, lengths)
        holding, counts = summed(index.passage_documents[term.passages], term.counts)
        weight = term.strength * float(bm25_idf(len(holding), len(documents)))
        documents[holding] += weight * saturation(counts, index.document_lengths[holding])
        document_weights.append(weight)
    return passages, documents / sum(document_weights)


def _shortlist(index: SearchIndex, words: Array, k: int) -> Array | slice:
    """The passages whose topics are read: all, unless plenty of them have the query's words."""
    holding = np.flatnonzero(words > 0)  # several times as fast on booleans
    if len(holding) <= _SHORTLIST:
        return slice(None)
    best = np.sort(holding[np.argpartition(words[holding], -_SHORTLIST)[-_SHORTLIST:]])
    documents = 1 + np.count_nonzero(np.diff(index.passage_documents[best]))
    return best if documents >= k else slice(None)


def _topic_cosines(
    index: SearchIndex, terms: list[Term], weights: Array, passages: Array | slice
) -> Array:
    """The query keeps its whole length, so topics say little where its weight is in a rare code."""
    rows, firsts = np.unique([term.topic_row for term in terms], return_index=True)
    query = unit(weights)[firsts].astype(np.float32) @ index.topics_of(rows)
    return np.asarray((index.by_passage(index.passage_topics)[passages] @ query).clip(0, 1))


def _best_of_each(documents: Array, scores: Array, most: int) -> Array:
    """The place of the best score of each of the best documents. `documents` ascend."""
    firsts = np.flatnonzero(np.diff(documents, prepend=-1))
    chosen = np.sort(top(np.maximum.reduceat(scores, firsts), most))
    best, ends = firsts[chosen], np.append(firsts[1:], len(scores))[chosen]
    for place in np.flatnonzero(ends - best > 1).tolist():
        best[place] += scores[best[place] : ends[place]].argmax()
    return np.asarray(best)


def _vector_cosines(
    model: LoadedModel, index: SearchIndex, terms: list[Term], weights: Array, passages: Array
) -> Array:
    """Between mean word vectors, times the share of the query's weight that has vectors."""
    if index.passage_vectors is None:
        return np.zeros(len(passages))
    word_ids = WordIds(model)
    vectors = word_ids.vectors(word_ids.of_words(term.word for term in terms))
    query = unit(weights @ vectors) * (weights @ vectors.any(axis=1) / weights.sum())
    means = index.by_passage(index.passage_vectors)[passages].astype(np.float32)
    return np.asarray((means @ query.astype(np.float32)).clip(0, 1))
