"""An encoder's vectors for the sentences of a check, and for their content words."""

from collections.abc import MutableMapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, spans, unit
from wordkin.encoder.encoders import Encoder, TokenStates
from wordkin.reuse.texts import Texts

_NEIGHBOURS = 3  # sentences on either side, of which as many set a sentence's topic level
_BLOCK = 2048  # sentences, whose token states are in memory at once


class Encoded(NamedTuple):
    vector: Array
    words: Array  # (content words, width): unit vectors, from the mean of the sentence's


Memo = MutableMapping[str, Encoded]  # by sentence, so that none is encoded twice


class Meanings:
    """Units that were not asked for have zeros."""

    def __init__(self, texts: Texts, units: Array, encoder: Encoder, memo: Memo) -> None:
        from joblib import cpu_count

        self._texts, self.units = texts, units
        sentences = {number: self._sentence(number) for number in units.tolist()}
        new = list({text: n for n, text in sentences.items() if text not in memo}.items())
        for block in spans(len(new), _BLOCK):
            read = encoder.token_states([text for text, _ in new[block]], cpu_count())
            for (text, number), tokens in zip(new[block], read, strict=True):
                memo[text] = Encoded(tokens.vector, self._word_vectors(number, tokens))
        self._words = {number: memo[text].words for number, text in sentences.items()}
        self.vectors = np.zeros((len(texts.text_of_unit), encoder.dim), np.float32)
        for number, text in sentences.items():
            self.vectors[number] = memo[text].vector

    @cached_property
    def goes_on(self) -> Array:
        """By unit: whether the next is of the same text."""
        return np.asarray(np.diff(self._texts.text_of_unit, append=-1) == 0)

    @cached_property
    def windows(self) -> Array:
        """By unit: the unit vector of it and its two neighbours together."""
        total, joins = self.vectors.copy(), self.goes_on[:-1, None]
        total[:-1] += self.vectors[1:] * joins
        total[1:] += self.vectors[:-1] * joins
        return unit(total)

    @cached_property
    def topic_level(self) -> Array:
        """By unit: the cosine that another sentence on its topic has with it, as its neighbours do.

        It is 0.95 at most, so that it can be divided by what is left.
        """
        text_of, vectors = self._texts.text_of_unit, self.vectors
        cosines = np.zeros((2 * _NEIGHBOURS, len(vectors)), np.float32)
        for step in range(1, _NEIGHBOURS + 1):
            near = np.einsum("ij,ij->i", vectors[step:], vectors[:-step])
            near *= text_of[step:] == text_of[:-step]
            cosines[step - 1, step:] = cosines[-step, :-step] = near
        closest = np.sort(cosines, axis=0)[-_NEIGHBOURS:]
        counts = np.count_nonzero(closest, axis=0).astype(np.float32)
        return np.where(counts, closest.sum(axis=0) / counts.clip(1), 1).clip(0, 0.95)

    def words(self, starts: Array, stops: Array) -> tuple[Array, Array, Array]:
        """The content words in these ranges of units: positions, ranges' numbers and vectors."""
        bounds, is_content = self._texts.unit_bounds, self._texts.is_content
        ranges = list(zip(starts.tolist(), stops.tolist(), strict=True))
        own = [bounds[a] + np.flatnonzero(is_content[bounds[a] : bounds[b]]) for a, b in ranges]
        vectors = [self._words[number] for a, b in ranges for number in range(a, b)]
        numbers = np.repeat(np.arange(len(own)), list(map(len, own)))
        return np.concatenate(own), numbers, np.concatenate(vectors, dtype=np.float32)

    def _spellings(self, number: int) -> list[str]:
        words = self._texts.words[slice(*self._texts.unit_bounds[number : number + 2])]
        return [self._texts.spellings[word] for word in words.tolist()]

    def _sentence(self, number: int) -> str:
        """Its words alone, so that no disguise or markup reaches the encoder."""
        return " ".join(self._spellings(number))

    def _word_vectors(self, number: int, tokens: TokenStates) -> Array:
        ends = np.cumsum([len(word) + 1 for word in self._spellings(number)])
        is_content = self._texts.is_content[self._texts.unit_bounds[number] :][: len(ends)]
        has_token = np.flatnonzero(is_content)[:, None] == ends.searchsorted(tokens.offsets[:, 1])
        vectors = unit(has_token.astype(np.float32) @ tokens.states)
        return unit(vectors - vectors.sum(axis=0) / max(len(vectors), 1)).astype(np.float16)
