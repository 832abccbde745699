"""How strongly a word and a context go together. Arguments are counts, as numbers or arrays."""

from typing import TypeAlias

import numpy as np

from wordkin.arrays import Array

Numbers: TypeAlias = Array | float


def smoothed_contexts(context_counts: Array, alpha: float) -> Array:
    """p(c), flattened so that rare contexts no longer look the most informative."""
    powers = np.power(context_counts, alpha, dtype=np.float64)
    probabilities: Array = powers / (powers.sum() or 1)
    return probabilities


def ratio(count: Numbers, word_count: Numbers, context_probability: Numbers) -> Array:
    """Observed over expected."""
    return np.asarray(count / np.multiply(word_count, context_probability, dtype=np.float64))


def pmi(count: Numbers, word_count: Numbers, context_count: Numbers, total: float) -> Array:
    """In bits. `count` must be positive."""
    return np.asarray(np.log2(ratio(count, word_count, context_count / total)))


def correlation(count: Numbers, word_count: Numbers, context_count: Numbers, total: float) -> Array:
    """Pearson's r between two events, as COALS uses it; 0 where either is certain."""
    spread = np.sqrt(word_count * (total - word_count) * context_count * (total - context_count))
    excess = total * count - word_count * context_count
    return np.asarray(excess / np.where(spread > 0, spread, np.inf))
