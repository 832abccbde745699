"""A vector for a word that the corpus lacks, from its spelling. It needs only words and vectors."""

from functools import lru_cache
from typing import Any

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import OSA

from wordkin.arrays import Array, top, unit
from wordkin.query.core.cache import per_model
from wordkin.query.core.loaded_model import LoadedModel
from wordkin.text.ngrams import WORD_END, WORD_START, ngrams

_AMONG = 200_000  # the most frequent words
_LONGEST = 60
_PADDING = 8  # so that a match may be followed past the last word
_REMEMBERED = 2048  # n-grams; common ones, such as ing, take most of the time
_RELATIVES = 200
_SHARPNESS = 3  # how much more a close spelling counts than a loose one
_TYPOS = 5
_TYPO_WEIGHT = 1.2


class _Spellings:
    """The vocabulary as one run of code points, with its places sorted by their next three."""

    def __init__(self, words: list[str]) -> None:
        text = "".join(f"{WORD_START}{word}{WORD_END}" for word in words) + "\0" * _PADDING
        self.words, self.codes = words, np.frombuffer(text.encode("utf-32-le"), np.uint32)
        self.lengths = np.array([len(word) for word in words])
        self.owners = np.repeat(np.arange(len(words), dtype=np.int32), self.lengths + 2)
        wide = self.codes.astype(np.int64)
        keys = _trigram_key(wide[:-2], wide[1:-1], wide[2:])
        self.places = np.argsort(keys).astype(np.int32)
        self.trigrams, starts = np.unique(keys[self.places], return_index=True)
        self.starts = np.append(starts, len(keys))
        self.holders = lru_cache(_REMEMBERED)(self._holders)

    def _holders(self, gram: str) -> Array:
        first, second, third, *rest = map(ord, gram)
        key = _trigram_key(first, second, third)
        start, stop = self.starts[self.trigrams.searchsorted([key, key + 1])]
        places = self.places[start:stop]
        for offset, code in enumerate(rest, 3):
            places = places[self.codes[places + offset] == code]
        return _distinct(self.owners[places])

    def one_slip_from(self, entry: str) -> Array:
        """The most frequent such words."""
        if len(entry) < 5:
            ids = np.arange(len(self.words))
        else:  # a slip spares the first two letters or the last two
            ends = (WORD_START + entry[:2], entry[-2:] + WORD_END)
            ids = _distinct(np.concatenate([self.holders(end) for end in ends]))
        ids = ids[np.abs(self.lengths[ids] - len(entry)) <= 1]
        words = [self.words[word] for word in ids.tolist()]
        found = process.extract(entry, words, scorer=OSA.distance, score_cutoff=1, limit=_TYPOS)
        return np.asarray(ids[[place for _, distance, place in found if distance]])


def _distinct(ids: Array) -> Array:
    """As np.unique, which is slower on short arrays."""
    ids = np.sort(ids)
    return np.concatenate([ids[:1], ids[1:][ids[1:] != ids[:-1]]])


def _trigram_key(first: Any, second: Any, third: Any) -> Any:
    return first << 42 | second << 21 | third  # a code point has 21 bits


@per_model
def _spellings(model: LoadedModel) -> _Spellings:
    return _Spellings(model.entries[:_AMONG])


def spelled_vector(model: LoadedModel, word: str) -> Array | None:
    """A unit vector, or None where the spelling gives no clue."""
    entry = model.tokenizer.entry(word)
    if not 0 < len(entry) <= _LONGEST or not entry.isprintable():
        return None
    vector = _from_shared_ngrams(model, entry) + _TYPO_WEIGHT * _from_typos(model, entry)
    return unit(vector).astype(np.float32) if vector.any() else None


def _from_shared_ngrams(model: LoadedModel, entry: str) -> Array:
    """The words that share the rarest n-grams. Its length is how close the best of them comes."""
    spellings = _spellings(model)
    overlap, own = np.zeros(len(spellings.lengths)), 1e-9
    for gram in ngrams(entry):
        holders = spellings.holders(gram)
        rarity = np.log1p(len(overlap) / max(len(holders), 1)) ** 2
        overlap[holders] += rarity
        own += rarity
    sharing = np.flatnonzero(overlap > 0)
    # A longer word has n-grams of its own, which count against it.
    longer = np.maximum(spellings.lengths[sharing] / len(entry), 1)
    likeness = overlap[sharing] / own / np.sqrt(longer)
    nearest = top(likeness, _RELATIVES)
    blend = likeness[nearest] ** _SHARPNESS @ model.dense.unit[sharing[nearest]]
    return np.asarray(unit(blend) * np.sqrt(likeness.max(initial=0)))


def _from_typos(model: LoadedModel, entry: str) -> Array:
    """The words one slip away, the more frequent counting for more."""
    near = _spellings(model).one_slip_from(entry)
    return unit(np.sqrt(model.probabilities[near]) @ model.dense.unit[near])
