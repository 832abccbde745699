"""From cosines to matches: 1 for the same word, 0 for words no closer than chance.

Raw cosines differ from model to model, and those of unrelated words add up to noise. So each
model is measured against itself: how close do random words come, and how close is a word's
nearest neighbour?
"""

from dataclasses import dataclass

import numpy as np
import regex

from wordkin.arrays import Array
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import LoadedModel

BEST_SUBSTITUTE = 0.9  # so that the same word always beats another
NEIGHBORHOOD = 10
_CHANCE_QUANTILE = 0.95
_SAMPLE = 600
_COMMON_SHARE = 1e-3  # words are sampled by their share of the corpus, levelling off about here
_SMALL_VOCABULARY = 3_000
_NARROWEST = 1e-3
_DIGIT = regex.compile(r"\d")


@dataclass(frozen=True)
class Calibration:
    chance: float  # few pairs of random words have a higher cosine
    close: float  # the cosine of a typical word with its nearest neighbour
    near: float = 0  # and with its NEIGHBORHOOD-th; 0 where that one is no closer than chance

    def __call__(self, cosines: Array) -> Array:
        """Matches of different words, from 0 to BEST_SUBSTITUTE."""
        matches: Array = (cosines - self.chance) * (BEST_SUBSTITUTE / (self.close - self.chance))
        return matches.clip(0, BEST_SUBSTITUTE)


def has_digit(word: str) -> bool:
    """Numbers and error codes lie close to each other, and are no synonyms."""
    return not word.isalpha() and _DIGIT.search(word) is not None


def typical_words(model: LoadedModel, size: int) -> Array:
    """Ids of words with vectors, evenly spread over the weight that they carry in a text."""
    usable = np.flatnonzero(model.dense.lengths)
    if len(usable) <= size:
        return usable
    shares = model.probabilities[usable]
    mass = np.cumsum(shares / (_COMMON_SHARE + shares))
    return np.unique(usable[np.searchsorted(mass, (np.arange(size) + 0.5) / size * mass[-1])])


@per_model
def calibration(model: LoadedModel) -> Calibration:
    """The model must have dense vectors."""
    sample, neighbors = typical_words(model, _SAMPLE), model.stored.neighbors
    if len(sample) < 2:
        return Calibration(0, 1)
    vectors = model.dense.unit[sample]
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -1)
    low, high = np.quantile(cosines[np.triu_indices(len(sample), 1)], [0.25, _CHANCE_QUANTILE])
    close = float(np.median(neighbors.scores[sample, 0] if neighbors else cosines.max(axis=1)))
    if len(model.entries) < _SMALL_VOCABULARY:  # of few topics, so many pairs are truly related
        high = min(high, (low + close) / 2)
    chance = float(min(high, close - _NARROWEST))
    if neighbors is None or neighbors.scores.shape[1] < NEIGHBORHOOD:
        return Calibration(chance, close)
    near = float(np.median(neighbors.scores[sample, NEIGHBORHOOD - 1]))
    return Calibration(chance, close, near if near > max(chance, 0) else 0)
