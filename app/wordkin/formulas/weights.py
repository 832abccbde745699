"""Weightings: from a block of a view's counts, and the whole view's margins, to cell values."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from wordkin.arrays import Array, Rows
from wordkin.formulas import association
from wordkin.recipe import View, Weighting

HALF_WEIGHT_SHARE = 3e-4  # of the corpus; within the range that Arora, Liang and Ma found best


class Margins(NamedTuple):
    words: int
    column_sums: Array


_OF_RATIO: dict[Weighting, Callable[[Array], Array]] = {
    "pmi": np.log2,
    # A pair exactly at chance may round to just above it.
    "ppmi": lambda ratios: np.where((bits := np.log2(ratios)) > 1e-12, bits, 0),
    "log-ratio": np.log1p,
}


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
    """Church and Hanks (1990), with the shift of Levy and Goldberg (2014)."""
    return _OF_RATIO["pmi"](_shifted_ratio(rows, margins, view))


def ppmi(rows: Rows, margins: Margins, view: View) -> Array:
    """Bullinaria and Levy (2007)."""
    return _OF_RATIO["ppmi"](_shifted_ratio(rows, margins, view))


def log_ratio(rows: Rows, margins: Margins, view: View) -> Array:
    """ln(1 + e^PMI), this project's soft floor: the weak evidence that PPMI drops counts too."""
    return _OF_RATIO["log-ratio"](_shifted_ratio(rows, margins, view))


def idf(rows: Rows, margins: Margins) -> Array:
    """Spärck Jones (1972), smoothed as in scikit-learn."""
    return np.asarray(np.log((1 + len(margins.column_sums)) / (1 + np.diff(rows.indptr))) + 1)


def tfidf(rows: Rows, margins: Margins, view: View) -> Array:
    """Salton and Buckley (1988). The pipeline then brings each column to length 1."""
    return np.asarray(rows.data * rows.per_cell(idf(rows, margins)))


def entropy_weight(rows: Rows, margins: Margins) -> Array:
    """1 for a word of one document, and 0 for one spread evenly over all (Dumais 1991)."""
    shares = rows.data / rows.per_cell(rows.sums(rows.data))
    most_entropy = np.log(max(len(margins.column_sums), 2))
    return np.asarray(1 + rows.sums(shares * np.log(shares)) / most_entropy)


def log_entropy(rows: Rows, margins: Margins, view: View) -> Array:
    """Dumais (1991)."""
    local = np.log1p(rows.data, dtype=np.float64)
    return np.asarray(local * rows.per_cell(entropy_weight(rows, margins)))


def coals(rows: Rows, margins: Margins, view: View) -> Array:
    """Rohde, Gonnerman and Plaut (2006)."""
    r = association.correlation(
        rows.data.astype(np.float64),
        rows.per_cell(rows.sums(rows.data).astype(np.float64)),
        margins.column_sums[rows.indices],
        float(margins.column_sums.sum()),
    )
    return np.asarray(np.sqrt(np.maximum(r, 0)))


def folded_in(counts: Array, totals: Array, margins: Margins, view: View) -> Array:
    """A query's cells as one more column's, before `WORD_WEIGHTS` (Deerwester et al. 1990).

    `totals` are its words' row sums. The margins stay the corpus's.
    """
    if view.weighting in _OF_RATIO:
        k, added = view.add_k, view.add_k * margins.words
        smoothed = np.add(margins.column_sums, added, dtype=np.float64) ** view.alpha
        share = (counts.sum() + added) ** view.alpha / smoothed.sum()
        word_counts = (totals + k * len(margins.column_sums)) * view.shift
        return _OF_RATIO[view.weighting](association.ratio(counts + k, word_counts, share))
    if view.weighting == "coals":
        total = float(margins.column_sums.sum())
        r = association.correlation(counts, totals, min(counts.sum(), total), total)
        return np.asarray(np.sqrt(np.maximum(r, 0)))
    local = {"binary": np.ones(len(counts)), "probability": counts / totals}
    return (
        np.log1p(counts) if view.weighting == "log-entropy" else local.get(view.weighting, counts)
    )


def smooth_inverse_frequency(shares: Array, half_at: float = HALF_WEIGHT_SHARE) -> Array:
    """Near 0 for "the", and near 1 for all but the commonest words (Arora, Liang and Ma 2017)."""
    return np.asarray(half_at / (half_at + shares))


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
