"""A vector for a word that the corpus lacks, from its spelling. It needs only words and vectors."""

import numpy as np
from rapidfuzz.distance import OSA

from wordkin.arrays import Array, top, unit
from wordkin.query.core.cache import per_model
from wordkin.query.core.lexicon import Lexicon
from wordkin.text.words.ngrams import WORD_END, WORD_START, ngrams

_AMONG = 200_000  # the most frequent words
_LONGEST = 60
_PADDING = 8  # so that a match may be followed past the last word
_RELATIVES = 200
_SHARPNESS = 3  # how much more a close spelling counts than a loose one
_TYPO_WEIGHT = 1.2


class _Spellings:
    """The vocabulary as one run of code points, in which an n-gram is found by a plain scan."""

    def __init__(self, words: list[str]) -> None:
        text = "".join(f"{WORD_START}{word}{WORD_END}" for word in words) + "\0" * _PADDING
        self.codes = np.frombuffer(text.encode("utf-32-le"), np.uint32)
        self.lengths = np.array([len(word) for word in words])
        self.ends = np.cumsum(self.lengths + 2)

    def holders(self, gram: str) -> Array:
        first, second, *rest = map(ord, gram)
        places = np.flatnonzero((self.codes[:-1] == first) & (self.codes[1:] == second))
        for offset, code in enumerate(rest, 2):
            places = places[self.codes[places + offset] == code]
        return np.unique(np.searchsorted(self.ends, places, "right"))


@per_model
def _spellings(lexicon: Lexicon) -> _Spellings:
    return _Spellings(lexicon.entries[:_AMONG])


def spelled_vector(lexicon: Lexicon, word: str) -> Array | None:
    """A unit vector, or None where the spelling gives no clue."""
    entry = lexicon.tokenizer.entry(word)
    if not 0 < len(entry) <= _LONGEST or not entry.isprintable():
        return None
    vector = _from_shared_ngrams(lexicon, entry) + _TYPO_WEIGHT * _from_typos(lexicon, entry)
    return unit(vector).astype(np.float32) if vector.any() else None


def _from_shared_ngrams(lexicon: Lexicon, entry: str) -> Array:
    """The words that share the rarest n-grams. Its length is how close the best of them comes."""
    spellings = _spellings(lexicon)
    overlap, own = np.zeros(len(spellings.lengths)), 1e-9
    for gram in ngrams(entry):
        holders = spellings.holders(gram)
        rarity = np.log1p(len(overlap) / max(len(holders), 1)) ** 2
        overlap[holders] += rarity
        own += rarity
    # A longer word has n-grams of its own, which count against it.
    likeness = overlap / own / np.sqrt(np.maximum(spellings.lengths / len(entry), 1))
    nearest = top(likeness, _RELATIVES)
    blend = likeness[nearest] ** _SHARPNESS @ lexicon.dense.unit[nearest]
    return np.asarray(unit(blend) * np.sqrt(likeness.max()))


def _from_typos(lexicon: Lexicon, entry: str) -> Array:
    """The words one slip away, the more frequent counting for more."""
    near = [lexicon.ids[w] for w in lexicon.suggestions(entry) if OSA.distance(w, entry) == 1]
    return unit(np.sqrt(lexicon.probabilities[near]) @ lexicon.dense.unit[near])
