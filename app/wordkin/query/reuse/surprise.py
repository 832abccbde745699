"""How surprising each word is, in nats: the evidence it gives when another text has it too.

A word that is common in the corpus gives little. Nor does one that its own text keeps using:
that is the topic's vocabulary, which independent writers share.
"""

from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.query.core.lexicon import Lexicon
from wordkin.query.reuse.collection import Collection, digest
from wordkin.store.parts import BIG_COUNT, Counts

_MOST = 9.0
_STOP_WORD = 5.5
_CONTENT_WORD = 6.0
_LEAST_IN_A_RUN = 2.0
_SHORTEST_TEXT = 200  # words; frequencies in a shorter text are taken as if it were this long
_SMALLEST_CORPUS = 200_000  # likewise, as every word of a tiny corpus looks common
_NEAR = 120  # words on either side, as a long text moves from topic to topic
_BIGRAM_DOUBT = 2  # added to a first word's count, so that one repeat does not make a set phrase


class Surprise(NamedTuple):
    """Each by position."""

    alone: Array
    in_a_run: Array  # given the word before it, so that a set phrase counts about as one word
    is_content: Array


def measure_surprise(lexicon: Lexicon, collection: Collection) -> Surprise:
    in_corpus = _by_form(lexicon, collection)[collection.forms]
    lengths = np.diff(collection.text_bounds)
    text = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    counted = ~collection.repeats[collection.unit_of_position]
    sizes = np.maximum(np.bincount(text, counted), _SHORTEST_TEXT)[text]
    stems = collection.stems[collection.forms]
    others = _others_like(digest(text, stems), counted)
    other_pairs = _others_like(digest(text, np.roll(stems, 1), stems), counted)
    frequency = np.maximum(others / sizes, _others_near(stems, text, counted) / (2 * _NEAR))
    # Less two: the word itself, and the one that it may have been copied from or to.
    elsewhere = np.bincount(stems, counted) - 2
    pooled = elsewhere / max(counted.sum(), 2 * _SHORTEST_TEXT)
    frequency = np.maximum(frequency, pooled.astype(np.float32)[stems])

    alone = np.minimum(in_corpus, _nats(frequency))
    in_a_run = np.minimum(alone, _nats(other_pairs / (np.roll(others, 1) + _BIGRAM_DOUBT)))
    if (adjacent := lexicon.model.adjacent_counts) is not None:
        in_a_run = np.minimum(
            in_a_run, _nats(_chances(adjacent, collection.model_ids[collection.forms]))
        )
    return Surprise(alone, np.maximum(in_a_run, _LEAST_IN_A_RUN), in_corpus > _CONTENT_WORD)


def _by_form(lexicon: Lexicon, collection: Collection) -> Array:
    # The model may be small, or of another language. In any language, short words are common.
    guessed = np.array([3 + 1.2 * len(word) for word in collection.words], np.float32)
    shares = lexicon.probabilities[collection.model_ids]
    if corpus := lexicon.manifest.corpus:
        shares = shares * corpus.tokens / max(corpus.tokens, _SMALLEST_CORPUS)
    nats = np.where(collection.model_ids < 0, guessed, _nats(shares))
    most = np.array(
        [
            _STOP_WORD if lexicon.language.is_function_word(word) else _MOST
            for word in collection.words
        ],
        np.float32,
    )
    return np.asarray(np.minimum(nats, most))


def _nats(chances: Array) -> Array:
    return np.asarray(-np.log(np.maximum(chances, 1e-9)), np.float32)


def _others_like(keys: Array, counted: Array) -> Array:
    _, kinds = np.unique(keys, return_inverse=True)
    return np.asarray(np.maximum(np.bincount(kinds, counted)[kinds] - 1, 0), np.float32)


def _others_near(stems: Array, text: Array, counted: Array) -> Array:
    places = stems.astype(np.int64) << 32 | np.arange(len(stems)) + (text + 1) * _NEAR
    order = np.argsort(places)
    places = places[order]
    among = places[counted[order]]
    near = np.searchsorted(among, places + _NEAR) - np.searchsorted(among, places - _NEAR, "right")
    others = np.empty(len(stems), np.float32)
    others[order] = np.maximum(near - 1, 0)
    return others


def _chances(adjacent: Counts, ids: Array) -> Array:
    """The corpus's chance of each word after the one before it; 0 where either is unknown."""
    chances = np.zeros(len(ids), np.float32)
    known = np.flatnonzero((ids[:-1] >= 0) & (ids[1:] >= 0))
    if not len(adjacent.indices):
        return chances
    pairs, which = np.unique(ids[known] << 32 | ids[known + 1], return_inverse=True)
    first, second = pairs >> 32, pairs & 0xFFFFFFFF
    low, high = adjacent.indptr[first].astype(np.int64), adjacent.indptr[first + 1].astype(np.int64)
    while len(open_ := np.flatnonzero(low < high)):  # a binary search in every row at once
        middle = (low[open_] + high[open_]) // 2
        before = adjacent.indices[middle] < second[open_]
        low[open_[before]], high[open_[~before]] = middle[before] + 1, middle[~before]
    found = low < adjacent.indptr[first + 1]
    found[found] = adjacent.indices[low[found]] == second[found]
    counts = np.zeros(len(pairs))
    counts[found] = adjacent.small[low[found]]
    big = counts == BIG_COUNT
    counts[big] = adjacent.big[np.searchsorted(adjacent.big_at, low[big])]
    chances[known + 1] = (counts / (adjacent.row_sums[first] + _BIGRAM_DOUBT))[which]
    return chances
