"""The scorer: multinomial logistic regression on the features of a pair of words.

`scripts/fit_relations.py` fits the weights in `weights.csv`. Every feature is the same whichever
word comes first, so a relation is too.
"""

import csv
from dataclasses import dataclass
from functools import cache, cached_property, partial
from importlib.resources import files

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Indel, Prefix
from scipy.special import softmax

from wordkin.arrays import Array
from wordkin.pipeline.relations.candidates import CANDIDATES
from wordkin.pipeline.relations.evidence import Words
from wordkin.pipeline.relations.patterns import JOINING, Pattern, PatternCounts
from wordkin.pipeline.runtime.jit import kernel
from wordkin.store.parts import Neighbors

# The first four are numbered as `Kind` is. Weights are relative to the last, which has none.
CLASSES = ("related", "synonym", "opposite", "sibling", "unrelated")
WEIGHTS = "weights.csv"
_NEIGHBORHOOD = 10


@dataclass(frozen=True)
class Scorer:
    words: Words
    candidates: Neighbors
    patterns: PatternCounts

    def probabilities(self, a: Array, b: Array) -> Array:
        """Shape (pairs, classes)."""
        features = self.features(a, b)
        weights = _weights("counts" if self.words.ingredients is None else "encoder")
        table = np.array([[*weights[name], 0] for name in features], np.float32)
        return np.asarray(softmax(np.array(list(features.values()), np.float32).T @ table, axis=1))

    def features(self, a: Array, b: Array) -> dict[str, Array]:
        words, differences = self.words, self.words.differences(a, b)
        # Terms that differ in one word are related much as those two words are.
        x, y, swapped = differences.a, differences.b, differences.swapped
        cosine, inner = _cosines(words.unit, a, b), _cosines(words.unit, x, y)
        ranks, inner_ranks = np.log(self._ranks(a, b)), np.log(self._ranks(x, y))
        leads = cosine - self._density[np.array([a, b])]
        frequencies = words.log_frequencies[np.array([x, y])]
        counts = np.log1p(words.group_counts[np.array([x, y])])
        seen = self.patterns.of(x, y).astype(np.float32)
        # In joinings per thousand occurrences, and as the share of the times that the two meet.
        rates = np.log1p(seen * (1000 / np.exp(counts.mean(axis=0)))[:, None])
        joined = seen[:, JOINING].sum(axis=1)
        spellings = words.spellings[x], words.spellings[y]
        negated = words.are_negated(x, y)
        features = {
            "bias": np.ones(len(a)),
            "cosine": inner,
            "cosine of terms": swapped * cosine,
            "lesser lead": leads.min(axis=0),
            "greater lead": leads.max(axis=0),
            "better rank": inner_ranks.min(axis=0),
            "worse rank": inner_ranks.max(axis=0),
            "rank of terms": swapped * ranks.mean(axis=0),
            "lesser frequency": frequencies.min(axis=0) + 10,
            "greater frequency": frequencies.max(axis=0) + 10,
            "lesser count": counts.min(axis=0),
            "cosine by count": inner * counts.min(axis=0),
            **{pattern.name.lower(): rates[:, pattern] for pattern in Pattern},
            "joined": np.log1p(joined),
            "joined share": joined / (seen.sum(axis=1) + 2),
            "versus count": np.log1p(seen[:, Pattern.VERSUS]),
            "terms joined": swapped * np.log1p(self.patterns.of(a, b)[:, JOINING].sum(axis=1)),
            "negated": negated,
            "spelling": process.cpdist(*spellings, scorer=Indel.normalized_similarity) ** 2,
            "same start": process.cpdist(*spellings, scorer=Prefix.normalized_similarity),
            "swapped": swapped,
            "contained": differences.contained,
            "overlapping": differences.overlapping,
            "one term": words.is_term[a] != words.is_term[b],
            "both names": np.minimum(words.name_likeness[x], words.name_likeness[y]),
            "any name": np.maximum(words.name_likeness[x], words.name_likeness[y]),
            "function word": words.is_function_word[x] | words.is_function_word[y],
        }
        if mixed := words.ingredients:
            bare, counted, in_context = (
                np.where(np.isnan(own := _cosines(part, x, y)), inner, own)
                for part in (mixed.bare, mixed.counted, mixed.in_context)
            )
            features |= {
                "bare cosine": bare,
                "counts' cosine": counted,
                "cosine in context": in_context,
                "general word": words.is_general[x] | words.is_general[y],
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


def _cosines(vectors: Array, a: Array, b: Array) -> Array:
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


@kernel
def _rank(candidates: Array, heads: Array, a: Array, b: Array, ranks: Array) -> None:
    for pair in range(len(a)):
        ranks[pair] = 2 * CANDIDATES
        for place, other in enumerate(candidates[a[pair]]):
            if other >= 0 and heads[other] == heads[b[pair]]:
                ranks[pair] = place + 1
                break
