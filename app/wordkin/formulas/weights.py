"""Weightings: from a block of a view's counts, and the whole view's margins, to cell values."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.formulas import association
from wordkin.recipe import View, Weighting


class Margins(NamedTuple):
    words: int
    column_sums: Array


def binary(rows: Rows, margins: Margins, view: View) -> Array:
    return np.ones(len(rows.data))


def count(rows: Rows, margins: Margins, view: View) -> Array:
    return rows.data


def probability(rows: Rows, margins: Margins, view: View) -> Array:
    return np.asarray(rows.data / rows.per_cell(rows.sums(rows.data)))


def _shifted_ratio(rows: Rows, margins: Margins, view: View) -> Array:
    """Add-k goes into every cell, seen or not, so it grows the margins before they are smoothed."""
    k, contexts = view.add_k, len(margins.column_sums)
    probabilities = association.smoothed_contexts(
        margins.column_sums + k * margins.words, view.alpha
    )
    word_counts = (rows.sums(rows.data) + k * contexts) * view.shift
    seen = np.add(rows.data, k, dtype=np.float64)
    return association.ratio(seen, rows.per_cell(word_counts), probabilities[rows.indices])


def pmi(rows: Rows, margins: Margins, view: View) -> Array:
    return np.asarray(np.log2(_shifted_ratio(rows, margins, view)))


def ppmi(rows: Rows, margins: Margins, view: View) -> Array:
    values = pmi(rows, margins, view)
    # A pair exactly at chance may round to just above it.
    return np.where(values > 1e-12, values, 0)


def log_ratio(rows: Rows, margins: Margins, view: View) -> Array:
    """PPMI with a soft floor: weak evidence counts for little, where PPMI discards it."""
    return np.asarray(np.log1p(_shifted_ratio(rows, margins, view)))


def idf(rows: Rows, margins: Margins) -> Array:
    return np.asarray(np.log((1 + len(margins.column_sums)) / (1 + np.diff(rows.indptr))) + 1)


def tfidf(rows: Rows, margins: Margins, view: View) -> Array:
    """scikit-learn's default, once the pipeline has brought each column to length 1."""
    return np.asarray(rows.data * rows.per_cell(idf(rows, margins)))


def entropy_weight(rows: Rows, margins: Margins) -> Array:
    shares = rows.data / rows.per_cell(rows.sums(rows.data))
    most_entropy = np.log(max(len(margins.column_sums), 2))
    return np.asarray(1 + rows.sums(shares * np.log(shares)) / most_entropy)


def log_entropy(rows: Rows, margins: Margins, view: View) -> Array:
    local = np.log1p(rows.data, dtype=np.float64)
    return np.asarray(local * rows.per_cell(entropy_weight(rows, margins)))


def coals(rows: Rows, margins: Margins, view: View) -> Array:
    r = association.correlation(
        rows.data.astype(np.float64),
        rows.per_cell(rows.sums(rows.data).astype(np.float64)),
        margins.column_sums[rows.indices],
        float(margins.column_sums.sum()),
    )
    return np.asarray(np.sqrt(np.maximum(r, 0)))


WEIGHTINGS: dict[Weighting, Callable[[Rows, Margins, View], Array]] = {
    "binary": binary,
    "count": count,
    "probability": probability,
    "pmi": pmi,
    "ppmi": ppmi,
    "log-ratio": log_ratio,
    "tfidf": tfidf,
    "log-entropy": log_entropy,
    "coals": coals,
}

# The factor that a word's cells share, which a query for documents needs too. Elsewhere it is 1.
WORD_WEIGHTS: dict[Weighting, Callable[[Rows, Margins], Array]] = {
    "tfidf": idf,
    "log-entropy": entropy_weight,
}
