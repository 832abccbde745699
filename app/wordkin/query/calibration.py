"""From cosines to matches: 1 for the same word, 0 for words no closer than chance.

Raw cosines differ from model to model, and those of unrelated words add up to noise. So each
model is measured against itself: how close do random words come, and how close is a word's
nearest neighbour?
"""

from dataclasses import dataclass

import numpy as np
import regex

from wordkin.arrays import Array
from wordkin.query.lexicon import Lexicon
from wordkin.query.passages import HALF_WEIGHT_SHARE, Reader
from wordkin.query.remembering import per_model

BEST_SUBSTITUTE = 0.9  # so that the same word always beats another
NEIGHBORHOOD = 10
_CHANCE_QUANTILE = 0.95
_SAMPLE = 600
_NARROWEST = 1e-3
_DIGIT = regex.compile(r"\d")


@dataclass(frozen=True)
class Calibration:
    chance: float  # few pairs of random words have a higher cosine
    close: float  # the cosine of a typical word with its nearest neighbour
    near: float = 0  # and with its NEIGHBORHOOD-th; 0 where the model has too few

    def __call__(self, cosines: Array) -> Array:
        """Matches of different words, from 0 to BEST_SUBSTITUTE."""
        matches: Array = (cosines - self.chance) * (BEST_SUBSTITUTE / (self.close - self.chance))
        return matches.clip(0, BEST_SUBSTITUTE)


def has_digit(word: str) -> bool:
    """Numbers and error codes lie close to each other, and are no synonyms."""
    return not word.isalpha() and _DIGIT.search(word) is not None


def matches(reader: Reader, a: Array, b: Array, *, digits: bool = False) -> Array:
    """How well each word id of `a` (rows) matches each of `b` (columns), as float32.

    Unknown words match only themselves. So do tokens with digits, unless `digits` is set, and
    all words of a model without dense vectors.
    """
    if reader.lexicon.model.vectors is None:
        return np.equal.outer(a, b).astype(np.float32)
    table = calibration(reader.lexicon)(reader.vectors(a) @ reader.vectors(b).T)
    table[~substitutable(reader, a, digits=digits)] = 0
    table[:, ~substitutable(reader, b, digits=digits)] = 0
    table[np.equal.outer(a, b)] = 1
    return table


def substitutable(reader: Reader, ids: Array, *, digits: bool = False) -> Array:
    """Which of these words may match another by their vectors."""
    allowed: Array = ids < reader.known
    allowed[allowed] = reader.lexicon.dense.lengths[ids[allowed]] > 0
    if not digits:
        allowed &= np.array([not has_digit(reader.word(i)) for i in ids.tolist()], bool)
    return allowed


def typical_words(lexicon: Lexicon, size: int) -> Array:
    """Ids of words with vectors, evenly spread over the weight that they carry in a text."""
    usable = np.flatnonzero(lexicon.dense.lengths)
    if len(usable) <= size:
        return usable
    shares = lexicon.probabilities[usable]
    mass = np.cumsum(shares / (HALF_WEIGHT_SHARE + shares))
    return np.unique(usable[np.searchsorted(mass, (np.arange(size) + 0.5) / size * mass[-1])])


@per_model
def calibration(lexicon: Lexicon) -> Calibration:
    """The model must have dense vectors."""
    sample, neighbors = typical_words(lexicon, _SAMPLE), lexicon.model.neighbors
    if len(sample) < 2:
        return Calibration(0, 1)
    vectors = lexicon.dense.unit[sample]
    cosines = vectors @ vectors.T
    np.fill_diagonal(cosines, -1)
    chance = float(np.quantile(cosines[np.triu_indices(len(sample), 1)], _CHANCE_QUANTILE))
    nearest = neighbors.scores[sample, 0] if neighbors else cosines.max(axis=1)
    close = max(float(np.median(nearest)), chance + _NARROWEST)
    if neighbors is None or neighbors.scores.shape[1] < NEIGHBORHOOD:
        return Calibration(chance, close)
    near = float(np.median(neighbors.scores[sample, NEIGHBORHOOD - 1]))
    return Calibration(chance, close, max(near, 0))
