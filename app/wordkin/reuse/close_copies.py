"""Sentences so close to their source that they are reuse with no support from others."""

import numpy as np

from wordkin.arrays import Array
from wordkin.reuse import tuning
from wordkin.reuse.alignment import Alignments
from wordkin.reuse.collection import Collection
from wordkin.text.fingerprints import digest

_FEWEST_TRIGRAMS = tuning.CLOSE_COPY_WORDS / 2  # by weight, so that a formula is no copy


class CloseCopies:
    def __init__(self, collection: Collection, ignored: Array, trigram_weights: Array) -> None:
        self._collection = collection
        self._runs = _run_hashes(collection, ignored, trigram_weights)

    def among(self, found: Alignments, trigrams: Array, doubt: float) -> Array:
        """Which rows are a long close sentence, a close whole text, or in a long exact run."""
        collection, same = self._collection, _distinct_identical_words(found)
        is_close = same >= tuning.CLOSE_COPY_SHARE * collection.unit_lengths[found.units]
        is_long = (same >= tuning.CLOSE_COPY_WORDS + doubt) & (trigrams >= _FEWEST_TRIGRAMS)
        text_lengths = np.diff(collection.text_bounds)[collection.text_of_unit[found.units]]
        is_whole = same >= np.maximum(tuning.CLOSE_COPY_SHARE * text_lengths, tuning.FEWEST_WORDS)
        return np.asarray(is_close & is_long | is_whole | self._in_long_run(found))

    def _in_long_run(self, found: Alignments) -> Array:
        """Whether each row has half or more of a long exact run, which may span two sentences."""
        length = tuning.CLOSE_COPY_WORDS
        rows, words = np.nonzero(found.matches == 1)
        own = self._collection.unit_bounds[found.units[rows]] + words
        shifts, in_run = found.targets[rows, words] - own, np.zeros(len(found.units), bool)
        for start in (own, own + 1 - length):  # of the runs that start or end at each word
            inside = np.minimum(start + length, found.stops[rows]) - start.clip(found.starts[rows])
            a, b = self._runs[start], self._runs[start + shifts]
            in_run[rows[(a == b) & (a != 0) & (2 * inside >= length)]] = True
        return in_run


def _distinct_identical_words(found: Alignments) -> Array:
    """A word of the source that a row takes twice counts once."""
    taken = np.sort(np.where(found.matches == 1, found.targets, -1))
    return np.asarray((np.diff(taken, prepend=-1) > 0).sum(axis=1))


def _run_hashes(collection: Collection, ignored: Array, weights: Array) -> Array:
    """By position, a hash of the long run of words that starts there; 0 if it proves nothing.

    Zeros follow the last position, and so stand for those before the first too.
    """
    length, size = tuning.CLOSE_COPY_WORDS, len(collection.words)

    def along_the_run(values: Array) -> list[Array]:
        padded = np.pad(values, (0, length))
        return [padded[shift : shift + size] for shift in range(length)]

    texts = along_the_run(collection.text_of_unit[collection.unit_of_position] + 1)
    counts = (texts[0] == texts[-1]) & (sum(along_the_run(ignored)) == 0)
    counts &= sum(along_the_run(weights)[2:]) >= _FEWEST_TRIGRAMS
    return np.pad(np.where(counts, digest(*along_the_run(collection.words)), 0), (0, length))
