"""How strongly a word and a context go together. Arguments are counts, as numbers or arrays."""

from collections.abc import Callable
from typing import Literal, TypeAlias

import numpy as np

from wordkin.arrays import Array

Numbers: TypeAlias = Array | float


def smoothed_contexts(context_counts: Array, alpha: float) -> Array:
    """p(c), flattened so that rare contexts no longer look the most informative.

    Levy, Goldberg and Dagan (2015).
    """
    powers = np.power(context_counts, alpha, dtype=np.float64)
    probabilities: Array = powers / (powers.sum() or 1)
    return probabilities


def ratio(count: Numbers, word_count: Numbers, context_probability: Numbers) -> Array:
    """Observed over expected."""
    return np.asarray(count / np.multiply(word_count, context_probability, dtype=np.float64))


def pmi(count: Numbers, word_count: Numbers, context_count: Numbers, total: float) -> Array:
    """In bits (Church and Hanks 1990). `count` must be positive."""
    return np.asarray(np.log2(ratio(count, word_count, context_count / total)))


def positive_log(ratios: Array) -> Array:
    """PPMI in nats, from observed over expected (Bullinaria and Levy 2007)."""
    return np.asarray(np.log(ratios.clip(1)))


def correlation(count: Numbers, word_count: Numbers, context_count: Numbers, total: float) -> Array:
    """Pearson's r between two events (Rohde, Gonnerman and Plaut 2006); 0 if either is certain."""
    spread = np.sqrt(word_count * (total - word_count) * context_count * (total - context_count))
    excess = total * count - word_count * context_count
    return np.asarray(excess / np.where(spread > 0, spread, np.inf))


def npmi(count: Numbers, word_count: Numbers, context_count: Numbers, total: float) -> Array:
    """PMI over its greatest possible value (Bouma 2009); 1 for a pair that is the whole table."""
    surprise = -np.log2(np.divide(count, total))
    bits = pmi(count, word_count, context_count, total)
    return np.asarray(np.divide(bits, surprise, out=np.ones_like(bits), where=surprise != 0))


def log_dice(count: Numbers, word_count: Numbers, context_count: Numbers, total: float) -> Array:
    """14 for a pair that never parts, and one less for each halving (Rychlý 2008)."""
    return np.asarray(14 + np.log2(2.0 * count / np.add(word_count, context_count)))


def log_likelihood(
    count: Numbers, word_count: Numbers, context_count: Numbers, total: float
) -> Array:
    """G², over the four cells of the pair's contingency table (Dunning 1993)."""
    row, column = np.asarray(word_count, np.float64), np.asarray(context_count, np.float64)
    cells = [
        (count, row * column),
        (row - count, row * (total - column)),
        (column - count, (total - row) * column),
        (total - row - column + count, (total - row) * (total - column)),
    ]
    nats = sum(_surprise(np.asarray(seen, np.float64), product / total) for seen, product in cells)
    return np.asarray(np.maximum(2 * nats, 0))


def _surprise(observed: Array, expected: Array) -> Array:
    """O ln(O / E). With token margins, a word that follows itself can leave a cell below zero."""
    possible = (observed > 0) & (expected > 0)
    ratios = np.divide(observed, expected, out=np.ones(possible.shape), where=possible)
    return np.asarray(observed * np.log(ratios))


def frequency(count: Numbers, word_count: Numbers, context_count: Numbers, total: float) -> Array:
    return np.asarray(count, np.float64)


Association = Literal["pmi", "npmi", "logdice", "log-likelihood", "count"]

ASSOCIATIONS: dict[Association, Callable[[Numbers, Numbers, Numbers, float], Array]] = {
    "pmi": pmi,
    "npmi": npmi,
    "logdice": log_dice,
    "log-likelihood": log_likelihood,
    "count": frequency,
}
