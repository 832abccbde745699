"""What a build knows of each word, for judging pairs of them."""

import re
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array
from wordkin.pipeline.corpus.vocabulary import Vocabulary
from wordkin.pipeline.prior.joining import Ingredients
from wordkin.pipeline.relations.patterns import pair_keys
from wordkin.pipeline.runtime.jit import kernel
from wordkin.pipeline.terms.grammar import VAGUE_WORDS
from wordkin.store.prior import PriorWords, word_probabilities
from wordkin.text.forms import lemma
from wordkin.text.language import Language
from wordkin.text.look_alikes import edges
from wordkin.text.opposites import marks_of, negated_pairs

_BETWEEN_PARTS = re.compile("[ -]")
_MARKED = re.compile(r"[\d_.]|'s\b")
_MOST_PARTS = 4
NO_PART = -1
_RARER_FORM = 4  # times, at most, than the commonest
_RARER_BASE = 10  # times, at most. Nobody looks for a datum or a statistic.


@dataclass(frozen=True)
class Words:
    """Each array has a row for every word."""

    vocabulary: Vocabulary
    language: Language
    unit: Array
    heads: Array
    prior: PriorWords | None = None
    ingredients: Ingredients | None = None  # if the prior is an encoder

    @cached_property
    def spellings(self) -> Array:
        return np.array(self.vocabulary.words, object)

    @cached_property
    def edges(self) -> Array:
        return edges(self.vocabulary.words)

    @cached_property
    def sizes(self) -> Array:
        return np.fromiter(map(len, self.spellings), np.int32)

    @cached_property
    def is_general(self) -> Array:
        return np.asarray(self.vocabulary.counts == 0)

    @cached_property
    def is_function_word(self) -> Array:
        return np.fromiter(map(self.language.is_function_word, self.spellings), bool)

    @cached_property
    def is_term(self) -> Array:
        return np.array([" " in word for word in self.spellings])

    @cached_property
    def is_code(self) -> Array:
        """Identifiers, and what has no letter."""
        has_letter = np.array([any(map(str.isalpha, word)) for word in self.spellings], bool)
        return np.asarray(self.vocabulary.is_identifier | ~has_letter)

    @cached_property
    def is_marked(self) -> Array:
        """Whether it has a digit, a dot, an underscore or a possessive."""
        return np.array([bool(_MARKED.search(word)) for word in self.spellings], bool)

    @cached_property
    def is_vague(self) -> Array:
        """Whether it makes a free phrase of a term, as in "the next step"."""
        return np.array([word in VAGUE_WORDS for word in self.spellings], bool)

    @cached_property
    def singulars(self) -> Array:
        """For a form in -s, its `base_form`; or else the word itself."""
        singulars = np.arange(len(self.heads), dtype=np.int32)
        plurals = [word for word, spelling in enumerate(self.spellings) if spelling.endswith("s")]
        singulars[plurals] = list(map(self.base_form, plurals))
        return singulars

    def base_form(self, word: int) -> int:
        """Its dictionary form if the corpus uses that too; or else the word itself."""
        start, space, last = self.spellings[word].removesuffix("'s").rpartition(" ")
        base = self.vocabulary.ids.get(start + space + lemma(last, self.language.code), word)
        is_usual = _RARER_BASE * self.vocabulary.counts[base] >= self.vocabulary.counts[word]
        is_form = self.heads[base] == self.heads[word] and self.unit[base].any()
        return base if is_usual and is_form else word

    @cached_property
    def is_usual_form(self) -> Array:
        """Only those speak for their group. "Goods" are products, but "good" is none."""
        counts = self.vocabulary.counts
        return np.asarray(_RARER_FORM * counts >= counts[self.heads])

    @cached_property
    def name_likeness(self) -> Array:
        return self.vocabulary.name_likeness

    @cached_property
    def group_counts(self) -> Array:
        """Occurrences of all the word's forms."""
        return np.bincount(self.heads, self.vocabulary.counts, len(self.heads))[self.heads]

    @cached_property
    def log_frequencies(self) -> Array:
        """Of all the word's forms, in the corpus and in general text together."""
        corpus, general = self.vocabulary, self.prior.frequencies if self.prior else None
        shares = word_probabilities(len(self.heads), corpus.counts, corpus.tokens, general)
        return np.asarray(np.log(np.bincount(self.heads, shares, len(shares))[self.heads] + 1e-9))

    @cached_property
    def parts(self) -> Array:
        """The ids of a term's or a hyphenated word's words, padded; or else the word's own."""
        parts = np.full((len(self.heads), _MOST_PARTS), NO_PART, np.int32)
        parts[:, 0] = np.arange(len(parts))
        for word, spelling in enumerate(self.spellings):
            if len(own := _BETWEEN_PARTS.split(spelling)) > 1:
                known = [self.vocabulary.ids.get(part, word) for part in own[-_MOST_PARTS:]]
                parts[word, : len(known)] = known
        return parts

    @cached_property
    def negated(self) -> Array:
        """The pairs that a prefix sets against each other. Shape (pairs, 2)."""
        pairs = negated_pairs(self.vocabulary.ids, marks_of(self.language.code))
        return np.array(list(pairs), np.int32).reshape(-1, 2)

    @cached_property
    def _negated_keys(self) -> Array:
        return np.append(np.sort(self.group_keys(*self.negated.T)), np.iinfo(np.int64).max)

    def are_negated(self, a: Array, b: Array) -> Array:
        keys = self.group_keys(a, b)
        return np.asarray(self._negated_keys[np.searchsorted(self._negated_keys, keys)] == keys)

    def group_keys(self, a: Array, b: Array) -> Array:
        return pair_keys(self.heads[a], self.heads[b])

    def differences(self, a: Array, b: Array) -> "Differences":
        compound = np.flatnonzero((self.parts[a, 1] != NO_PART) | (self.parts[b, 1] != NO_PART))
        found = Differences(a.copy(), b.copy(), *np.zeros((3, len(a)), bool))
        parts = self.parts[a[compound]], self.parts[b[compound]]
        same = self.heads[parts[0]][:, :, None] == self.heads[parts[1]][:, None]
        same &= (parts[0] != NO_PART)[:, :, None] & (parts[1] != NO_PART)[:, None]
        own = (parts[0] != NO_PART) & ~same.any(axis=2), (parts[1] != NO_PART) & ~same.any(axis=1)
        shares, sizes = same.any(axis=(1, 2)), np.sum(own, axis=2)
        swapped = shares & (sizes == 1).all(axis=0)
        found.swapped[compound] = swapped
        found.contained[compound] = shares & (sizes.min(axis=0) == 0) & (sizes.max(axis=0) > 0)
        found.overlapping[compound] = shares & (sizes.min(axis=0) > 0) & ~swapped
        for side, ids, unshared in zip((found.a, found.b), parts, own, strict=True):
            side[compound[swapped]] = ids[swapped][unshared[swapped]]
        return found


class Differences(NamedTuple):
    """How the two terms of each pair share words."""

    a: Array  # if they differ in one word, that word; or else the terms themselves
    b: Array
    swapped: Array  # wind speed, wind velocity
    contained: Array  # wind, wind speed
    overlapping: Array  # in any other way


def cosines(vectors: Array, a: Array, b: Array) -> Array:
    """NaN where a word has no vector in 8 bits, as a general word has none from the counts."""
    dots = np.zeros(len(a), np.float32)
    _dots(vectors, a, b, dots)
    return dots if vectors.dtype.kind == "f" else np.where(dots == 0, np.nan, dots / 127**2)


@partial(kernel, fastmath=True)
def _dots(vectors: Array, a: Array, b: Array, dots: Array) -> None:
    for pair in range(len(a)):
        if max(a[pair], b[pair]) < len(vectors):
            first, second, total = vectors[a[pair]], vectors[b[pair]], np.float32(0)
            for place in range(len(first)):
                total += np.float32(first[place]) * np.float32(second[place])
            dots[pair] = total
