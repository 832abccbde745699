"""What matching and weighing need to know about some words, looked up once."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from wordkin.arrays import Array
from wordkin.formulas.weights import HALF_WEIGHT_SHARE, smooth_inverse_frequency
from wordkin.query.matching.calibration import NEIGHBORHOOD, calibration, has_digit
from wordkin.query.matching.text import WordIds

# Set on the training files of STS-B and TrecQA. Stored embeddings depend on them.
_HALF_WEIGHT_RATIO = 3  # times the mean word's share: every word of a small vocabulary is common
_UNKNOWN_FUNCTION_WORD = 0.1  # its rarity
_FUNCTION_WORD = 0.5  # "what" and "I" are rare in much written text, and still say little
_NUMBER = 2.5  # texts that differ in a figure say different things
_CROWDING = 0.5, 1.5  # the least and the most


@dataclass(frozen=True)
class Traits:
    """An entry in each field for each word."""

    ids: Array
    spellings: list[str]
    known: Array
    has_vector: Array
    function_word: Array
    has_digit: Array
    crowding: Array  # how close its neighbours stand: 1 for a typical word, or an unknown one
    rarity: Array  # from 0 to 1

    def weights(self, *, number: float = _NUMBER) -> Array:
        """About 1 for a rare word with a definite meaning, and next to 0 for the commonest."""
        kind = np.where(self.function_word, _FUNCTION_WORD, np.where(self.has_digit, number, 1))
        # Vague words, such as "make" and "thing", have few close neighbours.
        weights: Array = self.rarity * kind * self.crowding
        return weights

    def substitutable(self, digits: bool) -> Array:
        """Which may match other words by their vectors."""
        allowed: Array = self.has_vector & ~self.function_word & (digits | ~self.has_digit)
        return allowed


def traits(
    word_ids: WordIds, ids: Array, is_function_word: Callable[[str], bool] | None = None
) -> Traits:
    is_function_word = is_function_word or word_ids.model.language.is_function_word
    spellings, known = list(map(word_ids.word, ids.tolist())), ids < word_ids.known
    has_vector, crowding = np.zeros(len(ids), bool), np.ones(len(ids), np.float32)
    model = word_ids.model.stored
    if model.vectors is not None:
        has_vector[known] = model.vectors.lengths[ids[known]] > 0
    if model.neighbors is not None and (typical := calibration(word_ids.model).near):
        scores = model.neighbors.scores[ids[has_vector], NEIGHBORHOOD - 1]
        crowding[has_vector] = (scores / typical).clip(*_CROWDING)
    function_word = np.array(list(map(is_function_word, spellings)), bool)
    half = max(HALF_WEIGHT_SHARE, _HALF_WEIGHT_RATIO / word_ids.known)
    rarity = smooth_inverse_frequency(word_ids.shares(ids), half)
    rarity[function_word & ~known] = _UNKNOWN_FUNCTION_WORD
    return Traits(
        ids,
        spellings,
        known,
        has_vector,
        function_word,
        has_digit=np.array(list(map(has_digit, spellings)), bool),
        crowding=crowding,
        rarity=rarity,
    )
