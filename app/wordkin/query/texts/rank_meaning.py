"""How close each section of a passage is to the query as a whole, and to the other passages."""

from typing import Any

import numpy as np
from scipy import sparse

from wordkin.arrays import Array, unit
from wordkin.formulas.retrieval import bm25_idf, log_tfidf
from wordkin.query.core.cache import recently_asked
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.matching.text import WordIds
from wordkin.query.matching.traits import Traits
from wordkin.query.texts.rank_matching import Sections
from wordkin.store.search_index import SearchIndex

# Set on TrecQA's training file and Cranfield, and checked on its other file and the Python FAQ.
_MOST_BURSTY = 4  # uses in a document; in a corpus of a few long ones, every word has more
_HALF_SUPPORT = 0.05
_QUORUM = 5  # good passages, below which agreement is chance; it counts fully from twice that
_NAME = 2  # what answers a question is often a name
_FEW_WORDS = 3  # keeps one shared word from making two short passages agree entirely


def subject_weights(model: LoadedModel, words: Traits) -> Array:
    """How much each word says about a text's subject."""
    if index := model.stored.search:
        weights = _topic_idf(index, _topic_rows(model, words))
    else:
        weights = words.rarity * np.sqrt(_burstiness(model, words))
    return np.asarray(weights * (~words.function_word | words.function_word.all()))


def vector_cosines(word_ids: WordIds, query: Traits, sections: Sections) -> Array:
    """Between the weighted means of the words' vectors."""
    asked = unit(subject_weights(word_ids.model, query) @ word_ids.vectors(query.ids))
    weights = subject_weights(word_ids.model, sections.words)
    placed = sections.words.has_vector
    return _cosines(sections, weights, placed, word_ids.vectors(sections.words.ids[placed]), asked)


def topic_cosines(
    model: LoadedModel, index: SearchIndex, query: Traits, sections: Sections
) -> Array:
    """Among the kept documents' topics, as a search takes them."""
    asked = unit(subject_weights(model, query)) @ index.topics_of(_topic_rows(model, query))
    rows, weights = _topic_rows(model, sections.words), subject_weights(model, sections.words)
    return _cosines(sections, weights, rows >= 0, index.topic_basis[rows[rows >= 0]], asked)


def support(sections: Sections, asked: Array, fit: Array, best: Array) -> Array:
    """The right answer tends to recur in passages that fit the question, and wrong ones vary.

    `asked` says which of the words the query has. A passage votes with its `best` section alone,
    and with only that section's share of a vote: among many sections, some agree by chance.
    """
    goodness = np.zeros(len(sections.passage))
    goodness[best] = (fit / (fit.max(initial=0) or 1)) ** 2 / np.bincount(sections.passage)
    quorum = min(goodness.sum() / _QUORUM - 1, 1)
    if quorum <= 0:
        return np.zeros(len(best))
    section, word, added = _added_words(sections, asked)
    # The mean cosine with the other passages, weighed by their votes, in time linear in words.
    votes = goodness**2
    voted = added * votes[section]
    by_others = np.bincount(word, voted)[word] - voted
    agreement = np.bincount(section, added * by_others, len(votes)) / (votes.sum() - votes + 1)
    return np.asarray(quorum * agreement / (agreement + _HALF_SUPPORT))[best]


def _added_words(sections: Sections, asked: Array) -> tuple[Array, Array, Array]:
    """The cells of a vector for each section, of the words that it adds to the query."""
    _, once = np.unique(sections.section * len(asked) + sections.column, return_index=True)
    section, word = sections.section[once], sections.column[once]
    names = np.where(sections.capitalised[once], _NAME, 1)
    added = (sections.words.weights() * ~asked)[word] * names
    return section, word, added / np.sqrt(np.bincount(section, added**2) + _FEW_WORDS)[section]


def _cosines(
    sections: Sections, weights: Array, placed: Array, vectors: Array, asked: Array
) -> Array:
    """`vectors` has a row for each of the sections' words that is `placed`."""
    shape = (len(sections.starts), len(weights))
    counts: Any = sparse.csr_array((sections.repeats(), (sections.section, sections.column)), shape)
    counts.data = log_tfidf(counts.data, weights[counts.indices])
    return np.asarray((unit(counts[:, placed] @ vectors) @ asked).clip(0, 1))


def _burstiness(model: LoadedModel, words: Traits) -> Array:
    """A document's subject recurs in it, unlike "available" (Church and Gale 1995)."""
    vocabulary, uses, holding = model.stored.vocabulary, *np.zeros((2, len(words.ids)))
    if vocabulary.counts is not None and vocabulary.document_counts is not None:
        uses[words.known] = vocabulary.counts[words.ids[words.known]]
        holding[words.known] = vocabulary.document_counts[words.ids[words.known]]
    return np.asarray(np.minimum((uses + 3) / (holding + 2), _MOST_BURSTY))  # 1.5 without evidence


def _topic_idf(index: SearchIndex, rows: Array) -> Array:
    """A word without a topic is taken to be in one passage."""
    idf = np.full(len(rows), bm25_idf(1, len(index.passage_documents)))
    idf[rows >= 0] = index.topic_idf[rows[rows >= 0]]
    return idf


def _topic_rows(model: LoadedModel, words: Traits) -> Array:
    rows = np.array([_topic_row(model, word) for word in words.spellings], np.int64)
    return np.where(words.function_word, -1, rows)


@recently_asked(2**16)
def _topic_row(model: LoadedModel, word: str) -> int:
    index = model.stored.search
    assert index
    return index.topic_row(index.possible_forms(model.language, word))
