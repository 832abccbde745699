"""The scorer: multinomial logistic regression on the features of a pair of words.

`scripts/fit_relations.py` fits the weights in `weights.csv`. Every feature is the same whichever
word comes first, so a relation is too.
"""

import csv
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import LCSseq, Prefix
from scipy.special import softmax

from wordkin.arrays import Array
from wordkin.pipeline.relations.candidates import CANDIDATES
from wordkin.pipeline.relations.evidence import Words, cosines
from wordkin.pipeline.relations.patterns import JOINING, Pattern, PatternCounts
from wordkin.pipeline.relations.substitutes import NO_ROW, Substitutes
from wordkin.pipeline.runtime.jit import kernel
from wordkin.store.parts import Neighbors

# The first four are numbered as `Kind` is. Weights are relative to the last, which has none.
CLASSES = ("related", "synonym", "opposite", "sibling", "unrelated")
WEIGHTS = "weights.csv"
_NEIGHBORHOOD = 10
_ABRIDGED = 2  # letters
_SAME_GRAMMAR = 0.35  # words of one part of speech seldom disagree by more, unless they are rare
_SAME_START = 3  # letters, as of choose and choice


@dataclass(frozen=True)
class Scorer:
    words: Words
    substitutes: Substitutes
    candidates: Neighbors
    patterns: PatternCounts

    def probabilities(self, a: Array, b: Array) -> Array:
        """Shape (pairs, classes)."""
        features = self.features(a, b)
        weights = _weights("counts" if self.words.ingredients is None else "encoder")
        table = np.array([[*weights[name], 0] for name in features], np.float32)
        return np.asarray(softmax(np.array(list(features.values()), np.float32).T @ table, axis=1))

    def features(self, a: Array, b: Array) -> dict[str, Array]:
        """Of each pair, and of the one word in which two terms differ, as speed and velocity."""
        words, differences = self.words, self.words.differences(a, b)
        x, y, swapped = differences.a, differences.b, differences.swapped
        pair, inner = np.array([a, b]), np.array([x, y])
        cosine, ranks = cosines(words.unit, a, b), np.log(2 * CANDIDATES / self._ranks(a, b))
        leads = cosine - self._density[pair]
        substitution = np.sqrt(self.substitutes.cosines(a, b))
        no_substitution = self.substitutes.row_of[pair].min(axis=0) == NO_ROW
        grammar = np.where(no_substitution, 0, self.substitutes.agreement(a, b) - 1)
        counts, frequencies = np.log1p(words.group_counts[pair]), words.log_frequencies[inner] + 10
        inner_cosine, inner_rank, terms_joined = np.zeros((3, len(a)), np.float32)
        inner_cosine[swapped] = cosines(words.unit, x[swapped], y[swapped])
        inner_rank[swapped] = np.log(2 * CANDIDATES / self._ranks(x[swapped], y[swapped])).mean(0)
        terms_joined[swapped] = self.patterns.of(a[swapped], b[swapped])[:, JOINING].sum(axis=1)
        seen = self.patterns.of(x, y).astype(np.float32)
        per_thousand = 1000 / np.sqrt((words.group_counts[inner] + 1).prod(axis=0))
        rates = np.log1p(seen * per_thousand.astype(np.float32)[:, None])
        joined, spellings = seen[:, JOINING].sum(axis=1), words.spellings[inner]
        common, sizes = process.cpdist(*spellings, scorer=LCSseq.similarity), words.sizes[inner]
        alike = process.cpdist(*spellings, scorer=Prefix.similarity) >= _SAME_START
        alike |= common == sizes.min(axis=0)  # one holds all the other's letters, as msg does ms's
        negated = words.are_negated(x, y)
        alike &= ~negated
        features = {
            "bias": np.ones(len(a)),
            "cosine": cosine,
            "lesser lead": leads.min(axis=0),
            "greater lead": leads.max(axis=0),
            "better rank": ranks.max(axis=0),
            "worse rank": ranks.min(axis=0),
            "substitution": substitution,
            "grammar": grammar,
            "other grammar": (grammar + _SAME_GRAMMAR).clip(max=0) * counts.min(axis=0).clip(max=4),
            "inner grammar": np.where(swapped, self.substitutes.agreement(x, y) - 1, 0),
            "no substitution": no_substitution,
            "inner cosine": inner_cosine,
            "inner rank": inner_rank,
            "lesser count": counts.min(axis=0),
            "lesser frequency": frequencies.min(axis=0),
            "greater frequency": frequencies.max(axis=0),
            **{pattern.name.lower(): rates[:, pattern] for pattern in Pattern},
            "joined": np.log1p(joined),
            "joined share": joined / (seen.sum(axis=1) + 2),
            "terms joined": np.log1p(terms_joined),
            "negated": negated,
            "spelling": (common / sizes.mean(axis=0)) ** 2,
            "look-alike": alike & ~swapped & ~words.is_term[pair].all(axis=0),
            "marked": words.is_marked[inner].any(axis=0),
            "vague": words.is_vague[inner].any(axis=0) & swapped,
            "abridged": (words.is_code[inner] | (sizes <= _ABRIDGED)).any(axis=0),
            "inner look-alike": alike & swapped,
            "swapped": swapped,
            "contained": differences.contained,
            "overlapping": differences.overlapping,
            "one term": words.is_term[a] != words.is_term[b],
            "both names": words.name_likeness[inner].min(axis=0),
            "any name": words.name_likeness[inner].max(axis=0),
            "function word": words.is_function_word[inner].any(axis=0),
        }
        if mixed := words.ingredients:
            bare = np.nan_to_num(cosines(mixed.bare, x, y))
            in_context, inner_in_context = (
                np.where(np.isnan(own), cosine, own)
                for own in (cosines(mixed.in_context, a, b), cosines(mixed.in_context, x, y))
            )
            features |= {
                "bare cosine": bare,
                "whole bare cosine": np.nan_to_num(cosines(mixed.bare, a, b)),
                "cosine in context": in_context,
                "inner cosine in context": inner_in_context,
                "both cosines": bare.clip(0) * in_context.clip(0),
                "general word": words.is_general[pair].any(axis=0),
            }
        return features

    def _ranks(self, a: Array, b: Array) -> Array:
        """Each one's place among the other's candidates, from 1. Shape (2, pairs)."""
        ranks, found = np.empty((2, len(a)), np.float32), self.candidates.ids
        _rank(found, self.words.heads, a, b, ranks[0])
        _rank(found, self.words.heads, b, a, ranks[1])
        return ranks

    @cached_property
    def _density(self) -> Array:
        """Each word's mean cosine with its first candidates."""
        first = np.s_[:, :_NEIGHBORHOOD]
        known = self.candidates.ids[first] >= 0
        return np.asarray((self.candidates.scores[first] * known).sum(1) / known.sum(1).clip(1))


@cache
def _weights(model: str) -> dict[str, list[float]]:
    """Each feature's weight for each class, in the model for "counts" alone or an "encoder"."""
    rows = csv.reader(files(__package__).joinpath(WEIGHTS).read_text("utf-8").splitlines())
    return {name: list(map(float, weights)) for own, name, *weights in rows if own == model}


@kernel
def _rank(candidates: Array, heads: Array, a: Array, b: Array, ranks: Array) -> None:
    for pair in range(len(a)):
        ranks[pair] = 2 * CANDIDATES
        for place, other in enumerate(candidates[a[pair]]):
            if other >= 0 and heads[other] == heads[b[pair]]:
                ranks[pair] = place + 1
                break
