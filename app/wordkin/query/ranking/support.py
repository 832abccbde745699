"""Consensus among passages: a right answer tends to recur in good ones, and wrong ones vary."""

from collections.abc import Sequence

import numpy as np

from wordkin.arrays import Array
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.query.ranking.cosines import UNKNOWN_WEIGHT, words_of
from wordkin.query.ranking.matches import Tokens
from wordkin.query.ranking.terms import Query
from wordkin.text.analysis import FUNCTION_WORD, hashed

# Set on TrecQA's training file, and checked on its other file.
_HALF_SUPPORT = 0.05
_QUORUM = 5  # good passages, below which agreement is chance; it counts fully from twice that
_NAME = 2  # what answers a question is often a name
_FEW_WORDS = 3  # keeps one shared word from making two short passages agree entirely


def support(
    model: LoadedModel, query: Query, texts: Sequence[str], tokens: Tokens, goodness: Array
) -> Array:
    """From 0 to 1 for each passage. `goodness` is the size of its vote, at most 1."""
    quorum = min(goodness.sum() / _QUORUM - 1, 1)
    if quorum <= 0:
        return np.zeros(len(texts))
    passage, word, added = _added_words(model, query, texts, tokens)
    # The mean cosine with the other passages, weighed by their votes, in time linear in words.
    votes = goodness**2
    voted = added * votes[passage]
    by_others = np.bincount(word, voted)[word] - voted
    agreement = np.bincount(passage, added * by_others, len(votes)) / (votes.sum() - votes + 1)
    return np.asarray(quorum * agreement / (agreement + _HALF_SUPPORT))


def _added_words(
    model: LoadedModel, query: Query, texts: Sequence[str], tokens: Tokens
) -> tuple[Array, Array, Array]:
    """The cells of a vector for each passage, of the words that it adds to the query."""
    asked = [hashed(key) for term in query.terms for keys in term.variants for key in keys]
    asked += [hashed(FUNCTION_WORD + word) for word in model.language.stop_words]
    _, once = np.unique(tokens.passage << 32 | tokens.rows["key"], return_index=True)
    once = once[~np.isin(tokens.rows["key"][once], asked)]
    passage, rows, words = tokens.passage[once], tokens.rows[once], words_of(model)
    ids = words.find(rows["word"])
    places = zip(passage.tolist(), rows["start"].tolist(), strict=True)
    is_name = np.array([start and texts[own][start].isupper() for own, start in places], bool)
    weights = np.where(ids >= 0, words.weights[ids], UNKNOWN_WEIGHT).clip(max=UNKNOWN_WEIGHT)
    added = weights / UNKNOWN_WEIGHT * np.where(is_name, _NAME, 1)
    word = np.unique(rows["key"], return_inverse=True)[1]
    return passage, word, added / np.sqrt(np.bincount(passage, added**2) + _FEW_WORDS)[passage]
